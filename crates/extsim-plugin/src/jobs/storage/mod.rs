//! Job storage: checkpoints written to a store that the embedder owns, and what a later host can learn from them.

mod checkpoints;
mod history;
pub(crate) mod memory;
mod record;
mod recovery;
mod redaction;

pub(super) use checkpoints::Checkpointing;

use super::{capabilities, unavailable};
use crate::constants::JOB_STORE_LIMITS;
use crate::data::{Field, MAX_SAFE_INTEGER, Value};
use crate::host::Host;
use crate::model::{Args, Context, State, Thrower, unknown};
use crate::{Error, Result};
use record::Identity;
use std::collections::BTreeMap;

pub(super) struct Storage {
    identity: Identity,
    limits: Value,
    retention_ms: u64,
    plugin_hashes: BTreeMap<String, String>,
    redacts: bool,
    queue: checkpoints::Queue,
    queries: BTreeMap<String, history::Query>,
}

pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    match name {
        "capabilities" => {
            let storage = Host::of(state)?.jobs.storage.as_ref();
            let limits = storage.map_or_else(|| JOB_STORE_LIMITS.to_value(), |storage| storage.limits.clone());
            let identity = Value::nullable(storage.map(|storage| storage.identity.to_value()));
            Ok(capabilities(storage.is_some(), Value::Undefined).with("identity", identity).with("limits", limits))
        }
        "authorize" => Host::of(state)?.reader(args).and(args.get(1, "jobId").uuid()).map(Value::from),
        "recover" => Host::of(state)?.reader(args)?.recover(args, cx.now()),
        "commandToRetry" => Host::of(state)?.reader(args)?.command_to_retry(args, cx.now()),
        "history" => history::list(Host::of(state)?, args, cx),
        "storeThrew" => Err(Thrower::Port.map(args.get(0, "error").value, "the job store")),
        _ => write(name, state.get::<Host>()?, args, cx),
    }
}

/// Checkpoints go on after the host is disposed, since that is what ends its jobs.
fn write(name: &str, host: &mut Host, args: &Args, cx: &mut Context) -> Result<Value> {
    let (Some(storage), jobs) = (&mut host.jobs.storage, &mut host.jobs.retained) else { return Ok(Value::Undefined) };
    let argument = args.get(0, "argument").value;
    match name {
        "flush" => {
            let job = jobs.values().find(|job| argument.as_str() == Some(&job.request.job_id));
            return Ok(storage.request_flush(job.map(|job| job.key), cx).into());
        }
        "nextTask" => return storage.next_task(jobs, cx.now()),
        "seal" => return storage.seal(argument),
        "taskDone" => storage.end_task(jobs, Ok(argument), cx)?,
        "taskFailed" => storage.end_task(jobs, Err(argument), cx)?,
        _ => return Err(unknown(name)),
    }
    host.sweep_jobs(cx);
    Ok(Value::Undefined)
}

impl Storage {
    /// `store` holds the members of `options.store`, which may be an object of any class.
    pub fn new(options: &Field, store: &Field, project_id: &Value) -> Result<Storage> {
        let options = options.shape(&["store", "workspaceIdentity", "pluginArtifacts", "redact"])?;
        let store = options.get("store").holding(store.value).open_shape()?;
        ["has", "get", "entries", "write", "pin", "flush"].iter().try_for_each(|name| store.get(name).function())?;
        let limits = store.get("limits");
        let hashes = options.get("pluginArtifacts").entries()?;
        let hash = |(id, hash): &(_, Field)| Ok((hash.holding(&Value::from(*id)).id()?.into(), hash.hash()?.into()));

        let identity = Identity::parse(&store.get("identity"))?;
        let wanted = Identity {
            store_id: identity.store_id.clone(),
            workspace_id: Field::new("scope.projectId", project_id).string()?.clone(),
            workspace_identity: options.get("workspaceIdentity").hash()?.to_owned(),
        };
        wanted.expect(&identity, "the job store")?;
        Ok(Storage {
            identity,
            limits: limits.json()?.clone(),
            retention_ms: limits.open_shape()?.get("retentionMs").integer(1..=MAX_SAFE_INTEGER / 2)?,
            plugin_hashes: hashes.iter().map(hash).collect::<Result<_>>()?,
            redacts: options.maybe("redact", Field::function)?.is_some(),
            queue: checkpoints::Queue::default(),
            queries: BTreeMap::new(),
        })
    }

    pub fn plugin_hash(&self, plugin_id: &str) -> Result<&str> {
        let missing = || Error::invalid(format!("jobStorage.pluginArtifacts has no hash for plugin {plugin_id:?}"));
        self.plugin_hashes.get(plugin_id).map(String::as_str).ok_or_else(missing)
    }
}

fn no_store() -> Error {
    unavailable("the host has no job store: create it with jobs: true and jobStorage")
}

//! `createSecretResolver`: issues references, and checks each step of a lease.

use crate::data::{Field, Text, Value};
use crate::data_schema::{SECRET_REFERENCE, secret_reference};
use crate::model::{Args, CallOptions, Context, Id, Operation, Pool, State, Thrower, unknown};
use crate::settings::workspace_id;
use crate::{Code, Error, Result, object};
use std::collections::BTreeMap;

const MAX_REFERENCES: usize = 128;
const MAX_COMMANDS: usize = 32;
const MAX_BYTES: usize = 16_384;
const DEFAULT_TTL_MS: u64 = 60_000;
const MAX_TTL_MS: u64 = 3_600_000;
const LEASES: Pool = Pool { name: "secret leases", slots: 8 };

#[derive(Default)]
struct Resolver {
    /// The live ones, by UUID. Removing one aborts the leases that it owns.
    references: BTreeMap<String, Reference>,
    leases: BTreeMap<Id, Lease>,
    disposed: bool,
}

struct Lease {
    operation: Id,
    /// The check that it failed. To its operation, that looks like an exception of the callback.
    refusal: Option<Error>,
}

struct Reference {
    owner: Id,
    secret_id: String,
    plugin_id: String,
    workspace: Text,
    command_ids: Vec<String>,
    expires_at: u64,
}

pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    if name == "new" {
        check_options(&args.get(0, "options"))?;
        return state.set(Resolver::default());
    }
    let resolver = state.get::<Resolver>()?;
    resolver.expire(cx);
    match name {
        "inspect" => Ok(object! { "references": resolver.references.len(), "pending": cx.pending(LEASES) }),
        "leaks" => Ok(Value::array(cx.describe_operations())),
        "dispose" => {
            resolver.disposed = true;
            resolver.references.clear();
            cx.abort_where(&Code::Disposed.error("the resolver was disposed"), |_| true);
            Ok(Value::Undefined)
        }
        _ if resolver.disposed => Err(Code::Disposed.error("the secret resolver is disposed")),
        "issue" => resolver.issue(&args.get(0, "options"), cx),
        "revoke" => {
            let revoked = resolver.references.remove(secret_reference(&args.get(0, "reference"))?);
            revoked.iter().for_each(|reference| cx.abort_owned(reference.owner, &denied("its reference was revoked")));
            Ok(revoked.is_some().into())
        }
        "lease" => resolver.lease(args, cx),
        "running" => resolver.step(args.id(0)?, Ok(()), cx),
        "authorized" => {
            let allowed = args.get(1, "answer").value.is_true();
            let refusal = || denied("the secret resolver's authorize did not return true");
            resolver.step(args.id(0)?, allowed.then_some(()).ok_or_else(refusal), cx)
        }
        "resolved" => {
            let length = args.get(1, "length").integer(1..=MAX_BYTES);
            let refusal = |_| Error::invalid(format!("resolve must return a Uint8Array of 1 to {MAX_BYTES} bytes"));
            resolver.step(args.id(0)?, length.map(drop).map_err(refusal), cx)
        }
        _ => Err(unknown(name)),
    }
}

fn check_options(field: &Field) -> Result<()> {
    let options = field.shape(&["resolve", "authorize", "now", "runtime"])?;
    options.get("resolve").function()?;
    options.get("authorize").function()?;
    let has_now = options.maybe("now", Field::function)?.is_some();
    field.ensure(!has_now || options.optional("runtime").is_none(), "takes now or runtime, not both")
}

fn denied(message: impl Into<String>) -> Error {
    Code::PermissionDenied.error(message)
}

fn expired() -> Error {
    denied("its reference expired")
}

fn reference_value(uuid: &str) -> Value {
    object! { "kind": SECRET_REFERENCE, "id": uuid }
}

impl Resolver {
    fn expire(&mut self, cx: &mut Context) {
        let now = cx.now();
        for (_, reference) in self.references.extract_if(.., |_, reference| now >= reference.expires_at) {
            cx.abort_owned(reference.owner, &expired());
        }
    }

    fn issue(&mut self, options: &Field, cx: &mut Context) -> Result<Value> {
        let options = options.shape(&["secretId", "pluginId", "workspaceId", "commandIds", "ttlMs"])?;
        let reference = Reference {
            owner: cx.next_id(),
            secret_id: options.get("secretId").key()?.to_owned(),
            plugin_id: options.get("pluginId").id()?.to_owned(),
            workspace: workspace_id(&options.get("workspaceId"))?.clone(),
            command_ids: options.get("commandIds").unique(1..=MAX_COMMANDS, |id| Ok(id.id()?.to_owned()))?,
            expires_at: cx.now() + options.maybe("ttlMs", |ttl| ttl.integer(1..=MAX_TTL_MS))?.unwrap_or(DEFAULT_TTL_MS),
        };
        if self.references.len() >= MAX_REFERENCES {
            return Err(Error::budget(format!("{MAX_REFERENCES} secret references are live, which is the limit")));
        }
        let uuid = cx.uuid()?;
        if self.references.contains_key(&uuid) {
            return Err(Code::Conflict.error("runtime.randomUUID() repeated the ID of a live secret reference"));
        }
        let value = reference_value(&uuid);
        self.references.insert(uuid, reference);
        Ok(value)
    }

    /// Answers with the operation's ID, and what to pass to `resolve` and to `authorize`.
    fn lease(&mut self, args: &Args, cx: &mut Context) -> Result<Value> {
        let uuid = secret_reference(&args.get(0, "reference"))?;
        let scope = args.get(1, "scope");
        let shape = scope.shape(&["pluginId", "workspaceId", "commandId", "executionId"])?;
        let (plugin_id, command_id) = (shape.get("pluginId").id()?, shape.get("commandId").id()?);
        let workspace = workspace_id(&shape.get("workspaceId"))?;
        shape.get("executionId").text_utf16(1..=128)?;
        args.get(2, "callback").function()?;
        let options = CallOptions::parse(&args.get(3, "options"))?;

        let Some(reference) = self.references.get(uuid) else {
            return Err(denied("the secret reference has expired, was revoked or is another resolver's"));
        };
        let misfit = |what| Err(denied(format!("the secret reference was not issued for {what}")));
        if reference.plugin_id != plugin_id {
            return misfit(format!("plugin {plugin_id:?}"));
        } else if reference.workspace != *workspace {
            return misfit(format!("workspace {workspace:?}"));
        } else if !reference.command_ids.iter().any(|id| id == command_id) {
            return misfit(format!("command {command_id:?}"));
        }

        let label = format!("a secret lease of command {command_id:?} of plugin {plugin_id:?}");
        let expiry = denied(format!("{label} was stopped: {}", expired().message));
        let lease = cx.next_id();
        let operation =
            Operation { pool: LEASES, label, thrower: Thrower::Provider, options, owners: vec![reference.owner] };
        let id = cx.begin(operation, move |state, _, result| {
            state.get::<Resolver>()?.leases.remove(&lease).and_then(|lease| lease.refusal).map_or(Ok(()), Err)?;
            match result?.as_str() {
                Some("undefined") => Ok(Value::Undefined),
                _ => {
                    Err(Error::invalid("the callback of withSecret must return undefined, so that no secret leaves it"))
                }
            }
        })?;
        self.leases.insert(lease, Lease { operation: id, refusal: None });
        let remaining = reference.expires_at - cx.now();
        if options.timeout_ms.is_none_or(|timeout| remaining <= timeout) {
            cx.set_deadline(id, remaining, expiry);
        }

        let (handle, expires_at) = (reference_value(uuid), reference.expires_at);
        Ok(object! {
            "id": id,
            "lease": lease,
            "request": object! {
                "secretId": &reference.secret_id, "reference": &handle, "scope": scope.copy(), "expiresAt": expires_at,
            },
            "question": scope.copy().with("reference", handle).with("expiresAt", expires_at),
        })
    }

    /// Lets a lease go on, unless it was aborted or this check has failed.
    fn step(&mut self, id: Id, check: Result<()>, cx: &Context) -> Result<Value> {
        let lease = self.leases.get_mut(&id).ok_or_else(|| denied("the lease has ended"))?;
        lease.refusal = cx.abort_reason(lease.operation).cloned().or(check.err());
        lease.refusal.clone().map_or(Ok(Value::Undefined), Err)
    }
}

//! A running job: the end of its handler, and the handler's `job` object.

use super::artifact::Artifact;
use super::events::{self, LOG_LEVELS};
use super::job::Job;
use super::{BINARY, reads};
use crate::constants::JOB_LIMITS;
use crate::data::{Field, Value};
use crate::host::{Host, ports};
use crate::model::{Args, CallOptions, Context, Id, Operation, Pool, State, Thrower, unknown};
use crate::{Code, Error, Result, object};

/// The limit is for each job, which counts its own.
const JOB_OPERATIONS: Pool = Pool { name: "job operations", slots: usize::MAX };

/// The first argument is the job's key. A job's code may outlive the host, so these work after disposal.
pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    let host = state.get::<Host>()?;
    let key = args.id(0)?;
    let job = host.jobs.by_key(key)?;
    match name {
        "mayStart" => return Ok(job.checkpointing.as_ref().is_none_or(|stored| stored.has_written()).into()),
        "returned" | "threw" => {
            let outcome = args.get(1, "outcome").value;
            let result = match name {
                "returned" => job.definition.check_output(outcome),
                _ => Err(Thrower::Job.map(outcome, "the handler")),
            };
            match result {
                Ok(result) => job.result = Some(result),
                Err(error) => job.fail(error.code, cx),
            }
            let secrets = job.secrets;
            host.close_secrets(secrets, cx);
        }
        "trySettle" if job.operations > 0 => return Ok(false.into()),
        "trySettle" => {
            job.settle(cx);
            return Ok(true.into());
        }
        _ if job.end.is_some() => {
            return Err(Code::Cancelled.error(format!("{} has ended as {}", job.label(), job.state())).raised());
        }
        "reportProgress" => {
            job.progress = events::progress(&args.get(1, "progress"))?;
            job.record("progress", job.progress.clone(), cx);
        }
        "log" => {
            let (level, message) =
                (args.get(1, "level").one_of(&LOG_LEVELS)?, events::message(&args.get(2, "message"))?);
            job.record("log", object! { "level": level, "message": message }, cx);
        }
        "invokeBackend" => return invoke_backend(host, key, args, cx),
        "addArtifact" => return add_artifact(host, key, Content::Text, args, cx),
        "addBinaryArtifact" => return add_artifact(host, key, Content::Binary, args, cx),
        _ => return Err(unknown(name)),
    }
    Ok(Value::Undefined)
}

/// Begins an operation that the job's success waits for. It has no deadline but the job's.
fn begin(
    job: &mut Job,
    (what, pool, thrower): (String, Pool, Thrower),
    cx: &mut Context,
    finish: impl Fn(&mut Job, &mut Context, Result<Field>) -> Result<Value> + 'static,
) -> Result<Id> {
    let (key, label) = (job.key, format!("{what} of {}", job.label()));
    if job.operations >= JOB_LIMITS.operations {
        let problem = format!("the job has {} unsettled operations, which is the limit", job.operations);
        return Err(Error::budget(format!("{label} cannot start: {problem}")).raised());
    }
    let name = format!("{what}: result");
    let operation = Operation { pool, label, thrower, options: CallOptions::default(), owners: vec![key] };
    let id = cx.begin(operation, move |state, cx, result| {
        let job = state.get::<Host>()?.jobs.by_key(key)?;
        job.operations -= 1;
        cx.emit("jobMayProceed", key);
        finish(job, cx, result.map(|value| Field::new(&name, value)))
    })?;
    job.operations += 1;
    Ok(id)
}

fn invoke_backend(host: &mut Host, key: Id, args: &Args, cx: &mut Context) -> Result<Value> {
    let activation = host.jobs.by_key(key)?.activation;
    let (name, input) = host.backend_call(host.activation(activation)?, &args.get(1, "name"), &args.get(2, "input"))?;
    let job = host.jobs.by_key(key)?;
    let call = (format!("job.invokeBackend({name:?})"), JOB_OPERATIONS, Thrower::Provider);
    let id = begin(job, call, cx, |_, _, result| result?.json().cloned())?;
    Ok(object! { "id": id, "input": input, "pluginId": &job.request.plugin_id, "scope": &job.request.scope })
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Text,
    Binary,
}

fn add_artifact(host: &mut Host, key: Id, content: Content, args: &Args, cx: &mut Context) -> Result<Value> {
    let (method, pool) = match content {
        Content::Text => ("job.addArtifact", JOB_OPERATIONS),
        Content::Binary => ("job.addBinaryArtifact", BINARY),
    };
    let activation = host.jobs.by_key(key)?.activation;
    host.activation(activation)?.require_grant("workspace.read", method)?;
    match content {
        Content::Text => reads::require_read_file(&args.get(2, "readFile"))?,
        Content::Binary => host.jobs.require_binary()?,
    }
    let requested = Artifact::requested(&args.get(1, "artifact"))?;
    let (artifact_id, path) = (requested.id.clone(), requested.path.clone());

    let job = host.jobs.by_key(key)?;
    if job.artifact_ids.contains(&artifact_id) {
        return Err(Code::Conflict.error(format!("{} has an artifact {artifact_id:?} already", job.label())));
    }
    if job.artifact_ids.len() >= JOB_LIMITS.artifacts {
        return Err(Error::budget(format!(
            "{} has {} artifacts, which is the limit",
            job.label(),
            JOB_LIMITS.artifacts
        )));
    }
    let id = begin(job, (format!("{method}({artifact_id:?})"), pool, Thrower::Port), cx, move |job, cx, result| {
        let artifact = result.and_then(|result| match content {
            Content::Text => requested.clone().with_text(ports::file(&result, &requested.path)?),
            Content::Binary => requested.clone().with_capture(&result),
        });
        let artifact = artifact.inspect_err(|_| job.artifact_ids.retain(|id| *id != requested.id))?;
        let value = artifact.to_value();
        if content == Content::Text {
            job.artifacts.push(artifact);
            job.record("artifact", value.clone(), cx);
        } else {
            let message = format!("Binary artifact registered: {}", artifact.id);
            job.binary_artifacts.push(artifact);
            job.record("log", object! { "level": "info", "message": message }, cx);
        }
        Ok(value)
    })?;
    job.artifact_ids.push(artifact_id);
    Ok(object! { "id": id, "path": path })
}

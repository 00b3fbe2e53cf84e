//! Reading a job's artifacts back from the workspace.

use super::artifact::Artifact;
use super::job::Job;
use super::{BINARY, unavailable};
use crate::data::{Field, Value};
use crate::host::{Host, OPERATIONS, ports};
use crate::model::{Args, CallOptions, Context, Operation, Pool, Thrower};
use crate::{Result, object};

/// Bad options throw. Any other failure is answered as `{rejection}`.
pub fn answer(options: &Field, begin: impl FnOnce(CallOptions) -> Result<Value>) -> Result<Value> {
    Ok(begin(CallOptions::parse(options)?).unwrap_or_else(|error| object! { "rejection": error.to_value() }))
}

pub fn require_read_file(method: &Field) -> Result<()> {
    method.function().map_err(|_| unavailable("text artifacts need a workspace port with readFile"))
}

fn find(job: &Job, artifacts: &[Artifact], kind: &str, id: &Field) -> Result<Artifact> {
    let id = id.id()?;
    let found = artifacts.iter().find(|artifact| artifact.id == id).cloned();
    found.ok_or_else(|| unavailable(format!("{} has no {kind} artifact {id:?}", job.label())))
}

/// The operation, and the start of its answer.
fn read(job: &Job, artifact: &Artifact, pool: Pool, options: CallOptions) -> (Operation, Value) {
    let label = format!("a read of artifact {:?} of {}", artifact.id, job.label());
    let operation = Operation { pool, label, thrower: Thrower::Port, options, owners: vec![job.registration] };
    (operation, job.identity().with("artifact", artifact.to_value()))
}

pub fn text(host: &Host, args: &Args, options: CallOptions, cx: &mut Context) -> Result<Value> {
    let job = host.job(&args.get(0, "jobId"))?;
    let artifact = find(job, &job.artifacts, "text", &args.get(1, "artifactId"))?;
    require_read_file(&args.get(2, "readFile"))?;
    let path = artifact.path.clone();
    let (operation, head) = read(job, &artifact, OPERATIONS, options);
    let id = cx.begin(operation, move |_, _, result| {
        let file = ports::file(&Field::new("workspace.readFile: result", result?), &artifact.path)?;
        Ok(head.clone().with("content", artifact.unchanged(file)?))
    })?;
    Ok(object! { "id": id, "path": path })
}

pub fn chunk(host: &Host, args: &Args, options: CallOptions, cx: &mut Context) -> Result<Value> {
    host.jobs.require_binary()?;
    let job = host.job(&args.get(0, "jobId"))?;
    let artifact = find(job, &job.binary_artifacts, "binary", &args.get(1, "artifactId"))?;
    let range = artifact.range(&args.get(2, "revision"), &args.get(3, "offset"), &args.get(4, "length"))?;
    let (operation, head) = read(job, &artifact, BINARY, options);
    let id = cx.begin(operation, move |_, _, result| {
        Ok(head.clone().merge(artifact.chunk(&range, &Field::new("readChunk: result", result?))?))
    })?;
    Ok(object! { "id": id, "key": job.key })
}

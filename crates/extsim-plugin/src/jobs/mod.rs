//! Jobs: commands that run in the background, report as they go, and name files as their artifacts.
//!
//! A job's *state* ends at the first cancellation, timeout or failure. It is *settled* only once its handler and its
//! operations have really finished, and holds its slot until then.

mod artifact;
mod events;
mod job;
mod reads;
pub(crate) mod run;
mod start;
pub(crate) mod storage;

use crate::constants::{BINARY_ARTIFACT_LIMITS, JOB_LIMITS, PROTOCOL_VERSION};
use crate::data::{Field, Value};
use crate::host::{Counts, Host};
use crate::model::{Args, Context, Id, Pool, State, unknown};
use crate::{Code, Error, Result, object};
use artifact::Artifact;
use job::Job;
use std::collections::BTreeMap;
use storage::Storage;

const BINARY: Pool = Pool { name: "binary captures and reads", slots: BINARY_ARTIFACT_LIMITS.concurrent };

/// A host's jobs.
#[derive(Default)]
pub struct Jobs {
    enabled: bool,
    binary_option: bool,
    can_capture: bool,
    retained: BTreeMap<Id, Job>,
    storage: Option<Storage>,
}

/// What the embedder calls.
pub(crate) fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    let host = Host::of(state)?;
    host.sweep_jobs(cx);
    let job_id = args.get(0, "jobId");
    match name {
        "configure" => host.configure_jobs(&args.get(0, "options")).map(Value::from),
        "capabilities" => Ok(capabilities(host.jobs.enabled, JOB_LIMITS.to_value())),
        "binaryCapabilities" => Ok(capabilities(host.jobs.require_binary().is_ok(), BINARY_ARTIFACT_LIMITS.to_value())),
        "start" => host.start_job(args, cx),
        "get" => Ok(host.job(&job_id)?.snapshot()),
        "cancel" => {
            let key = host.job(&job_id)?.key;
            let job = host.jobs.by_key(key)?;
            job.stop(&Code::Cancelled.error("the job was cancelled"), cx);
            Ok(job.snapshot())
        }
        "events" => host.job(&job_id).and_then(|job| Ok(job.identity().merge(job.events.page(args.get(1, "after"))?))),
        "binaryArtifacts" => {
            let job = host.jobs.require_binary().and_then(|()| host.job(&job_id))?;
            Ok(job.identity().with("artifacts", Artifact::list(&job.binary_artifacts)))
        }
        "readArtifact" => reads::answer(&args.get(3, "options"), |options| reads::text(host, args, options, cx)),
        "readChunk" => reads::answer(&args.get(5, "options"), |options| reads::chunk(host, args, options, cx)),
        _ => Err(unknown(name)),
    }
}

fn capabilities(enabled: bool, limits: Value) -> Value {
    object! { "protocolVersion": PROTOCOL_VERSION, "enabled": enabled, "limits": limits }
}

fn unavailable(message: impl Into<String>) -> Error {
    Code::CapabilityUnavailable.error(message).raised()
}

impl Jobs {
    fn require_enabled(&self) -> Result<()> {
        self.enabled.then_some(()).ok_or_else(|| unavailable("jobs are off: create the host with jobs: true"))
    }

    fn require_binary(&self) -> Result<()> {
        self.require_enabled()?;
        if !self.binary_option {
            Err(unavailable("binary artifacts are off: create the host with binaryArtifacts: true"))
        } else if !self.can_capture {
            Err(unavailable("binary artifacts need a workspace port with captureBinaryFile"))
        } else {
            Ok(())
        }
    }

    fn by_id(&self, job_id: &str) -> Option<&Job> {
        self.retained.values().find(|job| job.request.job_id == job_id)
    }

    /// Only a job that has ended can have been dropped.
    fn by_key(&mut self, key: Id) -> Result<&mut Job> {
        self.retained.get_mut(&key).ok_or_else(|| Code::Cancelled.error("the job has ended").raised())
    }

    fn unsettled(&self) -> impl Iterator<Item = &Job> {
        self.retained.values().filter(|job| !job.settled)
    }

    /// Cancels the jobs of a command that has been removed.
    pub fn command_removed(&mut self, registration: Id, cx: &mut Context) {
        for job in self.retained.values_mut().filter(|job| job.registration == registration) {
            job.command_removed = true;
            job.stop(&Code::Disposed.error("its command or plugin was removed"), cx);
        }
    }

    /// A line for each job that has a checkpoint to write. Its running code is among the model's operations.
    pub fn describe_checkpoints(&self) -> impl Iterator<Item = String> {
        let waiting = self.retained.values().filter(|job| job.pending_checkpoints() > 0);
        waiting.map(|job| format!("a checkpoint of {} has not been written", job.label()))
    }
}

impl Host {
    fn configure_jobs(&mut self, options: &Field) -> Result<()> {
        let options = options.open_shape()?;
        self.jobs.enabled = options.maybe("jobs", Field::boolean)?.unwrap_or_default();
        self.jobs.binary_option = options.maybe("binaryArtifacts", Field::boolean)?.unwrap_or_default();
        self.jobs.can_capture = options.get("captureBinaryFile").function().is_ok();
        self.jobs.storage = options.maybe("jobStorage", |field| {
            field.ensure(self.jobs.enabled, "needs jobs: true")?;
            Storage::new(field, &options.get("store"), self.scope.get("projectId"))
        })?;
        Ok(())
    }

    /// A retained job whose command is still registered.
    fn job(&self, job_id: &Field) -> Result<&Job> {
        self.jobs.require_enabled()?;
        let id = job_id.uuid()?;
        let job =
            self.jobs.by_id(id).ok_or_else(|| unavailable(format!("job {id} is unknown, or no longer retained")))?;
        if job.command_removed {
            return Err(Code::Disposed
                .error(format!("{} belongs to a command that was removed", job.label()))
                .raised());
        }
        Ok(job)
    }

    /// Unpins the jobs that are done, and drops those that have been kept long enough.
    fn sweep_jobs(&mut self, cx: &mut Context) {
        self.jobs.retained.retain(|key, job| {
            if job.is_busy() {
                return true;
            }
            if std::mem::take(&mut job.pinned) {
                cx.emit("jobUnpinned", *key);
            }
            let keep = !self.disposed && cx.now() < job.updated_at + JOB_LIMITS.retention_ms as u64;
            if !keep {
                cx.emit("jobDropped", *key);
            }
            keep
        });
    }

    pub(crate) fn count_jobs(&mut self, counts: &mut Counts, cx: &mut Context) {
        self.sweep_jobs(cx);
        counts.pending_jobs = self.jobs.unsettled().count();
        counts.binary_operations = cx.pending(BINARY);
        counts.pending_checkpoints = self.jobs.retained.values().map(Job::pending_checkpoints).sum();
        counts.retained_jobs = self.jobs.retained.len();
    }
}

//! Starting a job.

use super::job::{Job, Request};
use super::storage::Checkpointing;
use crate::constants::JOB_LIMITS;
use crate::data::{Field, Value};
use crate::host::Host;
use crate::host::commands::Command;
use crate::model::{Args, CallOptions, Context, Operation, Pool, Thrower};
use crate::{Code, Error, Result, object};

/// The limit is on unsettled jobs, which [`Host::admit_job`] counts.
const HANDLERS: Pool = Pool { name: "job handlers", slots: usize::MAX };

impl Host {
    /// The arguments are the caller's four, the job that this one retries, and whether the store has the new ID.
    ///
    /// Answers `{snapshot}` for a job that exists, or `{lookUp: jobId}` to be called again with the last argument.
    pub(super) fn start_job(&mut self, args: &Args, cx: &mut Context) -> Result<Value> {
        self.jobs.require_enabled()?;
        let command = self.command(&args.get(0, "pluginId"), &args.get(1, "commandId"))?.clone();
        let input = command.definition.check_input(&args.get(2, "input"))?;
        let request = self.job_request(&command, &input.value, args)?;
        let job_id = &request.job_id;
        if let Some(job) = self.jobs.by_id(job_id) {
            if job.request.hash != request.hash {
                return Err(Code::Conflict.error(format!("{} was started with another request", job.label())));
            }
            return Ok(object! { "snapshot": self.job(&Field::new("jobId", &job_id.into()))?.snapshot() });
        }

        let mut checkpointing = None;
        if let Some(storage) = &self.jobs.storage {
            let plugin_hash = storage.plugin_hash(&request.plugin_id)?.to_owned();
            match args.get(5, "stored").value {
                Value::Undefined => return Ok(object! { "lookUp": job_id }),
                Value::Bool(false) => {}
                _ => return Err(Code::Conflict.error(format!("job {job_id} is in the store: recover or retry it"))),
            }
            let grants = &self.activation(command.activation)?.grants;
            checkpointing = Some(Checkpointing::new(plugin_hash, Value::array(grants.iter().copied())));
        }
        self.admit_job(job_id)?;
        let secrets = self.open_secrets(&command, input.secrets, cx)?;

        let key = cx.next_id();
        let label = request.label();
        let timeout = Error::budget(format!("it did not finish within {} ms", request.timeout_ms));
        let options = CallOptions::default();
        let operation = Operation { pool: HANDLERS, label, thrower: Thrower::Job, options, owners: vec![key] };
        // The job has settled by now, unless its handler was skipped.
        let id = cx.begin(operation, move |state, cx, _| {
            let host = state.get::<Host>()?;
            host.close_secrets(secrets, cx);
            host.jobs.retained.entry(key).and_modify(|job| job.settle(cx));
            host.sweep_jobs(cx);
            Ok(Value::Undefined)
        })?;
        let deadline = cx.set_timer(request.timeout_ms, timeout, move |state, cx, reason| {
            state.get::<Host>()?.jobs.by_key(key).map(|job| job.stop(&reason, cx))
        });

        let mut job = Job {
            key,
            request,
            activation: command.activation,
            registration: command.registration,
            definition: command.definition,
            command_removed: false,
            secrets,
            started_at: cx.now(),
            updated_at: cx.now(),
            deadline,
            progress: Value::Null,
            events: Default::default(),
            artifacts: Vec::new(),
            binary_artifacts: Vec::new(),
            artifact_ids: Vec::new(),
            operations: 0,
            result: None,
            end: None,
            settled: false,
            pinned: checkpointing.is_some(),
            checkpointing,
        };
        job.record_state(cx);
        let snapshot = job.snapshot();
        self.jobs.retained.insert(key, job);
        Ok(object! {
            "snapshot": snapshot, "id": id, "key": key, "registration": command.registration, "input": input.value,
            "secrets": secrets,
        })
    }

    fn job_request(&self, command: &Command, input: &Value, args: &Args) -> Result<Request> {
        let options = args.get(3, "options").shape(&["jobId", "timeoutMs"])?;
        let timeout_ms = options.maybe("timeoutMs", |ms| ms.integer(1..=JOB_LIMITS.max_timeout_ms))?;
        let timeout_ms = timeout_ms.unwrap_or(JOB_LIMITS.default_timeout_ms) as u64;
        let attempt_of = args.get(4, "oldJobId").value.as_str();
        let (plugin_id, command_id) = (self.activation(command.activation)?.id(), &command.definition.id);
        let canonical = object! {
            "pluginId": plugin_id, "commandId": command_id, "input": input, "timeoutMs": timeout_ms,
            "attemptOf": attempt_of,
        };
        Ok(Request {
            job_id: options.get("jobId").uuid()?.to_owned(),
            scope: self.scope.clone(),
            plugin_id: plugin_id.to_owned(),
            command_id: command_id.clone(),
            timeout_ms,
            attempt_of: attempt_of.map(String::from),
            hash: canonical.canonical_hash(),
        })
    }

    fn admit_job(&self, job_id: &str) -> Result<()> {
        let problem = if self.jobs.unsettled().count() >= JOB_LIMITS.concurrent {
            let holders: Vec<_> = self.jobs.unsettled().map(Job::label).collect();
            format!("all {} slots are held by unsettled jobs: {}", JOB_LIMITS.concurrent, holders.join(", "))
        } else if self.jobs.retained.len() >= JOB_LIMITS.retained {
            let (limit, ms) = (JOB_LIMITS.retained, JOB_LIMITS.retention_ms);
            format!("{limit} jobs are retained, which is the limit, and each is kept for {ms} ms")
        } else {
            return Ok(());
        };
        Err(Error::budget(format!("job {job_id} cannot start: {problem}")).raised())
    }
}

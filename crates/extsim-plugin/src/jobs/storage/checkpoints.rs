//! The queue of checkpoints and flushes. JavaScript takes one task at a time, so writes never overlap, and the store
//! is never flushed during a write.

use super::Storage;
use super::record::Record;
use super::redaction::redact;
use crate::data::{Field, Value};
use crate::jobs::artifact::Artifact;
use crate::jobs::job::{Job, Request};
use crate::model::{Context, Id, Thrower};
use crate::{Code, Error, Result, object};
use std::collections::BTreeMap;

/// A stored job's part in the queue.
pub struct Checkpointing {
    plugin_hash: String,
    grants: Value,
    revision: u64,
    /// Its place in the queue. Later requests share it, since the record is made when its turn comes.
    queued: Option<Id>,
    writing: bool,
    /// After a failed write the stored revision is unknown, so no more are tried.
    failure: Option<Error>,
}

impl Checkpointing {
    pub fn new(plugin_hash: String, grants: Value) -> Checkpointing {
        Checkpointing { plugin_hash, grants, revision: 0, queued: None, writing: false, failure: None }
    }

    pub fn request(&mut self, cx: &mut Context) {
        if self.queued.is_none() && self.failure.is_none() {
            self.queued = Some(cx.next_id());
            cx.emit("storeTaskDue", ());
        }
    }

    /// The first write is over, whether or not it failed.
    pub fn has_written(&self) -> bool {
        self.revision > u64::from(self.writing)
    }

    pub fn pending(&self) -> usize {
        usize::from(self.queued.is_some()) + usize::from(self.writing)
    }
}

#[derive(Default)]
pub struct Queue {
    /// By place in the queue. One that names a job reports only that job's failure.
    flushes: BTreeMap<Id, Option<Id>>,
    current: Option<Task>,
    first_failure: Option<Error>,
}

enum Task {
    /// The record is whole until [`Storage::seal`], and then as it is stored.
    Write {
        key: Id,
        record: Result<Value>,
    },
    Flush {
        id: Id,
        job: Option<Id>,
    },
}

impl Storage {
    pub fn request_flush(&mut self, job: Option<Id>, cx: &mut Context) -> Id {
        let id = cx.next_id();
        self.queue.flushes.insert(id, job);
        cx.emit("storeTaskDue", ());
        id
    }

    /// `{flush: id}`, or `{questions}` for `redact` about the next record, or undefined if the queue is empty.
    pub fn next_task(&mut self, jobs: &mut BTreeMap<Id, Job>, now: u64) -> Result<Value> {
        let place = |job: &Job| job.checkpointing.as_ref()?.queued;
        let write = jobs.values().filter_map(|job| Some((place(job)?, job.key))).min();
        if let Some(flush) = self.queue.flushes.first_entry()
            && write.is_none_or(|(place, _)| *flush.key() < place)
        {
            let (id, job) = flush.remove_entry();
            self.queue.current = Some(Task::Flush { id, job });
            return Ok(object! { "flush": id });
        }
        let Some(job) = write.and_then(|(_, key)| jobs.get_mut(&key)) else { return Ok(Value::Undefined) };
        let record = self.draft(job, now);

        let Request { job_id, plugin_id, command_id, .. } = &job.request;
        let mut questions = Vec::new();
        if self.redacts {
            let about = object! { "jobId": job_id, "pluginId": plugin_id, "commandId": command_id };
            redact(&record, &mut |kind, value| {
                questions.push(object! { "kind": kind, "value": value }.merge(about.clone()));
                Value::Null
            })?;
        }
        self.queue.current = Some(Task::Write { key: job.key, record: Ok(record) });
        Ok(object! { "questions": questions })
    }

    fn draft(&self, job: &mut Job, now: u64) -> Value {
        let Some(stored) = &mut job.checkpointing else { return Value::Undefined };
        (stored.queued, stored.writing) = (None, true);
        stored.revision += 1;
        let (plugin_hash, revision, grants) = (stored.plugin_hash.clone(), stored.revision, stored.grants.clone());
        let saved_at = now.max(job.updated_at);
        self.identity.to_value().merge(object! {
            "pluginArtifactSha256": plugin_hash,
            "requestSha256": &job.request.hash,
            "revision": revision,
            "savedAt": saved_at,
            "expiresAt": saved_at + self.retention_ms,
            "settled": job.settled,
            "contentPolicy": if self.redacts { "host-redacted" } else { "metadata-only" },
            "grants": grants,
            "snapshot": job.snapshot(),
            "events": job.events.to_value(),
            "binaryArtifacts": Artifact::list(&job.binary_artifacts),
            "attemptOf": job.request.attempt_of.as_ref(),
        })
    }

    /// Puts the answers of `redact` in the record, and returns the arguments for `store.write`. Null says that it threw.
    pub fn seal(&mut self, answers: &Value) -> Result<Value> {
        let Some(Task::Write { record, .. }) = &mut self.queue.current else { return Err(no_task()) };
        *record = record.clone().and_then(|whole| {
            let answers = answers.as_array().ok_or_else(|| Code::ProviderFailed.error("redact threw an exception"))?;
            let mut answers = answers.iter().cloned();
            let record = redact(&whole, &mut |_, _| answers.next().unwrap_or(Value::Null))?;
            Ok(Record::parse(&Field::new("record", &record))?.value)
        });
        let record = record.clone()?;
        let expected = record.get("revision").as_f64().map(|revision| revision - 1.0);
        Ok(object! { "record": record, "expectedRevision": expected })
    }

    /// `outcome` is what the store answered, or the description of what it threw.
    pub fn end_task(
        &mut self,
        jobs: &mut BTreeMap<Id, Job>,
        outcome: Result<&Value, &Value>,
        cx: &mut Context,
    ) -> Result<()> {
        match self.queue.current.take().ok_or_else(no_task)? {
            Task::Flush { id, job } => {
                let failure = match job {
                    Some(key) => jobs.get(&key).and_then(|job| job.checkpointing.as_ref()?.failure.clone()),
                    None => self.queue.first_failure.clone(),
                };
                let failure = failure.or(outcome.err().map(|thrown| Thrower::Port.map(thrown, "store.flush")));
                cx.emit("storeFlushed", object! { "id": id, "error": failure.map(|error| error.to_value()) });
            }
            Task::Write { key, record } => {
                let job = jobs.get_mut(&key).ok_or_else(no_task)?;
                let written = record.and_then(|record| match outcome {
                    Ok(answer) if answer.is_undefined() || *answer == record => Ok(()),
                    Ok(_) => Err(Error::invalid("store.write must return the record that it was given")),
                    Err(thrown) => Err(Thrower::Port.map(thrown, "store.write")),
                });
                let failure = written.err().map(|error| {
                    error.code.error(format!("a checkpoint of {} was not saved: {}", job.label(), error.message))
                });
                if let Some(stored) = &mut job.checkpointing {
                    stored.writing = false;
                    stored.queued = stored.queued.filter(|_| failure.is_none());
                    stored.failure = failure.clone();
                }
                if let Some(failure) = failure {
                    job.stop(&failure, cx);
                    self.queue.first_failure.get_or_insert(failure);
                }
                cx.emit("jobMayProceed", key);
            }
        }
        Ok(())
    }
}

fn no_task() -> Error {
    Error::invalid("no checkpoint is being written")
}

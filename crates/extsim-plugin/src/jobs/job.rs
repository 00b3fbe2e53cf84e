//! One job's state, from its start until it is dropped.

use super::artifact::Artifact;
use super::events::Events;
use super::storage::Checkpointing;
use crate::command::Definition;
use crate::constants::PROTOCOL_VERSION;
use crate::data::Value;
use crate::model::{Context, Id};
use crate::{Code, Error, object};
use std::rc::Rc;

pub const STATES: [&str; 5] = ["running", "succeeded", "failed", "cancelled", "timed_out"];

/// What was asked for, which never changes.
pub struct Request {
    pub job_id: String,
    pub scope: Value,
    pub plugin_id: String,
    pub command_id: String,
    pub timeout_ms: u64,
    pub attempt_of: Option<String>,
    /// Equal for two requests that may share a job ID.
    pub hash: String,
}

impl Request {
    pub fn label(&self) -> String {
        format!("job {} (command {:?} of plugin {:?})", self.job_id, self.command_id, self.plugin_id)
    }
}

pub enum End {
    Succeeded(Value),
    Failed(Code),
    /// From outside: by the caller, the deadline, the host or the store.
    Stopped(Code),
}

pub struct Job {
    /// Names it to JavaScript, and owns its handler's run and its operations.
    pub key: Id,
    pub request: Request,
    pub activation: Id,
    pub registration: Id,
    pub definition: Rc<Definition>,
    pub command_removed: bool,
    /// Its handler's hold on the secret references in the input.
    pub secrets: Option<Id>,
    pub started_at: u64,
    pub updated_at: u64,
    pub deadline: Id,
    pub progress: Value,
    pub events: Events,
    pub artifacts: Vec<Artifact>,
    pub binary_artifacts: Vec<Artifact>,
    /// The IDs of its artifacts of both kinds, and of those that are being added.
    pub artifact_ids: Vec<String>,
    /// Its `job` operations that have not settled.
    pub operations: usize,
    /// What the handler returned, held back until the operations have settled.
    pub result: Option<Value>,
    pub end: Option<End>,
    /// All of its code has finished, and its slot is free.
    pub settled: bool,
    /// JavaScript holds a pin on it in the store.
    pub pinned: bool,
    pub checkpointing: Option<Checkpointing>,
}

impl Job {
    pub fn label(&self) -> String {
        self.request.label()
    }

    pub fn state(&self) -> &'static str {
        match self.end {
            None => "running",
            Some(End::Succeeded(_)) => "succeeded",
            Some(End::Failed(_)) => "failed",
            Some(End::Stopped(Code::BudgetExceeded)) => "timed_out",
            Some(End::Stopped(_)) => "cancelled",
        }
    }

    /// `{jobId, scope}`, with which every answer about it starts.
    pub fn identity(&self) -> Value {
        object! { "jobId": &self.request.job_id, "scope": &self.request.scope }
    }

    pub fn snapshot(&self) -> Value {
        let snapshot = object! { "protocolVersion": PROTOCOL_VERSION }.merge(self.identity()).merge(object! {
            "pluginId": &self.request.plugin_id,
            "commandId": &self.request.command_id,
            "state": self.state(),
            "startedAt": self.started_at,
            "updatedAt": self.updated_at,
            "timeoutMs": self.request.timeout_ms,
            "progress": &self.progress,
            "artifacts": Artifact::list(&self.artifacts),
            "lastSequence": self.events.last_sequence(),
        });
        match &self.end {
            None => snapshot,
            Some(End::Succeeded(result)) => snapshot.with("result", result),
            Some(End::Failed(code) | End::Stopped(code)) => snapshot.with("error", object! { "code": code.as_str() }),
        }
    }

    pub fn record(&mut self, kind: &'static str, data: Value, cx: &mut Context) {
        self.updated_at = self.updated_at.max(cx.now());
        self.events.push(self.updated_at, kind, data);
        self.request_checkpoint(cx);
    }

    pub fn record_state(&mut self, cx: &mut Context) {
        self.record("state", object! { "state": self.state() }, cx);
    }

    /// Ends it at once, unless it has ended, and aborts its handler and its operations with `reason`.
    pub fn stop(&mut self, reason: &Error, cx: &mut Context) {
        if self.finish(End::Stopped(reason.code), cx) {
            cx.abort_owned(self.key, reason);
        }
    }

    pub fn fail(&mut self, code: Code, cx: &mut Context) {
        if self.finish(End::Failed(code), cx) {
            cx.abort_owned(self.key, &Code::Cancelled.error(format!("the job failed with {}", code.as_str())));
        }
    }

    /// Once the handler has settled or been skipped, and no operation is left.
    pub fn settle(&mut self, cx: &mut Context) {
        if !std::mem::replace(&mut self.settled, true) {
            if let Some(result) = self.result.take() {
                self.finish(End::Succeeded(result), cx);
            }
            self.request_checkpoint(cx);
        }
    }

    /// Returns false if it had ended already.
    fn finish(&mut self, end: End, cx: &mut Context) -> bool {
        if self.end.is_some() {
            return false;
        }
        self.end = Some(end);
        cx.clear_timer(self.deadline);
        self.record_state(cx);
        true
    }

    fn request_checkpoint(&mut self, cx: &mut Context) {
        if let Some(checkpointing) = &mut self.checkpointing {
            checkpointing.request(cx);
        }
    }

    /// Queued plus being written.
    pub fn pending_checkpoints(&self) -> usize {
        self.checkpointing.as_ref().map_or(0, Checkpointing::pending)
    }

    /// It has code running, or a checkpoint to write.
    pub fn is_busy(&self) -> bool {
        !self.settled || self.pending_checkpoints() > 0
    }
}

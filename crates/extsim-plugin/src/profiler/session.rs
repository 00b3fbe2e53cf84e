//! Open spans and a short history of ended ones. It owns no timer, so whatever is too old goes when the time is next
//! given.

use super::report;
use crate::constants::{DIAGNOSTIC_LIMITS, DIAGNOSTIC_OPERATIONS, DIAGNOSTIC_RESOURCES};
use crate::data::{Field, Shape, Value};
use crate::{Code, Result, object};
use std::collections::{BTreeMap, VecDeque};

struct Span {
    parent: Option<u64>,
    operation: &'static str,
    started_at: f64,
    input_bytes: Option<usize>,
    queue_depth: Option<usize>,
}

struct Ended {
    at: f64,
    event: Value,
}

#[derive(Default)]
pub struct Session {
    enabled: bool,
    sample_every: usize,
    retention_ms: usize,
    capacity: usize,
    disposed: bool,
    now: f64,
    attempted: usize,
    sampled: usize,
    dropped: usize,
    last_id: u64,
    open: BTreeMap<u64, Span>,
    ended: VecDeque<Ended>,
}

pub fn span_name(id: u64) -> String {
    format!("d{id}")
}

fn metric(shape: &Shape, key: &'static str) -> Result<Option<usize>> {
    Ok(shape.maybe(key, report::metric)?.flatten())
}

/// The argument of `end` for measured work. `thrown` is `{code?}` if it failed, and `counts` is a host's `inspect()`.
pub fn outcome(thrown: &Value, counts: &Value) -> Value {
    let resources = Value::object(DIAGNOSTIC_RESOURCES.iter().map(|&name| (name, counts.get(name).clone())));
    if thrown.is_undefined() {
        return object! { "resources": resources };
    }
    let code = thrown.get("code").as_str().and_then(Code::parse).unwrap_or(Code::ProviderFailed);
    let status = if matches!(code, Code::Cancelled | Code::Disposed) { code.as_str() } else { "error" };
    object! { "status": status, "errorCode": code.as_str(), "resources": resources }
}

impl Session {
    pub fn new(options: &Value) -> Result<Session> {
        let keys = ["enabled", "now", "sampleEvery", "retentionMs", "capacity"];
        let options = Field::new("options", options).options(&keys)?;
        options.maybe("now", Field::function)?;
        Ok(Session {
            enabled: options.maybe("enabled", Field::boolean)?.unwrap_or(false),
            sample_every: options.maybe("sampleEvery", report::sample_every)?.unwrap_or(1),
            retention_ms: options.maybe("retentionMs", report::retention_ms)?.unwrap_or(60_000),
            capacity: options.maybe("capacity", report::capacity)?.unwrap_or(128),
            ..Session::default()
        })
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled
    }

    /// Takes a reading of the clock, which a disabled session never needs.
    pub fn observe(&mut self, now: &Value) -> Result<()> {
        self.now = self.now.max(Field::new("the result of now()", now).number()?);
        let is_fresh = |since: f64| self.now - since < self.retention_ms as f64;
        let before = self.open.len();
        self.open.retain(|_, span| is_fresh(span.started_at));
        self.dropped += before - self.open.len();
        self.ended.retain(|ended| is_fresh(ended.at));
        Ok(())
    }

    /// Gives the span's number, unless it is not being recorded.
    pub fn begin(&mut self, operation: &Value, metadata: &Value) -> Result<Option<u64>> {
        let operation = Field::new("operation", operation).one_of(DIAGNOSTIC_OPERATIONS)?;
        let metadata = Field::new("metadata", metadata).options(&["parentId", "inputBytes", "queueDepth"])?;
        let (input_bytes, queue_depth) = (metric(&metadata, "inputBytes")?, metric(&metadata, "queueDepth")?);
        if !self.enabled || self.disposed {
            return Ok(None);
        }
        let parent = metadata.optional("parentId").and_then(Field::nullable);
        let parent = parent.map(|parent| self.open_span(&parent)).transpose()?;

        self.attempted += 1;
        if !(self.attempted - 1).is_multiple_of(self.sample_every) {
            return Ok(None);
        }
        self.sampled += 1;
        if self.open.len() >= DIAGNOSTIC_LIMITS.pending {
            self.dropped += 1;
            return Ok(None);
        }
        self.last_id += 1;
        self.open.insert(self.last_id, Span { parent, operation, started_at: self.now, input_bytes, queue_depth });
        Ok(Some(self.last_id))
    }

    fn open_span(&self, field: &Field) -> Result<u64> {
        let id = report::span_id(field)?;
        field.ensure(self.open.contains_key(&id), format!("is {}, which is not an open span", span_name(id)))?;
        Ok(id)
    }

    /// Does nothing if the span has ended or was dropped.
    pub fn end(&mut self, id: u64, outcome: &Value) -> Result<()> {
        let Some(span) = self.open.get(&id) else { return Ok(()) };
        let outcome = Field::new("outcome", outcome).options(&["status", "errorCode", "outputBytes", "resources"])?;
        let event = object! {
            "id": span_name(id),
            "parentId": Value::nullable(span.parent.map(span_name)),
            "operation": span.operation,
            "startedAt": span.started_at,
            "durationMs": self.now - span.started_at,
            "status": outcome.maybe("status", report::status)?.unwrap_or("ok"),
            "inputBytes": Value::nullable(span.input_bytes),
            "outputBytes": Value::nullable(metric(&outcome, "outputBytes")?),
            "queueDepth": Value::nullable(span.queue_depth),
            "resources": outcome.maybe("resources", report::resources)?.unwrap_or(Value::Object(Default::default())),
            "errorCode": outcome.maybe("errorCode", report::error_code)?,
        };
        self.open.remove(&id);
        if self.ended.len() == self.capacity {
            self.ended.pop_front();
        }
        self.ended.push_back(Ended { at: self.now, event });
        Ok(())
    }

    pub fn snapshot(&self) -> Value {
        object! {
            "schemaVersion": 1,
            "enabled": self.enabled,
            "sampleEvery": self.sample_every,
            "retentionMs": self.retention_ms,
            "capacity": self.capacity,
            "attempted": self.attempted,
            "sampled": self.sampled,
            "dropped": self.dropped,
            "pending": self.open.len(),
            "events": Value::array(self.ended.iter().map(|ended| &ended.event)),
        }
    }

    /// Forgets the events. Open spans and the counters stay.
    pub fn clear(&mut self) {
        self.ended.clear();
    }

    /// Drops the open spans and records no more. The report can still be read.
    pub fn dispose(&mut self) {
        self.disposed = true;
        self.dropped += std::mem::take(&mut self.open).len();
    }
}

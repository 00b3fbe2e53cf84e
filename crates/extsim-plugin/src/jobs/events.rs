//! A job's events: a numbered log that drops its oldest entries.

use crate::Result;
use crate::constants::JOB_LIMITS;
use crate::data::{Field, Text, Value};
use crate::object;
use std::collections::VecDeque;

pub const LOG_LEVELS: [&str; 4] = ["debug", "info", "warning", "error"];

#[derive(Default)]
pub struct Events {
    /// Each with its size in bytes.
    kept: VecDeque<(Value, usize)>,
    bytes: usize,
    last_sequence: usize,
}

impl Events {
    pub fn push(&mut self, at: u64, kind: &'static str, data: Value) {
        self.last_sequence += 1;
        let event = object! { "sequence": self.last_sequence, "at": at, "kind": kind, "data": data };
        let bytes = event.json_bytes();
        self.bytes += bytes;
        self.kept.push_back((event, bytes));
        while self.kept.len() > JOB_LIMITS.events || self.bytes > JOB_LIMITS.event_bytes {
            self.bytes -= self.kept.pop_front().map_or(0, |(_, bytes)| bytes);
        }
    }

    pub fn last_sequence(&self) -> usize {
        self.last_sequence
    }

    pub fn to_value(&self) -> Value {
        Value::array(self.kept.iter().map(|(event, _)| event))
    }

    /// `{after, nextCursor, dropped, hasMore, events}`.
    pub fn page(&self, after: Field) -> Result<Value> {
        let after = after.optional().map_or(Ok(0), |after| after.integer(0..=self.last_sequence))?;
        let last_dropped = self.last_sequence - self.kept.len();
        let start = after.max(last_dropped);
        let end = self.last_sequence.min(start + JOB_LIMITS.page_size);
        Ok(object! {
            "after": after,
            "nextCursor": end,
            "dropped": start - after,
            "hasMore": end < self.last_sequence,
            "events": Value::array(self.kept.range(start - last_dropped..end - last_dropped).map(|(event, _)| event)),
        })
    }
}

/// The text of a log entry or of a progress report.
pub fn message<'a>(field: &Field<'a>) -> Result<&'a Text> {
    let text = field.string()?;
    let limit = JOB_LIMITS.message_bytes;
    field.ensure((1..=limit).contains(&text.len()), format!("must be 1 to {limit} bytes long, not {}", text.len()))?;
    field.ensure(!text.contains(char::is_control), "must not have a line break or another control character")?;
    Ok(text)
}

/// `{completed, total, message?}`.
pub fn progress(field: &Field) -> Result<Value> {
    let shape = field.shape(&["completed", "total", "message"])?;
    let total = shape.get("total").integer(1..=crate::data::MAX_SAFE_INTEGER)?;
    let completed = shape.get("completed").integer(0..=total)?;
    Ok(object! { "completed": completed, "total": total, "message": shape.maybe("message", message)? })
}

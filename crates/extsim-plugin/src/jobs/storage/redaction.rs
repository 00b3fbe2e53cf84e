//! What is taken out of a record before it is stored: results, log text, progress messages and labels.

use crate::Result;
use crate::data::{Field, Value};
use crate::jobs::events::message;

/// Says what to store in place of a `result`, a `log` text or a `progress` message. Null asks for the default.
pub type Replace<'a> = &'a mut dyn FnMut(&'static str, &Value) -> Value;

/// The record with its content replaced. The same record always asks the same questions in the same order.
pub fn redact(record: &Value, replace: Replace) -> Result<Value> {
    let snapshot = record.get("snapshot");
    let result = match snapshot.get("result") {
        Value::Undefined => Value::Undefined,
        result => Field::new("redact() for the result", &replace("result", result)).json()?.clone(),
    };
    let snapshot = snapshot
        .clone()
        .with("result", result)
        .with("progress", without_message("progress", snapshot.get("progress"), replace)?)
        .with("artifacts", without_labels(snapshot.get("artifacts")));

    let events = record.get("events").as_array().unwrap_or_default().iter().map(|event| {
        let data = event.get("data");
        let data = match event.get("kind").as_str() {
            Some("log") => without_message("log", data, replace)?,
            Some("progress") => without_message("progress", data, replace)?,
            _ => data.clone().with("label", ()),
        };
        Ok(event.clone().with("data", data))
    });
    Ok(record
        .clone()
        .with("snapshot", snapshot)
        .with("events", events.collect::<Result<Vec<_>>>()?)
        .with("binaryArtifacts", without_labels(record.get("binaryArtifacts"))))
}

fn without_message(kind: &'static str, data: &Value, replace: Replace) -> Result<Value> {
    if data.get("message").is_undefined() {
        return Ok(data.clone());
    }
    let text: Value = match replace(kind, data.get("message")) {
        Value::Null => (kind == "log").then_some("[redacted]").into(),
        text => message(&Field::new(&format!("redact() for a {kind} message"), &text))?.into(),
    };
    Ok(data.clone().with("message", text))
}

fn without_labels(artifacts: &Value) -> Value {
    Value::array(artifacts.as_array().unwrap_or_default().iter().map(|artifact| artifact.clone().with("label", ())))
}

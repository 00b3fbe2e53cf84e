//! `--json`: one object a line.

use super::tally::{Tally, Verdict};
use crate::terminal;
use extsim::{Entry, Time};
use serde_json::{Value, json};

pub fn entry(entry: &Entry, verdict: Verdict) -> String {
    let mut object = json!(entry);
    if verdict.accepted {
        object["type"] = "accepted".into();
    }
    line(&object)
}

pub fn summary(tally: &Tally, end: Time) -> String {
    line(&json!({
        "type": "summary",
        "status": tally.status() as u8,
        "errors": tally.errors.total(),
        "accepted": tally.accepted.total(),
        "warnings": tally.warnings,
        "unsupported": tally.unsupported.iter().map(|(name, _)| name).collect::<Vec<_>>(),
        "time": end,
        "context": "browser",
    }))
}

/// JSON allows some control characters unescaped, and terminals obey them.
pub fn line(object: &Value) -> String {
    let mut line = String::new();
    for character in object.to_string().chars() {
        if terminal::is_command(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line + "\n"
}

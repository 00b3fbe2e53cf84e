//! The readable timeline: when, where, and what happened.

use super::places::Places;
use super::tally::Verdict;
use crate::terminal::{BOLD, CYAN, DIM, GREEN, NORMAL, RED, YELLOW, paint, plain};
use anstyle::Style;
use extsim::{Entry, Event, Failure, FailureKind, Level, Location, Time};
use serde_json::{Value, json};
use std::time::Duration;

const CONTEXT_WIDTH: usize = "tab 2 (isolated)".len();
const LABEL_WIDTH: usize = "unsupported".len();
/// Longer arguments and results are cut; `--json` has them whole.
const VALUE_LENGTH: usize = 200;

pub struct Timeline {
    pub places: Places,
    /// How long the run is meant to be, which decides whether times show hours and days.
    length: u64,
}

impl Timeline {
    pub fn new(places: Places, length: Duration) -> Timeline {
        Timeline { places, length: (Time::ZERO + length).as_millis() }
    }

    pub fn entry(&self, entry: &Entry, verdict: Verdict) -> String {
        let (style, label, text) = describe(&entry.event, verdict);
        let text_style = if entry.event.is_detail() { DIM } else { NORMAL };
        let mut lines = text.lines().map(|line| paint(text_style, plain(line)));

        let time = clock(entry.time, self.length);
        let mut output = format!(
            "{}  {}  {}  {}\n",
            paint(DIM, &time),
            paint(CYAN, format!("{:CONTEXT_WIDTH$}", plain(&entry.context))),
            paint(style, format!("{label:LABEL_WIDTH$}")),
            lines.next().unwrap_or_default(),
        );
        let text_column = time.len() + CONTEXT_WIDTH + LABEL_WIDTH + 6;
        for line in lines {
            output += &format!("{:text_column$}{line}\n", "");
        }
        // Source starts further left than text, to leave room for long lines.
        for line in self.evidence(&entry.event, verdict) {
            output += &format!("{:indent$}{line}\n", "", indent = time.len() + 4);
        }
        output
    }

    /// Where a failure happened. The source and the stack are shown only the first time.
    fn evidence(&self, event: &Event, verdict: Verdict) -> Vec<String> {
        let at = |location: &Location| paint(DIM, format!("at {}", self.places.name(location)));
        match event {
            Event::Error(failure) if !verdict.accepted && !verdict.repeated => self.places.evidence(failure),
            Event::Error(Failure { location, .. })
            | Event::PageError(Failure { location, .. })
            | Event::Unsupported { location, .. } => location.iter().map(at).collect(),
            Event::Diagnostic { location, .. } => vec![at(location)],
            _ => Vec::new(),
        }
    }
}

/// Shows hours and days only if a run of `length` milliseconds has them.
pub fn clock(time: Time, length: u64) -> String {
    const HOUR: u64 = 3_600_000;
    const DAY: u64 = 24 * HOUR;
    let now = time.as_millis();
    let longest = now.max(length);
    let mut clock = format!("{:02}:{:02}.{:03}", now / 60_000 % 60, now / 1000 % 60, now % 1000);
    if longest >= HOUR {
        clock = format!("{:02}:{clock}", now / HOUR % 24);
    }
    if longest >= DAY {
        clock = format!("{:digits$}d {clock}", now / DAY, digits = (longest / DAY).to_string().len());
    }
    clock
}

/// An event's label and text, with no colours.
pub fn words(event: &Event, accepted: bool) -> (&'static str, String) {
    let (_, label, text) = describe(event, Verdict { accepted, repeated: false });
    (label, text)
}

fn describe(event: &Event, verdict: Verdict) -> (Style, &'static str, String) {
    match event {
        Event::Console { level, text } => {
            let (style, label) = match level {
                Level::Debug => (DIM, "debug"),
                Level::Log => (NORMAL, "log"),
                Level::Info => (NORMAL, "info"),
                Level::Warn => (YELLOW, "log warn"),
                Level::Error => (YELLOW, "log error"),
            };
            (style, label, text.clone())
        }
        Event::Error(failure) if verdict.accepted => (YELLOW, "accepted", headline(failure)),
        Event::Error(failure) => (RED, "error", headline(failure)),
        Event::PageError(failure) => (YELLOW, "page error", headline(failure)),
        Event::Unsupported { name, .. } => (YELLOW, "unsupported", name.clone()),
        Event::Warning { message } | Event::Hazard { message, .. } => (YELLOW, "warning", message.clone()),
        Event::Step { number, text } => (BOLD, "step", format!("{number}. {text}")),
        Event::Navigation { url } => (NORMAL, "navigation", url.clone()),
        Event::Call { name, args } => (DIM, "call", format!("{name}({})", values(args))),
        Event::Reply { name, error: Some(error), .. } => (DIM, "reply", format!("{name} failed: {error}")),
        Event::Reply { name, result: None, .. } => (DIM, "reply", name.to_string()),
        Event::Reply { name, result, .. } => (DIM, "reply", format!("{name} -> {}", values(result.as_slice()))),
        Event::Dispatch { name, args } => (DIM, "event", format!("{name}({})", values(args))),
        Event::Storage { area, changes } => (DIM, "storage", storage_changes(area, changes)),
        Event::Request { method, url, status, error } => {
            let outcome = error.clone().or(status.map(|status| status.to_string())).unwrap_or_default();
            (DIM, "request", format!("{method} {url} -> {outcome}"))
        }
        Event::Fault { operation, kind } => (YELLOW, "fault", format!("{operation}: {kind}")),
        Event::Dialog { dialog, message } => (NORMAL, "dialog", format!("{dialog}: {message}")),
        Event::WorkerStart => (DIM, "start", "the service worker started".into()),
        Event::WorkerStop { reason } => (DIM, "stop", format!("the service worker stopped ({reason})")),
        Event::Result { command, value } => (GREEN, "result", format!("{command} -> {value}")),
        Event::Progress { completed, total, message } => {
            let message = message.as_ref().map(|message| format!(" {message}")).unwrap_or_default();
            (NORMAL, "progress", format!("{completed}/{total}{message}"))
        }
        Event::Artifact { id, path, bytes } => (NORMAL, "artifact", format!("{id}: {path}, {bytes} bytes")),
        Event::Diagnostic { severity, message, code, .. } => {
            let code = code.as_ref().map(|code| format!(" [{code}]")).unwrap_or_default();
            (YELLOW, "diagnostic", format!("{severity}: {message}{code}"))
        }
        other => (DIM, "other", json!(other).to_string()),
    }
}

/// The message, introduced as Chromium's console introduces it.
pub fn headline(Failure { kind, message, .. }: &Failure) -> String {
    let prefix = match kind {
        FailureKind::UncaughtException => "Uncaught ",
        FailureKind::UnhandledRejection => "Uncaught (in promise) ",
        _ => "",
    };
    format!("{prefix}{message}")
}

/// A line for each key, such as `local.total: 1 -> 2`.
fn storage_changes(area: &str, changes: &Value) -> String {
    let lines = changes.as_object().into_iter().flatten().map(|(key, change)| {
        let show = |side| change.get(side).map_or("(none)".into(), |value| values(std::slice::from_ref(value)));
        format!("{area}.{key}: {} -> {}", show("oldValue"), show("newValue"))
    });
    lines.collect::<Vec<_>>().join("\n")
}

fn values(values: &[Value]) -> String {
    let mut text = values.iter().map(Value::to_string).collect::<Vec<_>>().join(", ");
    if let Some((end, _)) = text.char_indices().nth(VALUE_LENGTH) {
        text.replace_range(end.., "…");
    }
    text
}

use crate::Time;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::sync::Arc;

/// One line of a run's timeline. Its JSON form is what `--json` prints.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Entry {
    #[serde(flatten)]
    pub event: Event,
    pub time: Time,
    /// Where it happened, such as `worker`, `tab 2`, `tab 2 (isolated)` or `browser`.
    pub context: Arc<str>,
    /// Numbers the message or port that a call, a reply or an event belongs to. Both ends have the same number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Event {
    Console {
        level: Level,
        text: String,
    },
    /// The code under test failed.
    Error(Failure),
    /// A web page's own script failed, which is not the fault of the code under test.
    PageError(Failure),
    /// Something was used that is not simulated.
    Unsupported {
        name: String,
        #[serde(flatten)]
        location: Option<Location>,
    },
    Warning {
        message: String,
    },
    /// Something went wrong without an error. Its JSON form is a warning with a `hazard` field.
    #[serde(rename = "warning", skip_deserializing)]
    Hazard {
        #[serde(rename = "hazard")]
        kind: HazardKind,
        /// The same in every run where the same mistake shows.
        message: String,
        #[serde(flatten)]
        location: Option<Location>,
    },
    /// The user did the next thing in a story. Steps count from 1.
    Step {
        number: usize,
        text: String,
    },
    /// A tab or frame showed a new document.
    Navigation {
        url: String,
    },
    Call {
        #[serde(skip_deserializing)]
        name: &'static str,
        args: Vec<Value>,
    },
    Reply {
        #[serde(skip_deserializing)]
        name: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        result: Option<Value>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    },
    /// An event reached a context.
    #[serde(rename = "event")]
    Dispatch {
        #[serde(skip_deserializing)]
        name: &'static str,
        args: Vec<Value>,
    },
    /// A write changed `chrome.storage`. `changes` is what `onChanged` is given.
    Storage {
        area: String,
        changes: Value,
    },
    /// A network request ended, with a status or a network error.
    Request {
        method: String,
        url: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        status: Option<u16>,
        #[serde(skip_serializing_if = "Option::is_none")]
        error: Option<String>,
    },
    /// An injected fault struck an operation.
    Fault {
        #[serde(skip_deserializing)]
        operation: &'static str,
        #[serde(skip_deserializing)]
        kind: &'static str,
    },
    /// A page showed an `alert`, a `confirm` or a `prompt`, which was dismissed.
    Dialog {
        dialog: String,
        message: String,
    },
    WorkerStart,
    WorkerStop {
        #[serde(skip_deserializing)]
        reason: &'static str,
    },
    /// A plugin's command succeeded.
    Result {
        command: String,
        value: Value,
    },
    /// A plugin's job said how far it has come.
    Progress {
        completed: u64,
        total: u64,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    },
    /// A plugin's job named a file as one of its products.
    Artifact {
        id: String,
        path: String,
        bytes: u64,
    },
    /// A plugin's finding about the document.
    Diagnostic {
        severity: String,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<String>,
        #[serde(flatten)]
        location: Location,
    },
}

impl Event {
    /// A hazard whose message is the sentence `what`, and then the place.
    pub fn hazard(kind: HazardKind, what: &str, location: Option<&Location>) -> Event {
        let place = location.map(|Location { url, line, column }| {
            let path = url.strip_prefix("chrome-extension://").and_then(|rest| rest.split_once('/'));
            format!(" ({}:{line}:{column})", path.map_or(url.as_str(), |(_, path)| path))
        });
        Event::Hazard { kind, message: format!("{what}{}.", place.unwrap_or_default()), location: location.cloned() }
    }

    /// Whether this is only recorded on request: calls, replies, events, requests, storage changes and the
    /// worker's starts and stops.
    pub fn is_detail(&self) -> bool {
        use Event::*;
        matches!(
            self,
            Storage { .. }
                | Call { .. }
                | Reply { .. }
                | Dispatch { .. }
                | Request { .. }
                | WorkerStart
                | WorkerStop { .. }
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HazardKind {
    /// A storage key was read, written by another operation, and then written by the reader.
    LostUpdate,
    /// An event came before the worker had added its listener.
    LateListener,
    /// The worker stopped while a timer was pending.
    LostTimer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Debug,
    Log,
    Info,
    Warn,
    Error,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    pub kind: FailureKind,
    /// For a thrown error, its name and message: `TypeError: x is not a function`.
    pub message: String,
    #[serde(flatten)]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FailureKind {
    UncaughtException,
    UnhandledRejection,
    UncheckedLastError,
    FailedAssertion,
    /// A script is missing, or a content security policy refused it.
    ScriptNotLoaded,
    /// A step budget, the memory cap or another limit ended the code.
    LimitExceeded,
    /// A plugin failed to activate, or its command or provider failed.
    PluginFailed,
    /// A plugin left something running when it was deactivated.
    Leak,
}

/// A place in a script. Lines and columns count from 1, and columns in UTF-16 units, as in V8.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub url: String,
    pub line: u32,
    pub column: u32,
}

impl Location {
    /// Reads `url:line:column`, as a stack trace has it.
    pub fn parse(place: &str) -> Option<Location> {
        let mut parts = place.rsplitn(3, ':');
        let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some(Location { url: parts.next()?.to_owned(), line, column })
    }
}

//! The names by which a test picks what to intercept.

use extsim_browser::api::is_synchronous;
use extsim_browser::faults::{POST_MESSAGE, SEND_RESPONSE};

pub(crate) const FETCH: &str = "fetch";

/// A name that stands for no operation, or for one that cannot be intercepted in this way.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name:?} {reason}")]
pub struct OperationError {
    name: String,
    reason: &'static str,
}

#[derive(Clone, Copy)]
pub(super) enum Operation {
    /// A `chrome.*` function that is a hop to the browser.
    Call(&'static str),
    /// A `chrome.*` function that is answered at once.
    SynchronousCall(&'static str),
    /// An event of the `chrome.*` APIs or of a port.
    Event(&'static str),
    PostMessage,
    SendResponse,
    Fetch,
    Navigation,
}

impl Operation {
    pub fn named(given: &str) -> Result<Operation, OperationError> {
        let name = given.strip_prefix("chrome.").unwrap_or(given);
        Ok(match name {
            FETCH => Operation::Fetch,
            "navigation" => Operation::Navigation,
            POST_MESSAGE => Operation::PostMessage,
            SEND_RESPONSE => Operation::SendResponse,
            "Port.onMessage" => Operation::Event("Port.onMessage"),
            "Port.onDisconnect" => Operation::Event("Port.onDisconnect"),
            _ => match extsim_schema::find(name).map(|member| (member.kind(), member.path())) {
                Some((extsim_schema::Kind::Function(_), path)) if is_synchronous(path) => {
                    Operation::SynchronousCall(path)
                }
                Some((extsim_schema::Kind::Function(_), path)) => Operation::Call(path),
                Some((extsim_schema::Kind::Event(_), path)) => Operation::Event(path),
                _ => {
                    let reason = "is not an operation. Name a function of chrome.*, such as \"storage.local.set\"";
                    return Err(OperationError { name: given.into(), reason });
                }
            },
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Operation::Call(name) | Operation::SynchronousCall(name) | Operation::Event(name) => name,
            Operation::PostMessage => POST_MESSAGE,
            Operation::SendResponse => SEND_RESPONSE,
            Operation::Fetch => FETCH,
            Operation::Navigation => "navigation",
        }
    }

    pub fn refuse<T>(self, reason: &'static str) -> Result<T, OperationError> {
        Err(OperationError { name: self.name().into(), reason })
    }
}

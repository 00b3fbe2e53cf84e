//! What a way into a guest gives back, for the caller to deliver in the order of the fields.

use crate::{Error, Place};
use extsim_kernel::Level;
use serde::Serialize;
use serde_json::value::RawValue;

/// Counts the calls that a runtime has accepted, from 1.
pub type CallId = u32;

#[derive(Debug, Default, Serialize)]
#[must_use = "what finished is reported nowhere else"]
#[non_exhaustive]
pub struct Report {
    /// The lasting realm that ran, if one did.
    pub place: Option<Place>,
    pub coverage: Vec<Hit>,
    pub loss: Option<Loss>,
    pub console: Vec<Line>,
    /// In the order in which they finished. Delivering one may drop the realm, and the rest with it.
    pub finished: Vec<Answer>,
}

impl Report {
    pub(crate) fn is_empty(&self) -> bool {
        self.coverage.is_empty() && self.loss.is_none() && self.console.is_empty() && self.finished.is_empty()
    }
}

/// Realms were dropped, and these calls fail with them.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Loss {
    pub error: Error,
    pub calls: Vec<CallId>,
}

#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Answer {
    pub call: CallId,
    /// One at most for a function, and for each file.
    pub exceptions: Vec<Exception>,
    /// JSON text, which keeps a lone surrogate. Null after an exception.
    pub result: Result<Box<RawValue>, Error>,
}

/// What an injected script threw, or why its promise was rejected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Exception {
    pub name: String,
    pub message: String,
}

/// One call of a `console` method.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    pub level: Level,
    pub text: String,
}

/// How often one of Istanbul's counters was reached.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// The name of the file's counter function, then the keys that lead to the counter: `cov_1a`, `b`, `3`, `0`.
    pub path: Vec<String>,
    pub count: u64,
}

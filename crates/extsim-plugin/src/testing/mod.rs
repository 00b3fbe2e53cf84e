//! Fixtures for testing a plugin: virtual time, faults, files and the account of what is still open.

pub(crate) mod clock;
pub(crate) mod faults;
mod leaks;
pub(crate) mod resources;
pub(crate) mod scenario;
pub mod workspace;

use crate::data::{Field, Value};
use crate::{Code, Result};

/// Whether a fixture has been disposed.
pub(crate) struct Lifetime {
    name: &'static str,
    ended: bool,
}

impl Lifetime {
    pub fn new(name: &'static str) -> Lifetime {
        Lifetime { name, ended: false }
    }

    pub fn check(&self) -> Result<()> {
        if self.ended { Err(Code::Disposed.error(format!("{} has been disposed", self.name))) } else { Ok(()) }
    }

    pub fn has_ended(&self) -> bool {
        self.ended
    }

    pub fn end(&mut self) {
        self.ended = true;
    }
}

/// Checks an optional signal.
fn ensure_not_aborted(signal: &Field, operation: &str) -> Result<()> {
    match signal.value {
        Value::Undefined | Value::Signal { aborted: false } => Ok(()),
        Value::Signal { aborted: true } => Err(Code::Cancelled.error(format!("{operation} was cancelled"))),
        _ => Err(signal.expected("an AbortSignal")),
    }
}

use serde::Serialize;
use std::fmt;

/// A failure of the call itself, as opposed to an [`Exception`](crate::Exception) of the injected script.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error(String);

impl Error {
    /// Something that the harness refused or stopped.
    pub(crate) fn new(message: impl fmt::Display) -> Error {
        Error(format!("Node script executor: {message}"))
    }

    /// Something that a bootstrap or a timer threw.
    pub(crate) fn of_guest(message: String) -> Error {
        Error(message)
    }

    /// What a call fails with when its caller gives up on it.
    pub fn aborted() -> Error {
        Error::new("execution aborted")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

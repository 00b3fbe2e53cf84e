use crate::data::Value;
use crate::object;
use std::fmt;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The `code` of a `PluginSdkError`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    InvalidContract,
    PermissionDenied,
    UnsupportedHost,
    VersionMismatch,
    Cancelled,
    StaleSnapshot,
    BudgetExceeded,
    Disposed,
    ProviderFailed,
    ProviderUnavailable,
    CapabilityUnavailable,
    Conflict,
}

impl Code {
    /// In the order of the variants.
    pub const NAMES: [(Code, &str); 12] = [
        (Code::InvalidContract, "invalid_contract"),
        (Code::PermissionDenied, "permission_denied"),
        (Code::UnsupportedHost, "unsupported_host"),
        (Code::VersionMismatch, "version_mismatch"),
        (Code::Cancelled, "cancelled"),
        (Code::StaleSnapshot, "stale_snapshot"),
        (Code::BudgetExceeded, "budget_exceeded"),
        (Code::Disposed, "disposed"),
        (Code::ProviderFailed, "provider_failed"),
        (Code::ProviderUnavailable, "provider_unavailable"),
        (Code::CapabilityUnavailable, "capability_unavailable"),
        (Code::Conflict, "conflict"),
    ];

    pub fn as_str(self) -> &'static str {
        Code::NAMES[self as usize].1
    }

    pub fn parse(name: &str) -> Option<Code> {
        Code::NAMES.iter().find(|(_, known)| *known == name).map(|(code, _)| *code)
    }

    /// An error with this code. The message must not repeat text from a plugin's or a port's exception.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), origin: Origin::Validator, mismatch: None }
    }
}

/// What JavaScript throws as a `PluginSdkError`.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub code: Code,
    pub message: String,
    pub(crate) origin: Origin,
    /// Makes it a `DataValidationError`.
    pub(crate) mismatch: Option<Box<Mismatch>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mismatch {
    pub path: String,
    pub reason: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Origin {
    /// Leaves a command handler as `provider_failed`.
    Validator,
    /// Leaves a command handler as itself.
    Host,
    /// Stands for the very object that the callback threw.
    Rethrown,
    /// A workspace's own error, which has the code `unsafe_path` until a host maps it.
    UnsafePath,
    /// Not a failure: the call is repeated with this many UUIDs.
    NeedsUuids(usize),
}

impl Error {
    /// `invalid_contract`, the code of any broken rule that names no other.
    pub fn invalid(message: impl Into<String>) -> Error {
        Code::InvalidContract.error(message)
    }

    pub fn budget(message: impl Into<String>) -> Error {
        Code::BudgetExceeded.error(message)
    }

    /// A workspace refuses a path that is not portable or that leads out of it.
    pub fn unsafe_path(message: impl Into<String>) -> Error {
        Error { origin: Origin::UnsafePath, ..Error::invalid(message) }
    }

    /// Marks it as raised by the host, so that it keeps its identity when a handler lets it through.
    pub fn raised(self) -> Error {
        if self.origin == Origin::Validator { Error { origin: Origin::Host, ..self } } else { self }
    }

    /// Makes it a `DataValidationError`, with a path such as `/input/tags/0` and a reason such as `type`.
    pub fn mismatch(self, path: impl Into<String>, reason: &'static str) -> Error {
        Error { mismatch: Some(Box::new(Mismatch { path: path.into(), reason })), ..self }
    }

    pub(crate) fn to_value(&self) -> Value {
        object! {
            "code": if self.origin == Origin::UnsafePath { "unsafe_path" } else { self.code.as_str() },
            "message": &self.message,
            "raised": self.origin == Origin::Host,
            "rethrown": self.origin == Origin::Rethrown,
            "path": self.mismatch.as_ref().map(|mismatch| &mismatch.path),
            "reason": self.mismatch.as_ref().map(|mismatch| mismatch.reason),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.code.as_str(), self.message)
    }
}

impl std::error::Error for Error {}

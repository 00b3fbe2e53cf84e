pub type Result<T> = std::result::Result<T, DomError>;

/// What becomes a `DOMException`. The message is Chromium's, without its "Failed to execute" part.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{name}: {message}")]
pub struct DomError {
    pub name: &'static str,
    pub message: String,
}

impl DomError {
    pub fn new(name: &'static str, message: impl Into<String>) -> DomError {
        DomError { name, message: message.into() }
    }
}

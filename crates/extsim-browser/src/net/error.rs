use std::borrow::Cow;

/// Why a request got no response. It displays as Chromium's console would put it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NetError {
    /// One of Chromium's network errors, named without its `net::`.
    #[error("net::{0}")]
    Named(Cow<'static, str>),
    /// The server did not let the initiator read its answer.
    #[error("blocked by CORS policy: {0}")]
    Cors(String),
    /// The browser would not send the request.
    #[error("{0}")]
    Refused(String),
    /// The load has stopped at this request, to ask a route about it. No script ever sees this.
    #[doc(hidden)]
    #[error("the request waits for its route")]
    Routed(Box<super::Request>),
}

impl NetError {
    pub const BLOCKED_BY_CLIENT: NetError = NetError::known("ERR_BLOCKED_BY_CLIENT");
    pub const FAILED: NetError = NetError::known("ERR_FAILED");
    pub const FILE_NOT_FOUND: NetError = NetError::known("ERR_FILE_NOT_FOUND");
    pub const INSUFFICIENT_RESOURCES: NetError = NetError::known("ERR_INSUFFICIENT_RESOURCES");
    pub const INTERNET_DISCONNECTED: NetError = NetError::known("ERR_INTERNET_DISCONNECTED");
    pub const INVALID_REDIRECT: NetError = NetError::known("ERR_INVALID_REDIRECT");
    pub const INVALID_URL: NetError = NetError::known("ERR_INVALID_URL");
    /// What a host gives that no site and no canned response covers.
    pub const NAME_NOT_RESOLVED: NetError = NetError::known("ERR_NAME_NOT_RESOLVED");
    pub const TOO_MANY_REDIRECTS: NetError = NetError::known("ERR_TOO_MANY_REDIRECTS");
    pub const UNKNOWN_URL_SCHEME: NetError = NetError::known("ERR_UNKNOWN_URL_SCHEME");
    pub const UNSAFE_REDIRECT: NetError = NetError::known("ERR_UNSAFE_REDIRECT");

    const fn known(name: &'static str) -> NetError {
        NetError::Named(Cow::Borrowed(name))
    }

    /// Reads a name such as `net::ERR_TIMED_OUT` or `ERR_TIMED_OUT`. Gives `None` for text of another shape.
    pub fn named(name: &str) -> Option<NetError> {
        let name = name.strip_prefix("net::").unwrap_or(name);
        let words = name.strip_prefix("ERR_").filter(|words| !words.is_empty())?;
        let well_formed = words.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'_'));
        well_formed.then(|| NetError::Named(name.to_owned().into()))
    }
}

use std::sync::Arc;

use url::Url;

use super::{Headers, NetError, Response};

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    pub url: Url,
    pub method: String,
    pub headers: Headers,
    pub body: Option<Arc<[u8]>>,
    pub kind: RequestKind,
    pub mode: Mode,
    pub credentials: Credentials,
    pub redirect: Redirect,
    /// The page or worker that asks, or `None` when the user or the browser does.
    pub initiator: Option<Url>,
    /// The document or worker that it is for. For a navigation, that is the document around the frame, if any.
    pub client: Option<crate::Owner>,
    /// The frame that a navigation is for.
    pub frame: Option<crate::frames::FrameId>,
}

impl Request {
    /// A `GET` with the defaults of its kind. For a script they are a classic one's: a module needs [`Mode::Cors`].
    pub fn new(kind: RequestKind, url: Url, initiator: Option<Url>) -> Request {
        let (mode, credentials) = match kind {
            RequestKind::Navigation => (Mode::Navigate, Credentials::Include),
            RequestKind::Script | RequestKind::StyleSheet | RequestKind::Image | RequestKind::Beacon => {
                (Mode::NoCors, Credentials::Include)
            }
            RequestKind::Fetch => (Mode::Cors, Credentials::SameOrigin),
        };
        let (method, headers, redirect) = ("GET".into(), Headers::default(), Redirect::Follow);
        Request {
            url,
            method,
            headers,
            body: None,
            kind,
            mode,
            credentials,
            redirect,
            initiator,
            client: None,
            frame: None,
        }
    }

    /// Its line in the timeline.
    pub fn ended(self, result: &Result<Response, NetError>) -> extsim_kernel::Event {
        extsim_kernel::Event::Request {
            method: self.method,
            url: self.url.into(),
            status: result.as_ref().ok().map(|response| response.status),
            error: result.as_ref().err().map(ToString::to_string),
        }
    }
}

/// What the response is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RequestKind {
    Navigation,
    Script,
    StyleSheet,
    Image,
    Beacon,
    /// Guest code reads the response, so what it may not see is taken out.
    Fetch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Navigate,
    SameOrigin,
    NoCors,
    Cors,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credentials {
    Omit,
    SameOrigin,
    Include,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Redirect {
    Follow,
    Error,
    Manual,
}

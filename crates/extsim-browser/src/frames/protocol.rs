//! What the browser and its documents tell each other about frames and navigation.

use super::{FrameId, Origin, Sandbox};
use crate::csp::ScriptDirective;
use crate::{DocumentId, Owner, Place};
use std::any::Any;
use std::rc::Rc;
use std::sync::Arc;
use url::Url;

/// What `history.pushState` was given. The browser only keeps it.
pub type HistoryState = Option<Rc<dyn Any>>;

/// Where a tab is in its history.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HistoryPosition {
    pub index: usize,
    pub length: usize,
}

/// How a new document stands among the others.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Framing {
    pub frame: FrameId,
    pub origin: Origin,
    pub sandbox: Sandbox,
    /// From the response's content security policies.
    pub script_directives: Vec<ScriptDirective>,
    /// As `document.referrer` gives it.
    pub referrer: String,
    /// The base URL that an `about:` document has from its creator.
    pub base: Option<Url>,
    pub state: HistoryState,
    pub position: HistoryPosition,
    pub is_visible: bool,
    /// The document that must leave the frame first.
    pub replaces: Option<Replaced>,
}

impl Framing {
    /// For a document that is in no browser.
    pub fn alone(url: &Url) -> Framing {
        Framing::of(DocumentId(0), FrameId::top(Place::Unknown), url)
    }

    pub(crate) fn of(document: DocumentId, frame: FrameId, url: &Url) -> Framing {
        Framing {
            script_directives: Vec::new(),
            frame,
            origin: Origin::new(document, url, None, Sandbox::default()),
            sandbox: Sandbox::default(),
            referrer: String::new(),
            base: None,
            state: None,
            position: HistoryPosition { index: 0, length: 1 },
            is_visible: true,
            replaces: None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Replaced {
    pub owner: Owner,
    /// Whether Chromium would keep it in its back/forward cache.
    pub is_cached: bool,
}

/// Why a page navigates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    Link,
    Form,
    Script,
    Reload,
    /// An attribute of a frame's element. The number comes back in [`FrameNotice::ChildLoaded`].
    Element(u32),
}

/// Where a page wants a frame to go.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Destination {
    pub url: Url,
    pub cause: Cause,
    /// Whether it takes the place of the current entry of the history.
    pub replaces: bool,
    pub hides_referrer: bool,
    /// The page's base URL, for an `about:` document.
    pub base: Option<Url>,
    pub srcdoc: Option<Arc<str>>,
    /// The content type and the body of a `POST`.
    pub body: Option<(String, Arc<[u8]>)>,
}

impl Destination {
    pub fn new(url: Url, cause: Cause) -> Destination {
        Destination { url, cause, replaces: false, hides_referrer: false, base: None, srcdoc: None, body: None }
    }
}

/// From a document to the browser.
#[derive(Clone, Debug)]
pub enum FrameRequest {
    Navigate(FrameId, Box<Destination>),
    /// The document has changed its own URL, by a fragment or through `history`.
    Moved {
        url: Url,
        state: HistoryState,
        replaces: bool,
        is_fragment: bool,
    },
    /// The `sandbox` attribute of a child has changed. It holds from the child's next document on.
    SetSandbox(FrameId, Sandbox),
    /// A child's element has left the document.
    Remove(FrameId),
    /// `window.close()`.
    CloseWindow(Place),
    /// `window.focus()`.
    Focus(Place),
}

/// From the browser to a document.
#[derive(Clone, Debug)]
pub enum FrameNotice {
    /// The document stays, and is now at another entry of the history.
    Moved {
        url: Url,
        state: HistoryState,
        position: HistoryPosition,
    },
    Visibility(bool),
    /// A child has nothing left to load, as of the [`Cause::Element`] with this number.
    ChildLoaded {
        frame: FrameId,
        ticket: u32,
        has_new_document: bool,
    },
}

impl FrameRequest {
    pub(crate) fn operation(&self) -> &'static str {
        match self {
            FrameRequest::Navigate(..) => "navigate",
            FrameRequest::Moved { .. } => "moved",
            FrameRequest::SetSandbox(..) => "sandbox",
            FrameRequest::Remove(_) => "remove frame",
            FrameRequest::CloseWindow(_) => "close window",
            FrameRequest::Focus(_) => "focus window",
        }
    }
}

impl FrameNotice {
    pub(crate) fn operation(&self) -> &'static str {
        match self {
            FrameNotice::Moved { .. } => "set URL",
            FrameNotice::Visibility(_) => "visibility",
            FrameNotice::ChildLoaded { .. } => "frame loaded",
        }
    }
}

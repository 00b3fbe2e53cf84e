//! What the browser and its contexts tell each other. Each direction keeps its order, for each [`Owner`].

use crate::api::passes_url_filter;
use crate::channel::{Notice, PortId, Request};
use crate::frames::{FrameNotice, FrameRequest, Framing};
use crate::{CallId, Grants, InjectionId, Owner};
use extsim_package::{ContentScript, RunAt, World};
use serde_json::Value;
use std::sync::Arc;
use url::Url;

/// From a context to the browser.
#[derive(Clone, Debug)]
pub enum Upstream {
    /// `args` are checked and in the schema's order, without the callback. An omitted one is null.
    Call {
        id: CallId,
        name: &'static str,
        args: Vec<Value>,
    },
    /// The context has its first listener for this event and filter.
    Listen {
        event: &'static str,
        filter: Option<Value>,
    },
    /// The context has removed its last listener for this event and filter.
    Unlisten {
        event: &'static str,
        filter: Option<Value>,
    },
    Channel(PortId, Request),
    Worker(WorkerReport),
    Document(DocumentReport),
    /// The context's next message is sent with a user gesture.
    Gesture,
    /// The answer to [`Downstream::Orphan`]. What follows it comes from new content scripts.
    Orphaned,
    /// The last message of an owner, in answer to [`Downstream::Close`] or because a limit ended its code.
    Closed,
}

#[derive(Clone, Copy, Debug)]
pub enum WorkerReport {
    /// The worker's script has run, to its end or to an exception.
    Evaluated {
        succeeded: bool,
    },
    /// The promises given to the `install` event have settled.
    Installed {
        succeeded: bool,
    },
    Activated,
}

#[derive(Clone, Debug)]
pub enum DocumentReport {
    Title(String),
    /// `DOMContentLoaded` has fired.
    Parsed,
    Frame(FrameRequest),
    /// `load` has fired.
    Loaded,
    /// The page goes this far through the history. Zero reloads it.
    Traverse(isize),
    /// The result of an injection, which is null if its script failed, unless that was on something not simulated.
    Injected(InjectionId, Result<Value, ApiError>),
}

/// From the browser to a context.
#[derive(Clone, Debug)]
pub enum Downstream {
    /// A success holds the arguments for the callback.
    Reply {
        id: CallId,
        name: &'static str,
        result: Result<Vec<Value>, ApiError>,
    },
    /// Only the listeners whose filter the subject passes hear it.
    Event {
        name: &'static str,
        args: Vec<Value>,
        subject: Subject,
    },
    Channel(PortId, Notice),
    Web(crate::web::Notice),
    Grants(Arc<Grants>),
    StartWorker {
        url: Url,
        is_module: bool,
    },
    InstallWorker,
    ActivateWorker,
    OpenDocument(Box<DocumentSource>),
    Frame(FrameNotice),
    /// All that `scripting.insertCSS` has now put in the document.
    StyleSheets(Vec<crate::api::StyleSheet>),
    /// Runs in the world that it is sent to, which is made if need be.
    Inject(InjectionId, Injection),
    /// The next event or message for the context comes with a user gesture.
    Gesture,
    /// The extension has been unloaded. The document's content scripts go on running, cut off from it.
    Orphan,
    /// Ends the owner with all its worlds.
    Close,
}

/// All that a new document needs in order to load.
#[derive(Clone, Debug)]
pub struct DocumentSource {
    pub url: Url,
    /// Empty when what was loaded is not HTML.
    pub html: Arc<str>,
    pub content_scripts: Vec<ContentScript>,
    pub user_scripts: Vec<UserScript>,
    pub framing: Framing,
}

/// One that `chrome.userScripts` has registered.
#[derive(Clone, Debug)]
pub struct UserScript {
    pub run_at: RunAt,
    pub world: World,
    pub scripts: Vec<Script>,
}

/// What `scripting.executeScript` or `userScripts.execute` runs.
#[derive(Clone, Debug)]
pub struct Injection {
    /// The last gives the result.
    pub scripts: Vec<Script>,
    /// Otherwise it waits for `document_idle`.
    pub is_immediate: bool,
}

#[derive(Clone, Debug)]
pub enum Script {
    Text(Arc<str>),
    /// A path in the extension.
    File(String),
}

/// What an event is about, as far as a listener's filter can tell.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    pub window_type: Option<&'static str>,
    pub url: Option<Url>,
    /// The browser has matched this filter itself, and has made the event for it alone.
    pub only_for: Option<Value>,
}

impl Subject {
    pub fn passes(&self, filter: Option<&Value>) -> bool {
        if self.only_for.is_some() {
            return self.only_for.as_ref() == filter;
        }
        let window_types = filter.and_then(|filter| filter["windowTypes"].as_array());
        let urls = filter.and_then(|filter| filter["url"].as_array()).filter(|urls| !urls.is_empty());
        self.url.as_ref().zip(urls).is_none_or(|(url, wanted)| wanted.iter().any(|it| passes_url_filter(url, it)))
            && self.window_type.zip(window_types).is_none_or(|(actual, wanted)| wanted.iter().any(|it| it == actual))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ApiError {
    /// Chromium's own message, which becomes `runtime.lastError` or a rejection.
    #[error("{0}")]
    Failed(String),
    /// A failure that comes with an answer. It only sets `runtime.lastError`, so a promise still resolves.
    #[error("{message}")]
    Beside { message: String, answer: Vec<Value> },
    /// Names a use that is not simulated, such as `chrome.tabs.create({openerTabId})`.
    #[error("{0} is not simulated")]
    Unsupported(String),
}

impl ApiError {
    pub(crate) fn beside(self, answer: Vec<Value>) -> ApiError {
        ApiError::Beside { message: self.to_string(), answer }
    }
}

impl From<String> for ApiError {
    fn from(message: String) -> ApiError {
        ApiError::Failed(message)
    }
}

impl From<&str> for ApiError {
    fn from(message: &str) -> ApiError {
        ApiError::Failed(message.into())
    }
}

impl Upstream {
    /// What the scheduler calls this hop. Replays refer to it.
    pub fn operation(&self) -> &'static str {
        match self {
            Upstream::Call { name, .. } => name,
            Upstream::Channel(_, request) => request.operation(),
            Upstream::Listen { .. } => "add listener",
            Upstream::Unlisten { .. } => "remove listener",
            Upstream::Worker(WorkerReport::Evaluated { .. }) => "evaluated",
            Upstream::Worker(WorkerReport::Installed { .. }) => "installed",
            Upstream::Worker(WorkerReport::Activated) => "activated",
            Upstream::Document(DocumentReport::Title(_)) => "title",
            Upstream::Document(DocumentReport::Parsed) => "parsed",
            Upstream::Document(DocumentReport::Frame(request)) => request.operation(),
            Upstream::Document(DocumentReport::Loaded) => "loaded",
            Upstream::Document(DocumentReport::Traverse(_)) => "traverse",
            Upstream::Document(DocumentReport::Injected(..)) => "injected",
            Upstream::Gesture => "gesture",
            Upstream::Orphaned => "orphaned",
            Upstream::Closed => "closed",
        }
    }
}

impl Downstream {
    /// What the driver must send back, in the name of the context, if this is for a world that does not exist.
    pub fn bounce(&self) -> Option<Upstream> {
        match self {
            Downstream::Channel(id, Notice::Offer { .. }) => Some(Upstream::Channel(*id, Request::Leave)),
            _ => None,
        }
    }

    /// What the scheduler calls this hop. Replays refer to it.
    pub fn operation(&self) -> &'static str {
        match self {
            Downstream::Reply { name, .. } | Downstream::Event { name, .. } => name,
            Downstream::Channel(_, notice) => notice.operation(),
            Downstream::Web(notice) => notice.operation(),
            Downstream::Grants(_) => "permissions",
            Downstream::StartWorker { .. } => "start",
            Downstream::InstallWorker => "install",
            Downstream::ActivateWorker => "activate",
            Downstream::OpenDocument(_) => "open",
            Downstream::Frame(notice) => notice.operation(),
            Downstream::Inject(..) => "inject",
            Downstream::StyleSheets(_) => "style sheets",
            Downstream::Gesture => "gesture",
            Downstream::Orphan => "orphan",
            Downstream::Close => "close",
        }
    }
}

/// Which kind of code a context runs, and so what it is trusted with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Worker,
    ExtensionPage,
    /// The document of `chrome.offscreen`, which has little more than messaging.
    Offscreen,
    ContentScript,
    WebPage,
}

impl Role {
    pub fn of(owner: Owner, world: World, is_extension_url: bool) -> Role {
        match (owner, world) {
            (Owner::Worker(_), _) => Role::Worker,
            (Owner::Seeded(_), World::Main) => Role::ExtensionPage,
            (Owner::Document(_), World::Main) if is_extension_url => Role::ExtensionPage,
            (Owner::Document(_), World::Main) => Role::WebPage,
            (Owner::Document(_) | Owner::Seeded(_), _) => Role::ContentScript,
        }
    }

    /// Whether the context runs in the extension's own process.
    pub fn is_trusted(self) -> bool {
        matches!(self, Role::Worker | Role::ExtensionPage | Role::Offscreen)
    }
}

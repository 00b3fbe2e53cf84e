use super::{Frame, Page};
use crate::Guest;
use extsim_browser::Owner;
use extsim_browser::frames::{Destination, Sandbox};
use extsim_browser::protocol::{DocumentReport, DocumentSource};
use extsim_package::World;
use serde_json::Value;

/// The `about:blank` of a new frame, which the browser knows of and which is not open yet.
pub type InitialDocument = (Owner, DocumentSource);

/// What runs one [`Page`]. Any method may be called during a task.
pub trait Embedder {
    /// Makes a [`Guest`] with [`Scope::window`](crate::Scope::window), in the engine of the page's group. Gives `None`
    /// if a limit leaves no room for it.
    fn make_world(&self, page: &Page, world: World) -> Option<Guest>;

    /// What the page's loading waited for is done. Its next step must run as a task of its own.
    fn resume_loading(&self);

    /// Sends a message to the browser.
    fn report(&self, report: DocumentReport);

    /// Runs `work` later and in order, outside any world, unless the page has closed by then.
    fn post(&self, work: Box<dyn FnOnce()>);

    /// As [`Browser::attach_frame`](extsim_browser::Browser::attach_frame).
    fn attach_frame(&self, sandbox: Sandbox, stays_blank: bool) -> Option<InitialDocument>;

    /// As [`Browser::open_window_for_page`](extsim_browser::Browser::open_window_for_page).
    fn open_window(&self, to: Destination, is_popup: bool, has_opener: bool) -> Option<InitialDocument>;

    /// Opens a new frame's first document, which has loaded when this returns.
    fn open_initial(&self, frame: &Frame, document: InitialDocument, stays_blank: bool);

    /// The page's frame has ended, so none of its tasks may run.
    fn disconnect(&self);

    /// The frames that `extension.getViews` gives for a filter.
    fn views(&self, filter: &Value) -> Vec<Frame>;
}

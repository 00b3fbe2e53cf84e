//! The tree of frames, and what a page has because it is in one: other windows, its location and its history.
//!
//! A [`Frame`] outlives its pages. Frames of different [`PageGroup`](super::PageGroup)s are in one tree, and reach each
//! other only through tasks and the browser.

mod children;
mod element;
mod history;
mod leaving;
mod location;
mod messages;
mod named;
mod navigation;
mod proxy;
mod window;

pub(crate) use children::react;
pub(crate) use element::OF_FRAME_ELEMENT;
pub(crate) use history::HISTORY;
pub(crate) use location::{LOCATION, OF_DOCUMENT as DOCUMENT_LOCATION};
pub(crate) use messages::post_message;
pub(crate) use named::add_named_properties;
pub(crate) use navigation::NewWindow;
pub(crate) use proxy::window_of;
pub(crate) use window::{OF_WINDOW, close, focus, open};

use super::{LoadDelay, Page, WeakPage};
use crate::event::{NewEvent, PAGE_TRANSITION_EVENT};
use crate::scope::{Kind, Scope};
use crate::{GuestTask, TaskSource, host};
use extsim_browser::Place;
use extsim_browser::frames::{
    FrameId, FrameNotice, FrameRequest, Framing, HistoryPosition, HistoryState, Origin, Sandbox,
};
use extsim_browser::protocol::DocumentReport;
use extsim_dom::NodeId;
use extsim_realm::{Call, try_state};
use rquickjs::Ctx;
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};
use std::time::Duration;

/// A tab, a popup or an `<iframe>`, which shows one page after another. Clones are the same frame.
#[derive(Clone)]
pub struct Frame(Rc<Shared>);

struct Shared {
    id: FrameId,
    family: Place,
    /// The page that has its element, and the element.
    container: Option<(WeakPage, NodeId)>,
    page: RefCell<Option<WeakPage>>,
    opener: RefCell<Weak<Shared>>,
    /// The windows that it has opened, which a name can find again.
    opened: RefCell<Vec<Weak<Shared>>>,
    name: RefCell<String>,
    is_closed: Cell<bool>,
    /// Of a top frame: `window.close()` has been called.
    is_closing: Cell<bool>,
    /// Of a top frame.
    position: Cell<HistoryPosition>,
    /// Counts the navigations that its element has started.
    ticket: Cell<u32>,
    /// Holds back the parent's `load`.
    loading: RefCell<Option<LoadDelay>>,
}

impl PartialEq for Frame {
    fn eq(&self, other: &Frame) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Frame {
    /// A top frame that no page has opened.
    pub fn new(id: FrameId) -> Frame {
        Frame::build(id, id.place, None)
    }

    fn build(id: FrameId, family: Place, container: Option<(WeakPage, NodeId)>) -> Frame {
        Frame(Rc::new(Shared {
            id,
            family,
            container,
            page: RefCell::default(),
            opener: RefCell::default(),
            opened: RefCell::default(),
            name: RefCell::default(),
            is_closed: Cell::default(),
            is_closing: Cell::default(),
            position: Cell::default(),
            ticket: Cell::default(),
            loading: RefCell::default(),
        }))
    }

    pub fn id(&self) -> FrameId {
        self.0.id
    }

    /// The place of the first window in its chain of parents and openers. The pages of a family can script each other.
    pub fn family(&self) -> Place {
        self.0.family
    }

    pub fn is_closed(&self) -> bool {
        self.0.is_closed.get()
    }

    /// The page that it shows, or showed last if that is still there.
    pub(crate) fn page(&self) -> Option<Page> {
        self.0.page.borrow().as_ref()?.upgrade()
    }

    /// Its `<iframe>`, and the page that has it.
    pub(crate) fn container(&self) -> Option<(Page, NodeId)> {
        let (page, element) = self.0.container.as_ref().filter(|_| !self.is_closed())?;
        Some((page.upgrade()?, *element))
    }

    pub(crate) fn parent(&self) -> Option<Frame> {
        self.container().map(|(page, _)| page.frame().clone())
    }

    /// Itself and the frames that it is in, from the innermost out.
    fn lineage(&self) -> impl Iterator<Item = Frame> + use<> {
        std::iter::successors(Some(self.clone()), Frame::parent)
    }

    pub(crate) fn top(&self) -> Frame {
        self.lineage().last().expect("a lineage starts with the frame")
    }

    fn opener(&self) -> Option<Frame> {
        self.0.opener.borrow().upgrade().map(Frame).filter(|opener| !opener.is_closed())
    }

    /// Oldest first.
    fn children(&self) -> Vec<Frame> {
        self.page().map(|page| page.framed().children.borrow().clone()).unwrap_or_default()
    }

    /// Itself and all the frames in it, each before its children.
    fn subtree(&self) -> Vec<Frame> {
        let (mut found, mut waiting) = (Vec::new(), vec![self.clone()]);
        while let Some(frame) = waiting.pop() {
            waiting.extend(frame.children().into_iter().rev());
            found.push(frame);
        }
        found
    }

    fn is_named(&self, name: &str) -> bool {
        !name.is_empty() && *self.0.name.borrow() == name
    }
}

/// What a page has because it is in a frame.
pub(super) struct Framed {
    frame: Frame,
    origin: Origin,
    sandbox: Sandbox,
    referrer: String,
    state: RefCell<HistoryState>,
    children: RefCell<Vec<Frame>>,
    /// Every `name` that a form, an image or an object has had here, so that most unknown globals need no search.
    names: RefCell<BTreeSet<String>>,
    /// Until then, a navigation replaces its entry in the history.
    has_loaded: Cell<bool>,
    /// `beforeunload` has fired for the navigation that is under way.
    was_asked: Cell<bool>,
    is_leaving: Cell<bool>,
    /// Whether another page may hold its objects.
    is_shared: Cell<bool>,
}

impl Framed {
    pub fn new(frame: Frame, Framing { origin, sandbox, referrer, state, position, .. }: Framing) -> Framed {
        frame.top().0.position.set(position);
        Framed {
            frame,
            origin,
            sandbox,
            referrer,
            state: RefCell::new(state),
            children: RefCell::default(),
            names: RefCell::default(),
            has_loaded: Cell::default(),
            was_asked: Cell::default(),
            is_leaving: Cell::default(),
            is_shared: Cell::default(),
        }
    }
}

impl Page {
    pub fn frame(&self) -> &Frame {
        &self.framed().frame
    }

    pub fn origin(&self) -> &Origin {
        &self.framed().origin
    }

    /// Whether its sandbox leaves it something, such as [`Sandbox::SCRIPTS`].
    pub fn allows(&self, what: Sandbox) -> bool {
        self.framed().sandbox.allows(what)
    }

    /// Acts on what the browser says. It runs listeners, so call it between tasks.
    pub fn receive(&self, notice: FrameNotice) {
        match notice {
            FrameNotice::Moved { url, state, position } => {
                self.frame().top().0.position.set(position);
                self.arrive_within(url, state);
            }
            FrameNotice::Visibility(is_visible) => self.set_visible(is_visible),
            FrameNotice::ChildLoaded { frame, ticket, has_new_document } => {
                self.on_child_loaded(frame, ticket, has_new_document);
            }
        }
    }

    pub(crate) fn referrer(&self) -> &str {
        &self.framed().referrer
    }

    pub(super) fn enter_frame(&self) {
        self.frame().0.page.replace(Some(self.downgrade()));
    }

    /// A child has loaded only once its element's `load` has fired too.
    pub(super) fn note_loaded(&self) {
        self.framed().has_loaded.set(self.frame().id().is_top());
        self.fire_at_window(NewEvent::of(&PAGE_TRANSITION_EVENT, "pageshow").bubbles().cancelable());
    }

    fn framed(&self) -> &Framed {
        &self.0.framed
    }

    /// Runs `work` in a later task, if the page is still open. It needs no world.
    fn post(&self, work: impl FnOnce(&Page) + 'static) {
        let page = self.downgrade();
        let work = move || {
            if let Some(page) = page.upgrade().filter(|page| !page.is_closed()) {
                work(&page);
            }
        };
        match (self.embedder(), self.any_world()) {
            (Some(embedder), _) => embedder.post(Box::new(work)),
            (None, Some(world)) => {
                let task: GuestTask = Box::new(|_| {
                    work();
                    Ok(())
                });
                world.run(|ctx| Ok(host(ctx).queue(TaskSource::Scope, Duration::ZERO, task)));
            }
            (None, None) => {}
        }
    }

    fn request(&self, request: FrameRequest) {
        if let Some(embedder) = self.embedder() {
            embedder.report(DocumentReport::Frame(request));
        }
    }

    /// Whether its scripts may touch the objects of `other`. From then on, they may hold some.
    fn reach(&self, other: &Page) -> bool {
        let can = self.group() == other.group() && self.origin().is_same_as(other.origin());
        if can && self != other {
            [self, other].into_iter().for_each(|page| page.framed().is_shared.set(true));
        }
        can
    }
}

/// The page of the realm that a window's member belongs to.
fn own_page(ctx: &Ctx<'_>) -> Page {
    Page::of(ctx).expect("only a window has this member")
}

/// The realm of the script that makes a call, which may be in another frame than the function.
pub(crate) fn caller<'a, 'js>(call: &'a Call<'js>) -> &'a Ctx<'js> {
    let is_window = try_state::<Scope>(call.caller()).is_some_and(|scope| matches!(scope.kind, Kind::Window(..)));
    if is_window { call.caller() } else { call.ctx() }
}

//! A document in a frame: its loading, and the worlds that share it.

mod bindings;
mod embedder;
pub(crate) mod frames;
mod group;
mod load_delay;
pub(crate) mod scripts;
mod worlds;

pub(crate) use bindings::{OF_DOCUMENT, WINDOW};
pub use embedder::{Embedder, InitialDocument};
pub use frames::Frame;
pub use group::{PageGroup, WeakPageGroup};
pub use load_delay::LoadDelay;

use crate::dom::Agent;
use crate::event::NewEvent;
use crate::scope::{Kind, Scope};
use extsim_browser::frames::Framing;
use extsim_browser::protocol::DocumentSource;
use extsim_dom::{NodeId, Pin};
use extsim_realm::Limits;
use frames::Framed;
use load_delay::LoadDelays;
use rquickjs::Ctx;
use scripts::Scripts;
use std::cell::Cell;
use std::rc::{Rc, Weak};
use url::Url;
use worlds::Worlds;

/// One document. Each of its worlds is a [`Guest`] made with [`Scope::window`](crate::Scope::window). Clones are the
/// same document.
///
/// To load it, call [`parse_further`](Page::parse_further) until it is done, then
/// [`fire_dom_content_loaded`](Page::fire_dom_content_loaded) and [`fire_load`](Page::fire_load). These run listeners,
/// so call them between tasks.
#[derive(Clone)]
pub struct Page(Rc<Document>);

impl PartialEq for Page {
    fn eq(&self, other: &Page) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

pub(crate) struct WeakPage(Weak<Document>);

impl WeakPage {
    pub fn upgrade(&self) -> Option<Page> {
        self.0.upgrade().map(Page)
    }
}

struct Document {
    url: Url,
    node: Pin,
    ready_state: Cell<&'static str>,
    visible: Cell<bool>,
    group: PageGroup,
    embedder: Option<Weak<dyn Embedder>>,
    scripts: Scripts,
    worlds: Worlds,
    load_delays: LoadDelays,
    framed: Framed,
    is_closed: Cell<bool>,
}

impl Page {
    /// A document on its own, of which nothing is parsed yet. The caller makes its worlds and keeps them.
    pub fn new(url: Url, html: &str) -> Page {
        Page::alone(PageGroup::new(Limits::default()), url, html)
    }

    fn alone(group: PageGroup, url: Url, html: &str) -> Page {
        let framing = Framing::alone(&url);
        Page::build(group, None, Frame::new(framing.frame), url, html, framing)
    }

    /// A document that makes its worlds through `embedder`, and keeps them until it is [closed](Page::close).
    pub fn open(group: PageGroup, embedder: Weak<dyn Embedder>, frame: Frame, source: &DocumentSource) -> Page {
        Page::build(group, Some(embedder), frame, source.url.clone(), &source.html, source.framing.clone())
    }

    /// A document on its own that has loaded without running any of its scripts.
    pub fn parsed(group: PageGroup, url: Url, html: &str) -> Page {
        let page = Page::alone(group, url, html);
        while page.parse_further() {}
        page.fire_load();
        page
    }

    fn build(
        group: PageGroup,
        embedder: Option<Weak<dyn Embedder>>,
        frame: Frame,
        url: Url,
        html: &str,
        framing: Framing,
    ) -> Page {
        let mut document = extsim_dom::Document::html(url.clone());
        document.runs_scripts = true;
        document.inherited_base.clone_from(&framing.base);
        let document = group.agent().dom_mut().create_document(document);
        let scripts = Scripts::new(&mut group.agent().dom_mut(), document, html, framing.script_directives.clone());
        let node = group.agent().dom_mut().pin(document);
        let page = Page(Rc::new(Document {
            url,
            node,
            ready_state: Cell::new("loading"),
            visible: Cell::new(framing.is_visible),
            framed: Framed::new(frame, framing),
            group,
            embedder,
            scripts,
            worlds: Worlds::default(),
            load_delays: LoadDelays::default(),
            is_closed: Cell::new(false),
        }));
        page.agent().add_page(&page);
        page.enter_frame();
        page
    }

    /// Ends its frames and its worlds, each of which holds the page. Its nodes go with the group, or at the group's next
    /// collection.
    pub fn close(&self) {
        if !self.0.is_closed.replace(true) {
            let is_shared = self.leave_frame();
            self.agent().remove_page(self);
            self.group().retire(self, is_shared);
        }
    }

    /// Whether it is in no browser.
    pub(crate) fn is_alone(&self) -> bool {
        self.0.embedder.is_none()
    }

    pub fn is_closed(&self) -> bool {
        self.0.is_closed.get()
    }

    pub fn group(&self) -> &PageGroup {
        &self.0.group
    }

    /// `None` once it is closed, and for a page on its own.
    pub(crate) fn embedder(&self) -> Option<Rc<dyn Embedder>> {
        self.0.embedder.as_ref().filter(|_| !self.is_closed())?.upgrade()
    }

    /// The page that a realm is a world of.
    pub(crate) fn of(ctx: &Ctx<'_>) -> Option<Page> {
        if let Kind::Window(page, _) = &Scope::of(ctx).kind { Some(page.clone()) } else { None }
    }

    pub(crate) fn agent(&self) -> &Rc<Agent> {
        self.0.group.agent()
    }

    pub(crate) fn document(&self) -> NodeId {
        self.0.node.node()
    }

    pub(crate) fn downgrade(&self) -> WeakPage {
        WeakPage(Rc::downgrade(&self.0))
    }

    /// Frees the nodes that no script can reach, if there may be many. Call it between tasks.
    pub fn tidy(&self) {
        if let Some(guest) = self.any_world() {
            self.agent().collect_if_due(&guest);
        }
    }

    /// How many nodes its engine holds.
    pub fn node_count(&self) -> usize {
        self.agent().dom().node_count()
    }

    /// The URL that it was loaded from.
    pub fn url(&self) -> &Url {
        &self.0.url
    }

    pub(crate) fn location(&self) -> Url {
        self.agent().dom().document(self.document()).url.clone()
    }

    pub(crate) fn base_url(&self) -> Url {
        self.agent().dom().base_url(self.document())
    }

    /// As `document.title` gives it, so far.
    pub fn title(&self) -> String {
        self.agent().dom().title(self.document())
    }

    pub fn fire_dom_content_loaded(&self) {
        self.fire_at(self.document(), NewEvent::new("DOMContentLoaded").bubbles());
    }

    /// Makes the document `complete`, and fires `load` at its window.
    pub fn fire_load(&self) {
        self.autofocus();
        self.set_ready_state("complete");
        self.fire_at_window(NewEvent::new("load"));
        self.note_loaded();
    }

    pub(crate) fn is_visible(&self) -> bool {
        self.0.visible.get()
    }

    /// A page is visible until this hides it. A change fires `visibilitychange`.
    pub fn set_visible(&self, visible: bool) {
        if self.0.visible.replace(visible) != visible {
            self.fire_at(self.document(), NewEvent::new("visibilitychange").bubbles());
        }
    }

    fn set_ready_state(&self, state: &'static str) {
        self.0.ready_state.set(state);
        self.fire_at(self.document(), NewEvent::new("readystatechange"));
    }
}

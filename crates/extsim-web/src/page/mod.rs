//! A document in a frame: its loading, and the worlds that share it.

mod bindings;

pub(crate) use bindings::{OF_DOCUMENT, WINDOW, event_path, note_listener};

use crate::dom::{self, Agent};
use crate::guest::{Guest, Inner};
use crate::scope::{Kind, Scope};
use crate::unsupported::unsupported_at;
use extsim_browser::net::parse_url;
use extsim_dom::{NodeId, Parser, Pause, Pin};
use extsim_package::World;
use extsim_realm::RealmId;
use rquickjs::Ctx;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::{Rc, Weak};
use url::Url;

/// One document. Each of its worlds is a [`Guest`] made with [`Scope::window`](crate::Scope::window). Clones are the
/// same document.
///
/// To load it, run each [`next_script`](Page::next_script) in the main world, then call
/// [`fire_dom_content_loaded`](Page::fire_dom_content_loaded) and [`fire_load`](Page::fire_load). These run listeners,
/// so call them between tasks.
#[derive(Clone)]
pub struct Page(Rc<Document>);

pub(crate) struct WeakPage(Weak<Document>);

impl WeakPage {
    pub fn upgrade(&self) -> Option<Page> {
        self.0.upgrade().map(Page)
    }
}

struct Document {
    url: Url,
    agent: Rc<Agent>,
    node: Pin,
    ready_state: Cell<&'static str>,
    visible: Cell<bool>,
    /// `None` once the markup has ended.
    parser: RefCell<Option<Parser>>,
    deferred: RefCell<VecDeque<PageScript>>,
    worlds: RefCell<Vec<(World, Weak<Inner>)>>,
    /// The worlds that have listened for each kind of event on the document or the window.
    listening: RefCell<BTreeMap<String, BTreeSet<RealmId>>>,
}

/// A `<script>` whose turn has come.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PageScript {
    /// Its `src`, or the document's URL if it is inline.
    pub url: Url,
    /// The text of an inline script, after as many line breaks as make its line numbers those of the document.
    pub inline: Option<String>,
    pub is_module: bool,
}

impl Page {
    /// A document of which nothing is parsed yet.
    pub fn new(url: Url, html: &str) -> Page {
        let agent = Rc::new(Agent::default());
        let mut document = extsim_dom::Document::html(url.clone());
        document.runs_scripts = true;
        let document = agent.dom_mut().create_document(document);
        let parser = Parser::new(&agent.dom(), document, html);
        let node = agent.dom_mut().pin(document);
        let page = Page(Rc::new(Document {
            url,
            agent,
            node,
            ready_state: Cell::new("loading"),
            visible: Cell::new(true),
            parser: RefCell::new(Some(parser)),
            deferred: RefCell::default(),
            worlds: RefCell::default(),
            listening: RefCell::default(),
        }));
        page.agent().add_page(&page);
        page
    }

    /// The page that a realm is a world of.
    pub(crate) fn of(ctx: &Ctx<'_>) -> Option<Page> {
        if let Kind::Window(page, _) = &Scope::of(ctx).kind { Some(page.clone()) } else { None }
    }

    pub(crate) fn agent(&self) -> &Rc<Agent> {
        &self.0.agent
    }

    pub(crate) fn document(&self) -> NodeId {
        self.0.node.node()
    }

    pub(crate) fn downgrade(&self) -> WeakPage {
        WeakPage(Rc::downgrade(&self.0))
    }

    pub(crate) fn existing_world(&self, wanted: World) -> Option<Guest> {
        self.0.worlds.borrow().iter().find(|(world, _)| *world == wanted)?.1.upgrade().map(Guest)
    }

    fn any_world(&self) -> Option<Guest> {
        self.0.worlds.borrow().iter().find_map(|(_, world)| world.upgrade()).map(Guest)
    }

    pub(crate) fn is_parsing(&self) -> bool {
        self.0.parser.borrow().is_some()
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

    /// Moves to another fragment. The events for that are not simulated, which each world that listens is told.
    pub fn set_location(&self, url: Url) {
        if std::mem::replace(&mut self.agent().dom_mut().document_mut(self.document()).url, url.clone()) == url {
            return;
        }
        for kind in ["popstate", "hashchange"] {
            for world in self.worlds_listening_for(kind) {
                world.run(|ctx| unsupported_at(ctx, &format!("the {kind} event"), None).map(drop));
            }
        }
    }

    /// Whether the markup so far has an `<iframe>`. It is not loaded.
    pub fn has_child_frames(&self) -> bool {
        let dom = self.agent().dom();
        dom.descendants(self.document()).any(|node| dom.html_name(node) == "iframe")
    }

    pub(crate) fn base_url(&self) -> Url {
        self.agent().dom().base_url(self.document())
    }

    /// As `document.title` gives it, so far.
    pub fn title(&self) -> String {
        self.agent().dom().title(self.document())
    }

    /// Parses up to the next script that should run. The deferred ones and the modules come after the end of the
    /// markup, at which the document becomes `interactive`.
    pub fn next_script(&self) -> Option<PageScript> {
        let resume = || Some(self.0.parser.borrow().as_ref()?.resume(&mut self.agent().dom_mut()));
        while let Some(Pause::Script { element, line }) = resume() {
            self.react();
            match self.script(element, line) {
                Some((script, true)) => self.0.deferred.borrow_mut().push_back(script),
                Some((script, false)) => return Some(script),
                None => {}
            }
        }
        if let Some(parser) = self.0.parser.take() {
            parser.finish(&mut self.agent().dom_mut());
            self.react();
            self.set_ready_state("interactive");
        }
        self.0.deferred.borrow_mut().pop_front()
    }

    fn react(&self) {
        match self.any_world() {
            Some(world) => drop(world.run(dom::react)),
            None => drop(self.agent().dom_mut().take_changes()),
        }
    }

    /// With whether it waits for the end of parsing. Gives nothing for one that does not run, such as a block of data.
    fn script(&self, element: NodeId, line: u64) -> Option<(PageScript, bool)> {
        let dom = self.agent().dom();
        let has = |name| dom.has_attribute(element, name);
        let kind = dom.attribute(element, "type").unwrap_or("").trim().to_ascii_lowercase();
        let subtype = kind.strip_prefix("text/").or(kind.strip_prefix("application/"));
        let is_classic =
            kind.is_empty() || matches!(subtype, Some("javascript" | "x-javascript" | "ecmascript" | "x-ecmascript"));
        let is_module = kind == "module";
        if !dom.is_connected(element) || !(is_module || (is_classic && !has("nomodule"))) {
            return None;
        }
        let (url, inline) = match (dom.attribute(element, "src"), dom.child_text(element)) {
            (Some(src), _) if !src.is_empty() => (parse_url(src, Some(&self.base_url()))?, None),
            (None, text) if !text.is_empty() => (self.url().clone(), Some("\n".repeat(line as usize - 1) + &text)),
            _ => return None,
        };
        let is_deferred = is_module || (inline.is_none() && (has("defer") || has("async")));
        Some((PageScript { url, inline, is_module }, is_deferred))
    }

    pub fn fire_dom_content_loaded(&self) {
        self.fire("DOMContentLoaded");
    }

    /// Makes the document `complete`, and fires `load` at each world's window.
    pub fn fire_load(&self) {
        self.set_ready_state("complete");
        self.fire("load");
    }

    /// A page is visible until this hides it. A change fires `visibilitychange`.
    pub fn set_visible(&self, visible: bool) {
        if self.0.visible.replace(visible) != visible {
            self.fire("visibilitychange");
        }
    }

    pub(crate) fn add_world(&self, world: World, guest: &Guest) {
        self.0.worlds.borrow_mut().push((world, Rc::downgrade(&guest.0)));
    }

    fn set_ready_state(&self, state: &'static str) {
        self.0.ready_state.set(state);
        self.fire("readystatechange");
    }

    fn listening_for(&self, kind: &str) -> BTreeSet<RealmId> {
        self.0.listening.borrow().get(kind).cloned().unwrap_or_default()
    }

    fn worlds_listening_for(&self, kind: &str) -> Vec<Guest> {
        let (worlds, listening) = (self.0.worlds.borrow(), self.listening_for(kind));
        worlds
            .iter()
            .filter_map(|(_, world)| world.upgrade())
            .map(Guest)
            .filter(|world| listening.contains(&world.realm().id()))
            .collect()
    }

    fn fire(&self, kind: &str) {
        for world in self.worlds_listening_for(kind) {
            world.run(|ctx| bindings::fire(ctx, self, kind));
        }
    }
}

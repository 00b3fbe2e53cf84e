//! A document with a title, scripts and loading events, but no tree. Its worlds share it.

mod bindings;
mod parser;

pub(crate) use bindings::{DOCUMENT, HTML_DOCUMENT, NODE, WINDOW, event_path, note_listener};

use crate::guest::{Guest, Inner};
use crate::unsupported::unsupported_at;
use extsim_browser::net::parse_url;
use extsim_realm::RealmId;
use parser::{Found, Parser, ScriptElement};
use std::cell::{Cell, OnceCell, RefCell};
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

struct Document {
    url: Url,
    /// Differs from `url` in the fragment at most.
    location: RefCell<Url>,
    has_child_frames: Cell<bool>,
    base_url: OnceCell<Url>,
    title: RefCell<Option<String>>,
    ready_state: Cell<&'static str>,
    visible: Cell<bool>,
    /// `None` once the markup has ended.
    parser: RefCell<Option<Parser>>,
    deferred: RefCell<VecDeque<PageScript>>,
    worlds: RefCell<Vec<Weak<Inner>>>,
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
        Page(Rc::new(Document {
            location: RefCell::new(url.clone()),
            has_child_frames: Cell::new(false),
            url,
            base_url: OnceCell::new(),
            title: RefCell::default(),
            ready_state: Cell::new("loading"),
            visible: Cell::new(true),
            parser: RefCell::new(Some(Parser::new(html))),
            deferred: RefCell::default(),
            worlds: RefCell::default(),
            listening: RefCell::default(),
        }))
    }

    /// The URL that it was loaded from.
    pub fn url(&self) -> &Url {
        &self.0.url
    }

    pub(crate) fn location(&self) -> Url {
        self.0.location.borrow().clone()
    }

    /// Moves to another fragment. The events for that are not simulated, which each world that listens is told.
    pub fn set_location(&self, url: Url) {
        if self.0.location.replace(url.clone()) == url {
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
        self.0.has_child_frames.get()
    }

    pub(crate) fn base_url(&self) -> &Url {
        self.0.base_url.get().unwrap_or(&self.0.url)
    }

    /// As `document.title` gives it, so far.
    pub fn title(&self) -> String {
        let title = self.0.title.borrow();
        title.as_deref().unwrap_or_default().split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Parses up to the next script that should run. The deferred ones and the modules come after the end of the
    /// markup, at which the document becomes `interactive`.
    pub fn next_script(&self) -> Option<PageScript> {
        let next = || self.0.parser.borrow_mut().as_mut()?.next();
        while let Some(found) = next() {
            match found {
                Found::Title(text) => drop(self.0.title.borrow_mut().get_or_insert(text)),
                Found::Frame => self.0.has_child_frames.set(true),
                Found::Base(href) => {
                    self.0.base_url.get_or_init(|| parse_url(&href, Some(self.url())).unwrap_or(self.url().clone()));
                }
                Found::Script(element) if element.is_deferred => {
                    self.0.deferred.borrow_mut().extend(self.script(element))
                }
                Found::Script(element) => match self.script(element) {
                    None => continue,
                    script => return script,
                },
            }
        }
        if self.0.parser.take().is_some() {
            self.set_ready_state("interactive");
        }
        self.0.deferred.borrow_mut().pop_front()
    }

    fn script(&self, ScriptElement { src, text, line, is_module, .. }: ScriptElement) -> Option<PageScript> {
        let (url, inline) = match src {
            Some(src) if !src.is_empty() => (parse_url(&src, Some(self.base_url()))?, None),
            None if !text.is_empty() => (self.url().clone(), Some("\n".repeat(line as usize - 1) + &text)),
            _ => return None,
        };
        Some(PageScript { url, inline, is_module })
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

    pub(crate) fn add_world(&self, world: &Guest) {
        self.0.worlds.borrow_mut().push(Rc::downgrade(&world.0));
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
            .filter_map(Weak::upgrade)
            .map(Guest)
            .filter(|world| listening.contains(&world.realm().id()))
            .collect()
    }

    fn fire(&self, kind: &str) {
        for world in self.worlds_listening_for(kind) {
            world.run(|ctx| bindings::fire(ctx, kind));
        }
    }
}

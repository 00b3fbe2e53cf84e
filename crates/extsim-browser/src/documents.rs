//! The documents that exist, and how far each has loaded.

use crate::api::{Change, StyleSheet};
use crate::contexts::Context;
use crate::protocol::{DocumentReport, DocumentSource, Downstream};
use crate::{Browser, DocumentId, Effect, Owner, TabId, WindowId};
use extsim_kernel::Event;
use std::collections::BTreeMap;
use std::sync::Arc;
use url::Url;

pub(crate) const TOP_FRAME: i32 = 0;

/// Where a document is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Tab(TabId),
    Popup,
    SidePanel,
    Offscreen,
    DevTools,
    /// Seeded outside any tab, with nothing yet to tell what shows it.
    Unknown,
}

impl Place {
    pub fn name(self) -> String {
        match self {
            Place::Tab(TabId(id)) => format!("tab {id}"),
            Place::Popup => "popup".into(),
            Place::SidePanel => "side panel".into(),
            Place::Offscreen => "offscreen".into(),
            Place::DevTools => "devtools".into(),
            Place::Unknown => "page".into(),
        }
    }
}

pub(crate) enum Content {
    Html(Arc<str>),
    /// What Chromium shows when a load fails. Extensions cannot script it.
    ErrorPage,
}

#[derive(Debug)]
pub(crate) struct Document {
    pub id: DocumentId,
    /// The `documentId` that extensions see.
    pub name: String,
    pub place: Place,
    /// Unique in its tab, where the top frame is [`TOP_FRAME`].
    pub frame: i32,
    pub parent_frame: Option<i32>,
    /// For a document outside a tab. One in a tab follows the tab.
    pub window: Option<WindowId>,
    pub is_incognito: bool,
    pub url: Url,
    pub style_sheets: Vec<StyleSheet>,
    pub is_error_page: bool,
    pub is_loaded: bool,
    /// Whether its markup has frames. They are not loaded.
    pub has_child_frames: bool,
    /// False once it is told to close. It is kept until its last message has arrived.
    pub is_open: bool,
}

impl Document {
    pub fn owner(&self) -> Owner {
        Owner::Document(self.id)
    }

    /// Chromium's own IDs are hexadecimal, and are read in either case.
    pub fn is_named(&self, text: &str) -> bool {
        self.name == text || self.id.to_string() == self.name && self.name.eq_ignore_ascii_case(text)
    }

    pub fn tab(&self) -> Option<TabId> {
        if let Place::Tab(tab) = self.place { Some(tab) } else { None }
    }
}

#[derive(Default)]
pub(crate) struct Documents {
    count: u32,
    by_id: BTreeMap<DocumentId, Document>,
}

impl Browser {
    /// Also finds a document that is closing, since its last calls still need to know where they came from.
    pub(crate) fn document(&self, id: DocumentId) -> Option<&Document> {
        self.documents.by_id.get(&id)
    }

    pub(crate) fn document_mut(&mut self, id: DocumentId) -> &mut Document {
        self.documents.by_id.get_mut(&id).expect("the caller has found the document")
    }

    /// The open documents, oldest first.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.by_id.values().filter(|document| document.is_open)
    }

    /// The open documents of a tab, by ascending frame ID.
    pub(crate) fn documents_in(&self, tab: TabId) -> Vec<&Document> {
        let mut documents: Vec<_> = self.documents().filter(|document| document.tab() == Some(tab)).collect();
        documents.sort_by_key(|document| document.frame);
        documents
    }

    pub(crate) fn window_of(&self, document: &Document) -> Option<WindowId> {
        document.tab().map_or(document.window, |tab| Some(self.strip.tabs.get(&tab)?.window))
    }

    /// The document's origin as `location.origin` spells it.
    pub(crate) fn origin_of(&self, document: &Document) -> String {
        match document.url.scheme().ends_with("-extension") {
            true => document.url[..url::Position::BeforePath].into(),
            false => document.url.origin().ascii_serialization(),
        }
    }

    pub(crate) fn open_document(&mut self, place: Place, url: Url, content: Content) -> DocumentId {
        let (html, is_error_page) = match content {
            Content::Html(html) => (html, false),
            Content::ErrorPage => ("".into(), true),
        };
        let content_scripts = if is_error_page { Vec::new() } else { self.content_scripts_for(&url) };
        let source = DocumentSource { url: url.clone(), html, content_scripts };
        self.log(place.name(), Event::Navigation { url: url.to_string() });
        let is_own_page = self.is_extension_url(&url);
        let id = self.add_document(place, source, is_error_page);
        if is_own_page {
            self.contexts.push(Context::of_page(id, place));
        }
        id
    }

    /// The page that a browser starts with. It has loaded before any extension is there to see it.
    pub(crate) fn open_initial_document(&mut self, place: Place, url: Url) -> DocumentId {
        let id = self.add_document(place, DocumentSource { url, html: "".into(), content_scripts: Vec::new() }, false);
        self.document_mut(id).is_loaded = true;
        id
    }

    /// Closes a document and the frames below it.
    pub fn close_document(&mut self, id: DocumentId) {
        let mut closing = vec![id];
        while let Some(id) = closing.pop() {
            let Some(document) = self.documents.by_id.get_mut(&id).filter(|it| it.is_open) else { continue };
            document.is_open = false;
            let (tab, frame) = (document.tab(), document.frame);
            self.send(Owner::Document(id).main_world(), Downstream::Close);
            let others = tab.into_iter().flat_map(|tab| self.documents_in(tab)).rev();
            closing.extend(others.filter(|it| frame == TOP_FRAME || it.parent_frame == Some(frame)).map(|it| it.id));
        }
    }

    pub(crate) fn on_document_report(&mut self, owner: Owner, report: DocumentReport) {
        let Owner::Document(id) = owner else { return };
        let Some(document) = self.documents.by_id.get_mut(&id) else { return };
        let shown_in = document.tab().filter(|_| document.is_open);
        match (report, shown_in) {
            (DocumentReport::Injected(injection, result), _) => {
                self.announce(Change::Injected { id: injection, document: id, result });
            }
            (DocumentReport::Title(title), Some(tab)) => self.set_tab_title(tab, &title),
            (DocumentReport::Loaded, Some(tab)) if !document.is_loaded => {
                document.is_loaded = true;
                self.announce_if_complete(tab);
            }
            (DocumentReport::Loaded, None) if document.is_open && document.place == Place::Offscreen => {
                document.is_loaded = true;
                self.announce(Change::OffscreenLoaded);
            }
            (DocumentReport::Parsed { has_child_frames }, _) => document.has_child_frames = has_child_frames,
            (DocumentReport::Traverse(offset), Some(tab)) => self.traverse(tab, offset),
            _ => {}
        }
    }

    pub(crate) fn on_document_closed(&mut self, id: DocumentId) {
        let is_lost_offscreen = self.document(id).is_some_and(|it| it.is_open && it.place == Place::Offscreen);
        self.documents.by_id.entry(id).and_modify(|document| document.is_open = false);
        if is_lost_offscreen {
            self.announce(Change::OffscreenLost);
        }
        self.announce(Change::Closed(Owner::Document(id)));
        let tab = self.documents.by_id.remove(&id).and_then(|document| self.strip.tabs.get_mut(&document.tab()?));
        // Where pages load, a limit has ended this one, and its tab goes on showing it.
        if let Some(tab) = tab.filter(|_| !self.settings.policy.loads_pages) {
            tab.document.take_if(|shown| *shown == id);
        }
        self.remove_contexts(|context| context.document == Some(id));
    }

    /// Adds the document of a top frame.
    pub(crate) fn add_document(&mut self, place: Place, source: DocumentSource, is_error_page: bool) -> DocumentId {
        self.documents.count += 1;
        let id = DocumentId(self.documents.count);
        let (url, style_sheets) = (source.url.clone(), Vec::new());
        let document = Document {
            id,
            name: id.to_string(),
            place,
            frame: TOP_FRAME,
            parent_frame: None,
            window: None,
            is_incognito: false,
            url,
            style_sheets,
            is_error_page,
            is_loaded: false,
            has_child_frames: false,
            is_open: true,
        };
        let owner = document.owner();
        self.documents.by_id.insert(id, document);
        self.effects.push(Effect::Connect { owner, place: place.name() });
        self.send(owner.main_world(), Downstream::OpenDocument(Box::new(source)));
        id
    }
}

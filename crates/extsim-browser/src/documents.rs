//! The documents that exist, and how far each has loaded.

use crate::api::{Change, StyleSheet};
use crate::frames::{FrameId, Framing, Origin, Sandbox};
use crate::navigation::{Item, Milestone};
use crate::protocol::{DocumentReport, DocumentSource, Downstream};
use crate::{Browser, DocumentId, Effect, Owner, TabId, WindowId};
use std::collections::BTreeMap;
use std::sync::Arc;
use url::Url;

pub(crate) const TOP_FRAME: i32 = 0;

/// Where a document is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Place {
    Tab(TabId),
    Popup,
    SidePanel,
    Offscreen,
    /// The hidden page of `identity.launchWebAuthFlow`.
    SignIn,
    DevTools,
    /// Seeded outside any tab, with nothing yet to tell what shows it.
    Unknown,
}

impl Place {
    pub(crate) fn name(self) -> String {
        match self {
            Place::Tab(TabId(id)) => format!("tab {id}"),
            Place::Popup => "popup".into(),
            Place::SidePanel => "side panel".into(),
            Place::Offscreen => "offscreen".into(),
            Place::SignIn => "sign-in".into(),
            Place::DevTools => "devtools".into(),
            Place::Unknown => "page".into(),
        }
    }
}

pub(crate) enum Content {
    Html(Arc<str>),
    /// What Chromium shows when a load fails with this error. Extensions cannot script it.
    ErrorPage(String),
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
    /// The HTTP status that it came with.
    pub status: u16,
    /// Why it is one.
    pub load_error: Option<String>,
    pub is_loaded: bool,
    /// The document that has its `<iframe>`, unless it was seeded.
    pub parent: Option<DocumentId>,
    pub origin: Origin,
    pub sandbox: Sandbox,
    /// Where it is in the history.
    pub item: Item,
    /// Whether it is the `about:blank` that its frame began with, which leaves no entry in the history.
    pub is_initial: bool,
    pub is_visible: bool,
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

    pub fn frame_id(&self) -> FrameId {
        FrameId { place: self.place, number: self.frame }
    }

    /// The URL that decides whether the extension may script it.
    pub fn scripted_url(&self) -> &Url {
        if matches!(self.url.scheme(), "about" | "data") { self.origin.source() } else { &self.url }
    }

    pub fn as_initiator(&self) -> (Origin, Url) {
        (self.origin.clone(), if self.url.scheme() == "about" { self.origin.source() } else { &self.url }.clone())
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

    /// The documents that were told to close, and whose last message has yet to arrive.
    pub(crate) fn closing_documents(&self) -> impl Iterator<Item = Owner> {
        self.documents.by_id.values().filter(|document| !document.is_open).map(Document::owner)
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
        match document.url.scheme().ends_with("-extension") && !document.origin.is_opaque() {
            true => document.url[..url::Position::BeforePath].into(),
            false => document.origin.to_string(),
        }
    }

    /// Whether a document has the extension's origin, which a sandboxed page has not.
    pub(crate) fn is_own_page(&self, document: &Document) -> bool {
        !document.origin.is_opaque() && self.is_extension_url(document.origin.source())
    }

    /// The page that a browser starts with. It has loaded before any extension is there to see it.
    pub(crate) fn open_initial_document(&mut self, place: Place, url: Url) -> DocumentId {
        let (id, source) = self.add_document(FrameId::top(place), url, "".into());
        self.send(Owner::Document(id).main_world(), Downstream::OpenDocument(Box::new(source)));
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
            self.remove_frames_of(id);
            let seeded = tab.filter(|_| !self.settings.policy.loads_pages);
            let others = seeded.into_iter().flat_map(|tab| self.documents_in(tab)).rev();
            closing.extend(others.filter(|it| frame == TOP_FRAME || it.parent_frame == Some(frame)).map(|it| it.id));
        }
    }

    pub(crate) fn on_document_report(&mut self, owner: Owner, report: DocumentReport) {
        let Owner::Document(id) = owner else { return };
        let Some(document) = self.documents.by_id.get_mut(&id) else { return };
        let frame = document.frame_id();
        let tab = document.tab().filter(|_| frame.is_top());
        match (report, tab) {
            (DocumentReport::Injected(injection, result), _) => {
                self.announce(Change::Injected { id: injection, document: id, result });
            }
            (DocumentReport::Frame(request), _) => self.on_frame_request(id, request),
            _ if !document.is_open => {}
            (DocumentReport::Title(title), Some(tab)) => self.set_tab_title(tab, &title),
            (DocumentReport::Parsed, _) if !document.is_loaded => {
                self.announce(Change::Navigation { document: id, milestone: Milestone::Parsed });
            }
            (DocumentReport::Loaded, _) if !document.is_loaded => {
                document.is_loaded = true;
                self.announce(Change::Navigation { document: id, milestone: Milestone::Loaded });
                match tab {
                    Some(tab) => self.announce_if_complete(tab),
                    None if frame == FrameId::top(Place::Offscreen) => self.announce(Change::OffscreenLoaded),
                    None => self.settle_frame(frame),
                }
            }
            (DocumentReport::Traverse(offset), _) => self.traverse(frame.place, offset),
            _ => {}
        }
    }

    pub(crate) fn on_document_closed(&mut self, id: DocumentId) {
        // Unless it was told to close, a limit has ended it or its element has left its parent.
        let lost = self.document(id).filter(|it| it.is_open).map(Document::frame_id);
        self.documents.by_id.entry(id).and_modify(|document| document.is_open = false);
        self.remove_frames_of(id);
        match lost {
            Some(frame) if frame.number > TOP_FRAME => self.settle_frame(frame),
            Some(FrameId { place: Place::Offscreen, .. }) => self.announce(Change::OffscreenLost),
            Some(FrameId { place: Place::Tab(_), .. }) | None => {}
            Some(frame) => self.close_place(frame.place),
        }
        self.announce(Change::Closed(Owner::Document(id)));
        let tab = self.documents.by_id.remove(&id).and_then(|document| self.strip.tabs.get_mut(&document.tab()?));
        // Where pages load, a limit has ended this one, and its tab goes on showing it.
        if let Some(tab) = tab.filter(|_| !self.settings.policy.loads_pages) {
            tab.document.take_if(|shown| *shown == id);
        }
        self.remove_contexts(|context| context.document == Some(id));
    }

    /// Adds a document that has no parent and no creator, and connects it. The caller opens it.
    pub(crate) fn add_document(&mut self, frame: FrameId, url: Url, html: Arc<str>) -> (DocumentId, DocumentSource) {
        self.documents.count += 1;
        let id = DocumentId(self.documents.count);
        let framing = Framing::of(id, frame, &url);
        let document = Document {
            id,
            name: id.to_string(),
            place: frame.place,
            frame: frame.number,
            parent_frame: None,
            window: None,
            is_incognito: false,
            url: url.clone(),
            style_sheets: Vec::new(),
            is_error_page: false,
            status: 200,
            load_error: None,
            is_loaded: false,
            parent: None,
            origin: framing.origin.clone(),
            sandbox: framing.sandbox,
            item: Item::first(id, &framing, url.clone()),
            is_initial: false,
            is_visible: true,
            is_open: true,
        };
        self.effects.push(Effect::Connect { owner: document.owner(), place: frame.name() });
        self.documents.by_id.insert(id, document);
        (id, DocumentSource { url, html, content_scripts: Vec::new(), user_scripts: Vec::new(), framing })
    }
}

//! The documents that exist, and how far each has loaded.

use crate::api::{Change, StyleSheet};
use crate::protocol::{DocumentReport, DocumentSource, Downstream};
use crate::{Browser, DocumentId, Effect, Owner, TabId};
use extsim_kernel::Event;
use std::collections::BTreeMap;
use std::sync::Arc;
use url::Url;

/// Where a document is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Tab(TabId),
}

impl Place {
    pub fn name(self) -> String {
        match self {
            Place::Tab(TabId(id)) => format!("tab {id}"),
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
    pub place: Place,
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

    pub fn tab(&self) -> Option<TabId> {
        let Place::Tab(tab) = self.place;
        Some(tab)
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

    /// The document's origin as `location.origin` spells it.
    pub(crate) fn origin_of(&self, document: &Document) -> String {
        match self.is_extension_url(&document.url) {
            true => self.extension.origin().into(),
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
        self.add_document(place, source, is_error_page)
    }

    /// The page that a browser starts with. It has loaded before any extension is there to see it.
    pub(crate) fn open_initial_document(&mut self, place: Place, url: Url) -> DocumentId {
        let id = self.add_document(place, DocumentSource { url, html: "".into(), content_scripts: Vec::new() }, false);
        self.document_mut(id).is_loaded = true;
        id
    }

    pub(crate) fn close_document(&mut self, id: DocumentId) {
        if let Some(document) = self.documents.by_id.get_mut(&id).filter(|document| document.is_open) {
            document.is_open = false;
            self.send(Owner::Document(id).main_world(), Downstream::Close);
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
            (DocumentReport::Parsed { has_child_frames }, _) => document.has_child_frames = has_child_frames,
            (DocumentReport::Traverse(offset), Some(tab)) => self.traverse(tab, offset),
            _ => {}
        }
    }

    pub(crate) fn on_document_closed(&mut self, id: DocumentId) {
        self.documents.by_id.entry(id).and_modify(|document| document.is_open = false);
        self.announce(Change::Closed(Owner::Document(id)));
        self.documents.by_id.remove(&id);
    }

    fn add_document(&mut self, place: Place, source: DocumentSource, is_error_page: bool) -> DocumentId {
        self.documents.count += 1;
        let id = DocumentId(self.documents.count);
        let (url, style_sheets) = (source.url.clone(), Vec::new());
        let document = Document {
            id,
            place,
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

//! Puts windows, tabs, documents and contexts in a browser directly, with the IDs that an embedder picks.
//!
//! A seed that is refused changes nothing.

pub use crate::strip::{TabSeed, WindowSeed};

use crate::documents::{Document, Place, TOP_FRAME};
use crate::frames::FrameId;
use crate::{Browser, Context, ContextId, ContextKind, DocumentId, Owner, TabId, WindowId};
use extsim_package::World;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use url::Url;

/// Why a seed was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SeedError(pub String);

pub(crate) fn ensure(holds: bool, problem: impl FnOnce() -> String) -> Result<(), SeedError> {
    if holds { Ok(()) } else { Err(SeedError(problem())) }
}

pub(crate) fn absolute_url(text: &str) -> Result<Url, SeedError> {
    Url::parse(text).map_err(|_| SeedError(format!("invalid absolute URL \"{text}\"")))
}

/// A document to add. What is left out follows from its tab, and -1 stands for no tab, frame or window.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DocumentSeed {
    pub document_id: Option<String>,
    pub url: Option<String>,
    pub tab_id: Option<i32>,
    pub frame_id: Option<i32>,
    pub parent_frame_id: Option<i32>,
    pub window_id: Option<i32>,
    pub incognito: Option<bool>,
}

/// A document as it is now.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DocumentInfo {
    #[serde(skip)]
    pub id: DocumentId,
    pub document_id: String,
    pub url: String,
    pub origin: String,
    pub tab_id: i32,
    pub frame_id: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent_frame_id: Option<i32>,
    pub window_id: i32,
    pub incognito: bool,
}

impl Browser {
    /// Also finds a document that is closing.
    pub fn document_info(&self, id: DocumentId) -> Option<DocumentInfo> {
        self.document(id).map(|document| self.describe(document))
    }

    /// The open documents, oldest first.
    pub fn document_infos(&self) -> impl Iterator<Item = DocumentInfo> {
        self.documents().map(|document| self.describe(document))
    }

    /// The open document that extensions know by this `documentId`.
    pub fn document_named(&self, name: &str) -> Option<DocumentInfo> {
        self.documents().find(|document| document.name == name).map(|document| self.describe(document))
    }

    /// Adds a document that has finished loading.
    pub fn seed_document(&mut self, seed: &DocumentSeed) -> Result<DocumentId, SeedError> {
        let url = absolute_url(seed.url.as_deref().unwrap_or_default())?;
        if let Some(name) = &seed.document_id {
            ensure(!name.is_empty(), || "documentId must not be empty".into())?;
            ensure(self.document_named(name).is_none(), || format!("document \"{name}\" already exists"))?;
        }
        let tab = seed.tab_id.filter(|id| *id != -1).map(TabId);
        let frame = seed.frame_id.unwrap_or(if tab.is_some() { TOP_FRAME } else { -1 });
        let is_incognito = match tab {
            Some(tab) => self.check_frame(seed, tab, frame)?,
            None => {
                ensure(frame >= -1, || format!("invalid frameId {frame}"))?;
                ensure(seed.parent_frame_id.is_none(), || "parentFrameId needs a document in a tab".into())?;
                seed.incognito.unwrap_or(false)
            }
        };

        let place = tab.map_or(Place::Unknown, Place::Tab);
        let (id, _) = self.add_document(FrameId { place, number: frame }, url, "".into());
        let document = self.document_mut(id);
        document.name = seed.document_id.clone().unwrap_or_else(|| id.to_string());
        document.parent_frame = seed.parent_frame_id;
        (document.window, document.is_incognito) = (seed.window_id.map(WindowId), is_incognito);
        document.is_loaded = true;
        if let Some(tab) = tab.filter(|_| frame == TOP_FRAME) {
            self.strip.tab_mut(tab).document = Some(id);
        }
        Ok(id)
    }

    /// Adds a context. `fields` are those of its `runtime.ExtensionContext` that its document does not give.
    pub fn seed_context(
        &mut self,
        name: &str,
        kind: ContextKind,
        document: Option<DocumentId>,
        script_url: Option<&str>,
        fields: Map<String, Value>,
    ) -> Result<(), SeedError> {
        ensure(!name.is_empty(), || "contextId must not be empty".into())?;
        ensure(self.context_named(name).is_none(), || format!("context \"{name}\" already exists"))?;
        let script_url = script_url.map(absolute_url).transpose()?;
        let place = document.and_then(|id| self.document(id)).map(|document| document.place);
        let is_in_tab = matches!(place, Some(Place::Tab(_)));
        match kind {
            ContextKind::Background => ensure(place.is_none(), || "a background context cannot have a document".into()),
            ContextKind::ContentScript => ensure(is_in_tab, || "a content script needs a tab document".into()),
            ContextKind::Offscreen => ensure(!is_in_tab, || "an offscreen context cannot belong to a tab".into()),
            ContextKind::ExtensionPage => Ok(()),
        }?;
        if let Some(id) = document.filter(|_| place == Some(Place::Unknown)) {
            self.document_mut(id).place = match fields.get("contextType").and_then(Value::as_str) {
                Some("POPUP") => Place::Popup,
                Some("SIDE_PANEL") => Place::SidePanel,
                Some("OFFSCREEN_DOCUMENT") => Place::Offscreen,
                Some("DEVELOPER_TOOLS") => Place::DevTools,
                _ => Place::Unknown,
            };
        }
        self.seeded_contexts += 1;
        let world = if kind == ContextKind::ContentScript { World::Isolated } else { World::Main };
        let id = ContextId { owner: Owner::Seeded(self.seeded_contexts), world };
        self.contexts.push(Context { id, name: name.into(), kind, document, script_url, fields });
        Ok(())
    }

    /// The context that extensions know by this `contextId`, unless it is the worker.
    pub fn context_named(&self, name: &str) -> Option<&Context> {
        self.contexts.iter().find(|context| context.name == name)
    }

    /// The contexts of a document, oldest first, until its last message has arrived.
    pub fn contexts_in(&self, document: DocumentId) -> impl Iterator<Item = &Context> {
        self.contexts.iter().filter(move |context| context.document == Some(document))
    }

    /// Removes a context and leaves its document. Returns whether there was one.
    pub fn remove_context(&mut self, name: &str) -> bool {
        let existed = self.context_named(name).is_some();
        self.remove_contexts(|context| context.name == name);
        existed
    }

    /// Checks that a frame fits in its tab. Returns whether the tab is incognito.
    fn check_frame(&self, seed: &DocumentSeed, id: TabId, frame: i32) -> Result<bool, SeedError> {
        let tab = self.strip.tabs.get(&id).ok_or_else(|| SeedError(format!("tab {} does not exist", id.0)))?;
        let is_incognito = self.tab_json(id)["incognito"] == true;
        let has_frame = |frame| self.documents().any(|it| it.tab() == Some(id) && it.frame == frame);
        ensure(frame >= 0, || format!("invalid frameId {frame} for a document in a tab"))?;
        ensure(seed.window_id.is_none_or(|it| it == tab.window.0), || "windowId disagrees with its tab".into())?;
        ensure(seed.incognito.is_none_or(|it| it == is_incognito), || "incognito disagrees with its tab".into())?;
        ensure(!has_frame(frame), || format!("frame {frame} in tab {} already has a document", id.0))?;
        ensure(seed.parent_frame_id.is_none_or(|parent| frame != TOP_FRAME && has_frame(parent)), || {
            format!("parentFrameId must be another registered frame of tab {}, and a top frame has no parent", id.0)
        })?;
        Ok(is_incognito)
    }

    fn describe(&self, document: &Document) -> DocumentInfo {
        DocumentInfo {
            id: document.id,
            document_id: document.name.clone(),
            url: document.url.to_string(),
            origin: self.origin_of(document),
            tab_id: document.tab().map_or(-1, |tab| tab.0),
            frame_id: document.frame,
            parent_frame_id: document.parent_frame,
            window_id: self.window_of(document).map_or(-1, |window| window.0),
            incognito: document.is_incognito,
        }
    }
}

//! Where the extension's code runs, as `runtime.getContexts` tells it.

use crate::api::Change;
use crate::documents::Place;
use crate::{Browser, ContextId, DocumentId, Owner};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// Each of these has a filter, named in the plural, that lists the values to keep.
const LISTED_KEYS: [&str; 8] =
    ["contextId", "contextType", "documentId", "documentOrigin", "documentUrl", "frameId", "tabId", "windowId"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum ContextKind {
    Background,
    ExtensionPage,
    Offscreen,
    ContentScript,
}

/// A global in which the extension's code runs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Context {
    pub id: ContextId,
    /// The `contextId` that extensions see.
    pub name: String,
    pub kind: ContextKind,
    pub document: Option<DocumentId>,
    /// For a context that was seeded with no document.
    pub script_url: Option<url::Url>,
    /// The fields of its `runtime.ExtensionContext` that do not come from its document, such as `contextType`.
    pub(crate) fields: Map<String, Value>,
}

impl Context {
    fn new(name: String, kind: ContextKind, context_type: &str, owner: Owner) -> Context {
        let fields = Map::from_iter([("contextType".into(), context_type.into())]);
        let id = owner.main_world();
        Context { id, name, kind, document: id.document(), script_url: None, fields }
    }

    pub(crate) fn of_page(id: DocumentId, place: Place) -> Context {
        let name = format!("00000000-0000-4000-9000-{:012x}", id.0);
        match place {
            Place::Offscreen => Context::new(name, ContextKind::Offscreen, "OFFSCREEN_DOCUMENT", Owner::Document(id)),
            Place::Popup => Context::new(name, ContextKind::ExtensionPage, "POPUP", Owner::Document(id)),
            Place::SidePanel => Context::new(name, ContextKind::ExtensionPage, "SIDE_PANEL", Owner::Document(id)),
            _ => Context::new(name, ContextKind::ExtensionPage, "TAB", Owner::Document(id)),
        }
    }
}

impl Browser {
    /// The contexts that pass a `runtime.ContextFilter`: the worker, then the others, oldest first.
    pub fn contexts(&self, filter: &Value) -> Vec<Context> {
        let worker = match self.live_worker().filter(|_| !self.worker.is_embedder()).map(|worker| worker.owner) {
            Some(owner @ Owner::Worker(life)) => {
                let name = format!("00000000-0000-4000-8000-{life:012x}");
                Some(Context::new(name, ContextKind::Background, "BACKGROUND", owner))
            }
            _ => None,
        };
        let all = worker.iter().chain(self.open_contexts());
        all.filter(|context| passes(&self.context_json(context), filter)).cloned().collect()
    }

    /// Any context but the worker, until its last message has arrived.
    pub fn context_with_id(&self, id: ContextId) -> Option<&Context> {
        self.contexts.iter().find(|context| context.id == id)
    }

    /// Oldest first, without the worker.
    pub(crate) fn open_contexts(&self) -> impl Iterator<Item = &Context> {
        self.contexts.iter().filter(|context| context.document.is_none_or(|id| self.is_open(Owner::Document(id))))
    }

    pub(crate) fn remove_contexts(&mut self, is_gone: impl Fn(&Context) -> bool) {
        let gone: Vec<_> = self.contexts.extract_if(.., |context| is_gone(context)).map(|it| it.id.owner).collect();
        for owner in gone.into_iter().filter(|owner| matches!(owner, Owner::Seeded(_))) {
            self.announce(Change::Closed(owner));
        }
    }

    /// A `runtime.ExtensionContext`.
    pub fn context_json(&self, context: &Context) -> Value {
        let mut json =
            json!({ "contextId": context.name, "frameId": -1, "incognito": false, "tabId": -1, "windowId": -1 });
        if let Some(document) = context.document.and_then(|id| self.document(id)) {
            json["documentId"] = document.name.clone().into();
            json["documentOrigin"] = self.origin_of(document).into();
            json["documentUrl"] = document.url.as_str().into();
            json["frameId"] = document.frame.into();
            json["incognito"] = document.is_incognito.into();
            json["tabId"] = document.tab().map_or(-1, |tab| tab.0).into();
            // Chromium names no window for a popup or a side panel.
            let window = self.window_of(document).filter(|_| self.window_of_view(document.place).is_none());
            json["windowId"] = window.map_or(-1, |window| window.0).into();
        }
        for (key, value) in &context.fields {
            json[key] = value.clone();
        }
        json.sort_all_objects();
        json
    }
}

fn passes(context: &Value, filter: &Value) -> bool {
    let is_listed = |key: &str| filter[format!("{key}s")].as_array().is_none_or(|list| list.contains(&context[key]));
    (filter["incognito"].is_null() || filter["incognito"] == context["incognito"])
        && LISTED_KEYS.into_iter().all(is_listed)
}

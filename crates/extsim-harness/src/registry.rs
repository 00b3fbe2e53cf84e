//! The kit's defaults for the documents and contexts that a test registers. The browser model keeps them.

use crate::{DocumentInfo, DocumentSeed, Error, Harness};
use extsim_browser::{Context, ContextKind, DocumentId};
use serde::Deserialize;
use serde_json::{Map, Value, json};

const PAGE_TYPES: [&str; 4] = ["TAB", "POPUP", "SIDE_PANEL", "DEVELOPER_TOOLS"];

/// A context to add: its `kind` and its document, or else a whole `runtime.ExtensionContext`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ContextSeed {
    pub kind: Option<ContextKind>,
    pub context_id: Option<String>,
    pub context_type: Option<String>,
    /// Names a registered document, or describes a new one.
    #[serde(flatten)]
    pub document: DocumentSeed,
    pub document_url: Option<String>,
    pub document_origin: Option<String>,
}

/// The last number in a generated ID.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counters {
    documents: u32,
    contexts: u32,
}

fn unused_name(prefix: &str, last: &mut u32, is_taken: impl Fn(&str) -> bool) -> String {
    loop {
        *last += 1;
        let name = format!("{prefix}{last}");
        if !is_taken(&name) {
            return name;
        }
    }
}

impl ContextSeed {
    /// Its kind and its `contextType`, each of which implies the other. A content script has no type.
    fn classify(&self) -> Result<(ContextKind, Option<&str>), Error> {
        use ContextKind::*;
        match (self.kind, self.context_type.as_deref()) {
            (None, None) => Err(Error("a context needs a kind".into())),
            (Some(ContentScript), None) => Ok((ContentScript, None)),
            (Some(Background) | None, None | Some("BACKGROUND")) => Ok((Background, Some("BACKGROUND"))),
            (Some(Offscreen) | None, None | Some("OFFSCREEN_DOCUMENT")) => Ok((Offscreen, Some("OFFSCREEN_DOCUMENT"))),
            (Some(ExtensionPage), None) => Ok((ExtensionPage, Some("TAB"))),
            (Some(ExtensionPage) | None, Some(page)) if PAGE_TYPES.contains(&page) => Ok((ExtensionPage, Some(page))),
            (_, Some(other)) => Err(Error(format!("invalid contextType \"{other}\" for this kind of context"))),
        }
    }

    /// What a record says of its document, for a context that has none in the registry.
    fn own_fields(&self) -> Map<String, Value> {
        let DocumentSeed { document_id, tab_id, frame_id, window_id, incognito, .. } = &self.document;
        let fields = [
            ("documentId", json!(document_id)),
            ("documentOrigin", json!(self.document_origin)),
            ("documentUrl", json!(self.document_url)),
            ("frameId", json!(frame_id)),
            ("incognito", json!(incognito)),
            ("tabId", json!(tab_id)),
            ("windowId", json!(window_id)),
        ];
        fields.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key.into(), value)).collect()
    }
}

impl Harness {
    pub fn create_document(&mut self, seed: DocumentSeed) -> Result<DocumentInfo, Error> {
        let id = self.undoing_counters(|harness| harness.add_document(seed))?;
        Ok(self.browser.document_info(id).expect("it has just been added"))
    }

    pub fn document(&self, name: &str) -> Option<DocumentInfo> {
        self.browser.document_named(name)
    }

    /// Oldest first.
    pub fn documents(&self) -> Vec<DocumentInfo> {
        self.browser.document_infos().collect()
    }

    /// Also removes the frames below it, and the contexts of them all.
    pub fn remove_document(&mut self, name: &str) {
        if let Some(document) = self.document(name) {
            self.browser.close_document(document.id);
            self.settle();
        }
    }

    /// Returns the new context as [`Harness::contexts`] lists it.
    pub fn create_context(&mut self, seed: &ContextSeed) -> Result<Value, Error> {
        let name = self.undoing_counters(|harness| harness.add_context(seed))?;
        Ok(self.context_info(self.browser.context_named(&name).expect("it has just been added")))
    }

    /// Each `runtime.ExtensionContext` with its `kind` and `url`. The filter is `runtime.getContexts`'s, plus `kinds`.
    pub fn contexts(&self, filter: &Value) -> Vec<Value> {
        let is_wanted = |it: &&Context| filter["kinds"].as_array().is_none_or(|kinds| kinds.contains(&json!(it.kind)));
        self.browser.contexts(filter).iter().filter(is_wanted).map(|context| self.context_info(context)).collect()
    }

    /// Leaves its document.
    pub fn remove_context(&mut self, name: &str) {
        if self.browser.remove_context(name) {
            self.news.removed_contexts.push(name.into());
        }
    }

    /// Removes every document and context.
    pub fn clear_registry(&mut self) {
        for document in self.documents() {
            self.browser.close_document(document.id);
        }
        self.settle();
        for context in self.browser.contexts(&Value::Null) {
            self.remove_context(&context.name);
        }
    }

    /// Restarts the IDs, and registers the documents and contexts of the options again, where their tabs are still open.
    pub fn restore_registry(&mut self) -> Result<(), Error> {
        let tabs = self.ask("tabs.query", &[json!({})])?;
        let is_open = |id| tabs.as_array().is_some_and(|tabs| tabs.iter().any(|tab| tab["id"] == id));
        self.seed_registry(|tab| tab == -1 || is_open(tab))
    }

    pub(crate) fn seed_registry(&mut self, has_tab: impl Fn(i32) -> bool) -> Result<(), Error> {
        self.counters = Counters::default();
        let mut left_out = Vec::new();
        for seed in self.options.documents.clone() {
            if seed.tab_id.is_none_or(&has_tab) {
                self.add_document(seed)?;
            } else {
                left_out.push(seed.document_id);
            }
        }
        for seed in self.options.contexts.clone() {
            let DocumentSeed { tab_id, document_id, .. } = &seed.document;
            if tab_id.is_none_or(&has_tab) && (document_id.is_none() || !left_out.contains(document_id)) {
                self.add_context(&seed)?;
            }
        }
        self.settle();
        Ok(())
    }

    /// A refusal uses up no ID.
    fn undoing_counters<T>(&mut self, add: impl FnOnce(&mut Harness) -> Result<T, Error>) -> Result<T, Error> {
        let before = self.counters;
        let added = add(self).inspect_err(|_| self.counters = before);
        self.settle();
        added
    }

    fn add_document(&mut self, mut seed: DocumentSeed) -> Result<DocumentId, Error> {
        let is_taken = |name: &str| self.browser.document_named(name).is_some();
        seed.document_id.get_or_insert_with(|| unused_name("test-document-", &mut self.counters.documents, is_taken));
        Ok(self.browser.seed_document(&seed)?)
    }

    fn add_context(&mut self, seed: &ContextSeed) -> Result<String, Error> {
        let (kind, context_type) = seed.classify()?;
        let is_taken = |name: &str| self.browser.context_named(name).is_some();
        let generate = || unused_name("test-context-", &mut self.counters.contexts, is_taken);
        let name = seed.context_id.clone().unwrap_or_else(generate);
        let registered = seed.document.document_id.as_deref().and_then(|name| self.document(name));
        let made = match &registered {
            Some(document) => check_agreement(&seed.document, document).map(|()| None)?,
            None => self.document_for(seed, kind)?.map(|document| self.add_document(document)).transpose()?,
        };
        let document = registered.map(|document| document.id).or(made);

        let mut fields = if document.is_none() { seed.own_fields() } else { Map::new() };
        fields.extend(context_type.map(|it| ("contextType".into(), it.into())));
        let default_url = self.default_url(kind);
        let script_url = seed.document.url.as_deref().or((kind == ContextKind::Background).then_some(&default_url));
        let script_url = script_url.filter(|_| document.is_none());
        if let Err(refusal) = self.browser.seed_context(&name, kind, document, script_url, fields) {
            made.into_iter().for_each(|id| self.browser.close_document(id));
            return Err(refusal.into());
        }
        Ok(name)
    }

    /// The document to make for a context that names no registered one.
    fn document_for(&self, seed: &ContextSeed, kind: ContextKind) -> Result<Option<DocumentSeed>, Error> {
        let mut document = seed.document.clone();
        let in_tab = document.tab_id.filter(|id| *id != -1);
        if seed.kind.is_none() {
            // A record stands for a document only if it tells all that a document needs.
            document.url = seed.document_url.clone();
            let has_place = in_tab.is_none_or(|id| self.options.lists_tab(id) && document.frame_id != Some(-1));
            let is_whole = document.url.is_some() && document.document_id.is_some() && has_place;
            document.window_id.take_if(|_| in_tab.is_some());
            return Ok(Some(document).filter(|_| is_whole && kind != ContextKind::Background));
        }
        if let (Some(name), None) = (&document.document_id, &document.url) {
            return Err(Error(format!("document \"{name}\" does not exist")));
        }
        match kind {
            ContextKind::Background if in_tab.is_some() || document.document_id.is_some() => {
                return Err(Error("a background context cannot have a document or a tab".into()));
            }
            ContextKind::Background => return Ok(None),
            ContextKind::ContentScript if in_tab.is_none() || document.url.is_none() => {
                return Err(Error(
                    "a content script needs a tab document: give a documentId, or a tabId and a url".into(),
                ));
            }
            ContextKind::Offscreen => _ = document.frame_id.get_or_insert(0),
            _ => {}
        }
        document.url.get_or_insert_with(|| self.default_url(kind));
        Ok(Some(document))
    }

    fn default_url(&self, kind: ContextKind) -> String {
        let path = match kind {
            ContextKind::Background => "background.js",
            ContextKind::Offscreen => "offscreen.html",
            _ => "index.html",
        };
        self.browser.extension().url(path).into()
    }

    fn context_info(&self, context: &Context) -> Value {
        let mut info = self.browser.context_json(context);
        let url =
            info["documentUrl"].as_str().or(context.script_url.as_ref().map(|url| url.as_str())).map(String::from);
        info["url"] = url.unwrap_or_else(|| self.default_url(context.kind)).into();
        info["kind"] = json!(context.kind);
        info
    }
}

fn check_agreement(given: &DocumentSeed, document: &DocumentInfo) -> Result<(), Error> {
    let checks = [
        ("url", given.url.as_ref().is_none_or(|url| url.trim_end_matches('/') == document.url.trim_end_matches('/'))),
        ("tabId", given.tab_id.is_none_or(|id| id == document.tab_id)),
        ("frameId", given.frame_id.is_none_or(|id| id == document.frame_id)),
    ];
    match checks.into_iter().find(|(_, agrees)| !agrees) {
        Some((field, _)) => Err(Error(format!("{field} disagrees with document \"{}\"", document.document_id))),
        None => Ok(()),
    }
}

//! Documents, and the elements that are special to them.

use crate::{Data, Dom, NodeId, QuirksMode, names, ns};
use url::Url;

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Document {
    pub url: Url,
    /// Stands in for the URL as a base, as the parent's does in `about:blank` and `about:srcdoc`.
    pub inherited_base: Option<Url>,
    pub content_type: String,
    pub quirks: QuirksMode,
    /// Whether it is shown in a frame. That decides how `<noscript>` is parsed.
    pub runs_scripts: bool,
    /// The document that owns the contents of its templates.
    pub(crate) inert: Option<NodeId>,
}

impl Document {
    pub fn new(url: Url, content_type: &str) -> Document {
        let (content_type, quirks) = (content_type.into(), QuirksMode::NoQuirks);
        Document { url, inherited_base: None, content_type, quirks, runs_scripts: false, inert: None }
    }

    pub fn html(url: Url) -> Document {
        Document::new(url, "text/html")
    }

    pub fn blank(content_type: &str) -> Document {
        Document::new(Url::parse("about:blank").expect("a valid URL"), content_type)
    }

    pub fn is_html(&self) -> bool {
        self.content_type == "text/html"
    }
}

impl Dom {
    pub fn create_document(&mut self, document: Document) -> NodeId {
        self.allocate(None, Data::Document(Box::new(document)))
    }

    /// The document that any node belongs to.
    pub fn document(&self, id: NodeId) -> &Document {
        let Data::Document(document) = self.data(self.document_of(id)) else { unreachable!("an owner is a document") };
        document
    }

    pub fn document_mut(&mut self, id: NodeId) -> &mut Document {
        self.touch();
        let owner = self.node_mut(self.document_of(id));
        let Data::Document(document) = &mut owner.data else { unreachable!("an owner is a document") };
        document
    }

    pub fn document_element(&self, document: NodeId) -> Option<NodeId> {
        self.child_elements(document).next()
    }

    pub fn head(&self, document: NodeId) -> Option<NodeId> {
        self.section(document, &["head"])
    }

    pub fn body(&self, document: NodeId) -> Option<NodeId> {
        self.section(document, &["body", "frameset"])
    }

    /// As `document.title` gives it.
    pub fn title(&self, document: NodeId) -> String {
        let text = self.title_element(document).map(|title| self.child_text(title)).unwrap_or_default();
        text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn set_title(&mut self, document: NodeId, text: &str) {
        let title = self.title_element(document).or_else(|| {
            let (head, title) = (self.head(document)?, self.create_element(document, names::html("title")));
            self.insert(head, title, None);
            Some(title)
        });
        if let Some(title) = title {
            self.set_text_content(title, text);
        }
    }

    /// What the URLs in a node's document are relative to.
    pub fn base_url(&self, id: NodeId) -> Url {
        let document = self.document(id);
        let fallback = document.inherited_base.as_ref().unwrap_or(&document.url);
        let bases = self.head(self.document_of(id)).into_iter().flat_map(|head| self.children(head));
        let href = bases.filter(|&node| self.html_name(node) == "base").find_map(|base| self.attribute(base, "href"));
        href.and_then(|href| fallback.join(href).ok()).unwrap_or_else(|| fallback.clone())
    }

    pub(crate) fn inert_document(&mut self, document: NodeId) -> NodeId {
        if let Some(inert) = self.document(document).inert {
            return inert;
        }
        let inert = self.create_document(Document::blank(&self.document(document).content_type));
        for owner in [document, inert] {
            self.document_mut(owner).inert = Some(inert);
        }
        inert
    }

    fn section(&self, document: NodeId, names: &[&str]) -> Option<NodeId> {
        let root = self.document_element(document).filter(|&root| self.html_name(root) == "html")?;
        self.children(root).find(|&child| names.contains(&self.html_name(child)))
    }

    fn title_element(&self, document: NodeId) -> Option<NodeId> {
        let is_svg =
            |id, name: &str| self.element(id).is_some_and(|it| it.name.ns == ns!(svg) && *it.name.local == *name);
        match self.document_element(document).filter(|&root| is_svg(root, "svg")) {
            Some(drawing) => self.children(drawing).find(|&child| is_svg(child, "title")),
            None => self.descendants(document).find(|&node| self.html_name(node) == "title"),
        }
    }
}

//! The store of nodes.

use crate::node::Node;
use crate::{Change, Data, Element, NodeId, QualName, local_name};
use std::any::Any;
use std::collections::BTreeMap;
use std::rc::Weak;

#[derive(Default)]
pub struct Dom {
    pub(crate) nodes: Vec<Option<Node>>,
    pub(crate) vacant: Vec<NodeId>,
    pub(crate) version: u64,
    pub(crate) changes: Vec<Change>,
    /// Every element that has an ID, in any tree.
    pub(crate) ids: BTreeMap<String, Vec<NodeId>>,
    pub(crate) pins: Vec<Weak<std::cell::Cell<NodeId>>>,
    pub(crate) has_shadow_roots: bool,
    pub(crate) style: crate::style::State,
    states: Vec<Box<dyn Any>>,
}

fn find<T: 'static>(states: &[Box<dyn Any>]) -> Option<&T> {
    states.iter().find_map(|state| state.downcast_ref())
}

fn find_or_add<T: Default + 'static>(states: &mut Vec<Box<dyn Any>>) -> &mut T {
    if find::<T>(states).is_none() {
        states.push(Box::new(T::default()));
    }
    states.iter_mut().find_map(|state| state.downcast_mut()).expect("it has just been added")
}

impl Dom {
    pub(crate) fn node(&self, id: NodeId) -> &Node {
        self.nodes[id.index()].as_ref().expect("the node has not been freed")
    }

    pub(crate) fn node_mut(&mut self, id: NodeId) -> &mut Node {
        self.nodes[id.index()].as_mut().expect("the node has not been freed")
    }

    /// A node of `document` that is in no tree. For an element, use [`Dom::create_element`].
    pub fn create(&mut self, document: NodeId, data: Data) -> NodeId {
        self.allocate(Some(document), data)
    }

    pub(crate) fn allocate(&mut self, document: Option<NodeId>, data: Data) -> NodeId {
        let id = self.vacant.pop().unwrap_or_else(|| {
            self.nodes.push(None);
            NodeId(self.nodes.len() as u32 - 1)
        });
        self.nodes[id.index()] = Some(Node {
            parent: None,
            first_child: None,
            last_child: None,
            previous: None,
            next: None,
            document: document.unwrap_or(id),
            is_connected: document.is_none(),
            data,
            states: Vec::new(),
        });
        id
    }

    pub fn create_element(&mut self, document: NodeId, name: QualName) -> NodeId {
        let element = Element { name, attributes: Vec::new(), shadow_root: None, template_contents: None };
        let is_template = element.html_name() == Some(&local_name!("template"));
        let id = self.create(document, Data::Element(element));
        if crate::names::is_custom_element(self.html_name(id)) {
            self.changes.push(Change::Created { element: id });
        }
        if is_template {
            let inert = self.inert_document(document);
            self.element_mut(id).template_contents = Some(self.create(inert, Data::Fragment { template: Some(id) }));
        }
        id
    }

    pub fn create_text(&mut self, document: NodeId, text: impl Into<String>) -> NodeId {
        self.create(document, Data::Text(text.into()))
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.nodes.len() - self.vacant.len()
    }

    /// Rises with every change, so whatever was computed at the same version still holds.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Raises the version for a change of state that is not in the tree, such as focus.
    pub fn touch(&mut self) {
        self.version += 1;
    }

    pub fn data(&self, id: NodeId) -> &Data {
        &self.node(id).data
    }

    pub fn element(&self, id: NodeId) -> Option<&Element> {
        if let Data::Element(element) = self.data(id) { Some(element) } else { None }
    }

    pub(crate) fn element_mut(&mut self, id: NodeId) -> &mut Element {
        let Data::Element(element) = &mut self.node_mut(id).data else { panic!("the node is not an element") };
        element
    }

    pub fn is_element(&self, id: NodeId) -> bool {
        self.element(id).is_some()
    }

    /// The local name of an HTML element. Any other node gives the empty string.
    pub fn html_name(&self, id: NodeId) -> &str {
        self.element(id).and_then(Element::html_name).map_or("", |name| name)
    }

    /// The document that a node belongs to. A document belongs to itself.
    pub fn document_of(&self, id: NodeId) -> NodeId {
        self.node(id).document
    }

    pub fn is_connected(&self, id: NodeId) -> bool {
        self.node(id).is_connected
    }

    pub fn node_type(&self, id: NodeId) -> u8 {
        match self.data(id) {
            Data::Element(_) => 1,
            Data::Attr { .. } => 2,
            Data::Text(_) => 3,
            Data::CData(_) => 4,
            Data::Instruction { .. } => 7,
            Data::Comment(_) => 8,
            Data::Document(_) => 9,
            Data::Doctype { .. } => 10,
            Data::Fragment { .. } | Data::ShadowRoot { .. } => 11,
        }
    }

    pub fn node_name(&self, id: NodeId) -> String {
        match self.data(id) {
            Data::Element(element) if self.ignores_case(id) => element.qualified_name().to_ascii_uppercase(),
            Data::Element(element) => element.qualified_name(),
            Data::Attr { name, .. } => crate::names::qualified(name),
            Data::Doctype { name, .. } | Data::Instruction { target: name, .. } => name.clone(),
            Data::Text(_) => "#text".into(),
            Data::CData(_) => "#cdata-section".into(),
            Data::Comment(_) => "#comment".into(),
            Data::Document(_) => "#document".into(),
            Data::Fragment { .. } | Data::ShadowRoot { .. } => "#document-fragment".into(),
        }
    }

    /// Whether it is an HTML element in an HTML document, whose names are not case-sensitive.
    pub fn ignores_case(&self, id: NodeId) -> bool {
        self.element(id).is_some_and(Element::is_html) && self.document(id).is_html()
    }

    /// What one module keeps about a node, such as an input's value. It is freed with the node, and not cloned.
    pub fn node_state<T: 'static>(&self, id: NodeId) -> Option<&T> {
        find(&self.node(id).states)
    }

    pub fn node_state_mut<T: Default + 'static>(&mut self, id: NodeId) -> &mut T {
        find_or_add(&mut self.node_mut(id).states)
    }

    /// What one module keeps about all nodes. To refer to a node from here, [`pin`](Dom::pin) it.
    pub fn state<T: 'static>(&self) -> Option<&T> {
        find(&self.states)
    }

    pub fn state_mut<T: Default + 'static>(&mut self) -> &mut T {
        find_or_add(&mut self.states)
    }
}

//! How html5ever builds our tree.

use super::flatten::MAX_DEPTH;
use crate::{Data, Dom, NodeId, QualName, QuirksMode, ScriptState, Shadow, local_name, ns};
use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, TreeSink};
use html5ever::{Attribute, ExpandedName};
use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};
use std::collections::BTreeMap;

pub struct Sink {
    /// The parser outlives any borrow of the tree, so the tree is moved in here while it works.
    dom: RefCell<Dom>,
    document: NodeId,
    /// Where a fragment is built. Nothing watches it, so its changes are not recorded.
    scratch: Option<NodeId>,
    line: Cell<u64>,
    script_line: Cell<u64>,
    /// The shadow root that each `<template shadowrootmode>` fills.
    declared_roots: RefCell<BTreeMap<NodeId, NodeId>>,
    /// The context of a fragment whose own elements may be given shadow roots.
    pub declares_shadows_inside: Option<NodeId>,
    /// Set when an element is put where it may have no children.
    pub has_reached_max_depth: Cell<bool>,
}

#[derive(Debug)]
pub struct Name<'a>(Ref<'a, QualName>);

impl html5ever::tree_builder::ElemName for Name<'_> {
    fn ns(&self) -> &crate::Namespace {
        &self.0.ns
    }

    fn local_name(&self) -> &crate::LocalName {
        &self.0.local
    }
}

impl Sink {
    pub fn new(document: NodeId, scratch: Option<NodeId>) -> Sink {
        let (dom, declared_roots) = Default::default();
        Sink {
            dom,
            document,
            scratch,
            line: Cell::new(1),
            script_line: Cell::new(1),
            declared_roots,
            declares_shadows_inside: None,
            has_reached_max_depth: Cell::new(false),
        }
    }

    pub fn swap(&self, dom: &mut Dom) {
        std::mem::swap(dom, &mut self.dom.borrow_mut());
    }

    pub fn lend<T>(&self, dom: &mut Dom, work: impl FnOnce() -> T) -> T {
        self.swap(dom);
        let result = work();
        self.swap(dom);
        result
    }

    pub fn script_line(&self) -> u64 {
        self.script_line.get()
    }

    fn create(&self, data: Data) -> NodeId {
        self.dom.borrow_mut().create(self.document, data)
    }

    fn insert(&self, parent: NodeId, child: NodeOrText<NodeId>, next: Option<NodeId>) {
        let dom = &mut *self.dom.borrow_mut();
        let node = match child {
            NodeOrText::AppendNode(node) => {
                // The lineage ends with a document or a fragment, which makes up for the node itself.
                self.has_reached_max_depth.set(dom.lineage(parent).nth(MAX_DEPTH - 1).is_some());
                node
            }
            NodeOrText::AppendText(text) => {
                let previous = next.map_or(dom.last_child(parent), |next| dom.previous_sibling(next));
                if let Some(data) =
                    previous.filter(|&it| dom.node_type(it) == 3).and_then(|it| dom.character_data_mut(it))
                {
                    data.push_str(&text);
                    return dom.touch();
                }
                dom.create_text(dom.document_of(parent), &*text)
            }
        };
        match self.scratch {
            Some(_) => dom.move_unobserved(parent, node, next),
            // A script may have moved things so that the insertion would break the tree. Then the node is dropped.
            None => drop(dom.insert_before(parent, node, next)),
        }
    }
}

impl TreeSink for Sink {
    type Handle = NodeId;
    type Output = ();
    type ElemName<'a> = Name<'a>;

    fn finish(self) {}

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> NodeId {
        self.scratch.unwrap_or(self.document)
    }

    fn elem_name<'a>(&'a self, target: &'a NodeId) -> Name<'a> {
        Name(Ref::map(self.dom.borrow(), |dom| &dom.element(*target).expect("the parser asks about elements").name))
    }

    fn create_element(&self, name: QualName, attributes: Vec<Attribute>, _: ElementFlags) -> NodeId {
        let dom = &mut *self.dom.borrow_mut();
        let element = dom.create_element(self.document, name);
        if dom.is_script(element) {
            self.script_line.set(self.line.get());
            let may_run = self.scratch.is_none() && dom.document(self.document).runs_scripts;
            dom.set_script_state(element, if may_run { ScriptState::InParser } else { ScriptState::Started });
        }
        for Attribute { mut name, value } in attributes {
            name.prefix = name.prefix.filter(|prefix| !prefix.is_empty());
            dom.add_attribute_unobserved(element, name, value.into());
        }
        element
    }

    fn create_comment(&self, text: StrTendril) -> NodeId {
        self.create(Data::Comment(text.into()))
    }

    fn create_pi(&self, target: StrTendril, data: StrTendril) -> NodeId {
        self.create(Data::Instruction { target: target.into(), data: data.into() })
    }

    fn append(&self, parent: &NodeId, child: NodeOrText<NodeId>) {
        self.insert(*parent, child, None);
    }

    fn append_based_on_parent_node(&self, element: &NodeId, previous: &NodeId, child: NodeOrText<NodeId>) {
        let parent = self.dom.borrow().parent(*element);
        self.insert(parent.unwrap_or(*previous), child, parent.map(|_| *element));
    }

    fn append_before_sibling(&self, sibling: &NodeId, child: NodeOrText<NodeId>) {
        let parent = self.dom.borrow().parent(*sibling);
        if let Some(parent) = parent {
            self.insert(parent, child, Some(*sibling));
        }
    }

    fn append_doctype_to_document(&self, name: StrTendril, public_id: StrTendril, system_id: StrTendril) {
        let doctype = Data::Doctype { name: name.into(), public_id: public_id.into(), system_id: system_id.into() };
        self.insert(self.document, NodeOrText::AppendNode(self.create(doctype)), None);
    }

    fn get_template_contents(&self, template: &NodeId) -> NodeId {
        let declared = self.declared_roots.borrow().get(template).copied();
        declared.or(self.dom.borrow().element(*template).and_then(|it| it.template_contents)).unwrap_or(*template)
    }

    fn same_node(&self, a: &NodeId, b: &NodeId) -> bool {
        a == b
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        if self.scratch.is_none() {
            self.dom.borrow_mut().document_mut(self.document).quirks = mode;
        }
    }

    fn add_attrs_if_missing(&self, target: &NodeId, attributes: Vec<Attribute>) {
        let dom = &mut *self.dom.borrow_mut();
        for Attribute { name, value } in attributes {
            if dom.attribute_ns(*target, &name.ns, &name.local).is_none() {
                dom.set_attribute_ns(*target, name, Some(&value));
            }
        }
    }

    fn remove_from_parent(&self, target: &NodeId) {
        self.dom.borrow_mut().remove(*target);
    }

    fn reparent_children(&self, node: &NodeId, new_parent: &NodeId) {
        let children: Vec<_> = self.dom.borrow().children(*node).collect();
        for child in children {
            self.insert(*new_parent, NodeOrText::AppendNode(child), None);
        }
    }

    fn is_mathml_annotation_xml_integration_point(&self, id: &NodeId) -> bool {
        let name = ExpandedName { ns: &ns!(mathml), local: &local_name!("annotation-xml") };
        let dom = self.dom.borrow();
        let encoding = dom.element(*id).filter(|it| it.name.expanded() == name).and_then(|it| it.attribute("encoding"));
        encoding
            .is_some_and(|it| ["text/html", "application/xhtml+xml"].iter().any(|html| it.eq_ignore_ascii_case(html)))
    }

    fn set_current_line(&self, line: u64) {
        self.line.set(line);
    }

    fn allow_declarative_shadow_roots(&self, _: &NodeId) -> bool {
        self.declares_shadows_inside.is_some()
            || (self.scratch.is_none() && self.dom.borrow().document(self.document).runs_scripts)
    }

    fn attach_declarative_shadow(&self, host: &NodeId, template: &NodeId, _: &[Attribute]) -> bool {
        if self.declares_shadows_inside == Some(*host) {
            return false;
        }
        let dom = &mut *self.dom.borrow_mut();
        let shadow = Shadow {
            is_open: dom.attribute(*template, "shadowrootmode") == Some("open"),
            delegates_focus: dom.has_attribute(*template, "shadowrootdelegatesfocus"),
            is_clonable: dom.has_attribute(*template, "shadowrootclonable"),
            is_serializable: dom.has_attribute(*template, "shadowrootserializable"),
            assigns_slots_manually: false,
            is_declarative: true,
        };
        let root = dom.attach_shadow(*host, shadow);
        root.map(|root| self.declared_roots.borrow_mut().insert(*template, root)).is_ok()
    }
}

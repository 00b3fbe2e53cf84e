//! What a node holds.

use crate::{Document, LocalName, QualName, names, ns};
use std::any::Any;

/// Valid until [`Dom::free`](crate::Dom::free) frees its tree. After that its number may be used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(pub(crate) u32);

impl NodeId {
    /// Small and dense, so it suits a table.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

pub(crate) struct Node {
    pub parent: Option<NodeId>,
    pub first_child: Option<NodeId>,
    pub last_child: Option<NodeId>,
    pub previous: Option<NodeId>,
    pub next: Option<NodeId>,
    /// A document is its own.
    pub document: NodeId,
    pub is_connected: bool,
    pub data: Data,
    pub states: Vec<Box<dyn Any>>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Document(Box<Document>),
    Doctype {
        name: String,
        public_id: String,
        system_id: String,
    },
    /// The contents of a `<template>` know it.
    Fragment {
        template: Option<NodeId>,
    },
    ShadowRoot {
        host: NodeId,
        shadow: Shadow,
    },
    Element(Element),
    Text(String),
    CData(String),
    Comment(String),
    Instruction {
        target: String,
        data: String,
    },
    /// While it has an owner, its value is the owner's attribute of this name.
    Attr {
        owner: Option<NodeId>,
        name: QualName,
        value: String,
    },
}

impl Data {
    pub const FRAGMENT: Data = Data::Fragment { template: None };
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shadow {
    pub is_open: bool,
    pub delegates_focus: bool,
    pub is_clonable: bool,
    pub is_serializable: bool,
    pub assigns_slots_manually: bool,
    /// Made by the parser, so that `attachShadow` may take it over.
    pub is_declarative: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    pub name: QualName,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) shadow_root: Option<NodeId>,
    pub(crate) template_contents: Option<NodeId>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub name: QualName,
    pub value: String,
    /// Made when a script first asks for it.
    pub(crate) node: Option<NodeId>,
}

impl Element {
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }

    /// The attribute of this name that has no namespace.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| &*it.name.local == name && it.name.ns == ns!()).map(|it| &*it.value)
    }

    pub fn is_html(&self) -> bool {
        self.name.ns == ns!(html)
    }

    /// Its local name, if it is an HTML element.
    pub fn html_name(&self) -> Option<&LocalName> {
        self.is_html().then_some(&self.name.local)
    }

    pub fn qualified_name(&self) -> String {
        names::qualified(&self.name)
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_ascii_whitespace()
    }

    /// Open or closed.
    pub fn shadow_root(&self) -> Option<NodeId> {
        self.shadow_root
    }

    pub fn template_contents(&self) -> Option<NodeId> {
        self.template_contents
    }
}

//! Shadow roots, and which nodes their slots show.

use crate::{Data, Dom, DomError, NodeId, Result, Shadow, names};

const HOSTS: [&str; 18] = [
    "article",
    "aside",
    "blockquote",
    "body",
    "div",
    "footer",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "header",
    "main",
    "nav",
    "p",
    "section",
    "span",
];

impl Dom {
    pub fn attach_shadow(&mut self, host: NodeId, shadow: Shadow) -> Result<NodeId> {
        let refuse = |message| Err(DomError::new("NotSupportedError", message));
        let name = self.html_name(host);
        if !HOSTS.contains(&name) && !names::is_custom_element(name) {
            return refuse("This element does not support attachShadow");
        }
        let root = match self.shadow_root(host).and_then(|root| Some((root, self.shadow(root)?))) {
            None => self.create(self.document_of(host), Data::FRAGMENT),
            Some((root, old)) if old.is_declarative && !shadow.is_declarative && old.is_open == shadow.is_open => {
                self.replace_all(root, None);
                root
            }
            Some(_) => return refuse("Shadow root cannot be created on a host which already hosts a shadow tree."),
        };
        self.element_mut(host).shadow_root = Some(root);
        let is_connected = self.is_connected(host);
        let node = self.node_mut(root);
        (node.data, node.is_connected) = (Data::ShadowRoot { host, shadow }, is_connected);
        self.has_shadow_roots = true;
        self.touch();
        Ok(root)
    }

    /// Open or closed.
    pub fn shadow_root(&self, host: NodeId) -> Option<NodeId> {
        self.element(host)?.shadow_root
    }

    pub fn shadow(&self, root: NodeId) -> Option<Shadow> {
        if let Data::ShadowRoot { shadow, .. } = self.data(root) { Some(*shadow) } else { None }
    }

    pub fn host(&self, root: NodeId) -> Option<NodeId> {
        if let Data::ShadowRoot { host, .. } = self.data(root) { Some(*host) } else { None }
    }

    /// The slot that shows a child of a host, in an open or a closed root.
    pub fn assigned_slot(&self, id: NodeId) -> Option<NodeId> {
        let root = self.shadow_root(self.parent(id)?).filter(|_| self.is_element(id) || self.text(id).is_some())?;
        let wanted = self.attribute(id, "slot").unwrap_or_default();
        let mut slots = self.descendants(root).filter(|&node| self.html_name(node) == "slot");
        slots.find(|&slot| self.attribute(slot, "name").unwrap_or_default() == wanted)
    }

    pub fn assigned_nodes(&self, slot: NodeId) -> Vec<NodeId> {
        let children = self.host(self.root(slot)).into_iter().flat_map(|host| self.children(host));
        children.filter(|&child| self.assigned_slot(child) == Some(slot)).collect()
    }

    /// The children that are shown: those of its shadow root, or those assigned to a slot, or else its own.
    pub fn flat_children(&self, id: NodeId) -> Vec<NodeId> {
        let assigned = if self.html_name(id) == "slot" { self.assigned_nodes(id) } else { Vec::new() };
        if assigned.is_empty() { self.children(self.shadow_root(id).unwrap_or(id)).collect() } else { assigned }
    }

    /// The node that shows this one as a child. A host's child that has no slot is not shown.
    pub fn flat_parent(&self, id: NodeId) -> Option<NodeId> {
        let parent = self.parent(id)?;
        match self.shadow_root(parent) {
            Some(_) => self.assigned_slot(id),
            None if self.html_name(parent) == "slot" && !self.assigned_nodes(parent).is_empty() => None,
            None => Some(self.host(parent).unwrap_or(parent)),
        }
    }
}

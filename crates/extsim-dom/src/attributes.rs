//! Attributes, their nodes, and finding an element by its ID.

use crate::{Attribute, Change, Data, Dom, DomError, LocalName, NodeId, QualName, Result, local_name, names, ns};
use std::cmp::Ordering;

fn is_same(a: &QualName, b: &QualName) -> bool {
    a.local == b.local && a.ns == b.ns
}

pub(crate) fn index_id(dom: &mut Dom, change: &Change) {
    if let Change::Attribute { element, name, old, new } = change {
        dom.reindex(*element, name, old.as_deref(), new.as_deref());
    }
}

impl Dom {
    /// The attribute of this name that has no namespace. A node that is no element has none.
    pub fn attribute(&self, id: NodeId, name: &str) -> Option<&str> {
        self.element(id)?.attribute(name)
    }

    pub fn has_attribute(&self, id: NodeId, name: &str) -> bool {
        self.attribute(id, name).is_some()
    }

    /// Finds an attribute as `getAttribute` does: by its qualified name, in lower case on an HTML element.
    pub fn attribute_by_name(&self, id: NodeId, name: &str) -> Option<&Attribute> {
        let name = self.fold_case(id, name);
        self.element(id)?.attributes.iter().find(|it| names::is_qualified(&it.name, &name))
    }

    pub fn attribute_ns(&self, id: NodeId, namespace: &str, local: &str) -> Option<&Attribute> {
        self.element(id)?.attributes.iter().find(|it| &*it.name.ns == namespace && &*it.name.local == local)
    }

    /// Sets or removes the attribute of this name that has no namespace.
    pub fn set_attribute(&mut self, id: NodeId, name: &str, value: Option<&str>) {
        self.set_attribute_ns(id, names::plain(name), value);
    }

    /// Sets an attribute as `setAttribute` does.
    pub fn set_attribute_by_name(&mut self, id: NodeId, name: &str, value: &str) -> Result<()> {
        let name = match self.attribute_by_name(id, name) {
            Some(existing) => existing.name.clone(),
            None => names::plain(&self.fold_case(id, names::check_attribute(name)?)),
        };
        self.set_attribute_ns(id, name, Some(value));
        Ok(())
    }

    /// Sets or removes an attribute of an element. One that exists keeps its place and its prefix.
    pub fn set_attribute_ns(&mut self, id: NodeId, name: QualName, value: Option<&str>) {
        let attributes = &mut self.element_mut(id).attributes;
        let old = match (attributes.iter().position(|it| is_same(&it.name, &name)), value) {
            (None, None) => return,
            (None, Some(value)) => {
                attributes.push(Attribute { name: name.clone(), value: value.into(), node: None });
                None
            }
            (Some(index), Some(value)) => Some(std::mem::replace(&mut attributes[index].value, value.into())),
            (Some(index), None) => {
                let removed = attributes.remove(index);
                self.release_attribute_node(&removed);
                Some(removed.value)
            }
        };
        self.record(Change::Attribute { element: id, name, old, new: value.map(String::from) });
    }

    /// Adds an attribute to an element that nothing can be watching yet.
    pub(crate) fn add_attribute_unobserved(&mut self, id: NodeId, name: QualName, value: String) {
        self.reindex(id, &name, None, Some(&value));
        self.element_mut(id).attributes.push(Attribute { name, value, node: None });
    }

    /// The `Attr` node of an attribute, made on first use.
    pub fn attribute_node(&mut self, id: NodeId, name: &QualName) -> Option<NodeId> {
        let index = self.element(id)?.attributes.iter().position(|it| is_same(&it.name, name))?;
        let Attribute { name, node, .. } = &self.element(id)?.attributes[index];
        let (name, existing) = (name.clone(), *node);
        let data = Data::Attr { owner: Some(id), name, value: String::new() };
        let node = existing.unwrap_or_else(|| self.create(self.document_of(id), data));
        self.element_mut(id).attributes[index].node = Some(node);
        Some(node)
    }

    /// Gives an element an `Attr` node, and returns the one that this replaces.
    pub fn set_attribute_node(&mut self, id: NodeId, node: NodeId) -> Result<Option<NodeId>> {
        let Data::Attr { owner, name, value } = self.data(node).clone() else { return Ok(None) };
        if owner == Some(id) {
            return Ok(Some(node));
        }
        if owner.is_some() {
            let message = "The node provided is an attribute node that is already an attribute of another Element; \
                           attribute nodes must be explicitly cloned.";
            return Err(DomError::new("InUseAttributeError", message));
        }
        let replaced = self.attribute_node(id, &name);
        if let Some(old) = self.attribute_ns(id, &name.ns, &name.local).cloned() {
            self.release_attribute_node(&old);
        }
        self.set_attribute_ns(id, name.clone(), Some(&value));
        self.element_mut(id)
            .attributes
            .iter_mut()
            .filter(|it| is_same(&it.name, &name))
            .for_each(|it| it.node = Some(node));
        let document = self.document_of(id);
        let node = self.node_mut(node);
        (node.document, node.data) = (document, Data::Attr { owner: Some(id), name, value: String::new() });
        Ok(replaced)
    }

    /// The first element with this ID among the descendants of `root`.
    pub fn element_by_id(&self, root: NodeId, id: &str) -> Option<NodeId> {
        /// With more candidates than this, one walk is cheaper than comparing them.
        const FEW: usize = 8;
        let candidates = self.ids.get(id).filter(|_| !id.is_empty())?;
        if candidates.len() > FEW {
            return self.descendants(root).find(|&node| self.attribute(node, "id") == Some(id));
        }
        let within = candidates.iter().copied().filter(|&node| node != root && self.contains(root, node));
        within.min_by(|&a, &b| self.tree_order(a, b).unwrap_or(Ordering::Equal))
    }

    pub(crate) fn reindex(&mut self, element: NodeId, name: &QualName, old: Option<&str>, new: Option<&str>) {
        if name.local != local_name!("id") || name.ns != ns!() {
            return;
        }
        if let Some((old, elements)) = old.and_then(|old| Some((old, self.ids.get_mut(old)?))) {
            if let Some(index) = elements.iter().rposition(|&it| it == element) {
                elements.swap_remove(index);
            }
            if elements.is_empty() {
                self.ids.remove(old);
            }
        }
        if let Some(new) = new {
            self.ids.entry(new.into()).or_default().push(element);
        }
    }

    fn fold_case(&self, id: NodeId, name: &str) -> LocalName {
        let folds = name.bytes().any(|byte| byte.is_ascii_uppercase()) && self.ignores_case(id);
        if folds { name.to_ascii_lowercase().into() } else { name.into() }
    }

    fn release_attribute_node(&mut self, Attribute { name, value, node }: &Attribute) {
        if let Some(node) = *node {
            self.node_mut(node).data = Data::Attr { owner: None, name: name.clone(), value: value.clone() };
        }
    }
}

//! Inserting, moving and removing nodes.

use crate::{Change, Data, Dom, DomError, NodeId, Result};

fn hierarchy_error<T>(message: impl Into<String>) -> Result<T> {
    Err(DomError::new("HierarchyRequestError", message))
}

impl Dom {
    /// Puts `node`, or the children of a fragment, before `child`, or at the end if there is none.
    pub fn insert_before(&mut self, parent: NodeId, node: NodeId, child: Option<NodeId>) -> Result<()> {
        self.check_containment(parent, node)?;
        if child.is_some_and(|child| self.parent(child) != Some(parent)) {
            let message = "The node before which the new node is to be inserted is not a child of this node.";
            return Err(DomError::new("NotFoundError", message));
        }
        self.check_kinds(parent, node, child, &[])?;
        self.insert(parent, node, if child == Some(node) { self.next_sibling(node) } else { child });
        Ok(())
    }

    pub fn append_child(&mut self, parent: NodeId, node: NodeId) -> Result<()> {
        self.insert_before(parent, node, None)
    }

    pub fn replace_child(&mut self, parent: NodeId, node: NodeId, child: NodeId) -> Result<()> {
        self.check_containment(parent, node)?;
        if self.parent(child) != Some(parent) {
            return Err(DomError::new("NotFoundError", "The node to be replaced is not a child of this node."));
        }
        self.check_kinds(parent, node, Some(child), &[child])?;
        let next = self.later_siblings(child).find(|&sibling| sibling != node);
        let added = self.take_for_insertion(node);
        let removed = Vec::from_iter(self.parent(child).map(|_| child));
        self.splice(parent, removed, added, next);
        Ok(())
    }

    pub fn remove_child(&mut self, parent: NodeId, child: NodeId) -> Result<()> {
        if self.parent(child) != Some(parent) {
            return Err(DomError::new("NotFoundError", "The node to be removed is not a child of this node."));
        }
        self.remove(child);
        Ok(())
    }

    /// Puts `node` in place of all of the parent's children.
    pub fn replace_children(&mut self, parent: NodeId, node: Option<NodeId>) -> Result<()> {
        if let Some(node) = node {
            self.check_containment(parent, node)?;
            self.check_kinds(parent, node, None, &self.children(parent).collect::<Vec<_>>())?;
        }
        self.replace_all(parent, node);
        Ok(())
    }

    /// Takes a node out of its parent, if it has one.
    pub fn remove(&mut self, node: NodeId) {
        if let Some(parent) = self.parent(node) {
            self.splice(parent, vec![node], Vec::new(), self.next_sibling(node));
        }
    }

    /// Moves a subtree out of its parent and into `document`.
    pub fn adopt(&mut self, document: NodeId, node: NodeId) {
        self.remove(node);
        let from = self.document_of(node);
        if from != document {
            self.set_document(node, document);
            self.record(Change::Adopted { node, from });
        }
    }

    fn set_document(&mut self, node: NodeId, document: NodeId) {
        if self.document_of(node) == document {
            return;
        }
        let mut trees = vec![(node, document)];
        while let Some((root, document)) = trees.pop() {
            for id in self.composed_subtree(root).collect::<Vec<_>>() {
                self.node_mut(id).document = document;
                let Some(element) = self.element(id) else { continue };
                trees.extend(element.attributes.iter().filter_map(|it| Some((it.node?, document))));
                if let Some(contents) = element.template_contents {
                    trees.push((contents, self.inert_document(document)));
                }
            }
        }
    }

    /// As [`insert_before`](Dom::insert_before), for a caller that knows the insertion to be valid.
    pub(crate) fn insert(&mut self, parent: NodeId, node: NodeId, child: Option<NodeId>) {
        let added = self.take_for_insertion(node);
        self.splice(parent, Vec::new(), added, child);
    }

    pub(crate) fn replace_all(&mut self, parent: NodeId, node: Option<NodeId>) {
        let added = node.map(|node| self.take_for_insertion(node)).unwrap_or_default();
        self.splice(parent, self.children(parent).collect(), added, None);
    }

    /// Moves a node within trees that nothing can be watching yet, such as a clone in the making.
    pub(crate) fn move_unobserved(&mut self, parent: NodeId, node: NodeId, next: Option<NodeId>) {
        self.unlink(node);
        self.set_document(node, self.document_of(parent));
        self.link(parent, node, next);
    }

    /// Frees a node, or a fragment's children, from their parent.
    fn take_for_insertion(&mut self, node: NodeId) -> Vec<NodeId> {
        if self.node_type(node) != 11 {
            self.remove(node);
            return vec![node];
        }
        let children: Vec<_> = self.children(node).collect();
        self.splice(node, children.clone(), Vec::new(), None);
        children
    }

    /// Removes some adjacent children, and puts nodes that have no parent in their place, before `next`.
    fn splice(&mut self, parent: NodeId, removed: Vec<NodeId>, added: Vec<NodeId>, next: Option<NodeId>) {
        if removed.is_empty() && added.is_empty() {
            return;
        }
        let is_connected = self.is_connected(parent);
        for &node in &removed {
            let previous = self.unlink(node);
            self.record(Change::Removed { node, parent, previous, was_connected: is_connected });
        }
        let previous = next.map_or(self.last_child(parent), |next| self.previous_sibling(next));
        for &node in &added {
            self.adopt(self.document_of(parent), node);
            self.link(parent, node, next);
            self.record(Change::Inserted { node, parent, is_connected });
        }
        self.record(Change::Children { parent, added, removed, previous, next });
    }

    fn link(&mut self, parent: NodeId, id: NodeId, next: Option<NodeId>) {
        let previous = next.map_or(self.last_child(parent), |next| self.previous_sibling(next));
        self.node_mut(id).parent = Some(parent);
        self.join(parent, previous, Some(id));
        self.join(parent, Some(id), next);
        self.set_connected(id, self.is_connected(parent));
    }

    /// Gives the sibling that came before it.
    fn unlink(&mut self, id: NodeId) -> Option<NodeId> {
        let node = self.node_mut(id);
        let (parent, previous, next) = (node.parent.take()?, node.previous.take(), node.next.take());
        self.join(parent, previous, next);
        self.set_connected(id, false);
        previous
    }

    /// Makes two children neighbours. `None` is the start or the end of the list.
    fn join(&mut self, parent: NodeId, left: Option<NodeId>, right: Option<NodeId>) {
        match left {
            Some(left) => self.node_mut(left).next = right,
            None => self.node_mut(parent).first_child = right,
        }
        match right {
            Some(right) => self.node_mut(right).previous = left,
            None => self.node_mut(parent).last_child = left,
        }
    }

    fn set_connected(&mut self, root: NodeId, is_connected: bool) {
        if self.is_connected(root) != is_connected {
            for id in self.composed_subtree(root).collect::<Vec<_>>() {
                self.node_mut(id).is_connected = is_connected;
            }
        }
    }

    fn check_containment(&self, parent: NodeId, node: NodeId) -> Result<()> {
        if !matches!(self.node_type(parent), 1 | 9 | 11) {
            return hierarchy_error("This node type does not support this method.");
        }
        let could_contain = self.first_child(node).is_some()
            || self.element(node).is_some_and(|it| it.shadow_root.or(it.template_contents).is_some());
        let mut above = std::iter::successors(Some(parent), |&id| self.holder(id));
        if node == parent || (could_contain && above.any(|id| id == node)) {
            return hierarchy_error("The new child element contains the parent.");
        }
        Ok(())
    }

    /// Whether `parent` may hold what `node` brings, before `child` and once `leaving` have gone.
    fn check_kinds(&self, parent: NodeId, node: NodeId, child: Option<NodeId>, leaving: &[NodeId]) -> Result<()> {
        let is_document = matches!(self.data(parent), Data::Document(_));
        let arriving: Vec<_> = match self.node_type(node) {
            11 if is_document => self.children(node).collect(),
            11 => return Ok(()),
            _ => vec![node],
        };
        let is_misplaced = |&id: &NodeId| match self.node_type(id) {
            2 | 9 => true,
            3 | 4 => is_document,
            10 => !is_document,
            _ => false,
        };
        if let Some(misplaced) = arriving.iter().copied().find(is_misplaced) {
            let (name, parent) = (self.node_name(misplaced), self.node_name(parent));
            return hierarchy_error(format!(
                "Nodes of type '{name}' may not be inserted inside nodes of type '{parent}'."
            ));
        }
        if !is_document {
            return Ok(());
        }
        let mut outcome: Vec<_> = self.children(parent).collect();
        let position = outcome.iter().position(|&id| Some(id) == child).unwrap_or(outcome.len());
        let after = outcome.split_off(position);
        let stays = |id: &NodeId| !leaving.contains(id);
        let outcome = outcome.into_iter().filter(stays).chain(arriving).chain(after.into_iter().filter(stays));
        let kinds: Vec<u8> = outcome.map(|id| self.node_type(id)).filter(|kind| matches!(kind, 1 | 10)).collect();
        match kinds[..] {
            [] | [_] | [10, 1] => Ok(()),
            [1, 10] if self.node_type(node) == 10 => hierarchy_error("Can't insert a doctype before the root element."),
            [1, 10] => hierarchy_error("Can't insert an element before a doctype."),
            _ if self.node_type(node) == 10 => hierarchy_error("Only one doctype on document allowed."),
            _ => hierarchy_error("Only one element on document allowed."),
        }
    }
}

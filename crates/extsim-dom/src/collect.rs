//! Freeing the trees that nothing refers to.
//!
//! From any node a script can reach its whole tree, and from there the owner document. So trees are freed whole, and
//! it is for the bindings to say which ones scripts still hold.

use crate::{Data, Dom, NodeId};
use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

/// Keeps a node's tree from being freed, until its last clone is dropped. Clones move together.
#[derive(Clone, Debug)]
pub struct Pin(Rc<Cell<NodeId>>);

impl Pin {
    pub fn node(&self) -> NodeId {
        self.0.get()
    }

    pub fn move_to(&self, node: NodeId) {
        self.0.set(node);
    }
}

impl Dom {
    pub fn pin(&mut self, node: NodeId) -> Pin {
        if self.pins.len() == self.pins.capacity() {
            self.pins.retain(|pin| pin.strong_count() > 0);
        }
        let pin = Rc::new(Cell::new(node));
        self.pins.push(Rc::downgrade(&pin));
        Pin(pin)
    }

    /// The node that holds this one: its parent, its host, its template or its owner element.
    pub(crate) fn holder(&self, id: NodeId) -> Option<NodeId> {
        match self.data(id) {
            Data::Fragment { template: holder } | Data::Attr { owner: holder, .. } => *holder,
            _ => self.composed_parent(id),
        }
    }

    /// The top of all that can be reached from a node, apart from its document.
    pub fn top(&self, id: NodeId) -> NodeId {
        std::iter::successors(Some(id), |&id| self.holder(id)).last().unwrap_or(id)
    }

    /// The top of every tree.
    pub fn tops(&self) -> Vec<NodeId> {
        let ids = (0..self.nodes.len() as u32).map(NodeId).filter(|id| self.nodes[id.index()].is_some());
        ids.filter(|&id| self.holder(id).is_none()).collect()
    }

    /// The tops of the trees that are pinned.
    pub fn pinned_tops(&self) -> BTreeSet<NodeId> {
        self.pins.iter().filter_map(|pin| Some(self.top(pin.upgrade()?.get()))).collect()
    }

    /// A top and all that it holds: shadow trees, the contents of templates and attribute nodes too.
    pub fn held_by(&self, top: NodeId) -> Vec<NodeId> {
        let mut nodes = vec![top];
        for index in 0.. {
            let Some(&id) = nodes.get(index) else { break };
            nodes.extend(self.children(id));
            if let Some(element) = self.element(id) {
                nodes.extend(element.shadow_root.into_iter().chain(element.template_contents));
                nodes.extend(element.attributes.iter().filter_map(|attribute| attribute.node));
            }
        }
        nodes
    }

    /// The documents that must stay for as long as this tree does.
    pub fn documents_needed_by(&self, top: NodeId) -> impl Iterator<Item = NodeId> {
        [Some(self.document_of(top)), self.document(top).inert].into_iter().flatten().filter(move |&it| it != top)
    }

    /// Frees a whole tree. No change may be waiting, and no parser may be at work.
    pub fn free(&mut self, top: NodeId) {
        for id in self.held_by(top).into_iter().rev() {
            if let Some(Data::Element(element)) = self.nodes[id.index()].take().map(|node| node.data) {
                element.attributes.iter().for_each(|it| self.reindex(id, &it.name, Some(&it.value), None));
            }
            self.vacant.push(id);
        }
        self.touch();
    }
}

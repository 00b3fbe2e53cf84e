//! Ways through the tree.

use crate::{Data, Dom, NodeId};
use std::cmp::Ordering;
use std::iter::successors;

impl Dom {
    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).parent
    }

    pub fn parent_element(&self, id: NodeId) -> Option<NodeId> {
        self.parent(id).filter(|&parent| self.is_element(parent))
    }

    /// The parent or, for a shadow root, the host.
    pub fn composed_parent(&self, id: NodeId) -> Option<NodeId> {
        self.parent(id).or_else(|| self.host(id))
    }

    pub fn first_child(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).first_child
    }

    pub fn last_child(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).last_child
    }

    pub fn previous_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).previous
    }

    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        self.node(id).next
    }

    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.first_child(id), |&child| self.next_sibling(child))
    }

    pub fn child_elements(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        self.children(id).filter(|&child| self.is_element(child))
    }

    /// Nearest first.
    pub fn earlier_siblings(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.previous_sibling(id), |&sibling| self.previous_sibling(sibling))
    }

    pub fn later_siblings(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.next_sibling(id), |&sibling| self.next_sibling(sibling))
    }

    pub fn index_of(&self, id: NodeId) -> usize {
        self.earlier_siblings(id).count()
    }

    /// The node, its parent and so on.
    pub fn lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(id), |&node| self.parent(node))
    }

    /// As [`lineage`](Dom::lineage), on through the hosts of shadow roots.
    pub fn composed_lineage(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(id), |&node| self.composed_parent(node))
    }

    pub fn root(&self, id: NodeId) -> NodeId {
        self.lineage(id).last().unwrap_or(id)
    }

    /// Whether `id` is `ancestor` or below it.
    pub fn contains(&self, ancestor: NodeId, id: NodeId) -> bool {
        self.lineage(id).any(|node| node == ancestor)
    }

    /// The next node in tree order that is within `root`.
    pub fn following(&self, id: NodeId, root: NodeId) -> Option<NodeId> {
        self.first_child(id).or_else(|| self.following_subtree(id, root))
    }

    /// As [`following`](Dom::following), past the node's own descendants.
    pub fn following_subtree(&self, id: NodeId, root: NodeId) -> Option<NodeId> {
        self.lineage(id).take_while(|&node| node != root).find_map(|node| self.next_sibling(node))
    }

    /// The node and its descendants, in tree order.
    pub fn subtree(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(root), move |&node| self.following(node, root))
    }

    pub fn descendants(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        self.subtree(root).skip(1)
    }

    pub fn descendant_elements(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        self.descendants(root).filter(|&node| self.is_element(node))
    }

    /// As [`subtree`](Dom::subtree), with each shadow tree right after its host.
    pub fn composed_subtree(&self, root: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(root), move |&node| {
            let onward = |node| match self.data(node) {
                Data::ShadowRoot { host, .. } => self.first_child(*host),
                _ => self.next_sibling(node),
            };
            let below = self.shadow_root(node).or(self.first_child(node));
            below.or_else(|| self.composed_lineage(node).take_while(|&node| node != root).find_map(onward))
        })
    }

    /// Their order in their tree, in which an ancestor comes first. `None` if they are in different trees.
    pub fn tree_order(&self, a: NodeId, b: NodeId) -> Option<Ordering> {
        let [mut to_a, mut to_b]: [Vec<NodeId>; 2] = [a, b].map(|node| self.lineage(node).collect());
        if to_a.last() != to_b.last() {
            return None;
        }
        loop {
            match (to_a.pop(), to_b.pop()) {
                (Some(a), Some(b)) if a == b => {}
                (Some(a), Some(b)) => return Some(self.sibling_order(a, b)),
                (a, b) => return Some(a.is_some().cmp(&b.is_some())),
            }
        }
    }

    /// Looks both ways at once, so that neighbours in a long list are cheap to compare.
    fn sibling_order(&self, a: NodeId, b: NodeId) -> Ordering {
        let (mut earlier, mut later) = (self.earlier_siblings(a), self.later_siblings(a));
        loop {
            match (earlier.next(), later.next()) {
                (_, Some(node)) if node == b => return Ordering::Less,
                (Some(node), _) if node == b => return Ordering::Greater,
                (None, _) => return Ordering::Less,
                (_, None) => return Ordering::Greater,
                _ => {}
            }
        }
    }
}

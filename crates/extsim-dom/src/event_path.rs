//! The nodes that an event passes, and what each of them may know of it.

use crate::{Dom, NodeId};

/// One node on an event's way out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventStep {
    pub node: NodeId,
    /// The event's target, as this node sees it.
    pub target: NodeId,
    pub related: Option<NodeId>,
}

impl Dom {
    /// From `target` outwards, through slots. Only a composed event leaves the target's shadow tree.
    pub fn event_path(&self, target: NodeId, related: Option<NodeId>, is_composed: bool) -> Vec<EventStep> {
        let home = self.root(target);
        let mut step = EventStep { node: target, target, related: related.map(|it| self.retarget(it, target)) };
        let mut path = Vec::new();
        // A move within one shadow tree is nobody else's business.
        while step.related != Some(step.target) || (step.target == target && related == Some(target)) {
            path.push(step);
            let (slot, host) = (self.assigned_slot(step.node), self.host(step.node));
            let host = host.filter(|_| is_composed || step.node != home);
            let Some(node) = slot.or(host).or(self.parent(step.node)) else { break };
            step.node = node;
            if slot.or(host).is_some() {
                (step.target, step.related) = (self.retarget(target, node), related.map(|it| self.retarget(it, node)));
            }
        }
        path
    }

    /// `id`, or the host that stands for it where `viewer` is.
    pub fn retarget(&self, mut id: NodeId, viewer: NodeId) -> NodeId {
        loop {
            let root = self.root(id);
            match self.host(root) {
                Some(host) if !self.composed_lineage(viewer).any(|node| node == root) => id = host,
                _ => return id,
            }
        }
    }

    /// The root of its tree, and that of each host around it.
    pub fn enclosing_roots(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(self.root(id)), |&root| Some(self.root(self.host(root)?)))
    }

    /// Whether a closed shadow root keeps `id` from `viewer`.
    pub fn is_hidden_from(&self, id: NodeId, viewer: NodeId) -> bool {
        let closed = self.enclosing_roots(id).find(|&root| self.shadow(root).is_some_and(|shadow| !shadow.is_open));
        closed.is_some_and(|closed| !self.enclosing_roots(viewer).any(|root| root == closed))
    }
}

//! What has happened to the tree.

use crate::{Dom, NodeId, QualName};

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// An element was made whose name a custom element may have.
    Created { element: NodeId },
    /// A subtree has joined a parent.
    Inserted { node: NodeId, parent: NodeId, is_connected: bool },
    /// A subtree has left a parent, where it came after `previous`.
    Removed { node: NodeId, parent: NodeId, previous: Option<NodeId>, was_connected: bool },
    /// The insertions and removals of one operation on one parent, as a mutation record has them.
    Children {
        parent: NodeId,
        added: Vec<NodeId>,
        removed: Vec<NodeId>,
        previous: Option<NodeId>,
        next: Option<NodeId>,
    },
    /// An attribute was set, even to the same value, or removed.
    Attribute { element: NodeId, name: QualName, old: Option<String>, new: Option<String> },
    /// At `offset`, `removed` units of UTF-16 have given way to `added` ones.
    Text { node: NodeId, old: String, offset: usize, removed: usize, added: usize },
    /// A subtree has moved to another document.
    Adopted { node: NodeId, from: NodeId },
}

/// The parts of the model that must see each change while the tree is as it left it.
#[rustfmt::skip]
const OBSERVERS: &[fn(&mut Dom, &Change)] = &[
    crate::attributes::index_id,
    crate::focus::forget_removed,
    crate::cursor::follow,
    crate::observers::note_slots,
    crate::observers::queue_records,
    crate::range::follow,
    crate::style::follow,
    crate::forms::follow,
    crate::layers::follow,
];

impl Dom {
    pub(crate) fn record(&mut self, change: Change) {
        self.touch();
        for observe in OBSERVERS {
            observe(self, &change);
        }
        self.changes.push(change);
    }

    /// The changes since the last call, oldest first.
    pub fn take_changes(&mut self) -> Vec<Change> {
        std::mem::take(&mut self.changes)
    }
}

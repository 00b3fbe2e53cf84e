//! The place of a `NodeIterator`, which steps aside when its node is removed.

use crate::{Change, Dom, NodeId, Pin};
use std::cell::Cell;
use std::rc::{Rc, Weak};

pub struct Cursor {
    root: NodeId,
    node: Pin,
    is_before: Cell<bool>,
}

#[derive(Default)]
struct Live(Vec<Weak<Cursor>>);

impl Cursor {
    /// A node, and whether the place is before it or after it.
    pub fn place(&self) -> (NodeId, bool) {
        (self.node.node(), self.is_before.get())
    }

    pub fn move_to(&self, (node, is_before): (NodeId, bool)) {
        self.node.move_to(node);
        self.is_before.set(is_before);
    }

    /// The place on the other side of the next or the previous node.
    pub fn step(&self, dom: &Dom, (node, is_before): (NodeId, bool), forwards: bool) -> Option<(NodeId, bool)> {
        let passed = match (forwards, is_before) {
            (true, false) => dom.following(node, self.root)?,
            (false, true) => dom.preceding(node).filter(|_| node != self.root)?,
            _ => node,
        };
        Some((passed, !forwards))
    }
}

impl Dom {
    pub fn create_cursor(&mut self, root: NodeId) -> Rc<Cursor> {
        let cursor = Rc::new(Cursor { root, node: self.pin(root), is_before: Cell::new(true) });
        let live = &mut self.state_mut::<Live>().0;
        live.retain(|cursor| cursor.strong_count() > 0);
        live.push(Rc::downgrade(&cursor));
        cursor
    }

    /// The node before this one in tree order.
    pub fn preceding(&self, id: NodeId) -> Option<NodeId> {
        self.previous_sibling(id).map(|sibling| self.last_descendant(sibling)).or(self.parent(id))
    }

    fn last_descendant(&self, id: NodeId) -> NodeId {
        std::iter::successors(Some(id), |&node| self.last_child(node)).last().unwrap_or(id)
    }
}

pub(crate) fn follow(dom: &mut Dom, change: &Change) {
    let Change::Removed { node, parent, previous, .. } = *change else { return };
    for cursor in dom.state::<Live>().into_iter().flat_map(|live| &live.0).filter_map(Weak::upgrade) {
        if dom.contains(node, cursor.node.node()) && !dom.contains(node, cursor.root) {
            let before = previous.map_or(parent, |previous| dom.last_descendant(previous));
            let after = dom.following(before, cursor.root).filter(|_| cursor.is_before.get());
            cursor.move_to((after.unwrap_or(before), after.is_some()));
        }
    }
}

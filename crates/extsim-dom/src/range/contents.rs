//! Copying, cutting and filling what a range covers.

use super::{Point, Range};
use crate::{Data, Dom, DomError, NodeId, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Taking {
    Copy,
    Move,
    Delete,
}

impl Range {
    /// Gives a fragment with what the range covers. A node that is covered in part is copied, with that part in it.
    pub fn take(&self, dom: &mut Dom, taking: Taking) -> Result<NodeId> {
        let (start, end, ancestor) = (self.start(), self.end(), self.common_ancestor(dom));
        let fragment = dom.create(dom.document_of(ancestor), Data::FRAGMENT);
        if self.is_collapsed() {
            return Ok(fragment);
        }
        if dom.character_data(ancestor).is_some() {
            let piece = dom.take_within(ancestor, start.offset, end.offset, taking)?;
            dom.insert(fragment, piece, None);
            return Ok(fragment);
        }
        let below = |point: Point| dom.lineage(point.node).take_while(|&node| node != ancestor).collect::<Vec<_>>();
        let (left, right) = (below(start), below(end));
        let from = left.last().map_or(start.offset, |&node| dom.index_of(node) + 1);
        let to = right.last().map_or(end.offset, |&node| dom.index_of(node));
        let whole: Vec<_> = dom.children(ancestor).take(to).skip(from).collect();
        if taking != Taking::Delete && whole.iter().any(|&node| dom.node_type(node) == 10) {
            return Err(DomError::new("HierarchyRequestError", "The Range contains a doctype node."));
        }

        let mut piece = None;
        for (depth, &node) in left.iter().enumerate() {
            let from = if depth == 0 { start.offset } else { dom.index_of(left[depth - 1]) + 1 };
            let outer = dom.take_within(node, from, usize::MAX, taking)?;
            piece.replace(outer).inspect(|&inner| dom.insert(outer, inner, dom.first_child(outer)));
        }
        piece.take().inspect(|&piece| dom.insert(fragment, piece, None));
        dom.take_whole(whole, fragment, taking);
        for (depth, &node) in right.iter().enumerate() {
            let to = if depth == 0 { end.offset } else { dom.index_of(right[depth - 1]) };
            let outer = dom.take_within(node, 0, to, taking)?;
            piece.replace(outer).inspect(|&inner| dom.insert(outer, inner, None));
        }
        piece.inspect(|&piece| dom.insert(fragment, piece, None));

        if taking != Taking::Copy {
            let gap = Point { node: ancestor, offset: from };
            self.set(gap, gap);
        }
        Ok(fragment)
    }

    /// Puts a node at the start of the range, splitting a text node there.
    pub fn insert(&self, dom: &mut Dom, node: NodeId) -> Result<()> {
        let Point { node: start, offset } = self.start();
        let (parent, next) = match (dom.character_data(start), dom.parent(start)) {
            (None, _) => (start, dom.children(start).nth(offset)),
            (Some(_), Some(parent)) if dom.text(start).is_some() && !dom.contains(node, start) => {
                (parent, Some(dom.split_text(start, offset)?))
            }
            (Some(_), _) => {
                let (name, parent) = (dom.node_name(node), dom.node_name(start));
                let message = format!("Nodes of type '{name}' may not be inserted inside nodes of type '{parent}'.");
                return Err(DomError::new("HierarchyRequestError", message));
            }
        };
        let next = if next == Some(node) { dom.next_sibling(node) } else { next };
        dom.insert_before(parent, node, next)?;
        if self.is_collapsed() {
            let offset = next.map_or_else(|| dom.length(parent), |next| dom.index_of(next));
            self.set(self.start(), Point { node: parent, offset });
        }
        Ok(())
    }

    pub fn surround(&self, dom: &mut Dom, wrapper: NodeId) -> Result<()> {
        let container =
            |point: Point| if dom.text(point.node).is_some() { dom.parent(point.node) } else { Some(point.node) };
        if container(self.start()) != container(self.end()) {
            return Err(DomError::new("InvalidStateError", "The Range has partially selected a non-Text node."));
        }
        if matches!(dom.node_type(wrapper), 2 | 9 | 10 | 11) {
            let message = format!("The node provided is of type '{}'.", dom.node_name(wrapper));
            return Err(DomError::new("InvalidNodeTypeError", message));
        }
        let contents = self.take(dom, Taking::Move)?;
        dom.replace_all(wrapper, None);
        self.insert(dom, wrapper)?;
        dom.append_child(wrapper, contents)?;
        dom.points_around(wrapper).map(|(start, end)| self.set(start, end))
    }
}

impl Dom {
    /// A shallow copy of a node, with its data or its children from one offset to another.
    fn take_within(&mut self, node: NodeId, from: usize, to: usize, taking: Taking) -> Result<NodeId> {
        let copy = self.clone_node(node, self.document_of(node), false);
        if self.character_data(node).is_none() {
            self.take_whole(self.children(node).take(to).skip(from).collect(), copy, taking);
            return Ok(copy);
        }
        let data = self.substring_data(node, from, to - from)?.to_owned();
        self.set_node_value(copy, &data);
        if taking != Taking::Copy {
            self.replace_data(node, from, to - from, "")?;
        }
        Ok(copy)
    }

    fn take_whole(&mut self, nodes: Vec<NodeId>, into: NodeId, taking: Taking) {
        for node in nodes {
            match taking {
                Taking::Copy => {
                    let copy = self.clone_node(node, self.document_of(node), true);
                    self.insert(into, copy, None);
                }
                Taking::Move => self.insert(into, node, None),
                Taking::Delete => self.remove(node),
            }
        }
    }
}

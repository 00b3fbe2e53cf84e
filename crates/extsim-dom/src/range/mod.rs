//! Ranges, which follow the tree as it changes.

mod contents;

pub use contents::Taking;

use crate::{Change, Dom, DomError, NodeId, Pin, Result, utf16_len};
use std::cell::Cell;
use std::cmp::Ordering;
use std::rc::{Rc, Weak};

/// A place between two children of a node, or between two units of its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point {
    pub node: NodeId,
    pub offset: usize,
}

struct Boundary {
    node: Pin,
    offset: Cell<usize>,
}

impl Boundary {
    fn get(&self) -> Point {
        Point { node: self.node.node(), offset: self.offset.get() }
    }

    fn set(&self, point: Point) {
        self.node.move_to(point.node);
        self.offset.set(point.offset);
    }
}

/// Clones are the same range.
#[derive(Clone)]
pub struct Range(Rc<[Boundary; 2]>);

#[derive(Default)]
struct Live(Vec<Weak<[Boundary; 2]>>);

impl PartialEq for Range {
    fn eq(&self, other: &Range) -> bool {
        Rc::ptr_eq(&self.0, &other.0)
    }
}

impl Range {
    pub fn start(&self) -> Point {
        self.0[0].get()
    }

    pub fn end(&self) -> Point {
        self.0[1].get()
    }

    pub fn is_collapsed(&self) -> bool {
        self.start() == self.end()
    }

    /// The points must be in order.
    pub fn set(&self, start: Point, end: Point) {
        self.0[0].set(start);
        self.0[1].set(end);
    }

    pub fn set_start(&self, dom: &Dom, start: Point) {
        let is_in_order = dom.compare_points(start, self.end()).is_some_and(Ordering::is_le);
        self.set(start, if is_in_order { self.end() } else { start });
    }

    pub fn set_end(&self, dom: &Dom, end: Point) {
        let is_in_order = dom.compare_points(self.start(), end).is_some_and(Ordering::is_le);
        self.set(if is_in_order { self.start() } else { end }, end);
    }

    pub fn common_ancestor(&self, dom: &Dom) -> NodeId {
        let [to_start, to_end]: [Vec<_>; 2] = [self.start(), self.end()].map(|it| dom.lineage(it.node).collect());
        let shared = to_start.iter().rev().zip(to_end.iter().rev()).take_while(|(a, b)| a == b);
        *shared.last().expect("both ends are in one tree").0
    }

    /// Whether a point is before, within or after the range. `None` if it is in another tree.
    pub fn locate(&self, dom: &Dom, point: Point) -> Option<Ordering> {
        match dom.compare_points(point, self.start())? {
            Ordering::Less => Some(Ordering::Less),
            _ => Some(dom.compare_points(point, self.end())?.max(Ordering::Equal)),
        }
    }

    pub fn intersects(&self, dom: &Dom, node: NodeId) -> bool {
        match dom.points_around(node) {
            Ok((before, after)) => {
                dom.compare_points(before, self.end()) == Some(Ordering::Less)
                    && dom.compare_points(after, self.start()) == Some(Ordering::Greater)
            }
            Err(_) => dom.root(self.start().node) == node,
        }
    }

    /// The nodes that begin within the range, after the one that it starts in if that has data.
    pub fn nodes<'a>(&self, dom: &'a Dom) -> impl Iterator<Item = NodeId> + use<'a> {
        let (start, end, root) = (self.start(), self.end(), dom.root(self.start().node));
        let next =
            |point: Point| dom.children(point.node).nth(point.offset).or(dom.following_subtree(point.node, root));
        let first = if dom.character_data(start.node).is_some() { Some(start.node) } else { next(start) };
        let stop = next(end);
        std::iter::successors(first, move |&node| dom.following(node, root)).take_while(move |&node| Some(node) != stop)
    }

    pub fn text(&self, dom: &Dom) -> String {
        let (start, end) = (self.start(), self.end());
        let covered = |node| {
            let from = if node == start.node { start.offset } else { 0 };
            dom.substring_data(node, from, if node == end.node { end.offset - from } else { usize::MAX }).ok()
        };
        self.nodes(dom).filter(|&node| dom.text(node).is_some()).filter_map(covered).collect()
    }
}

impl Dom {
    pub fn create_range(&mut self, start: Point, end: Point) -> Range {
        let range = Rc::new([start, end].map(|it| Boundary { node: self.pin(it.node), offset: it.offset.into() }));
        let live = &mut self.state_mut::<Live>().0;
        live.retain(|range| range.strong_count() > 0);
        live.push(Rc::downgrade(&range));
        Range(range)
    }

    /// The largest offset in a node.
    pub fn length(&self, node: NodeId) -> usize {
        self.character_data(node).map_or_else(|| self.children(node).count(), utf16_len)
    }

    /// Checks a node and an offset that a script has given.
    pub fn point(&self, node: NodeId, offset: usize) -> Result<Point> {
        let length = self.length(node);
        let message = match self.character_data(node) {
            _ if self.node_type(node) == 10 => {
                let message = format!("The node provided is of type '{}'.", self.node_name(node));
                return Err(DomError::new("InvalidNodeTypeError", message));
            }
            _ if offset <= length => return Ok(Point { node, offset }),
            Some(_) => format!("The offset {offset} is larger than the node's length ({length})."),
            None => format!("There is no child at offset {offset}."),
        };
        Err(DomError::new("IndexSizeError", message))
    }

    /// The points just before and just after a node.
    pub fn points_around(&self, node: NodeId) -> Result<(Point, Point)> {
        let orphan = || DomError::new("InvalidNodeTypeError", "the given Node has no parent.");
        let (node, offset) = (self.parent(node).ok_or_else(orphan)?, self.index_of(node));
        Ok((Point { node, offset }, Point { node, offset: offset + 1 }))
    }

    /// The first and the last point in a node.
    pub fn points_within(&self, node: NodeId) -> Result<(Point, Point)> {
        Ok((self.point(node, 0)?, Point { node, offset: self.length(node) }))
    }

    /// `None` if they are in different trees.
    pub fn compare_points(&self, a: Point, b: Point) -> Option<Ordering> {
        let is_past = |outer: Point, inner: Point| {
            let child = self.lineage(inner.node).find(|&node| self.parent(node) == Some(outer.node));
            child.is_some_and(|child| self.index_of(child) < outer.offset)
        };
        Some(match self.tree_order(a.node, b.node)? {
            Ordering::Equal => a.offset.cmp(&b.offset),
            Ordering::Less if is_past(a, b) => Ordering::Greater,
            Ordering::Greater if is_past(b, a) => Ordering::Less,
            order => order,
        })
    }

    /// Moves each end of each range for which `to` gives a new place.
    pub(crate) fn move_boundaries(&self, to: impl Fn(Point) -> Option<Point>) {
        for range in self.state::<Live>().into_iter().flat_map(|live| &live.0).filter_map(Weak::upgrade) {
            range.iter().filter_map(|it| Some((it, to(it.get())?))).for_each(|(boundary, point)| boundary.set(point));
        }
    }
}

pub(crate) fn follow(dom: &mut Dom, change: &Change) {
    match *change {
        Change::Inserted { node, parent, .. } => dom.move_boundaries(|point| {
            (point.node == parent && point.offset > dom.index_of(node))
                .then(|| Point { offset: point.offset + 1, ..point })
        }),
        Change::Removed { node, parent, previous, .. } => dom.move_boundaries(|point| {
            let index = || previous.map_or(0, |previous| dom.index_of(previous) + 1);
            match point.node == parent {
                true => (point.offset > index()).then(|| Point { offset: point.offset - 1, ..point }),
                false => dom.contains(node, point.node).then(|| Point { node: parent, offset: index() }),
            }
        }),
        Change::Text { node, offset, removed, added, .. } => dom.move_boundaries(|point| {
            let past = point.offset.checked_sub(offset + removed).filter(|&past| past > 0);
            let offset = past.map_or(point.offset.min(offset), |past| offset + added + past);
            (point.node == node).then_some(Point { node, offset })
        }),
        _ => {}
    }
}

//! `TreeWalker`, `NodeIterator` and `NodeFilter`. A filter may change the tree, so it is read anew at each step.

use super::native::{Output, node_arg, throw};
use super::{Agent, node_of, wrap};
use extsim_dom::{Cursor, Dom, DomError, NodeId};
use extsim_realm::{Call, Interface, Member};
use rquickjs::function::This;
use rquickjs::{Coerced, Result, Value};
use std::cell::Cell;
use std::rc::Rc;

const ROOT_SLOT: usize = 0;
const FILTER_SLOT: usize = 1;
const CURRENT_SLOT: usize = 2;

const ACCEPT: i32 = 1;
const REJECT: i32 = 2;
const SKIP: i32 = 3;

pub static CLASSES: &[&Interface] = &[&NODE_FILTER, &NODE_ITERATOR, &TREE_WALKER];

pub const OF_DOCUMENT: &[Member] = &[
    Member::method("createNodeIterator", 1, |call| create(call, &NODE_ITERATOR)),
    Member::method("createTreeWalker", 1, |call| create(call, &TREE_WALKER)),
];

static NODE_FILTER: Interface = Interface::new("NodeFilter").statics(&[
    Member::constant("FILTER_ACCEPT", ACCEPT as f64),
    Member::constant("FILTER_REJECT", REJECT as f64),
    Member::constant("FILTER_SKIP", SKIP as f64),
    Member::constant("SHOW_ALL", u32::MAX as f64),
    Member::constant("SHOW_ELEMENT", 1.0),
    Member::constant("SHOW_ATTRIBUTE", 2.0),
    Member::constant("SHOW_TEXT", 4.0),
    Member::constant("SHOW_CDATA_SECTION", 8.0),
    Member::constant("SHOW_ENTITY_REFERENCE", 16.0),
    Member::constant("SHOW_ENTITY", 32.0),
    Member::constant("SHOW_PROCESSING_INSTRUCTION", 64.0),
    Member::constant("SHOW_COMMENT", 128.0),
    Member::constant("SHOW_DOCUMENT", 256.0),
    Member::constant("SHOW_DOCUMENT_TYPE", 512.0),
    Member::constant("SHOW_DOCUMENT_FRAGMENT", 1024.0),
    Member::constant("SHOW_NOTATION", 2048.0),
]);

const SHARED: &[Member] = &[
    Member::getter("root", |call| Ok(call.host()?.slot(ROOT_SLOT))),
    Member::getter("whatToShow", |call| call.returns(call.this_as::<Traversal>()?.shown)),
    Member::getter("filter", |call| Ok(call.host()?.slot(FILTER_SLOT))),
];

static TREE_WALKER: Interface = Interface::new("TreeWalker")
    .members(&[
        Member::accessor(
            "currentNode",
            |call| Ok(call.host()?.slot(CURRENT_SLOT)),
            |call| {
                node_arg(call, 0)?;
                call.host()?.set_slot(CURRENT_SLOT, call.arg(0));
                call.undefined()
            },
        ),
        Member::method("firstChild", 0, |call| walk(call, |walk| walk.child(FORWARDS))),
        Member::method("lastChild", 0, |call| walk(call, |walk| walk.child(BACKWARDS))),
        Member::method("nextNode", 0, |call| walk(call, |walk| walk.next())),
        Member::method("nextSibling", 0, |call| walk(call, |walk| walk.sibling(FORWARDS))),
        Member::method("parentNode", 0, |call| walk(call, |walk| walk.parent())),
        Member::method("previousNode", 0, |call| walk(call, |walk| walk.previous())),
        Member::method("previousSibling", 0, |call| walk(call, |walk| walk.sibling(BACKWARDS))),
    ])
    .mixins(&[SHARED]);

static NODE_ITERATOR: Interface = Interface::new("NodeIterator")
    .members(&[
        Member::getter("referenceNode", |call| cursor(call)?.place().0.output(call.ctx())),
        Member::getter("pointerBeforeReferenceNode", |call| call.returns(cursor(call)?.place().1)),
        Member::method("detach", 0, |call| call.undefined()),
        Member::method("nextNode", 0, |call| iterate(call, true)),
        Member::method("previousNode", 0, |call| iterate(call, false)),
    ])
    .mixins(&[SHARED]);

struct Traversal {
    shown: u32,
    is_filtering: Cell<bool>,
    /// Only an iterator has one.
    cursor: Option<Rc<Cursor>>,
}

fn create<'js>(call: &Call<'js>, interface: &'static Interface) -> Result<Value<'js>> {
    let root = node_arg(call, 0)?;
    let shown = call.optional(1).map_or(Ok(-1), |_| call.int32(1))? as u32;
    let cursor = std::ptr::eq(interface, &NODE_ITERATOR).then(|| Agent::of(call.ctx()).dom_mut().create_cursor(root));
    let object = interface.create(call.ctx(), Rc::new(Traversal { shown, is_filtering: Cell::new(false), cursor }))?;
    object.set_slot(CURRENT_SLOT, call.arg(0));
    object.set_slot(ROOT_SLOT, call.arg(0));
    object.set_slot(FILTER_SLOT, call.optional(2).cloned().map_or_else(|| call.null(), Ok)?);
    Ok(object.into_value())
}

fn judge<'js>(call: &Call<'js>, node: NodeId) -> Result<i32> {
    let (traversal, filter) = (call.this_as::<Traversal>()?, call.host()?.slot(FILTER_SLOT));
    if traversal.is_filtering.get() {
        return Err(throw(call, DomError::new("InvalidStateError", "Filter function can't be recursive")));
    }
    if traversal.shown & (1 << (Agent::of(call.ctx()).dom().node_type(node) - 1)) == 0 {
        return Ok(SKIP);
    }
    let Some(object) = filter.as_object() else { return Ok(ACCEPT) };
    let accept: Value = if filter.is_function() { filter.clone() } else { object.get("acceptNode")? };
    let accept = accept.as_function().ok_or_else(|| call.type_error("The provided callback is not callable."))?;
    let arguments = (This(filter.clone()), wrap(call.ctx(), node)?);
    traversal.is_filtering.set(true);
    let verdict: Result<Coerced<i32>> = accept.call(arguments);
    traversal.is_filtering.set(false);
    Ok(verdict?.0)
}

fn cursor(call: &Call<'_>) -> Result<Rc<Cursor>> {
    Ok(call.this_as::<Traversal>()?.cursor.clone().expect("an iterator has a cursor"))
}

fn iterate<'js>(call: &Call<'js>, forwards: bool) -> Result<Value<'js>> {
    let (cursor, agent) = (cursor(call)?, Agent::of(call.ctx()));
    let step = |place| cursor.step(&agent.dom(), place, forwards);
    let mut place = cursor.place();
    while let Some(next) = step(place) {
        place = next;
        if judge(call, place.0)? == ACCEPT {
            cursor.move_to(place);
            return place.0.output(call.ctx());
        }
    }
    call.null()
}

type Link = fn(&Dom, NodeId) -> Option<NodeId>;

/// The way down and the way along.
type Direction = (Link, Link);

const FORWARDS: Direction = (Dom::first_child, Dom::next_sibling);
const BACKWARDS: Direction = (Dom::last_child, Dom::previous_sibling);

/// One move of a walker.
struct Walk<'a, 'js> {
    call: &'a Call<'js>,
    agent: Rc<Agent>,
    root: NodeId,
    current: NodeId,
}

fn walk<'js>(call: &Call<'js>, find: fn(&Walk) -> Result<Option<NodeId>>) -> Result<Value<'js>> {
    let walker = call.host()?;
    let [root, current] = [ROOT_SLOT, CURRENT_SLOT].map(|slot| node_of(&walker.slot(slot)).expect("it holds a node"));
    let found = find(&Walk { call, agent: Agent::of(call.ctx()), root, current })?.output(call.ctx())?;
    if !found.is_null() {
        walker.set_slot(CURRENT_SLOT, found.clone());
    }
    Ok(found)
}

impl Walk<'_, '_> {
    fn go(&self, link: Link, from: NodeId) -> Option<NodeId> {
        link(&self.agent.dom(), from)
    }

    /// The parent, unless `node` is the root.
    fn up(&self, node: NodeId) -> Option<NodeId> {
        self.go(Dom::parent, node).filter(|_| node != self.root)
    }

    fn parent(&self) -> Result<Option<NodeId>> {
        let mut node = self.up(self.current);
        while let Some(candidate) = node {
            if judge(self.call, candidate)? == ACCEPT {
                break;
            }
            node = self.up(candidate);
        }
        Ok(node)
    }

    /// The first accepted node from `start` on, looking into skipped ones, and never leaving `within`.
    fn search(&self, start: Option<NodeId>, within: NodeId, (down, along): Direction) -> Result<Option<NodeId>> {
        let mut next = start;
        while let Some(node) = next {
            let below = match judge(self.call, node)? {
                ACCEPT => break,
                REJECT => None,
                _ => self.go(down, node),
            };
            let dom = self.agent.dom();
            let mut above = dom.lineage(node).take_while(|&it| it != within && it != self.root);
            next = below.or_else(|| above.find_map(|it| along(&dom, it)));
        }
        Ok(next)
    }

    fn child(&self, direction: Direction) -> Result<Option<NodeId>> {
        self.search(self.go(direction.0, self.current), self.current, direction)
    }

    fn sibling(&self, direction: Direction) -> Result<Option<NodeId>> {
        let mut node = self.current;
        while let Some(parent) = self.up(node) {
            let found = self.search(self.go(direction.1, node), parent, direction)?;
            if found.is_some() || parent == self.root || judge(self.call, parent)? == ACCEPT {
                return Ok(found);
            }
            node = parent;
        }
        Ok(None)
    }

    fn next(&self) -> Result<Option<NodeId>> {
        let start = self.agent.dom().following(self.current, self.root);
        self.search(start, self.root, FORWARDS)
    }

    fn previous(&self) -> Result<Option<NodeId>> {
        let mut node = self.current;
        while let Some(parent) = self.up(node) {
            let sibling = self.go(Dom::previous_sibling, node);
            node = sibling.unwrap_or(parent);
            let mut verdict = judge(self.call, node)?;
            while let Some(last) = self.go(Dom::last_child, node).filter(|_| sibling.is_some() && verdict != REJECT) {
                (node, verdict) = (last, judge(self.call, last)?);
            }
            if verdict == ACCEPT {
                return Ok(Some(node));
            }
        }
        Ok(None)
    }
}

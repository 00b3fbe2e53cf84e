//! `Range`.

use super::Agent;
use super::markup::parse_within;
use super::native::{Output, mutate, node_arg, throw, unsigned};
use crate::page::Page;
use crate::surface;
use extsim_dom::{Dom, DomError, NodeId, Point, Range, ScriptState, Taking};
use extsim_realm::{Call, Host as Instance, Interface, Member};
use rquickjs::{Ctx, Result, Value};
use std::cmp::Ordering;
use std::rc::Rc;

pub static CLASSES: &[&Interface] = &[&ABSTRACT_RANGE, &RANGE];

pub const OF_DOCUMENT: &[Member] = &[Member::method("createRange", 0, |call| {
    wrap_range(call.ctx(), at_start_of(call.ctx(), super::this(call)?)).map(Into::into)
})];

static ABSTRACT_RANGE: Interface = Interface::new("AbstractRange").members(&[
    Member::getter("startContainer", |call| with(call, |_, range| Ok(range.start().node))),
    Member::getter("startOffset", |call| with(call, |_, range| Ok(range.start().offset))),
    Member::getter("endContainer", |call| with(call, |_, range| Ok(range.end().node))),
    Member::getter("endOffset", |call| with(call, |_, range| Ok(range.end().offset))),
    Member::getter("collapsed", |call| with(call, |_, range| Ok(range.is_collapsed()))),
]);

pub static RANGE: Interface = Interface::new("Range")
    .parent(&ABSTRACT_RANGE)
    .constructor(0, |call| {
        let document = Page::of(call.ctx()).expect("only a window has ranges").document();
        call.construct(Rc::new(at_start_of(call.ctx(), document)))
    })
    .members(&[
        Member::getter("commonAncestorContainer", |call| with(call, |dom, range| Ok(range.common_ancestor(dom)))),
        Member::constant("START_TO_START", 0.0),
        Member::constant("START_TO_END", 1.0),
        Member::constant("END_TO_END", 2.0),
        Member::constant("END_TO_START", 3.0),
        Member::method("cloneContents", 0, |call| with(call, |dom, range| range.take(dom, Taking::Copy))),
        Member::method("cloneRange", 0, clone_range),
        Member::method("collapse", 0, collapse),
        Member::method("compareBoundaryPoints", 2, compare_boundary_points),
        Member::method("comparePoint", 2, compare_point),
        Member::method("createContextualFragment", 1, create_contextual_fragment),
        Member::method("deleteContents", 0, |call| with(call, |dom, range| range.take(dom, Taking::Delete).map(drop))),
        Member::method("detach", 0, |call| call.undefined()),
        Member::method("extractContents", 0, |call| with(call, |dom, range| range.take(dom, Taking::Move))),
        Member::method("insertNode", 1, |call| with_node(call, |dom, range, node| range.insert(dom, node))),
        Member::method("intersectsNode", 1, |call| with_node(call, |dom, range, node| Ok(range.intersects(dom, node)))),
        Member::method("isPointInRange", 2, is_point_in_range),
        Member::method("selectNode", 1, |call| select(call, Dom::points_around)),
        Member::method("selectNodeContents", 1, |call| select(call, Dom::points_within)),
        Member::method("setEnd", 2, |call| set(call, point(call, 0)?, Range::set_end)),
        Member::method("setEndAfter", 1, |call| set(call, around(call)?.1, Range::set_end)),
        Member::method("setEndBefore", 1, |call| set(call, around(call)?.0, Range::set_end)),
        Member::method("setStart", 2, |call| set(call, point(call, 0)?, Range::set_start)),
        Member::method("setStartAfter", 1, |call| set(call, around(call)?.1, Range::set_start)),
        Member::method("setStartBefore", 1, |call| set(call, around(call)?.0, Range::set_start)),
        Member::method("surroundContents", 1, |call| with_node(call, |dom, range, node| range.surround(dom, node))),
        Member::method("toString", 0, |call| with(call, |dom, range| Ok(range.text(dom)))),
    ])
    .mixins(&[crate::style::OF_RANGE])
    .finish(surface::complete);

pub(super) fn wrap_range<'js>(ctx: &Ctx<'js>, range: Range) -> Result<Instance<'js>> {
    RANGE.create(ctx, Rc::new(range))
}

fn at_start_of(ctx: &Ctx<'_>, node: NodeId) -> Range {
    let start = Point { node, offset: 0 };
    Agent::of(ctx).dom_mut().create_range(start, start)
}

/// Two arguments, a node and an offset in it.
pub(super) fn point(call: &Call<'_>, index: usize) -> Result<Point> {
    let (node, offset) = (node_arg(call, index)?, unsigned(call, index + 1)?);
    Agent::of(call.ctx()).dom().point(node, offset).map_err(|error| throw(call, error))
}

fn around(call: &Call<'_>) -> Result<(Point, Point)> {
    let node = node_arg(call, 0)?;
    Agent::of(call.ctx()).dom().points_around(node).map_err(|error| throw(call, error))
}

fn with<'js, T: Output>(
    call: &Call<'js>,
    work: impl FnOnce(&mut Dom, &Range) -> extsim_dom::Result<T>,
) -> Result<Value<'js>> {
    let range = call.this_as::<Range>()?;
    mutate(call, |dom| work(dom, &range))?.output(call.ctx())
}

fn with_node<'js, T: Output>(
    call: &Call<'js>,
    work: fn(&mut Dom, &Range, NodeId) -> extsim_dom::Result<T>,
) -> Result<Value<'js>> {
    let node = node_arg(call, 0)?;
    with(call, |dom, range| work(dom, range, node))
}

fn set<'js>(call: &Call<'js>, point: Point, set: fn(&Range, &Dom, Point)) -> Result<Value<'js>> {
    set(&*call.this_as()?, &Agent::of(call.ctx()).dom(), point);
    call.undefined()
}

fn select<'js>(call: &Call<'js>, ends: fn(&Dom, NodeId) -> extsim_dom::Result<(Point, Point)>) -> Result<Value<'js>> {
    let node = node_arg(call, 0)?;
    with(call, |dom, range| ends(dom, node).map(|(start, end)| range.set(start, end)))
}

fn clone_range<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let range = call.this_as::<Range>()?;
    let copy = Agent::of(call.ctx()).dom_mut().create_range(range.start(), range.end());
    wrap_range(call.ctx(), copy).map(Into::into)
}

fn collapse<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let range = call.this_as::<Range>()?;
    let point = if call.boolean(0) { range.start() } else { range.end() };
    range.set(point, point);
    call.undefined()
}

fn compare_boundary_points<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (how, other) = (call.int32(0)?, call.instance(1, &RANGE)?.payload::<Range>().expect("it is a range"));
    with(call, |dom, range| {
        let (own, other) = match how {
            0 => (range.start(), other.start()),
            1 => (range.end(), other.start()),
            2 => (range.end(), other.end()),
            3 => (range.start(), other.end()),
            _ => {
                let message = "The comparison method provided must be one of 'START_TO_START', 'START_TO_END', \
                               'END_TO_END', or 'END_TO_START'.";
                return Err(DomError::new("NotSupportedError", message));
            }
        };
        let apart =
            || DomError::new("WrongDocumentError", "The source range is in a different document than this range.");
        dom.compare_points(own, other).map(|order| order as i32).ok_or_else(apart)
    })
}

fn compare_point<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let point = point(call, 0)?;
    let apart = || DomError::new("WrongDocumentError", "The node provided and the Range are not in the same tree.");
    with(call, |dom, range| range.locate(dom, point).map(|order| order as i32).ok_or_else(apart))
}

fn is_point_in_range<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let point = point(call, 0)?;
    with(call, |dom, range| Ok(range.locate(dom, point) == Some(Ordering::Equal)))
}

fn create_contextual_fragment<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let html = call.string(0)?;
    with(call, |dom, range| {
        let start = range.start().node;
        let parent = dom.parent(start).filter(|_| dom.character_data(start).is_some()).unwrap_or(start);
        let fragment = parse_within(dom, parent, &html);
        for script in dom.descendants(fragment).filter(|&node| dom.is_script(node)).collect::<Vec<_>>() {
            dom.set_script_state(script, ScriptState::Waiting);
        }
        Ok(fragment)
    })
}

//! `Selection`: a document's one selected range, which all its worlds share.

use super::native::{Output, mutate, node_arg, nullable_node_arg, throw};
use super::range::{RANGE, point, wrap_range};
use super::{Agent, this, wrap};
use crate::event::NewEvent;
use crate::page::Page;
use crate::{TaskSource, queue_task, surface};
use extsim_dom::{Dom, DomError, NodeId, Point, Range, Taking};
use extsim_realm::{Call, Host as Instance, Interface, Member};
use rquickjs::{Result, Value};
use std::cmp::Ordering;
use std::time::Duration;

/// Has the object that `getRangeAt` last gave.
const RANGE_SLOT: usize = 1;

pub const OF_DOCUMENT: &[Member] = &[Member::method("getSelection", 0, |call| {
    Agent::of(call.ctx()).page_of(this(call)?).map_or_else(|| call.null(), |page| selection_of(call, &page))
})];

pub static SELECTION: Interface = Interface::new("Selection")
    .members(&[
        Member::getter("anchorNode", |call| ends(call)?.map(|ends| ends.0.node).output(call.ctx())),
        Member::getter("anchorOffset", |call| call.returns(ends(call)?.map_or(0, |ends| ends.0.offset))),
        Member::getter("baseNode", |call| ends(call)?.map(|ends| ends.0.node).output(call.ctx())),
        Member::getter("baseOffset", |call| call.returns(ends(call)?.map_or(0, |ends| ends.0.offset))),
        Member::getter("focusNode", |call| ends(call)?.map(|ends| ends.1.node).output(call.ctx())),
        Member::getter("focusOffset", |call| call.returns(ends(call)?.map_or(0, |ends| ends.1.offset))),
        Member::getter("extentNode", |call| ends(call)?.map(|ends| ends.1.node).output(call.ctx())),
        Member::getter("extentOffset", |call| call.returns(ends(call)?.map_or(0, |ends| ends.1.offset))),
        Member::getter("direction", direction),
        Member::getter("isCollapsed", |call| call.returns(range(call)?.is_none_or(|range| range.is_collapsed()))),
        Member::getter("rangeCount", |call| call.returns(range(call)?.iter().count())),
        Member::getter("type", |call| {
            call.returns(range(call)?.map_or("None", |it| if it.is_collapsed() { "Caret" } else { "Range" }))
        }),
        Member::method("addRange", 1, add_range),
        Member::method("collapse", 1, collapse),
        Member::method("collapseToEnd", 0, |call| collapse_to(call, Range::end)),
        Member::method("collapseToStart", 0, |call| collapse_to(call, Range::start)),
        Member::method("containsNode", 1, contains_node),
        Member::method("deleteFromDocument", 0, delete_from_document),
        Member::method("empty", 0, clear),
        Member::method("extend", 1, extend),
        Member::method("getRangeAt", 1, get_range_at),
        Member::method("removeAllRanges", 0, clear),
        Member::method("removeRange", 1, |call| {
            if range(call)? == Some(range_arg(call)?) { clear(call) } else { call.undefined() }
        }),
        Member::method("selectAllChildren", 1, select_all_children),
        Member::method("setBaseAndExtent", 4, |call| select(call, point(call, 0)?, point(call, 2)?)),
        Member::method("setPosition", 1, collapse),
        Member::method("toString", 0, |call| call.returns(selected_text(&Agent::of(call.ctx()).dom(), this(call)?))),
    ])
    .finish(surface::complete);

/// The state of a document.
#[derive(Clone, Default)]
struct Selected {
    range: Option<Range>,
    is_backwards: bool,
}

/// `window.getSelection`.
pub(crate) fn get_selection<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    selection_of(call, &Page::of(call.ctx()).expect("only a window has a selection"))
}

pub(crate) fn selected_text(dom: &Dom, document: NodeId) -> String {
    dom.node_state::<Selected>(document).and_then(|it| Some(it.range.as_ref()?.text(dom))).unwrap_or_default()
}

fn selection_of<'js>(call: &Call<'js>, page: &Page) -> Result<Value<'js>> {
    super::native::part_of(&wrap(call.ctx(), page.document())?, &SELECTION, "")
}

fn selected(call: &Call<'_>) -> Result<Selected> {
    Ok(Agent::of(call.ctx()).dom().node_state(this(call)?).cloned().unwrap_or_default())
}

fn range(call: &Call<'_>) -> Result<Option<Range>> {
    Ok(selected(call)?.range)
}

fn range_arg(call: &Call<'_>) -> Result<Range> {
    Ok(Range::clone(&call.instance(0, &RANGE)?.payload().expect("it is a range")))
}

/// The anchor and the focus.
fn ends(call: &Call<'_>) -> Result<Option<(Point, Point)>> {
    let Selected { range, is_backwards } = selected(call)?;
    Ok(range.map(|it| if is_backwards { (it.end(), it.start()) } else { (it.start(), it.end()) }))
}

fn direction<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let Selected { range, is_backwards } = selected(call)?;
    let direction = if is_backwards { "backward" } else { "forward" };
    call.returns(range.filter(|range| !range.is_collapsed()).map_or("none", |_| direction))
}

/// A range outside the document is ignored.
fn store<'js>(call: &Call<'js>, selected: Selected) -> Result<Value<'js>> {
    let (document, agent) = (this(call)?, Agent::of(call.ctx()));
    let top = selected.range.as_ref().and_then(|range| agent.dom().composed_lineage(range.start().node).last());
    if top.is_none_or(|top| top == document) {
        let is_set = selected.range.is_some();
        let before: Selected = std::mem::replace(agent.dom_mut().node_state_mut(document), selected);
        if is_set || before.range.is_some() {
            announce(call, document);
        }
    }
    call.undefined()
}

/// The state of a document: whether `selectionchange` is on its way.
#[derive(Default)]
struct Announced(bool);

fn announce(call: &Call<'_>, document: NodeId) {
    let agent = Agent::of(call.ctx());
    if std::mem::replace(&mut agent.dom_mut().node_state_mut::<Announced>(document).0, true) {
        return;
    }
    let document = agent.dom_mut().pin(document);
    queue_task(call.ctx(), TaskSource::Scope, Duration::ZERO, move |ctx| {
        Agent::of(ctx).dom_mut().node_state_mut::<Announced>(document.node()).0 = false;
        NewEvent::new("selectionchange").fire(ctx, document.node()).map(drop)
    });
}

fn select<'js>(call: &Call<'js>, anchor: Point, focus: Point) -> Result<Value<'js>> {
    let agent = Agent::of(call.ctx());
    let order = agent.dom().compare_points(anchor, focus);
    let is_backwards = order == Some(Ordering::Greater);
    let (start, end) = if is_backwards { (focus, anchor) } else { (order.map_or(focus, |_| anchor), focus) };
    let range = Some(agent.dom_mut().create_range(start, end));
    store(call, Selected { range, is_backwards })
}

fn clear<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    store(call, Selected::default())
}

fn add_range<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let added = range_arg(call)?;
    if range(call)?.is_some() {
        return call.undefined();
    }
    call.host()?.set_slot(RANGE_SLOT, call.arg(0));
    store(call, Selected { range: Some(added), is_backwards: false })
}

fn get_range_at<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (index, selection) = (call.int32(0)? as u32, call.host()?);
    let invalid = || throw(call, DomError::new("IndexSizeError", format!("{index} is not a valid index.")));
    let range = range(call)?.filter(|_| index == 0).ok_or_else(invalid)?;
    if Instance::of(&selection.slot(RANGE_SLOT))
        .and_then(|it| it.payload::<Range>())
        .is_none_or(|known| *known != range)
    {
        selection.set_slot(RANGE_SLOT, wrap_range(call.ctx(), range)?);
    }
    Ok(selection.slot(RANGE_SLOT))
}

fn collapse<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    match nullable_node_arg(call, 0)? {
        Some(_) => point(call, 0).and_then(|point| select(call, point, point)),
        None => clear(call),
    }
}

fn collapse_to<'js>(call: &Call<'js>, end: fn(&Range) -> Point) -> Result<Value<'js>> {
    let range =
        range(call)?.ok_or_else(|| throw(call, DomError::new("InvalidStateError", "there is no selection.")))?;
    select(call, end(&range), end(&range))
}

fn extend<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let empty = || throw(call, DomError::new("InvalidStateError", "This Selection object doesn't have any Ranges."));
    select(call, ends(call)?.ok_or_else(empty)?.0, point(call, 0)?)
}

fn select_all_children<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let node = node_arg(call, 0)?;
    let offset = Agent::of(call.ctx()).dom().children(node).count();
    select(call, Point { node, offset: 0 }, Point { node, offset })
}

fn contains_node<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (node, range, agent) = (node_arg(call, 0)?, range(call)?, Agent::of(call.ctx()));
    let dom = agent.dom();
    let places = range
        .zip(dom.points_within(node).ok())
        .map(|(range, (start, end))| [start, end].map(|it| range.locate(&dom, it)));
    call.returns(match places {
        Some([Some(start), Some(end)]) if call.boolean(1) => start.is_le() && end.is_ge(),
        places => places == Some([Some(Ordering::Equal); 2]),
    })
}

fn delete_from_document<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    range(call)?.map(|range| mutate(call, |dom| range.take(dom, Taking::Delete))).transpose()?;
    call.undefined()
}

pub(crate) fn selected_range(dom: &Dom, document: NodeId) -> Option<Range> {
    dom.node_state::<Selected>(document)?.range.clone()
}

pub(crate) fn select_range(dom: &mut Dom, document: NodeId, range: Range) {
    let selected = dom.node_state_mut::<Selected>(document);
    (selected.range, selected.is_backwards) = (Some(range), false);
}

//! The members of nodes that ask about boxes, and those that scroll.

use super::frame;
use super::rect::Rects;
use crate::dom::native::{Output, string_or_empty};
use crate::dom::{Agent, read, this, update, write};
use crate::idl::Arg;
use extsim_dom::style::{Metrics, Rect};
use extsim_dom::{Dom, NodeId, Range};
use extsim_realm::{Call, Member, to_number};
use rquickjs::{Result, Value};

pub const OF_ELEMENT: &[Member] = &[
    Member::method("checkVisibility", 0, check_visibility),
    Member::getter("clientHeight", |call| metric(call, |it| it.client.height)),
    Member::getter("clientLeft", |call| metric(call, |it| it.client.x)),
    Member::getter("clientTop", |call| metric(call, |it| it.client.y)),
    Member::getter("clientWidth", |call| metric(call, |it| it.client.width)),
    Member::method("getBoundingClientRect", 0, |call| read(call, |dom, it| dom.client_rect(it).unwrap_or_default())),
    Member::method("getClientRects", 0, |call| read(call, |dom, it| Rects(Vec::from_iter(dom.client_rect(it))))),
    Member::method("scroll", 0, |call| scroll(call, this(call)?, false)),
    Member::method("scrollBy", 0, |call| scroll(call, this(call)?, true)),
    Member::getter("scrollHeight", |call| metric(call, |it| it.scroll.height)),
    Member::method("scrollIntoView", 0, |call| reveal(call, alignment(call)?)),
    Member::method("scrollIntoViewIfNeeded", 0, |call| reveal(call, [None; 2])),
    Member::accessor("scrollLeft", position::<0>, |call| {
        move_to(call, this(call)?, [Some(call.number(0)?), None], false)
    }),
    Member::method("scrollTo", 0, |call| scroll(call, this(call)?, false)),
    Member::accessor("scrollTop", position::<1>, |call| {
        move_to(call, this(call)?, [None, Some(call.number(0)?)], false)
    }),
    Member::getter("scrollWidth", |call| metric(call, |it| it.scroll.width)),
];

pub const OF_HTML_ELEMENT: &[Member] = &[
    Member::accessor(
        "innerText",
        |call| read(call, Dom::inner_text),
        |call| {
            let text = string_or_empty(call, 0)?;
            update(call, |dom, element| dom.set_inner_text(element, &text))
        },
    ),
    Member::accessor(
        "outerText",
        |call| read(call, Dom::inner_text),
        |call| {
            let text = string_or_empty(call, 0)?;
            write(call, |dom, element| dom.set_outer_text(element, &text))
        },
    ),
    Member::getter("offsetHeight", |call| metric(call, |it| it.offset.height)),
    Member::getter("offsetLeft", |call| metric(call, |it| it.offset.x)),
    Member::getter("offsetParent", |call| read(call, Dom::offset_parent)),
    Member::getter("offsetTop", |call| metric(call, |it| it.offset.y)),
    Member::getter("offsetWidth", |call| metric(call, |it| it.offset.width)),
];

pub const OF_DOCUMENT: &[Member] = &[
    Member::getter("fonts", |call| crate::singleton::singleton(call.ctx(), &super::fonts::FONT_FACE_SET)),
    Member::getter("scrollingElement", |call| read(call, Dom::scrolling_element)),
];

pub const OF_ROOT: &[Member] = &[
    Member::method("elementFromPoint", 2, |call| elements_at(call)?.first().copied().output(call.ctx())),
    Member::method("elementsFromPoint", 2, |call| elements_at(call)?.output(call.ctx())),
];

pub const OF_RANGE: &[Member] = &[
    Member::method("getBoundingClientRect", 0, |call| {
        range_rects(call)?.into_iter().reduce(Rect::union).unwrap_or_default().output(call.ctx())
    }),
    Member::method("getClientRects", 0, |call| Rects(range_rects(call)?).output(call.ctx())),
];

fn metric<'js>(call: &Call<'js>, pick: fn(Metrics) -> f64) -> Result<Value<'js>> {
    read(call, |dom, element| pick(dom.metrics(element)).round())
}

fn position<'js, const AXIS: usize>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, element| dom.scroll_position(dom.scroller(element))[AXIS])
}

fn range_rects(call: &Call<'_>) -> Result<Vec<Rect>> {
    Ok(Agent::of(call.ctx()).dom().range_rects(&*call.this_as::<Range>()?))
}

fn check_visibility<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let options = Arg::of(call, 0).dictionary("CheckVisibilityOptions")?;
    let asks_opacity = options.flag("checkOpacity")? || options.flag("opacityProperty")?;
    let asks_visibility = options.flag("checkVisibilityCSS")? || options.flag("visibilityProperty")?;
    read(call, |dom, element| {
        let is_clear = |it| dom.computed_value(it, "", "opacity").as_deref() == Some("0");
        (if asks_visibility { dom.is_visible(element) } else { dom.is_rendered(element) })
            && !(asks_opacity && std::iter::successors(Some(element), |&it| dom.flat_parent(it)).any(is_clear))
    })
}

fn elements_at(call: &Call<'_>) -> Result<Vec<NodeId>> {
    let (root, x, y, agent) = (this(call)?, call.number(0)?, call.number(1)?, Agent::of(call.ctx()));
    if !x.is_finite() || !y.is_finite() {
        return Err(call.type_error("The provided double value is non-finite."));
    }
    let dom = agent.dom();
    let trees: Vec<_> = dom.composed_lineage(root).filter(|&it| dom.parent(it).is_none()).collect();
    let retarget = |node| {
        std::iter::successors(Some(node), |&it| dom.host(dom.root(it))).find(|&it| trees.contains(&dom.root(it)))
    };
    let mut found: Vec<_> = dom.elements_at(dom.document_of(root), x, y).into_iter().filter_map(retarget).collect();
    found.dedup();
    Ok(found)
}

pub(super) fn scroll<'js>(call: &Call<'js>, node: NodeId, is_relative: bool) -> Result<Value<'js>> {
    if call.args().len() > 1 {
        return move_to(call, node, [Some(call.number(0)?), Some(call.number(1)?)], is_relative);
    }
    let options = Arg::of(call, 0).dictionary("ScrollToOptions")?;
    let number = |name| options.value(name)?.map(|it| to_number(&it)).transpose();
    move_to(call, node, [number("left")?, number("top")?], is_relative)
}

fn move_to<'js>(call: &Call<'js>, node: NodeId, given: [Option<f64>; 2], is_relative: bool) -> Result<Value<'js>> {
    let agent = Agent::of(call.ctx());
    let scroller = agent.dom().scroller(node);
    let old = agent.dom().scroll_position(scroller);
    let wanted = [0, 1].map(|axis| {
        let start = if is_relative { old[axis] } else { 0.0 };
        given[axis].map_or(old[axis], |it| if it.is_finite() { start + it } else { start })
    });
    if agent.dom_mut().scroll_to(scroller, wanted) {
        frame::note_scrolled(call.ctx(), scroller);
    }
    call.undefined()
}

fn alignment(call: &Call<'_>) -> Result<[Option<f64>; 2]> {
    if !call.arg(0).is_object() {
        return Ok([None, Some(if call.arg(0).as_bool() == Some(false) { 1.0 } else { 0.0 })]);
    }
    let options = Arg::of(call, 0).dictionary("ScrollIntoViewOptions")?;
    let places = ["start", "center", "end", "nearest"];
    let align = |name, default| {
        let place = options.one_of(name, "ScrollLogicalPosition", &places)?.unwrap_or(default);
        Result::Ok(places[..3].iter().position(|it| *it == place).map(|it| it as f64 / 2.0))
    };
    Ok([align("inline", "nearest")?, align("block", "start")?])
}

fn reveal<'js>(call: &Call<'js>, align: [Option<f64>; 2]) -> Result<Value<'js>> {
    let moved = Agent::of(call.ctx()).dom_mut().scroll_into_view(this(call)?, align);
    moved.into_iter().for_each(|it| frame::note_scrolled(call.ctx(), it));
    call.undefined()
}

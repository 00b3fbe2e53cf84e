//! `IntersectionObserver` and `ResizeObserver`, which report at a frame.

use super::{document, frame, record, slot};
use crate::dom::native::{Output, throw, typed_arg};
use crate::dom::{Agent, ELEMENT, node_of};
use crate::idl::Arg;
use crate::report::call_and_report;
use extsim_dom::style::Rect;
use extsim_dom::{DomError, NodeId, Pin};
use extsim_realm::{Call, Host as Instance, Interface, Kept, Member, state, to_number};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

type LastReport = Cell<Option<[f64; 2]>>;

/// Slot 0 has the callback, and slot 1 the root.
#[derive(Default)]
struct Observer {
    targets: RefCell<Vec<(Pin, LastReport)>>,
    /// Only an intersection observer has any.
    thresholds: Vec<f64>,
    /// For each side, a number and whether it is a percentage.
    margin: [(f64, bool); 4],
}

/// The observers that have targets.
#[derive(Default)]
pub(super) struct Active {
    all: RefCell<Vec<(Rc<Observer>, Kept)>>,
    is_watching: Cell<bool>,
}

impl Active {
    pub fn is_empty(&self) -> bool {
        self.all.borrow().is_empty()
    }
}

const OBSERVING: &[Member] = &[
    Member::method("disconnect", 0, |call| stop(call, None)),
    Member::method("observe", 1, observe),
    Member::method("unobserve", 1, |call| stop(call, Some(typed_arg(call, 0, &ELEMENT)?))),
];

pub static INTERSECTION_OBSERVER: Interface = Interface::new("IntersectionObserver")
    .constructor(1, construct_intersection)
    .members(&[
        Member::getter("root", slot::<1>),
        Member::getter("rootMargin", |call| {
            call.returns(
                call.this_as::<Observer>()?
                    .margin
                    .map(|(size, is_part)| format!("{size}{}", if is_part { "%" } else { "px" }))
                    .join(" "),
            )
        }),
        Member::getter("thresholds", |call| call.returns(call.this_as::<Observer>()?.thresholds.clone())),
        // Entries are delivered as soon as they are made, so none ever waits.
        Member::method("takeRecords", 0, |call| call.returns(Vec::<Value>::new())),
    ])
    .mixins(&[OBSERVING]);

pub static RESIZE_OBSERVER: Interface = Interface::new("ResizeObserver")
    .constructor(1, |call| construct(call, Observer::default(), call.null()?))
    .members(OBSERVING);

pub static INTERSECTION_ENTRY: Interface = Interface::new("IntersectionObserverEntry").members(&[
    Member::getter("target", slot::<0>),
    Member::getter("time", slot::<1>),
    Member::getter("rootBounds", slot::<2>),
    Member::getter("boundingClientRect", slot::<3>),
    Member::getter("intersectionRect", slot::<4>),
    Member::getter("isIntersecting", slot::<5>),
    Member::getter("intersectionRatio", slot::<6>),
]);

pub static RESIZE_ENTRY: Interface = Interface::new("ResizeObserverEntry").members(&[
    Member::getter("target", slot::<0>),
    Member::getter("contentRect", slot::<1>),
    Member::getter("contentBoxSize", slot::<2>),
    Member::getter("devicePixelContentBoxSize", slot::<2>),
    Member::getter("borderBoxSize", slot::<3>),
]);

static SIZE: Interface = Interface::new("ResizeObserverSize")
    .members(&[Member::getter("inlineSize", slot::<0>), Member::getter("blockSize", slot::<1>)]);

fn construct<'js>(call: &Call<'js>, observer: Observer, root: Value<'js>) -> Result<Value<'js>> {
    let (callback, made) = (call.callback(0)?, call.construct_host(Rc::new(observer))?);
    made.set_slot(0, callback);
    made.set_slot(1, root);
    Ok(made.into_value())
}

fn construct_intersection<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let options = Arg::of(call, 1).dictionary("IntersectionObserverInit")?;
    let text = options.string("rootMargin")?.filter(|it| !it.trim().is_empty()).unwrap_or("0px".into());
    let side = |it: &str| {
        Some((
            it.strip_suffix("px").or(it.strip_suffix('%')).or((it == "0").then_some(it))?.parse().ok()?,
            it.ends_with('%'),
        ))
    };
    let margin = match text.split_whitespace().map(side).collect::<Option<Vec<(f64, bool)>>>().unwrap_or_default()[..] {
        [all] => [all; 4],
        [top, right] => [top, right, top, right],
        [top, right, bottom] => [top, right, bottom, right],
        [top, right, bottom, left] => [top, right, bottom, left],
        _ => {
            return Err(throw(
                call,
                DomError::new("SyntaxError", "rootMargin must be specified in pixels or percent."),
            ));
        }
    };
    let given: Vec<Value> =
        options.value("threshold")?.map_or(Ok(Vec::new()), |it| if it.is_array() { it.get() } else { Ok(vec![it]) })?;
    let mut thresholds =
        if given.is_empty() { vec![0.0] } else { given.iter().map(to_number).collect::<Result<_>>()? };
    if thresholds.iter().any(|it| !(0.0..=1.0).contains(it)) {
        let message = call.failed("Threshold values must be numbers between 0 and 1");
        return Err(extsim_realm::throw(call.ctx(), extsim_realm::ErrorKind::Range, &message));
    }
    thresholds.sort_by(f64::total_cmp);
    construct(
        call,
        Observer { thresholds, margin, ..Observer::default() },
        options.value("root")?.map_or_else(|| call.null(), Ok)?,
    )
}

fn observe<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, target, observer) = (call.ctx(), typed_arg(call, 0, &ELEMENT)?, call.this_as::<Observer>()?);
    let (active, mut targets) = (state::<Active>(ctx), observer.targets.borrow_mut());
    if targets.is_empty() {
        active.all.borrow_mut().push((observer.clone(), Kept::new(ctx, call.this().clone())));
    }
    if targets.iter().all(|it| it.0.node() != target) {
        targets.push((Agent::of(ctx).dom_mut().pin(target), Cell::new(None)));
    }
    if !active.is_watching.replace(true) {
        frame::watch(ctx);
    }
    frame::schedule(ctx);
    call.undefined()
}

fn stop<'js>(call: &Call<'js>, target: Option<NodeId>) -> Result<Value<'js>> {
    call.this_as::<Observer>()?.targets.borrow_mut().retain(|it| target.is_some_and(|target| it.0.node() != target));
    state::<Active>(call.ctx()).all.borrow_mut().retain(|it| !it.0.targets.borrow().is_empty());
    call.undefined()
}

pub(super) fn deliver(ctx: &Ctx<'_>) -> Result<()> {
    let mut all = state::<Active>(ctx).all.borrow().clone();
    all.sort_by_key(|it| !it.0.thresholds.is_empty());
    for (observer, wrapper) in all {
        let Some(wrapper) = Instance::of(&wrapper.value(ctx)?) else { continue };
        let (root, mut entries) = (node_of(&wrapper.slot(1)).unwrap_or_else(|| document(ctx)), Vec::new());
        for (target, last) in observer.targets.borrow().iter() {
            let is_resize = observer.thresholds.is_empty();
            entries.extend(if is_resize {
                resized(ctx, target.node(), last)
            } else {
                crossed(ctx, &observer, root, target.node(), last)
            }?);
        }
        if !entries.is_empty() {
            let this = wrapper.clone().into_value();
            call_and_report(&wrapper.slot(0).get()?, this.clone(), vec![entries.into_js(ctx)?, this]);
        }
    }
    Ok(())
}

fn resized<'js>(ctx: &Ctx<'js>, target: NodeId, last: &Cell<Option<[f64; 2]>>) -> Result<Option<Value<'js>>> {
    let metrics = Agent::of(ctx).dom().metrics(target);
    let now = Some([metrics.content.width, metrics.content.height]);
    if last.replace(now) == now {
        return Ok(None);
    }
    let size = |it: Rect| vec![record(ctx, &SIZE, vec![it.width.into_js(ctx)?, it.height.into_js(ctx)?])?].into_js(ctx);
    record(
        ctx,
        &RESIZE_ENTRY,
        vec![target.output(ctx)?, metrics.content.output(ctx)?, size(metrics.content)?, size(metrics.offset)?],
    )
    .map(Some)
}

fn crossed<'js>(
    ctx: &Ctx<'js>,
    observer: &Observer,
    root: NodeId,
    target: NodeId,
    last: &Cell<Option<[f64; 2]>>,
) -> Result<Option<Value<'js>>> {
    let agent = Agent::of(ctx);
    let (own, port) =
        (agent.dom().client_rect(target).unwrap_or_default(), agent.dom().scrollport(root).unwrap_or_default());
    let bounds = port.inset(std::array::from_fn(|side| match observer.margin[side] {
        (size, true) => -size * [port.height, port.width][side % 2] / 100.0,
        (size, false) => -size,
    }));
    let shared = agent.dom().clipped_rect(target, root).and_then(|it| it.intersection(bounds));
    let ratio = shared.map_or(0.0, |it| it.width * it.height / (own.width * own.height));
    let passed = observer.thresholds.iter().filter(|&&it| shared.is_some() && it <= ratio).count();
    let now = Some([passed as f64, 0.0]);
    if last.replace(now) == now {
        return Ok(None);
    }
    let [bounds, own, shared] = [bounds, own, shared.unwrap_or_default()].map(|it| it.output(ctx));
    let time = crate::performance::now(ctx).into_js(ctx)?;
    record(
        ctx,
        &INTERSECTION_ENTRY,
        vec![target.output(ctx)?, time, bounds?, own?, shared?, (passed > 0).into_js(ctx)?, ratio.into_js(ctx)?],
    )
    .map(Some)
}

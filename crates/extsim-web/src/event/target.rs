//! `EventTarget`: the listeners of an object.
//!
//! An interface that inherits from it may have any payload, but leaves slot 0 alone.

use super::handlers::{notice, notice_on};
use super::listeners::{Listeners, Options};
use super::{EVENT, EventData, Spot, dispatch};
use crate::abort::ABORT_SIGNAL;
use crate::dom::{Agent, NODE, node_of, wrap};
use crate::exception::dom_exception;
use crate::page::frames::window_of;
use crate::page::{Page, WINDOW};
use crate::scope::Scope;
use crate::surface;
use extsim_dom::NodeId;
use extsim_package::World;
use extsim_realm::{Call, Host as Instance, Interface, Member, to_boolean};
use rquickjs::{Ctx, Result, Value};
use std::rc::Rc;

pub static EVENT_TARGET: Interface = Interface::new("EventTarget")
    .constructor(0, |call| call.construct(Rc::new(())))
    .members(&[
        Member::method("addEventListener", 2, add_event_listener),
        Member::method("dispatchEvent", 1, dispatch_event),
        Member::method("removeEventListener", 2, remove_event_listener),
    ])
    .finish(surface::complete);

/// Where an event may be sent.
#[derive(Clone)]
pub(crate) enum Target<'js> {
    Node(NodeId),
    /// With its document.
    Window(NodeId),
    /// One that only its own world has.
    Object(Instance<'js>),
}

impl From<NodeId> for Target<'_> {
    fn from(node: NodeId) -> Self {
        Target::Node(node)
    }
}

impl From<&Page> for Target<'_> {
    fn from(page: &Page) -> Self {
        Target::Window(page.document())
    }
}

impl<'js> From<&Instance<'js>> for Target<'js> {
    fn from(object: &Instance<'js>) -> Self {
        if object.is(&NODE) {
            return Target::Node(node_of(object.object()).expect("it is a node's wrapper"));
        }
        let ctx = object.object().ctx();
        let has_it =
            |page: &Page| window_in(ctx, page, Scope::of(ctx).world()).is_some_and(|it| it.object() == object.object());
        let page = object.is(&WINDOW).then(|| Agent::of(ctx).pages().into_iter().find(has_it)).flatten();
        page.map_or_else(|| Target::Object(object.clone()), |page| Target::from(&page))
    }
}

pub(super) fn realm_in<'js>(ctx: &Ctx<'js>, page: &Page, world: World) -> Option<Ctx<'js>> {
    page.existing_world(world)?.realm().ctx(ctx)
}

pub(super) fn window_in<'js>(ctx: &Ctx<'js>, page: &Page, world: World) -> Option<Instance<'js>> {
    Instance::of(&realm_in(ctx, page, world)?.globals())
}

/// A node or a window, as the world of `ctx` has it.
pub(super) fn spot_value<'js>(ctx: &Ctx<'js>, spot: Spot) -> Result<Value<'js>> {
    match spot {
        Spot::Node(node) => wrap(ctx, node).map(Instance::into_value),
        Spot::Window(document) => window_of(ctx, Agent::of(ctx).page_of(document).map(|page| page.frame().clone())),
    }
}

/// The objects that stand for `spot` in the worlds that listen there for `kind`. Each has its own world's context.
pub(super) fn faces<'js>(ctx: &Ctx<'js>, spot: Spot, kind: &str) -> Vec<Instance<'js>> {
    notice(ctx, spot, kind);
    let agent = Agent::of(ctx);
    match spot {
        Spot::Window(document) => {
            let Some(page) = agent.page_of(document) else { return Vec::new() };
            page.worlds()
                .into_iter()
                .filter_map(|world| window_in(ctx, &page, world))
                .filter(|it| is_heard(it, kind))
                .collect()
        }
        Spot::Node(node) => {
            let listening = agent.wrappers_of(ctx, node).into_iter().filter(|(_, wrapper)| is_heard(wrapper, kind));
            let rebind = |(world, _)| {
                let pages = agent.page_of(node).into_iter().chain(Page::of(ctx)).chain(agent.pages());
                wrap(&pages.filter_map(|page| realm_in(ctx, &page, world)).next()?, node).ok()
            };
            listening.filter_map(rebind).collect()
        }
    }
}

/// So that scrolling need not wait, a page as a whole cannot cancel it unless it asks to.
fn is_passive_by_default(target: &Instance<'_>, kind: &str) -> bool {
    matches!(kind, "mousewheel" | "touchmove" | "touchstart" | "wheel")
        && match Target::from(target) {
            Target::Node(node) => {
                let agent = Agent::of(target.object().ctx());
                let (dom, document) = (agent.dom(), agent.dom().document_of(node));
                [Some(document), dom.document_element(document), dom.body(document)].contains(&Some(node))
            }
            Target::Window(_) => true,
            Target::Object(_) => false,
        }
}

/// Whether `target` has a listener for this kind of event.
pub fn is_heard(target: &Instance<'_>, kind: &str) -> bool {
    Listeners::of(target).is_some_and(|listeners| listeners.find(kind, |_, _| true).is_some())
}

fn callback_argument<'js>(call: &Call<'js>) -> Result<Option<Value<'js>>> {
    match call.arg(1) {
        callback if callback.is_object() => Ok(Some(callback)),
        nothing if nothing.is_null() || nothing.is_undefined() => Ok(None),
        _ => Err(call.type_error("parameter 2 is not of type 'Object'.")),
    }
}

/// A member of the third argument, which may also be a bare `capture` flag.
fn option<'js>(call: &Call<'js>, name: &str) -> Result<Value<'js>> {
    match call.arg(2).as_object() {
        Some(options) => options.get(name),
        None if name == "capture" => Ok(call.arg(2)),
        None => call.undefined(),
    }
}

fn add_event_listener<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (target, kind, callback) = (call.host()?, call.string(0)?, callback_argument(call)?);
    let flag = |name| option(call, name).map(|value| to_boolean(&value));
    let (capture, once, passive) = (flag("capture")?, flag("once")?, option(call, "passive")?);
    let passive = if passive.is_undefined() { is_passive_by_default(&target, &kind) } else { to_boolean(&passive) };
    let options = Options { capture, once, passive, is_handler: false };
    let given_signal = option(call, "signal")?;
    let signal = Instance::of(&given_signal).filter(|signal| signal.is(&ABORT_SIGNAL));
    if signal.is_none() && !given_signal.is_undefined() {
        return Err(call.type_error(
            "Failed to read the 'signal' property from 'AddEventListenerOptions': Failed to convert value to \
             'AbortSignal'.",
        ));
    }
    notice_on(&target, &kind);
    let listeners = Listeners::ensure(&target)?;
    if let Some(callback) = callback.filter(|it| listeners.find_listener(&kind, it, options.capture).is_none()) {
        let author = crate::page::Page::of(crate::page::frames::caller(call)).map(|page| page.downgrade());
        listeners.add(&kind, options, callback, signal, author);
        surface::warn_if_never_fired(&target, &kind);
    }
    call.undefined()
}

fn remove_event_listener<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (kind, callback, capture) = (call.string(0)?, callback_argument(call)?, to_boolean(&option(call, "capture")?));
    if let Some((listeners, callback)) = Listeners::of(&call.host()?).zip(callback)
        && let Some(listener) = listeners.find_listener(&kind, &callback, capture)
    {
        listeners.remove(&kind, &listener);
    }
    call.undefined()
}

fn dispatch_event<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (target, event) = (call.host()?, call.instance(0, &EVENT)?);
    let data = EventData::of(&event);
    let refusal = match (data.is_initialized.get(), data.is_dispatching.get()) {
        (false, _) => "The event provided is uninitialized.",
        (_, true) => "The event is already being dispatched.",
        _ => {
            data.trusted.set(false);
            return call.returns(dispatch(&target, &event)?);
        }
    };
    Err(dom_exception(call.ctx(), "InvalidStateError", &call.failed(refusal)))
}

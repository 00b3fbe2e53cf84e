//! `Event`: what every class of event has.

use super::target::spot_value;
use super::{EventData, Init, OBJECT_TARGET, Phase, Spot};
use crate::dom::Agent;
use crate::idl::{Arg, Dictionary};
use crate::scope::Scope;
use extsim_realm::{Call, Host as Instance, Interface, Kept, Member, function, state};
use rquickjs::object::{AsProperty, PropertyFlags};
use rquickjs::{Ctx, Result, Value, qjs};
use std::cell::RefCell;
use std::rc::Rc;

pub static EVENT: Interface =
    Interface::new("Event").constructor(1, |call| Ok(construct(call, "EventInit")?.0.into_value())).members(&[
        Member::getter("type", |call| call.returns(this(call)?.kind.borrow().as_str())),
        Member::getter("target", target),
        Member::getter("srcElement", target),
        Member::getter("currentTarget", current_target),
        Member::getter("eventPhase", |call| call.returns(this(call)?.phase.get() as u8)),
        Member::getter("bubbles", |call| call.returns(this(call)?.init.get().bubbles)),
        Member::getter("cancelable", |call| call.returns(this(call)?.init.get().cancelable)),
        Member::getter("composed", |call| call.returns(this(call)?.init.get().composed)),
        Member::getter("defaultPrevented", |call| call.returns(this(call)?.cancelled.get())),
        Member::getter("timeStamp", |call| call.returns(this(call)?.time_stamp)),
        Member::accessor(
            "returnValue",
            |call| call.returns(!this(call)?.cancelled.get()),
            |call| if call.boolean(0) { call.undefined() } else { prevent_default(call) },
        ),
        Member::accessor(
            "cancelBubble",
            |call| call.returns(this(call)?.stopped.get()),
            |call| if call.boolean(0) { stop_propagation(call) } else { call.undefined() },
        ),
        Member::constant("NONE", 0.0),
        Member::constant("CAPTURING_PHASE", 1.0),
        Member::constant("AT_TARGET", 2.0),
        Member::constant("BUBBLING_PHASE", 3.0),
        Member::method("composedPath", 0, composed_path),
        Member::method("initEvent", 1, |call| super::legacy::initialize(call, &[])),
        Member::method("preventDefault", 0, prevent_default),
        Member::method("stopPropagation", 0, stop_propagation),
        Member::method("stopImmediatePropagation", 0, |call| {
            this(call)?.stopped_at_once.set(true);
            stop_propagation(call)
        }),
    ]);

pub(super) fn this(call: &Call<'_>) -> Result<Rc<EventData>> {
    call.this_as()
}

pub(super) fn target<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    match (this(call)?.target.get(), call.host()?.slot(OBJECT_TARGET)) {
        (Some(spot), _) => spot_value(call.ctx(), spot),
        (None, object) if object.is_object() => Ok(object),
        _ => call.null(),
    }
}

fn current_target<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let data = this(call)?;
    let current = data.route.borrow().current;
    match current {
        _ if data.phase.get() == Phase::None => call.null(),
        Some(spot) => spot_value(call.ctx(), spot),
        None => Ok(call.host()?.slot(super::CURRENT_OBJECT)),
    }
}

fn prevent_default<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    this(call)?.cancel();
    call.undefined()
}

fn stop_propagation<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    this(call)?.stopped.set(true);
    call.undefined()
}

fn composed_path<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let data = this(call)?;
    let route = data.route.borrow();
    let Some(Spot::Node(viewer) | Spot::Window(viewer)) = route.current else {
        return call.returns(Some(current_target(call)?).into_iter().filter(Value::is_object).collect::<Vec<_>>());
    };
    let agent = Agent::of(call.ctx());
    let has_shadows = route.steps.iter().any(|step| agent.dom().host(step.node).is_some());
    let seen = route.steps.iter().filter(|step| !has_shadows || !agent.dom().is_hidden_from(step.node, viewer));
    let spots = seen.map(|step| Spot::Node(step.node)).chain(route.window.map(Spot::Window));
    call.returns(spots.map(|spot| spot_value(call.ctx(), spot)).collect::<Result<Vec<_>>>()?)
}

#[derive(Default)]
struct TrustGetter(RefCell<Option<Kept>>);

/// An enumerable getter that cannot be removed.
struct Unforgeable<'js>(Value<'js>);

impl<'js> AsProperty<'js, ()> for Unforgeable<'js> {
    fn config(self, ctx: &Ctx<'js>) -> Result<(PropertyFlags, Value<'js>, Value<'js>, Value<'js>)> {
        let flags = qjs::JS_PROP_HAS_GET | qjs::JS_PROP_HAS_ENUMERABLE | qjs::JS_PROP_ENUMERABLE;
        Ok((flags as _, Value::new_undefined(ctx.clone()), self.0, Value::new_undefined(ctx.clone())))
    }
}

/// Makes a new object the wrapper of its event in its world.
pub(super) fn enlist(event: Instance<'_>) -> Result<Instance<'_>> {
    let ctx = event.object().ctx();
    let getter = state::<TrustGetter>(ctx);
    let known = getter.0.borrow().clone();
    let is_trusted = match known {
        Some(known) => known.value(ctx)?,
        None => {
            let made = function(ctx, "get isTrusted", 0, |call| call.returns(this(call)?.trusted.get()))?;
            getter.0.replace(Some(Kept::new(ctx, made.clone())));
            made.into_value()
        }
    };
    event.object().prop("isTrusted", Unforgeable(is_trusted))?;
    EventData::of(&event).wrappers.borrow_mut().push((Scope::of(ctx).world(), event.downgrade()));
    Ok(event)
}

/// The part of a constructor that every kind of event shares. It also gives the rest of the init dictionary.
pub fn construct<'a, 'js>(
    call: &'a Call<'js>,
    dictionary: &'static str,
) -> Result<(Instance<'js>, Dictionary<'a, 'js>)> {
    construct_as(call, &EVENT, dictionary)
}

/// As [`construct`], for an event that other worlds see as an `interface`.
pub(super) fn construct_as<'a, 'js>(
    call: &'a Call<'js>,
    interface: &'static Interface,
    dictionary: &'static str,
) -> Result<(Instance<'js>, Dictionary<'a, 'js>)> {
    let (kind, given) = (call.string(0)?, Arg::of(call, 1).dictionary(dictionary)?);
    let init = Init {
        bubbles: given.flag("bubbles")?,
        cancelable: given.flag("cancelable")?,
        composed: given.flag("composed")?,
    };
    Ok((enlist(call.construct_host(EventData::new(call.ctx(), interface, kind, init, false))?)?, given))
}

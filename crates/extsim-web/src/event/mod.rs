//! Events, their targets and their dispatch.

mod dispatch;
mod kinds;
mod target;

pub use dispatch::{dispatch_along, fire};
pub use kinds::{CUSTOM_EVENT, ERROR_EVENT, PROMISE_REJECTION_EVENT, fire_uncaught};
pub use target::{EVENT_TARGET, get_handler, is_heard, set_handler};

use crate::idl::{Arg, Dictionary};
use crate::performance;
use extsim_realm::{Attributes, Call, Host as Instance, Interface, Member, define};
use rquickjs::{Ctx, Result, Value};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const TARGET: usize = 0;
const CURRENT_TARGET: usize = 1;
const PATH: usize = 2;
/// The first slot that a kind of event may use for its own fields.
const FIELDS: usize = 3;

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    None,
    Capturing,
    AtTarget,
    Bubbling,
}

#[derive(Clone, Copy, Default)]
pub struct Init {
    pub bubbles: bool,
    pub cancelable: bool,
    pub composed: bool,
}

/// The payload of every kind of event.
#[derive(Default)]
pub struct EventData {
    kind: RefCell<String>,
    init: Cell<Init>,
    time_stamp: f64,
    pub trusted: bool,
    phase: Cell<Phase>,
    cancelled: Cell<bool>,
    stopped: Cell<bool>,
    stopped_at_once: Cell<bool>,
    in_passive_listener: Cell<bool>,
}

impl EventData {
    fn of(event: &Instance<'_>) -> Rc<EventData> {
        event.payload().expect("every kind of event has this payload")
    }

    fn cancel(&self) {
        if self.init.get().cancelable && !self.in_passive_listener.get() {
            self.cancelled.set(true);
        }
    }
}

pub static EVENT: Interface =
    Interface::new("Event").constructor(1, |call| Ok(construct(call, "EventInit")?.0.into_value())).members(&[
        Member::getter("type", |call| call.returns(this(call)?.kind.borrow().as_str())),
        Member::getter("target", |call| slot_or_null(call, TARGET)),
        Member::getter("srcElement", |call| slot_or_null(call, TARGET)),
        Member::getter("currentTarget", |call| slot_or_null(call, CURRENT_TARGET)),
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
        Member::method("initEvent", 1, |call| reinitialize(call).and_then(|_| call.undefined())),
        Member::method("preventDefault", 0, prevent_default),
        Member::method("stopPropagation", 0, stop_propagation),
        Member::method("stopImmediatePropagation", 0, |call| {
            this(call)?.stopped_at_once.set(true);
            stop_propagation(call)
        }),
    ]);

fn this(call: &Call<'_>) -> Result<Rc<EventData>> {
    call.this_as()
}

fn slot_or_null<'js>(call: &Call<'js>, slot: usize) -> Result<Value<'js>> {
    let value = call.host()?.slot(slot);
    if value.is_undefined() { call.null() } else { Ok(value) }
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
    let path = call.host()?.slot(PATH);
    call.returns(if path.is_array() { path.get::<Vec<Value>>()? } else { Vec::new() })
}

/// Says whether the event could be changed, which it cannot during its dispatch.
fn reinitialize(call: &Call<'_>) -> Result<bool> {
    let (data, kind) = (this(call)?, call.string(0)?);
    if data.phase.get() != Phase::None {
        return Ok(false);
    }
    data.kind.replace(kind);
    data.init.set(Init { bubbles: call.boolean(1), cancelable: call.boolean(2), ..data.init.get() });
    data.cancelled.set(false);
    data.stopped.set(false);
    data.stopped_at_once.set(false);
    call.host()?.set_slot(TARGET, call.undefined()?);
    Ok(true)
}

fn payload(ctx: &Ctx<'_>, kind: String, init: Init, trusted: bool) -> Rc<EventData> {
    let time_stamp = performance::now(ctx);
    Rc::new(EventData { kind: kind.into(), init: init.into(), time_stamp, trusted, ..EventData::default() })
}

fn with_trust(event: Instance<'_>) -> Result<Instance<'_>> {
    let trusted = Value::new_bool(event.object().ctx().clone(), EventData::of(&event).trusted);
    define(event.object(), "isTrusted", trusted, Attributes::CONSTANT)?;
    Ok(event)
}

/// The part of a constructor that every kind of event shares. It also gives the rest of the init dictionary.
pub fn construct<'a, 'js>(
    call: &'a Call<'js>,
    dictionary: &'static str,
) -> Result<(Instance<'js>, Dictionary<'a, 'js>)> {
    let (kind, given) = (call.string(0)?, Arg::of(call, 1).dictionary(dictionary)?);
    let init = Init {
        bubbles: given.flag("bubbles")?,
        cancelable: given.flag("cancelable")?,
        composed: given.flag("composed")?,
    };
    Ok((with_trust(call.construct_host(payload(call.ctx(), kind, init, false))?)?, given))
}

/// An event that the browser fires.
pub fn trusted<'js>(ctx: &Ctx<'js>, interface: &'static Interface, kind: &str, init: Init) -> Result<Instance<'js>> {
    with_trust(interface.create(ctx, payload(ctx, kind.into(), init, true))?)
}

//! `EventTarget`: the listeners of an object.
//!
//! An interface that inherits from it may have any payload, but leaves slot 0 alone.

use super::{EVENT, EventData, Phase, dispatch_along};
use crate::abort::{self, ABORT_SIGNAL};
use crate::exception::dom_exception;
use crate::{page, surface};
use extsim_realm::{Call, Host as Instance, Interface, Member, to_boolean};
use rquickjs::{Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

const LISTENERS: usize = 0;

pub static EVENT_TARGET: Interface = Interface::new("EventTarget")
    .constructor(0, |call| call.construct(Rc::new(())))
    .members(&[
        Member::method("addEventListener", 2, add_event_listener),
        Member::method("dispatchEvent", 1, dispatch_event),
        Member::method("removeEventListener", 2, remove_event_listener),
    ])
    .finish(surface::complete);

#[derive(Clone, Copy, Default)]
pub(super) struct Options {
    pub capture: bool,
    pub once: bool,
    pub passive: bool,
    /// Whether it is the value of an `on*` attribute.
    pub is_handler: bool,
}

pub(super) struct Listener {
    pub options: Options,
    /// Where its callback is. The next slot has its signal.
    slot: usize,
    removed: Cell<bool>,
}

#[derive(Default)]
struct Lists {
    by_kind: BTreeMap<String, Vec<Rc<Listener>>>,
    free_slots: Vec<usize>,
    slots_used: usize,
}

/// A target's listeners. The callbacks are in the slots of a hidden object, where the collector traces them.
pub(super) struct Listeners<'js> {
    values: Instance<'js>,
    lists: Rc<RefCell<Lists>>,
}

impl<'js> Listeners<'js> {
    pub fn of(target: &Instance<'js>) -> Option<Self> {
        let values = Instance::of(&target.slot(LISTENERS))?;
        Some(Listeners { lists: values.payload()?, values })
    }

    fn ensure(target: &Instance<'js>) -> Result<Self> {
        if let Some(listeners) = Listeners::of(target) {
            return Ok(listeners);
        }
        let lists = Rc::<RefCell<Lists>>::default();
        let values = EVENT_TARGET.create(target.object().ctx(), lists.clone())?;
        target.set_slot(LISTENERS, values.clone());
        Ok(Listeners { values, lists })
    }

    pub fn snapshot(&self, kind: &str) -> Vec<Rc<Listener>> {
        self.lists.borrow().by_kind.get(kind).cloned().unwrap_or_default()
    }

    /// `None` once the listener is removed, by a script or by its signal.
    pub fn callback(&self, kind: &str, listener: &Rc<Listener>) -> Option<Value<'js>> {
        if !listener.removed.get() && Instance::of(&self.values.slot(listener.slot + 1)).is_some_and(abort::is_aborted)
        {
            self.remove(kind, listener);
        }
        (!listener.removed.get()).then(|| self.values.slot(listener.slot))
    }

    fn find(&self, kind: &str, wanted: impl Fn(Options, Value<'js>) -> bool) -> Option<Rc<Listener>> {
        let mut all = self.snapshot(kind).into_iter();
        all.find(|listener| self.callback(kind, listener).is_some_and(|callback| wanted(listener.options, callback)))
    }

    fn find_listener(&self, kind: &str, callback: &Value<'js>, capture: bool) -> Option<Rc<Listener>> {
        self.find(kind, |options, known| !options.is_handler && options.capture == capture && known.strict_eq(callback))
    }

    fn add(&self, kind: &str, options: Options, callback: Value<'js>, signal: Option<Instance<'js>>) {
        let slot = {
            let mut lists = self.lists.borrow_mut();
            let slot = lists.free_slots.pop().unwrap_or_else(|| {
                lists.slots_used += 2;
                lists.slots_used - 2
            });
            let listener = Rc::new(Listener { options, slot, removed: Cell::new(false) });
            lists.by_kind.entry(kind.into()).or_default().push(listener);
            slot
        };
        self.values.set_slot(slot, callback);
        if let Some(signal) = signal {
            self.values.set_slot(slot + 1, signal);
        }
    }

    pub fn remove(&self, kind: &str, listener: &Rc<Listener>) {
        listener.removed.set(true);
        for slot in [listener.slot, listener.slot + 1] {
            self.values.set_slot(slot, Value::new_undefined(self.values.object().ctx().clone()));
        }
        let mut lists = self.lists.borrow_mut();
        lists.free_slots.push(listener.slot);
        if let Some(list) = lists.by_kind.get_mut(kind) {
            list.retain(|other| !Rc::ptr_eq(other, listener));
        }
    }
}

/// Whether `target` has a listener for this kind of event.
pub fn is_heard(target: &Instance<'_>, kind: &str) -> bool {
    Listeners::of(target).is_some_and(|listeners| listeners.find(kind, |_, _| true).is_some())
}

fn announce(target: &Instance<'_>, kind: &str) {
    page::note_listener(target, kind);
    surface::warn_if_never_fired(target, kind);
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
    let options =
        Options { capture: flag("capture")?, once: flag("once")?, passive: flag("passive")?, is_handler: false };
    let given_signal = option(call, "signal")?;
    let signal = Instance::of(&given_signal).filter(|signal| signal.is(&ABORT_SIGNAL));
    if signal.is_none() && !given_signal.is_undefined() {
        return Err(call.type_error(
            "Failed to read the 'signal' property from 'AddEventListenerOptions': Failed to convert value to \
             'AbortSignal'.",
        ));
    }
    let listeners = Listeners::ensure(&target)?;
    if let Some(callback) = callback.filter(|it| listeners.find_listener(&kind, it, options.capture).is_none()) {
        listeners.add(&kind, options, callback, signal);
        announce(&target, &kind);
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
    if data.phase.get() != Phase::None {
        let message = call.failed("The event is already being dispatched.");
        return Err(dom_exception(call.ctx(), "InvalidStateError", &message));
    }
    let kind = data.kind.borrow().clone();
    let path = page::event_path(&target, &kind)?;
    call.returns(dispatch_along(&target, &path, &event)?)
}

/// The getter of the attribute `on{kind}`.
pub fn get_handler<'js>(call: &Call<'js>, kind: &str) -> Result<Value<'js>> {
    let listeners = Listeners::of(&call.host()?);
    let handler = listeners.and_then(|all| all.callback(kind, &all.find(kind, |options, _| options.is_handler)?));
    handler.map_or_else(|| call.null(), Ok)
}

/// The setter of the attribute `on{kind}`. A handler that replaces another keeps its place among the listeners.
pub fn set_handler<'js>(call: &Call<'js>, kind: &str) -> Result<Value<'js>> {
    let (target, handler) = (call.host()?, call.arg(0));
    let listeners = Listeners::ensure(&target)?;
    match (listeners.find(kind, |options, _| options.is_handler), handler.is_object()) {
        (Some(listener), true) => listeners.values.set_slot(listener.slot, handler),
        (Some(listener), false) => listeners.remove(kind, &listener),
        (None, true) => {
            listeners.add(kind, Options { is_handler: true, ..Options::default() }, handler, None);
            announce(&target, kind);
        }
        (None, false) => {}
    }
    call.undefined()
}

//! The listeners that one world has on one target.

use super::EVENT_TARGET;
use crate::abort;
use crate::page::WeakPage;
use extsim_realm::Host as Instance;
use rquickjs::{Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

const LISTENERS: usize = 0;

thread_local! {
    /// How many listeners have been added. Only the order of its values matters, so simulations may share it.
    static ADDED: Cell<u64> = const { Cell::new(0) };
}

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
    /// Orders it among the listeners of all worlds.
    pub order: u64,
    /// Where its callback is. The next slot has its signal.
    slot: usize,
    /// The page whose script added it. It does not outlive that page, even on a target of another.
    author: Option<WeakPage>,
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

    pub fn ensure(target: &Instance<'js>) -> Result<Self> {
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

    /// `None` once the listener is removed, by a script, by its signal or with its page.
    pub fn callback(&self, kind: &str, listener: &Rc<Listener>) -> Option<Value<'js>> {
        let is_orphaned = listener.author.as_ref().is_some_and(|it| it.upgrade().is_none_or(|page| page.is_closed()));
        let is_aborted = || Instance::of(&self.values.slot(listener.slot + 1)).is_some_and(abort::is_aborted);
        if !listener.removed.get() && (is_orphaned || is_aborted()) {
            self.remove(kind, listener);
        }
        (!listener.removed.get()).then(|| self.values.slot(listener.slot))
    }

    pub fn find(&self, kind: &str, wanted: impl Fn(Options, Value<'js>) -> bool) -> Option<Rc<Listener>> {
        let mut all = self.snapshot(kind).into_iter();
        all.find(|listener| self.callback(kind, listener).is_some_and(|callback| wanted(listener.options, callback)))
    }

    pub fn find_listener(&self, kind: &str, callback: &Value<'js>, capture: bool) -> Option<Rc<Listener>> {
        self.find(kind, |options, known| !options.is_handler && options.capture == capture && known.strict_eq(callback))
    }

    pub fn add(
        &self,
        kind: &str,
        options: Options,
        callback: Value<'js>,
        signal: Option<Instance<'js>>,
        author: Option<WeakPage>,
    ) {
        let slot = {
            let mut lists = self.lists.borrow_mut();
            let slot = lists.free_slots.pop().unwrap_or_else(|| {
                lists.slots_used += 2;
                lists.slots_used - 2
            });
            let listener = Rc::new(Listener {
                options,
                order: ADDED.replace(ADDED.get() + 1),
                slot,
                author,
                removed: Cell::new(false),
            });
            lists.by_kind.entry(kind.into()).or_default().push(listener);
            slot
        };
        self.values.set_slot(slot, callback);
        if let Some(signal) = signal {
            self.values.set_slot(slot + 1, signal);
        }
    }

    pub fn replace(&self, listener: &Listener, callback: Value<'js>) {
        self.values.set_slot(listener.slot, callback);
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

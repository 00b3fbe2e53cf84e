use super::State;
use super::operation::Pending;
use crate::data::{Field, Value};
use crate::error::Origin;
use crate::{Error, Result};
use std::collections::BTreeMap;

/// Names an operation, a timer, an activation or a registration. No two things in one model share one.
pub type Id = u64;

type OnTimer = Box<dyn FnOnce(&mut State, &mut Context, Error) -> Result<()>>;

/// What every model has besides its own state: the time, its timers, its open operations and the effects to perform.
#[derive(Default)]
pub struct Context {
    now: u64,
    uuids: Vec<Value>,
    last_id: Id,
    effects: Vec<Value>,
    timers: BTreeMap<Id, (Error, OnTimer)>,
    pub(super) operations: BTreeMap<Id, Pending>,
}

impl Context {
    pub(super) fn enter(&mut self, now: &Value, uuids: &Value) {
        self.now = now.as_f64().unwrap_or_default() as u64;
        self.uuids = uuids.as_array().unwrap_or_default().to_vec();
    }

    pub(super) fn take_effects(&mut self) -> Vec<Value> {
        std::mem::take(&mut self.effects)
    }

    /// `runtime.now()` at the start of this call, or 0 in a model that has no runtime.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// Draws from `runtime.randomUUID()`.
    ///
    /// Call it once in an operation, **before changing any state**, and pass its error up: that makes JavaScript draw
    /// them and repeat the call.
    pub fn uuids(&mut self, count: usize) -> Result<Vec<String>> {
        if self.uuids.len() < count {
            return Err(Error { origin: Origin::NeedsUuids(count), ..Error::invalid("UUIDs are needed") });
        }
        self.uuids[..count].iter().map(|uuid| Ok(Field::new("runtime.randomUUID()", uuid).uuid()?.to_owned())).collect()
    }

    /// As [`Context::uuids`], for one.
    pub fn uuid(&mut self) -> Result<String> {
        Ok(self.uuids(1)?.remove(0))
    }

    pub fn next_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    /// Queues an effect for the handler that JavaScript gave to `model.on(name, handler)`. Effects are performed in
    /// order after the call has returned, even if it failed.
    pub fn emit(&mut self, name: &'static str, data: impl Into<Value>) {
        self.effects.push(Value::Array(vec![name.into(), data.into()]));
    }

    /// Sets a timer on the runtime. `fired` is given `reason`, or at once the runtime's error if it refuses the timer.
    pub fn set_timer(
        &mut self,
        delay_ms: u64,
        reason: Error,
        fired: impl FnOnce(&mut State, &mut Context, Error) -> Result<()> + 'static,
    ) -> Id {
        let id = self.next_id();
        self.timers.insert(id, (reason, Box::new(fired)));
        self.emit("setTimer", Value::array([id, delay_ms]));
        id
    }

    /// Does nothing if the timer has fired or been cleared.
    pub fn clear_timer(&mut self, id: Id) {
        if self.timers.remove(&id).is_some() {
            self.emit("clearTimer", id);
        }
    }

    pub fn timer_count(&self) -> usize {
        self.timers.len()
    }

    pub(super) fn fire_timer(&mut self, state: &mut State, id: Id, refusal: Option<Error>) -> Result<()> {
        let Some((reason, fired)) = self.timers.remove(&id) else { return Ok(()) };
        fired(state, self, refusal.unwrap_or(reason))
    }
}

//! `requestIdleCallback`. Code takes no virtual time, so a page is idle as soon as the tasks that are due have run.

use crate::{TaskSource, call_and_report, performance, queue_task};
use extsim_realm::{Call, Interface, Kept, Member, state};
use rquickjs::{Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::time::Duration;

/// The longest idle period. A callback that another has asked for waits for the next one.
const PERIOD: Duration = Duration::from_millis(50);
const FIRST_WAIT: Duration = Duration::from_millis(1);

/// When the period ends, on the clock of `performance.now`.
struct Deadline(f64);

pub static IDLE_DEADLINE: Interface = Interface::new("IdleDeadline").members(&[
    Member::getter("didTimeout", |call| call.returns(false)),
    Member::method("timeRemaining", 0, |call| {
        call.returns((call.this_as::<Deadline>()?.0 - performance::now(call.ctx())).max(0.0))
    }),
]);

#[derive(Default)]
struct Idle {
    last_id: Cell<i32>,
    waiting: RefCell<BTreeSet<i32>>,
    is_running: Cell<bool>,
}

pub fn request<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (callback, idle) = (Kept::new(call.ctx(), call.callback(0)?), state::<Idle>(call.ctx()));
    let id = idle.last_id.get().checked_add(1).unwrap_or(1);
    idle.last_id.set(id);
    idle.waiting.borrow_mut().insert(id);
    let wait = if idle.is_running.get() { PERIOD } else { FIRST_WAIT };
    queue_task(call.ctx(), TaskSource::Scheduler, wait, move |ctx| {
        if idle.waiting.borrow_mut().remove(&id) {
            let deadline = Deadline(performance::now(ctx) + PERIOD.as_millis() as f64);
            let (callback, deadline) = (callback.get(ctx)?, IDLE_DEADLINE.create(ctx, Rc::new(deadline))?);
            idle.is_running.set(true);
            call_and_report(&callback, Value::new_undefined(ctx.clone()), vec![deadline.into_value()]);
            idle.is_running.set(false);
        }
        Ok(())
    });
    call.returns(id)
}

pub fn cancel<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let id = call.int32(0)?;
    state::<Idle>(call.ctx()).waiting.borrow_mut().remove(&id);
    call.undefined()
}

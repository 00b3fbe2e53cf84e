//! `setTimeout`, `setInterval` and `queueMicrotask`.

use crate::host::{TaskSource, host, queue_task};
use crate::report::{call_and_report, report_exception};
use crate::scope::Scope;
use extsim_kernel::{Event, TimerId};
use extsim_realm::{Call, Kept, run_script, state};
use rquickjs::{Ctx, Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

/// Timers that are nested deeper than this wait for at least [`CLAMPED_DELAY`].
const MAX_FREE_NESTING: u32 = 6;
const CLAMPED_DELAY: Duration = Duration::from_millis(4);

#[derive(Default)]
struct Timers {
    last_id: Cell<i32>,
    /// The nesting level of the timer that is running, or 0.
    nesting: Cell<u32>,
    active: RefCell<BTreeMap<i32, TimerId>>,
}

struct Timer {
    id: i32,
    handler: Handler,
    delay: Duration,
    repeats: bool,
}

enum Handler {
    Function(Kept, Vec<Kept>),
    Code(String),
}

pub fn set_timeout<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    start(call, false)
}

pub fn set_interval<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    start(call, true)
}

/// Both `clearTimeout` and `clearInterval`.
pub fn clear<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let id = call.int32(0)?;
    let task = state::<Timers>(call.ctx()).active.borrow_mut().remove(&id);
    if let Some(task) = task {
        host(call.ctx()).cancel(task);
    }
    call.undefined()
}

pub fn queue_microtask<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    extsim_realm::queue_microtask(call.ctx(), &call.callback(0)?)?;
    call.undefined()
}

fn start<'js>(call: &Call<'js>, repeats: bool) -> Result<Value<'js>> {
    let ctx = call.ctx();
    let handler = if call.arg(0).is_function() {
        let extra = call.args().iter().skip(2).map(|value| Kept::new(ctx, value.clone()));
        Handler::Function(Kept::new(ctx, call.arg(0)), extra.collect())
    } else {
        Handler::Code(call.string(0)?)
    };
    let delay = Duration::from_millis(call.int32(1)?.max(repeats.into()) as u64);
    if let (Handler::Code(_), Some(refusal)) = (&handler, &Scope::of(ctx).eval_refusal) {
        host(ctx).log(Event::Warning { message: format!("A timer was refused: {}", refusal.trim_end()) });
        return call.returns(0);
    }
    let timers = state::<Timers>(ctx);
    let id = timers.last_id.get().checked_add(1).unwrap_or(1);
    timers.last_id.set(id);
    schedule(ctx, &timers, Rc::new(Timer { id, handler, delay, repeats }), timers.nesting.get());
    call.returns(id)
}

fn schedule(ctx: &Ctx<'_>, timers: &Timers, timer: Rc<Timer>, outer_nesting: u32) {
    let (id, nesting) = (timer.id, outer_nesting.saturating_add(1));
    let delay = if nesting > MAX_FREE_NESTING { timer.delay.max(CLAMPED_DELAY) } else { timer.delay };
    let task = queue_task(ctx, TaskSource::Timer, delay, move |ctx| fire(ctx, &timer, nesting));
    timers.active.borrow_mut().insert(id, task);
}

fn fire(ctx: &Ctx<'_>, timer: &Rc<Timer>, nesting: u32) -> Result<()> {
    let timers = state::<Timers>(ctx);
    if timers.active.borrow_mut().remove(&timer.id).is_none() {
        return Ok(());
    }
    // An interval keeps its beat however long its callback takes.
    if timer.repeats {
        schedule(ctx, &timers, timer.clone(), nesting);
    }
    timers.nesting.set(nesting);
    run(ctx, &timer.handler).unwrap_or_else(|error| report_exception(ctx, error));
    timers.nesting.set(0);
    Ok(())
}

fn run(ctx: &Ctx<'_>, handler: &Handler) -> Result<()> {
    match handler {
        Handler::Function(callback, args) => {
            let args = args.iter().map(|arg| arg.value(ctx)).collect::<Result<_>>()?;
            call_and_report(&callback.get(ctx)?, ctx.globals().into_value(), args);
            Ok(())
        }
        Handler::Code(source) => run_script(ctx, Scope::of(ctx).url().as_str(), source).map(drop),
    }
}

//! `setTimeout`, `setInterval` and `queueMicrotask`.

use crate::host::{TimerLabel, host};
use crate::promise::on_awaited;
use crate::report::{call_and_report, report_exception};
use crate::scope::{Policy, Scope};
use extsim_kernel::{Event, HazardKind, Location, TimerId};
use extsim_realm::{Call, Kept, caller_location, run_script, state};
use rquickjs::function::{Rest, This};
use rquickjs::{Ctx, Function, Result, Value};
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
    active: RefCell<BTreeMap<i32, (TimerId, Rc<Timer>)>>,
}

struct Timer {
    id: i32,
    handler: Handler,
    delay: Duration,
    repeats: bool,
    /// Where a service worker set it.
    location: Option<Location>,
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
    if let Some((task, _)) = task {
        host(call.ctx()).cancel(task);
    }
    call.undefined()
}

pub fn queue_microtask<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    extsim_realm::queue_microtask(call.ctx(), &call.callback(0)?)?;
    call.undefined()
}

/// Warns of each timer that is still pending, in a worker that is about to stop.
pub fn report_lost_timers(ctx: &Ctx<'_>) -> Result<()> {
    for (_, timer) in state::<Timers>(ctx).active.borrow().values() {
        let what = if timer.repeats { "setInterval will not fire again" } else { "setTimeout will never fire" };
        let what = format!("A timer was lost when the worker stopped: {what}");
        host(ctx).log(Event::hazard(HazardKind::LostTimer, &what, timer.location.as_ref()));
    }
    Ok(())
}

fn start<'js>(call: &Call<'js>, repeats: bool) -> Result<Value<'js>> {
    let ctx = call.ctx();
    let handler = if call.arg(0).is_function() {
        let extra = call.args().iter().skip(2).map(|value| Kept::new(ctx, value.clone()));
        Handler::Function(Kept::new(ctx, call.arg(0)), extra.collect())
    } else if is_strict(ctx) {
        return Err(call.type_error("The handler must be a function."));
    } else {
        Handler::Code(call.string(0)?)
    };
    let delay = if is_strict(ctx) { strict_delay(call)? } else { call.int32(1)?.max(repeats.into()) };
    let delay = Duration::from_millis(delay as u64);
    if let (Handler::Code(_), Some(refusal)) = (&handler, &Scope::of(ctx).eval_refusal) {
        host(ctx).log(Event::Warning { message: format!("A timer was refused: {}", refusal.trim_end()) });
        return call.returns(0);
    }
    let timers = state::<Timers>(ctx);
    let id = timers.last_id.get().checked_add(1).unwrap_or(1);
    timers.last_id.set(id);
    let location = Scope::of(ctx).is_service_worker().then(|| caller_location(ctx)).flatten();
    schedule(ctx, &timers, Rc::new(Timer { id, handler, delay, repeats, location }), timers.nesting.get());
    call.returns(id)
}

fn is_strict(ctx: &Ctx<'_>) -> bool {
    Scope::of(ctx).policy == Policy::Harness
}

fn strict_delay(call: &Call<'_>) -> Result<i32> {
    let delay = call.optional(1).map_or(Some(0.0), Value::as_number);
    let delay = delay.filter(|delay| delay.is_finite() && *delay <= i32::MAX.into());
    let refuse = || call.type_error(&format!("The delay must be a finite number up to {}.", i32::MAX));
    delay.map(|delay| delay.max(0.0) as i32).ok_or_else(refuse)
}

fn schedule(ctx: &Ctx<'_>, timers: &Timers, timer: Rc<Timer>, outer_nesting: u32) {
    let (id, nesting) = (timer.id, outer_nesting.saturating_add(1));
    let is_clamped = nesting > MAX_FREE_NESTING && !is_strict(ctx);
    let delay = if is_clamped { timer.delay.max(CLAMPED_DELAY) } else { timer.delay };
    let label = TimerLabel { id, delay, repeats: timer.repeats };
    let due = timer.clone();
    let task = host(ctx).queue_timer(label, Box::new(move |ctx| fire(ctx, &due, nesting)));
    timers.active.borrow_mut().insert(id, (task, timer));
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
    run(ctx, timer).unwrap_or_else(|error| report_exception(ctx, error));
    timers.nesting.set(0);
    Ok(())
}

fn run(ctx: &Ctx<'_>, timer: &Timer) -> Result<()> {
    match &timer.handler {
        Handler::Function(callback, args) => {
            let args = args.iter().map(|arg| arg.value(ctx)).collect::<Result<_>>()?;
            if is_strict(ctx) {
                return call_strictly(timer.id, &callback.get(ctx)?, args);
            }
            call_and_report(&callback.get(ctx)?, ctx.globals().into_value(), args);
            Ok(())
        }
        Handler::Code(source) => run_script(ctx, Scope::of(ctx).url().as_str(), source).map(drop),
    }
}

fn call_strictly<'js>(id: i32, callback: &Function<'js>, args: Vec<Value<'js>>) -> Result<()> {
    let ctx = callback.ctx();
    match callback.call::<_, Value>((This(ctx.globals()), Rest(args))) {
        Ok(result) if result.is_object() => on_awaited(result, move |ctx, settled| {
            if let Err(reason) = settled {
                host(ctx).timer_failed(id, reason);
            }
        })?,
        Ok(_) => {}
        Err(_) => host(ctx).timer_failed(id, ctx.catch()),
    }
    Ok(())
}

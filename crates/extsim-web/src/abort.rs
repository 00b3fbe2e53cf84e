//! `AbortController` and `AbortSignal`.

use crate::event::{self, EVENT_TARGET, get_handler, set_handler};
use crate::exception::new_dom_exception;
use crate::host::{TaskSource, queue_task};
use crate::idl::Arg;
use crate::report::report_exception;
use extsim_realm::{Call, Host as Instance, Interface, Kept, Member};
use rquickjs::{Ctx, Result, Value};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

/// A slot of a controller.
const SIGNAL: usize = 0;
/// A slot of a signal.
const REASON: usize = 1;

type Hook = Box<dyn for<'js> FnOnce(&Ctx<'js>, Value<'js>) -> Result<()>>;

#[derive(Default)]
struct Signal {
    aborted: Cell<bool>,
    hooks: RefCell<Vec<Hook>>,
    /// The signals of `AbortSignal.any` that follow this one.
    dependents: RefCell<Vec<Kept>>,
}

pub static ABORT_CONTROLLER: Interface = Interface::new("AbortController")
    .constructor(0, |call| {
        let controller = call.construct_host(Rc::new(()))?;
        controller.set_slot(SIGNAL, new_signal(call.ctx())?);
        Ok(controller.into_value())
    })
    .members(&[
        Member::getter("signal", |call| Ok(call.host()?.slot(SIGNAL))),
        Member::method("abort", 0, |call| {
            abort(call.host()?.slot(SIGNAL), given_reason(call)?)?;
            call.undefined()
        }),
    ]);

pub static ABORT_SIGNAL: Interface = Interface::new("AbortSignal")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::getter("aborted", |call| call.returns(is_aborted(call.host()?))),
        Member::getter("reason", |call| Ok(call.host()?.slot(REASON))),
        Member::accessor("onabort", |call| get_handler(call, "abort"), |call| set_handler(call, "abort")),
        Member::method("throwIfAborted", 0, |call| match abort_reason(&call.host()?) {
            Some(reason) => Err(call.ctx().throw(reason)),
            None => call.undefined(),
        }),
    ])
    .statics(&[
        Member::method("abort", 0, |call| {
            let signal = new_signal(call.ctx())?;
            mark_aborted(&signal, given_reason(call)?);
            Ok(signal.into_value())
        }),
        Member::method("any", 1, any),
        Member::method("timeout", 1, timeout),
    ]);

fn data(signal: &Instance<'_>) -> Rc<Signal> {
    signal.payload().expect("it is an AbortSignal")
}

fn new_signal<'js>(ctx: &Ctx<'js>) -> Result<Instance<'js>> {
    ABORT_SIGNAL.create(ctx, Rc::new(Signal::default()))
}

fn given_reason<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let default = || new_dom_exception(call.ctx(), "AbortError", "signal is aborted without reason");
    call.optional(0).cloned().map_or_else(default, Ok)
}

pub fn is_aborted(signal: Instance<'_>) -> bool {
    data(&signal).aborted.get()
}

/// Why an `AbortSignal` was aborted, if it was.
pub fn abort_reason<'js>(signal: &Instance<'js>) -> Option<Value<'js>> {
    data(signal).aborted.get().then(|| signal.slot(REASON))
}

/// Calls `hook` with the reason when an `AbortSignal` is aborted, before its listeners. If it already was, never.
pub fn on_abort(signal: &Instance<'_>, hook: impl for<'js> FnOnce(&Ctx<'js>, Value<'js>) -> Result<()> + 'static) {
    data(signal).hooks.borrow_mut().push(Box::new(hook));
}

/// A new signal that is aborted with the first of `sources`, as `AbortSignal.any` gives.
pub fn dependent_signal<'js>(ctx: &Ctx<'js>, sources: &[Instance<'js>]) -> Result<Instance<'js>> {
    let signal = new_signal(ctx)?;
    if let Some(reason) = sources.iter().find_map(abort_reason) {
        mark_aborted(&signal, reason);
    } else {
        let kept = Kept::new(ctx, signal.clone());
        sources.iter().for_each(|source| data(source).dependents.borrow_mut().push(kept.clone()));
    }
    Ok(signal)
}

fn mark_aborted<'js>(signal: &Instance<'js>, reason: Value<'js>) {
    data(signal).aborted.set(true);
    signal.set_slot(REASON, reason);
}

/// A signal and all that depend on it are aborted before any of them fires its event.
fn abort<'js>(signal: Value<'js>, reason: Value<'js>) -> Result<()> {
    let ctx = reason.ctx();
    let (mut waiting, mut aborted) = (std::collections::VecDeque::from([signal]), Vec::new());
    while let Some(next) = waiting.pop_front() {
        let Some(signal) = Instance::of(&next).filter(|signal| !data(signal).aborted.get()) else { continue };
        mark_aborted(&signal, reason.clone());
        for dependent in data(&signal).dependents.take() {
            waiting.push_back(dependent.value(ctx)?);
        }
        aborted.push(signal);
    }
    for signal in aborted {
        for hook in data(&signal).hooks.take() {
            hook(ctx, reason.clone()).unwrap_or_else(|error| report_exception(ctx, error));
        }
        event::fire(&signal, "abort")?;
    }
    Ok(())
}

fn timeout<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let delay = call.number(0)?.trunc();
    if !(0.0..2f64.powi(53)).contains(&delay) {
        return Err(call.type_error("Value is outside the 'unsigned long long' value range."));
    }
    let signal = new_signal(call.ctx())?;
    let kept = Kept::new(call.ctx(), signal.clone());
    queue_task(call.ctx(), TaskSource::Timer, Duration::from_millis(delay as u64), move |ctx| {
        abort(kept.value(ctx)?, new_dom_exception(ctx, "TimeoutError", "signal timed out")?)
    });
    Ok(signal.into_value())
}

fn any<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let sources = Arg::of(call, 0).sequence()?.iter().map(to_signal).collect::<Result<Vec<_>>>()?;
    Ok(dependent_signal(call.ctx(), &sources)?.into_value())
}

pub(crate) fn to_signal<'js>(arg: &Arg<'_, 'js>) -> Result<Instance<'js>> {
    arg.instance(&ABORT_SIGNAL).ok_or_else(|| arg.type_error("Failed to convert value to 'AbortSignal'."))
}

//! What becomes of an exception or a rejection that no script handles.

use crate::event;
use crate::host::host;
use crate::unsupported::is_excused;
use extsim_kernel::Event;
use extsim_realm::{Call, Uncaught, Verdict, checkpoint, describe, set_reporter, state};
use rquickjs::function::{Rest, This};
use rquickjs::{Ctx, Error, Function, Result, Value};
use std::cell::Cell;

/// Set while the listeners of `error` or `unhandledrejection` run, whose own failures fire no further event.
#[derive(Default)]
struct Reporting(Cell<bool>);

pub fn install(ctx: &Ctx<'_>) {
    set_reporter(ctx, reporter);
}

fn reporter<'js>(ctx: &Ctx<'js>, uncaught: &Uncaught<'js>) -> Result<Verdict> {
    if crate::chrome::test_api::absorbs(ctx, &uncaught.value)? || is_excused(&uncaught.value) {
        return Ok(Verdict::Handled);
    }
    let reporting = state::<Reporting>(ctx);
    reporting.0.set(true);
    let cancelled = event::fire_uncaught(ctx, uncaught);
    reporting.0.set(false);
    if !cancelled? {
        host(ctx).log(Event::Error(uncaught.failure.clone()));
    }
    Ok(Verdict::Handled)
}

/// Reports `error` as an uncaught exception, and lets the task go on.
pub fn report_exception(ctx: &Ctx<'_>, error: Error) {
    if !(state::<Reporting>(ctx).0.get() && error.is_exception()) {
        return extsim_realm::report(ctx, error);
    }
    let thrown = ctx.catch();
    if thrown.is_uncatchable_error() {
        extsim_realm::report(ctx, ctx.throw(thrown));
    } else if !is_excused(&thrown) {
        host(ctx).log(Event::Error(describe(&thrown)));
    }
}

/// Calls a callback as the browser does: what it throws is reported, and gives `None`. Microtasks run after it,
/// unless a script is on the stack.
pub fn call_and_report<'js>(callback: &Function<'js>, this: Value<'js>, args: Vec<Value<'js>>) -> Option<Value<'js>> {
    let ctx = callback.ctx();
    let result = callback.call((This(this), Rest(args))).map_err(|error| report_exception(ctx, error));
    if !state::<Reporting>(ctx).0.get() {
        checkpoint(ctx);
    }
    result.ok()
}

pub fn report_error<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    report_exception(call.ctx(), call.ctx().throw(call.arg(0)));
    call.undefined()
}

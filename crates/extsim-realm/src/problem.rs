//! From a thrown value to a report.

use crate::convert::{caught, to_string};
use crate::engine::Core;
use crate::realm::{RealmData, RealmId};
use crate::state::{set_state, try_state};
use crate::{Kept, raw, trace};
use extsim_kernel::{Failure, FailureKind};
use rquickjs::{Ctx, Error, Result, Value};
use std::cell::Cell;
use std::collections::BTreeMap;

/// Something that went wrong in a task.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    pub realm: RealmId,
    pub failure: Failure,
    /// What was thrown, or the reason of the rejection. `None` for a limit.
    pub value: Option<Kept>,
    pub promise: Option<Kept>,
}

/// An uncaught exception or an unhandled rejection, as its realm's [`Reporter`] sees it.
#[non_exhaustive]
pub struct Uncaught<'js> {
    pub value: Value<'js>,
    /// Set for a rejection.
    pub promise: Option<Value<'js>>,
    pub failure: Failure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Make it a [`Problem`] of the task.
    Report,
    /// It was cancelled, excused or logged by the reporter.
    Handled,
}

/// Sees an exception at once, before any microtask, and a rejection after the last one. What goes uncaught while it
/// runs skips it and becomes a [`Problem`].
pub type Reporter = for<'js> fn(&Ctx<'js>, &Uncaught<'js>) -> Result<Verdict>;

struct Reporting {
    reporter: Reporter,
    running: Cell<bool>,
}

pub fn set_reporter(ctx: &Ctx<'_>, reporter: Reporter) {
    set_state(ctx, Reporting { reporter, running: Cell::new(false) });
}

/// Reports `error` as an uncaught exception, and lets the task go on, as when one of several listeners throws.
pub fn report(ctx: &Ctx<'_>, error: Error) {
    let throw_stack = raw::take_throw_stack(ctx);
    report_value(ctx, caught(ctx, error), None, throw_stack);
}

fn report_value<'js>(ctx: &Ctx<'js>, value: Value<'js>, promise: Option<Value<'js>>, throw_stack: Option<String>) {
    let realm = RealmData::of(ctx);
    let core = realm.core();
    if core.budget.is_exceeded() {
        return core.runtime.locate_limit(&value);
    }
    if realm.closed.get() {
        return;
    }
    let kind = if promise.is_some() { FailureKind::UnhandledRejection } else { FailureKind::UncaughtException };
    let uncaught = Uncaught { failure: failure(kind, &value, throw_stack), value, promise };
    if let Some(reporting) = try_state::<Reporting>(ctx).filter(|reporting| !reporting.running.replace(true)) {
        let verdict = (reporting.reporter)(ctx, &uncaught).map_err(|error| report(ctx, error));
        reporting.running.set(false);
        if verdict == Ok(Verdict::Handled) {
            return;
        }
    }
    let Uncaught { failure, value, promise } = uncaught;
    let (value, promise) = (Some(Kept::new(ctx, value)), promise.map(|promise| Kept::new(ctx, promise)));
    core.problems.borrow_mut().push(Problem { realm: realm.id, failure, value, promise });
}

/// The promises that are rejected and have no handler so far, in the order of their rejection.
#[derive(Default)]
pub(crate) struct Rejections {
    pending: BTreeMap<u64, raw::Rejection>,
    /// From a promise's address to its key in `pending`.
    keys: BTreeMap<usize, u64>,
    made: u64,
}

impl Rejections {
    pub fn add(&mut self, address: usize, rejection: raw::Rejection) {
        self.made += 1;
        self.keys.insert(address, self.made);
        self.pending.insert(self.made, rejection);
    }

    pub fn remove(&mut self, address: usize) -> Option<raw::Rejection> {
        self.pending.remove(&self.keys.remove(&address)?)
    }

    fn take_first(&mut self) -> Option<raw::Rejection> {
        let address = self.pending.first_key_value()?.1.address();
        self.remove(address)
    }
}

/// Reports the oldest unhandled rejection, and says whether there was one.
pub(crate) fn report_rejections(core: &Core, current: &Ctx<'_>) -> bool {
    let Some(rejection) = core.rejections.borrow_mut().take_first() else { return false };
    if let Some((ctx, promise, reason)) = rejection.open(&core.runtime, current) {
        report_value(&ctx, reason, Some(promise), None);
    }
    true
}

/// A thrown value as an uncaught exception. It runs no code of the guest's: no getter, proxy trap or `toString`.
pub fn describe(value: &Value<'_>) -> Failure {
    failure(FailureKind::UncaughtException, value, None)
}

/// `throw_stack` serves a value that has no stack of its own, such as a string.
fn failure(kind: FailureKind, value: &Value<'_>, throw_stack: Option<String>) -> Failure {
    let message = headline(value);
    let own = raw::quiet_string(value, "stack").unwrap_or_default();
    // A message may quote another error's stack.
    let mut frames = trace::frames(own.strip_prefix(&message).unwrap_or(&own));
    if frames.is_empty() {
        let recorded = raw::recorded_stack(value).or(throw_stack).unwrap_or_default();
        frames = trace::engine_frames(&Core::of(value.ctx()), &recorded);
    }
    let stack = (!frames.is_empty()).then(|| trace::format(&message, &frames));
    Failure { kind, location: trace::location(&frames), message, stack }
}

fn headline(value: &Value<'_>) -> String {
    if let Some(symbol) = value.as_symbol() {
        let description = symbol.as_atom().to_string().unwrap_or_default();
        return format!("Symbol({description})");
    }
    if !value.is_object() {
        return to_string(value).unwrap_or_default();
    }
    match (raw::quiet_string(value, "name"), raw::quiet_string(value, "message")) {
        (name, Some(message)) if name.is_some() || value.is_error() => {
            trace::headline(name.as_deref().unwrap_or("Error"), &message)
        }
        (_, message) => {
            let class = raw::quiet_get(value, "constructor").and_then(|class| raw::quiet_string(&class, "name"));
            let class = format!("#<{}>", class.as_deref().unwrap_or("Object"));
            trace::headline(&class, message.as_deref().unwrap_or_default())
        }
    }
}

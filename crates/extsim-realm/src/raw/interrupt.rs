//! Stopping code that has gone past a limit, and learning where it was.

use super::{Runtime, call, host, ptr, quiet_string, recorded_stack, wrap};
use crate::trace;
use rquickjs::{Ctx, Error, Function, Value, qjs};
use std::ffi::{c_int, c_void};

/// QuickJS calls the interrupt handler once in this many steps.
const POLL_STEPS: u64 = 10_000;
const MAX_REPRIEVES: u32 = 32;

impl Runtime {
    /// Keeps the first stack that shows a script, and says whether there is one.
    fn locate(&self, stack: impl FnOnce() -> Option<String>) -> bool {
        let known = &self.meter.budget.stack;
        if known.borrow().is_none() {
            known.replace(stack().filter(|stack| trace::location(&trace::frames(stack)).is_some()));
        }
        known.borrow().is_some()
    }

    /// Learns where the limit struck from `error`, if the limit caused it. The interrupt's own error knows best: all
    /// that a poll sees of the innermost function is its latest call, if it has made one.
    pub fn locate_limit(&self, error: &Value<'_>) {
        let is_interrupt = error.is_uncatchable_error();
        if is_interrupt || quiet_string(error, "message").as_deref() == Some("out of memory") {
            let earlier = is_interrupt.then(|| self.meter.budget.stack.take()).flatten();
            self.locate(|| recorded_stack(error));
            self.locate(|| earlier);
        }
    }

    fn stop(&self) {
        self.meter.budget.stopped.set(true);
        self.limit_stack(0);
    }

    /// Throws an error that no `catch` or `finally` sees.
    pub fn interrupt(&self, ctx: &Ctx<'_>) -> Error {
        self.locate(|| self.current_stack(ctx));
        self.stop();
        unsafe {
            let error = qjs::JS_NewError(ptr(ctx));
            if !qjs::JS_IsException(error) {
                qjs::JS_SetUncatchableError(ptr(ctx), error);
                qjs::JS_Throw(ptr(ctx), error);
            }
        }
        Error::Exception
    }

    /// In an endless chain of microtasks, a poll may come between two of them, where there is no stack. Then the code
    /// goes on until the next one, which a few idle steps move to another point of the cycle.
    fn reprieve(&self, ctx: &Ctx<'_>) -> bool {
        let count = self.reprieves.get() + 1;
        if self.meter.budget.stopped.get() || count > MAX_REPRIEVES {
            return false;
        }
        let in_script = self.meter.note_culprits();
        if self.locate(|| self.current_stack(ctx)) || in_script {
            return false;
        }
        self.reprieves.set(count);
        let idle = Function::prototype(ctx.clone());
        (0..count).all(|_| call(&idle, &idle, &[]).is_ok())
    }
}

pub(super) unsafe extern "C" fn poll(ctx: *mut qjs::JSContext, _: *mut c_void) -> c_int {
    let ctx = unsafe { wrap(ctx) };
    // The probe has no anchor. It is never stopped, and its steps are not the script's.
    let Some(realm) = host::realm_data(&ctx) else { return 0 };
    let core = realm.core();
    if core.budget.spend(POLL_STEPS) || core.runtime.reprieve(&ctx) {
        return 0;
    }
    core.runtime.stop();
    1
}

//! QuickJS says at once that a promise is rejected, and again if it gets a handler.

use super::{Root, Runtime, borrow, own, wrap};
use crate::engine::Core;
use rquickjs::{Ctx, Value, qjs};
use std::ffi::c_void;

/// Tracking a rejection, and perhaps reporting it, takes about as long as this many steps.
const REJECTION_STEPS: u64 = 200;

pub(crate) struct Rejection {
    promise: Root,
    /// Where it was rejected. Alive until the task ends, as every context is.
    context: *mut qjs::JSContext,
}

impl Rejection {
    pub fn address(&self) -> usize {
        self.promise.address()
    }

    /// The realm that made the promise, the promise and the reason. For a subclass, the realm that rejected it.
    pub fn open<'js>(&self, runtime: &Runtime, current: &Ctx<'js>) -> Option<(Ctx<'js>, Value<'js>, Value<'js>)> {
        let promise = self.promise.get(current)?;
        let prototype = promise.as_object()?.get_prototype().map(rquickjs::Object::into_value);
        unsafe {
            let class = qjs::JS_GetClassID(promise.as_raw());
            let made_it = |open: &*mut _| own(current, qjs::JS_GetClassProto(*open, class)).ok() == prototype;
            let context = runtime.open.borrow().iter().copied().find(made_it).unwrap_or(self.context);
            let ctx = wrap(context);
            let reason = own(&ctx, qjs::JS_PromiseResult(context, promise.as_raw())).ok()?;
            Some((ctx.clone(), self.promise.get(&ctx)?, reason))
        }
    }
}

pub(super) unsafe extern "C" fn track(
    context: *mut qjs::JSContext,
    promise: qjs::JSValue,
    _reason: qjs::JSValue,
    handled: bool,
    _: *mut c_void,
) {
    let ctx = unsafe { wrap(context) };
    let (core, promise) = (Core::of(&ctx), Root::new(&unsafe { borrow(&ctx, promise) }));
    if handled {
        let _freed_after_the_borrow = core.rejections.borrow_mut().remove(promise.address());
    } else {
        core.budget.spend(REJECTION_STEPS);
        core.rejections.borrow_mut().add(promise.address(), Rejection { promise, context });
    }
}

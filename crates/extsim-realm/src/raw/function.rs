//! The one trampoline behind every native function. It adds no frame to a stack trace, as in V8.

use super::{borrow, give, host, own, ptr, stack, status, wrap};
use crate::budget::Limit;
use crate::call::{Call, Site};
use crate::convert::{ErrorKind, throw};
use crate::realm::RealmData;
use rquickjs::{Ctx, Function, Result, Value, qjs};
use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

const CLASS: qjs::JSClassID = host::CLASS + 1;
/// A native call takes about as long as this many steps of bytecode.
const CALL_STEPS: u64 = 20;

type Body = Box<dyn for<'js> Fn(&Call<'js>) -> Result<Value<'js>>>;

pub(crate) fn body(body: impl for<'js> Fn(&Call<'js>) -> Result<Value<'js>> + 'static) -> Body {
    Box::new(body)
}

struct Record {
    realm: *mut qjs::JSContext,
    /// The realm's `Function.prototype`, which holds a reference to `realm` in a way that the collector traces.
    pin: qjs::JSValue,
    captured: Box<[qjs::JSValue]>,
    site: Site,
    body: Body,
}

impl Record {
    fn values(&self) -> impl Iterator<Item = qjs::JSValue> {
        self.captured.iter().copied().chain([self.pin])
    }
}

/// A function with no `name` or `length`.
pub(crate) fn new_function<'js>(
    ctx: &Ctx<'js>,
    site: Site,
    captured: &[Value<'js>],
    body: Body,
) -> Result<Function<'js>> {
    unsafe {
        let pin = qjs::JS_GetFunctionProto(ptr(ctx));
        let function = own(ctx, qjs::JS_NewObjectProtoClass(ptr(ctx), pin, CLASS));
        let function = function.inspect_err(|_| qjs::JS_FreeValue(ptr(ctx), pin))?;
        let record = Record { realm: ptr(ctx), pin, captured: captured.iter().map(give).collect(), site, body };
        qjs::JS_SetOpaque(function.as_raw(), Box::into_raw(Box::new(record)).cast());
        function.get()
    }
}

/// Runs Rust code that QuickJS called: within the limits, in an open realm, and with no unwinding into C.
/// `None` means that an exception is pending.
pub(super) fn guarded<T>(ctx: &Ctx<'_>, run: impl FnOnce() -> Result<T>) -> Option<T> {
    let realm = RealmData::of(ctx);
    let core = realm.core();
    let result = if !core.budget.spend(CALL_STEPS) {
        Err(core.runtime.interrupt(ctx))
    } else if realm.closed.get() {
        Err(throw(ctx, ErrorKind::Type, "The function's realm is gone"))
    } else if stack::is_exhausted() {
        Err(throw(ctx, ErrorKind::Range, "Maximum call stack size exceeded"))
    } else {
        core.js_depth.set(core.js_depth.get() + 1);
        let result = catch_unwind(AssertUnwindSafe(run));
        core.js_depth.set(core.js_depth.get() - 1);
        result.unwrap_or_else(|panic| {
            core.panic.set(Some(panic));
            core.budget.exceed(Limit::Panic);
            Err(core.runtime.interrupt(ctx))
        })
    };
    result.map_err(|error| ctx.throw(crate::convert::caught(ctx, error))).ok()
}

unsafe extern "C" fn trampoline(
    caller: *mut qjs::JSContext,
    function: qjs::JSValue,
    this: qjs::JSValue,
    count: c_int,
    args: *mut qjs::JSValue,
    flags: c_int,
) -> qjs::JSValue {
    unsafe {
        let record = &*qjs::JS_GetOpaque(function, CLASS).cast::<Record>();
        let ctx = wrap(record.realm);

        let constructing = flags & qjs::JS_CALL_FLAG_CONSTRUCTOR as c_int != 0;
        let call = Call {
            // This also keeps `record` alive if the call drops the last other reference, as a lazy property's does.
            callee: borrow(&ctx, function),
            this: borrow(&ctx, if constructing { qjs::JS_UNDEFINED } else { this }),
            new_target: constructing.then(|| borrow(&ctx, this)),
            args: (0..count as usize).map(|index| borrow(&ctx, *args.add(index))).collect(),
            captured: record.captured.iter().map(|value| borrow(&ctx, *value)).collect(),
            site: record.site,
            caller: (caller != record.realm).then(|| wrap(caller)),
            ctx,
        };
        guarded(&call.ctx, || (record.body)(&call)).map_or(qjs::JS_EXCEPTION, |value| give(&value))
    }
}

pub(crate) fn call<'js>(function: &Value<'js>, this: &Value<'js>, args: &[Value<'js>]) -> Result<Value<'js>> {
    let (ctx, mut args) = (function.ctx(), args.iter().map(Value::as_raw).collect::<Vec<_>>());
    unsafe {
        own(ctx, qjs::JS_Call(ptr(ctx), function.as_raw(), this.as_raw(), args.len() as c_int, args.as_mut_ptr()))
    }
}

/// Calls `callback` as a microtask. What it throws is an uncaught exception of this realm.
pub fn queue_microtask<'js>(ctx: &Ctx<'js>, callback: &Function<'js>) -> Result<()> {
    unsafe extern "C" fn job(ctx: *mut qjs::JSContext, _: c_int, args: *mut qjs::JSValue) -> qjs::JSValue {
        unsafe { qjs::JS_Call(ctx, *args, qjs::JS_UNDEFINED, 0, std::ptr::null_mut()) }
    }
    status(unsafe { qjs::JS_EnqueueJob(ptr(ctx), Some(job), 1, &mut callback.as_raw()) })
}

/// # Safety
/// `runtime` is alive.
pub(super) unsafe fn register(runtime: *mut qjs::JSRuntime) {
    let class = qjs::JSClassDef {
        class_name: c"Function".as_ptr(),
        finalizer: Some(finalize),
        gc_mark: Some(mark),
        call: Some(trampoline),
        exotic: std::ptr::null_mut(),
    };
    assert_eq!(unsafe { qjs::JS_NewClass(runtime, CLASS, &raw const class) }, 0, "the class ID is free");
}

unsafe extern "C" fn finalize(runtime: *mut qjs::JSRuntime, function: qjs::JSValue) {
    unsafe {
        let record = Box::from_raw(qjs::JS_GetOpaque(function, CLASS).cast::<Record>());
        record.values().for_each(|value| qjs::JS_FreeValueRT(runtime, value));
    }
}

unsafe extern "C" fn mark(runtime: *mut qjs::JSRuntime, function: qjs::JSValue, mark: qjs::JS_MarkFunc) {
    unsafe {
        let record = &*qjs::JS_GetOpaque(function, CLASS).cast::<Record>();
        record.values().for_each(|value| qjs::JS_MarkValue(runtime, value, mark));
    }
}

pub(super) fn is_interface_getter(value: &Value<'_>) -> bool {
    let record = unsafe { qjs::JS_GetOpaque(value.as_raw(), CLASS).cast::<Record>().as_ref() };
    record.is_some_and(|record| matches!(record.site, Site::Getter(..)))
}

//! Every direct call into QuickJS, and so all of the crate's `unsafe`, behind safe functions.
//!
//! Three facts carry most of the blocks here. A `Ctx` or a `Value` proves that its context is alive. QuickJS hands
//! its callbacks live pointers. A `JSValue` that QuickJS returns is ours to free, which [`own`] arranges.

mod allocator;
mod compiler;
mod exotic;
mod fallback;
mod function;
mod heap;
mod host;
mod interrupt;
mod module;
mod probe;
mod property;
mod rejection;
mod runtime;
mod stack;
mod structure;
mod value;

pub(crate) use compiler::{Bytecode, Goal, compile};
pub(crate) use exotic::Question;
pub use fallback::new_fallback;
pub use function::queue_microtask;
pub(crate) use function::{body, call, new_function};
pub use heap::{CountingAllocator, thread_bytes};
pub(crate) use host::realm_data;
pub use host::{Host, WeakHost};
pub(crate) use module::{evaluate_module, on_rejection};
pub(crate) use probe::{recorded_stack, recorded_stack_value, take_throw_stack};
pub use property::{Attributes, define, define_accessor, define_tag, own_value};
pub(crate) use property::{name_function, own_getter, quiet_get, quiet_string};
pub(crate) use rejection::Rejection;
pub(crate) use runtime::{Context, Runtime};
pub use stack::{Fiber, Suspender};
pub use structure::{Snapshot, class_name, new_view};
pub(crate) use value::{Root, blank_error, is_date, new_date, to_string};
pub use value::{buffer_bytes, make_undetectable, new_float, write_buffer};

use rquickjs::{Ctx, Error, Result, Value, qjs};
use std::ptr::NonNull;

fn ptr(ctx: &Ctx<'_>) -> *mut qjs::JSContext {
    ctx.as_raw().as_ptr()
}

fn runtime_of(ctx: &Ctx<'_>) -> *mut qjs::JSRuntime {
    unsafe { qjs::JS_GetRuntime(ptr(ctx)) }
}

/// # Safety
/// `ctx` is alive, and the result does not outlive its runtime.
unsafe fn wrap<'js>(ctx: *mut qjs::JSContext) -> Ctx<'js> {
    unsafe { Ctx::from_raw(NonNull::new_unchecked(ctx)) }
}

/// # Safety
/// `value` is a reference that the caller owns, in the runtime of `ctx`.
unsafe fn own<'js>(ctx: &Ctx<'js>, value: qjs::JSValue) -> Result<Value<'js>> {
    unsafe { if qjs::JS_IsException(value) { Err(Error::Exception) } else { Ok(Value::from_raw(ctx.clone(), value)) } }
}

/// # Safety
/// `value` is alive, in the runtime of `ctx`.
unsafe fn borrow<'js>(ctx: &Ctx<'js>, value: qjs::JSValue) -> Value<'js> {
    unsafe { Value::from_raw(ctx.clone(), qjs::JS_DupValue(ptr(ctx), value)) }
}

/// A new reference, for QuickJS to own.
fn give(value: &Value<'_>) -> qjs::JSValue {
    unsafe { qjs::JS_DupValue(ptr(value.ctx()), value.as_raw()) }
}

fn status(code: std::ffi::c_int) -> Result<()> {
    if code < 0 { Err(Error::Exception) } else { Ok(()) }
}

/// A NUL would end the name early, so it is escaped as in a URL.
fn c_string(text: &str) -> std::ffi::CString {
    std::ffi::CString::new(text.replace('\0', "%00")).unwrap_or_default()
}

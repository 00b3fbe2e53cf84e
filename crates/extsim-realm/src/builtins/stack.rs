//! `error.stack` as V8 writes it.

use crate::call::{Call, closure_with, function};
use crate::convert::to_string;
use crate::engine::Core;
use crate::raw::{self, Attributes};
use crate::trace;
use rquickjs::{Ctx, Function, Object, Result, Value};

pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
    let error: Object = ctx.globals().get("Error")?;
    let (get, set) = (function(ctx, "get stack", 0, get_stack)?, function(ctx, "set stack", 1, set_stack)?);
    raw::define_accessor(&error.get("prototype")?, "stack", &get, Some(&set), Attributes::HIDDEN)?;
    let capture = closure_with(ctx, "captureStackTrace", 2, &[error.get("captureStackTrace")?], capture)?;
    raw::define(&error, "captureStackTrace", capture.into_value(), Attributes::HIDDEN)
}

fn get_stack<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let Some(error) = call.this().as_object().filter(|error| error.is_error()) else { return call.undefined() };
    let stack = rewritten(error, raw::recorded_stack_value(error)?)?;
    // From now on it stays the same, unless the error is frozen.
    if raw::define(error, "stack", stack.clone(), Attributes::HIDDEN).is_err() {
        call.ctx().catch();
    }
    Ok(stack)
}

fn set_stack<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if let Some(object) = call.this().as_object() {
        raw::define(object, "stack", call.arg(0), Attributes::HIDDEN)?;
    }
    call.undefined()
}

fn capture<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.captured()[0].get::<Function>()?.call::<_, ()>((call.arg(0), call.arg(1)))?;
    let target: Object = call.arg(0).get()?;
    raw::define(&target, "stack", rewritten(&target, target.get("stack")?)?, Attributes::HIDDEN)?;
    call.undefined()
}

/// Leaves alone what `Error.prepareStackTrace` made.
fn rewritten<'js>(error: &Object<'js>, stack: Value<'js>) -> Result<Value<'js>> {
    let text = if stack.is_string() { to_string(&stack)? } else { return Ok(stack) };
    if !(text.is_empty() || text.starts_with(trace::FRAME) && text.ends_with('\n')) {
        return Ok(stack);
    }
    let part = |name, default: &str| match error.get::<_, Value>(name)? {
        value if value.is_undefined() => Ok(default.to_owned()),
        value => to_string(&value),
    };
    let headline = trace::headline(&part("name", "Error")?, &part("message", "")?);
    let frames = trace::engine_frames(&Core::of(error.ctx()), &text);
    rquickjs::IntoJs::into_js(trace::format(&headline, &frames), error.ctx())
}

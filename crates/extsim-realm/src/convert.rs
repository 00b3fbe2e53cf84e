//! The language's own conversions, as WebIDL uses them, and its errors.

use crate::raw::{self, Attributes};
use rquickjs::{Coerced, Ctx, Error, FromJs, IntoJs, Object, Result, Value};

/// `ToString`, with each lone surrogate replaced by U+FFFD.
pub fn to_string(value: &Value<'_>) -> Result<String> {
    raw::to_string(value)
}

pub fn to_number(value: &Value<'_>) -> Result<f64> {
    Ok(Coerced::<f64>::from_js(value.ctx(), value.clone())?.0)
}

pub fn to_boolean(value: &Value<'_>) -> bool {
    Coerced::<bool>::from_js(value.ctx(), value.clone()).is_ok_and(|coerced| coerced.0)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    Error,
    Type,
    Range,
    Syntax,
    Reference,
}

/// An error of the realm's original class, with the current stack. Unlike those of `rquickjs::Exception`, its message
/// is never cut short.
pub fn new_error<'js>(ctx: &Ctx<'js>, kind: ErrorKind, message: &str) -> Result<Object<'js>> {
    let error = raw::blank_error(ctx, kind)?;
    raw::define(&error, "message", message.into_js(ctx)?, Attributes::HIDDEN)?;
    Ok(error)
}

/// Throws a [`new_error`]: `return Err(throw(ctx, ErrorKind::Type, "..."))`.
pub fn throw(ctx: &Ctx<'_>, kind: ErrorKind, message: &str) -> Error {
    new_error(ctx, kind, message).map_or_else(|error| error, |error| ctx.throw(error.into_value()))
}

/// The value that `error` stands for, which is then no longer pending.
pub(crate) fn caught<'js>(ctx: &Ctx<'js>, error: Error) -> Value<'js> {
    if !error.is_exception() {
        throw(ctx, ErrorKind::Type, &error.to_string());
    }
    if ctx.has_exception() { ctx.catch() } else { Value::new_undefined(ctx.clone()) }
}

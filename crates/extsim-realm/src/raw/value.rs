//! Values: held without a lifetime, made, and read as text or bytes.

use super::{borrow, give, own, ptr, runtime_of};
use crate::convert::ErrorKind;
use rquickjs::{Ctx, Error, Object, Result, Value, qjs};
use std::ptr::{NonNull, null_mut};

/// A reference to a value. Only an engine's own fields hold one, so it is dropped before its runtime.
pub(crate) struct Root {
    runtime: *mut qjs::JSRuntime,
    value: qjs::JSValue,
}

impl Root {
    pub fn new(value: &Value<'_>) -> Root {
        Root { runtime: runtime_of(value.ctx()), value: give(value) }
    }

    /// `None` in another runtime.
    pub fn get<'js>(&self, ctx: &Ctx<'js>) -> Option<Value<'js>> {
        (runtime_of(ctx) == self.runtime).then(|| unsafe { borrow(ctx, self.value) })
    }

    /// The identity of an object.
    pub(super) fn address(&self) -> usize {
        unsafe { qjs::JS_VALUE_GET_PTR(self.value) }.addr()
    }
}

impl Drop for Root {
    fn drop(&mut self) {
        unsafe { qjs::JS_FreeValueRT(self.runtime, self.value) };
    }
}

pub(crate) fn to_string(value: &Value<'_>) -> Result<String> {
    let (ctx, mut length) = (ptr(value.ctx()), 0);
    unsafe {
        let string = own(value.ctx(), qjs::JS_ToString(ctx, value.as_raw()))?;
        let start = qjs::JS_ToCStringLen2(ctx, &raw mut length, string.as_raw(), false);
        if start.is_null() {
            return Err(Error::Exception);
        }
        let mut bytes = std::slice::from_raw_parts(start.cast::<u8>(), length as usize).to_vec();
        qjs::JS_FreeCString(ctx, start);
        // QuickJS writes a lone surrogate as three bytes from ED A0 80 up, and U+FFFD takes three too.
        let mut checked = 0;
        while let Err(error) = str::from_utf8(&bytes[checked..]) {
            checked += error.valid_up_to();
            bytes[checked..checked + 3].copy_from_slice("\u{fffd}".as_bytes());
        }
        Ok(String::from_utf8_unchecked(bytes))
    }
}

pub(crate) fn blank_error<'js>(ctx: &Ctx<'js>, kind: ErrorKind) -> Result<Object<'js>> {
    let make = match kind {
        ErrorKind::Error => qjs::JS_NewPlainError,
        ErrorKind::Type => qjs::JS_NewTypeError,
        ErrorKind::Range => qjs::JS_NewRangeError,
        ErrorKind::Syntax => qjs::JS_NewSyntaxError,
        ErrorKind::Reference => qjs::JS_NewReferenceError,
    };
    unsafe { own(ctx, make(ptr(ctx), c"".as_ptr())) }?.get()
}

pub(crate) fn new_date<'js>(ctx: &Ctx<'js>, millis: f64) -> Result<Value<'js>> {
    unsafe { own(ctx, qjs::JS_NewDate(ptr(ctx), millis)) }
}

pub(crate) fn is_date(value: &Value<'_>) -> bool {
    unsafe { qjs::JS_IsDate(value.as_raw()) }
}

/// The memory of a buffer or a view, which is valid until any script runs. It is empty if the buffer is detached.
fn buffer(value: &Value<'_>) -> Option<NonNull<[u8]>> {
    let (ctx, raw) = (value.ctx(), value.as_raw());
    let (mut offset, mut length, mut size) = (0, qjs::size_t::MAX, 0);
    let buffer = unsafe {
        if qjs::JS_IsArrayBuffer(raw) {
            Ok(value.clone())
        } else if qjs::JS_GetTypedArrayType(raw) >= 0 {
            own(ctx, qjs::JS_GetTypedArrayBuffer(ptr(ctx), raw, &raw mut offset, &raw mut length, null_mut()))
        } else if qjs::JS_IsDataView(raw) {
            let view = value.as_object()?;
            (|| {
                (offset, length) = (view.get("byteOffset")?, view.get("byteLength")?);
                view.get("buffer")
            })()
        } else {
            return None;
        }
    };
    let start = buffer.ok().and_then(|buffer: Value| {
        NonNull::new(unsafe { qjs::JS_GetArrayBuffer(ptr(ctx), &raw mut size, buffer.as_raw()) })
    });
    let Some(start) = start else {
        ctx.catch();
        return Some(NonNull::slice_from_raw_parts(NonNull::dangling(), 0));
    };
    let offset = offset.min(size);
    Some(NonNull::slice_from_raw_parts(unsafe { start.add(offset as usize) }, length.min(size - offset) as usize))
}

/// A copy of the bytes of an `ArrayBuffer`, a typed array or a `DataView`.
pub fn buffer_bytes(value: &Value<'_>) -> Option<Vec<u8>> {
    buffer(value).map(|bytes| unsafe { bytes.as_ref() }.to_vec())
}

/// Copies as much of `bytes` as fits to the start of a buffer or a view, and says how much that was.
pub fn write_buffer(value: &Value<'_>, bytes: &[u8]) -> Option<usize> {
    let target = unsafe { buffer(value)?.as_mut() };
    let length = target.len().min(bytes.len());
    target[..length].copy_from_slice(&bytes[..length]);
    Some(length)
}

/// Makes an object pass for `undefined`, as `document.all` does.
pub fn make_undetectable(object: &Value<'_>) {
    unsafe { qjs::JS_SetIsHTMLDDA(ptr(object.ctx()), object.as_raw()) }
}

/// A number that QuickJS holds as a float even if it is whole. No script can tell.
pub fn new_float(ctx: Ctx<'_>, number: f64) -> Value<'_> {
    // SAFETY: a number owns nothing.
    unsafe { Value::from_raw(ctx, qjs::__JS_NewFloat64(number)) }
}

//! What an object is underneath, whatever its prototype says, and copies of it that need no script.

use super::{own, ptr};
use rquickjs::{Ctx, Error, Object, Result, Value, qjs};

/// In the order of QuickJS's `JSTypedArrayEnum`.
const TYPED_ARRAYS: [&str; 12] = [
    "Uint8ClampedArray",
    "Int8Array",
    "Uint8Array",
    "Int16Array",
    "Uint16Array",
    "Int32Array",
    "Uint32Array",
    "BigInt64Array",
    "BigUint64Array",
    "Float16Array",
    "Float32Array",
    "Float64Array",
];

/// The engine's class of an object, such as `Map` or `Uint8Array`. A host object and a proxy are each an `Object`.
pub fn class_name(object: &Object<'_>) -> Result<String> {
    let ctx = object.ctx();
    let name = unsafe {
        let atom = qjs::JS_GetClassName(super::runtime_of(ctx), qjs::JS_GetClassID(object.as_raw()));
        let name = own(ctx, qjs::JS_AtomToString(ptr(ctx), atom));
        qjs::JS_FreeAtom(ptr(ctx), atom);
        name
    };
    super::to_string(&name?)
}

/// A typed array or a `DataView`, of the realm's original `class`, over `length` elements of `buffer`.
pub fn new_view<'js>(class: &str, buffer: Value<'js>, offset: u32, length: u32) -> Result<Value<'js>> {
    let ctx = buffer.ctx().clone();
    let Some(kind) = TYPED_ARRAYS.iter().position(|name| *name == class) else {
        return crate::original::<rquickjs::Constructor>(&ctx, class)?.construct((buffer, offset, length));
    };
    let [offset, length] = [offset, length].map(|number| Value::new_number(ctx.clone(), number.into()));
    let mut arguments = [buffer.as_raw(), offset.as_raw(), length.as_raw()];
    unsafe { own(&ctx, qjs::JS_NewTypedArray(ptr(&ctx), 3, arguments.as_mut_ptr(), kind as _)) }
}

/// An exact copy of a value that refers to no other, which any engine can restore: a string with its lone surrogates,
/// a `BigInt`, a boxed primitive, a `Date`, a `RegExp` or an `ArrayBuffer`.
///
/// Its bytes stay private, since QuickJS trusts what it reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot(Box<[u8]>);

impl Snapshot {
    pub fn of(value: &Value<'_>) -> Result<Snapshot> {
        let (ctx, mut length) = (ptr(value.ctx()), 0);
        unsafe {
            let start = qjs::JS_WriteObject(ctx, &raw mut length, value.as_raw(), 0);
            if start.is_null() {
                return Err(Error::Exception);
            }
            let bytes = std::slice::from_raw_parts(start, length as usize).into();
            qjs::js_free(ctx, start.cast());
            Ok(Snapshot(bytes))
        }
    }

    pub fn restore<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        unsafe { own(ctx, qjs::JS_ReadObject(ptr(ctx), self.0.as_ptr(), self.0.len() as _, 0)) }
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }
}

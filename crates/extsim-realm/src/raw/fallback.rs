//! An object whose properties are defined when something first looks for them.
//!
//! A proxy cannot do this job: with one in the global's prototype chain, an unknown name reads as `undefined` and no
//! longer throws a `ReferenceError`.

use super::{give, own, ptr, runtime_of};
use crate::{ErrorKind, throw};
use rquickjs::{Function, Object, Result, qjs};
use std::ffi::c_int;

const CLASS: qjs::JSClassID = super::host::CLASS + 10;

static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(get_own_property),
    get_own_property_names: None,
    delete_property: None,
    define_own_property: None,
    has_property: None,
    get_property: None,
    set_property: None,
};

/// `resolve` is called on the object with each key that it lacks, and returns `true` if it has then defined it.
pub fn new_fallback<'js>(prototype: Option<&Object<'js>>, resolve: &Function<'js>) -> Result<Object<'js>> {
    let ctx = resolve.ctx();
    // SAFETY: `ctx` is alive, QuickJS only reads `METHODS`, and the new object owns a reference to `resolve`.
    unsafe {
        let runtime = runtime_of(ctx);
        let class = qjs::JSClassDef {
            class_name: c"Object".as_ptr(),
            finalizer: Some(finalize),
            gc_mark: Some(mark),
            call: None,
            exotic: (&raw const METHODS).cast_mut(),
        };
        if !qjs::JS_IsRegisteredClass(runtime, CLASS) && qjs::JS_NewClass(runtime, CLASS, &raw const class) < 0 {
            return Err(throw(ctx, ErrorKind::Range, "Out of memory"));
        }
        let prototype = prototype.map_or(qjs::JS_NULL, |it| it.as_raw());
        let object = own(ctx, qjs::JS_NewObjectProtoClass(ptr(ctx), prototype, CLASS))?;
        qjs::JS_SetOpaque(object.as_raw(), Box::into_raw(Box::new(give(resolve))).cast());
        object.get()
    }
}

/// # Safety
/// `object` is alive, and was made by [`new_fallback`].
unsafe fn resolver(object: qjs::JSValue) -> *mut qjs::JSValue {
    unsafe { qjs::JS_GetOpaque(object, CLASS).cast() }
}

unsafe extern "C" fn get_own_property(
    ctx: *mut qjs::JSContext,
    found: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    atom: qjs::JSAtom,
) -> c_int {
    // SAFETY: QuickJS passes live values. The result of `resolve` is a boolean, which needs no freeing.
    unsafe {
        let mut key = qjs::JS_AtomToValue(ctx, atom);
        if qjs::JS_IsException(key) {
            return -1;
        }
        let defined = qjs::JS_Call(ctx, *resolver(object), object, 1, &raw mut key);
        qjs::JS_FreeValue(ctx, key);
        match qjs::JS_ToBool(ctx, defined) {
            1 => qjs::JS_GetOwnProperty(ctx, found, object, atom),
            missing_or_thrown => missing_or_thrown,
        }
    }
}

unsafe extern "C" fn finalize(runtime: *mut qjs::JSRuntime, object: qjs::JSValue) {
    unsafe { qjs::JS_FreeValueRT(runtime, *Box::from_raw(resolver(object))) }
}

unsafe extern "C" fn mark(runtime: *mut qjs::JSRuntime, object: qjs::JSValue, mark: qjs::JS_MarkFunc) {
    unsafe { qjs::JS_MarkValue(runtime, *resolver(object), mark) }
}

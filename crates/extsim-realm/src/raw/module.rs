//! Hands QuickJS the modules in a realm's registry.

use super::function::guarded;
use super::{borrow, c_string, give, own, ptr, wrap};
use crate::convert::caught;
use crate::module::{self, Registry};
use crate::state::state;
use rquickjs::{Ctx, Error, Object, Promise, Result, qjs};
use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

/// # Safety
/// `runtime` is alive.
pub(super) unsafe fn register(runtime: *mut qjs::JSRuntime) {
    unsafe {
        qjs::JS_SetModuleLoaderFunc(runtime, Some(resolve), Some(load), null_mut());
        qjs::JS_SetDynamicImportFunc(runtime, Some(import), null_mut());
    }
}

unsafe fn text<'a>(text: *const c_char) -> Cow<'a, str> {
    unsafe { CStr::from_ptr(text) }.to_string_lossy()
}

pub(super) unsafe fn type_attribute(ctx: &Ctx<'_>, attributes: qjs::JSValue) -> Option<String> {
    super::quiet_string(&unsafe { borrow(ctx, attributes) }, "type")
}

/// The root of a graph has no referrer, and its specifier is its URL.
unsafe extern "C" fn resolve(
    ctx: *mut qjs::JSContext,
    referrer: *const c_char,
    specifier: *const c_char,
    _: *mut c_void,
) -> *mut c_char {
    unsafe {
        let (registry, specifier) = (state::<Registry>(&wrap(ctx)), text(specifier));
        let modules = registry.0.borrow();
        let url = modules.get(&*text(referrer)).and_then(|referrer| referrer.imports.get(&*specifier));
        qjs::js_strdup(ctx, c_string(url.map_or(&specifier, String::as_str)).as_ptr())
    }
}

unsafe extern "C" fn load(ctx: *mut qjs::JSContext, url: *const c_char, _: *mut c_void) -> *mut qjs::JSModuleDef {
    let (ctx, url) = unsafe { (wrap(ctx), text(url)) };
    let loaded = guarded(&ctx, || unsafe {
        let code = state::<Registry>(&ctx).0.borrow().get(&*url).map(|module| module.code.clone());
        // The context's list of modules holds a reference of its own.
        let module = qjs::JS_VALUE_GET_PTR(code.ok_or_else(|| Error::new_loading(&*url))?.read(&ctx)?.as_raw()).cast();
        own(&ctx, qjs::JS_GetImportMeta(ptr(&ctx), module))?.get::<Object>()?.set("url", &*url)?;
        Ok(module)
    });
    loaded.unwrap_or(null_mut())
}

pub(crate) fn evaluate_module<'js>(ctx: &Ctx<'js>, url: &str) -> Result<Promise<'js>> {
    let promise = unsafe { qjs::JS_LoadModule(ptr(ctx), c"".as_ptr(), c_string(url).as_ptr(), qjs::JS_UNDEFINED) };
    unsafe { own(ctx, promise) }?.get()
}

unsafe extern "C" fn import(
    ctx: *mut qjs::JSContext,
    referrer: *const c_char,
    specifier: *const c_char,
    token: qjs::JSValue,
    attributes: qjs::JSValue,
    _: *mut c_void,
) {
    unsafe {
        let ctx = wrap(ctx);
        let kind = type_attribute(&ctx, attributes);
        let (promise, error) =
            match guarded(&ctx, || module::import(&ctx, &text(referrer), &text(specifier), kind.as_deref())) {
                Some(promise) => (give(&promise), qjs::JS_UNDEFINED),
                None => (qjs::JS_EXCEPTION, give(&caught(&ctx, Error::Exception))),
            };
        qjs::JS_FinishDynamicImport(ptr(&ctx), token, promise, error);
    }
}

/// As `promise.catch(handler)`, whatever a script has done to `Promise`.
pub(crate) fn on_rejection<'js>(promise: &Promise<'js>, handler: &rquickjs::Function<'js>) -> Result<()> {
    let ctx = promise.ctx();
    unsafe { own(ctx, qjs::JS_PromiseThen(ptr(ctx), promise.as_raw(), qjs::JS_UNDEFINED, handler.as_raw())) }.map(drop)
}

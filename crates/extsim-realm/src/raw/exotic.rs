//! Host objects whose indexed and named properties come from a native function, as a `NodeList`'s do.

use super::host::{self, trap_of};
use super::{borrow, call, give, own, ptr, wrap};
use rquickjs::{Ctx, Result, Value, qjs};
use std::ffi::c_int;

pub(super) const CLASS: qjs::JSClassID = host::CLASS + 11;

/// QuickJS marks an atom that is a small integer with this bit.
const INDEX_TAG: qjs::JSAtom = 1 << 31;

/// What a trap is asked. It is the last argument, after the key and the value.
#[derive(Clone, Copy)]
pub(crate) enum Question {
    Get,
    Keys,
    Set,
    Delete,
}

impl Question {
    pub const ALL: [Question; 4] = [Question::Get, Question::Keys, Question::Set, Question::Delete];
}

pub(super) static METHODS: qjs::JSClassExoticMethods = qjs::JSClassExoticMethods {
    get_own_property: Some(get_own_property),
    get_own_property_names: Some(get_own_property_names),
    delete_property: Some(delete_property),
    define_own_property: Some(define_own_property),
    has_property: None,
    get_property: None,
    set_property: None,
};

fn ask<'js>(object: &Value<'js>, question: Question, key: Value<'js>, value: Value<'js>) -> Result<Value<'js>> {
    call(&trap_of(object).0, object, &[key, value, Value::new_int(object.ctx().clone(), question as i32)])
}

/// An index as a number, or a name as a string. `None` for a key that is not the trap's to answer.
fn key<'js>(object: &Value<'js>, atom: qjs::JSAtom) -> Result<Option<Value<'js>>> {
    let (ctx, properties) = (object.ctx(), trap_of(object).1);
    if atom & INDEX_TAG != 0 {
        return Ok(Some(Value::new_int(ctx.clone(), (atom & !INDEX_TAG) as i32)));
    }
    if !properties.has_names {
        return Ok(None);
    }
    // SAFETY: `object` and `atom` are alive for the length of the call that QuickJS has made.
    unsafe {
        let prototype = own(ctx, qjs::JS_GetPrototype(ptr(ctx), object.as_raw()))?;
        if !properties.names_hide_members {
            let is_inherited = qjs::JS_HasProperty(ptr(ctx), prototype.as_raw(), atom);
            super::status(is_inherited)?;
            if is_inherited > 0 {
                return Ok(None);
            }
        }
        Ok(Some(own(ctx, qjs::JS_AtomToValue(ptr(ctx), atom))?).filter(Value::is_string))
    }
}

/// # Safety
/// `ctx` and `object` are alive.
unsafe fn answer(
    ctx: *mut qjs::JSContext,
    object: qjs::JSValue,
    work: impl for<'js> FnOnce(&Ctx<'js>, &Value<'js>) -> Result<c_int>,
) -> c_int {
    let ctx = unsafe { wrap(ctx) };
    work(&ctx, &unsafe { borrow(&ctx, object) }).unwrap_or(-1)
}

fn undefined<'js>(ctx: &Ctx<'js>) -> Value<'js> {
    Value::new_undefined(ctx.clone())
}

unsafe extern "C" fn get_own_property(
    ctx: *mut qjs::JSContext,
    found: *mut qjs::JSPropertyDescriptor,
    object: qjs::JSValue,
    atom: qjs::JSAtom,
) -> c_int {
    // SAFETY: QuickJS passes live values, and owns what is put in `found`.
    unsafe {
        answer(ctx, object, |ctx, object| {
            let Some(key) = key(object, atom)? else { return Ok(0) };
            let properties = trap_of(object).1;
            let is_enumerable = !key.is_string() || properties.names_are_enumerable;
            let value = ask(object, Question::Get, key, undefined(ctx))?;
            if let (false, Some(found)) = (value.is_undefined(), found.as_mut()) {
                let flag = |is_set: bool, flag: u32| if is_set { flag } else { 0 };
                let flags = qjs::JS_PROP_CONFIGURABLE
                    | flag(is_enumerable, qjs::JS_PROP_ENUMERABLE)
                    | flag(properties.set.is_some(), qjs::JS_PROP_WRITABLE);
                (found.flags, found.value) = (flags as c_int, give(&value));
                (found.getter, found.setter) = (qjs::JS_UNDEFINED, qjs::JS_UNDEFINED);
            }
            Ok((!value.is_undefined()).into())
        })
    }
}

unsafe extern "C" fn get_own_property_names(
    ctx: *mut qjs::JSContext,
    table: *mut *mut qjs::JSPropertyEnum,
    length: *mut u32,
    object: qjs::JSValue,
) -> c_int {
    // SAFETY: QuickJS frees the table and its atoms, and the table has room for every key.
    unsafe {
        answer(ctx, object, |ctx, object| {
            let keys: Vec<Value> = ask(object, Question::Keys, undefined(ctx), undefined(ctx))?.get()?;
            let size = size_of::<qjs::JSPropertyEnum>() * keys.len().max(1);
            let entries = qjs::js_mallocz(ptr(ctx), size as _).cast::<qjs::JSPropertyEnum>();
            if entries.is_null() {
                return Ok(-1);
            }
            for (index, key) in keys.iter().enumerate() {
                (*entries.add(index)).atom = qjs::JS_ValueToAtom(ptr(ctx), key.as_raw());
            }
            (*table, *length) = (entries, keys.len() as u32);
            Ok(0)
        })
    }
}

unsafe extern "C" fn delete_property(ctx: *mut qjs::JSContext, object: qjs::JSValue, atom: qjs::JSAtom) -> c_int {
    // SAFETY: QuickJS passes live values.
    unsafe {
        answer(ctx, object, |ctx, object| {
            let Some(key) = key(object, atom)? else { return Ok(1) };
            let question = if trap_of(object).1.delete.is_some() { Question::Delete } else { Question::Get };
            Ok(ask(object, question, key, undefined(ctx))?.is_undefined().into())
        })
    }
}

unsafe extern "C" fn define_own_property(
    ctx: *mut qjs::JSContext,
    object: qjs::JSValue,
    atom: qjs::JSAtom,
    value: qjs::JSValue,
    getter: qjs::JSValue,
    setter: qjs::JSValue,
    flags: c_int,
) -> c_int {
    // SAFETY: QuickJS passes live values, which it keeps.
    unsafe {
        answer(ctx, object, |ctx, object| {
            if flags & qjs::JS_PROP_HAS_VALUE as c_int != 0
                && trap_of(object).1.set.is_some()
                && let Some(key) = key(object, atom)?
                && ask(object, Question::Set, key, borrow(ctx, value))?.as_bool() == Some(true)
            {
                return Ok(1);
            }
            let flags = flags | qjs::JS_PROP_NO_EXOTIC as c_int;
            Ok(qjs::JS_DefineProperty(ptr(ctx), object.as_raw(), atom, value, getter, setter, flags))
        })
    }
}

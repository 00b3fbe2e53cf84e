//! Defining properties, and reading them without running any script.

use super::{give, own, ptr, status};
use rquickjs::atom::PredefinedAtom;
use rquickjs::{Ctx, Error, Function, Object, Result, Value, qjs};
use std::borrow::Cow;
use std::mem::MaybeUninit;

/// Whether a property is writable, enumerable and configurable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attributes(u32);

impl Attributes {
    /// All three, as assignment gives.
    pub const PLAIN: Attributes = Attributes(qjs::JS_PROP_C_W_E);
    /// Not enumerable, as a global class is.
    pub const HIDDEN: Attributes = Attributes(qjs::JS_PROP_CONFIGURABLE | qjs::JS_PROP_WRITABLE);
    /// Only enumerable.
    pub const CONSTANT: Attributes = Attributes(qjs::JS_PROP_ENUMERABLE);
    /// Only configurable, as a function's `name` is.
    pub const TAG: Attributes = Attributes(qjs::JS_PROP_CONFIGURABLE);
    /// None of the three.
    pub const FIXED: Attributes = Attributes(0);
}

struct Key<'a, 'js>(&'a Ctx<'js>, qjs::JSAtom);

impl<'a, 'js> Key<'a, 'js> {
    fn checked(ctx: &'a Ctx<'js>, atom: qjs::JSAtom) -> Result<Self> {
        if atom == qjs::JS_ATOM_NULL { Err(Error::Exception) } else { Ok(Key(ctx, atom)) }
    }

    fn name(ctx: &'a Ctx<'js>, name: &str) -> Result<Self> {
        Key::checked(ctx, unsafe { qjs::JS_NewAtomLen(ptr(ctx), name.as_ptr().cast(), name.len() as _) })
    }

    fn symbol(symbol: &'a Value<'js>) -> Result<Self> {
        Key::checked(symbol.ctx(), unsafe { qjs::JS_ValueToAtom(ptr(symbol.ctx()), symbol.as_raw()) })
    }

    fn define(&self, object: &Object<'js>, value: &Value<'js>, attributes: Attributes) -> Result<()> {
        let flags = (attributes.0 | qjs::JS_PROP_THROW) as _;
        status(unsafe { qjs::JS_DefinePropertyValue(ptr(self.0), object.as_raw(), self.1, give(value), flags) })
    }

    /// `None` for a proxy too, whose trap is a script.
    fn describe(&self, object: &Object<'js>) -> Option<Descriptor<'js>> {
        let mut found = MaybeUninit::uninit();
        unsafe {
            if object.is_proxy() {
                return None;
            }
            match qjs::JS_GetOwnProperty(ptr(self.0), found.as_mut_ptr(), object.as_raw(), self.1) {
                0 => return None,
                ..0 => return Some(self.0.catch()).and(None),
                _ => {}
            }
            let found: qjs::JSPropertyDescriptor = found.assume_init();
            let [value, getter, _] = [found.value, found.getter, found.setter].map(|part| own(self.0, part).ok());
            let accessor = found.flags as u32 & qjs::JS_PROP_TMASK == qjs::JS_PROP_GETSET;
            if accessor { getter.map(Descriptor::Getter) } else { value.map(Descriptor::Data) }
        }
    }
}

impl Drop for Key<'_, '_> {
    fn drop(&mut self) {
        unsafe { qjs::JS_FreeAtom(ptr(self.0), self.1) };
    }
}

enum Descriptor<'js> {
    Data(Value<'js>),
    Getter(Value<'js>),
}

impl<'js> Descriptor<'js> {
    fn data(self) -> Option<Value<'js>> {
        if let Descriptor::Data(value) = self { Some(value) } else { None }
    }
}

/// Defines a data property, and runs no setter.
pub fn define<'js>(object: &Object<'js>, name: &str, value: Value<'js>, attributes: Attributes) -> Result<()> {
    Key::name(object.ctx(), name)?.define(object, &value, attributes)
}

pub fn define_tag<'js>(object: &Object<'js>, key: PredefinedAtom, value: Value<'js>) -> Result<()> {
    // Predefined atoms are not counted, so `Key` frees nothing.
    Key(object.ctx(), key as _).define(object, &value, Attributes::TAG)
}

/// A page makes a thousand functions before its first line runs, so this avoids every lookup that it can.
pub(crate) fn name_function(function: &Function<'_>, prefix: &str, name: &str, length: u8) -> Result<()> {
    let (ctx, flags) = (ptr(function.ctx()), (Attributes::TAG.0 | qjs::JS_PROP_THROW) as _);
    let name = if prefix.is_empty() { Cow::Borrowed(name) } else { Cow::Owned([prefix, name].concat()) };
    let define = |key: PredefinedAtom, value| {
        status(unsafe { qjs::JS_DefinePropertyValue(ctx, function.as_raw(), key as _, value, flags) })
    };
    define(PredefinedAtom::Length, qjs::JS_MKVAL(qjs::JS_TAG_INT, length.into()))?;
    match unsafe { qjs::JS_NewStringLen(ctx, name.as_ptr().cast(), name.len() as _) } {
        text if unsafe { qjs::JS_IsException(text) } => Err(Error::Exception),
        text => define(PredefinedAtom::Name, text),
    }
}

pub(super) fn define_by_symbol<'js>(object: &Object<'js>, symbol: &Value<'js>, value: Value<'js>) -> Result<()> {
    Key::symbol(symbol)?.define(object, &value, Attributes::FIXED)
}

pub fn define_accessor<'js>(
    object: &Object<'js>,
    name: &str,
    get: &Function<'js>,
    set: Option<&Function<'js>>,
    attributes: Attributes,
) -> Result<()> {
    let key = Key::name(object.ctx(), name)?;
    let flags = (attributes.0 & qjs::JS_PROP_ENUMERABLE | qjs::JS_PROP_CONFIGURABLE | qjs::JS_PROP_THROW) as _;
    let (get, set) = (give(get), set.map_or(qjs::JS_UNDEFINED, |set| give(set)));
    status(unsafe { qjs::JS_DefinePropertyGetSet(ptr(key.0), object.as_raw(), key.1, get, set, flags) })
}

/// The value of an own data property. It runs no getter and no proxy trap.
pub fn own_value<'js>(object: &Object<'js>, name: &str) -> Option<Value<'js>> {
    Key::name(object.ctx(), name).ok()?.describe(object)?.data()
}

pub(super) fn own_by_symbol<'js>(object: &Object<'js>, symbol: &Value<'js>) -> Option<Value<'js>> {
    Key::symbol(symbol).ok()?.describe(object)?.data()
}

pub(crate) fn own_getter<'js>(object: &Object<'js>, name: &str) -> Option<Value<'js>> {
    if let Descriptor::Getter(getter) = Key::name(object.ctx(), name).ok()?.describe(object)? {
        Some(getter)
    } else {
        None
    }
}

/// An own or inherited property, unless a script would have to run for it. An interface's getter does run.
pub(crate) fn quiet_get<'js>(value: &Value<'js>, name: &str) -> Option<Value<'js>> {
    let key = Key::name(value.ctx(), name).ok()?;
    let mut holder = value.as_object()?.clone();
    while !holder.is_proxy() {
        match key.describe(&holder) {
            Some(Descriptor::Data(found)) => return Some(found),
            Some(Descriptor::Getter(getter)) if super::function::is_interface_getter(&getter) => {
                let found = getter.as_function()?.call((rquickjs::function::This(value),));
                return found.map_err(|_| value.ctx().catch()).ok();
            }
            Some(Descriptor::Getter(_)) => break,
            None => holder = holder.get_prototype()?,
        }
    }
    None
}

pub(crate) fn quiet_string(value: &Value<'_>, name: &str) -> Option<String> {
    super::to_string(&quiet_get(value, name).filter(Value::is_string)?).ok()
}

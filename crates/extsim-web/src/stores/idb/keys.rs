//! Keys, ranges and key paths, to and from scripts' values.

use super::{refuse, require};
use crate::clone::Serialized;
use crate::idl::Arg;
use crate::units::from_units;
use extsim_browser::web::idb::{Key, KeyPath, KeyRange, Stored, key_of};
use extsim_realm::{Call, Host, Interface, Member, buffer_bytes, class_name, new_date};
use rquickjs::{ArrayBuffer, Ctx, Error, IntoJs, Result, Value};
use std::any::Any;
use std::ops::Bound;
use std::rc::Rc;

pub(crate) static KEY_RANGE: Interface = Interface::new("IDBKeyRange")
    .statics(&[
        Member::method("bound", 2, between),
        Member::method("lowerBound", 1, |call| create(call, KeyRange { lower: bound(call, 0, 1)?, ..KeyRange::ALL })),
        Member::method("only", 1, |call| create(call, KeyRange::only(to_key(call, &call.arg(0))?))),
        Member::method("upperBound", 1, |call| create(call, KeyRange { upper: bound(call, 0, 1)?, ..KeyRange::ALL })),
    ])
    .members(&[
        Member::getter("lower", |call| from_optional_key(call.ctx(), key_of(&this(call)?.lower))),
        Member::getter("upper", |call| from_optional_key(call.ctx(), key_of(&this(call)?.upper))),
        Member::getter("lowerOpen", |call| call.returns(!matches!(this(call)?.lower, Bound::Included(_)))),
        Member::getter("upperOpen", |call| call.returns(!matches!(this(call)?.upper, Bound::Included(_)))),
        Member::method("includes", 1, |call| call.returns(this(call)?.includes(&to_key(call, &call.arg(0))?))),
    ]);

fn this(call: &Call<'_>) -> Result<Rc<KeyRange>> {
    call.this_as()
}

fn create<'js>(call: &Call<'js>, range: KeyRange) -> Result<Value<'js>> {
    KEY_RANGE.create(call.ctx(), Rc::new(range)).map(Host::into_value)
}

fn bound(call: &Call<'_>, key: usize, is_open: usize) -> Result<Bound<Key>> {
    to_key(call, &call.arg(key)).map(if call.boolean(is_open) { Bound::Excluded } else { Bound::Included })
}

fn between<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let range = KeyRange { lower: bound(call, 0, 2)?, upper: bound(call, 1, 3)? };
    let is_in_order = key_of(&range.lower) <= key_of(&range.upper);
    require(call, is_in_order, "DataError", "The lower key is greater than the upper key.")?;
    let meeting = "The lower key and upper key are equal and one of the bounds is open.";
    require(call, !range.is_empty(), "DataError", meeting)?;
    create(call, range)
}

/// Whether it is of a type that keys have.
pub fn may_be_key(value: &Value<'_>) -> Result<bool> {
    let Some(object) = value.as_object() else { return Ok(value.is_number() || value.is_string()) };
    Ok(matches!(class_name(object)?.as_str(), "Array" | "Date") || buffer_bytes(value).is_some())
}

pub fn to_key<'js>(call: &Call<'js>, value: &Value<'js>) -> Result<Key> {
    let key = match may_be_key(value)?.then(|| Serialized::new(call, value, &[])) {
        Some(Ok(copy)) => copy.key_at("").ok(),
        // What cannot be cloned is no key, but what a getter throws is passed on.
        Some(Err(Error::Exception)) => match call.ctx().catch() {
            thrown if Host::of(&thrown).is_some() => None,
            thrown => return Err(call.ctx().throw(thrown)),
        },
        Some(Err(error)) => return Err(error),
        None => None,
    };
    key.ok_or_else(|| refuse(call, "DataError", "The parameter is not a valid key."))
}

/// A key or a range. `null` and `undefined` stand for all keys.
pub fn to_range<'js>(call: &Call<'js>, value: &Value<'js>) -> Result<KeyRange> {
    match Host::of(value).and_then(|host| host.payload::<KeyRange>()) {
        Some(range) => Ok(KeyRange::clone(&range)),
        None if value.type_of().is_void() => Ok(KeyRange::ALL),
        None => to_key(call, value).map(KeyRange::only),
    }
}

/// The first argument, of a method that will not take all keys.
pub fn required_range(call: &Call<'_>) -> Result<KeyRange> {
    require(call, !call.arg(0).type_of().is_void(), "DataError", "No key or key range specified.")?;
    to_range(call, &call.arg(0))
}

pub fn from_key<'js>(ctx: &Ctx<'js>, key: &Key) -> Result<Value<'js>> {
    match key {
        Key::Number(number) => Ok(Value::new_number(ctx.clone(), number.get())),
        Key::Date(time) => new_date(ctx, time.get()),
        Key::String(units) => from_units(ctx, units),
        Key::Binary(bytes) => ArrayBuffer::new_copy(ctx.clone(), bytes)?.into_js(ctx),
        Key::Array(keys) => keys.iter().map(|key| from_key(ctx, key)).collect::<Result<Vec<_>>>()?.into_js(ctx),
    }
}

fn from_optional_key<'js>(ctx: &Ctx<'js>, key: Option<&Key>) -> Result<Value<'js>> {
    key.map(|key| from_key(ctx, key)).transpose()?.into_js(ctx)
}

pub fn from_stored<'js>(ctx: &Ctx<'js>, value: &dyn Stored) -> Result<Value<'js>> {
    (value as &dyn Any).downcast_ref::<Serialized>().expect("only these are stored").restore(ctx)
}

/// A string, or a sequence of strings.
pub fn to_key_path(arg: &Arg) -> Result<KeyPath> {
    let is_iterable = match arg.value.as_object() {
        Some(object) => object.contains_key(rquickjs::atom::PredefinedAtom::SymbolIterator)?,
        None => false,
    };
    if is_iterable {
        arg.sequence()?.iter().map(Arg::string).collect::<Result<_>>().map(KeyPath::Many)
    } else {
        arg.string().map(KeyPath::One)
    }
}

/// An `[EnforceRange]` integer of the named type, up to `max`.
pub fn to_integer(arg: &Arg, name: &str, max: u64) -> Result<u64> {
    let number = extsim_realm::to_number(&arg.value)?.trunc();
    let fault = match number {
        _ if number.is_nan() => format!("Value is not of type '{name}'."),
        _ if number.is_infinite() => format!("Value is infinite and not of type '{name}'."),
        _ if !(0.0..=max as f64).contains(&number) => format!("Value is outside the '{name}' value range."),
        _ => return Ok(number as u64),
    };
    Err(arg.type_error(&fault))
}

pub fn to_count(arg: &Arg) -> Result<usize> {
    to_integer(arg, "unsigned long", u32::MAX.into()).map(|count| count as usize)
}

pub fn to_choice(arg: &Arg, name: &str, values: &[&str]) -> Result<usize> {
    let text = if arg.value.is_undefined() { values[0].into() } else { arg.string()? };
    let invalid = || arg.type_error(&format!("The provided value '{text}' is not a valid enum value of type {name}."));
    values.iter().position(|value| *value == text).ok_or_else(invalid)
}

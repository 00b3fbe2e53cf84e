//! The methods of the language's own classes that depend on a locale, which QuickJS ignores.

use super::arguments::{self, called_on_nothing, is_boxed};
use super::checked;
use super::class::{Method, define_methods};
use extsim_intl::{Collator, DateTimeFormat, NumberFormat, Service, Wanted, join, to_lower_case, to_upper_case};
use extsim_realm::{
    Attributes, Call, closure_with, define, join_once, original, set_state, to_string, try_state, with_date_prototype,
};
use rquickjs::function::This;
use rquickjs::{Ctx, Function, Object, Result, Value};
use std::rc::Rc;

const LIST: &[Method] = &[("toLocaleString", 0, |call| join_once(call, list))];

const METHODS: [(&str, &[Method]); 4] = [
    ("Array", LIST),
    ("BigInt", &[("toLocaleString", 0, |call| number(call, "BigInt", call.this().is_big_int()))]),
    ("Number", &[("toLocaleString", 0, |call| number(call, "Number", call.this().is_number()))]),
    (
        "String",
        &[
            ("localeCompare", 1, compare),
            ("toLocaleLowerCase", 0, |call| change_case(call, "toLocaleLowerCase", to_lower_case)),
            ("toLocaleUpperCase", 0, |call| change_case(call, "toLocaleUpperCase", to_upper_case)),
        ],
    ),
];

const DATE_METHODS: [(&str, Wanted); 3] =
    [("toLocaleString", Wanted::Both), ("toLocaleDateString", Wanted::Date), ("toLocaleTimeString", Wanted::Time)];

pub fn install_methods(ctx: &Ctx<'_>) -> Result<()> {
    let prototype = |class| ctx.globals().get::<_, Object>(class)?.get::<_, Object>("prototype");
    METHODS.into_iter().try_for_each(|(class, methods)| define_methods(&prototype(class)?, methods))?;
    prototype("Uint8Array")?.get_prototype().map_or(Ok(()), |typed_array| define_methods(&typed_array, LIST))?;
    with_date_prototype(ctx, |ctx, prototype| {
        let readers = [prototype.get("getTime")?, prototype.get("getTimezoneOffset")?];
        DATE_METHODS.into_iter().try_for_each(|(name, wanted)| {
            let method = closure_with(ctx, name, 0, &readers, move |call| date(call, name, wanted))?;
            define(prototype, name, method.into_value(), Attributes::HIDDEN)
        })
    })
}

/// The service that the arguments from `index` on ask for. The default one is kept, since sorting asks for it often.
fn service<T: Service>(call: &Call<'_>, index: usize, owner: &str) -> Result<Rc<T>> {
    let is_default = call.optional(index).or(call.optional(index + 1)).is_none();
    if let Some(kept) = try_state::<Rc<T>>(call.ctx()).filter(|_| is_default) {
        return Ok(Rc::clone(&*kept));
    }
    let service = Rc::new(arguments::service(call, index, owner, T::new)?);
    if is_default {
        set_state(call.ctx(), service.clone());
    }
    Ok(service)
}

fn number<'js>(call: &Call<'js>, class: &str, is_primitive: bool) -> Result<Value<'js>> {
    let owner = format!("{class}.prototype.toLocaleString");
    if !is_primitive && !is_boxed(call.this(), class)? {
        return Err(call.type_error(&format!("{owner} requires that 'this' be a {class}")));
    }
    call.returns(join(&service::<NumberFormat>(call, 0, &owner)?.format(arguments::number(call.this())?)))
}

fn date<'js>(call: &Call<'js>, name: &str, wanted: Wanted) -> Result<Value<'js>> {
    let read = |index: usize| call.captured()[index].get::<Function>()?.call::<_, f64>((This(call.this()),));
    let (millis, minutes_behind) = (read(0)?, read(1)?);
    if millis.is_nan() {
        return call.returns("Invalid Date");
    }
    let format = arguments::service(call, 0, &format!("Date.prototype.{name}"), |locales, options| {
        DateTimeFormat::wanting(wanted, -minutes_behind as i32, locales, options)
    })?;
    call.returns(join(&checked(call, format.format(millis))?))
}

fn this_text(call: &Call<'_>, method: &str) -> Result<String> {
    if call.this().type_of().is_void() {
        return Err(called_on_nothing(call, &format!("String.prototype.{method}")));
    }
    to_string(call.this())
}

fn compare<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (left, right) = (this_text(call, "localeCompare")?, call.string(0)?);
    call.returns(service::<Collator>(call, 1, "String.prototype.localeCompare")?.compare(&left, &right) as i8)
}

fn change_case<'js>(call: &Call<'js>, method: &str, change: fn(&str, &[String]) -> String) -> Result<Value<'js>> {
    let (text, locales) = (this_text(call, method)?, arguments::locales(call, 0)?);
    // The engine's own method keeps a lone surrogate, such as the first half of an emoji.
    if text.contains(char::REPLACEMENT_CHARACTER) {
        let plain = format!("String.prototype.{}", method.replace("Locale", ""));
        return original::<Function>(call.ctx(), &plain)?.call((This(call.this()),));
    }
    call.returns(change(&text, &locales))
}

/// Unlike QuickJS's, it passes the locales and options on to each item.
fn list<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if call.this().type_of().is_void() {
        return Err(called_on_nothing(call, "Array.prototype.toLocaleString"));
    }
    let to_object = |value: &Value<'js>| original::<Function>(call.ctx(), "Object")?.call::<_, Object>((value,));
    let (list, mut text) = (to_object(call.this())?, String::new());
    for index in 0..arguments::length(&list)? {
        text += if index == 0 { "" } else { "," };
        let item: Value = list.get(index)?;
        if !item.type_of().is_void() {
            let method: Function = to_object(&item)?.get("toLocaleString")?;
            text += &to_string(&method.call((This(item), call.arg(0), call.arg(1)))?)?;
        }
    }
    call.returns(text)
}

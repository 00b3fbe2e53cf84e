//! The locales, options and numbers that `Intl` takes.

use super::checked;
use extsim_intl::{Error, Given, Locale, Number, OptionSource, Options, canonical_tag};
use extsim_realm::{Call, ErrorKind, Host, charge, class_name, throw, to_boolean, to_number, to_string};
use rquickjs::{Object, Result, Value};

/// The tag of an `Intl.Locale`, or else the value as a string.
pub fn tag(value: &Value<'_>) -> Result<String> {
    Host::of(value).and_then(|host| host.payload::<Locale>()).map_or_else(|| to_string(value), |it| Ok(it.to_string()))
}

/// The canonical tags in one argument, each once.
pub fn locales(call: &Call<'_>, index: usize) -> Result<Vec<String>> {
    let given = call.arg(index);
    if given.is_null() {
        return Err(call.type_error("Cannot convert undefined or null to object"));
    }
    if given.is_string() || Host::of(&given).is_some_and(|host| host.payload::<Locale>().is_some()) {
        return Ok(vec![checked(call, canonical_tag(&tag(&given)?))?]);
    }
    let mut tags = Vec::new();
    let Some(list) = given.as_object() else { return Ok(tags) };
    for index in 0..length(list)? {
        if !list.contains_key(index)? {
            continue;
        }
        let item: Value = list.get(index)?;
        if !item.is_string() && !item.is_object() {
            return Err(call.type_error("Language ID should be string or object."));
        }
        let canonical = checked(call, canonical_tag(&tag(&item)?))?;
        if !tags.contains(&canonical) {
            tags.push(canonical);
        }
    }
    Ok(tags)
}

/// The length of a list that is about to be walked, charged to the step budget.
pub fn length(list: &Object<'_>) -> Result<u32> {
    let length = to_number(&list.get("length")?)? as u32;
    charge(list.ctx(), length.into()).map(|()| length)
}

struct Source<'js>(Object<'js>);

impl Source<'_> {
    fn read(&self, name: &str) -> Result<Option<Given>> {
        let value: Value = self.0.get(name)?;
        if value.is_undefined() {
            return Ok(None);
        }
        let text = to_string(&value)?;
        let number = if value.is_object() || value.is_big_int() { text.parse().ok() } else { Some(to_number(&value)?) };
        Ok(Some(Given { number: number.unwrap_or(f64::NAN), is_truthy: to_boolean(&value), text }))
    }
}

impl OptionSource for Source<'_> {
    fn get(&self, name: &str) -> extsim_intl::Result<Option<Given>> {
        self.read(name).map_err(|_| Error::Thrown)
    }
}

/// Gives `read` the options at `index`. Error messages name `owner`.
pub fn with_options<T>(
    call: &Call<'_>,
    index: usize,
    owner: &str,
    read: impl FnOnce(&Options) -> extsim_intl::Result<T>,
) -> Result<T> {
    if call.arg(index).is_null() {
        return Err(called_on_nothing(call, owner));
    }
    let source = call.arg(index).into_object().map(Source);
    checked(call, read(&Options { owner, source: source.as_ref().map(|source| source as &dyn OptionSource) }))
}

/// Makes a service from the locales at `index` and the options after them.
pub fn service<T>(
    call: &Call<'_>,
    index: usize,
    owner: &str,
    new: impl FnOnce(&[String], &Options) -> extsim_intl::Result<T>,
) -> Result<T> {
    let (mut locales, host) = (locales(call, index)?, crate::host(call.ctx()));
    locales.push(host.locale().tag().into());
    with_options(call, index + 1, owner, |options| match host.time_zone() {
        Some(zone) => new(&locales, &Options { owner, source: Some(&InZone(options.source, &zone.0.name)) }),
        None => new(&locales, options),
    })
}

/// Options whose `timeZone` has a default.
struct InZone<'a>(Option<&'a dyn OptionSource>, &'a str);

impl OptionSource for InZone<'_> {
    fn get(&self, name: &str) -> extsim_intl::Result<Option<Given>> {
        match self.0.map(|source| source.get(name)).transpose()?.flatten() {
            None => OptionSource::get(&[("timeZone", self.1)], name),
            given => Ok(given),
        }
    }
}

pub fn called_on_nothing(call: &Call<'_>, owner: &str) -> rquickjs::Error {
    throw(call.ctx(), ErrorKind::Type, &format!("{owner} called on null or undefined"))
}

/// A `BigInt`, or a string of decimal digits, keeps all its digits.
pub fn number(value: &Value<'_>) -> Result<Number> {
    if value.is_big_int() || is_boxed(value, "BigInt")? {
        let too_long = || crate::unsupported::unsupported(value.ctx(), "Intl.NumberFormat past 10,000 digits");
        return Number::exact(&to_string(value)?).ok_or_else(too_long);
    }
    let number = to_number(value)?;
    let exact = if value.is_string() && number.is_normal() { Number::exact(to_string(value)?.trim()) } else { None };
    Ok(exact.unwrap_or_else(|| number.into()))
}

/// Whether `value` is an object of a built-in class, such as a boxed `Number`.
pub fn is_boxed(value: &Value<'_>, class: &str) -> Result<bool> {
    Ok(value.as_object().map(class_name).transpose()?.as_deref() == Some(class))
}

//! `Date`, on the realm's clock and by default in UTC. QuickJS asks libc for local time, so nothing local may then
//! reach it.

use super::{forward, zone};
use crate::call::{Call, closure_with, function};
use crate::convert::{ErrorKind, throw, to_number, to_string};
use crate::raw::{self, Attributes};
use crate::state::{set_state, state, try_state};
use crate::{Kept, define_lazy};
use rquickjs::atom::PredefinedAtom;
use rquickjs::function::{Rest, This};
use rquickjs::{Constructor, Ctx, Function, IntoJs, Object, Result, Value};
use std::cell::RefCell;

/// Each field with a local getter and setter, and the setter's `length`.
pub(super) const FIELDS: [(&str, u8); 7] =
    [("FullYear", 3), ("Month", 2), ("Date", 1), ("Hours", 4), ("Minutes", 3), ("Seconds", 2), ("Milliseconds", 1)];

pub(super) const UTC_LABEL: &str = "GMT+0000 (Coordinated Universal Time)";

type Format = fn(&Parts) -> String;

const FORMATS: [(&str, Format); 6] = [
    ("toString", Parts::full),
    ("toDateString", Parts::date),
    ("toTimeString", Parts::time),
    ("toLocaleString", |parts| format!("{}, {}", Parts::us_date(parts), Parts::us_time(parts))),
    ("toLocaleDateString", Parts::us_date),
    ("toLocaleTimeString", Parts::us_time),
];

/// Our constructor, once the realm has touched `Date`.
struct Class(Kept);

type Finish = for<'js> fn(&Ctx<'js>, &Object<'js>) -> Result<()>;

#[derive(Default)]
struct Waiting(RefCell<Vec<Finish>>);

/// Runs `finish` on `Date.prototype` once the realm has built it, which most never do.
pub fn with_date_prototype(ctx: &Ctx<'_>, finish: Finish) -> Result<()> {
    match try_state::<Class>(ctx) {
        Some(class) => finish(ctx, &class.0.get::<Object>(ctx)?.get("prototype")?),
        None => {
            state::<Waiting>(ctx).0.borrow_mut().push(finish);
            Ok(())
        }
    }
}

pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
    define_lazy(&ctx.globals(), "Date", Attributes::HIDDEN, class)
}

/// A `Date` of the realm's original class.
pub fn new_date<'js>(ctx: &Ctx<'js>, millis: f64) -> Result<Value<'js>> {
    class(ctx)?;
    raw::new_date(ctx, millis)
}

fn class<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    if let Some(class) = try_state::<Class>(ctx) {
        return class.0.value(ctx);
    }
    let sample: Object = raw::new_date(ctx, 0.0)?.get()?;
    let prototype = sample.get_prototype().expect("a new date has a prototype");
    let original: Object = prototype.get("constructor")?;
    let (parse_text, utc): (Value, Value) = (original.get("parse")?, original.get("UTC")?);
    let class = if super::sources(ctx).has_local_time() {
        let class =
            closure_with(ctx, "Date", 7, &[original.into_value(), prototype.get("toString")?], construct_local)?;
        raw::define(&class, "parse", parse_text, Attributes::HIDDEN)?;
        class
    } else {
        let captured = [parse_text, utc.clone(), prototype.get("toUTCString")?, prototype.get("getTime")?];
        let class = closure_with(ctx, "Date", 7, &captured, construct)?;
        method(&class, "parse", 1, &captured[..1], |call| call.returns(parse(call, &call.string(0)?)?))?;
        make_utc(&prototype)?;
        if zone::is_set(ctx) {
            zone::localize(&prototype)?;
        }
        class
    };
    let class = class.with_constructor(true);
    raw::define(&class, "prototype", prototype.clone().into_value(), Attributes::FIXED)?;
    let now = function(ctx, "now", 0, |call| call.returns(now(call.ctx())))?;
    raw::define(&class, "now", now.into_value(), Attributes::HIDDEN)?;
    raw::define(&class, "UTC", utc, Attributes::HIDDEN)?;
    raw::define(&prototype, "constructor", class.clone().into_value(), Attributes::HIDDEN)?;
    set_state(ctx, Class(Kept::new(ctx, class.clone())));
    state::<Waiting>(ctx).0.take().into_iter().try_for_each(|finish| finish(ctx, &prototype))?;
    Ok(class.into_value())
}

pub(super) fn method<'js>(
    object: &Object<'js>,
    name: &str,
    length: u8,
    captured: &[Value<'js>],
    body: impl for<'a> Fn(&Call<'a>) -> Result<Value<'a>> + 'static,
) -> Result<()> {
    raw::define(
        object,
        name,
        closure_with(object.ctx(), name, length, captured, body)?.into_value(),
        Attributes::HIDDEN,
    )
}

fn make_utc(prototype: &Object<'_>) -> Result<()> {
    let original = |name: &str| prototype.get::<_, Value>(name).map(|function| [function]);
    for (field, length) in FIELDS {
        method(prototype, &format!("get{field}"), 0, &original(&format!("getUTC{field}"))?, forward)?;
        method(prototype, &format!("set{field}"), length, &original(&format!("setUTC{field}"))?, forward)?;
    }
    method(prototype, "getDay", 0, &original("getUTCDay")?, forward)?;
    method(prototype, "getTimezoneOffset", 0, &original("getTime")?, |call| {
        call.returns(if to_number(&forward(call)?)?.is_nan() { f64::NAN } else { 0.0 })
    })?;
    method(prototype, "getYear", 0, &original("getUTCFullYear")?, |call| {
        call.returns(to_number(&forward(call)?)? - 1900.0)
    })?;
    method(prototype, "setYear", 1, &original("setUTCFullYear")?, |call| {
        let year = call.number(0)?.trunc();
        let year = if (0.0..100.0).contains(&year) { year + 1900.0 } else { year };
        call.captured()[0].get::<Function>()?.call((This(call.this()), year))
    })?;
    let to_utc_string = original("toUTCString")?;
    FORMATS.into_iter().try_for_each(|(name, format)| {
        method(prototype, name, 0, &to_utc_string, move |call| text(&call.captured()[0], call.this(), format))
    })
}

/// What `Date.now()` gives.
pub fn now(ctx: &Ctx<'_>) -> f64 {
    super::sources(ctx).now().floor()
}

fn construct<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let ctx = call.ctx();
    let Some(target) = call.new_target().and_then(Value::as_object) else {
        let millis = now(ctx);
        let text = text(&call.captured()[2], &zone::shifted(ctx, millis)?, Parts::full)?;
        return call.returns(zone::relabel(ctx, millis, to_string(&text)?));
    };
    let millis = match call.args() {
        [] => now(ctx),
        [date] if raw::is_date(date) => to_number(&raw::call(&call.captured()[3], date, &[])?)?,
        [value] => match to_primitive(value)? {
            text if text.is_string() => parse(call, &to_string(&text)?)?,
            number => to_number(&number)?,
        },
        fields => zone::instant(ctx, call.captured()[1].get::<Function>()?.call((Rest(fields.to_vec()),))?),
    };
    instance_of(target, raw::new_date(ctx, millis)?)
}

/// Leaves all but the present moment to the original constructor.
fn construct_local<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let present = || raw::new_date(call.ctx(), now(call.ctx()));
    match (call.new_target().and_then(Value::as_object), call.args()) {
        (None, _) => raw::call(&call.captured()[1], &present()?, &[]),
        (Some(target), []) => instance_of(target, present()?),
        (Some(target), args) => {
            instance_of(target, call.captured()[0].get::<Constructor>()?.construct((Rest(args.to_vec()),))?)
        }
    }
}

fn instance_of<'js>(target: &Object<'js>, date: Value<'js>) -> Result<Value<'js>> {
    let date: Object = date.get()?;
    if let Some(prototype) = target.get::<_, Value>("prototype")?.as_object() {
        date.set_prototype(Some(prototype))?;
    }
    Ok(date.into_value())
}

fn to_primitive<'js>(value: &Value<'js>) -> Result<Value<'js>> {
    let Some(object) = value.as_object() else { return Ok(value.clone()) };
    let refuse = || throw(value.ctx(), ErrorKind::Type, "Cannot convert object to primitive value");
    if let Some(convert) = object.get::<_, Option<Function>>(PredefinedAtom::SymbolToPrimitive)? {
        return Some(convert.call::<_, Value>((This(value), "default"))?)
            .filter(|it| !it.is_object())
            .ok_or_else(refuse);
    }
    for name in ["valueOf", "toString"] {
        if let Some(convert) = object.get::<_, Value>(name)?.as_function() {
            let converted: Value = convert.call((This(value),))?;
            if !converted.is_object() {
                return Ok(converted);
            }
        }
    }
    Err(refuse())
}

fn parse(call: &Call<'_>, text: &str) -> Result<f64> {
    let parse_in = |zone| call.captured()[0].get::<Function>()?.call::<_, f64>((with_zone(text, zone),));
    let millis = parse_in(("Z", "UTC"))?;
    // The text is in local time if the zone that is assumed makes a difference.
    let is_local = zone::is_set(call.ctx()) && parse_in(("-05:00", "EST"))? != millis;
    Ok(if is_local { zone::instant(call.ctx(), millis) } else { millis })
}

/// `text`, made to say that it is in a zone unless it names one. The zone is given in its ISO and its loose form.
fn with_zone(text: &str, (iso, loose): (&str, &str)) -> String {
    match text.split_once('T') {
        None if is_iso_date(text) => text.to_owned(),
        Some((date, time)) if is_iso_date(date) => {
            format!("{text}{}", if time.contains(['Z', '+', '-', '\u{2212}']) { "" } else { iso })
        }
        // In the loose formats, the last zone counts.
        _ => format!("{loose} {text}"),
    }
}

fn is_iso_date(text: &str) -> bool {
    let (year_digits, rest) = text.strip_prefix(['+', '-']).map_or((4, text), |rest| (6, rest));
    let is_digits = |part: &str, count| part.len() == count && part.bytes().all(|byte| byte.is_ascii_digit());
    let mut parts = rest.splitn(3, '-');
    !text.starts_with("-000000")
        && parts.next().is_some_and(|year| is_digits(year, year_digits))
        && parts.all(|part| is_digits(part, 2) && part != "00")
}

fn text<'js>(to_utc_string: &Value<'js>, date: &Value<'js>, format: Format) -> Result<Value<'js>> {
    let utc: String = to_utc_string.get::<Function>()?.call((This(date),))?;
    Parts::of(&utc).map_or_else(|| "Invalid Date".to_owned(), |parts| format(&parts)).into_js(date.ctx())
}

struct Parts<'a> {
    weekday: &'a str,
    day: u8,
    month: &'a str,
    year: &'a str,
    hour: u8,
    /// `04:05`.
    past_the_hour: &'a str,
}

impl Parts<'_> {
    /// Reads `Fri, 09 Feb 2024 15:04:05 GMT`.
    fn of(utc: &str) -> Option<Parts<'_>> {
        let (weekday, rest) = utc.split_once(", ")?;
        let mut words = rest.split(' ');
        let (day, month, year) = (words.next()?.parse().ok()?, words.next()?, words.next()?);
        let (hour, past_the_hour) = words.next()?.split_once(':')?;
        Some(Parts { weekday, day, month, year, hour: hour.parse().ok()?, past_the_hour })
    }

    fn full(parts: &Parts) -> String {
        format!("{} {}", Parts::date(parts), Parts::time(parts))
    }

    fn date(Parts { weekday, day, month, year, .. }: &Parts) -> String {
        let year: i32 = year.parse().unwrap_or_default();
        format!("{weekday} {month} {day:02} {year:0width$}", width = if year < 0 { 5 } else { 4 })
    }

    fn time(Parts { hour, past_the_hour, .. }: &Parts) -> String {
        format!("{hour:02}:{past_the_hour} {UTC_LABEL}")
    }

    fn us_date(Parts { day, month, year, .. }: &Parts) -> String {
        let month = "JanFebMarAprMayJunJulAugSepOctNovDec".find(month).unwrap_or_default() / 3 + 1;
        format!("{month}/{day}/{}", year.trim_start_matches('0'))
    }

    fn us_time(Parts { hour, past_the_hour, .. }: &Parts) -> String {
        format!("{}:{past_the_hour} {}", (hour + 11) % 12 + 1, if *hour < 12 { "AM" } else { "PM" })
    }
}

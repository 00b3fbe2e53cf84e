//! Moves `Date`'s local methods from UTC to the realm's own time zone.

use super::date::{FIELDS, UTC_LABEL, method};
use crate::call::Call;
use crate::convert::{to_number, to_string};
use crate::raw;
use rquickjs::{Ctx, Object, Result, Value};

const MINUTE: f64 = 60_000.0;
const DAY: f64 = 86_400_000.0;

/// Where `Date`'s local time is.
pub trait LocalZone {
    /// How many milliseconds it is ahead of UTC at an instant.
    fn offset(&self, millis: f64) -> f64;
    /// Such as `Central European Summer Time`.
    fn long_name(&self, millis: f64) -> String;
}

pub(super) fn is_set(ctx: &Ctx<'_>) -> bool {
    super::sources(ctx).zone().is_some()
}

fn offset(ctx: &Ctx<'_>, millis: f64) -> f64 {
    super::sources(ctx).zone().filter(|_| millis.is_finite()).map_or(0.0, |zone| zone.offset(millis))
}

/// A date whose fields in UTC are the local ones of an instant.
pub(super) fn shifted<'js>(ctx: &Ctx<'js>, millis: f64) -> Result<Value<'js>> {
    raw::new_date(ctx, millis + offset(ctx, millis))
}

/// The instant of a local time. One that the clocks skip or repeat has the offset from before they changed.
pub(super) fn instant(ctx: &Ctx<'_>, local: f64) -> f64 {
    let offsets = [offset(ctx, local - DAY), offset(ctx, local + DAY)];
    local - offsets.into_iter().find(|&it| offset(ctx, local - it) == it).unwrap_or(offsets[0])
}

/// Corrects the zone in the text of a [`shifted`] date.
pub(super) fn relabel(ctx: &Ctx<'_>, millis: f64, text: String) -> String {
    let sources = super::sources(ctx);
    let Some((zone, start)) = sources.zone().zip(text.strip_suffix(UTC_LABEL)) else { return text };
    let minutes = (zone.offset(millis) / MINUTE) as i32;
    let sign = if minutes < 0 { '-' } else { '+' };
    format!("{start}GMT{sign}{:02}{:02} ({})", minutes.abs() / 60, minutes.abs() % 60, zone.long_name(millis))
}

/// Wraps the local methods, which so far are in UTC.
pub(super) fn localize<'js>(prototype: &Object<'js>) -> Result<()> {
    let wrap = |name: &str, length, body: for<'a> fn(&Call<'a>, f64) -> Result<Value<'a>>| {
        let captured: [Value<'js>; 3] = [prototype.get(name)?, prototype.get("getTime")?, prototype.get("setTime")?];
        method(prototype, name, length, &captured, move |call| {
            body(call, to_number(&raw::call(&call.captured()[1], call.this(), &[])?)?)
        })
    };
    for (field, length) in FIELDS.into_iter().chain([("Year", 1)]) {
        wrap(&format!("get{field}"), 0, on_shifted)?;
        wrap(&format!("set{field}"), length, |call, millis| {
            let changed = instant(call.ctx(), to_number(&on_shifted(call, millis)?)?);
            raw::call(&call.captured()[2], call.this(), &[call.returns(changed)?])
        })?;
    }
    wrap("getDay", 0, on_shifted)?;
    wrap("getTimezoneOffset", 0, |call, millis| {
        call.returns(if millis.is_nan() { millis } else { 0.0 - offset(call.ctx(), millis) / MINUTE })
    })?;
    ["toString", "toDateString", "toTimeString"].into_iter().try_for_each(|name| {
        wrap(name, 0, |call, millis| call.returns(relabel(call.ctx(), millis, to_string(&on_shifted(call, millis)?)?)))
    })
}

fn on_shifted<'js>(call: &Call<'js>, millis: f64) -> Result<Value<'js>> {
    raw::call(&call.captured()[0], &shifted(call.ctx(), millis)?, call.args())
}

//! Strings as their UTF-16 code units, with lone surrogates kept.

use crate::idl::charge_bytes;
use extsim_realm::{Chunk, to_string};
use rquickjs::{Coerced, Ctx, Function, IntoJs, Result, Value};
use std::sync::Arc;

static UNIT_AT: Chunk = Chunk::new("unit", "(text, index) => text.charCodeAt(index)");

pub fn to_units(value: &Value<'_>) -> Result<Arc<[u16]>> {
    let (ctx, text) = (value.ctx(), value.get::<Coerced<rquickjs::String>>()?.0);
    let mut units: Vec<_> = to_string(&text)?.encode_utf16().collect();
    charge_bytes(ctx, units.len())?;
    for (index, unit) in units.iter_mut().enumerate().filter(|it| *it.1 == char::REPLACEMENT_CHARACTER as u16) {
        *unit = UNIT_AT.load(ctx)?.get::<Function>()?.call((text.clone(), index))?;
    }
    Ok(units.into())
}

pub fn from_units<'js>(ctx: &Ctx<'js>, units: &[u16]) -> Result<Value<'js>> {
    match String::from_utf16(units) {
        Ok(text) => text.into_js(ctx),
        Err(_) => ctx.json_parse(format!("\"{}\"", units.iter().map(|it| format!("\\u{it:04x}")).collect::<String>())),
    }
}

//! The built-in methods that depend on a locale. QuickJS ignores it, so these give Chromium's answer for `en-US`
//! where that is simple, and are otherwise unsupported.

use crate::unsupported::unsupported;
use extsim_realm::{
    Attributes, Call, ErrorKind, Native, class_name, closure_with, define, function, throw, to_number, to_string,
};
use rquickjs::function::This;
use rquickjs::{Ctx, Function, Object, Result, Value};
use std::cmp::Ordering;

const METHODS: [(&str, &str, u8, Native); 3] = [
    ("BigInt", "toLocaleString", 0, |call| number(call, "BigInt")),
    ("Number", "toLocaleString", 0, |call| number(call, "Number")),
    ("String", "localeCompare", 1, locale_compare),
];

/// The order of the ASCII characters that count. Each capital ties with its small letter until the last resort.
const COLLATION: &[u8] = b"\t\n\x0b\x0c\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";

pub fn install(ctx: &Ctx<'_>) -> Result<()> {
    let prototype = |class| ctx.globals().get::<_, Object>(class)?.get::<_, Object>("prototype");
    for name in ["toLocaleDateString", "toLocaleString", "toLocaleTimeString"] {
        guard_date_method(&prototype("Date")?, name)?;
    }
    for (class, name, length, native) in METHODS {
        define(&prototype(class)?, name, function(ctx, name, length, native)?.into_value(), Attributes::HIDDEN)?;
    }
    Ok(())
}

/// Refuses any options, and any locale but English. They are the arguments from `first` on.
fn require_defaults(call: &Call<'_>, first: usize, method: &str) -> Result<()> {
    let locales = call.optional_string(first)?.unwrap_or_default().to_ascii_lowercase();
    let has_options = call.arg(first + 1).as_object().is_some_and(|options| !options.is_empty());
    if has_options || !matches!(locales.split(',').next(), Some("" | "default" | "en" | "en-us")) {
        return Err(unsupported(call.ctx(), &format!("{method} with a locale or options")));
    }
    Ok(())
}

fn require_class(call: &Call<'_>, is_primitive: bool, class: &str) -> Result<()> {
    if is_primitive || call.this().as_object().map(class_name).transpose()?.as_deref() == Some(class) {
        return Ok(());
    }
    Err(throw(call.ctx(), ErrorKind::Type, &format!("this is not a {class} object.")))
}

fn number<'js>(call: &Call<'js>, class: &str) -> Result<Value<'js>> {
    let this = call.this();
    require_class(call, if class == "BigInt" { this.is_big_int() } else { this.is_number() }, class)?;
    require_defaults(call, 0, &format!("{class}.prototype.toLocaleString"))?;
    let decimal = if class == "BigInt" { to_string(this)? } else { to_number(this)?.to_string() };
    let (sign, size) = decimal.split_at(decimal.starts_with('-').into());
    call.returns(match size {
        "NaN" => size.into(),
        "inf" => format!("{sign}∞"),
        _ => format!("{sign}{}", grouped(size)),
    })
}

/// Rounds decimal digits to three places, half up, and puts commas between the thousands.
fn grouped(decimal: &str) -> String {
    let (whole, fraction) = decimal.split_once('.').unwrap_or((decimal, ""));
    let mut digits = format!("0{whole}{fraction:0<3.3}").into_bytes();
    if fraction.as_bytes().get(3) >= Some(&b'5') {
        let last_to_rise = digits.iter().rposition(|digit| *digit != b'9').unwrap_or(0);
        digits[last_to_rise] += 1;
        digits[last_to_rise + 1..].fill(b'0');
    }
    let digits = String::from_utf8_lossy(&digits);
    let (whole, fraction) =
        digits.strip_prefix('0').unwrap_or(&digits).split_at(digits.len() - 3 - usize::from(digits.starts_with('0')));
    let groups: Vec<_> = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    match fraction.trim_end_matches('0') {
        "" => groups.join(","),
        fraction => format!("{}.{fraction}", groups.join(",")),
    }
}

/// The realm already writes dates as `en-US` does, but ignores the arguments.
fn guard_date_method(prototype: &Object<'_>, name: &'static str) -> Result<()> {
    let guarded = closure_with(prototype.ctx(), name, 0, &[prototype.get(name)?], move |call| {
        require_defaults(call, 0, &format!("Date.prototype.{name}"))?;
        call.captured()[0].get::<Function>()?.call((This(call.this().clone()),))
    })?;
    define(prototype, name, guarded.into_value(), Attributes::HIDDEN)
}

fn locale_compare<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if call.this().is_null() || call.this().is_undefined() {
        return Err(throw(call.ctx(), ErrorKind::Type, "String.prototype.localeCompare called on null or undefined"));
    }
    let (left, right) = (to_string(call.this())?, call.string(0)?);
    require_defaults(call, 1, "String.prototype.localeCompare")?;
    if left != right && !(left.is_ascii() && right.is_ascii()) {
        return Err(unsupported(call.ctx(), "String.prototype.localeCompare beyond ASCII"));
    }
    call.returns(collate(&left, &right) as i8)
}

fn collate(left: &str, right: &str) -> Ordering {
    let key = |text: &str| -> (Vec<usize>, Vec<bool>) {
        let rank = |byte: u8| COLLATION.iter().position(|it| *it == byte.to_ascii_lowercase());
        text.bytes().filter_map(|byte| Some((rank(byte)?, byte.is_ascii_uppercase()))).unzip()
    };
    key(left).cmp(&key(right))
}

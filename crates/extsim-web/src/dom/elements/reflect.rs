//! Members that reflect an attribute. Those of one kind share their code, which goes by the member's name.

use crate::dom::element::{ELEMENT, reflect, set_reflected};
use crate::dom::native::{nullable_string, part, throw, typed_arg};
use crate::dom::token_list::DOM_TOKEN_LIST;
use crate::dom::{read, update};
use extsim_browser::net::parse_url;
use extsim_dom::{Dom, DomError, NodeId};
use extsim_realm::{Call, Member};
use rquickjs::{Result, Value};
use url::Url;

/// The attribute's name, but for its case.
fn alias(call: &Call<'_>) -> &'static str {
    match call.member().1 {
        "acceptCharset" => "accept-charset",
        "ch" => "char",
        "chOff" => "charoff",
        "defaultChecked" => "checked",
        "defaultMuted" => "muted",
        "defaultSelected" => "selected",
        "defaultValue" => "value",
        "encoding" => "enctype",
        "htmlFor" => "for",
        "httpEquiv" => "http-equiv",
        "relList" => "rel",
        name => name.strip_suffix("Element").unwrap_or(name),
    }
}

fn attribute(call: &Call<'_>) -> String {
    let name = alias(call).to_ascii_lowercase();
    name.strip_prefix("aria").map(|rest| format!("aria-{rest}")).unwrap_or(name)
}

/// In a setter, sets or removes the member's attribute.
pub fn store<'js>(call: &Call<'js>, value: Option<&str>) -> Result<Value<'js>> {
    update(call, |dom, element| dom.set_attribute(element, &attribute(call), value))
}

pub fn set_text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    set_reflected(call, &attribute(call))
}

fn set_nullable<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    store(call, nullable_string(call, 0)?.as_deref())
}

pub const fn text(name: &'static str) -> Member {
    Member::accessor(name, |call| reflect(call, &attribute(call)), set_text)
}

/// A string that is `null` when the attribute is missing.
pub const fn nullable(name: &'static str) -> Member {
    Member::accessor(
        name,
        |call| read(call, |dom, it| dom.attribute(it, &attribute(call)).map(String::from)),
        set_nullable,
    )
}

pub const fn flag(name: &'static str) -> Member {
    Member::accessor(
        name,
        |call| read(call, |dom, element| dom.has_attribute(element, &attribute(call))),
        |call| store(call, call.boolean(0).then_some("")),
    )
}

pub const fn tokens(name: &'static str) -> Member {
    Member::accessor(name, |call| part(call, &DOM_TOKEN_LIST, alias(call)), set_text)
}

pub const fn url(name: &'static str) -> Member {
    Member::accessor(name, |call| read(call, |dom, element| url_text(dom, element, &attribute(call))), set_text)
}

pub fn resolve(dom: &Dom, element: NodeId, attribute: &str) -> Option<Url> {
    parse_url(dom.attribute(element, attribute)?, Some(&dom.base_url(element)))
}

/// What is no URL is given as it is written.
pub fn url_text(dom: &Dom, element: NodeId, attribute: &str) -> String {
    match dom.attribute(element, attribute).unwrap_or_default() {
        "" if attribute.ends_with("action") => dom.document(element).url.to_string(),
        written => resolve(dom, element, attribute).map_or_else(|| written.into(), String::from),
    }
}

/// One of a fixed set of words: see [`Dom::keyword`].
pub const fn keyword(name: &'static str) -> Member {
    Member::accessor(name, |call| read(call, |dom, it| dom.keyword(it, &attribute(call)).unwrap_or_default()), set_text)
}

pub const fn nullable_keyword(name: &'static str) -> Member {
    Member::accessor(name, |call| read(call, |dom, element| dom.keyword(element, &attribute(call))), set_nullable)
}

/// An element that the attribute names by its ID.
pub const fn element(name: &'static str) -> Member {
    Member::accessor(
        name,
        |call| read(call, |dom, element| dom.attribute_element(element, &attribute(call))),
        |call| {
            let target =
                call.optional(0).filter(|it| !it.is_null()).map(|_| typed_arg(call, 0, &ELEMENT)).transpose()?;
            update(call, |dom, element| dom.set_attribute_element(element, &attribute(call), target))
        },
    )
}

pub const fn integer(name: &'static str) -> Member {
    Member::accessor(name, get_integer, set_integer)
}

/// Which values a whole number may have.
#[derive(Clone, Copy, PartialEq)]
enum Limit {
    Signed,
    Unsigned,
    /// Setting a negative one throws.
    Length,
    Positive,
    Clamped(i32, i32),
}

/// With the default.
fn limit(call: &Call<'_>) -> (Limit, i32) {
    match call.member() {
        (_, "colSpan" | "span") => (Limit::Clamped(1, 1000), 1),
        (_, "rowSpan") => (Limit::Clamped(0, 65534), 1),
        (_, "maxLength" | "minLength") => (Limit::Length, -1),
        (_, "start") => (Limit::Signed, 1),
        (_, "value") | ("HTMLPreElement", _) => (Limit::Signed, 0),
        (_, "cols") | ("HTMLInputElement", "size") => (Limit::Positive, 20),
        (_, "rows") => (Limit::Positive, 2),
        ("HTMLCanvasElement", name) => (Limit::Unsigned, if name == "width" { 300 } else { 150 }),
        _ => (Limit::Unsigned, 0),
    }
}

fn get_integer<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (limit, default) = limit(call);
    read(call, |dom, element| match (dom.integer(element, &attribute(call)), limit) {
        (Some(given), Limit::Signed) | (Some(given @ 0..), Limit::Unsigned | Limit::Length) => given,
        (Some(given @ 1..), Limit::Positive) => given,
        (Some(given @ 0..), Limit::Clamped(least, most)) => given.clamp(least, most),
        _ => default,
    })
}

pub fn set_integer<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (limit, default) = limit(call);
    let refuse = |message| Err(throw(call, DomError::new("IndexSizeError", message)));
    let value = match (call.int32(0)?, limit) {
        (given @ ..0, Limit::Length) => return refuse(format!("The value provided ({given}) is not positive or 0.")),
        (0, Limit::Positive) if call.member().1 == "size" => {
            return refuse("The value provided is 0, which is an invalid size.".into());
        }
        (0, Limit::Positive) => default,
        (given, _) if given >= 0 || limit == Limit::Signed => given,
        _ => default,
    };
    store(call, Some(&value.to_string()))
}

/// A setter's `double`.
pub fn finite(call: &Call<'_>) -> Result<f64> {
    Some(call.number(0)?)
        .filter(|it| it.is_finite())
        .ok_or_else(|| call.type_error("The provided double value is non-finite."))
}

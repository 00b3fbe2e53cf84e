//! A window's `location`.

use super::{Frame, caller, own_page};
use crate::dom::{Agent, this};
use crate::singleton::singleton;
use crate::{Scope, dom_exception};
use extsim_browser::frames::{Cause, Destination};
use extsim_browser::net::{origin_of, parse_url};
use extsim_realm::{Call, Interface, Member, closure_with};
use rquickjs::{Array, IntoJs, Result, Value};
use url::{Url, quirks};

macro_rules! part {
    ($get:ident, $set:ident) => {
        Member::accessor(
            stringify!($get),
            |call| read(call, quirks::$get),
            |call| set_part(call, |url, text| _ = quirks::$set(url, text)),
        )
    };
}

pub static LOCATION: Interface = Interface::new("Location").members(&[
    Member::getter("ancestorOrigins", ancestor_origins),
    Member::accessor("href", |call| read(call, quirks::href), assign),
    Member::getter("origin", |call| call.returns(origin_of(own_page(call.ctx()).url()))),
    part!(protocol, set_protocol),
    part!(host, set_host),
    part!(hostname, set_hostname),
    part!(port, set_port),
    part!(pathname, set_pathname),
    part!(search, set_search),
    Member::accessor("hash", |call| read(call, quirks::hash), set_hash),
    Member::method("assign", 1, assign),
    Member::method("reload", 0, |call| go(call, Destination::new(own_page(call.ctx()).location(), Cause::Reload))),
    Member::method("replace", 1, |call| go_to_text(call, own_page(call.ctx()).frame(), &call.string(0)?, true)),
    Member::method("toString", 0, |call| read(call, quirks::href)),
]);

pub const OF_WINDOW: Member = Member::accessor("location", |call| singleton(call.ctx(), &LOCATION), assign);

pub const OF_DOCUMENT: Member = Member::accessor(
    "location",
    |call| match Agent::of(call.ctx()).page_of(this(call)?) {
        Some(_) => singleton(call.ctx(), &LOCATION),
        None => call.null(),
    },
    assign,
);

fn read<'js>(call: &Call<'js>, part: fn(&Url) -> &str) -> Result<Value<'js>> {
    call.returns(part(&Scope::of(call.ctx()).location()))
}

fn assign<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    go_to_text(call, own_page(call.ctx()).frame(), &call.string(0)?, false)
}

fn set_part<'js>(call: &Call<'js>, set: fn(&mut Url, &str)) -> Result<Value<'js>> {
    let (text, mut url) = (call.string(0)?, own_page(call.ctx()).location());
    set(&mut url, &text);
    go(call, Destination::new(url, Cause::Script))
}

fn set_hash<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (text, current) = (call.string(0)?, own_page(call.ctx()).location());
    let mut url = current.clone();
    url.set_fragment(Some(text.strip_prefix('#').unwrap_or(&text)));
    if url.fragment() == Some(current.fragment().unwrap_or_default()) {
        return call.undefined();
    }
    go(call, Destination::new(url, Cause::Script))
}

fn go<'js>(call: &Call<'js>, to: Destination) -> Result<Value<'js>> {
    own_page(caller(call)).navigate_frame(call.ctx(), own_page(call.ctx()).frame(), to)?;
    call.undefined()
}

/// A relative URL is relative to the page of the script that gives it.
pub(super) fn go_to_text<'js>(call: &Call<'js>, frame: &Frame, text: &str, replaces: bool) -> Result<Value<'js>> {
    let page = own_page(caller(call));
    let Some(url) = parse_url(text, Some(&page.base_url())) else {
        let detail = format!("'{}' is not a valid URL.", as_reported(text));
        return Err(dom_exception(call.ctx(), "SyntaxError", &call.failed(&detail)));
    };
    let mut to = Destination::new(url, Cause::Script);
    to.replaces = replaces;
    page.navigate_frame(call.ctx(), frame, to)?;
    call.undefined()
}

/// Chromium quotes a bad URL as far as it could read it.
pub(super) fn as_reported(text: &str) -> &str {
    text.strip_suffix("//").unwrap_or(text)
}

/// An array with the methods of a `DOMStringList`.
fn ancestor_origins<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, parents) = (call.ctx(), own_page(call.ctx()).frame().lineage().skip(1));
    let origins: Vec<_> = parents.filter_map(|frame| Some(frame.page()?.origin().to_string())).collect();
    let list = origins.clone().into_js(ctx)?;
    let contains = closure_with(ctx, "contains", 1, &[], move |call| call.returns(origins.contains(&call.string(0)?)))?;
    let item = closure_with(ctx, "item", 1, std::slice::from_ref(&list), |call| {
        let item: Option<String> = call.captured()[0].get::<Array>()?.get(call.int32(0)? as u32 as usize)?;
        item.map_or_else(|| call.null(), |item| call.returns(item))
    })?;
    for (name, method) in [("contains", contains), ("item", item)] {
        extsim_realm::define(&list.get()?, name, method.into_value(), extsim_realm::Attributes::HIDDEN)?;
    }
    Ok(list)
}

//! The members of a window that are about its frame.

use super::navigation::{NewWindow, warn};
use super::{Frame, caller, location, own_page, window_of};
use crate::dom::wrap;
use crate::dom_exception;
use extsim_browser::frames::{Cause, Destination, FrameRequest};
use extsim_browser::net::parse_url;
use extsim_realm::{Attributes, Call, Member, define};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::collections::BTreeMap;
use std::rc::Weak;

pub const OF_WINDOW: &[Member] = &[
    Member::getter("closed", |call| read(call, "closed")),
    Member::getter("frameElement", frame_element),
    Member::accessor("length", |call| read(call, "length"), |call| replace(call, "length")),
    location::OF_WINDOW,
    Member::accessor("name", |call| call.returns(frame(call).0.name.borrow().clone()), set_name),
    Member::accessor("opener", |call| read(call, "opener"), set_opener),
    Member::accessor("parent", |call| read(call, "parent"), |call| replace(call, "parent")),
    Member::getter("top", |call| read(call, "top")),
];

fn frame(call: &Call<'_>) -> Frame {
    own_page(call.ctx()).frame().clone()
}

fn read<'js>(call: &Call<'js>, name: &str) -> Result<Value<'js>> {
    public_value(caller(call), &frame(call), name)?.into_js(call.ctx())
}

/// The values that a window shows to any origin.
pub(super) fn public_value<'js>(ctx: &Ctx<'js>, frame: &Frame, name: &str) -> Result<Option<Value<'js>>> {
    let open = Some(frame.clone()).filter(|frame| !frame.is_closed());
    Ok(Some(match name {
        "closed" => (frame.is_closed() || frame.0.is_closing.get()).into_js(ctx)?,
        "frames" | "self" | "window" => window_of(ctx, Some(frame.clone()))?,
        "length" => frame.listed_children().len().into_js(ctx)?,
        "opener" => window_of(ctx, frame.opener())?,
        "parent" => window_of(ctx, frame.parent().or(open))?,
        "top" => window_of(ctx, open.map(|frame| frame.top()))?,
        _ => return Ok(None),
    }))
}

/// A script may use the name for a global of its own.
fn replace<'js>(call: &Call<'js>, name: &str) -> Result<Value<'js>> {
    define(&call.ctx().globals(), name, call.arg(0), Attributes::PLAIN)?;
    call.undefined()
}

fn set_name<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    frame(call).0.name.replace(call.string(0)?);
    call.undefined()
}

fn set_opener<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if call.arg(0).is_null() {
        frame(call).0.opener.replace(Weak::new());
    }
    replace(call, "opener")
}

fn frame_element<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    match frame(call).container().filter(|(parent, _)| own_page(call.ctx()).reach(parent)) {
        Some((_, element)) => wrap(call.ctx(), element).map(Into::into),
        None => call.null(),
    }
}

pub fn open<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let text = |index| Ok::<_, rquickjs::Error>(call.optional_string(index)?.unwrap_or_default());
    let (address, target, features) = (text(0)?, text(1)?, text(2)?.to_ascii_lowercase());
    let base = own_page(caller(call)).base_url();
    let Some(url) = parse_url(if address.is_empty() { "about:blank" } else { &address }, Some(&base)) else {
        let detail = format!("Unable to open a window with invalid URL '{}'.\n", location::as_reported(&address));
        return Err(dom_exception(call.ctx(), "SyntaxError", &call.failed(&detail)));
    };
    let pairs = features.split(',').map(|it| it.split_once('=').unwrap_or((it, "")));
    let mut features: BTreeMap<_, _> =
        pairs.map(|(name, value)| (name.trim(), !matches!(value.trim(), "0" | "no" | "false"))).collect();
    let mut to = Destination::new(url, Cause::Link);
    to.hides_referrer = features.remove("noreferrer") == Some(true);
    let has_opener = features.remove("noopener") != Some(true) && !to.hides_referrer;
    let is_popup = features.get("popup").copied().unwrap_or_else(|| features.keys().any(|name| !name.is_empty()));
    let new = NewWindow { has_opener, is_popup, only_finds: address.is_empty() };
    let target = if target.is_empty() { "_blank" } else { &target };
    window_of(caller(call), own_page(call.ctx()).navigate(call.ctx(), to, target, new)?)
}

pub fn close<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    close_frame(call, &frame(call))
}

pub fn focus<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    focus_frame(call, &frame(call))
}

pub(super) fn close_frame<'js>(call: &Call<'js>, frame: &Frame) -> Result<Value<'js>> {
    let page = own_page(caller(call));
    let is_extensions = page.origin().source().scheme().ends_with("-extension");
    if !frame.id().is_top() || frame.is_closed() {
    } else if !is_extensions && frame.family() == frame.id().place && frame.0.position.get().length > 1 {
        warn(call.ctx(), "Scripts may close only the windows that were opened by them.".into());
    } else if !frame.0.is_closing.replace(true) {
        page.request(FrameRequest::CloseWindow(frame.id().place));
    }
    call.undefined()
}

/// Only its opener can bring a window to the front.
pub(super) fn focus_frame<'js>(call: &Call<'js>, frame: &Frame) -> Result<Value<'js>> {
    let page = own_page(caller(call));
    if frame.opener().as_ref() == Some(page.frame()) {
        page.request(FrameRequest::Focus(frame.id().place));
    }
    call.undefined()
}

//! The `WindowProxy`: how a script sees a frame other than its own.
//!
//! It stands for the frame and not for a page, so it stays the same through navigations. While the frame shows a page
//! of the script's origin, it passes everything on to that page's global in the script's world. Otherwise it has only
//! the few members that any origin may use.

use super::location::go_to_text;
use super::window::{close_frame, focus_frame, public_value};
use super::{Frame, messages, own_page};
use crate::{Scope, dom_exception};
use extsim_browser::frames::FrameId;
use extsim_realm::{Call, Host, Interface, Kept, Member, StandIn, closure, define_members, state, to_string};
use rquickjs::function::Rest;
use rquickjs::{Ctx, Error, Function, IntoJs, Object, Result, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// What a proxy stands for. Its slot 0 has the members that it has made for another origin.
static TARGET: Interface = Interface::new("Window");

const PUBLIC_NAMES: [&str; 13] = [
    "window",
    "self",
    "location",
    "closed",
    "frames",
    "length",
    "top",
    "opener",
    "parent",
    "blur",
    "close",
    "focus",
    "postMessage",
];

const WINDOW_TRAPS: &[Member] = &[
    Member::method("defineProperty", 0, |call| pass_on(call, "defineProperty")),
    Member::method("deleteProperty", 0, |call| pass_on(call, "deleteProperty")),
    Member::method("get", 0, get),
    Member::method("getOwnPropertyDescriptor", 0, describe),
    Member::method("getPrototypeOf", 0, |call| {
        global(call)?.map_or_else(|| call.null(), |_| pass_on(call, "getPrototypeOf"))
    }),
    Member::method("has", 0, has),
    Member::method("ownKeys", 0, |call| match global(call)? {
        Some(_) => pass_on(call, "ownKeys"),
        None => call.returns(PUBLIC_NAMES.to_vec()),
    }),
    Member::method("preventExtensions", 0, |call| call.returns(false)),
    Member::method("set", 0, set),
    Member::method("setPrototypeOf", 0, |call| call.returns(false)),
];

const LOCATION_TRAPS: &[Member] = &[
    Member::method("get", 0, |call| match key(call)?.as_deref() {
        None | Some("then") => call.undefined(),
        Some("replace") => method(call, "replace", |call, frame| go_to_text(call, frame, &call.string(0)?, true)),
        Some(_) => Err(blocked(call, "Location", false)),
    }),
    Member::method("set", 0, |call| match key(call)?.as_deref() {
        Some("href") => assign(call),
        _ => Err(blocked(call, "Location", true)),
    }),
];

#[derive(Default)]
struct Proxies(RefCell<BTreeMap<FrameId, (Frame, Kept)>>);

/// A frame's window as the realm of `ctx` sees it. `None` is `null`.
pub fn window_of<'js>(ctx: &Ctx<'js>, frame: Option<Frame>) -> Result<Value<'js>> {
    let Some(frame) = frame else { return Ok(Value::new_null(ctx.clone())) };
    if frame == *own_page(ctx).frame() {
        return Ok(ctx.globals().into_value());
    }
    let proxies = state::<Proxies>(ctx);
    if let Some((_, proxy)) = proxies.0.borrow().get(&frame.id()).filter(|(known, _)| *known == frame) {
        return proxy.value(ctx);
    }
    let proxy = new_proxy(ctx, &frame, WINDOW_TRAPS)?;
    let all = &mut *proxies.0.borrow_mut();
    all.retain(|_, (frame, _)| !frame.is_closed());
    all.insert(frame.id(), (frame, Kept::new(ctx, proxy.clone())));
    Ok(proxy)
}

fn new_proxy<'js>(ctx: &Ctx<'js>, frame: &Frame, traps: &[Member]) -> Result<Value<'js>> {
    let target = TARGET.create(ctx, Rc::new(frame.clone()))?;
    let (handler, made) = (Object::new(ctx.clone())?, Object::new(ctx.clone())?);
    [&handler, &made].into_iter().try_for_each(|object| object.set_prototype(None))?;
    define_members(&handler, "Window", traps)?;
    target.set_slot(0, made);
    let frame = frame.clone();
    StandIn::proxy(&target, &handler, move |ctx| global_of(ctx, &frame))
}

/// The global that the realm of `ctx` may use in a frame.
fn global_of<'js>(ctx: &Ctx<'js>, frame: &Frame) -> Option<Object<'js>> {
    let scope = extsim_realm::try_state::<Scope>(ctx)?;
    let page = frame.page().filter(|page| own_page(ctx).reach(page))?;
    let theirs = page.world(scope.world())?.realm().ctx(ctx)?;
    // Used through `ctx`, its getters know which realm asks.
    Kept::new(ctx, theirs.globals()).get(ctx).ok()
}

fn target<'js>(call: &Call<'js>) -> Result<(Host<'js>, Rc<Frame>)> {
    let target = call.instance(0, &TARGET)?;
    let frame = target.payload().expect("a target has a frame");
    Ok((target, frame))
}

fn global<'js>(call: &Call<'js>) -> Result<Option<Object<'js>>> {
    Ok(global_of(call.ctx(), &target(call)?.1))
}

/// `None` for a symbol.
fn key(call: &Call<'_>) -> Result<Option<String>> {
    (!call.arg(1).is_symbol()).then(|| to_string(&call.arg(1))).transpose()
}

fn blocked(call: &Call<'_>, interface: &str, is_write: bool) -> Error {
    let (name, origin) = (key(call).ok().flatten().unwrap_or_default(), own_page(call.ctx()).origin().to_string());
    let (verb, preposition) = if is_write { ("set", "on") } else { ("read", "from") };
    let message = format!(
        "Failed to {verb} a named property '{name}' {preposition} '{interface}': Blocked a frame with origin \
         \"{origin}\" from accessing a cross-origin frame."
    );
    dom_exception(call.ctx(), "SecurityError", &message)
}

/// Does to the frame's global what was done to the proxy.
fn pass_on<'js>(call: &Call<'js>, trap: &str) -> Result<Value<'js>> {
    let global = global(call)?.ok_or_else(|| blocked(call, "Window", trap != "has"))?;
    let operation: Function = call.ctx().globals().get::<_, Object>("Reflect")?.get(trap)?;
    operation.call((global, Rest(call.args().iter().skip(1).take(2).cloned().collect::<Vec<_>>())))
}

fn get<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, frame, name) = (call.ctx(), target(call)?.1, key(call)?);
    // These need no realm in the frame.
    if let Some(name) = name.as_deref()
        && let Some(value) = public_member(call, &frame, name)?
    {
        return Ok(value);
    }
    if let Some(global) = global(call)? {
        let value: Value = global.get(call.arg(1))?;
        return if value == *global.as_value() { window_of(ctx, Some((*frame).clone())) } else { Ok(value) };
    }
    match name.as_deref() {
        None | Some("then") => call.undefined(),
        Some("location") => cached(call, "location", || new_proxy(ctx, &frame, LOCATION_TRAPS)),
        Some(name) => window_of(ctx, Some(frame.child(name).ok_or_else(|| blocked(call, "Window", false))?)),
    }
}

fn public_member<'js>(call: &Call<'js>, frame: &Frame, name: &str) -> Result<Option<Value<'js>>> {
    let run: FrameMethod = match name {
        "blur" => |call, _| call.undefined(),
        "close" => close_frame,
        "focus" => focus_frame,
        "postMessage" => |call, frame| call.require(1).and_then(|()| messages::post_to(call, frame)),
        _ => return public_value(call.ctx(), frame, name),
    };
    method(call, name, run).map(Some)
}

type FrameMethod = for<'js> fn(&Call<'js>, &Frame) -> Result<Value<'js>>;

fn method<'js>(call: &Call<'js>, name: &str, run: FrameMethod) -> Result<Value<'js>> {
    let frame = target(call)?.1;
    cached(call, name, || closure(call.ctx(), name, 0, move |call| run(call, &frame))?.into_js(call.ctx()))
}

fn cached<'js>(call: &Call<'js>, name: &str, make: impl FnOnce() -> Result<Value<'js>>) -> Result<Value<'js>> {
    let made: Object = target(call)?.0.slot(0).get()?;
    if !made.contains_key(name)? {
        made.set(name, make()?)?;
    }
    made.get(name)
}

fn set<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if key(call)?.as_deref() == Some("location") { assign(call) } else { pass_on(call, "set") }
}

fn assign<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    go_to_text(call, &target(call)?.1, &call.string(2)?, false).and_then(|_| call.returns(true))
}

fn is_public(call: &Call<'_>) -> Result<bool> {
    Ok(key(call)?.is_none_or(|name| name == "then" || PUBLIC_NAMES.contains(&&*name)))
}

fn has<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if global(call)?.is_none() && is_public(call)? { call.returns(true) } else { pass_on(call, "has") }
}

/// A proxy may report only a property that can be removed, since its own target has none.
fn describe<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let descriptor = if global(call)?.is_some() {
        pass_on(call, "getOwnPropertyDescriptor")?.into_object()
    } else {
        let descriptor = Object::new(call.ctx().clone())?;
        descriptor.set("value", get(call)?)?;
        Some(descriptor)
    };
    descriptor.iter().try_for_each(|descriptor| descriptor.set("configurable", true))?;
    call.returns(descriptor)
}

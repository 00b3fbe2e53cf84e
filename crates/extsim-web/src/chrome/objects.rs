//! Builds the tree under `chrome`, each part when a script first touches it.

use std::rc::Rc;

use extsim_realm::{Attributes, Call, ErrorKind, Host, Interface, Kept, closure, define, define_lazy, throw};
use extsim_schema::{Constructor, Function, GuestValue, Kind, Member};
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::value::{Guest, guests, refuse, to_js};
use super::{Bindings, calls, declarative, events, test_api};
use crate::unsupported;

/// Marks the objects whose methods check `this`. Scripts never see its prototype.
static RECEIVER: Interface = Interface::new("Object");

/// Defines `chrome`, and `browser` where Chromium has it.
pub(super) fn expose_globals(ctx: &Ctx<'_>, has_browser: bool) -> Result<()> {
    for name in ["chrome", "browser"].into_iter().filter(|&name| name == "chrome" || has_browser) {
        define_lazy(&ctx.globals(), name, Attributes::PLAIN, move |ctx| {
            let global = Object::new(ctx.clone())?;
            expose_namespaces(&global, name, |_| true)?;
            if has_browser && Bindings::of(ctx)?.link.has_test_api() {
                define_lazy(&global, "test", Attributes::PLAIN, move |ctx| test_api::namespace(ctx, name))?;
            }
            Bindings::of(ctx)?.globals.borrow_mut().push((name, Kept::new(ctx, global.clone())));
            Ok(global.into_value())
        })?;
    }
    Ok(())
}

/// Puts the visible namespaces that are `wanted` on the global called `name`.
pub(super) fn expose_namespaces(global: &Object<'_>, name: &str, wanted: impl Fn(&Member) -> bool) -> Result<()> {
    let belongs = |member: &Member| name == "chrome" || !member.is_chrome_only();
    expose_children(global, extsim_schema::root(), &|member| belongs(member) && wanted(member))
}

fn expose_children(object: &Object<'_>, parent: &'static Member, wanted: &dyn Fn(&Member) -> bool) -> Result<()> {
    let exposure = Bindings::of(object.ctx())?.exposure();
    for member in parent.children().iter().filter(|member| member.is_visible(&exposure) && wanted(member)) {
        // Test doubles and wrappers copy functions by their descriptors, so those are never accessors.
        if matches!(member.kind(), Kind::Object(_) | Kind::Event(_) | Kind::Constant(serde_json::Value::Object(_))) {
            define_lazy(object, member.name(), Attributes::PLAIN, move |ctx| first_read(ctx, member))?;
        } else {
            define(object, member.name(), build(object.ctx(), member)?, Attributes::PLAIN)?;
        }
    }
    Ok(())
}

/// A namespace vanishes with its permission only if no script has touched it yet.
fn first_read<'js>(ctx: &Ctx<'js>, member: &'static Member) -> Result<Value<'js>> {
    let bindings = Bindings::of(ctx)?;
    if member.is_visible(&bindings.exposure()) || bindings.built(member.path()).is_some() {
        return value_of(ctx, member);
    }
    Ok(Value::new_undefined(ctx.clone()))
}

/// The realm's one value for `member`, whatever a script has since assigned in its place.
pub(super) fn value_of<'js>(ctx: &Ctx<'js>, member: &'static Member) -> Result<Value<'js>> {
    let bindings = Bindings::of(ctx)?;
    if let Some(value) = bindings.built(member.path()) {
        return value.value(ctx);
    }
    let value = build(ctx, member)?;
    bindings.built.borrow_mut().insert(member.path(), Kept::new(ctx, value.clone()));
    Ok(value)
}

fn build<'js>(ctx: &Ctx<'js>, member: &'static Member) -> Result<Value<'js>> {
    let name = member.name();
    match member.kind() {
        Kind::Object(_) => {
            let object = blank_object(ctx, member)?;
            expose_children(&object, member, &|_| true)?;
            Ok(object.into_value())
        }
        Kind::Function(function) => {
            closure(ctx, name, 0, move |call| calls::invoke(call, for_receiver(call, function, name)?))?.into_js(ctx)
        }
        Kind::Event(event) => Ok(events::Emitter::named(ctx, member.path(), event)?.into_value()),
        Kind::Constructor(constructor) => {
            let class = closure(ctx, name, 0, move |call| construct(call, member.path(), constructor))?;
            let prototype = Object::new(ctx.clone())?;
            define(&prototype, "constructor", class.clone().into_value(), Attributes::HIDDEN)?;
            define(&class, "prototype", prototype.into_value(), Attributes::FIXED)?;
            class.with_constructor(true).into_js(ctx)
        }
        Kind::Constant(value) => to_js(ctx, value),
        Kind::Variable => variable(ctx, member.path()),
        _ => {
            let full_name = format!("chrome.{}", member.path());
            closure(ctx, name, 0, move |call| Err(unsupported(call.ctx(), &full_name)))?.into_js(ctx)
        }
    }
}

fn blank_object<'js>(ctx: &Ctx<'js>, member: &'static Member) -> Result<Object<'js>> {
    let plain = Object::new(ctx.clone())?;
    let checks_this = |child: &Member| matches!(child.kind(), Kind::Function(method) if method.receiver().is_some());
    if !member.children().iter().any(checks_this) {
        return Ok(plain);
    }
    let object = RECEIVER.create(ctx, Rc::new(member))?.object().clone();
    object.set_prototype(plain.get_prototype().as_ref())?;
    Ok(object)
}

/// The function that a call means. Settings share their methods, while each storage area has its own.
fn for_receiver(call: &Call<'_>, function: &'static Function, name: &str) -> Result<&'static Function> {
    let Some(class) = function.receiver() else { return Ok(function) };
    let this = Host::of(call.this()).and_then(|host| host.payload::<&'static Member>());
    match this.and_then(|this| this.child(name)).map(Member::kind) {
        Some(Kind::Function(own)) if own.path() == function.path() => Ok(own),
        Some(Kind::Function(own)) if own.receiver() == Some(class) && class != "StorageArea" => Ok(own),
        _ => Err(illegal_invocation(call.ctx(), class)),
    }
}

pub(super) fn illegal_invocation(ctx: &Ctx<'_>, class: &str) -> rquickjs::Error {
    throw(ctx, ErrorKind::Type, &format!("Illegal invocation: Function must be called on an object of type {class}"))
}

fn construct<'js>(call: &Call<'js>, path: &str, constructor: &Constructor) -> Result<Value<'js>> {
    let (ctx, args) = (call.ctx(), guests(call.args()));
    let instance = Object::new(ctx.clone())?;
    if let Some(class) = call.new_target().and_then(Value::as_object) {
        instance.set_prototype(class.get::<_, Value>("prototype")?.as_object())?;
    }
    if let Some(properties) = args.first().filter(|properties| properties.0.is_object()) {
        for key in properties.keys()? {
            define(&instance, &key, properties.property(&key)?.0, Attributes::PLAIN)?;
        }
    }
    define(&instance, "instanceType", path.into_js(ctx)?, Attributes::PLAIN)?;
    constructor.check(&args, &Guest(instance.clone().into_value())).map_err(|refusal| refuse(ctx, refusal))?;
    declarative::check_selectors(&instance)?;
    Ok(instance.into_value())
}

fn variable<'js>(ctx: &Ctx<'js>, path: &str) -> Result<Value<'js>> {
    let bindings = Bindings::of(ctx)?;
    match path {
        "runtime.id" => bindings.is_valid().then(|| bindings.extension.id()).into_js(ctx),
        "runtime.dynamicId" => dynamic_id(bindings.extension.id()).into_js(ctx),
        "extension.inIncognitoContext" | "app.isInstalled" => false.into_js(ctx),
        _ => Err(unsupported(ctx, &format!("chrome.{path}"))),
    }
}

/// Chromium draws a UUID for each session. This one is the extension's ID, whose letters stand for hexadecimal digits.
fn dynamic_id(id: &str) -> String {
    let mut digits = id.bytes().filter_map(|letter| char::from_digit(letter.wrapping_sub(b'a').into(), 16));
    [8, 4, 4, 4, 12].map(|length| digits.by_ref().take(length).collect::<String>()).join("-")
}

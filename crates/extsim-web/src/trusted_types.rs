//! `trustedTypes`: policies and their values. No sink demands one, as on a page whose policy does not ask for that.

use crate::idl::Arg;
use crate::singleton::singleton;
use crate::surface;
use extsim_realm::{Call, Host as Instance, Interface, Member, to_string};
use rquickjs::function::Rest;
use rquickjs::{Ctx, Result, Value};
use std::rc::Rc;

/// A policy keeps each rule in the slot with the index of its kind.
static KINDS: [(&str, &Interface); 3] =
    [("createHTML", &HTML), ("createScript", &SCRIPT), ("createScriptURL", &SCRIPT_URL)];

/// The factory's slots begin with its empty values, by kind.
const DEFAULT_POLICY_SLOT: usize = 2;

pub static FACTORY: Interface = Interface::new("TrustedTypePolicyFactory")
    .members(&[
        Member::getter("defaultPolicy", |call| {
            Some(call.host()?.slot(DEFAULT_POLICY_SLOT)).filter(Value::is_object).map_or_else(|| call.null(), Ok)
        }),
        Member::getter("emptyHTML", |call| empty(call, 0)),
        Member::getter("emptyScript", |call| empty(call, 1)),
        Member::method("createPolicy", 1, create_policy),
        Member::method("getAttributeType", 2, attribute_type),
        Member::method("isHTML", 1, |call| is(call, &HTML)),
        Member::method("isScript", 1, |call| is(call, &SCRIPT)),
        Member::method("isScriptURL", 1, |call| is(call, &SCRIPT_URL)),
    ])
    .finish(surface::complete);

pub static POLICY: Interface = Interface::new("TrustedTypePolicy").members(&[
    Member::getter("name", text),
    Member::method("createHTML", 1, |call| apply(call, 0)),
    Member::method("createScript", 1, |call| apply(call, 1)),
    Member::method("createScriptURL", 1, |call| apply(call, 2)),
]);

const AS_TEXT: &[Member] = &[Member::method("toJSON", 0, text), Member::method("toString", 0, text)];

pub static HTML: Interface = Interface::new("TrustedHTML").members(AS_TEXT);
pub static SCRIPT: Interface = Interface::new("TrustedScript").members(AS_TEXT);
pub static SCRIPT_URL: Interface = Interface::new("TrustedScriptURL").members(AS_TEXT);

pub fn build<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    singleton(ctx, &FACTORY)
}

fn text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(call.this_as::<String>()?.as_str())
}

fn is<'js>(call: &Call<'js>, interface: &Interface) -> Result<Value<'js>> {
    call.returns(Instance::of(&call.arg(0)).is_some_and(|value| value.is(interface)))
}

fn empty<'js>(call: &Call<'js>, kind: usize) -> Result<Value<'js>> {
    let factory = call.host()?;
    if factory.slot(kind).is_undefined() {
        factory.set_slot(kind, KINDS[kind].1.create(call.ctx(), Rc::new(String::new()))?);
    }
    Ok(factory.slot(kind))
}

fn create_policy<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (name, options) = (call.string(0)?, Arg::of(call, 1).dictionary("TrustedTypePolicyOptions")?);
    let (factory, is_default) = (call.host()?, name == "default");
    let policy = POLICY.create(call.ctx(), Rc::new(name))?;
    for (slot, (member, _)) in KINDS.iter().enumerate() {
        match options.get(member)? {
            Some(rule) if rule.value.is_function() => policy.set_slot(slot, rule.value),
            Some(rule) => return Err(rule.type_error("The given value is not a function.")),
            None => {}
        }
    }
    if is_default {
        if factory.slot(DEFAULT_POLICY_SLOT).is_object() {
            return Err(call.type_error("Policy with name \"default\" already exists."));
        }
        factory.set_slot(DEFAULT_POLICY_SLOT, policy.clone());
    }
    Ok(policy.into_value())
}

fn apply<'js>(call: &Call<'js>, kind: usize) -> Result<Value<'js>> {
    let ((member, interface), name) = (KINDS[kind], call.this_as::<String>()?);
    let Some(rule) = call.host()?.slot(kind).into_function() else {
        let detail = format!("Policy {name}'s TrustedTypePolicyOptions did not specify a '{member}' member.");
        return Err(call.type_error(&detail));
    };
    let result: Value = rule.call((call.string(0)?, Rest(call.args()[1..].to_vec())))?;
    let text = if result.is_null() || result.is_undefined() { String::new() } else { to_string(&result)? };
    Ok(interface.create(call.ctx(), Rc::new(text))?.into_value())
}

fn attribute_type<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (element, attribute) = (call.string(0)?.to_ascii_lowercase(), call.string(1)?.to_ascii_lowercase());
    let is_handler = |interface| attribute.starts_with("on") && surface::has_member(call.ctx(), interface, &attribute);
    match (&*element, &*attribute) {
        ("embed" | "script", "src") | ("object", "codebase" | "data") => call.returns(SCRIPT_URL.name()),
        ("iframe", "srcdoc") => call.returns(HTML.name()),
        _ if ["Element", "HTMLElement", "HTMLBodyElement"].into_iter().any(is_handler) => call.returns(SCRIPT.name()),
        _ => call.null(),
    }
}

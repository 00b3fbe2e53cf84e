//! Classes as ECMAScript has them, which is not as WebIDL does: nothing is enumerable, and some need no `new`.

use super::arguments;
use crate::surface::complete_namespace;
use extsim_intl::supported_locales;
use extsim_realm::{
    Attributes, Call, Host, Interface, Native, closure, closure_with, define, define_accessor, define_tag, describe,
    function,
};
use rquickjs::atom::PredefinedAtom;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};
use std::any::Any;
use std::rc::Rc;

/// Never exposed. The type of an instance's payload is its brand.
static INSTANCE: Interface = Interface::new("Intl");

/// A name, a `length` and a body.
pub type Method = (&'static str, u8, Native);

pub struct Class {
    pub name: &'static str,
    /// Makes the payload, given the class's full name.
    pub new: fn(&Call<'_>, &str) -> Result<Rc<dyn Any>>,
    pub methods: &'static [Method],
    pub finish: for<'js> fn(&Object<'js>) -> Result<()>,
}

impl Class {
    pub fn build<'js>(&'static self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let (prototype, label) = (Object::new(ctx.clone())?, format!("Intl.{}", self.name));
        let length = u8::from(self.name == "Locale");
        let class =
            closure_with(ctx, self.name, length, &[prototype.clone().into_value()], |call| self.construct(call))?;
        let class = class.with_constructor(true);
        define(&class, "prototype", prototype.clone().into_value(), Attributes::FIXED)?;
        define(&prototype, "constructor", class.clone().into_value(), Attributes::HIDDEN)?;
        define_tag(&prototype, PredefinedAtom::SymbolToStringTag, label.as_str().into_js(ctx)?)?;
        define_methods(&prototype, self.methods)?;
        (self.finish)(&prototype)?;
        complete_namespace(&prototype, &format!("{label}.prototype"))?;
        if self.name != "Locale" {
            let supported = closure(ctx, "supportedLocalesOf", 1, move |call| {
                let (locales, owner) = (arguments::locales(call, 0)?, format!("{label}.supportedLocalesOf"));
                call.returns(arguments::with_options(call, 1, &owner, |options| supported_locales(&locales, options))?)
            })?;
            define(&class, "supportedLocalesOf", supported.into_value(), Attributes::HIDDEN)?;
        }
        Ok(class.into_value())
    }

    fn construct<'js>(&self, call: &Call<'js>) -> Result<Value<'js>> {
        let label = format!("Intl.{}", self.name);
        let prototype = match call.new_target().and_then(Value::as_object) {
            Some(target) => target.get::<_, Value>("prototype")?.into_object(),
            None if matches!(self.name, "Collator" | "DateTimeFormat" | "NumberFormat") => None,
            None => return Err(call.type_error(&format!("Constructor {label} requires 'new'"))),
        };
        instance(call.ctx(), prototype.as_ref().or(call.captured()[0].as_object()), (self.new)(call, &label)?)
    }
}

pub fn instance<'js>(ctx: &Ctx<'js>, prototype: Option<&Object<'js>>, payload: Rc<dyn Any>) -> Result<Value<'js>> {
    let host = INSTANCE.create(ctx, payload)?;
    host.object().set_prototype(prototype)?;
    Ok(host.into_value())
}

pub fn define_methods(object: &Object<'_>, methods: &[Method]) -> Result<()> {
    methods.iter().try_for_each(|&(name, length, native)| {
        define(object, name, function(object.ctx(), name, length, native)?.into_value(), Attributes::HIDDEN)
    })
}

/// The payload of `this`, whose class has the name of `T`.
pub fn this<T: 'static>(call: &Call<'_>, member: &str) -> Result<Rc<T>> {
    Host::of(call.this()).and_then(|host| host.payload()).ok_or_else(|| {
        let class = std::any::type_name::<T>().rsplit("::").next().unwrap_or_default();
        let receiver = describe(call.this()).message;
        call.type_error(&format!("Method Intl.{class}.prototype.{member} called on incompatible receiver {receiver}"))
    })
}

/// Defines a getter that gives the same function each time, bound to its instance, as `collator.compare` does.
pub fn define_bound<T: 'static>(
    prototype: &Object<'_>,
    name: &'static str,
    length: u8,
    body: for<'js> fn(&T, &Call<'js>) -> Result<Value<'js>>,
) -> Result<()> {
    let get = closure(prototype.ctx(), &format!("get {name}"), 0, move |call| {
        let (service, host) = (this::<T>(call, name)?, call.host()?);
        if host.slot(0).is_undefined() {
            host.set_slot(0, closure(call.ctx(), "", length, move |call| body(&service, call))?);
        }
        Ok(host.slot(0))
    })?;
    define_accessor(prototype, name, &get, None, Attributes::HIDDEN)
}

//! `Intl.Locale`.

use super::class::{Class, instance, this};
use super::{arguments, checked, from_json};
use extsim_intl::Locale;
use extsim_realm::{Attributes, Call, closure, closure_with, define, define_accessor};
use rquickjs::{Object, Result};
use std::any::Any;
use std::rc::Rc;

pub static LOCALE: Class = Class {
    name: "Locale",
    new,
    methods: &[
        ("toString", 0, |call| call.returns(this::<Locale>(call, "toString")?.to_string())),
        ("getTextInfo", 0, |call| from_json(call.ctx(), this::<Locale>(call, "getTextInfo")?.text_info())),
        ("getWeekInfo", 0, |call| {
            from_json(call.ctx(), checked(call, this::<Locale>(call, "getWeekInfo")?.week_info())?)
        }),
    ],
    finish,
};

fn new(call: &Call<'_>, label: &str) -> Result<Rc<dyn Any>> {
    let tag = call.arg(0);
    if !tag.is_string() && !tag.is_object() {
        return Err(call.type_error("First argument to Intl.Locale constructor can't be empty or missing"));
    }
    let tag = arguments::tag(&tag)?;
    Ok(Rc::new(arguments::with_options(call, 1, label, |options| Locale::new(&tag, options))?))
}

fn finish(prototype: &Object<'_>) -> Result<()> {
    let ctx = prototype.ctx();
    for (name, change) in [("maximize", Locale::maximize as fn(&Locale) -> Locale), ("minimize", Locale::minimize)] {
        let method = closure_with(ctx, name, 0, &[prototype.clone().into_value()], move |call| {
            instance(call.ctx(), call.captured()[0].as_object(), Rc::new(change(&*this(call, name)?)))
        })?;
        define(prototype, name, method.into_value(), Attributes::HIDDEN)?;
    }
    Locale::PROPERTIES.split(' ').try_for_each(|name| {
        let get = closure(ctx, &format!("get {name}"), 0, move |call| {
            from_json(call.ctx(), this::<Locale>(call, name)?.property(name))
        })?;
        define_accessor(prototype, name, &get, None, Attributes::HIDDEN)
    })
}

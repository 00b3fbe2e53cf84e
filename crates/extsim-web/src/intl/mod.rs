//! `Intl` and the built-in methods that take a locale. The rules are in `extsim-intl`.

mod arguments;
mod class;
mod locale;
mod methods;
mod services;
mod zone;

pub use methods::install_methods;
pub use zone::TimeZone;

use crate::surface::complete_namespace;
use crate::unsupported::unsupported;
use extsim_intl::{Error, Part};
use extsim_realm::{Attributes, Call, ErrorKind, define_lazy, define_tag, throw};
use rquickjs::atom::PredefinedAtom;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};
use serde_json::{Value as Json, json};

pub fn build<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    let intl = Object::new(ctx.clone())?;
    define_tag(&intl, PredefinedAtom::SymbolToStringTag, "Intl".into_js(ctx)?)?;
    for class in services::CLASSES.iter().chain([&locale::LOCALE]) {
        define_lazy(&intl, class.name, Attributes::HIDDEN, |ctx| class.build(ctx))?;
    }
    class::define_methods(&intl, &[("getCanonicalLocales", 1, |call| call.returns(arguments::locales(call, 0)?))])?;
    complete_namespace(&intl, "Intl")?;
    Ok(intl.into_value())
}

/// Throws the model's error.
fn checked<T>(call: &Call<'_>, result: extsim_intl::Result<T>) -> Result<T> {
    result.map_err(|error| match error {
        Error::Type(message) => throw(call.ctx(), ErrorKind::Type, &message),
        Error::Range(message) => throw(call.ctx(), ErrorKind::Range, &message),
        Error::Unsupported(name) => unsupported(call.ctx(), &name),
        Error::Thrown => rquickjs::Error::Exception,
    })
}

/// The model's `null` is `undefined`, and is left out of objects.
fn from_json<'js>(ctx: &Ctx<'js>, json: Json) -> Result<Value<'js>> {
    match json {
        Json::Null => Ok(Value::new_undefined(ctx.clone())),
        Json::Array(items) => items.into_iter().map(|it| from_json(ctx, it)).collect::<Result<Vec<_>>>()?.into_js(ctx),
        Json::Object(mut members) => {
            members.retain(|_, value| !value.is_null());
            ctx.json_parse(Json::Object(members).to_string())
        }
        primitive => ctx.json_parse(primitive.to_string()),
    }
}

/// Each part but the literal ones gets `unit`.
fn parts_array<'js>(call: &Call<'js>, parts: &[Part], unit: Option<&str>) -> Result<Value<'js>> {
    let part = |it: &Part| json!({ "type": it.kind, "value": it.value, "unit": unit.filter(|_| it.kind != "literal") });
    from_json(call.ctx(), parts.iter().map(part).collect())
}

//! Values on their way between QuickJS and the models.

use extsim_realm::{
    Attributes, ErrorKind, buffer_bytes, charge, class_name, define, own_value, throw, to_number, to_string,
    write_buffer,
};
use extsim_schema::{Brand, GuestValue, Refusal, Shape, binary};
use rquickjs::function::This;
use rquickjs::{Array, ArrayBuffer, Atom, Ctx, Error, Function, IntoJs, Object, Result, Value};
use serde_json::Value as Json;

use super::Bindings;

/// A value as the schemas read it.
#[derive(Clone)]
pub(crate) struct Guest<'js>(pub Value<'js>);

pub(crate) fn guests<'js>(values: &[Value<'js>]) -> Vec<Guest<'js>> {
    values.iter().cloned().map(Guest).collect()
}

impl<'js> Guest<'js> {
    pub(crate) fn object(&self) -> Result<Object<'js>> {
        charge(self.0.ctx(), 1)?;
        self.0.get()
    }
}

impl GuestValue for Guest<'_> {
    type Error = Error;

    fn shape(&self) -> Shape {
        let value = &self.0;
        if let Some(number) = value.as_number() {
            return Shape::Number(number);
        }
        match (value.as_bool(), value.as_array()) {
            (Some(flag), _) => Shape::Boolean(flag),
            (_, Some(array)) => Shape::Array(array.len().try_into().unwrap_or(u32::MAX)),
            _ if value.is_undefined() => Shape::Undefined,
            _ if value.is_null() => Shape::Null,
            _ if value.is_string() => Shape::String,
            _ if !value.is_object() => Shape::Other,
            _ if value.is_function() => Shape::Function,
            // Writing nothing tells a buffer from other objects without copying it.
            _ if write_buffer(value, &[]).is_some() => Shape::Binary,
            _ => Shape::Object,
        }
    }

    fn text(&self) -> Result<String> {
        to_string(&self.0)
    }

    fn source(&self) -> Result<String> {
        let ctx = self.0.ctx();
        let function_to_string: Function = Bindings::of(ctx)?.function_to_string.get(ctx)?;
        to_string(&function_to_string.call((This(self.0.clone()),))?)
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        Ok(buffer_bytes(&self.0).unwrap_or_default())
    }

    fn item(&self, index: u32) -> Result<Self> {
        self.object()?.get(index).map(Guest)
    }

    fn keys(&self) -> Result<Vec<String>> {
        self.object()?.keys::<Atom>().map(|key| to_string(&key?.to_value()?)).collect()
    }

    fn is_platform_object(&self) -> bool {
        extsim_realm::Host::of(&self.0).is_some()
    }

    fn property(&self, key: &str) -> Result<Self> {
        let object = self.object()?;
        // A key with a lone surrogate is known here only by its mended spelling.
        if key.contains(char::REPLACEMENT_CHARACTER) && !object.contains_key(key)? {
            for original in object.keys::<Atom>() {
                charge(object.ctx(), 1)?;
                let original = original?;
                if to_string(&original.to_value()?)? == key {
                    return object.get(original).map(Guest);
                }
            }
        }
        object.get(key).map(Guest)
    }

    fn is_same(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn is_instance_of(&self, class: &str) -> Result<bool> {
        let not_a_proxy = |object: &Object| !object.as_value().is_proxy();
        let first = Some(self.object()?).filter(not_a_proxy);
        let chain = std::iter::successors(first, |object| object.get_prototype().filter(not_a_proxy));
        let mut names = chain.filter_map(|object| own_value(own_value(&object, "constructor")?.as_object()?, "name"));
        Ok(names.any(|name| name.is_string() && to_string(&name).is_ok_and(|name| name == class)))
    }

    fn brand(&self) -> Result<Brand> {
        let mut target = self.object()?;
        while let Some(proxy) = target.as_value().as_proxy() {
            target = proxy.target()?;
        }
        if target.is_array() {
            return Ok(Brand::ArrayProxy(to_number(&self.property("length")?.0)? as u32));
        }
        class_name(&target).map(Brand::Class)
    }

    fn catch(&self, _: Error) -> Result<()> {
        self.0.ctx().catch();
        charge(self.0.ctx(), 0)
    }
}

/// Throws what Chromium throws for arguments that it does not accept.
pub(crate) fn refuse(ctx: &Ctx<'_>, refusal: Refusal<Error>) -> Error {
    match refusal {
        Refusal::Threw(error) => error,
        Refusal::Invalid(message) => throw(ctx, ErrorKind::Type, &message),
        too_large => throw(ctx, ErrorKind::Range, &too_large.to_string()),
    }
}

/// A model's value as a new JavaScript one. Binary data becomes an `ArrayBuffer`.
pub(crate) fn to_js<'js>(ctx: &Ctx<'js>, json: &Json) -> Result<Value<'js>> {
    to_js_with(ctx, json, Value::new_number)
}

/// As [`to_js`], with a way to make numbers.
pub(super) fn to_js_with<'js>(
    ctx: &Ctx<'js>,
    json: &Json,
    number: fn(Ctx<'js>, f64) -> Value<'js>,
) -> Result<Value<'js>> {
    if let Some(bytes) = binary::from_value(json) {
        return Ok(ArrayBuffer::new_copy(ctx.clone(), bytes)?.into_value());
    }
    match json {
        Json::Null => Ok(Value::new_null(ctx.clone())),
        Json::Bool(flag) => flag.into_js(ctx),
        Json::Number(value) => value.as_f64().map(|value| number(ctx.clone(), value)).into_js(ctx),
        Json::String(text) => text.as_str().into_js(ctx),
        Json::Array(items) => {
            let array = Array::new(ctx.clone())?;
            items.iter().enumerate().try_for_each(|(index, item)| array.set(index, to_js_with(ctx, item, number)?))?;
            Ok(array.into_value())
        }
        Json::Object(fields) => {
            let object = Object::new(ctx.clone())?;
            fields.iter().try_for_each(|(key, field)| {
                define(&object, key, to_js_with(ctx, field, number)?, Attributes::PLAIN)
            })?;
            Ok(object.into_value())
        }
    }
}

pub(crate) fn all_to_js<'js>(ctx: &Ctx<'js>, values: &[Json]) -> Result<Vec<Value<'js>>> {
    values.iter().map(|value| to_js(ctx, value)).collect()
}

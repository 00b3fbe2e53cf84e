//! The declared type of one value, and Chromium's words for each way of missing it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::convert::{self, Converted, Converter, MAX_DEPTH};
use crate::{GuestValue, Refusal, Shape, table};

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Type {
    Integer,
    Number,
    Boolean,
    String,
    Object,
    Array,
    Binary,
    Function,
    #[default]
    Any,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Spec {
    pub(crate) optional: bool,
    #[serde(rename = "$ref")]
    reference: Option<&'static str>,
    #[serde(skip)]
    referent: OnceLock<Box<Spec>>,
    choices: Vec<Spec>,
    r#type: Type,
    minimum: Option<f64>,
    maximum: Option<f64>,
    #[serde(alias = "minItems")]
    min_length: Option<usize>,
    #[serde(alias = "maxItems")]
    max_length: Option<usize>,
    r#enum: BTreeSet<&'static str>,
    items: Option<Box<Spec>>,
    properties: BTreeMap<&'static str, Spec>,
    additional_properties: Option<Box<Spec>>,
    preserve_null: bool,
    serializable_function: bool,
    is_instance_of: Option<&'static str>,
}

fn invalid<T, E>(message: impl Into<String>) -> Result<T, Refusal<E>> {
    Err(Refusal::Invalid(message.into()))
}

const UNSERIALIZABLE: &str = "Value is unserializable.";

impl Spec {
    fn referent(&self) -> Option<&Spec> {
        let name = self.reference?;
        Some(self.referent.get_or_init(|| table::row(&format!("${name}")).1))
    }

    pub(crate) fn is_any(&self) -> bool {
        self.r#type == Type::Any && self.reference.is_none() && self.choices.is_empty()
    }

    pub(crate) fn type_name(&self) -> String {
        if !self.choices.is_empty() {
            return format!("[{}]", self.choices.iter().map(Self::type_name).collect::<Vec<_>>().join("|"));
        }
        let plain = match self.r#type {
            Type::Integer => "integer",
            Type::Number => "number",
            Type::Boolean => "boolean",
            Type::String => "string",
            Type::Object => self.is_instance_of.unwrap_or("object"),
            Type::Array => "array",
            Type::Binary => "binary",
            Type::Function => "function",
            Type::Any => "any",
        };
        self.reference.unwrap_or(plain).to_owned()
    }

    /// Whether the type is right, whatever the contents. This alone decides which parameter an argument is for.
    pub(crate) fn admits(&self, shape: Shape) -> bool {
        if let Some(referent) = self.referent() {
            return referent.admits(shape);
        }
        if !self.choices.is_empty() {
            return self.choices.iter().any(|choice| choice.admits(shape));
        }
        match self.r#type {
            Type::Integer => shape.integer().is_some(),
            Type::Number => matches!(shape, Shape::Number(_)),
            Type::Boolean => matches!(shape, Shape::Boolean(_)),
            Type::String => shape == Shape::String,
            Type::Object => matches!(shape, Shape::Object | Shape::Binary),
            Type::Array => matches!(shape, Shape::Array(_)),
            Type::Binary => shape == Shape::Binary,
            Type::Function => shape == Shape::Function,
            Type::Any => true,
        }
    }

    pub(crate) fn parse<V: GuestValue>(&self, value: &V, converter: &mut Converter<V>) -> Converted<Value, V> {
        let shape = value.shape();
        if !self.admits(shape) {
            return invalid(format!("Invalid type: expected {}, found {}.", self.type_name(), shape.name()));
        }
        if let Some(referent) = self.referent() {
            return referent.parse(value, converter);
        }
        if !self.choices.is_empty() {
            let mut attempts = self.choices.iter().map(|choice| choice.parse(value, converter));
            let settled = attempts.find(|attempt| !matches!(attempt, Err(Refusal::Invalid(_))));
            return settled.unwrap_or_else(|| invalid("Value did not match any choice."));
        }
        match (self.r#type, shape) {
            (Type::Integer | Type::Number, Shape::Number(number)) => self.number(number),
            (Type::String, _) => self.string(converter.text(value.text()?)?),
            (Type::Array, Shape::Array(length)) => self.array(value, length, converter),
            (Type::Object, _) if converter.declared_depth >= MAX_DEPTH => invalid(UNSERIALIZABLE),
            (Type::Object, _) => {
                converter.declared_depth += 1;
                let object = self.object(value, converter);
                converter.declared_depth -= 1;
                object
            }
            (Type::Function, _) if self.serializable_function => Ok(converter.text(value.source()?)?.into()),
            (Type::Function, _) => Ok(Map::new().into()),
            _ => converter.any(value, self.preserve_null)?.map_or_else(|| invalid(UNSERIALIZABLE), Ok),
        }
    }

    fn number<E>(&self, number: f64) -> Result<Value, Refusal<E>> {
        match (convert::number(number), self.minimum, self.maximum) {
            (None, ..) => invalid("Value must not be NaN or Infinity."),
            (_, Some(least), _) if number < least => invalid(format!("Value must be at least {least}.")),
            (_, _, Some(most)) if number > most => invalid(format!("Value must be at most {most}.")),
            (Some(value), ..) => Ok(value),
        }
    }

    fn check_length<E>(&self, length: usize, what: &str, units: &str) -> Result<(), Refusal<E>> {
        let bound = match (self.min_length, self.max_length) {
            (Some(least), _) if length < least => format!("at least {least}"),
            (_, Some(most)) if length > most => format!("at most {most}"),
            _ => return Ok(()),
        };
        invalid(format!("{what} must have {bound} {units}; found {length}."))
    }

    fn string<E>(&self, text: String) -> Result<Value, Refusal<E>> {
        self.check_length(text.encode_utf16().count(), "String", "characters")?;
        if !self.r#enum.is_empty() && !self.r#enum.contains(text.as_str()) {
            return invalid(format!(
                "Value must be one of {}.",
                Vec::from_iter(self.r#enum.iter().copied()).join(", ")
            ));
        }
        Ok(text.into())
    }

    fn array<V: GuestValue>(&self, array: &V, length: u32, converter: &mut Converter<V>) -> Converted<Value, V> {
        self.check_length(length as usize, "Array", "items")?;
        converter.reserve(length as usize)?;
        let any = Self::default();
        let items = self.items.as_deref().unwrap_or(&any);
        let parse = |index| {
            let item = items.parse(&array.item(index)?, converter);
            item.map_err(|refusal| refusal.within(format_args!("Error at index {index}")))
        };
        (0..length).map(parse).collect()
    }

    fn object<V: GuestValue>(&self, object: &V, converter: &mut Converter<V>) -> Converted<Value, V> {
        let missing = |key: &str| invalid(format!("Missing required property '{key}'."));
        let keys = object.keys()?;
        converter.reserve(keys.len())?;
        let mut fields = Map::new();
        for key in keys {
            let declared = self.properties.get(key.as_str());
            let Some(spec) = declared.or(self.additional_properties.as_deref()) else {
                return invalid(format!("Unexpected property: '{key}'."));
            };
            let value = object.property(&key)?;
            let parsed = match value.shape() {
                shape if shape.is_nullish() && declared.is_some_and(|spec| !spec.optional) => return missing(&key),
                Shape::Null if self.preserve_null => Value::Null,
                Shape::Null | Shape::Undefined => continue,
                _ => match spec.parse(&value, converter) {
                    Err(Refusal::Invalid(_)) if declared.is_none() && spec.is_any() => continue,
                    parsed => parsed.map_err(|refusal| refusal.within(format_args!("Error at property '{key}'")))?,
                },
            };
            fields.insert(converter.text(key)?, parsed);
        }
        if let Some((key, _)) = self.properties.iter().find(|(key, spec)| !spec.optional && !fields.contains_key(**key))
        {
            return missing(key);
        }
        if let Some(class) = self.is_instance_of
            && !object.is_instance_of(class)?
        {
            return invalid(format!("Value must be an instance of {class}."));
        }
        fields.sort_keys();
        Ok(fields.into())
    }
}

#[test]
fn every_type_that_the_table_refers_to_can_be_read() {
    for mention in table::TABLE.split(r#""$ref":""#).skip(1) {
        let name = mention.split('"').next().unwrap();
        assert!(!table::row::<Spec>(&format!("${name}")).1.type_name().is_empty());
    }
}

//! Checks a schema itself.

use super::check::{self, Defaults};
use super::{Kind, Node, Property, SECRET_REFERENCE};
use crate::Result;
use crate::data::{Field, Shape};
use std::ops::RangeInclusive;

pub const MAX_BYTES: usize = 32_768;
const MAX_NODES: usize = 128;
const MAX_DEPTH: usize = 8;
const MAX_PROPERTIES: usize = 64;
const MAX_CHOICES: usize = 64;
const MAX_ITEMS: usize = 256;
const MAX_LENGTH: usize = 16_384;

const TYPES: [&str; 7] = ["object", "array", "string", "number", "integer", "boolean", "null"];

pub fn node(field: &Field, depth: usize, count: &mut usize) -> Result<Node> {
    *count += 1;
    if depth > MAX_DEPTH {
        return Err(field.over_budget(format!("is nested more than {MAX_DEPTH} schema nodes deep")));
    }
    if *count > MAX_NODES {
        return Err(field.over_budget(format!("is past the limit of {MAX_NODES} schema nodes")));
    }

    let type_name = field.open_shape()?.get("type").one_of(&TYPES)?;
    let is_secret = type_name == "object" && !field.value.get("format").is_undefined();
    let keywords: &[&str] = match type_name {
        "object" if is_secret => &["format"],
        "object" => &["default", "properties", "additionalProperties", "required"],
        "array" => &["default", "items", "minItems", "maxItems"],
        "string" => &["default", "enum", "minLength", "maxLength"],
        "number" | "integer" => &["default", "enum", "minimum", "maximum"],
        _ => &["default", "enum"],
    };
    let shape = field.shape(&[&["type", "display"], keywords].concat())?;
    shape.maybe("display", crate::manifest::display)?;

    let kind = match type_name {
        "object" if is_secret => shape.get("format").one_of(&[SECRET_REFERENCE]).map(|_| Kind::SecretReference)?,
        "object" => Kind::Object(properties(&shape, depth, count)?),
        "array" => Kind::Array {
            length: length(&shape, "minItems", "maxItems", MAX_ITEMS)?,
            items: Box::new(node(&shape.get("items"), depth + 1, count)?),
        },
        "string" => Kind::String { length: length(&shape, "minLength", "maxLength", MAX_LENGTH)? },
        "number" | "integer" => {
            let least = shape.maybe("minimum", Field::number)?.unwrap_or(f64::NEG_INFINITY);
            let most = shape.maybe("maximum", Field::number)?.unwrap_or(f64::INFINITY);
            shape.get("minimum").ensure(least <= most, "must not be above maximum")?;
            Kind::Number { integer: type_name == "integer", range: least..=most }
        }
        "boolean" => Kind::Boolean,
        _ => Kind::Null,
    };

    let mut node = Node { kind, choices: None, default: None };
    let example = |node: &Node, field: &Field| {
        let checked = check::value(node, field.value, &field.to_string(), Defaults::Fill)?;
        field.ensure(checked.secrets.is_empty(), "must not hold a secret reference")?;
        Ok(checked.value)
    };
    node.choices = shape.maybe("enum", |list| list.unique(1..=MAX_CHOICES, |choice| example(&node, choice)))?;
    node.default = shape.maybe("default", |default| example(&node, default))?;
    Ok(node)
}

fn properties(shape: &Shape, depth: usize, count: &mut usize) -> Result<Vec<Property>> {
    let additional = shape.get("additionalProperties");
    additional.ensure(matches!(additional.boolean(), Ok(false)), "is required, and must be false")?;

    let mut properties = Vec::new();
    for (name, field) in shape.get("properties").entries_within(MAX_PROPERTIES)? {
        let name = field.holding(&name.into()).key()?.to_owned();
        properties.push(Property { name, node: node(&field, depth + 1, count)?, required: false });
    }
    shape.maybe("required", |list| {
        list.unique(0..=MAX_PROPERTIES, |item| {
            let name = item.key()?;
            let property = properties.iter_mut().find(|property| property.name == name);
            property.ok_or_else(|| item.invalid(format!("is {name:?}, which is not in properties")))?.required = true;
            Ok(name)
        })
    })?;
    Ok(properties)
}

fn length<'a>(shape: &Shape<'a>, min: &'a str, max: &'a str, cap: usize) -> Result<RangeInclusive<usize>> {
    let most = shape.maybe(max, |field| field.integer(0..=cap))?.unwrap_or(cap);
    let least = shape.maybe(min, |field| field.integer(0..=most))?.unwrap_or(0);
    Ok(least..=most)
}

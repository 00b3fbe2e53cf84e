//! Checks a value against a schema. No message shows the value, which may be a secret put in the wrong place.

use super::{Checked, Kind, Node, Property, secret_reference};
use crate::data::{Field, JsonLimits, MAX_SAFE_INTEGER, Object, Value};
use crate::{Code, Error, Result};
use std::fmt::Display;
use std::ops::RangeInclusive;

const VALUE_LIMITS: JsonLimits = JsonLimits { bytes: 65_536, ..JsonLimits::DEFAULT };

#[derive(Clone, Copy, PartialEq)]
pub enum Defaults {
    Fill,
    Ignore,
}

pub fn value(node: &Node, value: &Value, root: &str, defaults: Defaults) -> Result<Checked> {
    json(value, root)?;
    let mut walk = Walk { root, defaults, filled_bytes: 0, secrets: Vec::new() };
    let value = walk.node(node, value, root)?;
    if walk.filled_bytes > 0 {
        json(&value, root)?;
    }
    Ok(Checked { value, secrets: walk.secrets })
}

fn json(value: &Value, root: &str) -> Result<()> {
    Field::new(root, value).json_within(VALUE_LIMITS).map(drop).map_err(|error| {
        let reason = if error.code == Code::BudgetExceeded { "budget" } else { "invalid_json" };
        error.mismatch(root, reason)
    })
}

fn mismatch(path: &str, reason: &'static str, problem: impl Display) -> Error {
    Error::invalid(format!("{} {problem}", path.escape_debug())).mismatch(path, reason)
}

fn length(path: &str, found: usize, range: &RangeInclusive<usize>, unit: &str) -> Result<()> {
    if range.contains(&found) {
        return Ok(());
    }
    Err(mismatch(path, "range", format!("must have {} to {} {unit}, not {found}", range.start(), range.end())))
}

struct Walk<'a> {
    root: &'a str,
    defaults: Defaults,
    /// Counted as it goes, because one default may be filled into many items.
    filled_bytes: usize,
    secrets: Vec<String>,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node, value: &Value, path: &str) -> Result<Value> {
        match (&node.kind, value) {
            (Kind::Object(properties), Value::Object(object)) => return self.object(properties, object, path),
            (Kind::Array { items: item, length: range }, Value::Array(items)) => {
                length(path, items.len(), range, "items")?;
                let check = |(index, value)| self.node(item, value, &format!("{path}/{index}"));
                return items.iter().enumerate().map(check).collect::<Result<_>>().map(Value::Array);
            }
            (Kind::SecretReference, _) => {
                let id = secret_reference(&Field::new(path, value));
                self.secrets.push(id.map_err(|error| error.mismatch(path, "secret_reference"))?.to_owned());
            }
            (Kind::String { length: range }, Value::String(text)) => {
                length(path, text.code_points(), range, "characters")?
            }
            (Kind::Number { integer, range }, Value::Number(number)) => {
                if *integer && (number.fract() != 0.0 || number.abs() > MAX_SAFE_INTEGER as f64) {
                    return Err(mismatch(path, "type", "must be a safe integer"));
                } else if number < range.start() {
                    return Err(mismatch(path, "range", format!("must be at least {}", range.start())));
                } else if number > range.end() {
                    return Err(mismatch(path, "range", format!("must be at most {}", range.end())));
                }
            }
            (Kind::Boolean, Value::Bool(_)) | (Kind::Null, Value::Null) => {}
            (kind, _) => return Err(mismatch(path, "type", format!("must be {}, not {}", kind.name(), value.kind()))),
        }
        match &node.choices {
            Some(choices) if !choices.contains(value) => {
                let choices: Vec<_> = choices.iter().map(Value::to_json).collect();
                Err(mismatch(path, "enum", format!("must be one of: {}", choices.join(", "))))
            }
            _ => Ok(value.clone()),
        }
    }

    fn object(&mut self, properties: &[Property], object: &Object, path: &str) -> Result<Value> {
        let below = |name: &str| format!("{path}/{}", name.replace('~', "~0").replace('/', "~1"));
        let is_declared = |name: &str| properties.iter().any(|property| property.name == name);
        if let Some((name, _)) = object.iter().find(|(name, _)| !is_declared(name)) {
            return Err(mismatch(&below(name), "unknown_field", "is not in the schema"));
        }

        let mut checked = object.clone();
        for Property { name, node, required } in properties {
            match (object.get(name), &node.default) {
                (Some(value), _) => checked.insert(name.as_str(), self.node(node, value, &below(name))?),
                (None, Some(default)) if self.defaults == Defaults::Fill => {
                    self.filled_bytes += default.json_bytes();
                    if self.filled_bytes > VALUE_LIMITS.bytes {
                        let message = format!("{} is over {} bytes with its defaults", self.root, VALUE_LIMITS.bytes);
                        return Err(Error::budget(message).mismatch(self.root, "budget"));
                    }
                    checked.insert(name.as_str(), default);
                }
                _ if *required => return Err(mismatch(&below(name), "required", "is required")),
                _ => {}
            }
        }
        Ok(checked.into())
    }
}

impl Kind {
    fn name(&self) -> &'static str {
        match self {
            Kind::Object(_) => "an object",
            Kind::Array { .. } => "an array",
            Kind::String { .. } => "a string",
            Kind::Number { integer: true, .. } => "an integer",
            Kind::Number { .. } => "a number",
            Kind::Boolean => "a boolean",
            Kind::Null => "null",
            Kind::SecretReference => "a secret reference",
        }
    }
}

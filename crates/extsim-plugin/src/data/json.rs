//! What counts as JSON, how large it is, and how it is written and hashed.

use super::{Field, Text, Value};
use crate::Result;
use crate::constants::LIMITS;
use sha2::{Digest, Sha256};
use std::fmt::Write;

#[derive(Clone, Copy, Debug)]
pub struct JsonLimits {
    pub bytes: usize,
    /// The root is at depth 0.
    pub depth: usize,
    pub nodes: usize,
}

impl JsonLimits {
    pub const DEFAULT: JsonLimits =
        JsonLimits { bytes: LIMITS.json_bytes, depth: LIMITS.json_depth, nodes: LIMITS.json_nodes };
}

impl<'a> Field<'a> {
    /// JSON within `LIMITS`.
    pub fn json(&self) -> Result<&'a Value> {
        self.json_within(JsonLimits::DEFAULT)
    }

    pub fn json_within(&self, limits: JsonLimits) -> Result<&'a Value> {
        self.check_node(0, &mut 0, &limits)?;
        self.fits(limits.bytes)?;
        Ok(self.value)
    }

    fn check_node(&self, depth: usize, nodes: &mut usize, limits: &JsonLimits) -> Result<()> {
        *nodes += 1;
        if depth > limits.depth {
            return Err(self.over_budget(format!("is nested more than {} deep", limits.depth)));
        }
        if *nodes > limits.nodes {
            return Err(self.over_budget(format!("is past the limit of {} JSON values", limits.nodes)));
        }
        match self.value {
            Value::Null | Value::Bool(_) | Value::String(_) => {}
            Value::Number(number) if number.is_finite() => {}
            Value::Array(_) => {
                for item in self.array(0..=LIMITS.json_array_items)? {
                    item.check_node(depth + 1, nodes, limits)?;
                }
            }
            Value::Object(_) => {
                for (key, field) in self.entries_within(LIMITS.json_object_properties)? {
                    if !(1..=128).contains(&key.code_points()) {
                        return Err(self.invalid("has a key that is not 1 to 128 characters long"));
                    }
                    field.check_node(depth + 1, nodes, limits)?;
                }
            }
            Value::Undefined => return Err(self.invalid("must be JSON, not undefined")),
            _ => return Err(self.expected("JSON")),
        }
        Ok(())
    }

    /// `budget_exceeded` if its compact JSON is longer than `bytes`.
    pub fn fits(&self, bytes: usize) -> Result<()> {
        match self.value.json_bytes() {
            size if size > bytes => Err(self.over_budget(format!("is {size} bytes of JSON, and the limit is {bytes}"))),
            _ => Ok(()),
        }
    }

    /// For validators that also take JSON text: the value, or what the text (at most `bytes` long) parses to.
    /// The argument must have been passed through `valueOrText` in JavaScript.
    pub fn value_or_text(&self, bytes: usize) -> Result<Field<'a>> {
        match self.value.get("text") {
            Value::String(text) if text.len() > bytes => {
                Err(self.over_budget(format!("is {} bytes of text, and the limit is {bytes}", text.len())))
            }
            Value::String(_) if self.value.get("value").is_undefined() => Err(self.invalid("is not valid JSON text")),
            Value::Undefined if self.value.as_object().is_none() => Err(self.expected("an object or JSON text")),
            _ => Ok(self.holding(self.value.get("value"))),
        }
    }
}

impl Value {
    /// Compact JSON in the existing key order, as `JSON.stringify` writes it.
    pub fn to_json(&self) -> String {
        let mut out = String::new();
        write_value(&mut out, self, false);
        out
    }

    pub fn json_bytes(&self) -> usize {
        self.to_json().len()
    }

    /// Compact JSON with array-index keys first, in numeric order, and the rest in UTF-16 order.
    pub fn to_canonical_json(&self) -> String {
        let mut out = String::new();
        write_value(&mut out, self, true);
        out
    }

    /// The SHA-256 of the canonical JSON.
    pub fn canonical_hash(&self) -> String {
        sha256(self.to_canonical_json())
    }
}

/// Lower-case hex.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn write_value(out: &mut String, value: &Value, canonical: bool) {
    match value {
        Value::Bool(value) => out.push_str(if *value { "true" } else { "false" }),
        Value::Number(number) if number.is_finite() => out.push_str(ryu_js::Buffer::new().format(*number)),
        Value::String(text) => write_text(out, text),
        Value::Array(items) => {
            out.push('[');
            for (index, item) in items.iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write_value(out, item, canonical);
            }
            out.push(']');
        }
        Value::Object(object) => {
            let mut fields: Vec<_> = object.iter().filter(|(_, value)| !value.is_undefined()).collect();
            if canonical {
                fields.sort_by_key(|(key, _)| (array_index(key).unwrap_or(u32::MAX), key));
            }
            out.push('{');
            for (index, (key, value)) in fields.into_iter().enumerate() {
                out.push_str(if index > 0 { "," } else { "" });
                write_text(out, key);
                out.push(':');
                write_value(out, value, canonical);
            }
            out.push('}');
        }
        _ => out.push_str("null"),
    }
}

fn array_index(key: &str) -> Option<u32> {
    key.parse().ok().filter(|index: &u32| index.to_string() == key)
}

pub(super) fn write_text(out: &mut String, text: &Text) {
    let quote = |text: &str| serde_json::to_string(text).expect("any string is JSON");
    if text.is_well_formed() {
        return out.push_str(&quote(text));
    }
    out.push('"');
    for decoded in char::decode_utf16(text.to_utf16()) {
        match decoded {
            Ok(character) => {
                let quoted = quote(character.encode_utf8(&mut [0; 4]));
                out.push_str(&quoted[1..quoted.len() - 1]);
            }
            Err(lone) => write!(out, "\\u{:04x}", lone.unpaired_surrogate()).expect("a string grows"),
        }
    }
    out.push('"');
}

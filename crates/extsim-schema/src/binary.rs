//! Binary data inside a JSON value, which is an object with one reserved key.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

const TAG: &str = "\0binary";

/// The value that stands for `bytes`.
pub fn to_value(bytes: &[u8]) -> Value {
    json!({ TAG: STANDARD.encode(bytes) })
}

/// The bytes that `value` stands for, if it is binary data.
pub fn from_value(value: &Value) -> Option<Vec<u8>> {
    STANDARD.decode(encoded(value)?).ok()
}

/// Whether there is binary data anywhere in `value`.
pub fn is_within(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(is_within),
        Value::Object(fields) => encoded(value).is_some() || fields.values().any(is_within),
        _ => false,
    }
}

pub(crate) fn encoded(value: &Value) -> Option<&str> {
    value.as_object().filter(|fields| fields.len() == 1)?.get(TAG)?.as_str()
}

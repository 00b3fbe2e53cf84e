//! How many bytes an item counts for.

use extsim_schema::binary;
use serde_json::Value;

/// The key, and the value as Chromium's JSON writer prints it.
pub(super) fn on_disk(key: &str, value: &Value) -> usize {
    key.len() + json_length(value)
}

fn json_length(value: &Value) -> usize {
    let brackets_and_commas = |count: usize| 2 + count.saturating_sub(1);
    match value {
        Value::Null | Value::Bool(true) => 4,
        Value::Bool(false) => 5,
        Value::Number(number) => number_length(number.as_f64().unwrap_or_default()),
        Value::String(text) => string_length(text),
        Value::Array(items) => brackets_and_commas(items.len()) + items.iter().map(json_length).sum::<usize>(),
        Value::Object(fields) => {
            let lengths = fields.iter().map(|(key, field)| string_length(key) + 1 + json_length(field));
            brackets_and_commas(fields.len()) + lengths.sum::<usize>()
        }
    }
}

/// Anything but a 32-bit integer is a double, which always has a point or an exponent.
fn number_length(number: f64) -> usize {
    if f64::from(number as i32) == number {
        (number as i32).to_string().len()
    } else if (1e-6..1e12).contains(&number.abs()) {
        number.to_string().len() + if number.fract() == 0.0 { ".0".len() } else { 0 }
    } else {
        format!("{number:e}").len() + if number.abs() > 1.0 { "+".len() } else { 0 }
    }
}

fn string_length(text: &str) -> usize {
    let lengths = text.chars().map(|c| match c {
        '"' | '\\' | '\u{8}' | '\u{c}' | '\n' | '\r' | '\t' => 2,
        ..' ' | '<' | '\u{2028}' | '\u{2029}' => 6,
        _ => c.len_utf8(),
    });
    2 + lengths.sum::<usize>()
}

/// The heap memory that the key and the value take in a 64-bit Chromium, which is how `storage.session` counts.
pub(super) fn in_memory(key: &str, value: &Value) -> usize {
    string_memory(key) + value_memory(value)
}

fn value_memory(value: &Value) -> usize {
    match (value, binary::from_value(value)) {
        (_, Some(bytes)) => bytes.len(),
        (Value::String(text), _) => string_memory(text),
        (Value::Array(items), _) => items.iter().map(|item| 32 + value_memory(item)).sum(),
        (Value::Object(fields), _) => fields.iter().map(|(key, field)| 64 + in_memory(key, field)).sum(),
        _ => 0,
    }
}

/// A short string is kept inline.
fn string_memory(text: &str) -> usize {
    match text.len() {
        ..=22 => 0,
        23 => 26,
        length => (length + 1).next_multiple_of(8),
    }
}

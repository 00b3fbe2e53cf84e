//! The text in which values cross. The other end is `js/src/plugin/core/wire.js`.
//!
//! It is JSON in which null, booleans, finite numbers and well-formed strings stand for themselves, and anything else
//! is an array that starts with a tag.

use super::json::write_text;
use super::{Foreign, Object, Text, Value};
use serde_json::Value as Json;

pub fn decode(text: &str) -> Option<Value> {
    from_json(serde_json::from_str(text).ok()?)
}

fn from_json(json: Json) -> Option<Value> {
    let mut items = match json {
        Json::Null => return Some(Value::Null),
        Json::Bool(value) => return Some(value.into()),
        Json::Number(number) => return number.as_f64().map(Value::Number),
        Json::String(text) => return Some(text.into()),
        Json::Array(items) => items.into_iter(),
        Json::Object(_) => return None,
    };
    Some(match items.next()?.as_str()? {
        "a" => Value::Array(items.map(from_json).collect::<Option<_>>()?),
        "o" => {
            let mut fields = Vec::with_capacity(items.len() / 2);
            while let Some(key) = items.next() {
                let Value::String(key) = from_json(key)? else { return None };
                fields.push((key, from_json(items.next()?)?));
            }
            Value::Object(Object(fields))
        }
        "undefined" => Value::Undefined,
        "function" => Value::Function,
        "number" => Value::Number(items.next()?.as_str()?.parse().ok()?),
        "utf16" => Text::from_utf16(&items.map(|unit| Some(unit.as_u64()? as u16)).collect::<Option<Vec<_>>>()?).into(),
        "bytes" => Value::Bytes(items.next()?.as_str()?.chars().map(|latin1| latin1 as u8).collect()),
        "signal" => Value::Signal { aborted: items.next()?.as_bool()? },
        "accessor" => Value::Foreign(Foreign::Accessor),
        "hidden" => Value::Foreign(Foreign::Hidden),
        "sparse" => Value::Foreign(Foreign::Sparse),
        "extra-keys" => Value::Foreign(Foreign::ExtraKeys),
        "instance" => Value::Foreign(Foreign::Instance),
        "symbol" => Value::Foreign(Foreign::Symbol),
        "bigint" => Value::Foreign(Foreign::BigInt),
        "cycle" => Value::Foreign(Foreign::Cycle),
        "too-large" => Value::Foreign(Foreign::TooLarge),
        _ => return None,
    })
}

/// What only JavaScript can hold, such as a function, goes back as `undefined`.
pub fn encode(out: &mut String, value: &Value) {
    match value {
        Value::Number(number) if *number == 0.0 && number.is_sign_negative() => out.push_str("-0"),
        Value::Null | Value::Bool(_) | Value::Number(_) => out.push_str(&value.to_json()),
        Value::String(text) => write_text(out, text),
        Value::Array(items) => {
            out.push_str(r#"["a""#);
            for item in items {
                out.push(',');
                encode(out, item);
            }
            out.push(']');
        }
        Value::Object(object) => {
            out.push_str(r#"["o""#);
            for (key, value) in object.iter() {
                out.push(',');
                write_text(out, key);
                out.push(',');
                encode(out, value);
            }
            out.push(']');
        }
        Value::Bytes(bytes) => {
            out.push_str(r#"["bytes","#);
            write_text(out, &bytes.iter().map(|byte| char::from(*byte)).collect::<String>().into());
            out.push(']');
        }
        Value::Undefined | Value::Function | Value::Signal { .. } | Value::Foreign(_) => {
            out.push_str(r#"["undefined"]"#)
        }
    }
}

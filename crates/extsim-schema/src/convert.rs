//! Turns a value of no declared type into JSON, as Chromium's `V8ValueConverter` does.

use serde_json::{Map, Value};

use crate::{Brand, GuestValue, Refusal, Shape, binary};

/// How deep a value may nest. Chromium drops what lies deeper.
pub const MAX_DEPTH: usize = 100;

/// The most memory, in bytes, that the arguments of one call may take as JSON values. A sparse array or an object
/// that is shared at every level costs a script nothing, so its own memory cap is no protection.
pub const MAX_SIZE: usize = 256 << 20;

const VALUE_SIZE: usize = 64;

pub(crate) type Converted<T, V> = Result<T, Refusal<<V as GuestValue>::Error>>;

/// The result of an injected script. Unlike an argument it keeps its null properties and the sign of zero, and it
/// is null itself if JSON cannot hold it.
pub fn script_result<V: GuestValue>(value: &V) -> Result<Value, Refusal<V::Error>> {
    Ok(Converter { keeps_negative_zero: true, ..Converter::new() }.any(value, true)?.unwrap_or_default())
}

/// As [`script_result`], under the script harness's rules, which refuse what Chromium would lose in silence: a getter
/// that throws, a `Map` and its kin, and what nests too deep. Properties keep their order, and none is dropped.
pub fn strict_script_result<V: GuestValue>(value: &V) -> Result<Value, Refusal<V::Error>> {
    Ok(Converter { is_strict: true, ..Converter::new() }.any(value, true)?.unwrap_or_default())
}

/// Converts the arguments of one call.
pub(crate) struct Converter<V> {
    room: usize,
    ancestors: Vec<V>,
    keeps_negative_zero: bool,
    is_strict: bool,
    /// How many declared objects enclose the value being read.
    pub(crate) declared_depth: usize,
}

impl<V: GuestValue> Converter<V> {
    pub(crate) fn new() -> Self {
        Self { room: MAX_SIZE, ancestors: Vec::new(), keeps_negative_zero: false, is_strict: false, declared_depth: 0 }
    }

    fn spend(&mut self, bytes: usize) -> Converted<(), V> {
        self.room = self.room.checked_sub(bytes).ok_or(Refusal::TooLarge)?;
        Ok(())
    }

    /// Accounts for the items of an array or object before they are read.
    pub(crate) fn reserve(&mut self, values: usize) -> Converted<(), V> {
        self.spend(values.saturating_mul(VALUE_SIZE))
    }

    pub(crate) fn text(&mut self, text: String) -> Converted<String, V> {
        self.spend(text.len())?;
        Ok(text)
    }

    /// `None` is a value that JSON cannot hold.
    pub(crate) fn any(&mut self, value: &V, preserve_null: bool) -> Converted<Option<Value>, V> {
        let shape = match self.is_strict {
            true => self.strict_shape(value)?,
            false if self.ancestors.len() >= MAX_DEPTH => return Ok(None),
            false => value.shape(),
        };
        Ok(match shape {
            Shape::Undefined | Shape::Function | Shape::Other => None,
            Shape::Null => Some(Value::Null),
            Shape::Boolean(flag) => Some(flag.into()),
            Shape::Number(zero @ 0.0) if self.keeps_negative_zero && zero.is_sign_negative() => Some(zero.into()),
            Shape::Number(double) => number(double),
            Shape::String => Some(self.text(value.text()?)?.into()),
            Shape::Binary => {
                let bytes = value.bytes()?;
                self.spend(bytes.len())?;
                Some(binary::to_value(&bytes))
            }
            _ if self.ancestors.iter().any(|ancestor| ancestor.is_same(value)) => Some(Value::Null),
            container => {
                self.ancestors.push(value.clone());
                let converted = match container {
                    Shape::Array(length) => self.array(value, length, preserve_null),
                    _ => self.object(value, preserve_null),
                };
                self.ancestors.pop();
                Some(converted?)
            }
        })
    }

    fn strict_shape(&self, value: &V) -> Converted<Shape, V> {
        if self.ancestors.len() > MAX_DEPTH {
            return Err(Refusal::Invalid(format!("Executor result exceeds the maximum nesting depth ({MAX_DEPTH})")));
        }
        match value.shape() {
            Shape::Object | Shape::Binary => match value.brand()? {
                Brand::ArrayProxy(length) => Ok(Shape::Array(length)),
                Brand::Class(class) if matches!(class.as_str(), "Object" | "Date" | "RegExp") => Ok(Shape::Object),
                Brand::Class(class) => {
                    Err(Refusal::Invalid(format!("Unsupported executor result type: [object {class}]")))
                }
            },
            other => Ok(other),
        }
    }

    fn array(&mut self, array: &V, length: u32, preserve_null: bool) -> Converted<Value, V> {
        self.reserve(length as usize)?;
        (0..length).map(|index| Ok(self.child(array, array.item(index), preserve_null)?.unwrap_or_default())).collect()
    }

    fn object(&mut self, object: &V, preserve_null: bool) -> Converted<Value, V> {
        if object.is_platform_object() && !self.is_strict {
            return Ok(Map::new().into());
        }
        let keys = object.keys().or_else(|error| self.excuse(object, error).map(|()| Vec::new()))?;
        self.reserve(keys.len())?;
        let mut fields = Map::new();
        for key in keys {
            let child = self.child(object, object.property(&key), preserve_null)?;
            let child = child.or(self.is_strict.then_some(Value::Null));
            if let Some(child) = child.filter(|child| preserve_null || !child.is_null()) {
                fields.insert(self.text(key)?, child);
            }
        }
        if !self.is_strict {
            fields.sort_keys();
        }
        Ok(fields.into())
    }

    /// A getter that throws counts as null.
    fn child(&mut self, parent: &V, read: Result<V, V::Error>, preserve_null: bool) -> Converted<Option<Value>, V> {
        match read {
            Ok(child) => self.any(&child, preserve_null),
            Err(error) => Ok(self.excuse(parent, error).map(|()| Some(Value::Null))?),
        }
    }

    fn excuse(&self, object: &V, error: V::Error) -> Result<(), V::Error> {
        if self.is_strict { Err(error) } else { object.catch(error) }
    }
}

/// A finite number, which is a JSON integer exactly when it fits 32 bits.
pub(crate) fn number(double: f64) -> Option<Value> {
    Shape::Number(double).integer().map(Value::from).or_else(|| double.is_finite().then(|| double.into()))
}

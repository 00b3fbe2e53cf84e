//! A JavaScript value, as far as the argument checks need to know one.

use std::convert::Infallible;
use std::fmt;

use serde_json::Value;

use crate::{MAX_SIZE, binary};

/// The type of a [`GuestValue`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    /// `undefined`.
    Undefined,
    /// `null`.
    Null,
    /// A boolean.
    Boolean(bool),
    /// A number.
    Number(f64),
    /// A string.
    String,
    /// An array of this length. A proxy of an array is an `Object`.
    Array(u32),
    /// Anything callable.
    Function,
    /// An `ArrayBuffer`, a typed array or a `DataView`.
    Binary,
    /// Any other object.
    Object,
    /// A symbol or a bigint.
    Other,
}

impl Shape {
    pub(crate) fn is_nullish(self) -> bool {
        matches!(self, Self::Undefined | Self::Null)
    }

    pub(crate) fn is_object(self) -> bool {
        matches!(self, Self::Array(_) | Self::Function | Self::Binary | Self::Object)
    }

    /// The value as a 32-bit integer, which -0 counts as.
    pub(crate) fn integer(self) -> Option<i32> {
        let Self::Number(number) = self else { return None };
        Some(number as i32).filter(|&integer| f64::from(integer) == number)
    }

    /// The word for it after "found" in an error.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Undefined => "undefined",
            Self::Null => "null",
            Self::Boolean(_) => "boolean",
            Self::Number(number) if number.to_bits() != (-0.0f64).to_bits() && self.integer().is_some() => "integer",
            Self::Number(_) => "number",
            Self::String => "string",
            Self::Array(_) => "array",
            Self::Function => "function",
            Self::Binary => "binary",
            Self::Object => "object",
            Self::Other => "other",
        }
    }
}

/// What an object is underneath, whatever its prototype says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Brand {
    /// The engine's name for its class, such as `Object` or `Map`.
    Class(String),
    /// A proxy of an array of this length.
    ArrayProxy(u32),
}

/// A handle on a value in some JavaScript engine. Reading one may run getters, which may throw.
pub trait GuestValue: Clone {
    /// An exception on its way up.
    type Error;

    /// Its type. Runs no script.
    fn shape(&self) -> Shape;
    /// Its conversion to a string, with lone surrogates replaced.
    fn text(&self) -> Result<String, Self::Error>;
    /// A function's source, as the built-in `Function.prototype.toString` gives it.
    fn source(&self) -> Result<String, Self::Error>;
    /// The bytes of binary data.
    fn bytes(&self) -> Result<Vec<u8>, Self::Error>;
    /// An array's item.
    fn item(&self, index: u32) -> Result<Self, Self::Error>;
    /// An object's own enumerable string keys, in order.
    fn keys(&self) -> Result<Vec<String>, Self::Error>;
    /// Whether it is one of the web's own objects, such as a `NodeList`, which Chromium converts to an empty one.
    fn is_platform_object(&self) -> bool {
        false
    }
    /// An object's property.
    fn property(&self, key: &str) -> Result<Self, Self::Error>;
    /// Whether both handles are on the same object.
    fn is_same(&self, other: &Self) -> bool;
    /// Whether a constructor called `class` made the object or one of its prototypes.
    fn is_instance_of(&self, class: &str) -> Result<bool, Self::Error>;
    /// The brand of an object that is no array. Only [`strict_script_result`](crate::strict_script_result) asks.
    fn brand(&self) -> Result<Brand, Self::Error> {
        Ok(Brand::Class(if self.shape() == Shape::Binary { "ArrayBuffer" } else { "Object" }.into()))
    }
    /// Discards an exception from reading this value, or hands it back if script could not have caught it.
    fn catch(&self, error: Self::Error) -> Result<(), Self::Error>;
}

/// Why arguments were not accepted.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum Refusal<E> {
    /// Chromium throws a `TypeError` with this message.
    Invalid(String),
    /// They are larger than [`MAX_SIZE`].
    TooLarge,
    /// Reading them threw, and the exception goes on to the caller.
    Threw(E),
}

impl<E> Refusal<E> {
    pub(crate) fn within(self, place: fmt::Arguments) -> Self {
        match self {
            Self::Invalid(message) => Self::Invalid(format!("{place}: {message}")),
            other => other,
        }
    }
}

impl<E> From<E> for Refusal<E> {
    fn from(error: E) -> Self {
        Self::Threw(error)
    }
}

impl<E> fmt::Display for Refusal<E> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(message) => f.write_str(message),
            Self::TooLarge => write!(f, "The arguments are larger than extsim's limit of {} MiB.", MAX_SIZE >> 20),
            Self::Threw(_) => f.write_str("Script threw an error."),
        }
    }
}

impl<E: fmt::Debug> std::error::Error for Refusal<E> {}

/// JSON stands for the JavaScript value that it spells, so Rust callers get the same checks.
impl GuestValue for &Value {
    type Error = Infallible;

    fn shape(&self) -> Shape {
        match self {
            Value::Null => Shape::Null,
            Value::Bool(flag) => Shape::Boolean(*flag),
            Value::Number(number) => number.as_f64().map_or(Shape::Other, Shape::Number),
            Value::String(_) => Shape::String,
            Value::Array(items) => Shape::Array(items.len().try_into().unwrap_or(u32::MAX)),
            Value::Object(_) if binary::encoded(self).is_some() => Shape::Binary,
            Value::Object(_) => Shape::Object,
        }
    }

    fn text(&self) -> Result<String, Infallible> {
        Ok(self.as_str().map_or_else(|| self.to_string(), str::to_owned))
    }

    fn source(&self) -> Result<String, Infallible> {
        self.text()
    }

    fn bytes(&self) -> Result<Vec<u8>, Infallible> {
        Ok(binary::from_value(self).unwrap_or_default())
    }

    fn item(&self, index: u32) -> Result<Self, Infallible> {
        Ok(&self[index as usize])
    }

    fn keys(&self) -> Result<Vec<String>, Infallible> {
        Ok(self.as_object().into_iter().flat_map(|fields| fields.keys().cloned()).collect())
    }

    fn property(&self, key: &str) -> Result<Self, Infallible> {
        Ok(&self[key])
    }

    fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(*self, *other)
    }

    fn is_instance_of(&self, class: &str) -> Result<bool, Infallible> {
        Ok(class == "Object")
    }

    fn catch(&self, error: Infallible) -> Result<(), Infallible> {
        Err(error)
    }
}

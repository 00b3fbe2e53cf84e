use super::Text;

/// A copy of a JavaScript value, made without running any of its code. It may be anything: [`super::Field`] checks it.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Undefined,
    Null,
    Bool(bool),
    /// May be NaN or infinite.
    Number(f64),
    String(Text),
    Array(Vec<Value>),
    /// A plain object.
    Object(Object),
    /// A `Uint8Array`.
    Bytes(Vec<u8>),
    /// The function itself stays in JavaScript.
    Function,
    /// An `AbortSignal`.
    Signal {
        aborted: bool,
    },
    Foreign(Foreign),
}

/// What stands where JavaScript had something that is not data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Foreign {
    /// A property with a getter or a setter.
    Accessor,
    /// A property that is not enumerable.
    Hidden,
    /// An array with holes.
    Sparse,
    /// An object with a symbol key, or an array with named properties.
    ExtraKeys,
    /// An object that is not plain, such as a `Date` or an instance of a class.
    Instance,
    Symbol,
    BigInt,
    /// An object inside itself.
    Cycle,
    /// Deeper or larger than JavaScript was willing to read.
    TooLarge,
}

/// An object's fields, in order. Equality ignores the order.
#[derive(Clone, Debug, Default)]
pub struct Object(pub(super) Vec<(Text, Value)>);

/// Builds a [`Value::Object`]. A field that is `None` or `Undefined` is left out.
#[macro_export]
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::data::Value::object([$(($key, $crate::data::Value::from($value))),*])
    };
}

impl Object {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| value)
    }

    /// Replaces the field in place, or adds it at the end.
    pub fn insert(&mut self, key: impl Into<Text>, value: impl Into<Value>) {
        let (key, value) = (key.into(), value.into());
        match self.0.iter_mut().find(|(name, _)| *name == key) {
            Some(field) => field.1 = value,
            None => self.0.push((key, value)),
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let index = self.0.iter().position(|(name, _)| name == key)?;
        Some(self.0.remove(index).1)
    }

    pub fn iter(&self) -> std::slice::Iter<'_, (Text, Value)> {
        self.0.iter()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Object) -> bool {
        self.len() == other.len() && self.iter().all(|field| other.0.contains(field))
    }
}

impl Value {
    /// An object of distinct keys, less the fields that are `Undefined`.
    pub fn object<K: Into<Text>>(fields: impl IntoIterator<Item = (K, Value)>) -> Value {
        let defined = fields.into_iter().filter(|(_, value)| !value.is_undefined());
        Value::Object(Object(defined.map(|(key, value)| (key.into(), value)).collect()))
    }

    pub fn array<T: Into<Value>>(items: impl IntoIterator<Item = T>) -> Value {
        Value::Array(items.into_iter().map(Into::into).collect())
    }

    /// `None` becomes null, where `From` would make it undefined.
    pub fn nullable(value: Option<impl Into<Value>>) -> Value {
        value.map_or(Value::Null, Into::into)
    }

    /// A field of an object, or `Undefined`.
    pub fn get(&self, key: &str) -> &Value {
        self.as_object().and_then(|object| object.get(key)).unwrap_or(&Value::Undefined)
    }

    /// This object with one field set, or removed if `value` is `Undefined`.
    pub fn with(mut self, key: &str, value: impl Into<Value>) -> Value {
        if let Value::Object(object) = &mut self {
            match value.into() {
                Value::Undefined => drop(object.remove(key)),
                value => object.insert(key, value),
            }
        }
        self
    }

    /// This object followed by the fields of `other`, as in `{...this, ...other}`.
    pub fn merge(mut self, other: Value) -> Value {
        if let (Value::Object(object), Value::Object(other)) = (&mut self, other) {
            other.0.into_iter().for_each(|(key, value)| object.insert(key, value));
        }
        self
    }

    pub fn is_undefined(&self) -> bool {
        matches!(self, Value::Undefined)
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Value::Bool(true))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = self { Some(text) } else { None }
    }

    pub fn as_f64(&self) -> Option<f64> {
        if let Value::Number(number) = self { Some(*number) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Value]> {
        if let Value::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Value::Object(object) = self { Some(object) } else { None }
    }

    /// What kind of thing this is, for "must be a string, not …". It never shows the contents.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::Undefined => "undefined",
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Number(number) if number.is_nan() => "NaN",
            Value::Number(number) if number.is_infinite() => "an infinite number",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::Array(_) => "an array",
            Value::Object(_) => "an object",
            Value::Bytes(_) => "a Uint8Array",
            Value::Function => "a function",
            Value::Signal { .. } => "an AbortSignal",
            Value::Foreign(Foreign::Accessor) => "a getter or setter",
            Value::Foreign(Foreign::Hidden) => "a non-enumerable property",
            Value::Foreign(Foreign::Sparse) => "an array with holes",
            Value::Foreign(Foreign::ExtraKeys) => "an object with symbol keys or an array with named properties",
            Value::Foreign(Foreign::Instance) => "an instance of a class",
            Value::Foreign(Foreign::Symbol) => "a symbol",
            Value::Foreign(Foreign::BigInt) => "a bigint",
            Value::Foreign(Foreign::Cycle) => "a circular reference",
            Value::Foreign(Foreign::TooLarge) => "a value too large to read",
        }
    }
}

macro_rules! conversions {
    ($($from:ty => |$it:pat_param| $value:expr;)*) => {$(
        impl From<$from> for Value {
            fn from($it: $from) -> Value {
                $value
            }
        }
    )*};
}

conversions! {
    () => |()| Value::Undefined;
    bool => |it| Value::Bool(it);
    f64 => |it| Value::Number(it);
    i32 => |it| Value::Number(it.into());
    u32 => |it| Value::Number(it.into());
    i64 => |it| Value::Number(it as f64);
    u64 => |it| Value::Number(it as f64);
    usize => |it| Value::Number(it as f64);
    &str => |it| Value::String(it.into());
    String => |it| Value::String(it.into());
    &String => |it| Value::String(it.as_str().into());
    Text => |it| Value::String(it);
    &Text => |it| Value::String(it.clone());
    Object => |it| Value::Object(it);
    Vec<Value> => |it| Value::Array(it);
    &Value => |it| it.clone();
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Value {
        value.map_or(Value::Undefined, Into::into)
    }
}

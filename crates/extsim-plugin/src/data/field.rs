use super::{Foreign, Text, Value};
use crate::{Error, Result};
use std::fmt::{self, Display};
use std::ops::RangeInclusive;
use std::rc::Rc;

pub const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// A value and where it is, so that a failed check can say `manifest.source.licenseFile must be …`.
///
/// ```
/// use extsim_plugin::{data::Field, object};
///
/// let value = object! { "id": "greet", "retries": -1 };
/// let shape = Field::new("command", &value).shape(&["id", "title", "retries"])?;
/// assert_eq!(shape.get("id").id()?, "greet");
/// assert!(shape.optional("title").is_none());
/// let error = shape.get("retries").integer(0..=9).unwrap_err();
/// assert_eq!(error.message, "command.retries must be an integer from 0 to 9");
/// # Ok::<(), extsim_plugin::Error>(())
/// ```
#[derive(Clone)]
pub struct Field<'a> {
    pub value: &'a Value,
    parent: Option<Rc<Field<'a>>>,
    step: Step<'a>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// A plain object whose keys have been checked. A field that is `undefined` counts as absent.
pub struct Shape<'a>(Rc<Field<'a>>);

impl<'a> Shape<'a> {
    /// Any check of an absent field fails with "is required".
    pub fn get(&self, key: &'a str) -> Field<'a> {
        Field { value: self.0.value.get(key), parent: Some(self.0.clone()), step: Step::Key(key) }
    }

    pub fn optional(&self, key: &'a str) -> Option<Field<'a>> {
        self.get(key).optional()
    }

    /// Checks the field if it is present.
    pub fn maybe<T>(&self, key: &'a str, check: impl FnOnce(&Field<'a>) -> Result<T>) -> Result<Option<T>> {
        self.optional(key).as_ref().map(check).transpose()
    }
}

impl<'a> Field<'a> {
    pub fn new(name: &'a str, value: &'a Value) -> Field<'a> {
        Field { value, parent: None, step: Step::Key(name) }
    }

    /// Another value at the same place.
    pub fn holding(&self, value: &'a Value) -> Field<'a> {
        Field { value, ..self.clone() }
    }

    /// `invalid_contract`: "`path` `problem`".
    pub fn invalid(&self, problem: impl Display) -> Error {
        Error::invalid(format!("{self} {problem}"))
    }

    /// `budget_exceeded`: "`path` `problem`".
    pub fn over_budget(&self, problem: impl Display) -> Error {
        Error::budget(format!("{self} {problem}"))
    }

    /// The error for a value of the wrong type.
    pub fn expected(&self, what: &str) -> Error {
        match self.value {
            Value::Undefined => self.invalid(format!("is required, and must be {what}")),
            Value::Foreign(Foreign::TooLarge) => self.over_budget("is too large or too deeply nested"),
            other => self.invalid(format!("must be {what}, not {}", other.kind())),
        }
    }

    /// `invalid_contract` unless the condition holds.
    pub fn ensure(&self, holds: bool, problem: impl Display) -> Result<()> {
        if holds { Ok(()) } else { Err(self.invalid(problem)) }
    }

    /// `None` for `undefined`.
    pub fn optional(self) -> Option<Field<'a>> {
        (!self.value.is_undefined()).then_some(self)
    }

    /// `None` for null.
    pub fn nullable(self) -> Option<Field<'a>> {
        (!self.value.is_null()).then_some(self)
    }

    /// A plain object with data fields only, and no keys but these.
    pub fn shape(&self, keys: &[&str]) -> Result<Shape<'a>> {
        for (key, field) in self.entries()? {
            if !keys.contains(&key.as_str()) {
                return Err(self.invalid(format!("has an unknown field {key:?} (it takes: {})", keys.join(", "))));
            }
            if let Value::Foreign(Foreign::Accessor | Foreign::Hidden) = field.value {
                return Err(field.expected("an enumerable data property"));
            }
        }
        self.open_shape()
    }

    /// As [`Field::shape`], for an options argument: `undefined` is an object with no fields.
    pub fn options(&self, keys: &[&str]) -> Result<Shape<'a>> {
        if self.value.is_undefined() { Ok(Shape(Rc::new(self.clone()))) } else { self.shape(keys) }
    }

    /// A plain object with any keys.
    pub fn open_shape(&self) -> Result<Shape<'a>> {
        self.value.as_object().map(|_| Shape(Rc::new(self.clone()))).ok_or_else(|| self.expected("a plain object"))
    }

    /// The fields of a plain object that is used as a map.
    pub fn entries(&self) -> Result<Vec<(&'a Text, Field<'a>)>> {
        let object = self.value.as_object().ok_or_else(|| self.expected("a plain object"))?;
        let parent = Some(Rc::new(self.clone()));
        Ok(object
            .iter()
            .map(|(key, value)| (key, Field { value, parent: parent.clone(), step: Step::Key(key) }))
            .collect())
    }

    /// As [`Field::entries`], with `budget_exceeded` past `limit`.
    pub fn entries_within(&self, limit: usize) -> Result<Vec<(&'a Text, Field<'a>)>> {
        match self.value.as_object().map_or(0, |object| object.len()) {
            count if count > limit => Err(self.over_budget(format!("has {count} fields, and the limit is {limit}"))),
            _ => self.entries(),
        }
    }

    /// The items of a dense array. A wrong length is `invalid_contract`.
    pub fn array(&self, length: RangeInclusive<usize>) -> Result<Vec<Field<'a>>> {
        let items = self.value.as_array().ok_or_else(|| self.expected("an array"))?;
        if !length.contains(&items.len()) {
            return Err(self.invalid(format!("must have {} items, not {}", span(&length), items.len())));
        }
        let parent = Some(Rc::new(self.clone()));
        let item = |(index, value)| Field { value, parent: parent.clone(), step: Step::Index(index) };
        Ok(items.iter().enumerate().map(item).collect())
    }

    /// As [`Field::array`], with `budget_exceeded` past `limit`.
    pub fn array_within(&self, limit: usize) -> Result<Vec<Field<'a>>> {
        match self.value.as_array().map_or(0, <[Value]>::len) {
            count if count > limit => Err(self.over_budget(format!("has {count} items, and the limit is {limit}"))),
            _ => self.array(0..=limit),
        }
    }

    /// A short array whose checked items all differ.
    pub fn unique<T: PartialEq>(
        &self,
        length: RangeInclusive<usize>,
        mut check: impl FnMut(&Field<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        for field in self.array(length)? {
            let item = check(&field)?;
            field.ensure(!items.contains(&item), "repeats an earlier item")?;
            items.push(item);
        }
        Ok(items)
    }

    /// Any string.
    pub fn string(&self) -> Result<&'a Text> {
        if let Value::String(text) = self.value { Ok(text) } else { Err(self.expected("a string")) }
    }

    /// A string whose length is counted in code points.
    pub fn text(&self, length: RangeInclusive<usize>) -> Result<&'a Text> {
        self.measured(length, Text::code_points)
    }

    /// A string whose length is counted in UTF-16 units.
    pub fn text_utf16(&self, length: RangeInclusive<usize>) -> Result<&'a Text> {
        self.measured(length, Text::len_utf16)
    }

    fn measured(&self, length: RangeInclusive<usize>, measure: fn(&Text) -> usize) -> Result<&'a Text> {
        let text = self.string()?;
        match measure(text) {
            found if length.contains(&found) => Ok(text),
            found => Err(self.invalid(format!("must be {} characters long, not {found}", span(&length)))),
        }
    }

    /// Well-formed text, with `budget_exceeded` past `bytes` of UTF-8.
    pub fn content(&self, bytes: usize) -> Result<&'a str> {
        let text = self.string()?;
        if text.len() > bytes {
            return Err(self.over_budget(format!("is {} bytes long, and the limit is {bytes}", text.len())));
        }
        self.ensure(text.is_well_formed(), "must be well-formed text, but has a lone surrogate")?;
        Ok(text)
    }

    pub fn one_of(&self, names: &[&'static str]) -> Result<&'static str> {
        let found = names.iter().find(|name| self.value.as_str() == Some(name));
        found.copied().ok_or_else(|| {
            let choices = format!("one of: {}", names.join(", "));
            match self.value {
                Value::String(text) => self.invalid(format!("is {text:?}, and must be {choices}")),
                _ => self.expected(&choices),
            }
        })
    }

    pub fn boolean(&self) -> Result<bool> {
        if let Value::Bool(value) = self.value { Ok(*value) } else { Err(self.expected("a boolean")) }
    }

    /// A finite number.
    pub fn number(&self) -> Result<f64> {
        self.value.as_f64().filter(|number| number.is_finite()).ok_or_else(|| self.expected("a finite number"))
    }

    /// A safe integer in the range, as any integer type.
    pub fn integer<T: TryFrom<i64> + PartialOrd + Display>(&self, range: RangeInclusive<T>) -> Result<T> {
        let wanted = || format!("an integer from {} to {}", range.start(), range.end());
        let number = self.value.as_f64().ok_or_else(|| self.expected(&wanted()))?;
        let safe = number.fract() == 0.0 && number.abs() <= MAX_SAFE_INTEGER as f64;
        let integer = T::try_from(number as i64).ok().filter(|integer| safe && range.contains(integer));
        integer.ok_or_else(|| self.invalid(format!("must be {}", wanted())))
    }

    pub fn bytes(&self) -> Result<&'a [u8]> {
        if let Value::Bytes(bytes) = self.value { Ok(bytes) } else { Err(self.expected("a Uint8Array")) }
    }

    pub fn function(&self) -> Result<()> {
        if let Value::Function = self.value { Ok(()) } else { Err(self.expected("a function")) }
    }

    /// The checked copy: the value, less any fields that are `undefined`.
    pub fn copy(&self) -> Value {
        fn copy(value: &Value) -> Value {
            match value {
                Value::Array(items) => Value::array(items.iter().map(copy)),
                Value::Object(object) => Value::object(object.iter().map(|(key, value)| (key.clone(), copy(value)))),
                other => other.clone(),
            }
        }
        copy(self.value)
    }
}

fn span(range: &RangeInclusive<usize>) -> String {
    match (*range.start(), *range.end()) {
        (0, most) => format!("at most {most}"),
        (least, usize::MAX) => format!("at least {least}"),
        (least, most) if least == most => format!("exactly {least}"),
        (least, most) => format!("{least} to {most}"),
    }
}

/// The path, such as `result.diagnostics[2].range`.
impl Display for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_word = |key: &str| key.len() <= 128 && key.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
        match (&self.parent, self.step) {
            (None, Step::Key(name)) => f.write_str(name),
            (None, Step::Index(index)) => write!(f, "[{index}]"),
            (Some(parent), Step::Key(key)) if is_word(key) => write!(f, "{parent}.{key}"),
            (Some(parent), Step::Key(key)) => write!(f, "{parent}[{:?}]", Text::from(key)),
            (Some(parent), Step::Index(index)) => write!(f, "{parent}[{index}]"),
        }
    }
}

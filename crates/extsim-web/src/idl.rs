//! WebIDL's compound types: dictionaries, enumerations, sequences and records, with Chromium's errors.

use extsim_realm::{Call, Host, Interface, charge, to_boolean, to_string};
use rquickjs::atom::PredefinedAtom;
use rquickjs::function::This;
use rquickjs::{Atom, Ctx, Error, Filter, Object, Result, Value};
use std::rc::Rc;

/// What an item of a list costs a task, which bounds the memory that an endless iterator takes.
const STEPS_PER_ITEM: u64 = 32;
const BYTES_PER_STEP: usize = 4;

/// Counts bytes that are copied out of the JavaScript heap, where the memory limit no longer sees them.
pub(crate) fn charge_bytes(ctx: &Ctx<'_>, length: usize) -> Result<()> {
    charge(ctx, (length / BYTES_PER_STEP) as u64)
}

/// An argument of a call, or a part of one, on its way to a Rust type.
#[derive(Clone)]
pub(crate) struct Arg<'a, 'js> {
    call: &'a Call<'js>,
    pub value: Value<'js>,
    /// The names of the dictionary and the member that it was read from.
    member: Option<(&'static str, &'static str)>,
}

impl<'a, 'js> Arg<'a, 'js> {
    pub fn of(call: &'a Call<'js>, index: usize) -> Self {
        Arg { call, value: call.arg(index), member: None }
    }

    pub fn part(&self, value: Value<'js>) -> Self {
        Arg { value, ..*self }
    }

    pub fn type_error(&self, detail: &str) -> Error {
        match self.member {
            Some((dictionary, name)) => {
                self.call.type_error(&format!("Failed to read the '{name}' property from '{dictionary}': {detail}"))
            }
            None => self.call.type_error(detail),
        }
    }

    pub fn not_of_type(&self, name: &str) -> Error {
        self.type_error(&format!("The provided value is not of type '{name}'."))
    }

    pub fn instance(&self, interface: &Interface) -> Option<Host<'js>> {
        Host::of(&self.value).filter(|host| host.is(interface))
    }

    pub fn payload<T: 'static>(&self) -> Option<Rc<T>> {
        Host::of(&self.value)?.payload()
    }

    pub fn string(&self) -> Result<String> {
        if self.value.is_symbol() {
            return Err(self.type_error("Cannot convert a Symbol value to a string"));
        }
        to_string(&self.value)
    }

    pub fn byte_string(&self) -> Result<String> {
        let text = self.string()?;
        if text.chars().any(|c| c > '\u{ff}') {
            return Err(self.type_error("String contains non ISO-8859-1 code point."));
        }
        Ok(text)
    }

    pub fn sequence(&self) -> Result<Vec<Self>> {
        let Some(object) = self.value.as_object() else {
            return Err(self.type_error("The provided value cannot be converted to a sequence."));
        };
        self.iterate(object)?.ok_or_else(|| self.type_error("The object must have a callable @@iterator property."))
    }

    /// The rows of a sequence of sequences, or the keys and values of a record. `None` for a primitive.
    pub fn rows(&self) -> Result<Option<Vec<Vec<Self>>>> {
        let Some(object) = self.value.as_object() else { return Ok(None) };
        let entry = |key: Result<Atom<'js>>| {
            let key = key?;
            let name = key.to_value()?;
            Ok(vec![self.part(name), self.part(object.get(key)?)])
        };
        let rows: Result<_> = match self.iterate(object)? {
            Some(rows) => rows.iter().map(Arg::sequence).collect(),
            None => object.own_keys(Filter::new().string().symbol().enum_only()).map(entry).collect(),
        };
        rows.map(Some)
    }

    fn iterate(&self, object: &Object<'js>) -> Result<Option<Vec<Self>>> {
        let method: Value = object.get(PredefinedAtom::SymbolIterator)?;
        if method.is_undefined() || method.is_null() {
            return Ok(None);
        }
        let invoke = |method: &Value<'js>, this: &Object<'js>, name: &str| {
            let method = method.as_function().ok_or_else(|| self.type_error(&format!("{name} must be a callable.")))?;
            let result: Value = method.call((This(this.clone()),))?;
            result.into_object().ok_or_else(|| self.type_error(&format!("{name} must return an object.")))
        };
        let iterator = invoke(&method, object, "@@iterator")?;
        let (next, mut items) = (iterator.get("next")?, Vec::new());
        loop {
            charge(object.ctx(), STEPS_PER_ITEM)?;
            let step = invoke(&next, &iterator, "next")?;
            if to_boolean(&step.get("done")?) {
                return Ok(Some(items));
            }
            items.push(self.part(step.get("value")?));
        }
    }

    pub fn dictionary(self, name: &'static str) -> Result<Dictionary<'a, 'js>> {
        if !(self.value.is_object() || self.value.is_undefined() || self.value.is_null()) {
            return Err(self.not_of_type(name));
        }
        Ok(Dictionary { arg: self, name })
    }
}

pub(crate) struct Dictionary<'a, 'js> {
    arg: Arg<'a, 'js>,
    name: &'static str,
}

impl<'a, 'js> Dictionary<'a, 'js> {
    /// A member, unless it is `undefined`.
    pub fn get(&self, member: &'static str) -> Result<Option<Arg<'a, 'js>>> {
        let Some(object) = self.arg.value.as_object() else { return Ok(None) };
        let value: Value = object.get(member)?;
        Ok((!value.is_undefined()).then_some(Arg { call: self.arg.call, value, member: Some((self.name, member)) }))
    }

    /// The same object, as the dictionary that it inherits a member from.
    pub fn named(&self, name: &'static str) -> Self {
        Dictionary { arg: self.arg.clone(), name }
    }

    pub fn required(&self, member: &'static str) -> Result<Arg<'a, 'js>> {
        let missing = || Arg { member: Some((self.name, member)), ..self.arg.clone() };
        self.get(member)?.ok_or_else(|| missing().type_error("Required member is undefined."))
    }

    /// A member of any type.
    pub fn value(&self, member: &'static str) -> Result<Option<Value<'js>>> {
        Ok(self.get(member)?.map(|arg| arg.value))
    }

    /// A boolean that is false by default.
    pub fn flag(&self, member: &'static str) -> Result<bool> {
        Ok(self.boolean(member)? == Some(true))
    }

    pub fn boolean(&self, member: &'static str) -> Result<Option<bool>> {
        Ok(self.get(member)?.map(|arg| to_boolean(&arg.value)))
    }

    pub fn string(&self, member: &'static str) -> Result<Option<String>> {
        self.get(member)?.map(|arg| arg.string()).transpose()
    }

    pub fn byte_string(&self, member: &'static str) -> Result<Option<String>> {
        self.get(member)?.map(|arg| arg.byte_string()).transpose()
    }

    /// A member that must be one of the `values` of the enumeration `name`.
    pub fn one_of(&self, member: &'static str, name: &str, values: &[&'static str]) -> Result<Option<&'static str>> {
        let Some(arg) = self.get(member)? else { return Ok(None) };
        let text = arg.string()?;
        match values.iter().find(|value| **value == text) {
            Some(value) => Ok(Some(value)),
            None => {
                Err(arg.type_error(&format!("The provided value '{text}' is not a valid enum value of type {name}.")))
            }
        }
    }
}

//! WebIDL dictionaries, such as `EventInit`.

use extsim_realm::{Call, to_boolean};
use rquickjs::{Object, Result, Value};

pub struct Dictionary<'js>(Option<Object<'js>>);

impl<'js> From<Option<Object<'js>>> for Dictionary<'js> {
    fn from(object: Option<Object<'js>>) -> Self {
        Dictionary(object)
    }
}

impl<'js> Dictionary<'js> {
    /// The argument at `index`, which may be missing or null. `name` is the dictionary's, for the error.
    pub fn argument(call: &Call<'js>, index: usize, name: &str) -> Result<Dictionary<'js>> {
        let value = call.arg(index);
        if !(value.is_object() || value.is_null() || value.is_undefined()) {
            return Err(call.type_error(&format!("The provided value is not of type '{name}'.")));
        }
        Ok(Dictionary(value.into_object()))
    }

    /// The member, unless it is missing or `undefined`.
    pub fn get(&self, name: &str) -> Result<Option<Value<'js>>> {
        let value = self.0.as_ref().map(|object| object.get::<_, Value>(name)).transpose()?;
        Ok(value.filter(|value| !value.is_undefined()))
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.get(name)?.as_ref().is_some_and(to_boolean))
    }
}

//! The indexed and named properties of an interface's instances.

use crate::call::{Call, Native, Site};
use crate::raw::{self, Question};
use rquickjs::{Ctx, Function, Result, Value};

/// Each function is called on the instance, with the key first: a number for an index, and a string for a name.
#[derive(Clone, Copy)]
pub struct Properties {
    /// Gives `undefined` if there is no such property.
    pub get: Native,
    /// Gives an array of the indices and the names.
    pub keys: Native,
    /// Gets the value too. Unless it gives `true`, the value becomes an ordinary property.
    pub set: Option<Native>,
    /// Gives `undefined`.
    pub delete: Option<Native>,
    pub has_names: bool,
    pub names_are_enumerable: bool,
    /// Whether a name wins over an inherited member, as in `dataset`.
    pub names_hide_members: bool,
}

impl Properties {
    /// Indices that can only be read. Set the other fields with `..Properties::indexed(get, keys)`.
    pub const fn indexed(get: Native, keys: Native) -> Properties {
        let (has_names, names_are_enumerable, names_hide_members) = (false, false, false);
        Properties { get, keys, set: None, delete: None, has_names, names_are_enumerable, names_hide_members }
    }

    /// The one function that answers for all of a realm's instances.
    pub(crate) fn trap<'js>(&'static self, ctx: &Ctx<'js>) -> Result<Function<'js>> {
        raw::new_function(ctx, Site::Function, &[], raw::body(|call| self.answer(call)))
    }

    fn answer<'js>(&self, call: &Call<'js>) -> Result<Value<'js>> {
        let native = match Question::ALL[call.int32(2)? as usize] {
            Question::Get => Some(self.get),
            Question::Keys => Some(self.keys),
            Question::Set => self.set,
            Question::Delete => self.delete,
        };
        native.map_or_else(|| call.undefined(), |native| native(call))
    }
}

//! Tells a number that was computed from a stored one from a number that merely replaces it.
//!
//! QuickJS holds a whole number as an integer or as a float, and no script can tell which. Literals, lengths and IDs
//! are integers, and arithmetic on a float gives a float. So storage hands out floats, and those that come back show it.

use extsim_kernel::Location;
use extsim_realm::{caller_location, own_value};
use rquickjs::{Ctx, Value};
use serde_json::Value as Json;

/// Where the values of a `storage.set` come from.
#[derive(Default)]
#[non_exhaustive]
pub struct Provenance {
    pub location: Option<Location>,
    /// The whole numbers in it that are stored ones, or computed from them.
    pub computed: Vec<f64>,
}

impl Provenance {
    /// `copy` is what the schema made of `items`. No getter runs again.
    pub(super) fn of<'js>(ctx: &Ctx<'js>, items: &Value<'js>, copy: &Json) -> Provenance {
        let mut provenance = Provenance { location: caller_location(ctx), computed: Vec::new() };
        provenance.collect(items, copy);
        provenance
    }

    fn collect(&mut self, value: &Value<'_>, copy: &Json) {
        self.computed.extend(value.as_float().filter(|number| number.fract() == 0.0));
        let Some((object, fields)) = value.as_object().filter(|_| !value.is_proxy()).zip(copy.as_object()) else {
            return;
        };
        for (name, copy) in fields.iter().filter(|(_, field)| field.is_number() || field.is_object()) {
            if let Some(field) = own_value(object, name) {
                self.collect(&field, copy);
            }
        }
    }
}

/// Whether a function is this member of a storage area.
pub(super) fn is_storage(name: &str, member: &str) -> bool {
    name.starts_with("storage.") && name.ends_with(member)
}

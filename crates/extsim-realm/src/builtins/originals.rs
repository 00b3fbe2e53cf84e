//! Built-ins that bindings call, set aside before any script can replace them.

use crate::Kept;
use crate::state::{set_state, try_state};
use rquickjs::{Array, Ctx, FromJs, Object, Result};

const PATHS: &[&str] = &[
    "Array.from",
    "Array.prototype.entries",
    "Array.prototype.forEach",
    "Array.prototype.keys",
    "Array.prototype.values",
    "DataView",
    "Date.prototype.getTime",
    "Error",
    "EvalError",
    "Iterator.prototype",
    "JSON.parse",
    "Map",
    "Map.prototype.forEach",
    "Map.prototype.set",
    "Object",
    "Object.freeze",
    "RangeError",
    "ReferenceError",
    "Set",
    "Set.prototype.add",
    "Set.prototype.forEach",
    "String.prototype.toLowerCase",
    "String.prototype.toUpperCase",
    "SyntaxError",
    "TypeError",
    "URIError",
];

struct Originals(Kept);

pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
    let values = Array::new(ctx.clone())?;
    for (index, path) in PATHS.iter().enumerate() {
        values.set(index, path.split('.').try_fold(ctx.globals(), |object, name| object.get::<_, Object>(name))?)?;
    }
    set_state(ctx, Originals(Kept::new(ctx, values)));
    Ok(())
}

/// A built-in as the realm began with it, such as `Map.prototype.set`.
///
/// # Panics
/// If `path` is not among the few that are set aside.
pub fn original<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, path: &str) -> Result<T> {
    let index = PATHS.iter().position(|known| *known == path).expect("the built-in is set aside");
    try_state::<Originals>(ctx).expect("an open realm has its originals").0.get::<Array>(ctx)?.get(index)
}

//! `Date`, on the realm's clock.

use rquickjs::{Ctx, Result, Value};

pub(super) fn install(_ctx: &Ctx<'_>) -> Result<()> {
    Ok(())
}

/// A `Date` of the realm's original class.
pub fn new_date<'js>(ctx: &Ctx<'js>, millis: f64) -> Result<Value<'js>> {
    crate::raw::new_date(ctx, millis)
}

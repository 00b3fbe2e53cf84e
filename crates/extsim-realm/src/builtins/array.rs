//! Array methods that visit every index and never look at the step budget. A sparse array costs nothing to make, and
//! one of these would walk it for minutes.

use crate::call::{Call, closure_with};
use crate::engine::charge;
use crate::raw::{self, Attributes};
use rquickjs::{Ctx, Object, Result, Value};

const WALKS: [(&str, u8); 3] = [("join", 1), ("reverse", 0), ("sort", 1)];

pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
    let prototype: Object = ctx.globals().get::<_, Object>("Array")?.get("prototype")?;
    WALKS.into_iter().try_for_each(|(name, length)| {
        let method = closure_with(ctx, name, length, &[prototype.get(name)?], pay_first)?;
        raw::define(&prototype, name, method.into_value(), Attributes::HIDDEN)
    })
}

fn pay_first<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let length = raw::quiet_get(call.this(), "length").and_then(|length| length.as_number());
    charge(call.ctx(), length.unwrap_or_default() as u64)?;
    super::forward(call)
}

//! Array methods that visit every index and never look at the step budget. A sparse array costs nothing to make, and
//! one of these would walk it for minutes. `join` must also stop at an array that contains itself.

use crate::Kept;
use crate::call::{Call, Native, closure_with};
use crate::engine::charge;
use crate::raw::{self, Attributes};
use crate::state::state;
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::RefCell;

const WALKS: [(&str, u8, Native); 3] =
    [("join", 1, |call| join_once(call, pay_first)), ("reverse", 0, pay_first), ("sort", 1, pay_first)];

/// The arrays that are being joined, outermost first.
#[derive(Default)]
struct Joining(RefCell<Vec<Kept>>);

/// Runs `join`, unless `this` is already being joined further out. It is then the empty string, as in V8.
pub fn join_once<'js>(call: &Call<'js>, join: Native) -> Result<Value<'js>> {
    let (ctx, joining) = (call.ctx(), state::<Joining>(call.ctx()));
    if joining.0.borrow().iter().any(|outer| outer.value(ctx).is_ok_and(|outer| outer == *call.this())) {
        return call.returns("");
    }
    joining.0.borrow_mut().push(Kept::new(ctx, call.this().clone()));
    let joined = join(call);
    joining.0.borrow_mut().pop();
    joined
}

pub(super) fn install(ctx: &Ctx<'_>) -> Result<()> {
    let prototype: Object = ctx.globals().get::<_, Object>("Array")?.get("prototype")?;
    WALKS.into_iter().try_for_each(|(name, length, native)| {
        let method = closure_with(ctx, name, length, &[prototype.get(name)?], native)?;
        raw::define(&prototype, name, method.into_value(), Attributes::HIDDEN)
    })
}

fn pay_first<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let length = raw::quiet_get(call.this(), "length").and_then(|length| length.as_number());
    charge(call.ctx(), length.unwrap_or_default() as u64)?;
    super::forward(call)
}

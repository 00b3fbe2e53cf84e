//! Array methods that visit every index and never look at the step budget. A sparse array costs nothing to make, and
//! one of these would walk it for minutes. `join` must also stop at an array that contains itself.

use crate::Kept;
use crate::call::{Call, Native, closure_with};
use crate::engine::charge;
use crate::raw::{self, Attributes};
use crate::state::state;
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::RefCell;

const WALKS: [(&str, u8, Native); 11] = [
    ("concat", 1, pay_if_sparse),
    ("copyWithin", 2, pay_if_sparse),
    ("fill", 1, pay_if_sparse),
    ("flat", 0, pay_if_sparse),
    ("join", 1, |call| join_once(call, pay_first)),
    ("reverse", 0, pay_first),
    ("shift", 0, pay_if_sparse),
    ("slice", 2, pay_if_sparse),
    ("sort", 1, pay_first),
    ("splice", 2, pay_if_sparse),
    ("unshift", 1, pay_if_sparse),
];

/// An array with more items than this would not fit in the default heap, so it is mostly holes.
const MAX_DENSE_LENGTH: u64 = 1 << 25;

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

fn length_of(list: &Value<'_>) -> u64 {
    let length = list.is_object().then(|| raw::quiet_get(list, "length")).flatten();
    length.and_then(|length| length.as_number()).unwrap_or_default() as u64
}

fn pay_first<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    charge(call.ctx(), length_of(call.this()))?;
    super::forward(call)
}

/// These are quick on a dense array, and a loop that shifts a long queue must not run out of steps.
fn pay_if_sparse<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let lengths = [call.this()].into_iter().chain(call.args().iter().filter(|it| it.is_array())).map(length_of);
    lengths.filter(|length| *length > MAX_DENSE_LENGTH).try_for_each(|length| charge(call.ctx(), length))?;
    super::forward(call)
}

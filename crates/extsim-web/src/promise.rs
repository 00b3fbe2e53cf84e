//! Waiting for a promise from Rust.

use extsim_realm::closure;
use rquickjs::function::This;
use rquickjs::{Ctx, Function, Result, Value};
use std::rc::Rc;

/// Calls `settled` in a microtask with the value or the reason of `value`, which need not be a promise.
pub fn on_settled(
    value: Value<'_>,
    settled: impl for<'js> Fn(&Ctx<'js>, std::result::Result<Value<'js>, Value<'js>>) + 'static,
) -> Result<()> {
    let ctx = value.ctx().clone();
    let (promise, resolve, _) = ctx.promise()?;
    resolve.call::<_, ()>((value,))?;
    let settled = Rc::new(settled);
    let reaction = |fulfilled: bool| {
        let settled = settled.clone();
        closure(&ctx, "", 1, move |call| {
            settled(call.ctx(), if fulfilled { Ok(call.arg(0)) } else { Err(call.arg(0)) });
            call.undefined()
        })
    };
    let then: Function = promise.then()?;
    then.call((This(promise), reaction(true)?, reaction(false)?))
}

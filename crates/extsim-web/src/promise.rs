//! Waiting for a promise from Rust, and settling one.

use extsim_realm::{Chunk, Kept, closure};
use rquickjs::function::This;
use rquickjs::{Ctx, Error, Function, Result, Value};
use std::cell::Cell;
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

static AWAIT: Chunk = Chunk::new(
    "await",
    "async (value, settled) => { try { value = await value } catch (e) { return settled(e, false) } settled(value, true) }",
);

/// As [`on_settled`], but as `await` does it, so a script that replaces `Promise.prototype.then` changes nothing.
pub fn on_awaited(
    value: Value<'_>,
    settled: impl for<'js> Fn(&Ctx<'js>, std::result::Result<Value<'js>, Value<'js>>) + 'static,
) -> Result<()> {
    let ctx = value.ctx().clone();
    let reaction = closure(&ctx, "", 2, move |call| {
        settled(call.ctx(), if call.boolean(1) { Ok(call.arg(0)) } else { Err(call.arg(0)) });
        call.undefined()
    })?;
    AWAIT.load(&ctx)?.get::<Function>()?.call((value, reaction))
}

/// A promise that a later task settles.
#[derive(Clone)]
pub struct Pending(Rc<Cell<Option<[Kept; 2]>>>);

impl Pending {
    pub fn new<'js>(ctx: &Ctx<'js>) -> Result<(Value<'js>, Pending)> {
        let (promise, resolve, reject) = ctx.promise()?;
        let functions = [resolve, reject].map(|function| Kept::new(ctx, function));
        Ok((promise.into_value(), Pending(Rc::new(Cell::new(Some(functions))))))
    }

    /// Fulfils it, or rejects it with the exception that is being thrown. Only the first call counts.
    pub fn settle<'js>(&self, ctx: &Ctx<'js>, outcome: Result<Value<'js>>) -> Result<()> {
        let (index, value) = match outcome {
            Ok(value) => (0, value),
            Err(Error::Exception) => (1, ctx.catch()),
            Err(error) => return Err(error),
        };
        self.0.take().map_or(Ok(()), |functions| functions[index].get::<Function>(ctx)?.call((value,)))
    }
}

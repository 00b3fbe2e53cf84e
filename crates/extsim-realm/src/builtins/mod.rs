//! Where QuickJS's built-ins must differ from how they come: to repeat exactly, or to match Chromium.

mod date;
mod eval;
mod originals;
mod stack;

pub use date::new_date;
pub use originals::original;

use crate::call::function;
use crate::raw::{self, Attributes};
use crate::realm::Sources;
use crate::state::{set_state, try_state};
use rquickjs::{Ctx, Object, Result};
use std::rc::Rc;

pub(crate) fn install(ctx: &Ctx<'_>, sources: Rc<dyn Sources>, eval_refusal: Option<String>) -> Result<()> {
    set_state(ctx, sources);
    let globals = ctx.globals();
    globals.remove("InternalError")?;
    let random = function(ctx, "random", 0, |call| call.returns(self::sources(call.ctx()).random()))?;
    raw::define(&globals.get::<_, Object>("Math")?, "random", random.into_value(), Attributes::HIDDEN)?;
    originals::install(ctx)?;
    date::install(ctx)?;
    stack::install(ctx)?;
    eval_refusal.map_or(Ok(()), |message| eval::refuse(ctx, &message))
}

fn sources(ctx: &Ctx<'_>) -> Rc<Rc<dyn Sources>> {
    try_state(ctx).expect("an open realm has sources")
}

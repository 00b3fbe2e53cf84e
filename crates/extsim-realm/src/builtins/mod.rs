//! Where QuickJS's built-ins must differ from how they come: to repeat exactly, or to match Chromium.

mod array;
mod date;
mod eval;
mod originals;
pub(crate) mod regexp;
mod stack;
mod zone;

pub use array::join_once;
pub use date::{new_date, now, with_date_prototype};
pub use originals::original;
pub use zone::LocalZone;

use crate::call::{Call, function};
use crate::code::Chunk;
use crate::lazy::define_lazy;
use crate::raw::{self, Attributes};
use crate::realm::Sources;
use crate::state::{set_state, try_state};
use rquickjs::atom::PredefinedAtom;
use rquickjs::{Ctx, Object, Result, Value};
use std::rc::Rc;

/// Members of these classes' prototypes.
const NOT_IN_CHROMIUM: [(&str, &[&str]); 3] = [
    ("ArrayBuffer", &["immutable", "sliceToImmutable", "transferToImmutable"]),
    ("Function", &["columnNumber", "fileName", "lineNumber"]),
    ("Iterator", &["chunks", "windows"]),
];

static WEAK: Chunk = Chunk::new("weak.js", include_str!("weak.js"));

pub(crate) fn install(ctx: &Ctx<'_>, sources: Rc<dyn Sources>, eval_refusal: Option<String>) -> Result<()> {
    set_state(ctx, sources);
    let globals = ctx.globals();
    globals.remove("InternalError")?;
    globals.remove(PredefinedAtom::SymbolToStringTag)?;
    for (class, members) in NOT_IN_CHROMIUM {
        let prototype: Object = globals.get::<_, Object>(class)?.get("prototype")?;
        members.iter().try_for_each(|member| prototype.remove(*member))?;
    }
    for name in ["WeakRef", "FinalizationRegistry"] {
        define_lazy(&globals, name, Attributes::HIDDEN, move |ctx| WEAK.load(ctx)?.get::<Object>()?.get(name))?;
    }
    let random = function(ctx, "random", 0, |call| call.returns(self::sources(call.ctx()).random()))?;
    raw::define(&globals.get::<_, Object>("Math")?, "random", random.into_value(), Attributes::HIDDEN)?;
    originals::install(ctx)?;
    array::install(ctx)?;
    date::install(ctx)?;
    stack::install(ctx)?;
    eval_refusal.map_or(Ok(()), |message| eval::refuse(ctx, &message))
}

/// Passes the call on to the first captured function.
fn forward<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    raw::call(&call.captured()[0], call.this(), call.args())
}

fn sources(ctx: &Ctx<'_>) -> Rc<Rc<dyn Sources>> {
    try_state(ctx).expect("an open realm has sources")
}

//! `chrome.test`, which Chromium exposes only to its own tests. The runner is promise plumbing, and is in JavaScript.

use super::Bindings;
use crate::{host, unsupported};
use extsim_kernel::{Event, Failure, FailureKind};
use extsim_realm::{Call, Chunk, Kept, Member, caller_location, define_members, set_state, try_state};
use rquickjs::{Ctx, Function, Object, Result, Value};

static SCRIPT: Chunk = Chunk::new("test_api.js", include_str!("test_api.js"));

const NATIVES: &[Member] = &[
    Member::method("reportFailure", 1, report_failure),
    Member::method("hasGesture", 0, |call| call.returns(Bindings::of(call.ctx())?.gesture.is_held(call.ctx()))),
    Member::method("withGesture", 1, |call| {
        let work = call.callback(0)?;
        Bindings::of(call.ctx())?.gesture.during(|| work.call(()))
    }),
    Member::method("unsupported", 1, |call| Err(unsupported(call.ctx(), &call.string(0)?))),
];

struct Exports(Kept);

/// The `test` of the global that is called `chrome` or `browser`.
pub(super) fn namespace<'js>(ctx: &Ctx<'js>, global: &str) -> Result<Value<'js>> {
    if try_state::<Exports>(ctx).is_none() {
        let natives = Object::new(ctx.clone())?;
        define_members(&natives, "test", NATIVES)?;
        let exports: Object = SCRIPT.load(ctx)?.get::<Function>()?.call((natives,))?;
        set_state(ctx, Exports(Kept::new(ctx, exports)));
    }
    export(ctx, global).expect("it was just loaded")
}

fn export<'js>(ctx: &Ctx<'js>, name: &str) -> Option<Result<Value<'js>>> {
    try_state::<Exports>(ctx).map(|exports| exports.0.get::<Object>(ctx)?.get(name))
}

/// Tells the running test of an exception that nothing caught. Returns whether that needs no report of its own.
pub(crate) fn absorbs<'js>(ctx: &Ctx<'js>, thrown: &Value<'js>) -> Result<bool> {
    export(ctx, "absorbs").map_or(Ok(false), |hook| hook?.get::<Function>()?.call((thrown.clone(),)))
}

fn report_failure<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (message, location) = (call.string(0)?, caller_location(call.ctx()));
    host(call.ctx()).log(Event::Error(Failure { kind: FailureKind::FailedAssertion, message, location, stack: None }));
    call.undefined()
}

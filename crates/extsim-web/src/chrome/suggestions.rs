//! `downloads.onDeterminingFilename`, whose listener answers through a function that it is given.

use extsim_browser::api::{DETERMINE_FILENAME, ON_DETERMINING_FILENAME};
use extsim_browser::protocol::Subject;
use extsim_realm::{caller_location, closure_with};
use extsim_schema::script_result;
use rquickjs::{Ctx, Result};
use serde_json::Value as Json;

use super::value::{Guest, refuse, to_js};
use super::{Bindings, Emitter, Waiter};

/// Unless the listener returns `true`, its return is an answer too. The browser takes the first.
pub(super) fn ask(ctx: &Ctx<'_>, item: &Json) -> Result<()> {
    let id = item["id"].clone();
    let suggest = closure_with(ctx, "", 1, &[], move |call| {
        let ctx = call.ctx();
        let suggestion = script_result(&Guest(call.arg(0))).map_err(|refusal| refuse(ctx, refusal))?;
        let waiter = Waiter::Callback { callback: None, location: caller_location(ctx) };
        Bindings::valid(ctx)?.call(ctx, DETERMINE_FILENAME, vec![id.clone(), suggestion], waiter);
        call.undefined()
    })?;
    let args = [to_js(ctx, item)?, suggest.clone().into_value()];
    let event = Emitter::find(ctx, ON_DETERMINING_FILENAME)?;
    let results = event.map(|event| event.dispatch(&args, &Subject::default())).transpose()?;
    if results.iter().flatten().any(|result| result.as_bool() == Some(true)) { Ok(()) } else { suggest.call(()) }
}

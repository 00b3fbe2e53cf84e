//! The `suggest` callback of `omnibox.onInputChanged`.

use super::events::Emitter;
use super::value::to_js;
use crate::browser::tell;
use extsim_browser::protocol::Subject;
use extsim_realm::closure;
use rquickjs::{Ctx, IntoJs, Object, Result};
use serde_json::Value as Json;

pub(super) const INPUT_CHANGED: &str = "omnibox.onInputChanged";

/// `args` are the text and a number that the suggestions must come back with.
pub(super) fn ask_for_suggestions(ctx: &Ctx<'_>, args: &[Json]) -> Result<()> {
    let (Some(event), [text, request]) = (Emitter::find(ctx, INPUT_CHANGED)?, args) else { return Ok(()) };
    let request = request.as_u64().unwrap_or_default();
    let suggest = closure(ctx, "", 1, move |call| {
        let results: Vec<Object> = call.arg(0).get()?;
        let contents = results.iter().map(|result| result.get("content")).collect::<Result<Vec<String>>>()?;
        tell(call.ctx(), "omnibox.sendSuggestions", move |browser, _| browser.suggest(request, contents))?;
        call.undefined()
    })?;
    event.dispatch(&[to_js(ctx, text)?, suggest.into_js(ctx)?], &Subject::default()).map(drop)
}

//! The `onEvent` function among the options of `tts.speak`.

use extsim_realm::Kept;
use extsim_schema::{Call, Function};
use rquickjs::{Ctx, Object, Result, Value};
use serde_json::Value as Json;

use super::value::{Guest, to_js};
use super::{Bindings, calls};

pub(super) fn speak<'js>(
    ctx: &Ctx<'js>,
    function: &'static Function,
    mut call: Call<Guest<'js>>,
) -> Result<Value<'js>> {
    let options = call.originals[1].as_ref().and_then(|options| options.0.as_object());
    let handler = options.map(|options| options.get::<_, Value>("onEvent")).transpose()?;
    if let Some(handler) = handler.filter(Value::is_function) {
        let bindings = Bindings::of(ctx)?;
        let id = u64::from(bindings.calls_made.get());
        bindings.speech_handlers.borrow_mut().insert(id, Kept::new(ctx, handler));
        call.args[1]["srcId"] = id.into();
    }
    calls::forward(ctx, function, call)
}

pub(super) fn deliver(ctx: &Ctx<'_>, event: &Json) -> Result<()> {
    let (bindings, id) = (Bindings::of(ctx)?, event["srcId"].as_u64().unwrap_or_default());
    let mut handlers = bindings.speech_handlers.borrow_mut();
    let handler = if event["isFinalEvent"] == true { handlers.remove(&id) } else { handlers.get(&id).cloned() };
    drop(handlers);
    // The handler gets all four keys, and one that does not apply is undefined.
    let details = Object::new(ctx.clone())?;
    for key in ["type", "charIndex", "length", "errorMessage"] {
        details.set(key, (!event[key].is_null()).then(|| to_js(ctx, &event[key])).transpose()?)?;
    }
    calls::run(ctx, handler.as_ref(), vec![details.into_value()])
}

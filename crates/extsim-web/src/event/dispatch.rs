//! How an event travels along a path of targets.

use super::kinds::error_fields;
use super::target::Listeners;
use super::{CURRENT_TARGET, ERROR_EVENT, EVENT, EventData, Init, PATH, Phase, TARGET, trusted};
use crate::report::{call_and_report, report_exception};
use extsim_realm::Host as Instance;
use rquickjs::{IntoJs, Result, Value};

/// Fires a plain event at a target that is in no tree.
pub fn fire(target: &Instance<'_>, kind: &str) -> Result<()> {
    let event = trusted(target.object().ctx(), &EVENT, kind, Init::default())?;
    dispatch_along(target, std::slice::from_ref(target), &event).map(drop)
}

/// Dispatches `event` along `path`, which runs from the innermost target out, and says whether it went uncancelled.
/// `target` is the first of them, except in a window's `load`, which names the document.
pub fn dispatch_along<'js>(target: &Instance<'js>, path: &[Instance<'js>], event: &Instance<'js>) -> Result<bool> {
    let (ctx, data) = (event.object().ctx(), EventData::of(event));
    event.set_slot(TARGET, target.clone());
    event.set_slot(PATH, path.to_vec().into_js(ctx)?);
    if let [only] = path {
        // Outside a tree, Chromium does not put the capturing listeners first.
        invoke(only, event, Phase::AtTarget, None);
    } else {
        for (depth, step) in path.iter().enumerate().rev() {
            invoke(step, event, if depth == 0 { Phase::AtTarget } else { Phase::Capturing }, Some(true));
        }
        let reach = if data.init.get().bubbles { path.len() } else { 1 };
        for (depth, step) in path.iter().enumerate().take(reach) {
            invoke(step, event, if depth == 0 { Phase::AtTarget } else { Phase::Bubbling }, Some(false));
        }
    }
    data.phase.set(Phase::None);
    data.stopped.set(false);
    data.stopped_at_once.set(false);
    for slot in [CURRENT_TARGET, PATH] {
        event.set_slot(slot, Value::new_undefined(ctx.clone()));
    }
    Ok(!data.cancelled.get())
}

/// Calls the listeners of one target. With `capture`, only those that do or do not capture.
fn invoke<'js>(target: &Instance<'js>, event: &Instance<'js>, phase: Phase, capture: Option<bool>) {
    let data = EventData::of(event);
    let Some(listeners) = Listeners::of(target).filter(|_| !data.stopped.get()) else { return };
    data.phase.set(phase);
    event.set_slot(CURRENT_TARGET, target.clone());
    let kind = data.kind.borrow().clone();
    for listener in listeners.snapshot(&kind).iter().filter(|it| capture.is_none_or(|only| only == it.options.capture))
    {
        let Some(callback) = listeners.callback(&kind, listener) else { continue };
        if listener.options.once {
            listeners.remove(&kind, listener);
        }
        data.in_passive_listener.set(listener.options.passive);
        if listener.options.is_handler {
            call_handler(&callback, target, event, &kind);
        } else if let Err(error) = call_listener(&callback, target, event) {
            report_exception(callback.ctx(), error);
        }
        data.in_passive_listener.set(false);
        if data.stopped_at_once.get() {
            break;
        }
    }
}

fn call_listener<'js>(callback: &Value<'js>, target: &Instance<'js>, event: &Instance<'js>) -> Result<()> {
    let (function, this) = match callback.as_object() {
        Some(object) if !callback.is_function() => (object.get("handleEvent")?, callback.clone()),
        _ => (callback.clone(), target.clone().into_value()),
    };
    if let Some(function) = function.as_function() {
        call_and_report(function, this, vec![event.clone().into_value()]);
    }
    Ok(())
}

/// A handler cancels by returning `false`. A global's `onerror` takes five arguments, and cancels with `true`.
fn call_handler<'js>(handler: &Value<'js>, target: &Instance<'js>, event: &Instance<'js>, kind: &str) {
    let Some(handler) = handler.as_function() else { return };
    let is_global_error = kind == "error" && event.is(&ERROR_EVENT) && *target.object() == handler.ctx().globals();
    let args = if is_global_error { error_fields(event) } else { vec![event.clone().into_value()] };
    let result = call_and_report(handler, target.clone().into_value(), args);
    if result.and_then(|result| result.as_bool()) == Some(is_global_error) {
        EventData::of(event).cancel();
    }
}

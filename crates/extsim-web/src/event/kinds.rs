//! `CustomEvent`, and the two events that tell of a failure.

use super::{EVENT, FIELDS, Init, construct, dispatch_along, reinitialize, slot_or_null, target, trusted};
use extsim_realm::{Call, Host as Instance, Interface, Member, Uncaught, to_string};
use rquickjs::{Coerced, Ctx, IntoJs, Result, Value};

pub static CUSTOM_EVENT: Interface = Interface::new("CustomEvent")
    .parent(&EVENT)
    .constructor(1, |call| {
        let (event, init) = construct(call, "CustomEventInit")?;
        Ok(with_fields(event, init.value("detail")?).into_value())
    })
    .members(&[
        Member::getter("detail", |call| slot_or_null(call, FIELDS)),
        Member::method("initCustomEvent", 1, |call| {
            if reinitialize(call)? {
                call.host()?.set_slot(FIELDS, call.arg(3));
            }
            call.undefined()
        }),
    ]);

pub static ERROR_EVENT: Interface =
    Interface::new("ErrorEvent").parent(&EVENT).constructor(1, construct_error_event).members(&[
        Member::getter("message", |call| field(call, 0)),
        Member::getter("filename", |call| field(call, 1)),
        Member::getter("lineno", |call| field(call, 2)),
        Member::getter("colno", |call| field(call, 3)),
        Member::getter("error", |call| field(call, 4)),
    ]);

pub static PROMISE_REJECTION_EVENT: Interface = Interface::new("PromiseRejectionEvent")
    .parent(&EVENT)
    .constructor(2, construct_rejection_event)
    .members(&[Member::getter("promise", |call| field(call, 0)), Member::getter("reason", |call| field(call, 1))]);

fn field<'js>(call: &Call<'js>, index: usize) -> Result<Value<'js>> {
    Ok(call.host()?.slot(FIELDS + index))
}

fn with_fields<'js>(event: Instance<'js>, fields: impl IntoIterator<Item = Value<'js>>) -> Instance<'js> {
    fields.into_iter().zip(FIELDS..).for_each(|(value, slot)| event.set_slot(slot, value));
    event
}

/// The five fields of an `ErrorEvent`, which are also the arguments of a global's `onerror`.
pub(super) fn error_fields<'js>(event: &Instance<'js>) -> Vec<Value<'js>> {
    (FIELDS..FIELDS + 5).map(|slot| event.slot(slot)).collect()
}

fn construct_error_event<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (event, init) = construct(call, "ErrorEventInit")?;
    let text = |name| call.returns(init.value(name)?.as_ref().map_or(Ok(String::new()), to_string)?);
    let number = |name| call.returns(init.value(name)?.map_or(Ok(Coerced(0)), |it| it.get::<Coerced<i32>>())?.0 as u32);
    let fields = [text("message")?, text("filename")?, number("lineno")?, number("colno")?];
    Ok(with_fields(event, fields.into_iter().chain(init.value("error")?)).into_value())
}

fn construct_rejection_event<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (event, init) = construct(call, "PromiseRejectionEventInit")?;
    let promise = init.value("promise")?.ok_or_else(|| {
        call.type_error(
            "Failed to read the 'promise' property from 'PromiseRejectionEventInit': Required member is undefined.",
        )
    })?;
    Ok(with_fields(event, [promise].into_iter().chain(init.value("reason")?)).into_value())
}

/// Fires `error` or `unhandledrejection` at the global, and says whether a listener cancelled it.
pub fn fire_uncaught<'js>(ctx: &Ctx<'js>, uncaught: &Uncaught<'js>) -> Result<bool> {
    let kind = if uncaught.promise.is_some() { "unhandledrejection" } else { "error" };
    let Some(global) = Instance::of(&ctx.globals()).filter(|global| target::is_heard(global, kind)) else {
        return Ok(false);
    };
    let (init, value) = (Init { cancelable: true, ..Init::default() }, uncaught.value.clone());
    let event = if let Some(promise) = &uncaught.promise {
        with_fields(trusted(ctx, &PROMISE_REJECTION_EVENT, kind, init)?, [promise.clone(), value])
    } else {
        let message = format!("Uncaught {}", uncaught.failure.message).into_js(ctx)?;
        let place = uncaught.failure.location.as_ref();
        let (url, line, column) = place.map_or(("", 0, 0), |it| (it.url.as_str(), it.line, it.column));
        let fields = [message, url.into_js(ctx)?, line.into_js(ctx)?, column.into_js(ctx)?, value];
        with_fields(trusted(ctx, &ERROR_EVENT, kind, init)?, fields)
    };
    Ok(!dispatch_along(&global, std::slice::from_ref(&global), &event)?)
}

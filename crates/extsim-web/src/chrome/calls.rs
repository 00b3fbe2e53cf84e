//! A call's way to the browser, and its reply's way back to a callback or a promise.

use std::cell::Cell;
use std::rc::Rc;

use extsim_browser::protocol::{ApiError, Upstream};
use extsim_browser::{CallId, api};
use extsim_kernel::{Event, Failure, FailureKind, Location};
use extsim_realm::{Attributes, ErrorKind, Kept, caller_location, current_stack, define, define_lazy};
use extsim_realm::{describe, new_error, new_float, throw};
use extsim_schema::{Call, Function, Reply};
use rquickjs::function::Rest;
use rquickjs::{self, Ctx, IntoJs, Object, Result, Value};
use serde_json::{Value as Json, json};

use super::objects::value_of;
use super::provenance::{Provenance, is_storage};
use super::value::{Guest, all_to_js, guests, refuse, to_js, to_js_with};
use super::{Bindings, hooks};
use crate::unsupported::unsupported_at;
use crate::{host, report_exception, unsupported};

/// A script's call of an API function.
pub(super) fn invoke<'js>(call: &extsim_realm::Call<'js>, function: &'static Function) -> Result<Value<'js>> {
    let (ctx, name) = (call.ctx(), function.path());
    let bindings = Bindings::valid(ctx)?;
    // What a script has got hold of outlives the permission for it.
    if bindings.has_regranted.get() && !bindings.exposure().reaches(name) {
        return Err(throw(ctx, ErrorKind::Error, &format!("'{}' is not available in this context.", function.label())));
    }
    if let Some(answer) = hooks::answer_from_dom(call, name) {
        return answer;
    }
    let checked = function.parse(&guests(call.args())).map_err(|refusal| refuse(ctx, refusal))?;
    if let Some(copy) = checked.args.first().filter(|_| is_storage(name, ".set")) {
        bindings.link.note_write(&|| Provenance::of(ctx, &call.arg(0), copy));
    }
    hooks::find(name).unwrap_or(forward)(ctx, function, checked)
}

/// Hands a checked call to the browser, and gives its return value.
pub(super) fn forward<'js>(ctx: &Ctx<'js>, function: &'static Function, call: Call<Guest<'js>>) -> Result<Value<'js>> {
    let (bindings, name) = (Bindings::of(ctx)?, function.path());
    if api::is_synchronous(name) {
        return match bindings.link.call_now(name, call.args) {
            Ok(value) => value.map(|value| to_js(ctx, &value)).transpose()?.into_js(ctx),
            Err(ApiError::Unsupported(name)) => Err(unsupported(ctx, &name)),
            Err(failure) => Err(throw(ctx, ErrorKind::Error, &failure.to_string())),
        };
    }
    let (waiter, returned) = Waiter::new(ctx, function, call.callback)?;
    if api::simulates_function(name) || bindings.link.intercepts(name) {
        bindings.call(ctx, name, call.args, waiter);
    } else if returned.is_promise() {
        waiter.settle(ctx, Err(ApiError::Unsupported(format!("chrome.{name}"))))?;
    } else {
        return Err(unsupported(ctx, &format!("chrome.{name}")));
    }
    Ok(returned)
}

impl Bindings {
    pub(super) fn call(&self, ctx: &Ctx<'_>, name: &'static str, args: Vec<Json>, waiter: Waiter) {
        let id = CallId(self.calls_made.replace(self.calls_made.get().wrapping_add(1)));
        self.waiters.borrow_mut().insert(id, waiter);
        self.send_for_script(ctx, Upstream::Call { id, name, args });
    }
}

/// Whoever waits for the result of a call. It remembers where the call was made, because the caller is long gone when
/// a failure comes.
pub(crate) enum Waiter {
    Promise { resolve: Kept, reject: Kept, frames: String },
    Callback { callback: Option<Kept>, location: Option<Location> },
}

impl Waiter {
    /// The waiter for a call that is being made now, and what that call returns: a promise or `undefined`.
    pub fn new<'js>(ctx: &Ctx<'js>, function: &Function, callback: Option<Guest<'js>>) -> Result<(Self, Value<'js>)> {
        if callback.is_none() && function.reply() == Reply::Promise {
            let (promise, resolve, reject) = ctx.promise()?;
            let (resolve, reject) = (Kept::new(ctx, resolve), Kept::new(ctx, reject));
            return Ok((Self::Promise { resolve, reject, frames: current_stack(ctx, "") }, promise.into_value()));
        }
        let callback = callback.map(|callback| Kept::new(ctx, callback.0));
        Ok((Self::Callback { callback, location: caller_location(ctx) }, Value::new_undefined(ctx.clone())))
    }

    pub fn is_promise(&self) -> bool {
        matches!(self, Self::Promise { .. })
    }

    /// Gives it the callback's arguments, or the failure.
    pub fn settle<'js>(self, ctx: &Ctx<'js>, result: std::result::Result<Vec<Value<'js>>, ApiError>) -> Result<()> {
        match (self, result) {
            (Self::Promise { resolve, .. }, Ok(values)) => run(ctx, Some(&resolve), values),
            (Self::Promise { resolve, reject, frames }, Err(failure)) => {
                let message = failure.to_string();
                let error = new_error(ctx, ErrorKind::Error, &message)?;
                define(&error, "stack", format!("Error: {message}{frames}").into_js(ctx)?, Attributes::HIDDEN)?;
                let reason = match failure {
                    ApiError::Failed(_) => error.into_value(),
                    ApiError::Unsupported(name) => unsupported_at(ctx, &name, describe(&error).location)?,
                    ApiError::Beside { .. } => {
                        let location = describe(&error).location;
                        return Self::Callback { callback: Some(resolve), location }.settle(ctx, Err(failure));
                    }
                };
                run(ctx, Some(&reject), vec![reason])
            }
            (Self::Callback { callback, .. }, Ok(values)) => run(ctx, callback.as_ref(), values),
            (Self::Callback { callback, location }, Err(ApiError::Failed(message))) => {
                with_last_error(ctx, &message, location, || run(ctx, callback.as_ref(), Vec::new()))
            }
            (Self::Callback { callback, location }, Err(ApiError::Beside { message, answer })) => {
                with_last_error(ctx, &message, location, || run(ctx, callback.as_ref(), all_to_js(ctx, &answer)?))
            }
            // A callback has no way to receive an exception, and any argument would be made up.
            (Self::Callback { location, .. }, Err(ApiError::Unsupported(name))) => {
                unsupported_at(ctx, &name, location).map(drop)
            }
        }
    }
}

pub(super) fn run<'js>(ctx: &Ctx<'js>, function: Option<&Kept>, args: Vec<Value<'js>>) -> Result<()> {
    if let Some(function) = function
        && let Err(error) = function.get::<rquickjs::Function>(ctx)?.call::<_, ()>((Rest(args),))
    {
        report_exception(ctx, error);
    }
    Ok(())
}

pub(super) fn receive_reply(
    ctx: &Ctx<'_>,
    id: CallId,
    name: &str,
    result: std::result::Result<Vec<Json>, ApiError>,
) -> Result<()> {
    let Some(waiter) = Bindings::of(ctx)?.waiters.borrow_mut().remove(&id) else { return Ok(()) };
    match result {
        Ok(values) if is_storage(name, ".get") => {
            let items = values.iter().map(|items| to_js_with(ctx, items, new_float));
            waiter.settle(ctx, Ok(items.collect::<Result<_>>()?))
        }
        Ok(values) => waiter.settle(ctx, Ok(all_to_js(ctx, &values)?)),
        Err(error) => waiter.settle(ctx, Err(error)),
    }
}

/// Runs `body` with `chrome.runtime.lastError` set, and reports a failure at `location` unless it is read.
pub(crate) fn with_last_error(
    ctx: &Ctx<'_>,
    message: &str,
    location: Option<Location>,
    body: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let runtime: Object = value_of(ctx, extsim_schema::find("runtime").expect("the table has runtime"))?.get()?;
    let was_read = Rc::new(Cell::new(false));
    let (mark, error) = (was_read.clone(), json!({ "message": message }));
    define_lazy(&runtime, "lastError", Attributes::PLAIN, move |ctx| {
        mark.set(true);
        to_js(ctx, &error)
    })?;
    let result = body();
    runtime.remove("lastError")?;
    if !was_read.get() {
        let message = format!("Unchecked runtime.lastError: {message}");
        host(ctx).log(Event::Error(Failure { kind: FailureKind::UncheckedLastError, message, location, stack: None }));
    }
    result
}

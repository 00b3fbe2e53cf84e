//! `fetch`, and the classes that it works with. A body is whole bytes: streams are not simulated.

mod blob;
mod body;
mod form_data;
mod headers;
mod integrity;
mod multipart;
mod read;
mod request;
mod response;

pub(crate) use blob::{BLOB, Blob, FILE};
pub(crate) use form_data::FORM_DATA;
pub(crate) use headers::HEADERS;
pub(crate) use request::REQUEST;
pub(crate) use response::RESPONSE;

use crate::abort::{abort_reason, on_abort};
use crate::promise::Pending;
use crate::{Scope, host};
use extsim_browser::net::parse_url;
use extsim_realm::{Call, ErrorKind, Host, Kept, new_error, throw};
use request::Request;
use response::Response;
use rquickjs::{Result, Value};
use url::Url;

/// All that a script learns of any network error.
const FAILED_TO_FETCH: &str = "Failed to fetch";

pub(crate) fn fetch<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let ctx = call.ctx();
    let (request, signal) = Request::from_arguments(call)?;
    throw_if_aborted(signal.as_ref())?;
    if request.is_over_keepalive_quota() {
        return Err(throw(ctx, ErrorKind::Type, FAILED_TO_FETCH));
    }
    let (promise, pending) = Pending::new(ctx)?;
    if let Some(signal) = &signal {
        let pending = pending.clone();
        on_abort(signal, move |ctx, reason| pending.settle(ctx, Err(ctx.throw(reason))));
    }
    // Made now, so that its stack leads to the call.
    let failure = Kept::new(ctx, new_error(ctx, ErrorKind::Type, FAILED_TO_FETCH)?);
    let signal = signal.map(|signal| Kept::new(ctx, signal));
    host(ctx).fetch(
        request.to_network(Scope::of(ctx).initiator()),
        Box::new(move |ctx, result| {
            let outcome = match result {
                Ok(response) if integrity::matches(&request.options.integrity, &response.body) => {
                    let signal = signal.map_or_else(|| Ok(Value::new_null(ctx.clone())), |signal| signal.value(ctx))?;
                    Response::from_network(response).create(ctx, signal)
                }
                _ => Err(ctx.throw(failure.value(ctx)?)),
            };
            pending.settle(ctx, outcome)
        }),
    );
    Ok(promise)
}

fn throw_if_aborted(signal: Option<&Host<'_>>) -> Result<()> {
    signal.and_then(abort_reason).map_or(Ok(()), |reason| Err(reason.ctx().clone().throw(reason)))
}

/// The URL that is a call's first argument.
fn resolve_url(call: &Call<'_>) -> Result<Url> {
    let text = call.string(0)?;
    parse_url(&text, Some(&Scope::of(call.ctx()).base_url()))
        .ok_or_else(|| call.type_error(&format!("Failed to parse URL from {text}")))
}

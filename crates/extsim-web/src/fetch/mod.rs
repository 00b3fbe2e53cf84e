//! `fetch`, and the classes that it works with. A body crosses the network whole.

mod blob;
mod body;
mod caches;
mod extras;
mod file_reader;
pub(crate) mod form_data;
mod headers;
mod integrity;
mod multipart;
mod progress;
mod read;
mod request;
mod response;
mod xhr;

pub(crate) use blob::{BLOB, Blob, FILE};
pub(crate) use caches::{CACHE, CACHE_STORAGE, caches};
pub(crate) use extras::{OF_URL, SEND_BEACON};
pub(crate) use file_reader::FILE_READER;
pub(crate) use form_data::FORM_DATA;
pub(crate) use headers::HEADERS;
pub(crate) use request::REQUEST;
pub(crate) use response::RESPONSE;
pub(crate) use xhr::CLASSES as XHR_CLASSES;

use crate::abort::{abort_reason, on_abort};
use crate::promise::Pending;
use crate::{FetchDone, Scope, host};
use extsim_browser::net::{NetError, parse_url};
use extsim_realm::{Call, ErrorKind, Host, Kept, new_error, throw};
use request::Request;
use response::Response;
use rquickjs::{Result, Value};
use url::Url;

/// All that a script learns of any network error.
const FAILED_TO_FETCH: &str = "Failed to fetch";

/// The largest body, in bytes, that Chromium keeps for a request that may outlive its page.
const KEEPALIVE_QUOTA: usize = 64 << 10;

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
    let (mut outgoing, stream) = (request.to_network(Scope::of(ctx).initiator()), request.message.source());
    // Chromium streams a body only over HTTP/2, which needs TLS.
    if stream.is_some() && outgoing.url.scheme() == "http" {
        return Err(throw(ctx, ErrorKind::Type, FAILED_TO_FETCH));
    }
    let done: FetchDone = Box::new(move |ctx, result| {
        let outcome = match result {
            Ok(response) if integrity::matches(&request.options.integrity, &response.body) => {
                let signal = signal.map_or_else(|| Ok(Value::new_null(ctx.clone())), |signal| signal.value(ctx))?;
                Response::from_network(response).create(ctx, signal)
            }
            _ => Err(ctx.throw(failure.value(ctx)?)),
        };
        pending.settle(ctx, outcome)
    });
    match stream {
        None => host(ctx).fetch(outgoing, done),
        Some(stream) => stream.read_all(ctx, move |ctx, bytes| {
            let Ok(bytes) = bytes.map_err(|_| ctx.catch()) else { return done(ctx, Err(NetError::FAILED)) };
            outgoing.body = Some(bytes);
            host(ctx).fetch(outgoing, done);
            Ok(())
        })?,
    }
    Ok(promise)
}

fn throw_if_aborted(signal: Option<&Host<'_>>) -> Result<()> {
    signal.and_then(abort_reason).map_or(Ok(()), |reason| Err(reason.ctx().clone().throw(reason)))
}

fn resolve_url(call: &Call<'_>, text: &str) -> Result<Url> {
    parse_url(text, Some(&Scope::of(call.ctx()).base_url()))
        .ok_or_else(|| call.type_error(&format!("Failed to parse URL from {text}")))
}

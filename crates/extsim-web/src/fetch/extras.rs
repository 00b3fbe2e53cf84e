//! Object URLs and beacons. A service worker has neither.

use super::KEEPALIVE_QUOTA;
use super::blob::Blob;
use super::body::Body;
use crate::browser::call_now;
use crate::crypto::new_uuid;
use crate::idl::Arg;
use crate::{Scope, host};
use extsim_browser::net::{self, Mode, RequestKind, is_safelisted_request_header, parse_url};
use extsim_realm::{Call, Member};
use rquickjs::{Result, Value};

pub(crate) const OF_URL: &[Member] = &[
    Member::method("createObjectURL", 1, create_object_url),
    Member::method("revokeObjectURL", 1, |call| {
        let (url, origin) = (call.string(0)?, Scope::of(call.ctx()).origin());
        call_now(call.ctx(), "URL.revokeObjectURL", |browser, _| {
            browser.network_mut().revoke_object_url(&origin, &url)
        })?;
        call.undefined()
    }),
];

pub(crate) const SEND_BEACON: Member = Member::method("sendBeacon", 1, send_beacon);

fn create_object_url<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let blob = Arg::of(call, 0).payload::<Blob>().ok_or_else(|| call.type_error("Overload resolution failed."))?;
    let (id, origin) = (new_uuid(call.ctx()), Scope::of(call.ctx()).origin());
    call.returns(call_now(call.ctx(), "URL.createObjectURL", |browser, caller| {
        browser.network_mut().add_object_url(caller.owner, &origin, &id, &blob.mime_type, blob.bytes.clone())
    })?)
}

fn send_beacon<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let scope = Scope::of(call.ctx());
    let url = parse_url(&call.string(0)?, Some(&scope.base_url()));
    let url = url.ok_or_else(|| call.type_error("The URL argument is ill-formed or unsupported."))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(call.type_error("Beacons are only supported over HTTP(S)."));
    }
    let mut request = net::Request::new(RequestKind::Beacon, url, Some(scope.initiator()));
    request.method = "POST".into();
    if let Some(Body { bytes, content_type, stream }) = Body::extract(&Arg::of(call, 1))? {
        if stream.is_some() {
            return Err(call.type_error("sendBeacon cannot have a ReadableStream body."));
        }
        if bytes.len() > KEEPALIVE_QUOTA {
            return call.returns(false);
        }
        if !content_type.is_empty() {
            request.mode =
                if is_safelisted_request_header("content-type", &content_type) { Mode::NoCors } else { Mode::Cors };
            request.headers.set("content-type", content_type);
        }
        request.body = Some(bytes);
    }
    host(call.ctx()).fetch(request, Box::new(|_, _| Ok(())));
    call.returns(true)
}

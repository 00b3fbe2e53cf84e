//! `Response`.

use super::body::{self, Body, Message, SIGNAL_SLOT};
use super::headers::{Guard, Headers};
use super::resolve_url;
use crate::idl::Arg;
use extsim_browser::net::{self, ResponseHead as Head, ResponseType};
use extsim_realm::{Call, ErrorKind, Host, Interface, Member, throw, to_string};
use rquickjs::{Coerced, Ctx, Result, Value};
use std::rc::Rc;
use url::Position;

pub(crate) static RESPONSE: Interface = Interface::new("Response")
    .constructor(0, |call| call.construct(Response::from_init(call, Body::extract(&Arg::of(call, 0))?)?))
    .statics(&[
        Member::method("error", 0, |call| empty(call, Head { kind: "error", ..Head::new(0) }, net::Headers::default())),
        Member::method("json", 1, json),
        Member::method("redirect", 1, redirect),
    ])
    .members(&[
        Member::getter("type", |call| call.returns(this(call)?.head.kind)),
        Member::getter("url", |call| call.returns(&this(call)?.head.url)),
        Member::getter("redirected", |call| call.returns(this(call)?.head.redirected)),
        Member::getter("status", |call| call.returns(this(call)?.head.status)),
        Member::getter("ok", |call| call.returns((200..300).contains(&this(call)?.head.status))),
        Member::getter("statusText", |call| call.returns(&this(call)?.head.status_text)),
        Member::method("clone", 0, |call| {
            let response = this(call)?;
            let copy = Response { head: response.head.clone(), message: response.message.copy(call)? };
            copy.create(call.ctx(), call.host()?.slot(SIGNAL_SLOT))
        }),
    ])
    .finish(|ctx, prototype| body::install(ctx, prototype, "Response"));

pub(super) struct Response {
    pub head: Head,
    pub message: Rc<Message>,
}

impl Response {
    pub fn from_network(response: net::Response) -> Response {
        let net::Response { url, status, status_text, headers, body, r#type, redirected, .. } = response;
        let url = url[..Position::AfterQuery].to_owned();
        let (kind, url, redirected, body) = match r#type {
            ResponseType::Basic => ("basic", url, redirected, Some(body)),
            ResponseType::Cors => ("cors", url, redirected, Some(body)),
            ResponseType::Opaque => ("opaque", String::new(), false, None),
            ResponseType::OpaqueRedirect => ("opaqueredirect", url, false, None),
        };
        let message = Message::new(Headers::new(Guard::Immutable, headers), body);
        Response { head: Head { kind, url, redirected, status, status_text }, message }
    }

    /// Its object. Aborting `signal`, if that is one, spoils the body.
    pub fn create<'js>(self, ctx: &Ctx<'js>, signal: Value<'js>) -> Result<Value<'js>> {
        let host = RESPONSE.create(ctx, Rc::new(self))?;
        host.set_slot(SIGNAL_SLOT, signal);
        Ok(host.into_value())
    }

    /// Reads the `ResponseInit` that is a call's second argument.
    fn from_init(call: &Call<'_>, body: Option<Body>) -> Result<Rc<Response>> {
        let init = Arg::of(call, 1).dictionary("ResponseInit")?;
        let headers = Headers::new(Guard::Response, net::Headers::default());
        init.get("headers")?.map_or(Ok(()), |given| headers.fill(call, &given))?;
        let status = init.get("status")?.map_or(Ok(200), |status| unsigned_short(&status.value))?;
        let status_text = init.byte_string("statusText")?.unwrap_or_default();
        if !(200..600).contains(&status) {
            return Err(range_error(call, &format!("The status provided ({status}) is outside the range [200, 599].")));
        }
        if status_text.contains(|c: char| c.is_ascii_control() && c != '\t') {
            return Err(call.type_error("Invalid statusText"));
        }
        if body.is_some() && net::Response::forbids_body(status) {
            return Err(call.type_error("Response with null body status cannot have body"));
        }
        let head = Head { status_text, ..Head::new(status) };
        Ok(Rc::new(Response { head, message: Message::with_body(call, headers, body)? }))
    }
}

fn this(call: &Call<'_>) -> Result<Rc<Response>> {
    call.this_as()
}

fn unsigned_short(value: &Value<'_>) -> Result<u16> {
    Ok(value.get::<Coerced<i32>>()?.0 as u16)
}

fn range_error(call: &Call<'_>, detail: &str) -> rquickjs::Error {
    throw(call.ctx(), ErrorKind::Range, &call.failed(detail))
}

fn empty<'js>(call: &Call<'js>, head: Head, headers: net::Headers) -> Result<Value<'js>> {
    let message = Message::new(Headers::new(Guard::Immutable, headers), None);
    Response { head, message }.create(call.ctx(), call.undefined()?)
}

fn json<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let json = call.ctx().json_stringify(call.arg(0))?;
    let json = json.ok_or_else(|| call.type_error("The data is not JSON serializable"))?;
    let body =
        Body { bytes: to_string(&json)?.into_bytes().into(), content_type: "application/json".into(), stream: None };
    RESPONSE.create(call.ctx(), Response::from_init(call, Some(body))?).map(Host::into_value)
}

fn redirect<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (url, status) = (resolve_url(call, &call.string(0)?)?, call.optional(1).map_or(Ok(302), unsigned_short)?);
    if !net::Response::is_redirect(status) {
        return Err(range_error(call, "Invalid status code"));
    }
    empty(call, Head::new(status), net::Headers::from_iter([("location", url)]))
}

//! `XMLHttpRequest`.

mod response;
mod send;

use super::headers::{Guard, Headers, is_token};
use super::progress::{HANDLERS, ON_READY_STATE_CHANGE, ON_TIMEOUT};
use super::request::normalized_method;
use crate::event::{self, EVENT_TARGET};
use crate::{Scope, dom_exception, host, surface};
use extsim_browser::net::is_forbidden_method;
use extsim_browser::net::{self, RequestKind, parse_url};
use extsim_kernel::{Time, TimerId};
use extsim_realm::{Call, Host, Interface, Member};
use rquickjs::{Ctx, Error, Result, Value};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

const UNSENT: u8 = 0;
const OPENED: u8 = 1;
const HEADERS_RECEIVED: u8 = 2;
const LOADING: u8 = 3;
const DONE: u8 = 4;

// Slot 0 is its listeners.
const UPLOAD_SLOT: usize = 1;
const RESPONSE_SLOT: usize = 2;

pub(crate) static CLASSES: &[&Interface] = &[&TARGET, &UPLOAD, &XML_HTTP_REQUEST];

static TARGET: Interface =
    Interface::new("XMLHttpRequestEventTarget").parent(&EVENT_TARGET).mixins(&[HANDLERS, ON_TIMEOUT]);

static UPLOAD: Interface = Interface::new("XMLHttpRequestUpload").parent(&TARGET);

static XML_HTTP_REQUEST: Interface = Interface::new("XMLHttpRequest")
    .parent(&TARGET)
    .constructor(0, |call| {
        let object = call.construct_host(Rc::new(Xhr::default()))?;
        object.set_slot(UPLOAD_SLOT, UPLOAD.create(call.ctx(), Rc::new(()))?);
        Ok(object.into_value())
    })
    .members(&[
        Member::constant("UNSENT", UNSENT as f64),
        Member::constant("OPENED", OPENED as f64),
        Member::constant("HEADERS_RECEIVED", HEADERS_RECEIVED as f64),
        Member::constant("LOADING", LOADING as f64),
        Member::constant("DONE", DONE as f64),
        Member::getter("readyState", |call| call.returns(this(call)?.state.get())),
        Member::accessor("timeout", |call| call.returns(this(call)?.timeout.get()), set_timeout),
        Member::getter("upload", |call| Ok(call.host()?.slot(UPLOAD_SLOT))),
        Member::accessor("withCredentials", |call| call.returns(this(call)?.with_credentials.get()), set_credentials),
        Member::method("abort", 0, send::abort),
        Member::method("open", 2, open),
        Member::method("send", 0, send::send),
        Member::method("setRequestHeader", 2, set_request_header),
    ])
    .mixins(&[ON_READY_STATE_CHANGE, response::MEMBERS])
    .finish(surface::complete);

#[derive(Default)]
struct Xhr {
    state: Cell<u8>,
    /// From `open` until `send`.
    request: RefCell<Option<(net::Request, Rc<Headers>)>>,
    is_synchronous: Cell<bool>,
    with_credentials: Cell<bool>,
    timeout: Cell<u32>,
    timer: Cell<Option<TimerId>>,
    /// When the request that is under way was sent.
    sent: Cell<Option<Time>>,
    /// The size of a body that is yet to arrive.
    uploading: Cell<Option<usize>>,
    /// Goes up whenever a request ends, so that its later steps know.
    epoch: Cell<u32>,
    response: RefCell<Option<net::Response>>,
    response_type: Cell<&'static str>,
    mime_override: RefCell<Option<String>>,
}

impl Xhr {
    fn stop(&self, ctx: &Ctx<'_>) {
        self.epoch.update(|epoch| epoch + 1);
        self.sent.take();
        self.timer.take().inspect(|timer| host(ctx).cancel(*timer));
    }

    fn change_state(&self, object: &Host<'_>, state: u8) -> Result<()> {
        self.state.set(state);
        event::fire(object, "readystatechange")
    }
}

fn this(call: &Call<'_>) -> Result<Rc<Xhr>> {
    call.this_as()
}

fn refuse(call: &Call<'_>, name: &str, detail: &str) -> Error {
    dom_exception(call.ctx(), name, &call.failed(detail))
}

fn not_opened(call: &Call<'_>) -> Error {
    refuse(call, "InvalidStateError", "The object's state must be OPENED.")
}

fn open<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (xhr, method, address, scope) = (this(call)?, call.string(0)?, call.string(1)?, Scope::of(call.ctx()));
    let url = parse_url(&address, Some(&scope.base_url())).ok_or_else(|| refuse(call, "SyntaxError", "Invalid URL"))?;
    let is_synchronous = call.args().len() > 2 && !call.boolean(2);
    if !is_token(&method) {
        return Err(refuse(call, "SyntaxError", &format!("'{method}' is not a valid HTTP method.")));
    } else if is_forbidden_method(&method) {
        return Err(refuse(call, "SecurityError", &format!("'{method}' HTTP method is unsupported.")));
    } else if is_synchronous && !xhr.response_type.get().is_empty() {
        return Err(refuse(
            call,
            "InvalidAccessError",
            "Synchronous requests from a document must not set a response type.",
        ));
    } else if is_synchronous && xhr.timeout.get() > 0 {
        return Err(refuse(call, "InvalidAccessError", "Synchronous requests must not set a timeout."));
    }
    let mut request = net::Request::new(RequestKind::Fetch, url, Some(scope.initiator()));
    request.method = normalized_method(method);
    xhr.stop(call.ctx());
    xhr.request.replace(Some((request, Headers::new(Guard::Request, net::Headers::default()))));
    xhr.is_synchronous.set(is_synchronous);
    xhr.response.take();
    call.host()?.set_slot(RESPONSE_SLOT, call.undefined()?);
    if xhr.state.get() != OPENED {
        xhr.change_state(&call.host()?, OPENED)?;
    }
    call.undefined()
}

fn set_request_header<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (name, value) = (call.string(0)?, crate::idl::Arg::of(call, 1).byte_string()?);
    let headers = this(call)?.request.borrow().as_ref().ok_or_else(|| not_opened(call))?.1.clone();
    if !is_token(&name) {
        return Err(refuse(call, "SyntaxError", &format!("'{name}' is not a valid HTTP header field name.")));
    } else if value.trim_ascii().contains(['\0', '\r', '\n']) {
        return Err(refuse(call, "SyntaxError", &format!("'{value}' is not a valid HTTP header field value.")));
    }
    headers.append(call, &name, &value)?;
    call.undefined()
}

fn set_timeout<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let xhr = this(call)?;
    if xhr.is_synchronous.get() {
        let detail = "Timeouts cannot be set for synchronous requests made from a document.";
        return Err(refuse(call, "InvalidAccessError", detail));
    }
    xhr.timeout.set(call.int32(0)? as u32);
    send::watch_the_time(&call.host()?, &xhr);
    call.undefined()
}

fn set_credentials<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let xhr = this(call)?;
    if xhr.state.get() > OPENED || xhr.sent.get().is_some() {
        return Err(refuse(
            call,
            "InvalidStateError",
            "The value may only be set if the object's state is UNSENT or OPENED.",
        ));
    }
    xhr.with_credentials.set(call.boolean(0));
    call.undefined()
}

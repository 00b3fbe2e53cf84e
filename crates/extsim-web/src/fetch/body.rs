//! What `Request` and `Response` share: headers and a body that can be read once.

use super::blob::Blob;
use super::form_data::FormData;
use super::headers::{HEADERS, Headers};
use super::read::{self, Format, read_later};
use super::request::Request;
use super::response::Response;
use super::{multipart, throw_if_aborted};
use crate::idl::{Arg, charge_bytes};
use crate::promise::Pending;
use crate::streams::Stream;
use crate::surface;
use crate::url_search_params::SearchParams;
use extsim_realm::{Call, Host, Member, buffer_bytes, define_members};
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

const HEADERS_SLOT: usize = 0;
/// A request's own signal, or that of the request which a response answers.
pub(super) const SIGNAL_SLOT: usize = 1;

const MEMBERS: &[Member] = &[
    Member::getter("headers", headers),
    Member::getter("body", stream),
    Member::getter("bodyUsed", |call| call.returns(this(call)?.is_used(call.ctx())?)),
    Member::method("arrayBuffer", 0, |call| read(call, Format::ArrayBuffer)).promise(),
    Member::method("blob", 0, |call| read(call, Format::Blob)).promise(),
    Member::method("bytes", 0, |call| read(call, Format::Bytes)).promise(),
    Member::method("formData", 0, |call| read(call, Format::FormData)).promise(),
    Member::method("json", 0, |call| read(call, Format::Json)).promise(),
    Member::method("text", 0, |call| read(call, Format::Text)).promise(),
];

/// Adds the shared members to the prototype of the interface `name`.
pub(super) fn install<'js>(ctx: &Ctx<'js>, prototype: &Object<'js>, name: &'static str) -> Result<()> {
    define_members(prototype, name, MEMBERS)?;
    surface::complete(ctx, prototype)
}

pub(super) struct Message {
    pub headers: Rc<Headers>,
    /// Empty if the body is a script's own stream.
    pub bytes: Option<Arc<[u8]>>,
    /// What `body` gives, once a script has asked for it or has given it.
    stream: RefCell<Option<Stream>>,
    is_streamed: bool,
    used: Cell<bool>,
}

impl Message {
    pub fn new(headers: Rc<Headers>, bytes: Option<Arc<[u8]>>) -> Rc<Message> {
        Rc::new(Message { headers, bytes, stream: None.into(), is_streamed: false, used: false.into() })
    }

    /// A message with a body that a script gave. Its content type goes in the headers, unless they name one.
    pub fn with_body(call: &Call<'_>, headers: Rc<Headers>, body: Option<Body>) -> Result<Rc<Message>> {
        if let Some(Body { content_type, .. }) = &body
            && !content_type.is_empty()
            && headers.get("content-type").is_none()
        {
            headers.append(call, "content-type", content_type)?;
        }
        let (bytes, stream) = body.map_or((None, None), |body| (Some(body.bytes), body.stream));
        Ok(Rc::new(Message {
            headers,
            bytes,
            is_streamed: stream.is_some(),
            stream: stream.into(),
            used: false.into(),
        }))
    }

    fn stream(&self) -> Option<Stream> {
        self.stream.borrow().clone()
    }

    /// The stream that a script gave as the body.
    pub fn source(&self) -> Option<Stream> {
        self.stream().filter(|_| self.is_streamed)
    }

    fn is_used(&self, ctx: &Ctx<'_>) -> Result<bool> {
        self.stream().map_or(Ok(self.used.get()), |stream| stream.is_disturbed(ctx))
    }

    pub fn is_unusable(&self, ctx: &Ctx<'_>) -> Result<bool> {
        Ok(self.is_used(ctx)? || self.stream().map_or(Ok(false), |stream| stream.is_locked(ctx))?)
    }

    /// The body, which is used up from now on.
    pub fn hand_over(&self, ctx: &Ctx<'_>) -> Result<Body> {
        let stream = if self.is_unusable(ctx)? { None } else { self.stream() };
        let stream = stream.map(|stream| stream.take_over(ctx)).transpose()?.filter(|_| self.is_streamed);
        self.used.set(self.bytes.is_some());
        Ok(Body { bytes: self.bytes.clone().unwrap_or_default(), content_type: String::new(), stream })
    }

    /// A message of its own for `clone()`.
    pub fn copy(&self, call: &Call<'_>) -> Result<Rc<Message>> {
        if self.is_unusable(call.ctx())? {
            return Err(call.type_error(&format!("{} body is already used", owner(call)?)));
        }
        let branches = self.source().map(|stream| stream.tee(call.ctx())).transpose()?;
        let stream = branches.map(|[ours, theirs]| {
            self.stream.replace(Some(ours));
            theirs
        });
        let body = self.bytes.clone().map(|bytes| Body { bytes, content_type: String::new(), stream });
        Message::with_body(call, Rc::new(Headers::clone(&self.headers)), body)
    }
}

pub(super) struct Body {
    pub bytes: Arc<[u8]>,
    /// Empty if the body implies none.
    pub content_type: String,
    /// In place of the bytes.
    pub stream: Option<Stream>,
}

impl Body {
    /// Reads a `BodyInit`. `None` for `null` and `undefined`.
    pub fn extract(init: &Arg) -> Result<Option<Body>> {
        let ctx = init.value.ctx();
        let (bytes, content_type) = if init.value.is_null() || init.value.is_undefined() {
            return Ok(None);
        } else if let Some(blob) = init.payload::<Blob>() {
            return Ok(Some(Body { bytes: blob.bytes.clone(), content_type: blob.mime_type.clone(), stream: None }));
        } else if let Some(stream) = Stream::of(init) {
            if stream.is_locked(ctx)? || stream.is_disturbed(ctx)? {
                return Err(init.type_error("Response body object should not be disturbed or locked"));
            }
            return Ok(Some(Body { bytes: Arc::default(), content_type: String::new(), stream: Some(stream) }));
        } else if let Some(form) = init.payload::<FormData>() {
            multipart::encode(ctx, &form.0.borrow())?
        } else if let Some(params) = init.payload::<SearchParams>() {
            (params.to_query().into(), "application/x-www-form-urlencoded;charset=UTF-8".into())
        } else if let Some(bytes) = buffer_bytes(&init.value) {
            (bytes, String::new())
        } else {
            (init.string()?.into(), "text/plain;charset=UTF-8".into())
        };
        charge_bytes(ctx, bytes.len())?;
        Ok(Some(Body { bytes: bytes.into(), content_type, stream: None }))
    }
}

fn this(call: &Call<'_>) -> Result<Rc<Message>> {
    match call.host()?.payload::<Request>() {
        Some(request) => Ok(request.message.clone()),
        None => Ok(call.this_as::<Response>()?.message.clone()),
    }
}

fn owner(call: &Call<'_>) -> Result<&'static str> {
    Ok(if call.host()?.payload::<Request>().is_some() { "Request" } else { "Response" })
}

fn headers<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (host, message) = (call.host()?, this(call)?);
    if host.slot(HEADERS_SLOT).is_undefined() {
        host.set_slot(HEADERS_SLOT, HEADERS.create(call.ctx(), message.headers.clone())?);
    }
    Ok(host.slot(HEADERS_SLOT))
}

fn read<'js>(call: &Call<'js>, format: Format) -> Result<Value<'js>> {
    let (host, message) = (call.host()?, this(call)?);
    if message.is_used(call.ctx())? {
        return Err(call.type_error("body stream already read"));
    } else if message.is_unusable(call.ctx())? {
        return Err(call.type_error("body stream is locked"));
    }
    if host.payload::<Response>().is_some() {
        throw_if_aborted(Host::of(&host.slot(SIGNAL_SLOT)).as_ref())?;
    }
    let content_type = message.headers.get("content-type").unwrap_or_default();
    let body = message.hand_over(call.ctx())?;
    let Some(stream) = body.stream else { return read_later(call.ctx(), body.bytes, content_type, format) };
    let (promise, pending) = Pending::new(call.ctx())?;
    stream.read_all(call.ctx(), move |ctx, bytes| {
        pending.settle(ctx, bytes.and_then(|bytes| read::read(ctx, bytes, &content_type, format)))
    })?;
    Ok(promise)
}

fn stream<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, host, message) = (call.ctx(), call.host()?, this(call)?);
    if let (Some(bytes), None) = (&message.bytes, message.stream()) {
        let signal = if host.payload::<Response>().is_some() { host.slot(SIGNAL_SLOT) } else { call.undefined()? };
        let stream = Stream::of_bytes(bytes, signal)?;
        if message.used.get() {
            stream.take_over(ctx)?;
        }
        message.stream.replace(Some(stream));
    }
    message.stream().map_or_else(|| call.null(), |stream| stream.value(ctx))
}

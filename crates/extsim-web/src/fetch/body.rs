//! What `Request` and `Response` share: headers and a body that can be read once.

use super::blob::Blob;
use super::form_data::FormData;
use super::headers::{HEADERS, Headers};
use super::read::{Format, read_later};
use super::request::Request;
use super::response::Response;
use super::{multipart, throw_if_aborted};
use crate::idl::{Arg, charge_bytes};
use crate::url_search_params::SearchParams;
use crate::{surface, unsupported};
use extsim_realm::{Call, Host, Member, buffer_bytes, define_members};
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

const HEADERS_SLOT: usize = 0;
/// A request's own signal, or that of the request which a response answers.
pub(super) const SIGNAL_SLOT: usize = 1;

const MEMBERS: &[Member] = &[
    Member::getter("headers", headers),
    Member::getter("body", |call| {
        if this(call)?.bytes.is_none() {
            return call.null();
        }
        Err(unsupported(call.ctx(), &format!("{}.body", owner(call)?)))
    }),
    Member::getter("bodyUsed", |call| call.returns(this(call)?.used.get())),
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
    pub bytes: Option<Arc<[u8]>>,
    pub used: Cell<bool>,
}

impl Message {
    pub fn new(headers: Rc<Headers>, bytes: Option<Arc<[u8]>>) -> Rc<Message> {
        Rc::new(Message { headers, bytes, used: Cell::new(false) })
    }

    /// A message with a body that a script gave. Its content type goes in the headers, unless they name one.
    pub fn with_body(call: &Call<'_>, headers: Rc<Headers>, body: Option<Body>) -> Result<Rc<Message>> {
        if let Some(Body { content_type, .. }) = &body
            && !content_type.is_empty()
            && headers.get("content-type").is_none()
        {
            headers.append(call, "content-type", content_type)?;
        }
        Ok(Message::new(headers, body.map(|body| body.bytes)))
    }

    /// The body, which is used up from now on.
    pub fn take(&self) -> Option<Arc<[u8]>> {
        self.used.set(self.bytes.is_some());
        self.bytes.clone()
    }

    /// A message of its own for `clone()`.
    pub fn copy(&self, call: &Call<'_>) -> Result<Rc<Message>> {
        if self.used.get() {
            return Err(call.type_error(&format!("{} body is already used", owner(call)?)));
        }
        Ok(Message::new(Rc::new(Headers::clone(&self.headers)), self.bytes.clone()))
    }
}

pub(super) struct Body {
    pub bytes: Arc<[u8]>,
    /// Empty if the body implies none.
    pub content_type: String,
}

impl Body {
    /// Reads a `BodyInit`. `None` for `null` and `undefined`.
    pub fn extract(init: &Arg) -> Result<Option<Body>> {
        let ctx = init.value.ctx();
        let (bytes, content_type) = if init.value.is_null() || init.value.is_undefined() {
            return Ok(None);
        } else if let Some(blob) = init.payload::<Blob>() {
            return Ok(Some(Body { bytes: blob.bytes.clone(), content_type: blob.mime_type.clone() }));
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
        Ok(Some(Body { bytes: bytes.into(), content_type }))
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
    if message.used.get() {
        return Err(call.type_error("body stream already read"));
    }
    if host.payload::<Response>().is_some() {
        throw_if_aborted(Host::of(&host.slot(SIGNAL_SLOT)).as_ref())?;
    }
    let content_type = message.headers.get("content-type").unwrap_or_default();
    read_later(call.ctx(), message.take().unwrap_or_default(), content_type, format)
}

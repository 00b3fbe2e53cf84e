//! The response, as `responseType` asks for it.

use super::{DONE, LOADING, RESPONSE_SLOT, Xhr, refuse, this};
use crate::dom::{Agent, wrap};
use crate::fetch::progress::{charset, decode};
use crate::fetch::read::{Format, read};
use data_url::mime::Mime;
use extsim_browser::net::Response;
use extsim_dom::{Document, Dom};
use extsim_realm::{Call, Member};
use rquickjs::{Result, Value};
use std::collections::BTreeSet;
use url::Position;

const TYPES: [&str; 6] = ["", "arraybuffer", "blob", "document", "json", "text"];

pub(super) const MEMBERS: &[Member] = &[
    Member::getter("response", response),
    Member::getter("responseText", |call| response_as(call, "text")),
    Member::accessor("responseType", |call| call.returns(this(call)?.response_type.get()), set_type),
    Member::getter("responseURL", |call| call.returns(ask(call, |it| it.url[..Position::AfterQuery].to_owned())?)),
    Member::getter("responseXML", |call| response_as(call, "document")),
    Member::getter("status", |call| call.returns(ask(call, |it| it.status)?)),
    Member::getter("statusText", |call| call.returns(ask(call, |it| it.status_text.clone())?)),
    Member::method("getAllResponseHeaders", 0, |call| call.returns(ask(call, header_lines)?)),
    Member::method("getResponseHeader", 1, |call| {
        let name = call.string(0)?.to_ascii_lowercase();
        ask(call, |it| it.headers.get(&name))?.map_or_else(|| call.null(), |value| call.returns(value))
    }),
    Member::method("overrideMimeType", 1, |call| {
        if this(call)?.state.get() >= LOADING {
            return Err(refuse(
                call,
                "InvalidStateError",
                "MimeType cannot be overridden when the state is LOADING or DONE.",
            ));
        }
        this(call)?.mime_override.replace(Some(call.string(0)?));
        call.undefined()
    }),
];

fn ask<T: Default>(call: &Call<'_>, question: impl FnOnce(&Response) -> T) -> Result<T> {
    Ok(this(call)?.response.borrow().as_ref().map(question).unwrap_or_default())
}

fn header_lines(Response { headers, .. }: &Response) -> String {
    let names: BTreeSet<_> = headers.iter().map(|(name, _)| name).collect();
    names.into_iter().filter_map(|name| Some(format!("{name}: {}\r\n", headers.get(name)?))).collect()
}

fn set_type<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (xhr, given) = (this(call)?, call.string(0)?);
    let Some(kind) = TYPES.into_iter().find(|kind| *kind == given) else { return call.undefined() };
    if xhr.state.get() >= LOADING {
        let detail = "The response type cannot be set if the object's state is LOADING or DONE.";
        return Err(refuse(call, "InvalidStateError", detail));
    } else if xhr.is_synchronous.get() {
        let detail = "The response type cannot be changed for synchronous requests made from a document.";
        return Err(refuse(call, "InvalidAccessError", detail));
    }
    xhr.response_type.set(kind);
    call.undefined()
}

impl Xhr {
    /// Without its parameters.
    fn mime_type(&self, response: &Response) -> String {
        let given = self.mime_override.borrow().as_ref().and_then(|text| text.parse::<Mime>().ok());
        let given = given.map(|mime| format!("{}/{}", mime.type_, mime.subtype));
        given.or_else(|| response.mime_type()).unwrap_or_else(|| "text/xml".into())
    }

    fn text(&self, response: &Response) -> String {
        match self.mime_override.borrow().as_deref().and_then(charset) {
            Some(encoding) => decode(&response.body, Some(encoding)),
            None => response.text(),
        }
    }
}

fn response<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    response_as(call, Some(this(call)?.response_type.get()).filter(|kind| !kind.is_empty()).unwrap_or("text"))
}

fn response_as<'js>(call: &Call<'js>, kind: &str) -> Result<Value<'js>> {
    let (ctx, xhr, object) = (call.ctx(), this(call)?, call.host()?);
    let (chosen, state) = (xhr.response_type.get(), xhr.state.get());
    if !chosen.is_empty() && chosen != kind {
        let detail =
            format!("The value is only accessible if the object's 'responseType' is '' or '{kind}' (was '{chosen}').");
        return Err(refuse(call, "InvalidStateError", &detail));
    }
    if kind == "text" {
        return call.returns(if state >= LOADING { ask(call, |response| xhr.text(response))? } else { String::new() });
    }
    let Some(response) = xhr.response.borrow().clone().filter(|_| state == DONE) else { return call.null() };
    if object.slot(RESPONSE_SLOT).is_undefined() {
        let bytes_as = |format| read(ctx, response.body.clone(), &xhr.mime_type(&response), format);
        let value = match kind {
            "arraybuffer" => bytes_as(Format::ArrayBuffer),
            "blob" => bytes_as(Format::Blob),
            "json" => bytes_as(Format::Json).map_err(|_| ctx.catch()).or_else(|_| call.null()),
            _ => document(call, &xhr, &response),
        };
        object.set_slot(RESPONSE_SLOT, value?);
    }
    Ok(object.slot(RESPONSE_SLOT))
}

fn document<'js>(call: &Call<'js>, xhr: &Xhr, response: &Response) -> Result<Value<'js>> {
    let mime_type = xhr.mime_type(response);
    let parse = match &*mime_type {
        "text/html" if xhr.response_type.get() == "document" => Dom::parse_document,
        other if other.ends_with("/xml") || other.ends_with("+xml") => Dom::parse_xml,
        _ => return call.null(),
    };
    let document = Document::new(response.url.clone(), &mime_type);
    let document = parse(&mut Agent::of(call.ctx()).dom_mut(), document, &xhr.text(response));
    call.returns(wrap(call.ctx(), document)?)
}

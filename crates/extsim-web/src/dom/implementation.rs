//! `DOMImplementation`, which makes documents.

use super::document::DOCUMENT_TYPE;
use super::native::{Output, mutate, nullable_string, string_or_empty, typed_arg};
use super::write;
use extsim_dom::{Data, Document, names, ns};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

pub static DOM_IMPLEMENTATION: Interface = Interface::new("DOMImplementation").members(&[
    Member::method("createDocument", 2, create_document),
    Member::method("createDocumentType", 3, create_document_type),
    Member::method("createHTMLDocument", 0, create_html_document),
    Member::method("hasFeature", 0, |call| call.returns(true)),
]);

fn create_document<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (namespace, name) = (nullable_string(call, 0)?.unwrap_or_default(), string_or_empty(call, 1)?);
    let doctype =
        call.optional(2).filter(|it| !it.is_null()).map(|_| typed_arg(call, 2, &DOCUMENT_TYPE)).transpose()?;
    let content_type = match namespace.as_str().into() {
        ns!(html) => "application/xhtml+xml",
        ns!(svg) => "image/svg+xml",
        _ => "application/xml",
    };
    write(call, |dom, _| {
        let name = (!name.is_empty()).then(|| names::element_in(&namespace, &name)).transpose()?;
        let document = dom.create_document(Document::blank(content_type));
        let root = name.map(|name| dom.create_element(document, name));
        doctype.into_iter().chain(root).try_for_each(|child| dom.append_child(document, child)).map(|()| document)
    })
}

fn create_document_type<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let doctype = Data::Doctype { name: call.string(0)?, public_id: call.string(1)?, system_id: call.string(2)? };
    write(call, |dom, document| Ok(dom.create(document, doctype)))
}

fn create_html_document<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let title = call.optional_string(0)?;
    let document = mutate(call, |dom| {
        let document = dom.parse_document(Document::blank("text/html"), "<!doctype html>");
        title.inspect(|title| dom.set_title(document, title));
        Ok(document)
    })?;
    document.output(call.ctx())
}

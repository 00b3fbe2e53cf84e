//! `Document`: its parts, and making nodes. What needs a frame is in `page`.

use super::collections::{self, NODE_LIST};
use super::implementation::DOM_IMPLEMENTATION;
use super::native::{Output, mutate, node_arg, nullable_string, part};
use super::{Agent, NODE, custom, legacy, mixins, range, read, selection, traversal, update, write, xpath};
use crate::idl::Arg;
use crate::{page, surface};
use extsim_dom::{Data, Document, Dom, DomError, NodeId, QualName, QuirksMode, names, ns};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

pub static CLASSES: &[&Interface] = &[&DOCUMENT, &DOCUMENT_TYPE, &HTML_DOCUMENT, &XML_DOCUMENT];

pub static DOCUMENT: Interface = Interface::new("Document")
    .parent(&NODE)
    .constructor(0, |call| {
        super::wrappers::construct(
            call,
            mutate(call, |dom| Ok(dom.create_document(Document::blank("application/xml"))))?,
        )
    })
    .members(&[
        Member::getter("URL", url),
        Member::getter("compatMode", |call| {
            read(
                call,
                |dom, it| if dom.document(it).quirks == QuirksMode::Quirks { "BackCompat" } else { "CSS1Compat" },
            )
        }),
        Member::getter("contentType", |call| read(call, |dom, node| dom.document(node).content_type.clone())),
        Member::getter("doctype", |call| {
            read(call, |dom, node| dom.children(node).find(|&it| dom.node_type(it) == 10))
        }),
        Member::getter("documentElement", |call| read(call, Dom::document_element)),
        Member::getter("documentURI", url),
        Member::getter("head", |call| read(call, Dom::head)),
        Member::getter("implementation", |call| part(call, &DOM_IMPLEMENTATION, "")),
        Member::accessor(
            "title",
            |call| read(call, Dom::title),
            |call| {
                let title = call.string(0)?;
                update(call, |dom, document| dom.set_title(document, &title))
            },
        ),
        Member::method("adoptNode", 1, adopt_node),
        Member::method("createAttribute", 1, create_attribute),
        Member::method("createAttributeNS", 2, create_attribute_ns),
        Member::method("createCDATASection", 1, create_cdata_section),
        Member::method("createComment", 1, |call| create(call, Data::Comment(call.string(0)?))),
        Member::method("createDocumentFragment", 0, |call| create(call, Data::FRAGMENT)),
        Member::method("createElement", 1, create_element),
        Member::method("createElementNS", 2, create_element_ns),
        Member::method("createProcessingInstruction", 2, |call| {
            create(call, Data::Instruction { target: call.string(0)?, data: call.string(1)? })
        }),
        Member::method("createTextNode", 1, |call| create(call, Data::Text(call.string(0)?))),
        Member::method("getElementsByName", 1, |call| {
            let name = call.string(0)?;
            collections::descendants(call, &NODE_LIST, move |dom, node| dom.attribute(node, "name") == Some(&name))
        }),
        Member::method("importNode", 1, import_node),
    ])
    .mixins(&[
        crate::style::OF_DOCUMENT,
        crate::style::OF_ROOT,
        crate::style::SHEETS_OF_ROOT,
        super::elements::OF_DOCUMENT,
        &[super::animation::OF_ROOT],
        legacy::OF_DOCUMENT,
        range::OF_DOCUMENT,
        selection::OF_DOCUMENT,
        traversal::OF_DOCUMENT,
        xpath::OF_DOCUMENT,
        mixins::ELEMENTS_BY_NAME,
        mixins::ELEMENT_BY_ID,
        mixins::PARENT_NODE,
        page::OF_DOCUMENT,
        crate::interaction::EXEC_COMMAND,
        crate::interaction::OF_DOCUMENT,
        page::scripts::OF_DOCUMENT,
        crate::event::OF_DOCUMENT,
    ])
    .finish(surface::complete);

pub static HTML_DOCUMENT: Interface = Interface::new("HTMLDocument").parent(&DOCUMENT);
pub static XML_DOCUMENT: Interface = Interface::new("XMLDocument").parent(&DOCUMENT);

pub static DOCUMENT_TYPE: Interface = Interface::new("DocumentType")
    .parent(&NODE)
    .members(&[
        Member::getter("name", |call| read(call, Dom::node_name)),
        Member::getter("publicId", |call| read(call, |dom, node| identifiers(dom, node).map(|ids| ids.0.clone()))),
        Member::getter("systemId", |call| read(call, |dom, node| identifiers(dom, node).map(|ids| ids.1.clone()))),
    ])
    .mixins(&[mixins::CHILD_NODE]);

fn url<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, document| dom.document(document).url.to_string())
}

fn identifiers(dom: &Dom, node: NodeId) -> Option<(&String, &String)> {
    if let Data::Doctype { public_id, system_id, .. } = dom.data(node) { Some((public_id, system_id)) } else { None }
}

fn create<'js>(call: &Call<'js>, data: Data) -> Result<Value<'js>> {
    write(call, |dom, document| Ok(dom.create(document, data)))
}

fn fold_case(dom: &Dom, document: NodeId, name: &str) -> String {
    if dom.document(document).is_html() { name.to_ascii_lowercase() } else { name.into() }
}

fn create_attribute<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let name = call.string(0)?;
    write(call, |dom, document| {
        let name = names::plain(&fold_case(dom, document, names::check_attribute(&name)?));
        Ok(dom.create(document, Data::Attr { owner: None, name, value: String::new() }))
    })
}

fn create_attribute_ns<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (namespace, name) = (nullable_string(call, 0)?.unwrap_or_default(), call.string(1)?);
    write(call, |dom, document| {
        Ok(dom.create(
            document,
            Data::Attr { owner: None, name: names::attribute_in(&namespace, &name)?, value: String::new() },
        ))
    })
}

fn create_cdata_section<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let text = call.string(0)?;
    write(call, |dom, document| match dom.document(document).is_html() {
        true => Err(DomError::new("NotSupportedError", "This operation is not supported for HTML documents.")),
        false => Ok(dom.create(document, Data::CData(text))),
    })
}

fn create_element<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (given, document) = (call.string(0)?, super::this(call)?);
    let is = call.arg(1).is_object().then(|| Arg::of(call, 1).dictionary("ElementCreationOptions")?.string("is"));
    let (is, local) = (is.transpose()?.flatten(), fold_case(&Agent::of(call.ctx()).dom(), document, &given));
    if let Some(element) = custom::create(call, document, &local) {
        return element.output(call.ctx());
    }
    write(call, |dom, document| {
        names::check_element(&given)?;
        let is_html = matches!(&*dom.document(document).content_type, "text/html" | "application/xhtml+xml");
        let element =
            dom.create_element(document, QualName::new(None, if is_html { ns!(html) } else { ns!() }, local.into()));
        is.into_iter().for_each(|is| dom.set_is(element, is));
        Ok(element)
    })
}

fn create_element_ns<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (namespace, name) = (nullable_string(call, 0)?.unwrap_or_default(), call.string(1)?);
    write(call, |dom, document| Ok(dom.create_element(document, names::element_in(&namespace, &name)?)))
}

fn check_movable(dom: &Dom, node: NodeId, verb: &str) -> extsim_dom::Result<()> {
    let kind = match dom.data(node) {
        Data::Document(_) => "document",
        Data::ShadowRoot { .. } => "shadow root",
        _ => return Ok(()),
    };
    Err(DomError::new("NotSupportedError", format!("The node provided is a {kind}, which may not be {verb}.")))
}

fn import_node<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let node = node_arg(call, 0)?;
    write(call, |dom, document| {
        check_movable(dom, node, "imported").map(|()| dom.clone_node(node, document, call.boolean(1)))
    })
}

fn adopt_node<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let node = node_arg(call, 0)?;
    write(call, |dom, document| {
        check_movable(dom, node, "adopted")?;
        dom.adopt(document, node);
        Ok(node)
    })
}

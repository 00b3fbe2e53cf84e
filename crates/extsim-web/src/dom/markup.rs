//! Markup in and out: `innerHTML` and its kin, `DOMParser` and `XMLSerializer`.

use super::element::ELEMENT;
use super::native::{Output, mutate, node_arg, string_or_empty, typed_arg};
use super::{Agent, read, write};
use crate::idl::Arg;
use crate::scope::Scope;
use extsim_dom::{Document, Dom, DomError, NodeId, names};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};
use std::rc::Rc;

pub const INNER_HTML: Member =
    Member::accessor("innerHTML", |call| read(call, inner_markup), |call| set_html(call, Dom::parse_fragment));

const GET_HTML: Member = Member::method("getHTML", 0, get_html);
const SET_HTML: Member = Member::method("setHTMLUnsafe", 1, |call| set_html(call, Dom::parse_fragment_with_shadows));

/// Markup that may declare shadow roots.
pub const WITH_SHADOWS: &[Member] = &[GET_HTML, SET_HTML];

pub const OF_ELEMENT: &[Member] = &[
    INNER_HTML,
    GET_HTML,
    SET_HTML,
    Member::accessor("outerHTML", |call| read(call, outer_markup), set_outer_html),
    Member::method("insertAdjacentElement", 2, insert_adjacent_element),
    Member::method("insertAdjacentHTML", 2, insert_adjacent_html),
    Member::method("insertAdjacentText", 2, insert_adjacent_text),
];

pub static DOM_PARSER: Interface = Interface::new("DOMParser")
    .constructor(0, |call| call.construct(Rc::new(())))
    .members(&[Member::method("parseFromString", 2, parse_from_string)]);

pub static XML_SERIALIZER: Interface = Interface::new("XMLSerializer")
    .constructor(0, |call| call.construct(Rc::new(())))
    .members(&[Member::method("serializeToString", 1, |call| {
        let node = node_arg(call, 0)?;
        call.returns(Agent::of(call.ctx()).dom().outer_xml(node))
    })]);

/// Parses markup that is to become the children of `parent`, whatever kind of node that is.
pub(crate) fn parse_within(dom: &mut Dom, parent: NodeId, html: &str) -> NodeId {
    let context = match dom.is_element(parent) && dom.html_name(parent) != "html" {
        true => parent,
        false => dom.create_element(dom.document_of(parent), names::html("body")),
    };
    dom.parse_fragment(context, html)
}

fn get_html<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let options = Arg::of(call, 0).dictionary("GetHTMLOptions")?;
    let wants_serializable = options.flag("serializableShadowRoots")?;
    let listed = options.get("shadowRoots")?.map_or(Ok(Vec::new()), |list| list.sequence())?;
    let listed: Vec<_> = listed.iter().filter_map(|it| super::node_of(&it.value)).collect();
    read(call, |dom, node| {
        dom.html_with_shadows(node, &|root| {
            listed.contains(&root) || (wants_serializable && dom.shadow(root).is_some_and(|it| it.is_serializable))
        })
    })
}

fn set_html<'js>(call: &Call<'js>, parse: fn(&mut Dom, NodeId, &str) -> NodeId) -> Result<Value<'js>> {
    let html = string_or_empty(call, 0)?;
    write(call, |dom, node| {
        let context = dom.host(node).unwrap_or(node);
        let fragment = parse(dom, context, &html);
        let parent = dom.element(node).and_then(|element| element.template_contents()).unwrap_or(node);
        dom.replace_children(parent, Some(fragment))
    })
}

fn refused(message: &str) -> DomError {
    DomError::new("NoModificationAllowedError", message)
}

fn set_outer_html<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let html = string_or_empty(call, 0)?;
    write(call, |dom, element| match dom.parent(element) {
        None => Ok(()),
        Some(parent) if dom.node_type(parent) == 9 => {
            Err(refused("This element's parent is of type '#document', which is not an element node."))
        }
        Some(parent) => {
            let fragment = if dom.is_element(parent) {
                dom.parse_fragment(parent, &html)
            } else {
                parse_within(dom, parent, &html)
            };
            dom.replace_child(parent, fragment, element)
        }
    })
}

/// The parent and the next sibling of what goes at a position. `None` if it is outside an element with no parent.
fn adjacent(dom: &Dom, element: NodeId, position: &str) -> extsim_dom::Result<Option<(NodeId, Option<NodeId>)>> {
    Ok(match &*position.to_ascii_lowercase() {
        "beforebegin" => dom.parent(element).map(|parent| (parent, Some(element))),
        "afterbegin" => Some((element, dom.first_child(element))),
        "beforeend" => Some((element, None)),
        "afterend" => dom.parent(element).map(|parent| (parent, dom.next_sibling(element))),
        _ => {
            let known = "'beforeBegin', 'afterBegin', 'beforeEnd', or 'afterEnd'";
            return Err(DomError::new(
                "SyntaxError",
                format!("The value provided ('{position}') is not one of {known}."),
            ));
        }
    })
}

fn insert_adjacent(dom: &mut Dom, element: NodeId, position: &str, new: NodeId) -> extsim_dom::Result<Option<NodeId>> {
    adjacent(dom, element, position)?
        .map(|(parent, next)| dom.insert_before(parent, new, next).map(|()| new))
        .transpose()
}

fn insert_adjacent_element<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (position, new) = (call.string(0)?, typed_arg(call, 1, &ELEMENT)?);
    write(call, |dom, element| insert_adjacent(dom, element, &position, new))
}

fn insert_adjacent_text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (position, text) = (call.string(0)?, call.string(1)?);
    write(call, |dom, element| {
        let new = dom.create_text(dom.document_of(element), text);
        insert_adjacent(dom, element, &position, new).map(drop)
    })
}

fn insert_adjacent_html<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (position, html) = (call.string(0)?, call.string(1)?);
    write(call, |dom, element| {
        let place = adjacent(dom, element, &position)?.filter(|&(parent, _)| dom.node_type(parent) != 9);
        let (parent, next) = place.ok_or_else(|| refused("The element has no parent."))?;
        let fragment = parse_within(dom, parent, &html);
        dom.insert_before(parent, fragment, next)
    })
}

fn parse_from_string<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (text, kind) = (call.string(0)?, call.string(1)?);
    let parse = match &*kind {
        "text/html" => Dom::parse_document,
        "application/xhtml+xml" | "application/xml" | "image/svg+xml" | "text/xml" => Dom::parse_xml,
        _ => {
            let message = format!("The provided value '{kind}' is not a valid enum value of type SupportedType.");
            return Err(call.type_error(&message));
        }
    };
    let document = Document::new(Scope::of(call.ctx()).location(), &kind);
    mutate(call, |dom| Ok(parse(dom, document, &text)))?.output(call.ctx())
}

/// XML for a node of an XML document, and otherwise HTML.
fn outer_markup(dom: &Dom, node: NodeId) -> String {
    if dom.document(node).is_html() { dom.outer_html(node) } else { dom.outer_xml(node) }
}

fn inner_markup(dom: &Dom, node: NodeId) -> String {
    if dom.document(node).is_html() {
        dom.inner_html(node)
    } else {
        dom.children(node).map(|it| dom.outer_xml(it)).collect()
    }
}

//! `Node`.

use super::collections::{self, NODE_LIST};
use super::native::{Output, node_arg, nullable_node_arg, nullable_string};
use super::{read, update, write};
use crate::event::EVENT_TARGET;
use crate::idl::Arg;
use crate::surface;
use extsim_dom::{Data, Dom, NodeId};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};
use std::cmp::Ordering;

const DISCONNECTED: u8 = 1;
const PRECEDING: u8 = 2;
const FOLLOWING: u8 = 4;
const CONTAINS: u8 = 8;
const CONTAINED_BY: u8 = 16;
const IMPLEMENTATION_SPECIFIC: u8 = 32;

pub static NODE: Interface = Interface::new("Node")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::getter("nodeType", |call| read(call, Dom::node_type)),
        Member::getter("nodeName", |call| read(call, Dom::node_name)),
        Member::getter("baseURI", |call| read(call, |dom, node| String::from(dom.base_url(node)))),
        Member::getter("isConnected", |call| read(call, Dom::is_connected)),
        Member::getter("ownerDocument", |call| {
            read(call, |dom, it| Some(dom.document_of(it)).filter(|&owner| owner != it))
        }),
        Member::getter("parentNode", |call| read(call, Dom::parent)),
        Member::getter("parentElement", |call| read(call, Dom::parent_element)),
        Member::getter("childNodes", |call| {
            collections::own(call, &NODE_LIST, "childNodes", |dom, it| dom.children(it).collect())
        }),
        Member::getter("firstChild", |call| read(call, Dom::first_child)),
        Member::getter("lastChild", |call| read(call, Dom::last_child)),
        Member::getter("previousSibling", |call| read(call, Dom::previous_sibling)),
        Member::getter("nextSibling", |call| read(call, Dom::next_sibling)),
        Member::accessor("nodeValue", node_value, |call| set_text(call, Dom::set_node_value)),
        Member::accessor(
            "textContent",
            |call| read(call, Dom::text_content),
            |call| set_text(call, Dom::set_text_content),
        ),
        Member::constant("ELEMENT_NODE", 1.0),
        Member::constant("ATTRIBUTE_NODE", 2.0),
        Member::constant("TEXT_NODE", 3.0),
        Member::constant("CDATA_SECTION_NODE", 4.0),
        Member::constant("ENTITY_REFERENCE_NODE", 5.0),
        Member::constant("ENTITY_NODE", 6.0),
        Member::constant("PROCESSING_INSTRUCTION_NODE", 7.0),
        Member::constant("COMMENT_NODE", 8.0),
        Member::constant("DOCUMENT_NODE", 9.0),
        Member::constant("DOCUMENT_TYPE_NODE", 10.0),
        Member::constant("DOCUMENT_FRAGMENT_NODE", 11.0),
        Member::constant("NOTATION_NODE", 12.0),
        Member::constant("DOCUMENT_POSITION_DISCONNECTED", DISCONNECTED as f64),
        Member::constant("DOCUMENT_POSITION_PRECEDING", PRECEDING as f64),
        Member::constant("DOCUMENT_POSITION_FOLLOWING", FOLLOWING as f64),
        Member::constant("DOCUMENT_POSITION_CONTAINS", CONTAINS as f64),
        Member::constant("DOCUMENT_POSITION_CONTAINED_BY", CONTAINED_BY as f64),
        Member::constant("DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC", IMPLEMENTATION_SPECIFIC as f64),
        Member::method("appendChild", 1, append_child),
        Member::method("cloneNode", 0, clone_node),
        Member::method("compareDocumentPosition", 1, compare_document_position),
        Member::method("contains", 1, |call| relate(call, Dom::contains)),
        Member::method("getRootNode", 0, get_root_node),
        Member::method("hasChildNodes", 0, |call| read(call, |dom, node| dom.first_child(node).is_some())),
        Member::method("insertBefore", 2, insert_before),
        Member::method("isDefaultNamespace", 1, |call| {
            look_up(call, |dom, node, it| dom.namespace_of_prefix(node, "").unwrap_or_default() == it)
        }),
        Member::method("isEqualNode", 1, |call| relate(call, Dom::is_equal)),
        Member::method("isSameNode", 1, |call| relate(call, |_, a, b| a == b)),
        Member::method("lookupNamespaceURI", 1, |call| look_up(call, Dom::namespace_of_prefix)),
        Member::method("lookupPrefix", 1, |call| look_up(call, Dom::prefix_of_namespace)),
        Member::method("normalize", 0, |call| update(call, Dom::normalize)),
        Member::method("removeChild", 1, remove_child),
        Member::method("replaceChild", 2, replace_child),
    ])
    .finish(surface::complete);

pub(super) fn node_value<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, node| dom.node_value(node).map(String::from))
}

fn set_text<'js>(call: &Call<'js>, set: fn(&mut Dom, NodeId, &str)) -> Result<Value<'js>> {
    let text = nullable_string(call, 0)?.unwrap_or_default();
    update(call, |dom, node| set(dom, node, &text))
}

fn look_up<'js, T: Output>(call: &Call<'js>, find: fn(&Dom, NodeId, &str) -> T) -> Result<Value<'js>> {
    let text = nullable_string(call, 0)?.unwrap_or_default();
    read(call, |dom, node| find(dom, node, &text))
}

fn relate<'js>(call: &Call<'js>, test: fn(&Dom, NodeId, NodeId) -> bool) -> Result<Value<'js>> {
    let other = nullable_node_arg(call, 0)?;
    read(call, |dom, node| other.is_some_and(|other| test(dom, node, other)))
}

fn append_child<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let node = node_arg(call, 0)?;
    write(call, |dom, parent| dom.append_child(parent, node).map(|()| node))
}

fn insert_before<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (node, child) = (node_arg(call, 0)?, nullable_node_arg(call, 1)?);
    write(call, |dom, parent| dom.insert_before(parent, node, child).map(|()| node))
}

fn remove_child<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let child = node_arg(call, 0)?;
    write(call, |dom, parent| dom.remove_child(parent, child).map(|()| child))
}

fn replace_child<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (node, child) = (node_arg(call, 0)?, node_arg(call, 1)?);
    write(call, |dom, parent| dom.replace_child(parent, node, child).map(|()| child))
}

fn clone_node<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    write(call, |dom, node| match dom.data(node) {
        Data::ShadowRoot { .. } => {
            Err(extsim_dom::DomError::new("NotSupportedError", "ShadowRoot nodes are not clonable."))
        }
        _ => Ok(dom.clone_node(node, dom.document_of(node), call.boolean(0))),
    })
}

fn get_root_node<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let is_composed = Arg::of(call, 0).dictionary("GetRootNodeOptions")?.flag("composed")?;
    read(call, |dom, node| if is_composed { dom.composed_lineage(node).last() } else { Some(dom.root(node)) })
}

fn compare_document_position<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let other = node_arg(call, 0)?;
    read(call, |dom, node| match dom.tree_order(other, node) {
        Some(Ordering::Equal) => 0,
        Some(Ordering::Less) if dom.contains(other, node) => CONTAINS | PRECEDING,
        Some(Ordering::Less) => PRECEDING,
        Some(Ordering::Greater) if dom.contains(node, other) => CONTAINED_BY | FOLLOWING,
        Some(Ordering::Greater) => FOLLOWING,
        None if dom.root(other) < dom.root(node) => DISCONNECTED | IMPLEMENTATION_SPECIFIC | PRECEDING,
        None => DISCONNECTED | IMPLEMENTATION_SPECIFIC | FOLLOWING,
    })
}

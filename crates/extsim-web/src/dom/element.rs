//! `Element`.

use super::mixins::{self, selectors};
use super::native::part;
use super::token_list::DOM_TOKEN_LIST;
use super::{NODE, attr, markup, read, shadow, update};
use crate::surface;
use extsim_dom::{Data, Dom, NodeId, QualName};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

pub static ELEMENT: Interface = Interface::new("Element")
    .parent(&NODE)
    .members(&[
        Member::getter("tagName", |call| read(call, Dom::node_name)),
        Member::accessor("id", |call| reflect(call, "id"), |call| set_reflected(call, "id")),
        Member::accessor("className", |call| reflect(call, "class"), |call| set_reflected(call, "class")),
        Member::accessor("classList", |call| part(call, &DOM_TOKEN_LIST, "class"), |call| set_reflected(call, "class")),
        Member::accessor("slot", |call| reflect(call, "slot"), |call| set_reflected(call, "slot")),
        Member::accessor("part", |call| part(call, &DOM_TOKEN_LIST, "part"), |call| set_reflected(call, "part")),
        Member::method("closest", 1, closest),
        Member::method("matches", 1, matches),
        Member::method("webkitMatchesSelector", 1, matches),
    ])
    .mixins(&[
        crate::style::OF_ELEMENT,
        NAME,
        super::animation::OF_ELEMENT,
        attr::OF_ELEMENT,
        super::elements::OF_ELEMENT,
        markup::OF_ELEMENT,
        mixins::CHILD_NODE,
        mixins::ELEMENTS_BY_NAME,
        mixins::PARENT_NODE,
        mixins::SIBLINGS,
        shadow::OF_ELEMENT,
        crate::interaction::POINTER_CAPTURE,
        shadow::SLOTTABLE,
    ])
    .finish(surface::complete);

/// The parts of an element's or an attribute's name.
pub(super) const NAME: &[Member] = &[
    Member::getter("namespaceURI", |call| {
        read(call, |dom, it| Some(name(dom, it)?.ns.to_string()).filter(|it| !it.is_empty()))
    }),
    Member::getter("prefix", |call| read(call, |dom, node| Some(name(dom, node)?.prefix.as_ref()?.to_string()))),
    Member::getter("localName", |call| read(call, |dom, node| Some(name(dom, node)?.local.to_string()))),
];

pub(super) fn name(dom: &Dom, node: NodeId) -> Option<&QualName> {
    if let Data::Attr { name, .. } = dom.data(node) { Some(name) } else { Some(&dom.element(node)?.name) }
}

/// The getter of a string that reflects an attribute.
pub(crate) fn reflect<'js>(call: &Call<'js>, attribute: &str) -> Result<Value<'js>> {
    read(call, |dom, element| dom.attribute(element, attribute).unwrap_or_default().to_owned())
}

pub(crate) fn set_reflected<'js>(call: &Call<'js>, attribute: &str) -> Result<Value<'js>> {
    let value = call.string(0)?;
    update(call, |dom, element| dom.set_attribute(element, attribute, Some(&value)))
}

fn matches<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let selectors = selectors(call)?;
    read(call, |dom, element| dom.matches(element, &selectors))
}

fn closest<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let selectors = selectors(call)?;
    read(call, |dom, element| dom.closest(element, &selectors))
}

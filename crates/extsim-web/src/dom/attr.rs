//! Attributes: an element's methods for them, `Attr` and `NamedNodeMap`.

use super::collections::spreadable;
use super::element::{NAME, name};
use super::native::{nullable_string, part, typed_arg, unsigned};
use super::node::node_value;
use super::{NODE, read, update, write};
use extsim_dom::{Attribute, Data, Dom, DomError, NodeId, QualName, names};
use extsim_realm::{Call, Interface, Member, Properties};
use rquickjs::{Result, Value};

pub static CLASSES: &[&Interface] = &[&ATTR, &NAMED_NODE_MAP];

pub const OF_ELEMENT: &[Member] = &[
    Member::getter("attributes", |call| part(call, &NAMED_NODE_MAP, "")),
    Member::method("getAttribute", 1, |call| value(call, Key::name(call)?)),
    Member::method("getAttributeNS", 2, |call| value(call, Key::namespaced(call)?)),
    Member::method("getAttributeNames", 0, |call| {
        read(call, |dom, it| all(dom, it).iter().map(|it| names::qualified(&it.name)).collect::<Vec<_>>())
    }),
    Member::method("getAttributeNode", 1, |call| node(call, Key::name(call)?)),
    Member::method("getAttributeNodeNS", 2, |call| node(call, Key::namespaced(call)?)),
    Member::method("hasAttribute", 1, |call| exists(call, Key::name(call)?)),
    Member::method("hasAttributeNS", 2, |call| exists(call, Key::namespaced(call)?)),
    Member::method("hasAttributes", 0, |call| read(call, |dom, element| !all(dom, element).is_empty())),
    Member::method("removeAttribute", 1, |call| remove(call, Key::name(call)?)),
    Member::method("removeAttributeNS", 2, |call| remove(call, Key::namespaced(call)?)),
    Member::method("removeAttributeNode", 1, remove_attribute_node),
    Member::method("setAttribute", 2, set_attribute),
    Member::method("setAttributeNS", 3, set_attribute_ns),
    Member::method("setAttributeNode", 1, set_node),
    Member::method("setAttributeNodeNS", 1, set_node),
    Member::method("toggleAttribute", 1, toggle_attribute),
];

pub static ATTR: Interface = Interface::new("Attr")
    .parent(&NODE)
    .members(&[
        Member::getter("name", |call| read(call, Dom::node_name)),
        Member::accessor("value", node_value, |call| {
            let value = call.string(0)?;
            update(call, |dom, node| dom.set_node_value(node, &value))
        }),
        Member::getter("ownerElement", |call| read(call, owner)),
        Member::getter("specified", |call| call.returns(true)),
    ])
    .mixins(&[NAME]);

static NAMED_NODE_MAP: Interface = Interface::new("NamedNodeMap")
    .members(&[
        Member::getter("length", |call| read(call, |dom, element| all(dom, element).len())),
        Member::method("getNamedItem", 1, |call| node(call, Key::name(call)?)),
        Member::method("getNamedItemNS", 2, |call| node(call, Key::namespaced(call)?)),
        Member::method("item", 1, |call| node(call, Key::Index(unsigned(call, 0)?))),
        Member::method("removeNamedItem", 1, |call| remove_item(call, Key::name(call)?)),
        Member::method("removeNamedItemNS", 2, |call| remove_item(call, Key::namespaced(call)?)),
        Member::method("setNamedItem", 1, set_node),
        Member::method("setNamedItemNS", 1, set_node),
    ])
    .properties(&Properties { has_names: true, ..Properties::indexed(property, indices) })
    .finish(spreadable);

/// The ways in which a script names an attribute.
enum Key {
    Name(String),
    Namespaced(String, String),
    Index(usize),
}

impl Key {
    fn name(call: &Call<'_>) -> Result<Key> {
        Ok(Key::Name(call.string(0)?))
    }

    fn namespaced(call: &Call<'_>) -> Result<Key> {
        Ok(Key::Namespaced(nullable_string(call, 0)?.unwrap_or_default(), call.string(1)?))
    }

    fn find<'a>(&self, dom: &'a Dom, element: NodeId) -> Option<&'a Attribute> {
        match self {
            Key::Name(name) => dom.attribute_by_name(element, name),
            Key::Namespaced(namespace, local) => dom.attribute_ns(element, namespace, local),
            Key::Index(index) => all(dom, element).get(*index),
        }
    }

    fn resolve(&self, dom: &Dom, element: NodeId) -> Option<QualName> {
        self.find(dom, element).map(|attribute| attribute.name.clone())
    }
}

fn all(dom: &Dom, element: NodeId) -> &[Attribute] {
    dom.element(element).map_or(&[], |element| element.attributes())
}

fn owner(dom: &Dom, node: NodeId) -> Option<NodeId> {
    if let Data::Attr { owner, .. } = dom.data(node) { *owner } else { None }
}

fn value<'js>(call: &Call<'js>, key: Key) -> Result<Value<'js>> {
    read(call, |dom, element| key.find(dom, element).map(|attribute| attribute.value.clone()))
}

fn exists<'js>(call: &Call<'js>, key: Key) -> Result<Value<'js>> {
    read(call, |dom, element| key.find(dom, element).is_some())
}

fn node<'js>(call: &Call<'js>, key: Key) -> Result<Value<'js>> {
    write(call, |dom, element| Ok(key.resolve(dom, element).and_then(|name| dom.attribute_node(element, &name))))
}

fn remove<'js>(call: &Call<'js>, key: Key) -> Result<Value<'js>> {
    update(call, |dom, it| key.resolve(dom, it).into_iter().for_each(|name| dom.set_attribute_ns(it, name, None)))
}

fn remove_item<'js>(call: &Call<'js>, key: Key) -> Result<Value<'js>> {
    let last = call.string(call.args().len().min(2) - 1)?;
    write(call, |dom, element| {
        let missing = || DomError::new("NotFoundError", format!("No item with name '{last}' was found."));
        let name = key.resolve(dom, element).ok_or_else(missing)?;
        let node = dom.attribute_node(element, &name);
        dom.set_attribute_ns(element, name, None);
        Ok(node)
    })
}

fn remove_attribute_node<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let node = typed_arg(call, 0, &ATTR)?;
    write(call, |dom, element| {
        let name = name(dom, node).filter(|_| owner(dom, node) == Some(element)).cloned();
        let name =
            name.ok_or_else(|| DomError::new("NotFoundError", "The node provided is owned by another element."))?;
        dom.set_attribute_ns(element, name, None);
        Ok(node)
    })
}

fn set_attribute<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (name, value) = (call.string(0)?, call.string(1)?);
    write(call, |dom, element| dom.set_attribute_by_name(element, &name, &value))
}

fn set_attribute_ns<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (namespace, name, value) = (nullable_string(call, 0)?.unwrap_or_default(), call.string(1)?, call.string(2)?);
    write(call, |dom, it| {
        names::attribute_in(&namespace, &name).map(|name| dom.set_attribute_ns(it, name, Some(&value)))
    })
}

fn set_node<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let node = typed_arg(call, 0, &ATTR)?;
    write(call, |dom, element| dom.set_attribute_node(element, node))
}

fn toggle_attribute<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (name, force) = (call.string(0)?, call.optional(1).map(|_| call.boolean(1)));
    write(call, |dom, element| {
        let existing = dom.attribute_by_name(element, names::check_attribute(&name)?).map(|it| it.name.clone());
        let is_wanted = force.unwrap_or(existing.is_none());
        match existing {
            Some(existing) if !is_wanted => dom.set_attribute_ns(element, existing, None),
            None if is_wanted => dom.set_attribute_by_name(element, &name, "")?,
            _ => {}
        }
        Ok(is_wanted)
    })
}

fn property<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let key = call.arg(0).as_int().map_or_else(|| Key::name(call), |index| Ok(Key::Index(index as usize)))?;
    node(call, key).and_then(|found| if found.is_null() { call.undefined() } else { Ok(found) })
}

fn indices<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    read(call, |dom, element| (0..all(dom, element).len()).collect::<Vec<_>>())
}

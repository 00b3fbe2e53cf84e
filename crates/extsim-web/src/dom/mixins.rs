//! The members that several kinds of node share.

use super::collections::{self, HTML_COLLECTION};
use super::native::{mutate, throw};
use super::{Agent, node_of, read, this, update, write};
use extsim_dom::{Data, Dom, NodeId, Selectors, names};
use extsim_realm::{Call, Member, state};
use rquickjs::{Result, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

/// How many parsed selectors a realm remembers.
const CACHED_SELECTORS: usize = 256;

pub const PARENT_NODE: &[Member] = &[
    Member::getter("children", |call| {
        collections::own(call, &HTML_COLLECTION, "children", |dom, it| dom.child_elements(it).collect())
    }),
    Member::getter("firstElementChild", |call| read(call, |dom, node| dom.child_elements(node).next())),
    Member::getter("lastElementChild", |call| read(call, |dom, node| dom.child_elements(node).last())),
    Member::getter("childElementCount", |call| read(call, |dom, node| dom.child_elements(node).count())),
    Member::method("append", 0, |call| place(call, |dom, parent, new| dom.append_child(parent, new))),
    Member::method("prepend", 0, |call| {
        place(call, |dom, parent, new| dom.insert_before(parent, new, dom.first_child(parent)))
    }),
    Member::method("querySelector", 1, query_selector),
    Member::method("querySelectorAll", 1, query_selector_all),
    Member::method("replaceChildren", 0, |call| {
        place(call, |dom, parent, new| dom.replace_children(parent, Some(new)))
    }),
];

pub const CHILD_NODE: &[Member] = &[
    Member::method("after", 0, after),
    Member::method("before", 0, before),
    Member::method("remove", 0, |call| update(call, Dom::remove)),
    Member::method("replaceWith", 0, replace_with),
];

pub const SIBLINGS: &[Member] = &[
    Member::getter("previousElementSibling", |call| {
        read(call, |dom, node| dom.earlier_siblings(node).find(|&it| dom.is_element(it)))
    }),
    Member::getter("nextElementSibling", |call| {
        read(call, |dom, node| dom.later_siblings(node).find(|&it| dom.is_element(it)))
    }),
];

pub const ELEMENTS_BY_NAME: &[Member] = &[
    Member::method("getElementsByClassName", 1, elements_by_class_name),
    Member::method("getElementsByTagName", 1, elements_by_tag_name),
    Member::method("getElementsByTagNameNS", 2, elements_by_tag_name_ns),
];

pub const ELEMENT_BY_ID: &[Member] = &[Member::method("getElementById", 1, |call| {
    let id = call.string(0)?;
    read(call, |dom, root| dom.element_by_id(root, &id))
})];

#[derive(Default)]
struct ParsedSelectors(RefCell<BTreeMap<String, Rc<Selectors>>>);

/// The first argument, as selectors.
pub(super) fn selectors(call: &Call<'_>) -> Result<Rc<Selectors>> {
    let (text, cache) = (call.string(0)?, state::<ParsedSelectors>(call.ctx()));
    if let Some(known) = cache.0.borrow().get(&text) {
        return Ok(known.clone());
    }
    let parsed = Rc::new(Selectors::parse(&text).map_err(|error| throw(call, error))?);
    let mut cache = cache.0.borrow_mut();
    if cache.len() == CACHED_SELECTORS {
        cache.clear();
    }
    cache.insert(text, parsed.clone());
    Ok(parsed)
}

fn query_selector<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let selectors = selectors(call)?;
    read(call, |dom, scope| dom.query(scope, &selectors).next())
}

fn query_selector_all<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (selectors, scope) = (selectors(call)?, this(call)?);
    let found = Agent::of(call.ctx()).dom().query(scope, &selectors).collect();
    collections::fixed(call.ctx(), found)
}

fn elements_by_class_name<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let wanted = call.string(0)?;
    collections::descendants(call, &HTML_COLLECTION, move |dom, node| {
        let mut wanted = wanted.split_ascii_whitespace().peekable();
        wanted.peek().is_some()
            && dom.element(node).is_some_and(|it| wanted.all(|name| it.classes().any(|own| own == name)))
    })
}

fn elements_by_tag_name<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let name = call.string(0)?;
    let folded = name.to_ascii_lowercase();
    collections::descendants(call, &HTML_COLLECTION, move |dom, node| {
        let wanted = if dom.ignores_case(node) { &folded } else { &name };
        name == "*" || dom.element(node).is_some_and(|it| names::is_qualified(&it.name, wanted))
    })
}

fn elements_by_tag_name_ns<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (namespace, local) = (super::native::nullable_string(call, 0)?.unwrap_or_default(), call.string(1)?);
    collections::descendants(call, &HTML_COLLECTION, move |dom, node| {
        let fits = |wanted: &str, own: &str| wanted == "*" || wanted == own;
        dom.element(node).is_some_and(|it| fits(&namespace, &it.name.ns) && fits(&local, &it.name.local))
    })
}

/// The arguments, each a node or a string, as nodes of the same document as `this`.
fn nodes(call: &Call<'_>) -> Result<Vec<NodeId>> {
    let owner = this(call)?;
    let convert = |index| match node_of(&call.arg(index)) {
        Some(node) => Ok(node),
        None => {
            call.string(index).and_then(|text| mutate(call, |dom| Ok(dom.create_text(dom.document_of(owner), text))))
        }
    };
    (0..call.args().len()).map(convert).collect()
}

/// The only node, or a fragment that holds them all.
fn gather(dom: &mut Dom, owner: NodeId, nodes: &[NodeId]) -> extsim_dom::Result<NodeId> {
    if let [only] = nodes {
        return Ok(*only);
    }
    let fragment = dom.create(dom.document_of(owner), Data::FRAGMENT);
    nodes.iter().try_for_each(|&node| dom.append_child(fragment, node)).map(|()| fragment)
}

fn place<'js>(call: &Call<'js>, put: fn(&mut Dom, NodeId, NodeId) -> extsim_dom::Result<()>) -> Result<Value<'js>> {
    let nodes = nodes(call)?;
    write(call, |dom, parent| gather(dom, parent, &nodes).and_then(|new| put(dom, parent, new)))
}

fn before<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let nodes = nodes(call)?;
    write(call, |dom, node| {
        let Some(parent) = dom.parent(node) else { return Ok(()) };
        let previous = dom.earlier_siblings(node).find(|sibling| !nodes.contains(sibling));
        let new = gather(dom, node, &nodes)?;
        dom.insert_before(parent, new, previous.map_or(dom.first_child(parent), |it| dom.next_sibling(it)))
    })
}

fn after<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    put_after(call, false)
}

fn replace_with<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    put_after(call, true)
}

fn put_after<'js>(call: &Call<'js>, replaces: bool) -> Result<Value<'js>> {
    let nodes = nodes(call)?;
    write(call, |dom, node| {
        let Some(parent) = dom.parent(node) else { return Ok(()) };
        let next = dom.later_siblings(node).find(|sibling| !nodes.contains(sibling));
        let new = gather(dom, node, &nodes)?;
        match replaces && dom.parent(node) == Some(parent) {
            true => dom.replace_child(parent, new, node),
            false => dom.insert_before(parent, new, next),
        }
    })
}

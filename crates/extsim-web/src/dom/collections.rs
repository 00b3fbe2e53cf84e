//! `NodeList` and `HTMLCollection`.

use super::native::{Output, unsigned};
use super::wrappers::same_object;
use super::{Agent, this, wrap};
use extsim_dom::{Dom, NodeId};
use extsim_realm::{Attributes, Call, Host as Instance, Interface, Member, Properties, define, original};
use rquickjs::atom::PredefinedAtom;
use rquickjs::object::Property;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};
use std::cell::RefCell;
use std::rc::Rc;

pub static CLASSES: &[&Interface] = &[&HTML_COLLECTION, &NODE_LIST];

const LIST: &[Member] = &[
    Member::getter("length", |call| call.returns(nodes(call)?.len())),
    Member::method("item", 1, |call| {
        let index = unsigned(call, 0)?;
        nodes(call)?.get(index).copied().output(call.ctx())
    }),
];

pub static NODE_LIST: Interface =
    Interface::new("NodeList").members(LIST).properties(&Properties::indexed(get, indices)).finish(iterable);

pub static HTML_COLLECTION: Interface = Interface::new("HTMLCollection")
    .members(LIST)
    .mixins(&[&[Member::method("namedItem", 1, |call| named(call)?.output(call.ctx()))]])
    .properties(&Properties { has_names: true, ..Properties::indexed(get, indices) })
    .finish(spreadable);

type Find = Box<dyn Fn(&Dom) -> Vec<NodeId>>;

/// The payload of a list. Its slots hold wrappers, which keep its nodes from being freed.
struct List {
    /// `None` for a list that never changes.
    find: Option<Find>,
    /// With the version of the tree that they were found in.
    found: RefCell<(Option<u64>, Rc<[NodeId]>)>,
}

/// A `NodeList` that never changes.
pub(crate) fn fixed<'js>(ctx: &Ctx<'js>, nodes: Vec<NodeId>) -> Result<Value<'js>> {
    let nodes: Rc<[NodeId]> = nodes.into();
    let list = NODE_LIST.create(ctx, Rc::new(List { find: None, found: RefCell::new((None, nodes.clone())) }))?;
    for (slot, &node) in nodes.iter().enumerate().rev() {
        list.set_slot(slot, wrap(ctx, node)?);
    }
    Ok(list.into_value())
}

/// A live list of nodes that can be reached from the one that `call` is on.
pub(crate) fn live<'js>(
    call: &Call<'js>,
    interface: &'static Interface,
    find: impl Fn(&Dom, NodeId) -> Vec<NodeId> + 'static,
) -> Result<Instance<'js>> {
    let root = holder(call)?;
    create(call, interface, Box::new(move |dom| find(dom, root)))
}

/// The node that `call` is on, or whose live list it is on.
pub(crate) fn holder(call: &Call<'_>) -> Result<NodeId> {
    let host = call.host()?;
    host.payload::<List>().and_then(|_| super::node_of(&host.slot(0))).map_or_else(|| this(call), Ok)
}

fn create<'js>(call: &Call<'js>, interface: &'static Interface, find: Find) -> Result<Instance<'js>> {
    let list = interface.create(call.ctx(), Rc::new(List { find: Some(find), found: RefCell::default() }))?;
    list.set_slot(0, wrap(call.ctx(), holder(call)?)?);
    Ok(list)
}

/// As [`live`], for a getter that always gives the same object.
pub(crate) fn own<'js>(
    call: &Call<'js>,
    interface: &'static Interface,
    name: &str,
    find: fn(&Dom, NodeId) -> Vec<NodeId>,
) -> Result<Value<'js>> {
    same_object(&call.host()?, name, || live(call, interface, find))
}

/// A live list of the descendant elements that pass a test.
pub(crate) fn descendants<'js>(
    call: &Call<'js>,
    interface: &'static Interface,
    test: impl Fn(&Dom, NodeId) -> bool + 'static,
) -> Result<Value<'js>> {
    let find = move |dom: &Dom, root| dom.descendant_elements(root).filter(|&node| test(dom, node)).collect();
    live(call, interface, find).map(Into::into)
}

/// What the list that `call` is on holds now.
pub(crate) fn nodes(call: &Call<'_>) -> Result<Rc<[NodeId]>> {
    let (list, agent) = (call.this_as::<List>()?, Agent::of(call.ctx()));
    let (dom, mut found) = (agent.dom(), list.found.borrow_mut());
    if let Some(find) = list.find.as_ref().filter(|_| found.0 != Some(dom.version())) {
        *found = (Some(dom.version()), find(&dom).into());
    }
    Ok(found.1.clone())
}

fn named(call: &Call<'_>) -> Result<Option<NodeId>> {
    let (name, nodes, agent) = (call.string(0)?, nodes(call)?, Agent::of(call.ctx()));
    let with = |attribute| nodes.iter().copied().find(|&node| agent.dom().attribute(node, attribute) == Some(&name));
    Ok(with("id").or_else(|| with("name")).filter(|_| !name.is_empty()))
}

pub(crate) fn get<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let node = match call.arg(0).as_int() {
        Some(index) => nodes(call)?.get(index as usize).copied(),
        None => named(call)?,
    };
    node.map_or_else(|| call.undefined(), |node| node.output(call.ctx()))
}

fn indices<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    (0..nodes(call)?.len()).collect::<Vec<_>>().into_js(call.ctx())
}

/// For [`Interface::finish`]: lets `for…of` go over an interface that has `length` and indices.
pub(crate) fn spreadable<'js>(ctx: &Ctx<'js>, prototype: &Object<'js>) -> Result<()> {
    let values: Value = original(ctx, "Array.prototype.values")?;
    prototype.prop(PredefinedAtom::SymbolIterator, Property::from(values).writable().configurable())
}

/// As [`spreadable`], with `forEach` and its kin too.
pub(crate) fn iterable<'js>(ctx: &Ctx<'js>, prototype: &Object<'js>) -> Result<()> {
    for name in ["entries", "keys", "values", "forEach"] {
        define(prototype, name, original(ctx, &format!("Array.prototype.{name}"))?, Attributes::PLAIN)?;
    }
    spreadable(ctx, prototype)
}

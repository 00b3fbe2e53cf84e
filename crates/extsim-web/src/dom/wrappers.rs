//! The object that stands for a node in a world.

use super::{Agent, attr, character_data, document, elements, shadow};
use crate::scope::Scope;
use extsim_dom::{Data, Dom, NodeId};
use extsim_package::World;
use extsim_realm::{Host as Instance, Interface, Kept};
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

// Slot 0 has the listeners, as on any event target.
/// Links a wrapper to the others of its tree while garbage is collected.
pub(super) const GROUP_SLOT: usize = 1;
const SAME_OBJECTS_SLOT: usize = 2;

/// For each world, by node. A wrapper is kept from its first use until its tree is freed or its realm closes.
#[derive(Default)]
pub(super) struct Wrappers(RefCell<BTreeMap<World, Vec<Option<Kept>>>>);

impl Wrappers {
    /// Those that have touched any node.
    pub fn worlds(&self) -> Vec<World> {
        self.0.borrow().keys().copied().collect()
    }

    pub fn get<'js>(&self, ctx: &Ctx<'js>, world: World, node: NodeId) -> Option<Instance<'js>> {
        let kept = self.0.borrow().get(&world)?.get(node.index())?.clone()?;
        Instance::of(&kept.value(ctx).inspect_err(|_| drop(ctx.catch())).ok()?)
    }

    pub fn set(&self, world: World, node: NodeId, wrapper: Option<&Instance<'_>>) {
        let kept = wrapper.map(|wrapper| Kept::new(wrapper.object().ctx(), wrapper.clone()));
        let mut tables = self.0.borrow_mut();
        let table = tables.entry(world).or_default();
        if table.len() <= node.index() {
            table.resize(node.index() + 1, None);
        }
        table[node.index()] = kept;
    }
}

impl Agent {
    /// The wrappers that a node has so far. Only these can have listeners.
    pub fn wrappers_of<'js>(&self, ctx: &Ctx<'js>, node: NodeId) -> Vec<(World, Instance<'js>)> {
        self.wrappers
            .worlds()
            .into_iter()
            .filter_map(|world| Some((world, self.wrappers.get(ctx, world, node)?)))
            .collect()
    }
}

fn interface_of(dom: &Dom, node: NodeId) -> &'static Interface {
    match dom.data(node) {
        Data::Attr { .. } => &attr::ATTR,
        Data::CData(_) => &character_data::CDATA_SECTION,
        Data::Comment(_) => &character_data::COMMENT,
        Data::Doctype { .. } => &document::DOCUMENT_TYPE,
        Data::Document(it) if it.is_html() => &document::HTML_DOCUMENT,
        Data::Document(_) => &document::XML_DOCUMENT,
        Data::Element(element) => elements::interface_of(element),
        Data::Fragment { .. } => &shadow::DOCUMENT_FRAGMENT,
        Data::Instruction { .. } => &character_data::PROCESSING_INSTRUCTION,
        Data::ShadowRoot { .. } => &shadow::SHADOW_ROOT,
        Data::Text(_) => &character_data::TEXT,
    }
}

/// A node's wrapper in the world of `ctx`. A new one gets its prototype from the frame that shows the node.
pub(crate) fn wrap<'js>(ctx: &Ctx<'js>, node: NodeId) -> Result<Instance<'js>> {
    let (agent, world) = (Agent::of(ctx), Scope::of(ctx).world());
    if let Some(wrapper) = agent.wrappers.get(ctx, world, node) {
        return Ok(wrapper);
    }
    let home = agent.page_of(node).and_then(|page| page.existing_world(world)?.realm().ctx(ctx));
    let interface = interface_of(&agent.dom(), node);
    let wrapper = interface.create(home.as_ref().unwrap_or(ctx), Rc::new(node))?;
    agent.wrappers.set(world, node, Some(&wrapper));
    Ok(wrapper)
}

/// In a constructor, makes the new object the wrapper of a new node.
pub(crate) fn construct<'js>(call: &extsim_realm::Call<'js>, node: NodeId) -> Result<Value<'js>> {
    let wrapper = call.construct_host(Rc::new(node))?;
    Agent::of(call.ctx()).wrappers.set(Scope::of(call.ctx()).world(), node, Some(&wrapper));
    Ok(wrapper.into_value())
}

pub(crate) fn node_of(value: &Value<'_>) -> Option<NodeId> {
    Instance::of(value)?.payload().map(|node| *node)
}

/// What a getter such as `classList` gives: the same object each time, made on first use.
pub(crate) fn same_object<'js>(
    wrapper: &Instance<'js>,
    name: &str,
    make: impl FnOnce() -> Result<Instance<'js>>,
) -> Result<Value<'js>> {
    let made = match wrapper.slot(SAME_OBJECTS_SLOT).into_object() {
        Some(made) => made,
        None => {
            let made = Object::new(wrapper.object().ctx().clone())?;
            made.set_prototype(None)?;
            wrapper.set_slot(SAME_OBJECTS_SLOT, made.clone());
            made
        }
    };
    if !made.contains_key(name)? {
        made.set(name, make()?)?;
    }
    made.get(name)
}

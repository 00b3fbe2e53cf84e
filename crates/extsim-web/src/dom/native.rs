//! What every member of a node's interface needs: the tree, its arguments and its result.

use super::{Agent, NODE, node_of, react, wrap};
use crate::exception::dom_exception;
use extsim_dom::{Dom, DomError, NodeId};
use extsim_realm::{Call, Host as Instance, Interface, charge};
use rquickjs::{Ctx, Error, IntoJs, Result, Value};

/// What a new node costs a task, since one call can make any number of them.
const STEPS_PER_NODE: u64 = 40;

/// A result that a script can be given.
pub(crate) trait Output {
    fn output<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>>;
}

macro_rules! plain_outputs {
    ($($kind:ty),*) => {$(
        impl Output for $kind {
            fn output<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
                self.into_js(ctx)
            }
        }
    )*};
}

plain_outputs!((), bool, u8, i32, u32, usize, f64, String, &'static str);

impl Output for NodeId {
    fn output<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        wrap(ctx, self).map(Into::into)
    }
}

/// `None` is `null`.
impl<T: Output> Output for Option<T> {
    fn output<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        self.map_or_else(|| Ok(Value::new_null(ctx.clone())), |value| value.output(ctx))
    }
}

impl<T: Output> Output for Vec<T> {
    fn output<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        self.into_iter().map(|item| item.output(ctx)).collect::<Result<Vec<_>>>()?.into_js(ctx)
    }
}

/// The node that a member was called on, or that it is a [`Part`] of.
pub(crate) fn this(call: &Call<'_>) -> Result<NodeId> {
    let host = call.host()?;
    host.payload::<Part>().map_or_else(|| call.this_as::<NodeId>().map(|node| *node), |part| Ok(part.node))
}

/// The payload of an object that is a view of one node, such as its `dataset`. Slot 0 has the node's wrapper.
pub(crate) struct Part {
    pub node: NodeId,
    /// The name of the attribute that it shows, if it shows one.
    pub attribute: &'static str,
}

/// A getter for a [`Part`] of the node that it is called on.
pub(crate) fn part<'js>(
    call: &Call<'js>,
    interface: &'static Interface,
    attribute: &'static str,
) -> Result<Value<'js>> {
    part_of(&call.host()?, interface, attribute)
}

pub(crate) fn part_of<'js>(
    wrapper: &Instance<'js>,
    interface: &'static Interface,
    attribute: &'static str,
) -> Result<Value<'js>> {
    let node = node_of(wrapper.object()).expect("it is a node's wrapper");
    super::wrappers::same_object(wrapper, &format!("{} {attribute}", interface.name()), || {
        let part = interface.create(wrapper.object().ctx(), std::rc::Rc::new(Part { node, attribute }))?;
        part.set_slot(0, wrapper.clone());
        Ok(part)
    })
}

/// Answers from the tree and the node that the member was called on.
pub(crate) fn read<'js, T: Output>(call: &Call<'js>, answer: impl FnOnce(&Dom, NodeId) -> T) -> Result<Value<'js>> {
    let result = answer(&Agent::of(call.ctx()).dom(), this(call)?);
    result.output(call.ctx())
}

/// Changes the tree, or reads it in a way that can fail, and then acts on the changes.
pub(crate) fn write<'js, T: Output>(
    call: &Call<'js>,
    change: impl FnOnce(&mut Dom, NodeId) -> extsim_dom::Result<T>,
) -> Result<Value<'js>> {
    let node = this(call)?;
    mutate(call, |dom| change(dom, node))?.output(call.ctx())
}

/// As [`write`], for a change that cannot fail and gives nothing.
pub(crate) fn update<'js>(call: &Call<'js>, change: impl FnOnce(&mut Dom, NodeId)) -> Result<Value<'js>> {
    write(call, |dom, node| {
        change(dom, node);
        Ok(())
    })
}

/// As [`write`], for a caller that is no node's member or has more to do.
pub(crate) fn mutate<T>(call: &Call<'_>, change: impl FnOnce(&mut Dom) -> extsim_dom::Result<T>) -> Result<T> {
    let agent = Agent::of(call.ctx());
    let before = agent.dom().node_count();
    let result = change(&mut agent.dom_mut());
    let created = agent.dom().node_count() - before;
    charge(call.ctx(), created as u64 * STEPS_PER_NODE)?;
    react(call.ctx())?;
    result.map_err(|error| throw(call, error))
}

pub(crate) fn throw(call: &Call<'_>, DomError { name, message }: DomError) -> Error {
    dom_exception(call.ctx(), name, &call.failed(&message))
}

/// An argument that must be a node with this interface.
pub(crate) fn typed_arg(call: &Call<'_>, index: usize, interface: &'static Interface) -> Result<NodeId> {
    Ok(node_of(call.instance(index, interface)?.object()).expect("it is a node's wrapper"))
}

pub(crate) fn node_arg(call: &Call<'_>, index: usize) -> Result<NodeId> {
    typed_arg(call, index, &NODE)
}

fn is_nothing(call: &Call<'_>, index: usize) -> bool {
    call.optional(index).is_none_or(Value::is_null)
}

/// A `Node?`.
pub(crate) fn nullable_node_arg(call: &Call<'_>, index: usize) -> Result<Option<NodeId>> {
    (!is_nothing(call, index)).then(|| node_arg(call, index)).transpose()
}

/// A `DOMString?`.
pub(crate) fn nullable_string(call: &Call<'_>, index: usize) -> Result<Option<String>> {
    (!is_nothing(call, index)).then(|| call.string(index)).transpose()
}

/// A `DOMString` for which `null` is the empty string.
pub(crate) fn string_or_empty(call: &Call<'_>, index: usize) -> Result<String> {
    if call.arg(index).is_null() { Ok(String::new()) } else { call.string(index) }
}

/// An `unsigned long`.
pub(crate) fn unsigned(call: &Call<'_>, index: usize) -> Result<usize> {
    Ok(call.int32(index)? as u32 as usize)
}

//! `HTMLSlotElement`.

use super::element::{reflect, set_reflected};
use super::elements::HTML_ELEMENT;
use super::read;
use crate::idl::Arg;
use crate::surface;
use extsim_dom::{Dom, NodeId};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

pub static HTML_SLOT_ELEMENT: Interface = Interface::new("HTMLSlotElement")
    .parent(&HTML_ELEMENT)
    .constructor(0, super::custom::construct)
    .members(&[
        Member::accessor("name", |call| reflect(call, "name"), |call| set_reflected(call, "name")),
        Member::method("assignedElements", 0, |call| assigned(call, Dom::is_element)),
        Member::method("assignedNodes", 0, |call| {
            assigned(call, |dom, it| dom.is_element(it) || dom.text(it).is_some())
        }),
    ])
    .finish(surface::complete);

fn assigned<'js>(call: &Call<'js>, test: fn(&Dom, NodeId) -> bool) -> Result<Value<'js>> {
    let flattens = Arg::of(call, 0).dictionary("AssignedNodesOptions")?.flag("flatten")?;
    read(call, |dom, slot| {
        let nodes = if flattens { flattened(dom, slot) } else { dom.assigned_nodes(slot) };
        nodes.into_iter().filter(|&node| test(dom, node)).collect::<Vec<_>>()
    })
}

/// What a slot shows, with each slot among that replaced by what it shows.
fn flattened(dom: &Dom, slot: NodeId) -> Vec<NodeId> {
    let is_working_slot = |node| dom.html_name(node) == "slot" && dom.host(dom.root(node)).is_some();
    let (mut pending, mut shown) = (Vec::from_iter(is_working_slot(slot).then_some(slot)), Vec::new());
    while let Some(node) = pending.pop() {
        if is_working_slot(node) { pending.extend(dom.flat_children(node).into_iter().rev()) } else { shown.push(node) }
    }
    shown
}

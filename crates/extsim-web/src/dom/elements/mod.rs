//! Which interface each element has.

mod common;
mod controls;
pub(crate) mod factories;
mod form;
mod html;
mod image;
mod layers;
mod media;
pub(crate) mod reflect;
mod select;
mod svg;
mod table;

pub(crate) use common::{HTML_ELEMENT, OF_DOCUMENT, OF_ELEMENT};
pub(crate) use form::form_data;
pub(super) use image::load_images;
pub(super) use layers::toggle_details;

use super::element::ELEMENT;
use crate::host::{TaskSource, queue_task};
use crate::surface;
use extsim_dom::{Element, NodeId, names, ns};
use extsim_realm::{Interface, Member};
use rquickjs::{Ctx, Result};
use std::collections::BTreeMap;
use std::sync::LazyLock;
use std::time::Duration;

/// Interfaces, each after the local names of its elements. One that is only a parent has none.
type Table = [(&'static str, &'static Interface)];

pub static HTML_CLASSES: &[&Interface] = &interfaces::<{ html::TABLE.len() }>(html::TABLE);
pub static SVG_CLASSES: &[&Interface] = &interfaces::<{ svg::TABLE.len() }>(svg::TABLE);
pub static CLASSES: &[&Interface] = &[
    &common::MATH_ML_ELEMENT,
    &form::CONTROLS,
    &form::RADIO_NODE_LIST,
    &form::VALIDITY_STATE,
    &select::OPTIONS,
    &svg::ANIMATED_STRING,
];

const fn interfaces<const COUNT: usize>(table: &Table) -> [&'static Interface; COUNT] {
    let (mut all, mut index) = ([&ELEMENT; COUNT], 0);
    while index < COUNT {
        all[index] = table[index].1;
        index += 1;
    }
    all
}

/// The interface of an HTML element.
pub(crate) const fn html(name: &'static str, members: &'static [Member]) -> Interface {
    Interface::new(name)
        .parent(&HTML_ELEMENT)
        .constructor(0, super::custom::construct)
        .members(members)
        .finish(surface::complete)
}

/// Queues a task about an element, which is kept until then.
fn later(ctx: &Ctx<'_>, element: NodeId, task: impl for<'js> FnOnce(&Ctx<'js>, NodeId) -> Result<()> + 'static) {
    let pin = super::Agent::of(ctx).dom_mut().pin(element);
    queue_task(ctx, TaskSource::Scope, Duration::ZERO, move |ctx| task(ctx, pin.node()));
}

type Index = BTreeMap<&'static str, &'static Interface>;

fn index(table: &Table) -> Index {
    table.iter().flat_map(|&(names, interface)| names.split_whitespace().map(move |name| (name, interface))).collect()
}

pub fn interface_of(element: &Element) -> &'static Interface {
    static HTML: LazyLock<Index> = LazyLock::new(|| index(html::TABLE));
    static SVG: LazyLock<Index> = LazyLock::new(|| index(svg::TABLE));
    let name = &*element.name.local;
    match element.name.ns {
        ns!(html) => match HTML.get(name) {
            Some(interface) => interface,
            None if names::is_custom_element(name) => &HTML_ELEMENT,
            None => &html::UNKNOWN,
        },
        ns!(svg) => SVG.get(name).copied().unwrap_or(&svg::SVG_ELEMENT),
        ns!(mathml) => &common::MATH_ML_ELEMENT,
        _ => &ELEMENT,
    }
}

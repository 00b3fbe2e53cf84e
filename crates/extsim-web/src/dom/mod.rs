//! The DOM, as scripts see it. The tree is `extsim-dom`'s; each world has wrappers of its own over it.
//!
//! A member is usually one line around [`read`] or [`write`]. Neither holds the tree while JavaScript runs: convert
//! the arguments first. After a write, [`react`] passes the tree's changes to the modules that act on them. A script
//! object that refers to a node keeps the node's wrapper in a slot, and Rust state keeps an `extsim_dom::Pin`.

mod agent;
mod animation;
mod attr;
mod character_data;
mod collect;
mod collections;
pub(crate) mod custom;
mod dataset;
mod document;
mod element;
pub(crate) mod elements;
mod implementation;
mod legacy;
mod markup;
mod mixins;
mod mutations;
pub(crate) mod native;
mod node;
mod range;
mod selection;
mod shadow;
mod slot;
mod token_list;
mod traversal;
mod wrappers;
mod xpath;

pub(crate) use agent::Agent;
pub(crate) use collections::spreadable;
pub(crate) use element::ELEMENT;
pub(crate) use native::{read, this, update, write};
pub(crate) use node::NODE;
pub(crate) use selection::{get_selection, select_range, selected_range, selected_text};
pub(crate) use wrappers::{node_of, same_object, wrap};

use extsim_dom::Change;
use extsim_realm::Interface;
use rquickjs::{Ctx, Result};

/// The interfaces that a window has, one list for each module.
#[rustfmt::skip]
pub(crate) static CLASSES: &[&[&Interface]] = &[
    &[&NODE, &element::ELEMENT, &dataset::DOM_STRING_MAP, &token_list::DOM_TOKEN_LIST],
    &[&implementation::DOM_IMPLEMENTATION, &markup::DOM_PARSER, &markup::XML_SERIALIZER, &selection::SELECTION],
    &[&animation::ANIMATION],
    attr::CLASSES,
    character_data::CLASSES,
    collections::CLASSES,
    document::CLASSES,
    elements::CLASSES,
    elements::HTML_CLASSES,
    elements::SVG_CLASSES,
    &[&custom::REGISTRY],
    mutations::CLASSES,
    range::CLASSES,
    shadow::CLASSES,
    crate::event::CLASSES,
    &[&crate::interaction::USER_ACTIVATION],
    crate::fetch::XHR_CLASSES,
    crate::style::CLASSES,
    crate::style::RULE_CLASSES,
    traversal::CLASSES,
    xpath::CLASSES,
];

type Reaction = for<'js> fn(&Ctx<'js>, &[Change]) -> Result<()>;

/// What acts on changes to the tree, in order. Each may run scripts, which may change it again.
#[rustfmt::skip]
const REACTIONS: &[Reaction] = &[
    crate::event::handler_attributes_changed,
    mutations::react,
    crate::interaction::focus_follows_changes,
    crate::style::react,
    crate::page::scripts::react,
    crate::page::frames::react,
    custom::react,
    elements::load_images,
    elements::toggle_details,
];

/// Acts on the changes since the last call. `ctx` is the realm that made them.
pub(crate) fn react(ctx: &Ctx<'_>) -> Result<()> {
    let changes = Agent::of(ctx).dom_mut().take_changes();
    REACTIONS.iter().filter(|_| !changes.is_empty()).try_for_each(|reaction| reaction(ctx, &changes))
}

//! Style as scripts see it: the CSSOM, geometry, and what runs at each frame. The rules are in `extsim_dom::style`.

mod declaration;
mod fonts;
mod frame;
mod geometry;
mod loading;
mod observers;
mod rect;
mod rules;
mod sheets;
mod window;

pub(crate) use declaration::OF_STYLED;
pub(crate) use geometry::{OF_DOCUMENT, OF_ELEMENT, OF_HTML_ELEMENT, OF_RANGE, OF_ROOT};
pub(crate) use loading::react;
pub(crate) use rules::CLASSES as RULE_CLASSES;
pub(crate) use sheets::{OF_ROOT as SHEETS_OF_ROOT, SHEET_OF_OWNER};
pub(crate) use window::install;

use crate::dom::Agent;
use crate::page::Page;
use extsim_dom::NodeId;
use extsim_realm::{Call, Interface};
use rquickjs::{Ctx, Result, Value};

#[rustfmt::skip]
pub(crate) static CLASSES: &[&Interface] = &[
    &declaration::DECLARATION, &fonts::FONT_FACE_SET,
    &observers::INTERSECTION_OBSERVER, &observers::INTERSECTION_ENTRY, &observers::RESIZE_OBSERVER, &observers::RESIZE_ENTRY,
    &rect::READ_ONLY, &rect::RECT, &rect::LIST,
    &sheets::STYLE_SHEET, &sheets::SHEET, &sheets::SHEET_LIST, &sheets::RULE_LIST, &sheets::MEDIA_LIST,
    &window::MEDIA_QUERY_LIST, &window::SCREEN, &window::VISUAL_VIEWPORT,
];

fn document(ctx: &Ctx<'_>) -> NodeId {
    Page::of(ctx).expect("only a window has style").document()
}

/// Ends a member that has changed a sheet.
fn changed<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    Agent::of(call.ctx()).dom_mut().touch();
    frame::wake(call.ctx());
    call.undefined()
}

/// A list's `item`, from its indexed getter.
fn or_null<'js>(call: &Call<'js>, item: Result<Value<'js>>) -> Result<Value<'js>> {
    item.and_then(|it| if it.is_undefined() { call.null() } else { Ok(it) })
}

fn indices<'js>(call: &Call<'js>, length: usize) -> Result<Value<'js>> {
    call.returns((0..length).collect::<Vec<_>>())
}

/// A getter for what is kept in a slot.
fn slot<'js, const INDEX: usize>(call: &Call<'js>) -> Result<Value<'js>> {
    Ok(call.host()?.slot(INDEX))
}

/// An object whose getters read these slots.
fn record<'js>(ctx: &Ctx<'js>, interface: &'static Interface, slots: Vec<Value<'js>>) -> Result<Value<'js>> {
    let record = interface.create(ctx, std::rc::Rc::new(()))?;
    slots.into_iter().enumerate().for_each(|(index, value)| record.set_slot(index, value));
    Ok(record.into_value())
}

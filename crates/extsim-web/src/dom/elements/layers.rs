//! `<dialog>`, `<details>` and popovers.

use super::reflect::{flag, set_text, text};
use super::{html, later};
use crate::dom::native::mutate;
use crate::dom::{Agent, react, read, this, update};
use crate::event::{NewEvent, TOGGLE_EVENT};
use crate::interaction::focus;
use extsim_dom::{Change, Dom, Layer, NodeId, Pin};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Ctx, Result, Value};

#[derive(Default)]
struct State {
    return_value: String,
    focused_before: Option<Pin>,
    /// Whether it was open before the changes that `toggle` has yet to tell of, and whether it is now.
    untold: Option<(bool, bool)>,
}

pub static DETAILS: Interface = html("HTMLDetailsElement", &[text("name"), flag("open")]);

#[rustfmt::skip]
pub static DIALOG: Interface = html("HTMLDialogElement", &[
    flag("open"),
    Member::method("close", 0, close),
    Member::accessor("closedBy", |call| read(call, closed_by), set_text),
    Member::method("requestClose", 0, |call| {
        let is_open = Agent::of(call.ctx()).dom().has_attribute(this(call)?, "open");
        let goes_on = is_open && NewEvent::new("cancel").cancelable().fire(call.ctx(), this(call)?)?;
        if goes_on { close(call) } else { call.undefined() }
    }),
    Member::accessor(
        "returnValue",
        |call| read(call, |dom, it| dom.node_state::<State>(it).map(|it| it.return_value.clone()).unwrap_or_default()),
        |call| call.string(0).and_then(|text| update(call, |dom, it| dom.node_state_mut::<State>(it).return_value = text)),
    ),
    Member::method("show", 0, |call| show_dialog(call, Layer::None)),
    Member::method("showModal", 0, |call| show_dialog(call, Layer::Modal)),
]);

pub const POPOVER: &[Member] = &[
    Member::method("hidePopover", 0, |call| toggle_popover(call, Some(false)).and_then(|_| call.undefined())),
    Member::method("showPopover", 0, |call| toggle_popover(call, Some(true)).and_then(|_| call.undefined())),
    Member::method("togglePopover", 0, |call| {
        let force = match call.arg(0).as_object() {
            Some(options) => options.get("force")?,
            None => call.optional(0).map(|_| call.boolean(0)),
        };
        call.returns(toggle_popover(call, force)?)
    }),
];

fn closed_by(dom: &Dom, dialog: NodeId) -> &'static str {
    dom.keyword(dialog, "closedby").unwrap_or(if dom.layer(dialog) == Layer::Modal { "closerequest" } else { "none" })
}

fn toggle_event(kind: &str, was_open: bool, is_open: bool) -> NewEvent {
    let word = |is_open| if is_open { "open" } else { "closed" };
    NewEvent::of(&TOGGLE_EVENT, kind).with("oldState", word(was_open)).with("newState", word(is_open))
}

/// Changes that come together make one event.
fn queue_toggle(ctx: &Ctx<'_>, element: NodeId, is_open: bool) {
    let untold = |ctx: &Ctx<'_>, element, new| {
        std::mem::replace(&mut Agent::of(ctx).dom_mut().node_state_mut::<State>(element).untold, new)
    };
    let was_open = untold(ctx, element, None).map_or(!is_open, |earlier| earlier.0);
    untold(ctx, element, Some((was_open, is_open)));
    later(ctx, element, move |ctx, element| match untold(ctx, element, None) {
        Some((was_open, is_open)) => toggle_event("toggle", was_open, is_open).fire(ctx, element).map(drop),
        None => Ok(()),
    });
}

/// Opens or closes a dialog or a popover, and says whether its listeners allowed that.
fn switch(ctx: &Ctx<'_>, element: NodeId, is_open: bool, change: impl FnOnce(&mut Dom)) -> Result<bool> {
    let (agent, before) = (Agent::of(ctx), toggle_event("beforetoggle", !is_open, is_open));
    if !if is_open { before.cancelable() } else { before }.fire(ctx, element)? {
        return Ok(false);
    }
    let rivals = if is_open { agent.dom().popovers_displaced_by(element) } else { Vec::new() };
    for rival in rivals {
        hide(ctx, rival)?;
    }
    change(&mut agent.dom_mut());
    queue_toggle(ctx, element, is_open);
    react(ctx).map(|()| true)
}

fn first_to_focus(dom: &Dom, holder: NodeId) -> Option<NodeId> {
    let candidates = || dom.composed_subtree(holder).filter(|&it| dom.is_focusable(it));
    let marked = candidates().find(|&it| dom.has_attribute(it, "autofocus"));
    marked.or_else(|| (dom.html_name(holder) == "dialog").then(|| candidates().take(2).last())?)
}

fn focus_within(ctx: &Ctx<'_>, holder: NodeId) -> Result<()> {
    let target = first_to_focus(&Agent::of(ctx).dom(), holder);
    target.map_or(Ok(()), |target| focus(ctx, target))
}

fn show_dialog<'js>(call: &Call<'js>, layer: Layer) -> Result<Value<'js>> {
    let dialog = this(call)?;
    let show = |dom: &mut Dom| {
        dom.node_state_mut::<State>(dialog).focused_before = dom.attention(dialog).focused.map(|it| dom.pin(it));
        dom.set_attribute(dialog, "open", Some(""));
        dom.set_layer(dialog, layer);
    };
    if mutate(call, |dom| dom.check_dialog(dialog, layer))? && switch(call.ctx(), dialog, true, show)? {
        focus_within(call.ctx(), dialog)?;
    }
    call.undefined()
}

fn close<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    close_dialog(call.ctx(), this(call)?, call.optional_string(0)?).and_then(|()| call.undefined())
}

fn hide(ctx: &Ctx<'_>, popover: NodeId) -> Result<bool> {
    switch(ctx, popover, false, |dom| dom.set_layer(popover, Layer::None))
}

pub fn close_dialog(ctx: &Ctx<'_>, dialog: NodeId, result: Option<String>) -> Result<()> {
    if !Agent::of(ctx).dom().has_attribute(dialog, "open") {
        return Ok(());
    }
    let mut focused_before = None;
    switch(ctx, dialog, false, |dom| {
        dom.set_attribute(dialog, "open", None);
        let state = dom.node_state_mut::<State>(dialog);
        focused_before = state.focused_before.take();
        result.into_iter().for_each(|result| state.return_value = result);
    })?;
    later(ctx, dialog, |ctx, dialog| NewEvent::new("close").fire(ctx, dialog).map(drop));
    focused_before.map_or(Ok(()), |it| focus(ctx, it.node()))
}

/// Says whether it ends up open.
fn toggle_popover(call: &Call<'_>, force: Option<bool>) -> Result<bool> {
    let (ctx, popover) = (call.ctx(), this(call)?);
    let is_open = || Agent::of(ctx).dom().layer(popover) == Layer::Popover;
    let is_wanted = force.unwrap_or(!is_open());
    let change = |dom: &mut Dom| dom.set_layer(popover, if is_wanted { Layer::Popover } else { Layer::None });
    if mutate(call, |dom| dom.check_popover(popover, is_wanted))?
        && switch(ctx, popover, is_wanted, change)?
        && is_wanted
    {
        focus_within(ctx, popover)?;
    }
    Ok(is_open())
}

pub fn toggle_details(ctx: &Ctx<'_>, changes: &[Change]) -> Result<()> {
    for change in changes {
        if let Change::Attribute { element, name, old, new } = change
            && &*name.local == "open"
            && old.is_some() != new.is_some()
            && Agent::of(ctx).dom().html_name(*element) == "details"
        {
            queue_toggle(ctx, *element, new.is_some());
        }
    }
    Ok(())
}

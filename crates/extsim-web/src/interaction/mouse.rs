//! The events of the user's mouse.

use super::focus::move_focus;
use super::user_activation::activate;
use crate::dom::{Agent, read, this};
use crate::event::{MOUSE_EVENT, NewEvent, POINTER_EVENT};
use crate::exception::dom_exception;
use crate::page::Page;
use extsim_dom::NodeId;
use extsim_realm::{Call, Member};
use rquickjs::{Ctx, Result, Value};

const POINTER_ID: i32 = 1;

pub const POINTER_CAPTURE: &[Member] = &[
    Member::method("hasPointerCapture", 1, |call| {
        let is_mouse = call.int32(0)? == POINTER_ID;
        read(call, |dom, element| is_mouse && dom.attention(element).capturing == Some(element))
    }),
    Member::method("releasePointerCapture", 1, |call| capture(call, false)),
    Member::method("setPointerCapture", 1, |call| capture(call, true)),
];

fn capture<'js>(call: &Call<'js>, wants_it: bool) -> Result<Value<'js>> {
    if call.int32(0)? != POINTER_ID {
        let message = call.failed("No active pointer with the given id is found.");
        return Err(dom_exception(call.ctx(), "NotFoundError", &message));
    }
    let (agent, element) = (Agent::of(call.ctx()), this(call)?);
    let mut dom = agent.dom_mut();
    let can_have_it = wants_it && dom.is_connected(element) && dom.attention(element).pressed.is_some();
    let capturing = &mut dom.attention_mut(element).capturing;
    *capturing = if can_have_it { Some(element) } else { capturing.filter(|&it| it != element) };
    call.undefined()
}

/// The mouse, over one element.
pub struct Mouse<'a, 'js> {
    pub ctx: &'a Ctx<'js>,
    pub page: &'a Page,
    pub element: NodeId,
}

impl Mouse<'_, '_> {
    fn event(&self, kind: &str) -> NewEvent {
        let is_move = !(kind.ends_with("down") || kind.ends_with("up") || kind.ends_with("click"));
        let event = if kind.starts_with("mouse") || kind == "dblclick" {
            NewEvent::of(&MOUSE_EVENT, kind)
        } else {
            NewEvent::of(&POINTER_EVENT, kind)
                .with("pointerId", POINTER_ID)
                .with("pointerType", "mouse")
                .with("isPrimary", kind != "click")
                .with("button", -i32::from(is_move))
        };
        let event = event.with("view", self.page).with("which", i32::from(!is_move));
        let event = event.with("buttons", i32::from(kind.ends_with("down")));
        if kind.ends_with("enter") || kind.ends_with("leave") { event } else { event.bubbles().cancelable().composed() }
    }

    /// The elements around `node`, innermost first.
    fn around(&self, node: Option<NodeId>) -> Vec<NodeId> {
        let dom = self.page.agent().dom();
        node.into_iter().flat_map(|node| dom.flat_lineage(node)).filter(|&it| dom.is_element(it)).collect()
    }

    pub fn arrive(&self) -> Result<()> {
        let new = Some(self.element);
        let old = std::mem::replace(&mut self.page.agent().dom_mut().attention_mut(self.element).hovered, new);
        let (before, after) = (self.around(old), self.around(new));
        let left = before.iter().filter(|it| !after.contains(it)).map(|&it| ("leave", it, new));
        let entered = after.iter().rev().filter(|it| !before.contains(it)).map(|&it| ("enter", it, old));
        let out = old.map(|old| ("out", old, new)).into_iter();
        let crossings: Vec<_> = out.chain(left).chain([("over", self.element, old)]).chain(entered).collect();
        for device in ["pointer", "mouse"].into_iter().filter(|_| old != new) {
            for &(kind, target, other) in &crossings {
                self.event(&format!("{device}{kind}")).with("relatedTarget", other).fire(self.ctx, target)?;
            }
        }
        ["pointermove", "mousemove"]
            .into_iter()
            .try_for_each(|it| self.event(it).fire(self.ctx, self.element).map(drop))
    }

    /// Presses and releases the main button, for the `count`th time in a row.
    pub fn click(&self, count: i32) -> Result<()> {
        let (ctx, agent, document) = (self.ctx, self.page.agent(), self.page.document());
        activate(ctx, self.page);
        {
            let mut dom = agent.dom_mut();
            let attention = dom.attention_mut(document);
            (attention.pressed, attention.uses_mouse) = (Some(self.element), true);
        }
        // Cancelling `pointerdown` holds back the mouse's own events, but not the click.
        let has_mouse_events = self.event("pointerdown").fire(ctx, self.element)?;
        if !has_mouse_events || self.event("mousedown").with("detail", count).fire(ctx, self.under_pointer())? {
            let around = self.around(Some(self.under_pointer()));
            let not_labels = around.into_iter().filter(|&it| agent.dom().control_of_label(it).is_none());
            let target = { not_labels }.find_map(|it| agent.dom().focus_target(it));
            move_focus(ctx, self.page, target)?;
        }
        let captor = agent.dom().attention(document).capturing;
        let tell_captor = |kind| captor.map_or(Ok(true), |captor| self.event(kind).fire(ctx, captor));
        tell_captor("gotpointercapture")?;
        let pressed = agent.dom_mut().attention_mut(document).pressed.take();
        let target = captor.unwrap_or_else(|| self.under_pointer());
        self.event("pointerup").fire(ctx, target)?;
        if has_mouse_events {
            self.event("mouseup").with("detail", count).fire(ctx, target)?;
        }
        agent.dom_mut().attention_mut(document).capturing = None;
        tell_captor("lostpointercapture")?;
        for kind in ["click", "dblclick"].into_iter().take(count as usize) {
            if pressed.is_some() && agent.dom().is_connected(target) {
                self.event(kind).with("detail", count).fire(ctx, target)?;
            }
        }
        Ok(())
    }

    /// The element, or its nearest ancestor once a listener has removed it.
    fn under_pointer(&self) -> NodeId {
        self.page.agent().dom().attention(self.page.document()).hovered.unwrap_or(self.element)
    }
}

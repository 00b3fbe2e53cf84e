//! What a window and its document have because they are in a frame.

use super::Page;
use crate::dom::{self, Agent, this, wrap};
use crate::event::{self, EVENT, EVENT_TARGET, Init, dispatch_along};
use crate::{location, surface};
use extsim_realm::{Call, Host as Instance, Interface, Member, realm_id};
use rquickjs::{Ctx, Result};

pub static WINDOW: Interface = Interface::new("Window").parent(&EVENT_TARGET).finish(surface::complete_global);

pub const OF_DOCUMENT: &[Member] = &[
    Member::getter("defaultView", |call| {
        page(call)?.map_or_else(|| call.null(), |_| call.returns(call.ctx().globals()))
    }),
    Member::getter("hidden", |call| call.returns(!is_visible(call)?)),
    location::ATTRIBUTE,
    Member::getter("readyState", |call| call.returns(page(call)?.map_or("complete", |page| page.0.ready_state.get()))),
    Member::getter("visibilityState", |call| call.returns(if is_visible(call)? { "visible" } else { "hidden" })),
];

/// The page that shows the document that `call` is on.
fn page(call: &Call<'_>) -> Result<Option<Page>> {
    Ok(Agent::of(call.ctx()).page_of(this(call)?))
}

fn is_visible(call: &Call<'_>) -> Result<bool> {
    Ok(page(call)?.is_some_and(|page| page.0.visible.get()))
}

pub fn note_listener(target: &Instance<'_>, kind: &str) {
    let ctx = target.object().ctx();
    if let Some(page) = Page::of(ctx).filter(|_| target.is(&dom::NODE) || target.is(&WINDOW)) {
        page.0.listening.borrow_mut().entry(kind.into()).or_default().insert(realm_id(ctx));
    }
}

/// The targets that a script's event passes. One that another world would hear is refused, so that it is not lost.
pub fn event_path<'js>(target: &Instance<'js>, kind: &str) -> Result<Vec<Instance<'js>>> {
    let ctx = target.object().ctx();
    let is_heard_elsewhere = |page: Page| page.listening_for(kind).iter().any(|world| *world != realm_id(ctx));
    if (target.is(&dom::NODE) || target.is(&WINDOW)) && Page::of(ctx).is_some_and(is_heard_elsewhere) {
        return Err(crate::unsupported(ctx, "dispatchEvent to another world"));
    }
    let Some(node) = dom::node_of(target.object()) else { return Ok(vec![target.clone()]) };
    let agent = Agent::of(ctx);
    let lineage: Vec<_> = agent.dom().lineage(node).collect();
    let reaches_window = kind != "load" && agent.page_of(node).is_some_and(|it| lineage.last() == Some(&it.document()));
    let window = Instance::of(&ctx.globals()).filter(|_| reaches_window);
    lineage.into_iter().map(|node| wrap(ctx, node)).chain(window.map(Ok)).collect()
}

/// Fires one of the document's own events in this world.
pub fn fire(ctx: &Ctx<'_>, page: &Page, kind: &str) -> Result<()> {
    let path = [wrap(ctx, page.document())?, Instance::of(&ctx.globals()).expect("a window is a host object")];
    let bubbles = matches!(kind, "DOMContentLoaded" | "visibilitychange");
    let event = event::trusted(ctx, &EVENT, kind, Init { bubbles, ..Init::default() })?;
    dispatch_along(&path[0], if kind == "load" { &path[1..] } else { &path }, &event).map(drop)
}

//! What a window and its document have because they are in a frame.

use super::Page;
use super::frames::{self, caller, window_of};
use crate::dom::{Agent, this};
use crate::event::EVENT_TARGET;
use crate::surface;
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

pub static WINDOW: Interface = Interface::new("Window").parent(&EVENT_TARGET).finish(|ctx, prototype| {
    frames::add_named_properties(prototype).and_then(|()| surface::complete_global(ctx, prototype))
});

pub const OF_DOCUMENT: &[Member] = &[
    Member::getter("defaultView", |call| window_of(caller(call), page(call)?.map(|page| page.frame().clone()))),
    Member::getter("hidden", |call| call.returns(!is_visible(call)?)),
    frames::DOCUMENT_LOCATION,
    Member::getter("referrer", |call| call.returns(page(call)?.as_ref().map_or("", Page::referrer))),
    Member::getter("readyState", |call| call.returns(page(call)?.map_or("complete", |page| page.0.ready_state.get()))),
    Member::getter("visibilityState", visibility_state),
    Member::getter("webkitHidden", |call| call.returns(!is_visible(call)?)),
    Member::getter("webkitVisibilityState", visibility_state),
];

fn visibility_state<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(if is_visible(call)? { "visible" } else { "hidden" })
}

/// The page that shows the document that `call` is on.
fn page(call: &Call<'_>) -> Result<Option<Page>> {
    Ok(Agent::of(call.ctx()).page_of(this(call)?))
}

fn is_visible(call: &Call<'_>) -> Result<bool> {
    Ok(page(call)?.is_some_and(|page| page.is_visible()))
}

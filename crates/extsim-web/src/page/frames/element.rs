//! What an `<iframe>` knows of its frame.

use super::{Frame, caller, own_page, window_of};
use crate::dom::{Agent, this, wrap};
use extsim_realm::{Call, Member};
use rquickjs::{Result, Value};

pub const OF_FRAME_ELEMENT: &[Member] = &[
    Member::getter("contentDocument", content_document),
    Member::getter("contentWindow", |call| window_of(caller(call), content(call)?)),
];

fn content(call: &Call<'_>) -> Result<Option<Frame>> {
    let element = this(call)?;
    Ok(Agent::of(call.ctx()).page_of(element).and_then(|page| page.frame_of(element)))
}

fn content_document<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let Some(page) = content(call)?.and_then(|frame| frame.page()) else { return call.null() };
    if page.is_closed() || !own_page(call.ctx()).reach(&page) {
        return call.null();
    }
    // Its nodes have the prototypes of its own window.
    page.world(crate::Scope::of(call.ctx()).world());
    wrap(call.ctx(), page.document()).map(Into::into)
}

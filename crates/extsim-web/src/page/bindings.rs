//! What a window and its document have because they are in a frame.

use super::Page;
use super::frames::{self, caller, window_of};
use crate::browser::call_now;
use crate::dom::{Agent, this};
use crate::event::EVENT_TARGET;
use crate::{dom_exception, surface};
use extsim_browser::{Browser, Owner};
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};

pub static WINDOW: Interface = Interface::new("Window").parent(&EVENT_TARGET).finish(|ctx, prototype| {
    frames::add_named_properties(prototype).and_then(|()| surface::complete_global(ctx, prototype))
});

pub const OF_DOCUMENT: &[Member] = &[
    Member::accessor("cookie", cookie, set_cookie),
    Member::getter("defaultView", |call| window_of(caller(call), page(call)?.map(|page| page.frame().clone()))),
    Member::getter("hidden", |call| call.returns(!is_visible(call)?)),
    frames::DOCUMENT_LOCATION,
    Member::getter("referrer", |call| call.returns(page(call)?.as_ref().map_or("", Page::referrer))),
    Member::getter("readyState", |call| call.returns(page(call)?.map_or("complete", |page| page.0.ready_state.get()))),
    Member::getter("visibilityState", visibility_state),
    Member::getter("webkitHidden", |call| call.returns(!is_visible(call)?)),
    Member::getter("webkitVisibilityState", visibility_state),
];

fn cookie<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(use_cookies(call, Browser::document_cookie)?)
}

fn set_cookie<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let line = call.string(0)?;
    use_cookies(call, |browser, owner| browser.set_document_cookie(owner, &line))?;
    call.undefined()
}

/// A document that no frame shows has no cookies.
fn use_cookies<T: Default>(call: &Call<'_>, work: impl FnOnce(&mut Browser, Owner) -> Option<T>) -> Result<T> {
    let Some(page) = page(call)? else { return Ok(T::default()) };
    call_now(call.ctx(), "document.cookie", |browser, caller| work(browser, caller.owner))?.ok_or_else(|| {
        let detail = match page.url().scheme() {
            "data" => "Cookies are disabled inside 'data:' URLs.",
            "about" => "Access is denied for this document.",
            _ => "The document is sandboxed and lacks the 'allow-same-origin' flag.",
        };
        dom_exception(call.ctx(), "SecurityError", &call.failed(detail))
    })
}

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

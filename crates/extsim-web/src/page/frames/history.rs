//! A window's `history`. The list itself is the browser's.

use super::own_page;
use crate::clone::Serialized;
use crate::dom_exception;
use extsim_browser::net::parse_url;
use extsim_browser::protocol::DocumentReport;
use extsim_realm::{Call, Interface, Kept, Member, state};
use rquickjs::{Ctx, Result, Value};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use url::{Position, Url};

pub static HISTORY: Interface = Interface::new("History").members(&[
    Member::getter("length", |call| call.returns(own_page(call.ctx()).frame().top().0.position.get().length)),
    Member::accessor("scrollRestoration", scroll_restoration, set_scroll_restoration),
    Member::getter("state", |call| current_state(call.ctx())),
    Member::method("back", 0, |call| go(call, -1)),
    Member::method("forward", 0, |call| go(call, 1)),
    Member::method("go", 0, |call| go(call, call.int32(0)?)),
    Member::method("pushState", 2, |call| set_state(call, false)),
    Member::method("replaceState", 2, |call| set_state(call, true)),
]);

#[derive(Default)]
struct Seen {
    /// A state, and the copy of it that this realm has been given.
    state: RefCell<Option<(Rc<dyn Any>, Kept)>>,
    scrolls_manually: Cell<bool>,
}

pub(super) fn current_state<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    let stored = own_page(ctx).framed().state.borrow().clone();
    let Some((stored, value)) = stored.as_ref().and_then(|it| Some((it, it.downcast_ref::<Serialized>()?))) else {
        return Ok(Value::new_null(ctx.clone()));
    };
    let seen = state::<Seen>(ctx);
    if let Some((_, copy)) = seen.state.borrow().as_ref().filter(|(seen, _)| Rc::ptr_eq(seen, stored)) {
        return copy.value(ctx);
    }
    let copy = value.restore(ctx)?;
    seen.state.replace(Some((stored.clone(), Kept::new(ctx, copy.clone()))));
    Ok(copy)
}

fn scroll_restoration<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(if state::<Seen>(call.ctx()).scrolls_manually.get() { "manual" } else { "auto" })
}

fn set_scroll_restoration<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if let mode @ ("auto" | "manual") = &*call.string(0)? {
        state::<Seen>(call.ctx()).scrolls_manually.set(mode == "manual");
    }
    call.undefined()
}

fn go<'js>(call: &Call<'js>, offset: i32) -> Result<Value<'js>> {
    let page = own_page(call.ctx());
    if page.is_alone() {
        return Err(crate::unsupported(call.ctx(), "moving through the history of a page that is in no browser"));
    }
    page.embedder().inspect(|embedder| embedder.report(DocumentReport::Traverse(offset as isize)));
    call.undefined()
}

fn set_state<'js>(call: &Call<'js>, replaces: bool) -> Result<Value<'js>> {
    let text = call.optional(2).filter(|it| !it.is_null()).map(|_| call.string(2)).transpose()?;
    let state: Rc<dyn Any> = Rc::new(Serialized::new(call, &call.arg(0), &[])?);
    let page = own_page(call.ctx());
    let current = page.location();
    let url = match text.as_deref() {
        None | Some("") => Some(current.clone()),
        Some(text) => parse_url(text, Some(&page.base_url())),
    };
    let Some(url) = url.clone().filter(|url| can_rewrite(&current, url)) else {
        let (wanted, origin) = (url.map(String::from).or(text).unwrap_or_default(), page.origin());
        let detail = format!(
            "A history state object with URL '{wanted}' cannot be created in a document with origin '{origin}' and URL \
             '{current}'."
        );
        return Err(dom_exception(call.ctx(), "SecurityError", &call.failed(&detail)));
    };
    page.note_move(&url, Some(state.clone()), replaces, false);
    page.set_entry(url, Some(state));
    call.undefined()
}

fn can_rewrite(current: &Url, wanted: &Url) -> bool {
    let end = if current.has_host() { Position::BeforePath } else { Position::AfterQuery };
    current[..end] == wanted[..end]
}

//! One world's `window` and `document`.

use super::Page;
use crate::event::{self, EVENT, EVENT_TARGET, Init, dispatch_along};
use crate::scope::{Kind, Scope};
use crate::singleton::singleton;
use crate::unsupported::unsupported;
use crate::{location, surface};
use extsim_realm::{Call, Host as Instance, Interface, Member, realm_id};
use rquickjs::{Ctx, Result, Value};

pub static WINDOW: Interface = Interface::new("Window").parent(&EVENT_TARGET).finish(surface::complete_global);

pub static NODE: Interface = Interface::new("Node")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::getter("baseURI", |call| call.returns(page(call).base_url().as_str())),
        Member::getter("nodeName", |call| call.returns("#document")),
        Member::getter("nodeType", |call| call.returns(9)),
    ])
    .finish(surface::complete);

pub static DOCUMENT: Interface = Interface::new("Document")
    .parent(&NODE)
    .constructor(0, |call| Err(unsupported(call.ctx(), "new Document")))
    .members(&[
        Member::getter("URL", url),
        Member::getter("defaultView", |call| call.returns(call.ctx().globals())),
        Member::getter("documentURI", url),
        Member::getter("hidden", |call| call.returns(!page(call).0.visible.get())),
        location::ATTRIBUTE,
        Member::getter("readyState", |call| call.returns(page(call).0.ready_state.get())),
        Member::accessor("title", |call| call.returns(page(call).title()), set_title),
        Member::getter("visibilityState", |call| {
            call.returns(if page(call).0.visible.get() { "visible" } else { "hidden" })
        }),
    ])
    .finish(surface::complete);

pub static HTML_DOCUMENT: Interface = Interface::new("HTMLDocument").parent(&DOCUMENT);

fn page_of(ctx: &Ctx<'_>) -> Option<Page> {
    if let Kind::Window(page) = &Scope::of(ctx).kind { Some(page.clone()) } else { None }
}

fn page(call: &Call<'_>) -> Page {
    page_of(call.ctx()).expect("only a window has a document")
}

fn url<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(page(call).location().as_str())
}

fn set_title<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    page(call).0.title.replace(Some(call.string(0)?));
    call.undefined()
}

/// The page that `target` is the document or the window of.
fn shared_through(target: &Instance<'_>) -> Option<Page> {
    page_of(target.object().ctx()).filter(|_| target.is(&DOCUMENT) || target.is(&WINDOW))
}

pub fn note_listener(target: &Instance<'_>, kind: &str) {
    if let Some(page) = shared_through(target) {
        page.0.listening.borrow_mut().entry(kind.into()).or_default().insert(realm_id(target.object().ctx()));
    }
}

/// The targets that a script's event passes. One that another world would hear is refused, so that it is not lost.
pub fn event_path<'js>(target: &Instance<'js>, kind: &str) -> Result<Vec<Instance<'js>>> {
    let ctx = target.object().ctx();
    if shared_through(target).is_some_and(|page| page.listening_for(kind).iter().any(|world| *world != realm_id(ctx))) {
        return Err(unsupported(ctx, "dispatchEvent to another world"));
    }
    let window = Instance::of(&ctx.globals()).filter(|_| target.is(&DOCUMENT) && kind != "load");
    Ok([target.clone()].into_iter().chain(window).collect())
}

/// Fires one of the document's own events in this world.
pub fn fire(ctx: &Ctx<'_>, kind: &str) -> Result<()> {
    let instance = |value| Instance::of(&value).expect("it is a host object");
    let path = [singleton(ctx, &HTML_DOCUMENT)?, ctx.globals().into_value()].map(instance);
    let bubbles = matches!(kind, "DOMContentLoaded" | "visibilitychange");
    let event = event::trusted(ctx, &EVENT, kind, Init { bubbles, ..Init::default() })?;
    dispatch_along(&path[0], if kind == "load" { &path[1..] } else { &path }, &event).map(drop)
}

//! `navigator.clipboard`, and the commands of `document.execCommand` that copy, paste and type.

use super::editing::{Edit, edit, is_editable, select_all, selected_in_field};
use crate::browser::{ask, call_now};
use crate::dom::{Agent, selected_text, this};
use crate::event::{CLIPBOARD_EVENT, DATA_TRANSFER, EVENT_TARGET, NewEvent, Transferred};
use crate::{Page, dom_exception, host, surface, unsupported};
use extsim_browser::protocol::Role;
use extsim_browser::web::clipboard::Clipboard;
use extsim_dom::NodeId;
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::rc::Rc;

const FEATURE: &str = "the clipboard";

pub static CLIPBOARD: Interface = Interface::new("Clipboard")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::method("readText", 0, read_text).promise(),
        Member::method("writeText", 1, write_text).promise(),
    ])
    .finish(surface::complete);

pub const EXEC_COMMAND: &[Member] =
    &[Member::method("execCommand", 1, exec_command), Member::method("queryCommandSupported", 1, supports_command)];

fn may_write(ctx: &Ctx<'_>) -> Result<bool> {
    let has_gesture = Page::of(ctx).is_some_and(|page| page.has_user_activation(host(ctx).now()));
    call_now(ctx, FEATURE, |browser, caller| has_gesture || browser.may_write_clipboard(caller))
}

fn may_read(ctx: &Ctx<'_>) -> Result<bool> {
    call_now(ctx, FEATURE, |browser, caller| browser.may_read_clipboard(caller))
}

/// Nobody is there to grant what Chromium would ask the user for.
fn admit(call: &Call<'_>, access: &str, is_permitted: bool) -> Result<()> {
    let is_offscreen = call_now(call.ctx(), FEATURE, |browser, caller| browser.role(caller) == Role::Offscreen)?;
    let refuse = |detail: &str| Err(dom_exception(call.ctx(), "NotAllowedError", &call.failed(detail)));
    if is_offscreen || !Page::of(call.ctx()).is_some_and(|page| page.is_visible()) {
        return refuse("Document is not focused.");
    }
    if is_permitted { Ok(()) } else { refuse(&format!("{access} permission denied.")) }
}

fn read_text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    admit(call, "Read", may_read(call.ctx())?)?;
    ask(
        call.ctx(),
        "clipboard.readText",
        |browser, _| browser.clipboard().get(Clipboard::PLAIN),
        |ctx, text| text.into_js(ctx),
    )
}

fn write_text<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let contents = Clipboard::of_text(call.string(0)?);
    admit(call, "Write", may_write(call.ctx())?)?;
    ask(call.ctx(), "clipboard.writeText", |browser, _| *browser.clipboard() = contents, |ctx, ()| ().into_js(ctx))
}

fn exec_command<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, document, command) = (call.ctx(), this(call)?, call.string(0)?.to_ascii_lowercase());
    let agent = Agent::of(ctx);
    let target =
        agent.dom().attention(document).focused.or_else(|| agent.dom().active_element(document)).unwrap_or(document);
    let change = |change| {
        let can_change = is_editable(&agent.dom(), target);
        edit(ctx, target, change).map(|()| can_change)
    };
    call.returns(match &*command {
        "copy" | "cut" => may_write(ctx)? && copy(ctx, document, target, command == "cut").map(|()| true)?,
        "paste" => may_read(ctx)? && paste(ctx, target).map(|()| true)?,
        "delete" => change(Edit::DeleteBackward)?,
        "inserttext" => change(Edit::Insert(&call.optional_string(2)?.unwrap_or_default()))?,
        "selectall" => select_all(ctx, target).map(|()| true)?,
        _ => return Err(unsupported(ctx, &format!("document.execCommand(\"{command}\")"))),
    })
}

fn supports_command<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    match &*call.string(0)?.to_ascii_lowercase() {
        "copy" | "cut" | "delete" | "inserttext" | "selectall" => call.returns(true),
        "paste" => call.returns(may_read(call.ctx())?),
        command => Err(unsupported(call.ctx(), &format!("document.queryCommandSupported(\"{command}\")"))),
    }
}

/// Says whether it went uncancelled.
fn fire(ctx: &Ctx<'_>, target: NodeId, kind: &str, contents: Rc<Transferred>) -> Result<bool> {
    let event = NewEvent::of(&CLIPBOARD_EVENT, kind).bubbles().cancelable().composed();
    event
        .with_lazy("clipboardData", move |ctx| Ok(DATA_TRANSFER.create(ctx, contents.clone())?.into_value()))
        .fire(ctx, target)
}

fn copy(ctx: &Ctx<'_>, document: NodeId, target: NodeId, cuts: bool) -> Result<()> {
    let (agent, contents) = (Agent::of(ctx), Rc::new(Transferred::default()));
    let copied = if fire(ctx, target, if cuts { "cut" } else { "copy" }, contents.clone())? {
        let is_field = agent.dom().is_text_field(target);
        let text = if is_field { selected_in_field(ctx, target)? } else { selected_text(&agent.dom(), document) };
        if text.is_empty() {
            return Ok(());
        }
        if cuts {
            edit(ctx, target, Edit::DeleteBackward)?;
        }
        Clipboard::of_text(text)
    } else {
        contents.texts()
    };
    call_now(ctx, FEATURE, |browser, _| *browser.clipboard() = copied)
}

fn paste(ctx: &Ctx<'_>, target: NodeId) -> Result<()> {
    let contents = call_now(ctx, FEATURE, |browser, _| browser.clipboard().clone())?;
    let text = contents.get(Clipboard::PLAIN);
    let goes_on = fire(ctx, target, "paste", Rc::new(Transferred::of(contents)))?;
    if goes_on && !text.is_empty() { edit(ctx, target, Edit::Insert(&text)) } else { Ok(()) }
}

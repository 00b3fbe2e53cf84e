//! `click()`, and the default actions of a click.

use super::controls::{self, announce_choice};
use super::focus::focus;
use crate::browser::call_now;
use crate::dom::{self, Agent, node_of, this, wrap};
use crate::event::{COMMAND_EVENT, NewEvent, POINTER_EVENT};
use crate::page::Page;
use crate::page::frames::NewWindow;
use extsim_browser::frames::{Cause, Destination};
use extsim_browser::net::parse_url;
use extsim_dom::{Dom, NodeId};
use extsim_realm::Member;
use rquickjs::{Ctx, Result, Value};

pub const CLICK: Member = Member::method("click", 0, |call| {
    let (ctx, element) = (call.ctx(), this(call)?);
    let click = pointless_click(Agent::of(ctx).page_of(element).as_ref());
    simulate_click(ctx, element, click.trusted(false)).and_then(|()| call.undefined())
});

/// A click that no pointer made.
pub fn pointless_click(view: Option<&Page>) -> NewEvent {
    NewEvent::of(&POINTER_EVENT, "click").bubbles().cancelable().composed().with("pointerId", -1).with("view", view)
}

#[derive(Default)]
struct IsBeingClicked(bool);

pub fn simulate_click(ctx: &Ctx<'_>, element: NodeId, click: NewEvent) -> Result<()> {
    let agent = Agent::of(ctx);
    let mark = |value| std::mem::replace(&mut agent.dom_mut().node_state_mut::<IsBeingClicked>(element).0, value);
    let is_disabled = agent.dom().is_disabled_control(element);
    if is_disabled || mark(true) {
        return Ok(());
    }
    let result = click.fire(ctx, element);
    mark(false);
    result.map(drop)
}

/// A click whose listeners have yet to run.
pub struct Activation {
    /// The target, and the nodes that the click bubbles to.
    path: Vec<NodeId>,
    /// What a checkbox or a radio button was before the click, as the properties to set if it is cancelled.
    undo: Vec<(NodeId, &'static str, bool)>,
}

impl Activation {
    /// Listeners see a box already ticked.
    pub fn begin(ctx: &Ctx<'_>, path: Vec<NodeId>) -> Result<Activation> {
        let (agent, target, mut undo) = (Agent::of(ctx), path[0], Vec::<(_, _, bool)>::new());
        let [is_checkbox, is_radio] = ["checkbox", "radio"].map(|kind| agent.dom().is_input(target, &[kind]));
        if is_checkbox || is_radio {
            undo.push((target, "checked", controls::get(ctx, target, "checked")?));
        }
        if is_checkbox {
            undo.push((target, "indeterminate", controls::get(ctx, target, "indeterminate")?));
            controls::set(ctx, target, "indeterminate", false)?;
            controls::set(ctx, target, "checked", !undo[0].2)?;
        } else if is_radio {
            let namesakes = radios_named_like(&agent.dom(), target);
            for radio in namesakes {
                if controls::get(ctx, radio, "checked")? {
                    undo.push((radio, "checked", true));
                }
            }
            controls::set(ctx, target, "checked", true)?;
        }
        Ok(Activation { path, undo })
    }

    /// `click` is what a label passes on to its control.
    pub fn finish(self, ctx: &Ctx<'_>, is_cancelled: bool, click: &NewEvent) -> Result<()> {
        if is_cancelled {
            return self.undo.into_iter().try_for_each(|(node, name, value)| controls::set(ctx, node, name, value));
        }
        if let Some(&(input, _, was_checked)) = self.undo.first() {
            let has_changed = controls::get::<bool>(ctx, input, "checked")? != was_checked;
            let is_heard = has_changed && Agent::of(ctx).dom().is_connected(input);
            return if is_heard { announce_choice(ctx, input) } else { Ok(()) };
        }
        for depth in 0..self.path.len() {
            if act(ctx, self.path[depth], &self.path[..depth], click)? {
                break;
            }
        }
        Ok(())
    }
}

fn radios_named_like(dom: &Dom, radio: NodeId) -> Vec<NodeId> {
    let Some(name) = dom.attribute(radio, "name") else { return Vec::new() };
    let is_namesake = |&it: &NodeId| dom.is_input(it, &["radio"]) && dom.attribute(it, "name") == Some(name);
    dom.descendants(dom.root(radio)).filter(is_namesake).collect()
}

pub fn is_button(dom: &Dom, id: NodeId) -> bool {
    dom.html_name(id) == "button" || dom.is_input(id, &["button", "image", "reset", "submit"])
}

fn has_type(dom: &Dom, id: NodeId, kind: &str) -> bool {
    dom.attribute(id, "type").is_some_and(|own| own.eq_ignore_ascii_case(kind))
}

pub fn is_submit_button(dom: &Dom, id: NodeId) -> bool {
    let is_command = dom.has_attribute(id, "commandfor") && !has_type(dom, id, "submit");
    is_button(dom, id) && !has_type(dom, id, "button") && !has_type(dom, id, "reset") && !is_command
}

fn is_interactive(dom: &Dom, id: NodeId) -> bool {
    matches!(dom.html_name(id), "button" | "details" | "embed" | "iframe" | "input" | "label" | "select" | "textarea")
        || dom.link_address(id).is_some()
}

pub fn form_of(ctx: &Ctx<'_>, control: NodeId) -> Result<Option<NodeId>> {
    Ok(node_of(&controls::get::<Value>(ctx, control, "form")?))
}

/// Does what a click means to one node, which it reached through `inner`. Says whether that used the click up.
fn act(ctx: &Ctx<'_>, node: NodeId, inner: &[NodeId], click: &NewEvent) -> Result<bool> {
    let agent = Agent::of(ctx);
    let dom = agent.dom();
    let is_own = || !inner.iter().any(|&it| is_interactive(&dom, it));
    if dom.is_disabled_control(node) {
        return Ok(false);
    } else if is_button(&dom, node) {
        drop(dom);
        return press(ctx, node);
    } else if let Some(control) = dom.control_of_label(node).filter(|it| is_own() && !inner.contains(it)) {
        drop(dom);
        focus(ctx, control)?;
        simulate_click(ctx, control, click.clone())?;
    } else if let Some(details) = dom.details_of_summary(node).filter(|_| is_own()) {
        let open = (!dom.has_attribute(details, "open")).then_some("");
        drop(dom);
        agent.dom_mut().set_attribute(details, "open", open);
        dom::react(ctx)?;
    } else if dom.link_address(node).is_some() && dom.editing_host(node).is_none() {
        drop(dom);
        follow(ctx, node, click.flag("ctrlKey") || click.flag("metaKey") || click.flag("shiftKey"))?;
    } else {
        return Ok(false);
    }
    Ok(true)
}

fn press(ctx: &Ctx<'_>, button: NodeId) -> Result<bool> {
    let agent = Agent::of(ctx);
    let dom = agent.dom();
    let text = |name| dom.attribute(button, name);
    let named = |name| dom.element_by_id(dom.root(button), text(name)?);
    let (submits, resets) = (is_submit_button(&dom, button), has_type(&dom, button, "reset"));
    let may_have_form = text("form").is_some() || dom.lineage(button).any(|it| dom.html_name(it) == "form");
    let command = named("commandfor").zip(text("command").map(str::to_owned));
    let popover =
        named("popovertarget").zip(Some(text("popovertargetaction").unwrap_or_default().to_ascii_lowercase()));
    drop(dom);
    let form = if may_have_form && (submits || resets) { form_of(ctx, button)? } else { None };
    match (form, command, popover) {
        (Some(form), ..) if submits => controls::call(ctx, form, "requestSubmit", vec![wrap(ctx, button)?.into()])?,
        (Some(form), ..) => controls::call(ctx, form, "reset", Vec::new())?,
        (_, Some((target, command)), _) => invoke(ctx, button, target, &command)?,
        (.., Some((popover, action))) => toggle_popover(ctx, popover, &action)?,
        _ => return Ok(false),
    }
    Ok(true)
}

fn toggle_popover(ctx: &Ctx<'_>, popover: NodeId, action: &str) -> Result<()> {
    if !Agent::of(ctx).dom().has_attribute(popover, "popover") {
        return Ok(());
    }
    let force = matches!(action, "show" | "hide").then(|| Value::new_bool(ctx.clone(), action == "show"));
    controls::call(ctx, popover, "togglePopover", force.into_iter().collect())
}

fn invoke(ctx: &Ctx<'_>, button: NodeId, target: NodeId, command: &str) -> Result<()> {
    let (agent, built_in) = (Agent::of(ctx), command.to_ascii_lowercase());
    let popover_action = built_in.strip_suffix("-popover").filter(|it| matches!(*it, "hide" | "show" | "toggle"));
    let dialog_method = [("close", "close"), ("request-close", "requestClose"), ("show-modal", "showModal")]
        .into_iter()
        .find_map(|(name, method)| (name == built_in && agent.dom().html_name(target) == "dialog").then_some(method));
    let event = NewEvent::of(&COMMAND_EVENT, "command").cancelable().with("command", command).with("source", button);
    let is_known = command.starts_with("--") || popover_action.or(dialog_method).is_some();
    if !is_known || !event.fire(ctx, target)? {
        return Ok(());
    }
    let is_open = agent.dom().has_attribute(target, "open");
    match dialog_method.filter(|&method| is_open != (method == "showModal")) {
        Some(method) => controls::call(ctx, target, method, Vec::new()),
        None => popover_action.map_or(Ok(()), |action| toggle_popover(ctx, target, action)),
    }
}

fn follow(ctx: &Ctx<'_>, link: NodeId, wants_new_tab: bool) -> Result<()> {
    let agent = Agent::of(ctx);
    let Some(page) = agent.page_of(link) else { return Ok(()) };
    let dom = agent.dom();
    let Some(url) = dom.link_address(link).and_then(|it| parse_url(it, Some(&dom.base_url(link)))) else {
        return Ok(());
    };
    let bases = dom.descendants(page.document()).filter(|&it| dom.html_name(it) == "base");
    let target = [link].into_iter().chain(bases).find_map(|it| dom.attribute(it, "target")).unwrap_or("_self");
    let target = if wants_new_tab { "_blank" } else { target }.to_owned();
    let file_name = dom.attribute(link, "download").map(String::from);
    let rel = dom.attribute(link, "rel").unwrap_or_default().to_ascii_lowercase();
    drop(dom);
    if let Some(name) = file_name
        && call_now(ctx, "a link's download attribute", |browser, from| browser.download_link(from, &url, &name))?
    {
        return Ok(());
    }
    let has = |token| rel.split_ascii_whitespace().any(|it| it == token);
    let mut to = Destination::new(url, Cause::Link);
    to.hides_referrer = has("noreferrer");
    let has_opener =
        !has("noopener") && !to.hides_referrer && (has("opener") || !target.eq_ignore_ascii_case("_blank"));
    page.navigate(ctx, to, &target, NewWindow { has_opener, ..NewWindow::default() }).map(drop)
}

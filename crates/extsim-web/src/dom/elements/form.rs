//! `<form>`: its controls by name, validation, reset and submission.

use super::html;
use super::reflect::{flag, keyword, text, tokens, url, url_text};
use crate::dom::collections::{self, HTML_COLLECTION, NODE_LIST, own, spreadable};
use crate::dom::native::{Output, mutate, part, typed_arg};
use crate::dom::{Agent, read, this, update};
use crate::event::{FORM_DATA_EVENT, NewEvent, SUBMIT_EVENT};
use crate::fetch::form_data::{self, FormData};
use crate::page::frames::NewWindow;
use extsim_browser::frames::{Cause, Destination, Sandbox};
use extsim_browser::net::parse_url;
use extsim_dom::{Dom, NodeId};
use extsim_realm::{Call, Interface, Member, Properties};
use rquickjs::{Ctx, Result, Value};
use std::rc::Rc;

pub const FORM: Member = Member::getter("form", |call| read(call, Dom::form_owner));

/// What every control that a form lists has.
pub const VALIDATED: &[Member] = &[
    FORM,
    text("name"),
    Member::method("checkValidity", 0, |call| call.returns(validate(call.ctx(), this(call)?, false)?)),
    Member::method("reportValidity", 0, |call| call.returns(validate(call.ctx(), this(call)?, true)?)),
    Member::method("setCustomValidity", 1, |call| {
        call.string(0).and_then(|message| update(call, |dom, control| dom.set_custom_validity(control, message)))
    }),
    Member::getter("validationMessage", |call| {
        read(call, |dom, it| dom.faults(it).find(|_| dom.will_validate(it)).map(|it| it.message).unwrap_or_default())
    }),
    Member::getter("validity", |call| part(call, &VALIDITY_STATE, "")),
    Member::getter("willValidate", |call| read(call, Dom::will_validate)),
];

#[rustfmt::skip]
pub static VALIDITY_STATE: Interface = Interface::new("ValidityState").members(&[
    fault("valueMissing"), fault("typeMismatch"), fault("patternMismatch"), fault("tooLong"), fault("tooShort"),
    fault("rangeUnderflow"), fault("rangeOverflow"), fault("stepMismatch"), fault("badInput"), fault("customError"),
    Member::getter("valid", |call| read(call, |dom, control| dom.faults(control).next().is_none())),
]);

const fn fault(name: &'static str) -> Member {
    Member::getter(name, |call| read(call, |dom, control| dom.faults(control).any(|it| it.name == call.member().1)))
}

const BY_NAME: Properties = Properties { has_names: true, ..Properties::indexed(property, indices) };

#[rustfmt::skip]
pub static HTML_FORM_ELEMENT: Interface = html("HTMLFormElement", &[
    text("acceptCharset"), url("action"), keyword("autocomplete"), keyword("encoding"), keyword("enctype"),
    keyword("method"), text("name"), flag("noValidate"), text("rel"), tokens("relList"), text("target"),
    Member::method("checkValidity", 0, |call| call.returns(validate(call.ctx(), this(call)?, false)?)),
    Member::getter("elements", |call| own(call, &CONTROLS, "elements", Dom::form_elements)),
    Member::getter("length", |call| read(call, |dom, form| dom.form_elements(form).len())),
    Member::method("reportValidity", 0, |call| call.returns(validate(call.ctx(), this(call)?, true)?)),
    Member::method("requestSubmit", 0, request_submit),
    Member::method("reset", 0, reset),
    Member::method("submit", 0, |call| submit(call.ctx(), this(call)?, None).and_then(|()| call.undefined())),
])
.properties(&Properties { names_hide_members: true, ..BY_NAME })
.finish(spreadable);

pub static CONTROLS: Interface = Interface::new("HTMLFormControlsCollection")
    .parent(&HTML_COLLECTION)
    .members(&[Member::method("namedItem", 1, |call| named(call)?.map_or_else(|| call.null(), Ok))])
    .properties(&BY_NAME);

pub static RADIO_NODE_LIST: Interface =
    Interface::new("RadioNodeList").parent(&NODE_LIST).members(&[Member::accessor("value", chosen, choose)]);

pub fn is_named(dom: &Dom, node: NodeId, name: &str) -> bool {
    !name.is_empty() && ["id", "name"].iter().any(|attribute| dom.attribute(node, attribute) == Some(name))
}

/// The control of a name, or a list if there are several.
fn named<'js>(call: &Call<'js>) -> Result<Option<Value<'js>>> {
    let name = call.string(0)?;
    let find = move |dom: &Dom, form| -> Vec<_> {
        dom.controls_of(form).filter(|&it| is_named(dom, it, &name) && dom.input_type(it) != "image").collect()
    };
    let found = find(&Agent::of(call.ctx()).dom(), collections::holder(call)?);
    match found[..] {
        [] => Ok(None),
        [only] => only.output(call.ctx()).map(Some),
        _ => Ok(Some(collections::live(call, &RADIO_NODE_LIST, find)?.into_value())),
    }
}

fn elements(call: &Call<'_>) -> Result<Rc<[NodeId]>> {
    match crate::dom::node_of(call.this()) {
        Some(form) => Ok(Agent::of(call.ctx()).dom().form_elements(form).into()),
        None => collections::nodes(call),
    }
}

fn property<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let found = match call.arg(0).as_int() {
        Some(index) => elements(call)?.get(index as usize).map(|it| it.output(call.ctx())).transpose()?,
        None => named(call)?,
    };
    found.map_or_else(|| call.undefined(), Ok)
}

fn indices<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns((0..elements(call)?.len()).collect::<Vec<_>>())
}

fn find_radio(call: &Call<'_>, test: impl Fn(&Dom, NodeId) -> bool) -> Result<Option<NodeId>> {
    let (nodes, agent) = (collections::nodes(call)?, Agent::of(call.ctx()));
    Ok(nodes.iter().copied().find(|&it| agent.dom().input_type(it) == "radio" && test(&agent.dom(), it)))
}

fn chosen<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let radio = find_radio(call, Dom::is_checked)?;
    call.returns(radio.map(|it| Agent::of(call.ctx()).dom().control_value(it)).unwrap_or_default())
}

fn choose<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let value = call.string(0)?;
    if let Some(radio) = find_radio(call, |dom, it| dom.control_value(it) == value)? {
        Agent::of(call.ctx()).dom_mut().set_checked(radio, true);
    }
    call.undefined()
}

/// Checks a control, or those of a form. To report is to focus the first whose `invalid` event is not cancelled.
fn validate(ctx: &Ctx<'_>, node: NodeId, reports: bool) -> Result<bool> {
    let agent = Agent::of(ctx);
    let mut invalid =
        if agent.dom().html_name(node) == "form" { agent.dom().controls_of(node).collect() } else { vec![node] };
    invalid.retain(|&it| agent.dom().is_invalid(it));
    let mut first = None;
    for &control in &invalid {
        if NewEvent::new("invalid").cancelable().fire(ctx, control)? {
            first.get_or_insert(control);
        }
    }
    first.filter(|_| reports).map_or(Ok(()), |control| crate::interaction::focus(ctx, control))?;
    Ok(invalid.is_empty())
}

/// What a form is in the middle of. Asking for the same again does nothing.
#[derive(Default)]
struct Busy(Vec<&'static str>);

fn once(ctx: &Ctx<'_>, form: NodeId, name: &'static str, work: impl FnOnce() -> Result<bool>) -> Result<bool> {
    let agent = Agent::of(ctx);
    if agent.dom().node_state::<Busy>(form).is_some_and(|busy| busy.0.contains(&name)) {
        return Ok(false);
    }
    agent.dom_mut().node_state_mut::<Busy>(form).0.push(name);
    let result = work();
    agent.dom_mut().node_state_mut::<Busy>(form).0.pop();
    result
}

fn reset<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, form) = (call.ctx(), this(call)?);
    let goes_on = once(ctx, form, "reset", || NewEvent::new("reset").bubbles().cancelable().fire(ctx, form))?;
    if goes_on { update(call, Dom::reset_form) } else { call.undefined() }
}

fn submitter_arg(call: &Call<'_>, index: usize, form: NodeId) -> Result<Option<NodeId>> {
    let Some(_) = call.optional(index).filter(|it| !it.is_null()) else { return Ok(None) };
    let button = typed_arg(call, index, &super::HTML_ELEMENT)?;
    if !Agent::of(call.ctx()).dom().is_submit_button(button) {
        return Err(call.type_error("The specified element is not a submit button."));
    }
    mutate(call, |dom| dom.check_submitter(form, button)).map(|()| Some(button))
}

fn request_submit<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, form, agent) = (call.ctx(), this(call)?, Agent::of(call.ctx()));
    let submitter = submitter_arg(call, 0, form)?;
    let (holder, attribute) = agent.dom().submission_setting(form, submitter, "novalidate");
    let (is_connected, is_unchecked) = (agent.dom().is_connected(form), agent.dom().has_attribute(holder, &attribute));
    let event = NewEvent::of(&SUBMIT_EVENT, "submit").bubbles().cancelable().with("submitter", submitter);
    if is_connected
        && once(ctx, form, "submit", || Ok((is_unchecked || validate(ctx, form, true)?) && event.fire(ctx, form)?))?
    {
        submit(ctx, form, submitter)?;
    }
    call.undefined()
}

/// What a form would submit, once the listeners for `formdata` have had their say.
fn entries<'js>(ctx: &Ctx<'js>, form: NodeId, submitter: Option<NodeId>) -> Result<Rc<FormData>> {
    let data = Rc::new(FormData::of_controls(ctx, Agent::of(ctx).dom().form_entries(form, submitter)));
    let shared = data.clone();
    let event = NewEvent::of(&FORM_DATA_EVENT, "formdata")
        .bubbles()
        .with_lazy("formData", move |ctx| Ok(form_data::FORM_DATA.create(ctx, shared.clone())?.into_value()));
    once(ctx, form, "formdata", || event.fire(ctx, form)).map(|_| data)
}

/// For `new FormData(form, submitter)`.
pub fn form_data(call: &Call<'_>) -> Result<Rc<FormData>> {
    let form = typed_arg(call, 0, &HTML_FORM_ELEMENT)?;
    entries(call.ctx(), form, submitter_arg(call, 1, form)?)
}

fn submit(ctx: &Ctx<'_>, form: NodeId, submitter: Option<NodeId>) -> Result<()> {
    let agent = Agent::of(ctx);
    let page = agent.page_of(form).filter(|page| agent.dom().is_connected(form) && page.allows(Sandbox::FORMS));
    let Some(page) = page else { return Ok(()) };
    let data = entries(ctx, form, submitter)?;
    let dom = agent.dom();
    let [method, encoding, action, target] =
        ["method", "enctype", "action", "target"].map(|name| dom.submission_setting(form, submitter, name));
    let [method, encoding] = [method, encoding].map(|(holder, name)| dom.keyword(holder, &name).unwrap_or_default());
    if method == "dialog" {
        let dialog = dom.lineage(form).find(|&it| dom.html_name(it) == "dialog");
        let result = submitter.and_then(|it| dom.attribute(it, "value")).map(String::from);
        drop(dom);
        return dialog.map_or(Ok(()), |dialog| super::layers::close_dialog(ctx, dialog, result));
    }
    let Some(url) = parse_url(&url_text(&dom, action.0, &action.1), None) else { return Ok(()) };
    let target = dom.attribute(target.0, &target.1).unwrap_or_default().to_owned();
    drop(dom);
    let mut to = Destination::new(url, Cause::Form);
    match method {
        _ if to.url.scheme() == "javascript" => {}
        "get" => to.url.set_query(Some(&data.url_encoded())),
        _ => to.body = Some(data.encode(ctx, encoding)?),
    }
    let new = NewWindow { has_opener: !target.eq_ignore_ascii_case("_blank"), ..NewWindow::default() };
    page.navigate(ctx, to, &target, new).map(drop)
}

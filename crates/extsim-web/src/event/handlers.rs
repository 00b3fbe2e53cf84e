//! The `on*` properties, and the attributes that give them a value in the main world.
//!
//! An attribute is noticed when its kind of event is next fired, listened to or asked about there. That is early enough
//! for it to have its right place among the listeners, and costs a page nothing until then.

use super::listeners::{Listeners, Options};
use super::target::{realm_in, window_in};
use super::{Spot, Target};
use crate::dom::{Agent, wrap};
use crate::host::host;
use crate::page::Page;
use crate::page::scripts::allows_inline;
use crate::report::report_exception;
use crate::scope::Scope;
use crate::surface;
use extsim_dom::{Change, Dom, NodeId};
use extsim_kernel::{Event, Failure, FailureKind};
use extsim_package::World;
use extsim_realm::{Call, Host as Instance, run_script};
use rquickjs::function::This;
use rquickjs::{Ctx, Function, Object, Result, Value};
use std::collections::BTreeSet;

/// The handlers that a `<body>` or a `<frameset>` keeps for its window.
const OF_WINDOW: &str = "afterprint beforeprint beforeunload blur error focus hashchange languagechange load message \
                         messageerror offline online pagehide pageshow popstate rejectionhandled resize scroll storage \
                         unhandledrejection unload";

/// The kinds of event for which an element's attribute has been made its handler.
#[derive(Default)]
struct Noticed(BTreeSet<String>);

fn is_forwarded(dom: &Dom, element: NodeId, kind: &str) -> bool {
    matches!(dom.html_name(element), "body" | "frameset") && OF_WINDOW.split(' ').any(|it| it == kind)
}

/// The object that keeps the handler that a script names on `target`.
fn keeper<'js>(target: Instance<'js>, kind: &str) -> Instance<'js> {
    let ctx = target.object().ctx().clone();
    let window = match Target::from(&target) {
        Target::Node(node) if is_forwarded(&Agent::of(&ctx).dom(), node, kind) => {
            Agent::of(&ctx).page_of(node).and_then(|page| window_in(&ctx, &page, Scope::of(&ctx).world()))
        }
        _ => None,
    };
    let keeper = window.unwrap_or(target);
    notice_on(&keeper, kind);
    keeper
}

/// The getter of the attribute `on{kind}`.
pub fn get_handler<'js>(call: &Call<'js>, kind: &str) -> Result<Value<'js>> {
    let listeners = Listeners::of(&keeper(call.host()?, kind));
    let handler = listeners.and_then(|all| all.callback(kind, &all.find(kind, |options, _| options.is_handler)?));
    handler.map_or_else(|| call.null(), Ok)
}

/// The setter of the attribute `on{kind}`.
pub fn set_handler<'js>(call: &Call<'js>, kind: &str) -> Result<Value<'js>> {
    assign(&keeper(call.host()?, kind), kind, Some(call.arg(0)).filter(Value::is_object))?;
    call.undefined()
}

/// A handler that replaces another keeps its place among the listeners.
fn assign<'js>(target: &Instance<'js>, kind: &str, handler: Option<Value<'js>>) -> Result<()> {
    let listeners = Listeners::ensure(target)?;
    match (listeners.find(kind, |options, _| options.is_handler), handler) {
        (Some(listener), Some(handler)) => listeners.replace(&listener, handler),
        (Some(listener), None) => listeners.remove(kind, &listener),
        (None, Some(handler)) => {
            listeners.add(kind, Options { is_handler: true, ..Options::default() }, handler, None, None);
            surface::warn_if_never_fired(target, kind);
        }
        (None, None) => {}
    }
    Ok(())
}

pub(super) fn notice_on(target: &Instance<'_>, kind: &str) {
    match Target::from(target) {
        Target::Node(node) => notice(target.object().ctx(), Spot::Node(node), kind),
        Target::Window(document) => notice(target.object().ctx(), Spot::Window(document), kind),
        Target::Object(_) => {}
    }
}

/// The element whose attribute gives `spot` a handler for `kind`, and the attribute's text.
pub(super) fn attribute_for<'a>(dom: &'a Dom, spot: Spot, kind: &str) -> Option<(NodeId, &'a str)> {
    let element = match spot {
        Spot::Node(node) => node,
        Spot::Window(document) => dom.body(document)?,
    };
    let found = dom.element(element)?.attributes().iter().find(|it| it.name.local.strip_prefix("on") == Some(kind))?;
    (is_forwarded(dom, element, kind) == matches!(spot, Spot::Window(_))).then_some((element, &found.value))
}

/// Makes an attribute the handler of `spot`, unless that has been done.
pub(super) fn notice(ctx: &Ctx<'_>, spot: Spot, kind: &str) {
    let agent = Agent::of(ctx);
    let found = attribute_for(&agent.dom(), spot, kind).map(|(element, text)| (element, text.to_owned()));
    let Some((element, text)) = found else { return };
    let Some(page) = agent.page_of(element) else { return };
    let is_known = matches!((spot, kind), (Spot::Window(_), _) | (_, "focusin" | "focusout"))
        || ["HTMLElement", "Element"].iter().any(|it| surface::has_member(ctx, it, &format!("on{kind}")));
    if !is_known || !agent.dom_mut().node_state_mut::<Noticed>(element).0.insert(kind.into()) {
        return;
    }
    let Some(main) = page.world(World::Main).and_then(|world| world.realm().ctx(ctx)) else { return };
    if !allows_inline(&main, &page, &text) {
        let name = agent.dom().node_name(element).to_ascii_lowercase();
        let message =
            format!("The on{kind} attribute of a <{name}> did not run: it violates the content security policy");
        let failure = Failure { kind: FailureKind::ScriptNotLoaded, message, location: None, stack: None };
        return host(&main).log(Event::Error(failure));
    }
    let handler = compile(&main, &page, spot, kind, &text).map_err(|error| report_exception(&main, error)).ok();
    give(&main, spot, kind, handler).unwrap_or_else(|error| report_exception(&main, error));
}

fn give<'js>(main: &Ctx<'js>, spot: Spot, kind: &str, handler: Option<Value<'js>>) -> Result<()> {
    match spot {
        Spot::Node(node) => assign(&wrap(main, node)?, kind, handler),
        Spot::Window(_) => Instance::of(&main.globals()).map_or(Ok(()), |window| assign(&window, kind, handler)),
    }
}

/// The function's scope has the members of the document, the form and the element, the last of them innermost.
fn compile<'js>(main: &Ctx<'js>, page: &Page, spot: Spot, kind: &str, text: &str) -> Result<Value<'js>> {
    let (mut scopes, mut parameters) = (Vec::<Object>::new(), "event");
    if let Spot::Node(element) = spot {
        let wrapper = wrap(main, element)?.object().clone();
        scopes.push(wrap(main, page.document())?.object().clone());
        scopes.extend(wrapper.get::<_, Value>("form")?.into_object());
        scopes.push(wrapper);
    } else if kind == "error" {
        parameters = "event, source, lineno, colno, error";
    }
    let withs: String = (0..scopes.len()).map(|index| format!("with (this[{index}]) ")).collect();
    let source = format!("(function () {{ {withs}return function on{kind}({parameters}) {{\n{text}\n}} }})");
    run_script(main, page.url().as_str(), &source)?.get::<Function>()?.call((This(scopes),))
}

/// An attribute that is set again is noticed again, and one that is removed takes its handler with it.
pub fn handler_attributes_changed(ctx: &Ctx<'_>, changes: &[Change]) -> Result<()> {
    let agent = Agent::of(ctx);
    for change in changes {
        let Change::Attribute { element, name, new, .. } = change else { continue };
        let Some(kind) = name.local.strip_prefix("on") else { continue };
        let was_noticed = agent.dom_mut().node_state_mut::<Noticed>(*element).0.remove(kind);
        let main = agent.page_of(*element).and_then(|page| realm_in(ctx, &page, World::Main));
        if let Some(main) = main.filter(|_| was_noticed && new.is_none()) {
            let is_forwarded = is_forwarded(&agent.dom(), *element, kind);
            let spot =
                if is_forwarded { Spot::Window(agent.dom().document_of(*element)) } else { Spot::Node(*element) };
            give(&main, spot, kind, None)?;
        }
    }
    Ok(())
}

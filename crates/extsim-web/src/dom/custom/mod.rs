//! Custom elements: making and upgrading them, and their callbacks.

mod registry;

pub(crate) use registry::{REGISTRY, global};

use super::native::{Output, throw};
use super::{Agent, node_of, wrap};
use crate::page::Page;
use crate::{call_and_report, report_exception};
use extsim_dom::{Change, Customization, Dom, DomError, NodeId, QualName, names};
use extsim_package::World;
use extsim_realm::{Call, ErrorKind};
use registry::{Definition, Registry};
use rquickjs::function::Constructor;
use rquickjs::{Ctx, Object, Result, Value};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

enum Reaction {
    Upgrade,
    Connected,
    Disconnected,
    Adopted { from: NodeId, to: NodeId },
    Attribute { name: QualName, old: Option<String>, new: Option<String> },
}

/// Each element's reactions run in order, even when a callback brings on more.
#[derive(Default)]
struct Queues {
    is_in_use: bool,
    waiting: BTreeMap<NodeId, VecDeque<Reaction>>,
}

/// The definition that an element was made with, and the document in whose main world that is.
#[derive(Clone, Default)]
struct Made(Option<(Rc<Definition>, NodeId)>);

/// Runs `work` in the main world of the page that shows `node`, if there is one.
fn in_main_world<'js, T>(ctx: &Ctx<'js>, node: NodeId, work: impl FnOnce(&Ctx<'js>) -> T) -> Option<T> {
    Some(work(&Agent::of(ctx).page_of(node)?.existing_world(World::Main)?.realm().ctx(ctx)?))
}

fn definition_for(ctx: &Ctx<'_>, dom: &Dom, element: NodeId) -> Option<Rc<Definition>> {
    Registry::of(ctx).named(dom.custom_name(element)?).filter(|it| it.local_name == dom.html_name(element))
}

pub(super) fn react(ctx: &Ctx<'_>, changes: &[Change]) -> Result<()> {
    let (agent, mut reactions) = (Agent::of(ctx), Vec::new());
    let dom = agent.dom();
    for change in changes.iter().filter(|_| dom.state::<Queues>().is_some_and(|queues| queues.is_in_use)) {
        let is_custom = |element| dom.customization(element) == Customization::Custom;
        let customs = |root| dom.composed_subtree(root).filter(|&it| is_custom(it));
        match *change {
            Change::Created { element } if dom.customization(element) == Customization::None => {
                reactions.push((element, Reaction::Upgrade));
            }
            Change::Inserted { node, is_connected: true, .. } => {
                let candidates = dom.composed_subtree(node).filter(|&it| dom.custom_name(it).is_some());
                reactions.extend(
                    candidates.map(|it| (it, if is_custom(it) { Reaction::Connected } else { Reaction::Upgrade })),
                );
            }
            Change::Removed { node, was_connected: true, .. } => {
                reactions.extend(customs(node).map(|it| (it, Reaction::Disconnected)))
            }
            Change::Adopted { node, from } => {
                reactions.extend(customs(node).map(|it| (it, Reaction::Adopted { from, to: dom.document_of(it) })));
            }
            Change::Attribute { element, ref name, ref old, ref new } if is_custom(element) => {
                reactions
                    .push((element, Reaction::Attribute { name: name.clone(), old: old.clone(), new: new.clone() }));
            }
            _ => {}
        }
    }
    drop(dom);
    enqueue_and_run(ctx, reactions)
}

fn enqueue_and_run(ctx: &Ctx<'_>, reactions: Vec<(NodeId, Reaction)>) -> Result<()> {
    let (agent, elements) = (Agent::of(ctx), Vec::from_iter(reactions.iter().map(|it| it.0)));
    for (element, reaction) in reactions {
        agent.dom_mut().state_mut::<Queues>().waiting.entry(element).or_default().push_back(reaction);
    }
    for element in elements {
        let next = || agent.dom_mut().state_mut::<Queues>().waiting.get_mut(&element)?.pop_front();
        while let Some(reaction) = next() {
            let made = agent.dom().node_state::<Made>(element).and_then(|made| made.0.clone());
            let ran = match (reaction, made) {
                (Reaction::Upgrade, None) => in_main_world(ctx, element, |ctx| upgrade(ctx, element)),
                (Reaction::Upgrade, _) | (_, None) => None,
                (reaction, Some((definition, home))) => {
                    in_main_world(ctx, home, |ctx| call_back(ctx, element, &definition, reaction))
                }
            };
            ran.transpose()?;
        }
        agent.dom_mut().state_mut::<Queues>().waiting.remove(&element);
    }
    Ok(())
}

fn call_back<'js>(ctx: &Ctx<'js>, element: NodeId, definition: &Definition, reaction: Reaction) -> Result<()> {
    let (callback, args) = match reaction {
        Reaction::Connected => ("connectedCallback", Vec::new()),
        Reaction::Disconnected => ("disconnectedCallback", Vec::new()),
        Reaction::Adopted { from, to } => ("adoptedCallback", vec![from.output(ctx)?, to.output(ctx)?]),
        Reaction::Attribute { name, old, new }
            if definition.observed_attributes.iter().any(|it| **it == *name.local) =>
        {
            let namespace = Some(name.ns.to_string()).filter(|namespace| !namespace.is_empty());
            let args = [Some(name.local.to_string()), old, new, namespace].into_iter().map(|it| it.output(ctx));
            ("attributeChangedCallback", args.collect::<Result<_>>()?)
        }
        _ => return Ok(()),
    };
    if let Some(callback) = definition.callbacks.get(callback) {
        call_and_report(&callback.get(ctx)?, element.output(ctx)?, args);
    }
    Ok(())
}

fn mark(ctx: &Ctx<'_>, element: NodeId, definition: &Rc<Definition>, customization: Customization) {
    let (agent, home) = (Agent::of(ctx), Page::of(ctx).expect("only a window has a registry").document());
    *agent.dom_mut().node_state_mut(element) = Made(Some((definition.clone(), home)));
    agent.dom_mut().set_customization(element, customization);
}

fn upgrade(ctx: &Ctx<'_>, element: NodeId) -> Result<()> {
    let agent = Agent::of(ctx);
    let dom = agent.dom();
    let is_fresh = dom.customization(element) == Customization::None;
    let Some(definition) = definition_for(ctx, &dom, element).filter(|_| is_fresh) else { return Ok(()) };
    let attributes = dom.element(element).into_iter().flat_map(|it| it.attributes());
    let set =
        attributes.map(|it| Reaction::Attribute { name: it.name.clone(), old: None, new: Some(it.value.clone()) });
    let follow: Vec<_> = set.chain(dom.is_connected(element).then_some(Reaction::Connected)).collect();
    drop(dom);

    mark(ctx, element, &definition, Customization::Unfinished);
    definition.upgrading.borrow_mut().push(Some(element));
    let made = definition.class.get::<Constructor>(ctx)?.construct::<_, Value>(());
    definition.upgrading.borrow_mut().pop();
    let refusal = "custom element constructors must call super() first and must not return a different object";
    match made.map(|made| node_of(&made) == Some(element)) {
        Ok(true) => {
            mark(ctx, element, &definition, Customization::Custom);
            let dom = &mut *agent.dom_mut();
            let queue = dom.state_mut::<Queues>().waiting.entry(element).or_default();
            follow.into_iter().rev().for_each(|reaction| queue.push_front(reaction));
        }
        Ok(false) => report_exception(ctx, extsim_realm::throw(ctx, ErrorKind::Type, refusal)),
        Err(error) => report_exception(ctx, error),
    }
    Ok(())
}

/// The constructor of every HTML element's interface, which only a defined class can call.
pub(crate) fn construct<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, class) = (call.ctx(), call.new_target().expect("it is a constructor"));
    let definition = Registry::of(ctx).made_by(class).ok_or_else(|| call.type_error("Illegal constructor"))?;
    let upgrading = definition.upgrading.borrow_mut().last_mut().map(Option::take);
    let element = match upgrading {
        Some(element) => element.ok_or_else(|| call.type_error("This instance is already constructed"))?,
        None => {
            let (agent, document) = (Agent::of(ctx), Page::of(ctx).expect("only a window has a registry").document());
            let element = agent.dom_mut().create_element(document, names::html(&definition.local_name));
            agent.dom_mut().set_is(element, definition.name.clone());
            mark(ctx, element, &definition, Customization::Custom);
            element
        }
    };
    let wrapper = wrap(ctx, element)?;
    wrapper.object().set_prototype(Some(&class.get::<Object>()?.get("prototype")?))?;
    Ok(wrapper.into_value())
}

/// For `createElement`: runs the constructor of a defined name, and holds it to the rules. `None` for any other name.
pub(super) fn create(call: &Call<'_>, document: NodeId, name: &str) -> Option<NodeId> {
    if !names::is_custom_element(name) {
        return None;
    }
    in_main_world(call.ctx(), document, |ctx| {
        let definition = Registry::of(ctx).named(name).filter(|definition| definition.local_name == name)?;
        let made = definition.class.get::<Constructor>(ctx).and_then(|class| class.construct::<_, Value>(()));
        let agent = Agent::of(ctx);
        let checked = made.and_then(|made| {
            let element =
                node_of(&made).ok_or_else(|| call.type_error("The result must implement HTMLElement interface"))?;
            let fault = fault_of(&agent.dom(), element).map(|fault| format!("The result must not have {fault}"));
            fault.map_or(Ok(element), |message| Err(throw(call, DomError::new("NotSupportedError", message))))
        });
        Some(checked.unwrap_or_else(|error| {
            report_exception(ctx, error);
            let failed = agent.dom_mut().create_element(document, names::html(name));
            agent.dom_mut().set_customization(failed, Customization::Unfinished);
            failed
        }))
    })?
}

fn fault_of(dom: &Dom, element: NodeId) -> Option<&'static str> {
    let has_attributes = dom.element(element).is_some_and(|it| !it.attributes().is_empty());
    has_attributes
        .then_some("attributes")
        .or(dom.first_child(element).map(|_| "children"))
        .or(dom.parent(element).map(|_| "a parent"))
}

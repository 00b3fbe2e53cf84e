//! `MutationObserver`, and the microtask in which observers and slots hear of changes.

use super::native::{Output, node_arg};
use super::wrappers::same_object;
use super::{Agent, collections};
use crate::call_and_report;
use crate::event::NewEvent;
use crate::idl::Arg;
use extsim_dom::{Change, Interest, NodeId, Observer, Record};
use extsim_realm::{Call, Host as Instance, Interface, Member, WeakHost, closure_with, function, queue_microtask};
use rquickjs::{Ctx, Function, IntoJs, Result, Value};
use std::rc::Rc;

const CALLBACK_SLOT: usize = 0;
/// A function of the observer's own realm, so that its records are made in its world.
const DELIVER_SLOT: usize = 1;

pub static CLASSES: &[&Interface] = &[&MUTATION_OBSERVER, &MUTATION_RECORD];

pub static MUTATION_OBSERVER: Interface = Interface::new("MutationObserver").constructor(1, construct).members(&[
    Member::method("disconnect", 0, |call| call.returns(call.this_as::<Observer>().map(|it| it.disconnect())?)),
    Member::method("observe", 1, observe),
    Member::method("takeRecords", 0, |call| records(call.ctx(), call.this_as::<Observer>()?.take_records())),
]);

/// Each member is the slot at its position.
static MUTATION_RECORD: Interface = Interface::new("MutationRecord").members(&[
    Member::getter("type", |call| Ok(call.host()?.slot(0))),
    Member::getter("target", |call| Ok(call.host()?.slot(1))),
    Member::getter("addedNodes", |call| Ok(call.host()?.slot(2))),
    Member::getter("removedNodes", |call| Ok(call.host()?.slot(3))),
    Member::getter("previousSibling", |call| Ok(call.host()?.slot(4))),
    Member::getter("nextSibling", |call| Ok(call.host()?.slot(5))),
    Member::getter("attributeName", |call| Ok(call.host()?.slot(6))),
    Member::getter("attributeNamespace", |call| Ok(call.host()?.slot(7))),
    Member::getter("oldValue", |call| Ok(call.host()?.slot(8))),
]);

fn construct<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (callback, observer) = (call.callback(0)?, Agent::of(call.ctx()).dom_mut().create_observer());
    let object = call.construct_host(observer.clone())?;
    observer.handle.get_or_init(|| Box::new(object.downgrade()));
    object.set_slot(CALLBACK_SLOT, callback);
    object.set_slot(DELIVER_SLOT, closure_with(call.ctx(), "", 0, &[object.clone().into_value()], tell_observer)?);
    Ok(object.into_value())
}

fn observe<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (node, options) = (node_arg(call, 0)?, Arg::of(call, 1).dictionary("MutationObserverInit")?);
    let filter =
        options.get("attributeFilter")?.map(|it| it.sequence()?.iter().map(Arg::string).collect()).transpose()?;
    let (old_attributes, old_data) = (options.boolean("attributeOldValue")?, options.boolean("characterDataOldValue")?);
    let interest = Interest {
        attributes: options.boolean("attributes")?.unwrap_or(old_attributes.is_some() || filter.is_some()),
        character_data: options.boolean("characterData")?.unwrap_or(old_data.is_some()),
        child_list: options.flag("childList")?,
        subtree: options.flag("subtree")?,
        attribute_old_value: old_attributes == Some(true),
        character_data_old_value: old_data == Some(true),
        attribute_filter: filter,
    };
    let only = |what: &str, needs: &str| format!("may only set {what} when '{needs}' is true or not present.");
    let fault = match &interest {
        Interest { attributes: false, attribute_old_value: true, .. } => {
            only("'attributeOldValue' to true", "attributes")
        }
        Interest { attributes: false, attribute_filter: Some(_), .. } => only("'attributeFilter'", "attributes"),
        Interest { character_data: false, character_data_old_value: true, .. } => {
            only("'characterDataOldValue' to true", "characterData")
        }
        Interest { attributes: false, character_data: false, child_list: false, .. } => {
            "must set at least one of 'attributes', 'characterData', or 'childList' to true.".into()
        }
        _ => return register(call, node, interest),
    };
    Err(call.type_error(&format!("The options object {fault}")))
}

/// The node's wrapper keeps the observer alive.
fn register<'js>(call: &Call<'js>, node: NodeId, interest: Interest) -> Result<Value<'js>> {
    let observer = call.this_as::<Observer>()?;
    same_object(&super::wrap(call.ctx(), node)?, &format!("observer {}", observer.number), || call.host())?;
    Agent::of(call.ctx()).dom_mut().observe(&observer, node, interest);
    call.undefined()
}

fn record<'js>(ctx: &Ctx<'js>, (change, shows_old_value): Record) -> Result<Instance<'js>> {
    let (kind, target, nodes, siblings, name, old) = match change {
        Change::Children { parent, added, removed, previous, next } => {
            ("childList", parent, (added, removed), (previous, next), None, None)
        }
        Change::Attribute { element, name, old, .. } => {
            ("attributes", element, Default::default(), (None, None), Some(name), old)
        }
        Change::Text { node, old, .. } => ("characterData", node, Default::default(), (None, None), None, Some(old)),
        _ => unreachable!("no record is made of it"),
    };
    let fields = [
        kind.output(ctx)?,
        target.output(ctx)?,
        collections::fixed(ctx, nodes.0)?,
        collections::fixed(ctx, nodes.1)?,
        siblings.0.output(ctx)?,
        siblings.1.output(ctx)?,
        name.as_ref().map(|name| name.local.to_string()).output(ctx)?,
        name.map(|name| name.ns.to_string()).filter(|namespace| !namespace.is_empty()).output(ctx)?,
        old.filter(|_| shows_old_value).output(ctx)?,
    ];
    let record = MUTATION_RECORD.create(ctx, Rc::new(()))?;
    fields.into_iter().enumerate().rev().for_each(|(slot, field)| record.set_slot(slot, field));
    Ok(record)
}

fn records<'js>(ctx: &Ctx<'js>, records: Vec<Record>) -> Result<Value<'js>> {
    records.into_iter().map(|it| record(ctx, it)).collect::<Result<Vec<_>>>()?.into_js(ctx)
}

fn tell_observer<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let this = call.captured()[0].clone();
    let object = Instance::of(&this).expect("it is the observer");
    let queued = object.payload::<Observer>().expect("it is the observer").begin_delivery();
    if !queued.is_empty() {
        call_and_report(&object.slot(CALLBACK_SLOT).get()?, this.clone(), vec![records(call.ctx(), queued)?, this]);
    }
    call.undefined()
}

pub(super) fn react(ctx: &Ctx<'_>, _: &[Change]) -> Result<()> {
    let is_wanted = Agent::of(ctx).dom_mut().request_delivery();
    if is_wanted { queue_microtask(ctx, &function(ctx, "", 0, deliver)?) } else { Ok(()) }
}

fn deliver<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (observers, slots) = Agent::of(call.ctx()).dom_mut().take_delivery();
    for observer in observers {
        let object = observer.handle.get().and_then(|handle| handle.downcast_ref::<WeakHost>()?.upgrade(call.ctx()));
        let told = object.map(|object| object.slot(DELIVER_SLOT).get::<Function>()?.call::<_, ()>(()));
        // It fails only if the observer's frame has gone, and then there is nobody to tell.
        if !matches!(told, Some(Ok(()))) {
            call.ctx().catch();
            observer.disconnect();
        }
    }
    slots.into_iter().try_for_each(|slot| NewEvent::new("slotchange").bubbles().fire(call.ctx(), slot).map(drop))?;
    call.undefined()
}

//! The events that the browser fires.

use super::base::enlist;
use super::dispatch::Flight;
use super::handlers::attribute_for;
use super::{
    Class, ERROR_EVENT, EVENT, EventData, Field, Init, POINTER_EVENT, PROMISE_REJECTION_EVENT, Spot, Target, is_heard,
};
use crate::Guest;
use crate::page::Page;
use crate::scope::Scope;
use extsim_dom::NodeId;
use extsim_package::World;
use extsim_realm::{Host as Instance, Interface, Kept, Uncaught};
use rquickjs::{Ctx, Object, Result, Value};
use std::rc::Rc;

/// A trusted event that is yet to be fired. It belongs to no realm, so a task may carry it.
#[derive(Clone)]
#[must_use]
pub(crate) struct NewEvent {
    interface: &'static Interface,
    kind: String,
    init: Init,
    is_trusted: bool,
    fields: Vec<(&'static str, Field)>,
    values: Vec<(&'static str, Kept)>,
    former_parent: Option<NodeId>,
}

impl NewEvent {
    /// A plain `Event`.
    pub fn new(kind: &str) -> NewEvent {
        let (fields, values, former_parent) = Default::default();
        NewEvent {
            interface: &EVENT,
            kind: kind.into(),
            init: Init::default(),
            is_trusted: true,
            fields,
            values,
            former_parent,
        }
    }

    pub fn of(class: &'static Class, kind: &str) -> NewEvent {
        NewEvent { interface: &class.interface, ..NewEvent::new(kind) }
    }

    pub fn bubbles(self) -> NewEvent {
        NewEvent { init: Init { bubbles: true, ..self.init }, ..self }
    }

    pub fn cancelable(self) -> NewEvent {
        NewEvent { init: Init { cancelable: true, ..self.init }, ..self }
    }

    pub fn composed(self) -> NewEvent {
        NewEvent { init: Init { composed: true, ..self.init }, ..self }
    }

    pub fn trusted(self, is_trusted: bool) -> NewEvent {
        NewEvent { is_trusted, ..self }
    }

    /// For a target that has just been removed from `parent`: the event travels as if it were still there.
    pub fn removed_from(self, parent: NodeId) -> NewEvent {
        NewEvent { former_parent: Some(parent), ..self }
    }

    /// A click with the fields of another.
    pub(super) fn echo_of(click: &EventData) -> NewEvent {
        let fields = click.fields.borrow().clone().into_iter().filter(|it| !matches!(it.1, Field::Script(_))).collect();
        let echo = NewEvent { fields, ..NewEvent::of(&POINTER_EVENT, "click") };
        echo.bubbles().cancelable().composed().trusted(click.trusted.get())
    }

    pub fn flag(&self, name: &str) -> bool {
        self.fields.iter().any(|field| matches!(field, (own, Field::Flag(true)) if *own == name))
    }

    /// Sets a field to a flag, a number, text, a node, a page's window, a `Serialized` value or an option of one.
    pub fn with(mut self, name: &'static str, value: impl Into<Field>) -> NewEvent {
        self.fields.push((name, value.into()));
        self
    }

    /// Sets a field to what `make` gives, in each world that reads it.
    pub fn with_lazy(
        self,
        name: &'static str,
        make: impl for<'js> Fn(&Ctx<'js>) -> Result<Value<'js>> + 'static,
    ) -> NewEvent {
        self.with(name, Field::Lazy(Rc::new(make)))
    }

    /// Sets a field to a script's value. Other worlds get a copy.
    pub fn with_value(mut self, name: &'static str, value: Value<'_>) -> NewEvent {
        let ctx = value.ctx().clone();
        self.values.push((name, Kept::new(&ctx, value)));
        self.with(name, Field::Script(Scope::of(&ctx).world()))
    }

    /// Dispatches it at a node, a page's window or another event target, and says whether it went uncancelled. `ctx`
    /// is any world's. Between tasks, use [`Page::fire_at`].
    pub fn fire<'js>(self, ctx: &Ctx<'js>, target: impl Into<Target<'js>>) -> Result<bool> {
        self.fire_and_inspect(ctx, target).map(|event| !event.is_cancelled())
    }

    /// As [`fire`](NewEvent::fire), and gives the event as its listeners have left it.
    pub fn fire_and_inspect<'js>(self, ctx: &Ctx<'js>, target: impl Into<Target<'js>>) -> Result<Rc<EventData>> {
        let data = EventData::new(ctx, self.interface, self.kind, self.init, self.is_trusted);
        self.fields.into_iter().for_each(|(name, field)| data.set(ctx, name, field));
        let values = Object::new_proto(ctx.clone(), None)?;
        self.values.into_iter().try_for_each(|(name, value)| values.set(name, value.value(ctx)?))?;
        let mut flight = Flight::new(ctx, data.clone(), values);
        flight.former_parent = self.former_parent;
        flight.dispatch(target.into()).map(|_| data)
    }
}

impl Page {
    /// Fires an event at a node, as a task or as a part of the one that is running. Says whether it went uncancelled.
    pub(crate) fn fire_at(&self, node: NodeId, event: NewEvent) -> bool {
        let path: Vec<_> = self.agent().dom().composed_lineage(node).map(Spot::Node).collect();
        self.world_to_hear(&path, &event.kind).and_then(|world| world.run(|ctx| event.fire(ctx, node))).unwrap_or(true)
    }

    pub(crate) fn fire_at_window(&self, event: NewEvent) -> bool {
        let world = self.world_to_hear(&[Spot::Window(self.document())], &event.kind);
        world.and_then(|world| world.run(|ctx| event.fire(ctx, self))).unwrap_or(true)
    }

    /// A page that has no world yet is given one only for the sake of a handler attribute.
    fn world_to_hear(&self, path: &[Spot], kind: &str) -> Option<Guest> {
        let has_attribute = || path.iter().any(|&spot| attribute_for(&self.agent().dom(), spot, kind).is_some());
        self.any_world().or_else(|| has_attribute().then(|| self.world(World::Main))?)
    }
}

/// Fires a plain event.
pub fn fire(target: &Instance<'_>, kind: &str) -> Result<()> {
    NewEvent::new(kind).fire(target.object().ctx(), target).map(drop)
}

/// An event whose wrapper is needed before its [`dispatch`](super::dispatch()).
pub fn trusted<'js>(ctx: &Ctx<'js>, interface: &'static Interface, kind: &str, init: Init) -> Result<Instance<'js>> {
    enlist(interface.create(ctx, EventData::new(ctx, interface, kind.into(), init, true))?)
}

/// Fires `error` or `unhandledrejection` at the global, and says whether a listener cancelled it.
pub fn fire_uncaught<'js>(ctx: &Ctx<'js>, uncaught: &Uncaught<'js>) -> Result<bool> {
    let kind = if uncaught.promise.is_some() { "unhandledrejection" } else { "error" };
    let Some(global) = Instance::of(&ctx.globals()).filter(|global| is_heard(global, kind)) else {
        return Ok(false);
    };
    let value = uncaught.value.clone();
    let event = if let Some(promise) = &uncaught.promise {
        NewEvent::of(&PROMISE_REJECTION_EVENT, kind).with_value("promise", promise.clone()).with_value("reason", value)
    } else {
        let place = uncaught.failure.location.as_ref();
        let (url, line, column) = place.map_or(("", 0, 0), |it| (it.url.as_str(), it.line, it.column));
        NewEvent::of(&ERROR_EVENT, kind)
            .with("message", format!("Uncaught {}", uncaught.failure.message))
            .with("filename", url)
            .with("lineno", f64::from(line))
            .with("colno", f64::from(column))
            .with_value("error", value)
    };
    Ok(!event.cancelable().fire(ctx, &global)?)
}

//! How an event travels along its path, through the listeners of every world.

use super::base::enlist;
use super::fields::bag;
use super::listeners::{Listener, Listeners};
use super::target::faces;
use super::{BEFORE_UNLOAD_EVENT, ERROR_EVENT, MOUSE_EVENT, NewEvent, PROMISE_REJECTION_EVENT};
use super::{EventData, Field, OBJECT_TARGET, Phase, Route, Spot, Target, VALUES};
use crate::dom::Agent;
use crate::interaction::Activation;
use crate::report::{call_and_report, report_exception};
use crate::scope::Scope;
use crate::stores::idb::event_parent;
use extsim_dom::{EventStep, NodeId};
use extsim_realm::{Attributes, Call, Host as Instance, Member, WeakHost, define, state};
use rquickjs::{Ctx, Object, Result, Value};
use std::cell::RefCell;
use std::rc::Rc;

/// Dispatches an event that already has a wrapper, and says whether it went uncancelled.
pub fn dispatch<'js>(target: &Instance<'js>, event: &Instance<'js>) -> Result<bool> {
    event.set_slot(OBJECT_TARGET, Value::new_undefined(event.object().ctx().clone()));
    Flight::new(target.object().ctx(), EventData::of(event), bag(event, VALUES)?).dispatch(target.into())
}

/// The event whose listener is running in a realm.
#[derive(Default)]
struct CurrentEvent(RefCell<Option<WeakHost>>);

/// `window.event`, which a script may replace.
pub const WINDOW_EVENT: Member = Member::accessor("event", window_event, |call| {
    define(&call.ctx().globals(), "event", call.arg(0), Attributes::PLAIN).and_then(|()| call.undefined())
});

fn window_event<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let current = state::<CurrentEvent>(call.ctx()).0.borrow().as_ref().and_then(|event| event.upgrade(call.ctx()));
    current.map_or_else(|| call.undefined(), |event| Ok(event.into_value()))
}

/// One dispatch of an event.
pub(super) struct Flight<'js> {
    ctx: Ctx<'js>,
    data: Rc<EventData>,
    kind: String,
    values: Object<'js>,
    /// Held so that what one listener puts on a wrapper is there for the next.
    wrappers: Vec<Instance<'js>>,
    pub former_parent: Option<NodeId>,
    activation: Option<Activation>,
}

impl<'js> Flight<'js> {
    pub fn new(ctx: &Ctx<'js>, data: Rc<EventData>, values: Object<'js>) -> Self {
        let kind = data.kind.borrow().clone();
        Flight { ctx: ctx.clone(), data, kind, values, wrappers: Vec::new(), former_parent: None, activation: None }
    }

    pub fn dispatch(mut self, target: Target<'js>) -> Result<bool> {
        self.data.is_dispatching.set(true);
        let result = match target {
            Target::Node(node) => self.through_tree(node),
            Target::Window(document) => self.at_window(document),
            Target::Object(object) => self.at_object(object),
        };
        self.land();
        result?;
        let is_cancelled = self.data.cancelled.get();
        if let Some(activation) = self.activation {
            activation.finish(&self.ctx, is_cancelled, &NewEvent::echo_of(&self.data))?;
        }
        Ok(!is_cancelled)
    }

    fn land(&self) {
        let data = &self.data;
        data.phase.set(Phase::None);
        data.route.take();
        for flag in [&data.is_dispatching, &data.stopped, &data.stopped_at_once] {
            flag.set(false);
        }
    }

    fn at_object(&mut self, object: Instance<'js>) -> Result<()> {
        self.data.target.set(None);
        self.wrapper(&self.ctx.clone())?.set_slot(OBJECT_TARGET, object.clone());
        let ancestors: Vec<_> = std::iter::successors(event_parent(&object), event_parent).collect();
        let inwards = ancestors.iter().rev().map(|it| (it, Phase::Capturing, Some(true)));
        let outwards = ancestors.iter().map(|it| (it, Phase::Bubbling, Some(false)));
        let outwards = outwards.take(if self.data.init.get().bubbles { usize::MAX } else { 0 });
        // Outside a tree, Chromium does not put the target's capturing listeners first.
        for (stop, phase, capture) in inwards.chain([(&object, Phase::AtTarget, None)]).chain(outwards) {
            self.wrapper(&self.ctx.clone())?.set_slot(super::CURRENT_OBJECT, stop.clone());
            self.invoke(vec![stop.clone()], phase, capture)?;
            if self.data.stopped.get() {
                break;
            }
        }
        Ok(())
    }

    fn at_window(&mut self, document: NodeId) -> Result<()> {
        let names_document =
            self.data.trusted.get() && matches!(&*self.kind, "load" | "unload" | "pageshow" | "pagehide");
        self.settle_on(Some(if names_document { Spot::Node(document) } else { Spot::Window(document) }));
        self.data.route.replace(Route { window: Some(document), ..Route::default() });
        self.visit(Spot::Window(document), Phase::AtTarget, None)
    }

    fn through_tree(&mut self, target: NodeId) -> Result<()> {
        let agent = Agent::of(&self.ctx);
        let related = if let Some(Field::Node(node)) = self.data.get("relatedTarget") { Some(node) } else { None };
        let init = self.data.init.get();
        let mut steps = agent.dom().event_path(target, related, init.composed);
        if let Some((parent, inner)) = self.former_parent.zip(steps.last().map(|step| step.target)) {
            steps.extend(agent.dom().event_path(parent, None, init.composed).into_iter().map(|mut step| {
                step.target = if step.target == parent { inner } else { step.target };
                step
            }));
        }
        if self.kind == "click" && self.data.interface.inherits(&MOUSE_EVENT.interface) && !steps.is_empty() {
            let reach = if init.bubbles { steps.len() } else { 1 };
            self.activation = Some(Activation::begin(&self.ctx, steps[..reach].iter().map(|it| it.node).collect())?);
        }
        let Some(&last) = steps.last() else { return Ok(()) };
        let has_window = self.kind != "load" && agent.page_of(last.node).is_some_and(|it| it.document() == last.node);
        let window = has_window.then_some(last.node);
        let stops: Vec<_> = steps.iter().map(|&step| (Spot::Node(step.node), step)).collect();
        let stops = [stops, window.map(|document| (Spot::Window(document), last)).into_iter().collect()].concat();
        let in_shadow = |node| agent.dom().host(agent.dom().root(node)).is_some();
        let leaves_no_trace = in_shadow(last.target) || last.related.is_some_and(in_shadow);
        self.data.route.replace(Route { steps, window, current: None });

        let inwards = stops.iter().rev().map(|stop| (stop, Phase::Capturing));
        for (&(spot, step), way) in inwards.chain(stops.iter().map(|stop| (stop, Phase::Bubbling))) {
            let phase = if spot == Spot::Node(step.target) { Phase::AtTarget } else { way };
            if phase != Phase::Bubbling || init.bubbles {
                self.show(step);
                self.visit(spot, phase, Some(way == Phase::Capturing))?;
            }
        }
        self.settle_on((!leaves_no_trace).then_some(Spot::Node(last.target)));
        if related.is_some() {
            self.data.set(&self.ctx, "relatedTarget", last.related.filter(|_| !leaves_no_trace).into());
        }
        Ok(())
    }

    fn show(&self, step: EventStep) {
        self.data.target.set(Some(Spot::Node(step.target)));
        if let Some(related) = step.related {
            self.data.fields.borrow_mut().insert("relatedTarget", related.into());
        }
    }

    /// Gives the event the target that it keeps after this task.
    fn settle_on(&self, target: Option<Spot>) {
        self.data.target.set(target);
        if let Some(Spot::Node(node) | Spot::Window(node)) = target {
            let mut pins = self.data.pins.borrow_mut();
            if !pins.iter().any(|pin| pin.node() == node) {
                pins.push(Agent::of(&self.ctx).dom_mut().pin(node));
            }
        }
    }

    fn visit(&mut self, spot: Spot, phase: Phase, capture: Option<bool>) -> Result<()> {
        if self.data.stopped.get() {
            return Ok(());
        }
        self.data.route.borrow_mut().current = Some(spot);
        let mut faces = faces(&self.ctx, spot, &self.kind);
        // A failure is told only to the world that it happened in.
        if [&ERROR_EVENT, &PROMISE_REJECTION_EVENT].iter().any(|it| std::ptr::eq(self.data.interface, &it.interface)) {
            faces.retain(|face| Scope::of(face.object().ctx()).world() == Scope::of(&self.ctx).world());
        }
        self.invoke(faces, phase, capture)
    }

    /// Calls the listeners of one target, as each world has it. With `capture`, only those that do or do not capture.
    fn invoke(&mut self, faces: Vec<Instance<'js>>, phase: Phase, capture: Option<bool>) -> Result<()> {
        let lists: Vec<_> = faces.iter().filter_map(|face| Some((face, Listeners::of(face)?))).collect();
        let all = lists.iter().flat_map(|list| list.1.snapshot(&self.kind).into_iter().map(move |it| (list, it)));
        let mut due: Vec<_> = all.filter(|(_, it)| capture.is_none_or(|only| only == it.options.capture)).collect();
        due.sort_by_key(|(_, listener)| listener.order);
        self.data.phase.set(phase);
        for ((face, listeners), listener) in due {
            if self.data.stopped_at_once.get() {
                break;
            }
            let Some(callback) = listeners.callback(&self.kind, &listener) else { continue };
            if listener.options.once {
                listeners.remove(&self.kind, &listener);
            }
            self.call(face, &listener, &callback)?;
        }
        Ok(())
    }

    fn call(&mut self, target: &Instance<'js>, listener: &Listener, callback: &Value<'js>) -> Result<()> {
        let ctx = target.object().ctx();
        let (event, current) = (self.wrapper(ctx)?, state::<CurrentEvent>(ctx));
        let is_in_shadow = matches!(self.data.target.get(), Some(Spot::Node(node)) if {
            let agent = Agent::of(ctx);
            agent.dom().host(agent.dom().root(node)).is_some()
        });
        let outer = (!is_in_shadow).then(|| current.0.replace(Some(event.downgrade())));
        self.data.in_passive_listener.set(listener.options.passive);
        let result = if listener.options.is_handler {
            call_handler(callback, target, &event, &self.kind)
        } else {
            call_listener(callback, target, &event)
        };
        result.unwrap_or_else(|error| report_exception(ctx, error));
        self.data.in_passive_listener.set(false);
        outer.into_iter().for_each(|outer| drop(current.0.replace(outer)));
        Ok(())
    }

    /// The event, as the world of `ctx` has it.
    fn wrapper(&mut self, ctx: &Ctx<'js>) -> Result<Instance<'js>> {
        let world = Scope::of(ctx).world();
        let known = self.data.wrappers.borrow().iter().filter(|it| it.0 == world).find_map(|it| it.1.upgrade(ctx));
        if let Some(known) = known {
            return Ok(known);
        }
        let event = enlist(self.data.interface.create(ctx, self.data.clone())?)?;
        event.set_slot(VALUES, self.values.clone());
        self.wrappers.push(event.clone());
        Ok(event)
    }
}

fn call_listener<'js>(callback: &Value<'js>, target: &Instance<'js>, event: &Instance<'js>) -> Result<()> {
    let (function, this) = match callback.as_object() {
        Some(object) if !callback.is_function() => (object.get("handleEvent")?, callback.clone()),
        _ => (callback.clone(), target.clone().into_value()),
    };
    if let Some(function) = function.as_function() {
        call_noting_failure(function, this, vec![event.clone().into_value()], event);
    }
    Ok(())
}

fn call_noting_failure<'js>(
    function: &rquickjs::Function<'js>,
    this: Value<'js>,
    args: Vec<Value<'js>>,
    event: &Instance<'js>,
) -> Option<Value<'js>> {
    let result = call_and_report(function, this, args);
    EventData::of(event).listener_threw.update(|threw| threw || result.is_none());
    result
}

/// A handler cancels by returning `false`. A global's `onerror` takes five arguments, and cancels with `true`.
fn call_handler<'js>(handler: &Value<'js>, target: &Instance<'js>, event: &Instance<'js>, kind: &str) -> Result<()> {
    let Some(handler) = handler.as_function() else { return Ok(()) };
    let is_global_error =
        kind == "error" && event.is(&ERROR_EVENT.interface) && *target.object() == handler.ctx().globals();
    let args = if is_global_error {
        ["message", "filename", "lineno", "colno", "error"].map(|name| event.object().get(name)).into_iter().collect()
    } else {
        Ok(vec![event.clone().into_value()])
    };
    let Some(result) = call_noting_failure(handler, target.clone().into_value(), args?, event) else { return Ok(()) };
    let cancels = if event.is(&BEFORE_UNLOAD_EVENT.interface) {
        !result.is_null() && !result.is_undefined()
    } else {
        result.as_bool() == Some(is_global_error)
    };
    if cancels {
        EventData::of(event).cancel();
    }
    Ok(())
}

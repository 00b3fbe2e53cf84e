//! One life of a plugin.

use crate::Program;
use crate::layer::{Layer, add_method};
use crate::world::{Note, World};
use extsim_kernel::Time;
use extsim_realm::rquickjs::function::Rest;
use extsim_realm::rquickjs::{Ctx, Function, Object, Result, Value};
use extsim_realm::{Engine, Fiber, Kept, Limits, Suspender};
use extsim_realm::{caller_location, charge, closure_with, describe, load_module, set_state, try_state};
use extsim_web::{Guest, Policy};
use serde_json::json;
use std::rc::Rc;

/// Steps are counted ten thousand at a time, and the SDK and the membrane take some too.
const MIN_STEPS: u64 = 50_000;
/// How many waits for the host use up the step limit, so that a loop that does little else soon ends.
const MAX_WAITS: u64 = 10_000;
/// What a timer costs, whose record is not on the realm's heap.
const TIMER_STEPS: u64 = 1_000;

/// A plugin's realm. Dropping it ends the plugin's code, wherever that is.
///
/// It never calls its user. When the plugin needs the host, its task is suspended and [`exchange`](Isolate::exchange)
/// returns, so the host runs on its own stack and may call the plugin again before it answers.
pub struct Isolate {
    /// The task that has begun and not ended. First, since it must end before the realm does.
    task: Option<Fiber>,
    /// With the function that serves a task's first message. `None` if a limit struck while it was being made.
    realm: Option<(Guest, Kept)>,
    world: Rc<World>,
    engine: Engine,
    wait_steps: u64,
}

impl Isolate {
    /// `now` is the host's time, in milliseconds since 1970. None of the plugin's code runs yet.
    pub fn new(program: &Program, seed: u64, limits: Limits, now: f64) -> Isolate {
        // A plugin's task is suspended while its host works, so real time says nothing about it.
        let limits = Limits { steps: limits.steps.max(MIN_STEPS), real_time: None, ..limits };
        let (engine, world) = (Engine::new(limits), Rc::new(World::new(seed, Time::from_millis_f64(now))));
        let layer = Layer::new(&engine, world.clone(), Policy::Chromium, program.loader(), "isolate/guest.js");
        let realm = layer.ok().and_then(|Layer { guest, main }| {
            let serve = guest.run(|ctx| {
                locate_timers(ctx, &world)?;
                Ok(Kept::new(ctx, main.get::<Function>(ctx)?.call::<_, Value>((natives(ctx, program, &world)?,))?))
            })?;
            Some((guest, serve))
        });
        Isolate { task: None, realm, world, engine, wait_steps: limits.steps / MAX_WAITS }
    }

    /// Gives the realm a message, and runs it until it has one to give or its task ends.
    ///
    /// A message that begins a task has all of the step limit if `renew` is set, and else what the last task left.
    /// The answer is the JSON of `{notes, message, death}`, where either of the last two may be null.
    pub fn exchange(&mut self, message: String, now: f64, renew: bool) -> String {
        self.world.now.set(Time::from_millis_f64(now));
        if self.task.is_none() {
            self.task = self.begin_task(if renew { 0 } else { self.engine.steps() + self.wait_steps });
        }
        let message = self.task.as_mut().and_then(|task| task.resume(message));
        if message.is_none() {
            self.task = None;
        }
        json!({ "notes": self.world.notes.take(), "message": message, "death": self.engine.death() }).to_string()
    }

    fn begin_task(&self, spent: u64) -> Option<Fiber> {
        let (guest, serve) = self.realm.clone()?;
        Some(Fiber::new(move |suspender, first| {
            guest.run(|ctx| {
                set_state(ctx, suspender);
                charge(ctx, spent)?;
                serve.get::<Function>(ctx)?.call::<_, ()>((first,))
            });
        }))
    }
}

impl Drop for Isolate {
    fn drop(&mut self) {
        self.task = None;
        self.world.drop_timers();
    }
}

/// The `Natives` of `js/src/plugin/isolate/guest.js`.
fn natives<'js>(ctx: &Ctx<'js>, program: &Program, world: &Rc<World>) -> Result<Object<'js>> {
    let natives = Object::new(ctx.clone())?;
    add_method(&natives, "exchange", |call| {
        // Code that caught its own lack of memory has nothing more to say.
        charge(call.ctx(), 0)?;
        let suspender = try_state::<Suspender>(call.ctx()).expect("messages are sent during a task");
        match suspender.suspend(call.string(0)?) {
            Some(message) => call.returns(message),
            None => charge(call.ctx(), u64::MAX).and_then(|()| call.undefined()),
        }
    })?;
    let url = program.url().to_owned();
    add_method(&natives, "load", move |call| call.returns(load_module(call.ctx(), &url)?.evaluate(call.ctx())?))?;
    let timers = world.clone();
    add_method(&natives, "fire", move |call| {
        timers.take_timer(call.number(0)? as u64).map_or(Ok(()), |task| task(call.ctx()))?;
        call.undefined()
    })?;
    let notes = world.clone();
    add_method(&natives, "noteThrown", move |call| {
        notes.note(Note::Thrown { failure: describe(&call.arg(0)) });
        call.undefined()
    })?;
    Ok(natives)
}

/// Has each timer remember the line that set it.
fn locate_timers(ctx: &Ctx<'_>, world: &Rc<World>) -> Result<()> {
    for name in ["setTimeout", "setInterval"] {
        let world = world.clone();
        let located = closure_with(ctx, name, 1, &[ctx.globals().get(name)?], move |call| {
            charge(call.ctx(), TIMER_STEPS)?;
            world.timer_site.replace(caller_location(call.ctx()));
            call.captured()[0].get::<Function>()?.call((Rest(call.args().to_vec()),))
        })?;
        ctx.globals().set(name, located)?;
    }
    Ok(())
}

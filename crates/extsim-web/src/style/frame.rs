//! Animation frames. One is scheduled only while something waits for it.

use super::{document, observers};
use crate::dom::Agent;
use crate::event::NewEvent;
use crate::host::{TaskSource, queue_task};
use crate::performance::now;
use crate::report::call_and_report;
use extsim_dom::{NodeId, Pin};
use extsim_realm::{Call, Kept, state};
use rquickjs::{Ctx, Function, IntoJs, Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

const FRAME_MS: f64 = 16.0;

#[derive(Default)]
struct Frames {
    is_scheduled: Cell<bool>,
    last_id: Cell<i32>,
    callbacks: RefCell<BTreeMap<i32, Kept>>,
    scrolled: RefCell<Vec<Pin>>,
}

/// What to call, on behalf of any world that observes, when boxes may have moved.
#[derive(Default)]
struct Watchers(Vec<Box<dyn Fn() -> bool>>);

pub fn request<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (callback, frames) = (Kept::new(call.ctx(), call.callback(0)?), state::<Frames>(call.ctx()));
    frames.last_id.update(|it| it.wrapping_add(1));
    frames.callbacks.borrow_mut().insert(frames.last_id.get(), callback);
    schedule(call.ctx());
    call.returns(frames.last_id.get())
}

pub fn cancel<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let id = call.int32(0)?;
    state::<Frames>(call.ctx()).callbacks.borrow_mut().remove(&id);
    call.undefined()
}

fn until_next_frame(ctx: &Ctx<'_>) -> Duration {
    Duration::from_millis((FRAME_MS - now(ctx).floor() % FRAME_MS) as u64)
}

pub fn schedule(ctx: &Ctx<'_>) {
    if !state::<Frames>(ctx).is_scheduled.replace(true) {
        queue_task(ctx, TaskSource::Rendering, until_next_frame(ctx), run);
    }
}

/// Has this realm get a frame whenever boxes may have moved, until its last observer stops.
pub fn watch(ctx: &Ctx<'_>) {
    let (frames, host) = (Rc::downgrade(&state::<Frames>(ctx)), Rc::downgrade(&crate::host(ctx)));
    let observers = Rc::downgrade(&state::<observers::Active>(ctx));
    Agent::of(ctx).dom_mut().state_mut::<Watchers>().0.push(Box::new(move || {
        let Some(((frames, host), observers)) = frames.upgrade().zip(host.upgrade()).zip(observers.upgrade()) else {
            return false;
        };
        if !observers.is_empty() && !frames.is_scheduled.replace(true) {
            host.queue(TaskSource::Rendering, Duration::from_millis(FRAME_MS as u64), Box::new(run));
        }
        true
    }));
}

/// Boxes may have moved.
pub fn wake(ctx: &Ctx<'_>) {
    Agent::of(ctx).dom_mut().state_mut::<Watchers>().0.retain(|is_alive| is_alive());
}

pub fn note_scrolled(ctx: &Ctx<'_>, node: NodeId) {
    let frames = state::<Frames>(ctx);
    if frames.scrolled.borrow().iter().all(|it| it.node() != node) {
        frames.scrolled.borrow_mut().push(Agent::of(ctx).dom_mut().pin(node));
    }
    schedule(ctx);
    wake(ctx);
}

fn run(ctx: &Ctx<'_>) -> Result<()> {
    let (frames, time) = (state::<Frames>(ctx), now(ctx));
    frames.is_scheduled.set(false);
    let due: Vec<_> = frames.callbacks.borrow().keys().copied().collect();
    for scrolled in frames.scrolled.take() {
        for event in ["scroll", "scrollend"].map(NewEvent::new) {
            if scrolled.node() == document(ctx) { event.bubbles() } else { event }.fire(ctx, scrolled.node())?;
        }
    }
    for id in due {
        let Some(callback) = frames.callbacks.borrow_mut().remove(&id) else { continue };
        call_and_report(&callback.get::<Function>(ctx)?, Value::new_undefined(ctx.clone()), vec![time.into_js(ctx)?]);
    }
    if !state::<observers::Active>(ctx).is_empty() {
        queue_task(ctx, TaskSource::Rendering, Duration::ZERO, observers::deliver);
    }
    Ok(())
}

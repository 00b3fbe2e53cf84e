//! `element.animate` and `Animation`: their timing, promises and events. Keyframes change no style.

use super::native::throw;
use super::{Agent, node_of, this};
use crate::event::{EVENT_TARGET, fire};
use crate::idl::Arg;
use crate::{TaskSource, host, new_dom_exception, performance, queue_task, surface, unsupported};
use extsim_dom::{Dom, DomError, NodeId};
use extsim_kernel::TimerId;
use extsim_realm::{Call, Host as Instance, Interface, Kept, Member, function, state, to_number};
use rquickjs::function::This;
use rquickjs::{Ctx, Function, Result, Value};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

/// The slots of an animation. The last three are its `finished` promise and what settles that.
const TARGET: usize = 0;
const FINISHED: usize = 1;
const RESOLVE: usize = 2;
const REJECT: usize = 3;

pub const OF_ELEMENT: &[Member] =
    &[Member::method("animate", 1, animate), Member::method("getAnimations", 0, of_element)];

/// Of a document or a shadow root.
pub const OF_ROOT: Member = Member::method("getAnimations", 0, |call| {
    let root = this(call)?;
    listed(call, |dom, target| dom.root(target) == root)
});

pub static ANIMATION: Interface = Interface::new("Animation")
    .parent(&EVENT_TARGET)
    .constructor(0, |call| Err(unsupported(call.ctx(), "new Animation")))
    .members(&[
        Member::accessor("currentTime", current_time, |call| {
            let (time, timing) = (call.number(0)?, call.this_as::<Timing>()?);
            if !time.is_finite() {
                return Err(call.type_error("The provided double value is non-finite."));
            }
            let is_playing = matches!(timing.phase.get(), Phase::Running { .. } | Phase::Finished);
            change(call, if is_playing { running(call.ctx(), time) } else { Phase::Paused { time } })
        }),
        Member::accessor("effect", effect, drop_effect),
        Member::getter("finished", |call| Ok(call.host()?.slot(FINISHED))),
        Member::accessor(
            "id",
            |call| call.returns(call.this_as::<Timing>()?.id.borrow().as_str()),
            |call| {
                call.this_as::<Timing>()?.id.replace(call.string(0)?);
                call.undefined()
            },
        ),
        Member::getter("pending", |call| call.returns(false)),
        Member::getter("playState", |call| {
            call.returns(match call.this_as::<Timing>()?.phase.get() {
                Phase::Idle => "idle",
                Phase::Running { .. } => "running",
                Phase::Paused { .. } => "paused",
                Phase::Finished => "finished",
            })
        }),
        Member::getter("ready", |call| {
            let (promise, resolve, _) = call.ctx().promise()?;
            resolve.call::<_, ()>((call.this().clone(),)).map(|()| promise.into_value())
        }),
        Member::method("cancel", 0, |call| change(call, Phase::Idle)),
        Member::method("finish", 0, finish),
        Member::method("pause", 0, |call| {
            change(call, Phase::Paused { time: call.this_as::<Timing>()?.time(call.ctx()).unwrap_or(0.0) })
        }),
        Member::method("play", 0, |call| {
            let timing = call.this_as::<Timing>()?;
            let time = timing.time(call.ctx()).filter(|&time| time < timing.end.get());
            change(call, running(call.ctx(), time.unwrap_or(0.0)))
        }),
    ])
    .finish(surface::complete);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Idle,
    /// `start` is on the clock of `performance.now`.
    Running {
        start: f64,
    },
    Paused {
        time: f64,
    },
    Finished,
}

struct Timing {
    id: RefCell<String>,
    /// Its whole length in milliseconds, with its delays.
    end: Cell<f64>,
    /// Whether it stays in effect once it has finished.
    fills: bool,
    phase: Cell<Phase>,
    timer: Cell<Option<TimerId>>,
}

impl Timing {
    fn time(&self, ctx: &Ctx<'_>) -> Option<f64> {
        match self.phase.get() {
            Phase::Idle => None,
            Phase::Running { start } => Some((performance::now(ctx) - start).min(self.end.get())),
            Phase::Paused { time } => Some(time),
            Phase::Finished => Some(self.end.get()),
        }
    }
}

/// The animations that a world has started and that are in effect, oldest first.
#[derive(Default)]
struct Current(RefCell<Vec<(Rc<Timing>, Kept)>>);

fn running(ctx: &Ctx<'_>, time: f64) -> Phase {
    Phase::Running { start: performance::now(ctx) - time }
}

fn animate<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, given) = (call.ctx(), Arg::of(call, 1));
    let bare = call.optional(1).filter(|it| !it.is_object()).cloned();
    let options = if bare.is_some() { given.part(call.undefined()?) } else { given };
    let options = options.dictionary("KeyframeAnimationOptions")?;
    let number = |name, default| options.value(name)?.as_ref().map_or(Ok(default), to_number);
    let duration = options.value("duration")?.or(bare);
    let is_auto = |it: &Value| it.as_string().is_some_and(|it| it.to_string().is_ok_and(|it| it == "auto"));
    let duration = duration.filter(|it| !is_auto(it)).as_ref().map_or(Ok(0.0), to_number)?;
    let (iterations, delays) = (number("iterations", 1.0)?, number("delay", 0.0)? + number("endDelay", 0.0)?);
    if [duration, iterations].iter().any(|it| it.is_nan() || *it < 0.0) || !delays.is_finite() {
        return Err(call.type_error("duration and iterations must be non-negative, and delays finite."));
    }
    let fill = options.one_of("fill", "FillMode", &["none", "forwards", "backwards", "both", "auto"])?;
    let timing = Timing {
        id: options.string("id")?.unwrap_or_default().into(),
        // `max` also drops the NaN of no time repeated for ever.
        end: ((duration * iterations).max(0.0) + delays).max(0.0).into(),
        fills: matches!(fill, Some("forwards" | "both")),
        phase: Phase::Idle.into(),
        timer: None.into(),
    };
    let animation = ANIMATION.create(ctx, Rc::new(timing))?;
    animation.set_slot(TARGET, call.this().clone());
    renew_promise(&animation)?;
    enter(&animation, running(ctx, 0.0))?;
    Ok(animation.into_value())
}

fn renew_promise(animation: &Instance<'_>) -> Result<()> {
    let ctx = animation.object().ctx();
    let (promise, resolve, reject) = ctx.promise()?;
    // A cancelled animation is no unhandled rejection.
    let ignore = function(ctx, "", 0, |call| call.undefined())?;
    promise.catch()?.call::<_, ()>((This(promise.clone()), ignore))?;
    animation.set_slot(FINISHED, promise.into_value());
    animation.set_slot(RESOLVE, resolve);
    animation.set_slot(REJECT, reject);
    Ok(())
}

fn change<'js>(call: &Call<'js>, phase: Phase) -> Result<Value<'js>> {
    enter(&call.host()?, phase)?;
    call.undefined()
}

fn enter(animation: &Instance<'_>, phase: Phase) -> Result<()> {
    let (ctx, timing) = (animation.object().ctx(), animation.payload::<Timing>().expect("it is an animation"));
    let before = timing.phase.replace(phase);
    if before == phase {
        return Ok(());
    }
    timing.timer.take().into_iter().for_each(|timer| host(ctx).cancel(timer));
    let (kept, current) = (Kept::new(ctx, animation.clone().into_value()), state::<Current>(ctx));
    let place = current.0.borrow().iter().position(|(it, _)| Rc::ptr_eq(it, &timing));
    match (place, phase != Phase::Idle && (phase != Phase::Finished || timing.fills)) {
        (None, true) => current.0.borrow_mut().push((timing.clone(), kept.clone())),
        (Some(place), false) => drop(current.0.borrow_mut().remove(place)),
        _ => {}
    }
    if phase == Phase::Idle && before != Phase::Finished {
        let reason = new_dom_exception(ctx, "AbortError", "The user aborted a request.")?;
        animation.slot(REJECT).get::<Function>()?.call::<_, ()>((reason,))?;
    }
    if phase == Phase::Idle || before == Phase::Finished {
        renew_promise(animation)?;
    }
    let later = |wait, act: fn(&Instance<'_>) -> Result<()>| {
        queue_task(ctx, TaskSource::Scope, wait, move |ctx| {
            act(&Instance::of(&kept.value(ctx)?).expect("it is an animation"))
        })
    };
    match phase {
        Phase::Idle => _ = later(Duration::ZERO, |animation| fire(animation, "cancel")),
        Phase::Finished => {
            later(Duration::ZERO, |animation| fire(animation, "finish"));
            animation.slot(RESOLVE).get::<Function>()?.call::<_, ()>((animation.clone().into_value(),))?;
        }
        Phase::Running { start } => {
            // Even an empty animation takes a moment, so one that restarts itself lets time pass.
            let left = (start + timing.end.get() - performance::now(ctx)).max(1.0);
            let wait = (left <= f64::from(i32::MAX)).then(|| Duration::from_millis(left.round() as u64));
            timing.timer.set(wait.map(|wait| later(wait, arrive)));
        }
        Phase::Paused { .. } => {}
    }
    Ok(())
}

/// A timer may run although it was taken back.
fn arrive(animation: &Instance<'_>) -> Result<()> {
    let timing = animation.payload::<Timing>().expect("it is an animation");
    let is_due = timing.time(animation.object().ctx()).is_some_and(|time| time + 1.0 >= timing.end.get());
    if is_due && matches!(timing.phase.get(), Phase::Running { .. }) {
        enter(animation, Phase::Finished)
    } else {
        Ok(())
    }
}

fn finish<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if call.this_as::<Timing>()?.end.get().is_infinite() {
        let detail = "Cannot finish Animation with an infinite target effect end.";
        return Err(throw(call, DomError::new("InvalidStateError", detail)));
    }
    change(call, Phase::Finished)
}

fn current_time<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.this_as::<Timing>()?.time(call.ctx()).map_or_else(|| call.null(), |time| call.returns(time))
}

fn effect<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if call.host()?.slot(TARGET).is_null() { call.null() } else { Err(unsupported(call.ctx(), "Animation.effect")) }
}

/// Frameworks let go of the element in this way.
fn drop_effect<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if !call.arg(0).is_null() {
        return Err(unsupported(call.ctx(), "Animation.effect"));
    }
    let timing = call.this_as::<Timing>()?;
    call.host()?.set_slot(TARGET, call.null()?);
    timing.end.set(0.0);
    if matches!(timing.phase.get(), Phase::Running { .. }) { change(call, Phase::Finished) } else { call.undefined() }
}

fn of_element<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (element, is_deep) = (this(call)?, Arg::of(call, 0).dictionary("GetAnimationsOptions")?.flag("subtree")?);
    listed(call, |dom, target| target == element || (is_deep && dom.lineage(target).any(|it| it == element)))
}

fn listed<'js>(call: &Call<'js>, test: impl Fn(&Dom, NodeId) -> bool) -> Result<Value<'js>> {
    let (agent, current) = (Agent::of(call.ctx()), state::<Current>(call.ctx()));
    let mut found = current.0.borrow().iter().map(|(_, it)| it.value(call.ctx())).collect::<Result<Vec<_>>>()?;
    let target = |animation: &Value<'js>| node_of(&Instance::of(animation)?.slot(TARGET));
    found.retain(|animation| target(animation).is_some_and(|target| test(&agent.dom(), target)));
    call.returns(found)
}

//! The `install` and `activate` events, which last until their promises have settled.

use crate::event::{self, EVENT, EventData, Init};
use crate::exception::dom_exception;
use crate::guest::Guest;
use crate::promise::on_settled;
use crate::report::report_exception;
use crate::scope::{Kind, Scope};
use crate::surface;
use extsim_realm::{Call, Host as Instance, Interface, Kept, Member, set_state, try_state};
use rquickjs::{Ctx, Result, Value};
use std::cell::Cell;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LifecycleEvent {
    Install,
    Activate,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    Parsed,
    Installing,
    Installed,
    Activating,
    Activated,
}

impl Stage {
    pub const ACTIVE: [Stage; 2] = [Stage::Activating, Stage::Activated];

    pub fn name(self) -> &'static str {
        match self {
            Stage::Parsed => "parsed",
            Stage::Installing => "installing",
            Stage::Installed => "installed",
            Stage::Activating => "activating",
            Stage::Activated => "activated",
        }
    }
}

pub fn stage(ctx: &Ctx<'_>) -> Stage {
    match (try_state::<Stage>(ctx), &Scope::of(ctx).kind) {
        (Some(reached), _) => *reached,
        (None, Kind::ServiceWorker(first)) => *first,
        (None, _) => Stage::Parsed,
    }
}

pub static EXTENDABLE_EVENT: Interface = Interface::new("ExtendableEvent")
    .parent(&EVENT)
    .constructor(1, |call| Ok(event::construct(call, "ExtendableEventInit")?.0.into_value()))
    .members(&[Member::method("waitUntil", 1, wait_until)]);

pub static INSTALL_EVENT: Interface =
    Interface::new("InstallEvent").parent(&EXTENDABLE_EVENT).finish(surface::complete);

/// The latest lifecycle event of a realm.
struct Lifetime {
    event: Kept,
    /// The promises that are pending, and one more during the dispatch.
    holds: Cell<u32>,
    fulfilled: Cell<bool>,
    next_stage: Stage,
    settled: Cell<Option<Settled>>,
}

type Settled = Box<dyn FnOnce(bool)>;

impl Lifetime {
    fn release(&self, ctx: &Ctx<'_>) {
        self.holds.set(self.holds.get() - 1);
        if self.holds.get() == 0
            && let Some(settled) = self.settled.take()
        {
            set_state(ctx, self.next_stage);
            settled(self.fulfilled.get());
        }
    }
}

impl Guest {
    /// Fires an event at a service worker, as one task. Once all that was passed to `waitUntil` has settled, `settled`
    /// is told whether it was all fulfilled. That call comes during this task or a later one, so it should only queue.
    pub fn fire_lifecycle(&self, event: LifecycleEvent, settled: impl FnOnce(bool) + 'static) {
        self.run(|ctx| fire(ctx, event, Box::new(settled)));
    }
}

fn fire(ctx: &Ctx<'_>, which: LifecycleEvent, settled: Settled) -> Result<()> {
    let (interface, kind, stage, next_stage) = match which {
        LifecycleEvent::Install => (&INSTALL_EVENT, "install", Stage::Installing, Stage::Installed),
        LifecycleEvent::Activate => (&EXTENDABLE_EVENT, "activate", Stage::Activating, Stage::Activated),
    };
    let Some(global) = Instance::of(&ctx.globals()).filter(|global| event::is_heard(global, kind)) else {
        set_state(ctx, next_stage);
        settled(true);
        return Ok(());
    };
    set_state(ctx, stage);
    let event = event::trusted(ctx, interface, kind, Init::default())?;
    let (kept, settled) = (Kept::new(ctx, event.clone()), Cell::new(Some(settled)));
    let lifetime =
        set_state(ctx, Lifetime { event: kept, holds: 1.into(), fulfilled: true.into(), next_stage, settled });
    event::dispatch(&global, &event)?;
    lifetime.release(ctx);
    Ok(())
}

fn wait_until<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let ctx = call.ctx();
    let is_open =
        |it: &Rc<Lifetime>| it.holds.get() > 0 && it.event.value(ctx).is_ok_and(|event| event == *call.this());
    let Some(lifetime) = try_state::<Lifetime>(ctx).filter(is_open) else {
        let detail = if call.this_as::<EventData>()?.trusted.get() {
            "The event handler is already finished and no extend lifetime promises are outstanding."
        } else {
            "Can not call waitUntil on a script constructed ExtendableEvent."
        };
        return Err(dom_exception(ctx, "InvalidStateError", &call.failed(detail)));
    };
    lifetime.holds.set(lifetime.holds.get() + 1);
    on_settled(call.arg(0), move |ctx, outcome| {
        if let Err(reason) = outcome {
            lifetime.fulfilled.set(false);
            leave_unhandled(ctx, reason).unwrap_or_else(|error| report_exception(ctx, error));
        }
        lifetime.release(ctx);
    })?;
    call.undefined()
}

/// Waiting for a promise does not count as handling its rejection.
fn leave_unhandled<'js>(ctx: &Ctx<'js>, reason: Value<'js>) -> Result<()> {
    ctx.promise()?.2.call((reason,))
}

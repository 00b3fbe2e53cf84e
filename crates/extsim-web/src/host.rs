//! How a realm reaches whatever embeds it.

use extsim_browser::net::{NetError, Request, Response};
use extsim_browser::{Browser, ContextId};
use extsim_kernel::{Event, Time, TimerId};
use extsim_realm::try_state;
use rquickjs::{Ctx, Result, Value};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
use url::Url;

/// Work for a realm, to be passed to [`Guest::run`](crate::Guest::run). It may be dropped instead.
pub type GuestTask = Box<dyn for<'js> FnOnce(&Ctx<'js>) -> Result<()>>;

/// Hands the end of a request to the realm that made it, as a task of that realm.
pub type FetchDone = Box<dyn for<'js> FnOnce(&Ctx<'js>, std::result::Result<Response, NetError>) -> Result<()>>;

/// Tasks of one source that are due together run in order. Between sources any order is legal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TaskSource {
    Timer,
    Network,
    /// Animation frames and idle periods.
    Rendering,
    /// Messages on ports and broadcast channels.
    Port,
    Crypto,
    /// The tasks of `scheduler.postTask`.
    Scheduler,
    /// Events and promises of the global scope itself, such as `skipWaiting`.
    Scope,
}

impl TaskSource {
    /// A name for its lane.
    pub fn name(self) -> &'static str {
        match self {
            TaskSource::Timer => "timer",
            TaskSource::Rendering => "rendering",
            TaskSource::Network => "network",
            TaskSource::Port => "port",
            TaskSource::Crypto => "crypto",
            TaskSource::Scheduler => "scheduler",
            TaskSource::Scope => "scope",
        }
    }
}

/// Which `setTimeout` or `setInterval` a task stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TimerLabel {
    /// The number that the script was given.
    pub id: i32,
    pub delay: Duration,
    pub repeats: bool,
}

impl TimerLabel {
    /// For a task that no script has asked for as a timer.
    pub fn unnumbered(delay: Duration) -> TimerLabel {
        TimerLabel { id: 0, delay, repeats: false }
    }
}

/// Why a script is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ScriptPurpose {
    ImportScripts,
    /// A classic `<script>`.
    Element,
    Module,
    JsonModule,
}

/// The embedder of one realm. Every method is called while the realm runs, so none may wait for it.
pub trait Host {
    /// A read of the clock by the guest. A busy-wait ends only if repeated reads move it forward.
    fn now(&self) -> Time;

    /// The date of [`Time::ZERO`], in milliseconds since 1970.
    fn epoch(&self) -> f64;

    /// The browser's language, which is also the default locale of `Intl`.
    fn locale(&self) -> extsim_package::Language {
        extsim_package::Language::default()
    }

    /// `None` is UTC.
    fn time_zone(&self) -> Option<&crate::TimeZone> {
        None
    }

    fn fill_random(&self, bytes: &mut [u8]);

    /// A number from 0 up to, but not including, 1.
    fn random(&self) -> f64 {
        let mut bytes = [0; 8];
        self.fill_random(&mut bytes);
        (u64::from_le_bytes(bytes) >> 11) as f64 / (1u64 << 53) as f64
    }

    fn log(&self, event: Event);

    /// Runs `task` in this realm after `delay`, and never before the current task has ended.
    fn queue(&self, source: TaskSource, delay: Duration, task: GuestTask) -> TimerId;

    /// [`queue`](Host::queue), for one turn of a timer.
    fn queue_timer(&self, timer: TimerLabel, task: GuestTask) -> TimerId {
        self.queue(TaskSource::Timer, timer.delay, task)
    }

    /// Under [`Policy::Harness`](crate::Policy::Harness), a timer's callback threw or its promise was rejected.
    fn timer_failed(&self, _id: i32, reason: Value<'_>) {
        let ctx = reason.ctx().clone();
        crate::report_exception(&ctx, ctx.throw(reason));
    }

    /// Takes back a task, if there is still time. The caller must be ready for it to run all the same.
    fn cancel(&self, task: TimerId);

    /// The text of a script, or the reason why this realm cannot have it.
    fn read_script(&self, url: &Url, purpose: ScriptPurpose) -> std::result::Result<Arc<str>, String>;

    /// Says that a script element's URL will be read. Gives whether that should wait for a later task.
    fn announce_script(&self, _url: &Url) -> bool {
        false
    }

    /// Calls `work` at once with the browser and this realm's context. By default there is no browser, and no call.
    fn with_browser(&self, _work: &mut dyn FnMut(&mut Browser, ContextId)) {}

    /// Sends an errand on this realm's lane to the browser, and says whether there is one.
    fn send_errand(&self, _operation: &'static str, _errand: crate::Errand) -> bool {
        false
    }

    /// Carries out a request, and calls `done` in a later task. By default there is no network.
    fn fetch(&self, _request: Request, done: FetchDone) {
        self.queue(TaskSource::Network, Duration::ZERO, Box::new(|ctx| done(ctx, Err(NetError::NAME_NOT_RESOLVED))));
    }
}

/// The host of the realm that `ctx` belongs to, which must be a [`Guest`](crate::Guest).
pub fn host(ctx: &Ctx<'_>) -> Rc<dyn Host> {
    Rc::clone(&*try_state::<Rc<dyn Host>>(ctx).expect("the realm is a guest"))
}

/// [`Host::queue`], for a closure.
pub fn queue_task(
    ctx: &Ctx<'_>,
    source: TaskSource,
    delay: Duration,
    task: impl for<'js> FnOnce(&Ctx<'js>) -> Result<()> + 'static,
) -> TimerId {
    host(ctx).queue(source, delay, Box::new(task))
}

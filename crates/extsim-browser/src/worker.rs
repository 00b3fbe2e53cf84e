//! The service worker's lifecycle: when it starts, what keeps it alive and when it stops.

use crate::api::{Change, Interruption};
use crate::protocol::{Downstream, WorkerReport};
use crate::user::{Plan, plan};
use crate::{Browser, ContextId, Due, Effect, Owner, Refusal, WakeupId};
use extsim_kernel::{Event, Time};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use url::Url;

/// Chromium counts from the worker's answer to an event, so what is due exactly 30 s later still finds it running.
const IDLE_TIMEOUT: Duration = Duration::from_micros(30_000_001);
/// How long one piece of unfinished work can keep the worker alive.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(300);
const PLACE: &str = "worker";
const TIMEOUT_LANE: &str = "worker timeouts";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Phase {
    /// The extension has no worker, or its registration failed.
    #[default]
    Unregistered,
    Stopped,
    Starting,
    Running,
    /// Told to close. Its successor waits until all that it sent has arrived.
    Stopping,
    /// An embedder stands in for the worker. It has no lifecycle.
    Embedded,
}

/// Unfinished work that keeps the worker alive until it is released.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct KeepAlive(u64);

type Errand = Box<dyn FnOnce(&mut Browser, Option<ContextId>)>;

#[derive(Default)]
pub(crate) struct Worker {
    phase: Phase,
    life: u32,
    /// Whether the `install` event has settled. Until then a failure ends the registration.
    is_installed: bool,
    stopped_alone: bool,
    installing: Option<KeepAlive>,
    /// Whether an unload has ended the life that is stopping, which is then no failure of its own.
    is_unloading: bool,
    waiting: Vec<Errand>,
    last_activity: Time,
    idle_check: Option<WakeupId>,
    keep_alives: BTreeMap<KeepAlive, WakeupId>,
    keep_alive_count: u64,
    cached_scripts: BTreeSet<Url>,
}

impl Worker {
    pub fn embedder() -> Worker {
        Worker { phase: Phase::Embedded, ..Worker::default() }
    }

    pub fn is_embedder(&self) -> bool {
        self.phase == Phase::Embedded
    }
}

impl Browser {
    /// The worker's context, from its start until it is told to stop.
    pub(crate) fn live_worker(&self) -> Option<ContextId> {
        matches!(self.worker.phase, Phase::Starting | Phase::Running | Phase::Embedded).then(|| self.worker_context())
    }

    /// The worker, from its start until its last message has arrived.
    pub(crate) fn present_worker(&self) -> Option<Owner> {
        (self.is_worker_running() || self.worker.phase == Phase::Stopping).then(|| self.worker_context().owner)
    }

    /// From its start until it is told to stop.
    pub fn is_worker_running(&self) -> bool {
        self.live_worker().is_some()
    }

    /// Whether the worker runs and the browser knows of no unfinished work of its.
    pub fn is_worker_idle(&self) -> bool {
        self.worker.phase == Phase::Running && self.worker.keep_alives.is_empty()
    }

    /// Whether the worker's `install` event has settled.
    pub fn is_worker_installed(&self) -> bool {
        self.worker.is_installed
    }

    /// Whether the extension has a worker whose listeners are not known yet.
    pub(crate) fn is_worker_registering(&self) -> bool {
        self.extension.manifest().background.is_some() && !self.worker.is_installed
    }

    /// Runs `errand` once the worker's script has run, starting the worker if need be, and resets the idle timer.
    /// The errand gets `None` if there is no worker or it failed to start.
    pub(crate) fn with_worker(&mut self, errand: impl FnOnce(&mut Browser, Option<ContextId>) + 'static) {
        let is_declared = self.worker.is_embedder() || self.extension.manifest().background.is_some();
        match self.worker.phase {
            _ if !is_declared || !self.is_enabled() => errand(self, None),
            Phase::Unregistered => errand(self, None),
            Phase::Running | Phase::Embedded => {
                self.note_worker_activity();
                errand(self, Some(self.worker_context()));
            }
            Phase::Starting | Phase::Stopping => self.worker.waiting.push(Box::new(errand)),
            Phase::Stopped => {
                self.worker.waiting.push(Box::new(errand));
                self.start_worker();
            }
        }
    }

    /// Resets the idle timer.
    pub(crate) fn note_worker_activity(&mut self) {
        self.worker.last_activity = self.now;
        if self.worker.phase == Phase::Running && self.worker.idle_check.is_none() {
            self.schedule_idle_check();
        }
    }

    /// Keeps the live worker running until this is released. After five minutes Chromium stops it all the same.
    pub(crate) fn keep_worker_alive(&mut self) -> KeepAlive {
        self.worker.keep_alive_count += 1;
        let keep_alive = KeepAlive(self.worker.keep_alive_count);
        if self.live_worker().is_some() && !self.worker.is_embedder() {
            let timeout = self.later(Due::At(self.now + REQUEST_TIMEOUT), TIMEOUT_LANE, "request timeout", |browser| {
                browser.stop_worker_alone("a request took over five minutes");
            });
            self.worker.keep_alives.insert(keep_alive, timeout);
        }
        keep_alive
    }

    /// Does nothing if the worker has stopped since.
    pub(crate) fn release_worker(&mut self, keep_alive: KeepAlive) {
        if let Some(timeout) = self.worker.keep_alives.remove(&keep_alive) {
            self.cancel(timeout);
            self.note_worker_activity();
        }
    }

    /// Whether the worker may load this script. Once it is installed, it can only load what it has loaded before.
    pub(crate) fn admit_worker_script(&mut self, url: &Url) -> bool {
        if !self.worker.is_installed {
            self.worker.cached_scripts.insert(url.clone());
        }
        self.worker.cached_scripts.contains(url)
    }

    /// Starts the worker unless it is installed already, in which case it waits for an event.
    pub(crate) fn register_worker(&mut self) {
        if !self.worker.is_installed {
            if self.worker.phase == Phase::Unregistered {
                self.worker.phase = Phase::Stopped;
            }
            self.with_worker(|_, _| {});
        }
    }

    /// Only a restart keeps the registration, and with it the scripts and the listeners that Chromium remembers.
    pub(crate) fn unload_worker(&mut self, cause: Interruption) {
        self.stop_worker(match cause {
            Interruption::Restart => "the browser quit",
            Interruption::Update => "the extension was updated",
            Interruption::Disable => "the extension was unloaded",
        });
        self.worker.is_unloading = self.worker.phase == Phase::Stopping;
        if cause != Interruption::Restart || !self.worker.is_installed {
            self.worker.is_installed = false;
            self.worker.cached_scripts.clear();
            self.listeners.forget_worker();
        }
    }

    pub(crate) fn plan_worker_stop(&self) -> Result<Plan, Refusal> {
        match self.worker.phase {
            Phase::Starting | Phase::Running if !self.worker.is_installed => Err(Refusal::WorkerInstalling),
            Phase::Starting | Phase::Running => plan(|browser| browser.stop_worker_alone("it was told to")),
            _ => Err(Refusal::WorkerNotRunning),
        }
    }

    pub(crate) fn stop_worker(&mut self, reason: &'static str) {
        let Some(context) = self.live_worker() else { return };
        self.worker.phase = Phase::Stopping;
        let timeouts = std::mem::take(&mut self.worker.keep_alives).into_values();
        for timeout in timeouts.chain(self.worker.idle_check.take()) {
            self.cancel(timeout);
        }
        self.send(context, Downstream::Close);
        self.log(PLACE, Event::WorkerStop { reason });
    }

    fn stop_worker_alone(&mut self, reason: &'static str) {
        self.worker.stopped_alone = true;
        self.stop_worker(reason);
    }

    /// Whether the worker was last stopped while its extension and the browser ran on, as by a timeout.
    pub fn has_worker_stopped_alone(&self) -> bool {
        self.worker.stopped_alone
    }

    pub(crate) fn on_worker_report(&mut self, report: WorkerReport) {
        let Some(context) = self.live_worker() else { return };
        match report {
            WorkerReport::Evaluated { succeeded: true } => self.on_worker_evaluated(context),
            WorkerReport::Evaluated { succeeded: false } => self.fail_worker("its script failed"),
            WorkerReport::Installed { succeeded: true } => {
                self.worker.is_installed = true;
                self.send(context, Downstream::ActivateWorker);
            }
            WorkerReport::Installed { succeeded: false } => self.fail_worker("its install event failed"),
            WorkerReport::Activated => {
                if let Some(keep_alive) = self.worker.installing.take() {
                    self.release_worker(keep_alive);
                }
            }
        }
    }

    pub(crate) fn on_worker_closed(&mut self, owner: Owner) {
        self.fail_worker_if_live();
        self.worker.phase = Phase::Stopped;
        if !std::mem::take(&mut self.worker.is_unloading) && !self.worker.is_installed {
            self.worker.phase = Phase::Unregistered;
            self.listeners.forget_worker();
            let message = "The service worker's registration failed, so it will not run again.".into();
            self.log(PLACE, Event::Warning { message });
        }
        self.announce(Change::Closed(owner));
        for errand in std::mem::take(&mut self.worker.waiting) {
            self.with_worker(errand);
        }
    }

    fn worker_context(&self) -> ContextId {
        Owner::Worker(self.worker.life).main_world()
    }

    fn start_worker(&mut self) {
        let Some(background) = &self.extension.manifest().background else { return };
        let url = self.extension.url(&background.service_worker);
        let message = Downstream::StartWorker { url, is_module: background.is_module };
        self.worker.phase = Phase::Starting;
        self.worker.life += 1;
        self.worker.stopped_alone = false;
        let context = self.worker_context();
        self.effects.push(Effect::Connect { owner: context.owner, place: PLACE.into() });
        self.log(PLACE, Event::WorkerStart);
        self.send(context, message);
    }

    fn on_worker_evaluated(&mut self, context: ContextId) {
        self.worker.phase = Phase::Running;
        self.note_worker_activity();
        if !self.worker.is_installed {
            self.worker.installing = Some(self.keep_worker_alive());
            self.send(context, Downstream::InstallWorker);
            self.announce(Change::WorkerRegistered);
        }
        for errand in std::mem::take(&mut self.worker.waiting) {
            self.with_worker(errand);
        }
    }

    /// A worker closes without being told to when a limit ends its code.
    fn fail_worker_if_live(&mut self) {
        if self.live_worker().is_some() {
            self.fail_worker("it went past a limit");
        }
    }

    /// What waited for this start is dropped, or a script that always throws would be started for ever.
    fn fail_worker(&mut self, reason: &'static str) {
        self.stop_worker(reason);
        self.give_up_worker_errands();
    }

    pub(crate) fn give_up_worker_errands(&mut self) {
        for errand in std::mem::take(&mut self.worker.waiting) {
            errand(self, None);
        }
    }

    /// One check is pending at a time, and it looks again later if there was activity in the meantime.
    fn schedule_idle_check(&mut self) {
        let due = Due::At(self.worker.last_activity + IDLE_TIMEOUT);
        self.worker.idle_check = Some(self.later(due, TIMEOUT_LANE, "idle timeout", |browser| {
            browser.worker.idle_check = None;
            if browser.now < browser.worker.last_activity + IDLE_TIMEOUT {
                browser.schedule_idle_check();
            } else if browser.worker.keep_alives.is_empty() {
                browser.stop_worker_alone("idle for 30 s");
            }
        }));
    }
}

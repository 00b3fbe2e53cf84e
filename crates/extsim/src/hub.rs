//! Joins the browser model to the scheduler. Every context reaches both through the hub, and no borrow of either is
//! held while JavaScript runs.

use crate::hazards::LostUpdates;
use crate::load::Load;
use crate::pace::Pace;
use crate::page::{Frames, Groups};
use crate::simulation::Runner;
use crate::task::Task;
use crate::{Entry, Event, Extension, Limits, Options, Sources, Time};
use extsim_browser::channel::ChannelId;
use extsim_browser::protocol::Upstream;
use extsim_browser::{Browser, ContextId, Due, Effect, Input, MAX_HOP_TIME, Owner, Settings, WakeupId};
use extsim_kernel::{Lane, Random, Scheduler, TimerId};
use extsim_web::Errand;
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// The two lanes of an owner. They are named after its place, and its successors there use the same ones.
#[derive(Clone)]
pub struct Connection {
    pub place: Arc<str>,
    outbound: Lane,
    inbound: Lane,
}

/// Knows whether any fetch still waits for its response.
#[derive(Default)]
pub struct Requests(Rc<()>);

impl Requests {
    /// The request is in flight until this is dropped.
    pub fn start(&self) -> Rc<()> {
        self.0.clone()
    }

    pub fn any_in_flight(&self) -> bool {
        Rc::strong_count(&self.0) > 1
    }
}

pub struct Hub {
    pub scheduler: RefCell<Scheduler<Task>>,
    pub browser: RefCell<Browser>,
    pub limits: Limits,
    pub time_zone: Option<crate::TimeZone>,
    pub verbose: bool,
    pub sources: Sources,
    pub coverage: Option<crate::Coverage>,
    pub pace: Pace,
    pub load: Load,
    pub lost_updates: RefCell<LostUpdates>,
    pub requests: Requests,
    pub intercepts: crate::intercept::Intercepts,
    pub frames: Frames,
    pub groups: Groups,
    /// Each holds the hub, so the simulation empties this when it ends.
    pub runners: RefCell<BTreeMap<Owner, Rc<dyn Runner>>>,
    seed: u64,
    connections: RefCell<BTreeMap<Owner, Connection>>,
    wakeups: RefCell<BTreeMap<WakeupId, TimerId>>,
    random_streams: RefCell<BTreeMap<Arc<str>, u32>>,
    warnings: RefCell<BTreeSet<(Arc<str>, String)>>,
    channel_numbers: RefCell<BTreeMap<ChannelId, usize>>,
    sink: RefCell<Box<dyn FnMut(Entry)>>,
}

impl Hub {
    pub fn new(extension: Arc<Extension>, options: Options, sink: Box<dyn FnMut(Entry)>) -> Hub {
        let Options {
            seed,
            choices,
            network,
            storage,
            start_time,
            cookies,
            time_zone,
            limits,
            coverage,
            verbose,
            packed,
            allow_user_scripts,
            test_api,
        } = options;
        coverage.iter().for_each(|coverage| coverage.include(&extension));
        let mut settings = Settings::default();
        settings.epoch_millis = start_time;
        (settings.seed, settings.network, settings.storage) = (seed, network, storage);
        (settings.cookies, settings.has_test_api) = (cookies, test_api);
        (settings.is_packed, settings.allows_user_scripts) = (packed, allow_user_scripts);
        Hub {
            scheduler: RefCell::new(Scheduler::new(choices)),
            browser: RefCell::new(Browser::new(extension, settings)),
            limits,
            verbose,
            time_zone,
            sources: Sources::default(),
            coverage,
            pace: Pace::default(),
            load: Load::default(),
            lost_updates: RefCell::default(),
            requests: Requests::default(),
            intercepts: Default::default(),
            frames: Frames::default(),
            groups: Groups::default(),
            runners: RefCell::default(),
            seed,
            connections: RefCell::default(),
            wakeups: RefCell::default(),
            random_streams: RefCell::default(),
            warnings: RefCell::default(),
            channel_numbers: RefCell::default(),
            sink: RefCell::new(sink),
        }
    }

    pub fn now(&self) -> Time {
        self.scheduler.borrow().now()
    }

    /// The build that is installed now.
    pub fn extension(&self) -> Arc<Extension> {
        self.browser.borrow().extension().clone()
    }

    /// A warning is given once for each context, however often the worker starts again.
    pub fn log(&self, context: &Arc<str>, mut event: Event) {
        self.sources.restore(&mut event).into_iter().for_each(|message| self.log(context, Event::Warning { message }));
        if let Event::Warning { message } | Event::Hazard { message, .. } = &event
            && !self.warnings.borrow_mut().insert((context.clone(), message.clone()))
        {
            return;
        }
        if (self.verbose || !event.is_detail()) && self.load.admits(&event) {
            self.log_regardless(context, event);
        }
    }

    pub fn log_regardless(&self, context: &Arc<str>, event: Event) {
        (self.sink.borrow_mut())(Entry { event, time: self.now(), context: context.clone(), channel: None });
    }

    /// Logs a detail that belongs to a message or a port.
    pub fn log_on_channel(&self, context: &Arc<str>, event: Event, channel: ChannelId) {
        let next = self.channel_numbers.borrow().len() + 1;
        let channel = Some(*self.channel_numbers.borrow_mut().entry(channel).or_insert(next));
        (self.sink.borrow_mut())(Entry { event, time: self.now(), context: context.clone(), channel });
    }

    /// `None` once the owner has closed.
    pub fn connection(&self, owner: Owner) -> Option<Connection> {
        self.connections.borrow().get(&owner).cloned()
    }

    /// A stream for the next context with this label, which no other context's draws can shift.
    pub fn random_stream(&self, label: &Arc<str>) -> Random {
        let mut streams = self.random_streams.borrow_mut();
        let count = streams.entry(label.clone()).or_default();
        *count += 1;
        Random::new(self.seed, &format!("{label} {count}"))
    }

    pub fn tell_browser(&self, input: Input) {
        if let Input::Wake(id) = &input {
            self.wakeups.borrow_mut().remove(id);
        }
        let effects = self.browser.borrow_mut().handle(self.now(), input);
        for effect in effects {
            self.apply(effect);
        }
    }

    /// For what is synchronous in Chromium and changes the browser.
    pub fn ask_browser<T>(&self, ask: impl FnOnce(&mut Browser, Time) -> T) -> T {
        let answer = ask(&mut self.browser.borrow_mut(), self.now());
        let effects = self.browser.borrow_mut().take_effects();
        effects.into_iter().for_each(|effect| self.apply(effect));
        answer
    }

    /// Sends a message from a context to the browser.
    pub fn send(&self, from: ContextId, message: Upstream) {
        if let Some(Connection { outbound, .. }) = self.connection(from.owner) {
            let (operation, (task, delay)) = (message.operation(), self.intercept(from, message));
            self.scheduler.borrow_mut().post_late(delay, outbound, operation, task);
        }
    }

    /// Calls the browser directly, and then does what must happen because of that.
    pub fn with_browser<T>(&self, work: impl FnOnce(&mut Browser) -> T) -> T {
        let mut answer = None;
        let effects = self.browser.borrow_mut().handle_with(self.now(), |browser| answer = Some(work(browser)));
        effects.into_iter().for_each(|effect| self.apply(effect));
        answer.expect("the browser does the work at once")
    }

    pub fn send_errand(&self, from: ContextId, operation: &'static str, errand: Errand) {
        if let Some(Connection { outbound, .. }) = self.connection(from.owner) {
            self.scheduler.borrow_mut().post(outbound, operation, Task::Errand { from, operation, errand });
        }
    }

    pub fn run_errand(&self, from: ContextId, operation: &'static str, errand: Errand) {
        let mut answer = None;
        self.with_browser(|browser| answer = errand(browser, from));
        if let Some((task, Connection { inbound, .. })) = answer.zip(self.connection(from.owner)) {
            self.scheduler.borrow_mut().post(inbound, operation, Task::Guest { context: from, task });
        }
    }

    pub fn runner(&self, owner: Owner) -> Option<Rc<dyn Runner>> {
        self.runners.borrow().get(&owner).cloned()
    }

    /// Ends an owner's code, sends its last message, and drops its timers.
    pub fn close(&self, owner: Owner) {
        let runner = self.runners.borrow_mut().remove(&owner);
        drop(runner);
        self.send(owner.main_world(), Upstream::Closed);
        self.connections.borrow_mut().remove(&owner);
        self.scheduler.borrow_mut().cancel_if(|it| matches!(it, Task::Guest { context, .. } if context.owner == owner));
    }

    /// Queues a task on the lane of this name.
    pub fn schedule(&self, due: Due, lane: &str, operation: &'static str, task: Task) -> TimerId {
        let mut scheduler = self.scheduler.borrow_mut();
        match due {
            Due::At(time) => {
                let lane = scheduler.lane(lane, Duration::ZERO);
                scheduler.post_at(time, lane, operation, task)
            }
            Due::Within(max_latency) => {
                let lane = scheduler.lane(lane, max_latency);
                scheduler.post(lane, operation, task)
            }
        }
    }

    fn apply(&self, effect: Effect) {
        match effect {
            Effect::Connect { owner, place } => {
                let mut scheduler = self.scheduler.borrow_mut();
                let outbound = scheduler.lane(&format!("from {place}"), MAX_HOP_TIME);
                let inbound = scheduler.lane(&format!("to {place}"), MAX_HOP_TIME);
                self.connections.borrow_mut().insert(owner, Connection { place: place.into(), outbound, inbound });
            }
            Effect::Send { to, message } => {
                let losses = self.lost_updates.borrow_mut().on_answered(to, &message);
                losses.into_iter().for_each(|(context, loss)| self.log(&context, loss));
                if let Some(Connection { inbound, .. }) = self.connection(to.owner) {
                    self.scheduler.borrow_mut().post(inbound, message.operation(), Task::ToContext { to, message });
                }
            }
            Effect::Schedule { id, due, lane, operation } => {
                let timer = self.schedule(due, &lane, operation, Task::Wake(id));
                self.wakeups.borrow_mut().insert(id, timer);
            }
            Effect::Cancel(id) => {
                if let Some(timer) = self.wakeups.borrow_mut().remove(&id) {
                    self.scheduler.borrow_mut().cancel(timer);
                }
            }
            Effect::AskRoute { id, request } => self.ask_routes_for_browser(id, *request),
            Effect::Log { place, event } => self.log(&place.into(), event),
        }
    }
}

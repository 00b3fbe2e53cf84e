use crate::driver::PageId;
use crate::hub::Hub;
use crate::pace::MAX_TASKS_WITHOUT_PAUSE;
use crate::page::PageRunner;
use crate::task::Task;
use crate::worker::WorkerRunner;
use crate::{Departure, Entry, Event, Extension, Failure, FailureKind, Options, Refusal, Sources, TabInfo, Time};
use extsim_browser::protocol::Downstream;
use extsim_browser::{ContextId, Input, Owner, UserAction};
use extsim_package::World;
use extsim_web::GuestTask;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
use url::Url;

/// How long start-up work is waited for, if it never ends by itself.
const MAX_START_UP_TIME: Duration = Duration::from_secs(30);

/// The running code of one owner: the worker or a document.
pub(crate) trait Runner {
    fn receive(&self, world: World, message: Downstream);
    fn run(&self, world: World, task: GuestTask);
    fn continue_loading(&self) {}
    fn run_outside_worlds(&self, _work: Box<dyn FnOnce()>) {}
    /// Its last task, if another document takes its frame.
    fn make_way(&self, _is_cached: bool) {}
    /// Its last task otherwise.
    fn end(&self) {}
    fn worker(&self) -> Option<extsim_web::Guest> {
        None
    }
    fn page(&self) -> Option<&extsim_web::Page> {
        None
    }
    /// The world that the extension's code gets now, when it asks for this one.
    fn present(&self, world: World) -> World {
        world
    }
    /// Whether a limit has ended its code.
    fn is_dead(&self) -> bool;
}

/// One browser, with one window that shows `about:blank`, and one extension.
pub struct Simulation {
    pub(crate) hub: Rc<Hub>,
    /// Set when the browser as a whole passes a limit. Nothing runs after it.
    is_halted: bool,
}

impl Simulation {
    /// Starts the browser. `sink` gets each entry of the timeline as it happens.
    pub fn new(extension: Arc<Extension>, options: Options, sink: impl FnMut(Entry) + 'static) -> Simulation {
        let hub = Rc::new(Hub::new(extension, options, Box::new(sink)));
        Simulation { hub, is_halted: false }
    }

    /// Installs the extension, and runs until it has nothing to do but wait for timers and alarms.
    pub fn install(&mut self) {
        self.hub.tell_browser(Input::User(UserAction::Install));
        let limit = self.now() + MAX_START_UP_TIME;
        loop {
            let deadline = if self.hub.requests.any_in_flight() { limit } else { self.now().min(limit) };
            if !self.step(deadline) {
                break;
            }
        }
    }

    /// Does what the user or the machine does. The browser changes at once, and code hears of it when the simulation
    /// next runs.
    pub fn act(&mut self, action: UserAction) -> Result<(), Refusal> {
        self.look_for_watched_elements();
        self.hub.ask_browser(|browser, now| browser.act(now, action))
    }

    /// Whether [`act`](Simulation::act) would accept this now.
    pub fn can(&self, action: UserAction) -> bool {
        self.look_for_watched_elements();
        self.hub.browser.borrow().can(action)
    }

    /// All that [`act`](Simulation::act) would accept now, without the actions that need a URL or text.
    pub fn possible_actions(&self) -> Vec<UserAction> {
        self.look_for_watched_elements();
        self.hub.browser.borrow().possible_actions()
    }

    /// Whether the action can be used may depend on what a page shows, through `declarativeContent`.
    pub(crate) fn look_for_watched_elements(&self) {
        let selectors = self.hub.browser.borrow().watched_selectors();
        if selectors.is_empty() {
            return;
        }
        let mut displayed = BTreeSet::new();
        for TabInfo { id, .. } in self.tabs() {
            if let Ok((_, page)) = self.document(&PageId::Tab(id.0)) {
                displayed.extend(selectors.iter().filter(|it| page.displays(it)).map(|it| (id, it.clone())));
            }
        }
        self.hub.browser.borrow_mut().set_displayed_selectors(displayed);
    }

    /// As [`UserAction::Update`], to another build with the same ID.
    pub fn update(&mut self, build: Arc<Extension>) -> Result<(), Refusal> {
        self.hub.ask_browser(|browser, now| browser.update(now, build))
    }

    /// The open tabs, oldest first.
    pub fn tabs(&self) -> Vec<TabInfo> {
        self.hub.browser.borrow().open_tabs()
    }

    /// From the worker's start until it is told to stop.
    pub fn is_worker_running(&self) -> bool {
        self.hub.browser.borrow().is_worker_running()
    }

    /// Whether the worker runs with no event, message or API call in flight. Its timers and fetches do not count,
    /// since Chromium does not wait for them either.
    pub fn is_worker_idle(&self) -> bool {
        let is_its_hop = |task: &Task| match task {
            Task::ToBrowser { from: end, .. } | Task::Errand { from: end, .. } | Task::ToContext { to: end, .. } => {
                end.is_worker()
            }
            _ => false,
        };
        self.hub.browser.borrow().is_worker_idle() && !self.hub.scheduler.borrow().pending().any(is_its_hop)
    }

    /// Opens a tab, as the user would. The page loads when the simulation next runs.
    pub fn open_tab(&mut self, url: Url) {
        if let Err(refusal) = self.act(UserAction::OpenTab { url }) {
            self.hub.log(&"browser".into(), Event::Warning { message: format!("A tab was not opened: {refusal}.") });
        }
    }

    /// Opens the action's popup over the active tab, as the user would. Does nothing if the action has none there. The
    /// popup closes when another tab or window comes to the front.
    pub fn open_popup(&mut self) {
        let _ = self.act(UserAction::OpenPopup);
    }

    pub fn close_popup(&mut self) {
        self.hub.tell_browser(Input::User(UserAction::ClosePopup));
    }

    /// Opens the side panel beside the active tab, as the user would. Does nothing if the extension has none there.
    pub fn open_side_panel(&mut self) {
        self.hub.tell_browser(Input::User(UserAction::OpenSidePanel));
    }

    pub fn close_side_panel(&mut self) {
        self.hub.tell_browser(Input::User(UserAction::CloseSidePanel));
    }

    /// Runs until every page has loaded and all that is due at that instant is done, or until `limit` has passed.
    pub fn run_until_loaded(&mut self, limit: Duration) {
        let limit = self.now() + limit;
        loop {
            let deadline = if self.hub.browser.borrow().is_any_page_loading() { limit } else { self.now().min(limit) };
            if !self.step(deadline) {
                break;
            }
        }
    }

    /// Runs all that is due within this much virtual time, the last instant included.
    pub fn run_for(&mut self, duration: Duration) {
        self.run_until(self.now() + duration);
    }

    pub(crate) fn run_until(&mut self, deadline: Time) {
        while self.step(deadline) {}
        if !self.is_halted && !self.is_waiting_for_handler() {
            self.hub.scheduler.borrow_mut().advance_to(deadline);
        }
    }

    /// How far the clock may go, up to `limit`, for all hops, loads and requests that are in flight to arrive.
    pub(crate) fn busy_until(&self, limit: Time) -> Time {
        if self.hub.requests.any_in_flight() || self.hub.browser.borrow().is_any_page_loading() {
            return limit;
        }
        self.hub.scheduler.borrow().last_arrival().max(self.now()).min(limit)
    }

    pub fn now(&self) -> Time {
        self.hub.now()
    }

    pub fn sources(&self) -> Sources {
        self.hub.sources.clone()
    }

    /// How the schedule has differed from the calm one. Give them to [`Choices::replayed`](crate::Choices::replayed)
    /// to repeat the run.
    pub fn departures(&self) -> Vec<Departure> {
        self.hub.scheduler.borrow().choices().departures().to_vec()
    }

    /// Runs one task, if one is due by the deadline.
    pub(crate) fn step(&mut self, deadline: Time) -> bool {
        let hub = self.hub.clone();
        hub.load.measure(|| self.run_next(deadline))
    }

    fn run_next(&mut self, deadline: Time) -> bool {
        let before = self.now();
        let may_run = !self.is_halted && self.hub.consult_handlers();
        let next = if may_run { self.hub.scheduler.borrow_mut().next(deadline) } else { None };
        let Some(task) = next else { return false };
        if self.now() > before {
            self.hub.pace.pause();
        }
        let (owner, operation) = task.origin();
        let excess = match self.hub.pace.start_task(self.now()) {
            Some(start) => {
                self.hub.scheduler.borrow_mut().advance_to(start);
                // What the user does between tasks follows no read, and no task follows it.
                self.hub.lost_updates.borrow_mut().forget_lineage();
                self.perform(task);
                self.hub.lost_updates.borrow_mut().forget_lineage();
                self.hub.load.excess(&self.hub.limits).map(|limit| format!("{limit}, so the run was stopped."))
            }
            None => Some(format!(
                "{MAX_TASKS_WITHOUT_PAUSE} tasks followed each other with no pause, so the run was stopped. They may \
                 be triggering each other without end."
            )),
        };
        if let Some(excess) = excess {
            self.halt(owner, format!("{excess} The last task was {operation}."));
        }
        true
    }

    fn perform(&mut self, task: Task) {
        match task {
            _ if task.runs_code_of().is_some_and(|owner| self.hub.browser.borrow().is_retired(owner)) => {}
            Task::ToBrowser { from, message } => self.hub.tell_browser(Input::Message { from, message }),
            Task::Errand { from, operation, errand } => self.hub.run_errand(from, operation, errand),
            Task::Wake(id) => self.hub.tell_browser(Input::Wake(id)),
            Task::ToContext { to, message } => self.deliver(to, message),
            Task::Guest { context, task } => self.with_runner(context.owner, |runner| runner.run(context.world, task)),
            Task::Page { owner, work } => self.with_runner(owner, |runner| runner.run_outside_worlds(work)),
            Task::Load(owner) => self.with_runner(owner, |runner| runner.continue_loading()),
        }
    }

    fn deliver(&mut self, ContextId { owner, world }: ContextId, message: Downstream) {
        match message {
            Downstream::StartWorker { url, is_module } => {
                let runner = Rc::new(WorkerRunner::start(&self.hub, owner, url, is_module));
                self.hub.runners.borrow_mut().insert(owner, runner);
            }
            Downstream::OpenDocument(source) => PageRunner::open(&self.hub, owner, *source),
            Downstream::Close => {
                self.with_runner(owner, |runner| runner.end());
                return self.hub.close(owner);
            }
            message => return self.with_runner(owner, |runner| runner.receive(world, message)),
        }
        self.with_runner(owner, |_| {});
    }

    /// Does nothing if the owner has closed. If its code goes past a limit, closes all that share its engine.
    pub(crate) fn with_runner(&mut self, owner: Owner, work: impl FnOnce(&dyn Runner)) {
        let Some(runner) = self.hub.runner(owner) else { return };
        work(&*runner);
        if runner.is_dead() {
            drop(runner);
            let dead: Vec<_> = self.hub.runners.borrow().iter().filter(|it| it.1.is_dead()).map(|it| *it.0).collect();
            dead.into_iter().for_each(|owner| self.hub.close(owner));
        }
    }

    fn halt(&mut self, owner: Option<Owner>, message: String) {
        self.is_halted = true;
        let place = owner.and_then(|owner| self.hub.connection(owner)).map_or("browser".into(), |it| it.place);
        let failure = Failure { kind: FailureKind::LimitExceeded, message, location: None, stack: None };
        self.hub.log_regardless(&place, Event::Error(failure));
    }
}

/// Queued tasks may hold on to their context, which holds the hub.
impl Drop for Simulation {
    fn drop(&mut self) {
        drop(self.hub.runners.take());
        self.hub.forget_questions();
        let scheduler = self.hub.scheduler.replace(extsim_kernel::Scheduler::new(crate::Choices::calm()));
        drop(scheduler);
    }
}

//! One realm's way out: what its web bindings and its `chrome` object call.

use crate::hub::Hub;
use crate::task::Task;
use crate::{Event, Failure, Location, Time};
use extsim_browser::net::{Outcome, Request};
use extsim_browser::protocol::{ApiError, Downstream, Role, Upstream};
use extsim_browser::{Browser, ContextId, Due, MAX_LOAD_TIME};
use extsim_kernel::{Random, TimerId};
use extsim_package::World;
use extsim_realm::Dead;
use extsim_web::chrome::{self, Link, Provenance};
use extsim_web::{FetchDone, Guest, GuestTask, Host, Scope, ScriptPurpose, TaskSource};
use serde_json::Value;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
use url::Url;

pub struct Context {
    hub: Rc<Hub>,
    id: ContextId,
    role: Role,
    /// Of the worker's script or the document.
    url: Url,
    /// The name of its owner's place, which its lanes are named after.
    place: Arc<str>,
    /// Its name in the timeline.
    label: Arc<str>,
    random: RefCell<Random>,
    request_count: Cell<u32>,
}

impl Context {
    pub fn new(hub: &Rc<Hub>, id: ContextId, url: Url) -> Rc<Context> {
        let place = hub.connection(id.owner).expect("an owner is connected before it runs").place;
        let label = match id.world {
            World::Main => place.clone(),
            World::Isolated | World::Renewed(_) => format!("{place} (isolated)").into(),
            World::UserScript | World::OfUserScripts(_) => format!("{place} (user script)").into(),
        };
        let (role, random) = (hub.browser.borrow().role(id), RefCell::new(hub.random_stream(&label)));
        Rc::new(Context { hub: hub.clone(), id, role, url, place, label, random, request_count: Cell::new(0) })
    }

    pub fn has_worker_stopped_alone(&self) -> bool {
        self.hub.browser.borrow().has_worker_stopped_alone()
    }

    /// Puts a scope under this context's content security policy.
    pub fn restrict(&self, scope: Scope) -> Scope {
        match self.hub.browser.borrow().script_directive(self.id) {
            Some(directive) => scope.refuse_eval(&directive),
            None => scope,
        }
    }

    /// Gives a new realm its `chrome` object, or reports the limit that kept it from being made.
    pub fn adopt(self: &Rc<Self>, made: Result<Guest, Dead>) -> Option<Guest> {
        let guest = made.map_err(|Dead(failure)| self.log(Event::Error(failure))).ok()?;
        let (extension, grants) = (self.hub.extension(), self.hub.browser.borrow().exposed_grants());
        let kind = chrome::context_kind(&self.hub.browser.borrow(), self.id);
        guest.run(|ctx| chrome::install(ctx, kind, extension, &grants, self.clone()));
        if let Some(coverage) = self.hub.coverage.clone() {
            guest.run(|ctx| crate::coverage::install_counter(ctx, coverage));
        }
        Some(guest)
    }

    /// Hands a message from the browser to the realm's `chrome` object.
    pub fn deliver(&self, guest: &Guest, message: Downstream) {
        self.hub.lost_updates.borrow_mut().on_delivered(self.id, &message);
        match &message {
            _ if !self.hub.verbose => {}
            Downstream::Event { name, args, .. } => self.log(Event::Dispatch { name, args: args.clone() }),
            Downstream::Reply { name, result, .. } => self.log(Event::Reply {
                name,
                result: result.as_ref().ok().and_then(|values| values.first().cloned()),
                error: result.as_ref().err().map(ApiError::to_string),
            }),
            Downstream::Channel(port, notice) => {
                self.hub.log_on_channel(&self.label, notice.detail(), port.channel(self.id))
            }
            _ => {}
        }
        guest.run(|ctx| match message {
            Downstream::Web(notice) => extsim_web::deliver_notice(ctx, notice),
            message => chrome::deliver(ctx, message),
        });
    }

    pub fn load_script(&self, url: &Url, is_module: bool) -> Result<Arc<str>, String> {
        let rulings = self.hub.script_rulings(self.id, &self.label, url);
        let read = |browser: &mut Browser| browser.read_script(self.id, &self.url, url, is_module);
        let text = self.hub.with_browser(|browser| browser.obeying(rulings, read))?;
        Ok(self.hub.admit_script(url, text))
    }

    /// Call the result in a later task, to make that follow the storage reads that the running task follows.
    fn continuation(&self) -> impl FnOnce() + use<> {
        let (hub, lineage) = (self.hub.clone(), self.hub.lost_updates.borrow_mut().lineage());
        move || hub.lost_updates.borrow_mut().resume(&lineage)
    }

    /// A failure in a page's main world is the page's own, unless it is in one of the extension's files.
    fn blames_the_page(&self, failure: &Failure) -> bool {
        let is_ours = |location: &Location| location.url.starts_with(self.hub.extension().origin());
        self.role == Role::WebPage && !failure.location.as_ref().is_some_and(is_ours)
    }
}

impl Host for Context {
    fn now(&self) -> Time {
        self.hub.scheduler.borrow_mut().advance_to(self.hub.pace.read_clock());
        self.hub.now()
    }

    fn epoch(&self) -> f64 {
        self.hub.browser.borrow().settings().epoch_millis
    }

    fn locale(&self) -> crate::Language {
        self.hub.extension().language().clone()
    }

    fn time_zone(&self) -> Option<&crate::TimeZone> {
        self.hub.time_zone.as_ref()
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        self.random.borrow_mut().fill(bytes);
    }

    fn log(&self, event: Event) {
        let event = match event {
            Event::Error(failure) if self.blames_the_page(&failure) => Event::PageError(failure),
            event => event,
        };
        self.hub.log(&self.label, event);
    }

    fn queue(&self, source: TaskSource, delay: Duration, task: GuestTask) -> TimerId {
        let lane = format!("{} {}", self.place, source.name());
        let resume = self.continuation();
        let task: GuestTask = Box::new(move |ctx| {
            resume();
            task(ctx)
        });
        self.hub.schedule(Due::At(self.hub.now() + delay), &lane, source.name(), Task::Guest { context: self.id, task })
    }

    fn cancel(&self, task: TimerId) {
        let cancelled = self.hub.scheduler.borrow_mut().cancel(task);
        drop(cancelled);
    }

    fn announce_script(&self, url: &Url) -> bool {
        self.hub.ask_routes_about_script(self.id, &self.url, url)
    }

    fn read_script(&self, url: &Url, purpose: ScriptPurpose) -> Result<Arc<str>, String> {
        self.load_script(url, matches!(purpose, ScriptPurpose::Module | ScriptPurpose::JsonModule))
    }

    fn with_browser(&self, work: &mut dyn FnMut(&mut Browser, ContextId)) {
        self.hub.with_browser(|browser| work(browser, self.id));
    }

    fn send_errand(&self, operation: &'static str, errand: extsim_web::Errand) -> bool {
        self.hub.send_errand(self.id, operation, errand);
        true
    }

    fn fetch(&self, mut request: Request, done: FetchDone) {
        request.client = Some(self.id.owner);
        let resume = self.continuation();
        let done: FetchDone = Box::new(move |ctx, result| {
            resume();
            done(ctx, result)
        });
        // Responses keep no order among themselves, so each has its own lane.
        self.request_count.update(|count| count + 1);
        let lane = format!("{} request {}", self.label, self.request_count.get());
        let (context, in_flight) = (self.id, self.hub.requests.start());
        self.hub.fetch(context, request.clone(), move |hub, Outcome { result, delay }| {
            let ended = request.ended(&result);
            let task: GuestTask = Box::new(move |ctx| {
                drop(in_flight);
                extsim_web::host(ctx).log(ended);
                done(ctx, result)
            });
            let due = if delay.is_zero() { Due::Within(MAX_LOAD_TIME) } else { Due::At(hub.now() + delay) };
            hub.schedule(due, &lane, "response", Task::Guest { context, task });
        });
    }
}

impl Link for Context {
    fn note_write(&self, provenance: &dyn Fn() -> Provenance) {
        if self.hub.lost_updates.borrow().follows_a_read() {
            let provenance = provenance();
            self.hub.lost_updates.borrow_mut().expect_write(provenance);
        }
    }

    fn send(&self, message: Upstream) {
        self.hub.lost_updates.borrow_mut().on_sent(self.id, &self.label, &message);
        match &message {
            _ if !self.hub.verbose => {}
            Upstream::Call { name, args, .. } => self.log(Event::Call { name, args: args.clone() }),
            Upstream::Channel(port, request) => {
                if let Some(call) = request.detail() {
                    self.hub.log_on_channel(&self.label, call, port.channel(self.id));
                }
            }
            _ => {}
        }
        // To the browser, a document has one isolated world. Those of its orphans send nothing.
        let world = if let World::Renewed(_) = self.id.world { World::Isolated } else { self.id.world };
        self.hub.send(ContextId { world, ..self.id }, message);
    }

    fn call_now(&self, name: &'static str, args: Vec<Value>) -> Result<Option<Value>, ApiError> {
        if self.hub.verbose {
            self.log(Event::Call { name, args: args.clone() });
        }
        self.hub.strike_now(self.id, name).unwrap_or_else(|| self.hub.browser.borrow().call_now(self.id, name, args))
    }

    fn intercepts(&self, name: &str) -> bool {
        self.hub.intercepts_call(name)
    }

    fn has_test_api(&self) -> bool {
        self.hub.browser.borrow().settings().has_test_api
    }
}

//! A small host with a calm scheduler, and one guest on it.

use extsim_browser::net::Request;
use extsim_kernel::{Choices, Event, Random, Scheduler, Time, TimerId};
use extsim_realm::{Engine, Limits};
use extsim_web::{FetchDone, Guest, GuestTask, Host, Scope, ScriptPurpose, TaskSource};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;
use url::Url;

pub const WORKER_URL: &str = "chrome-extension://test/worker.js";

pub fn url(text: &str) -> Url {
    Url::parse(WORKER_URL).unwrap().join(text).unwrap()
}

pub struct TestHost {
    pub scheduler: RefCell<Scheduler<GuestTask>>,
    random: RefCell<Random>,
    pub events: RefCell<Vec<Event>>,
    pub files: RefCell<BTreeMap<Url, Arc<str>>>,
    /// The fetches that wait for a test to answer them.
    pub requests: RefCell<Vec<(Request, FetchDone)>>,
}

impl Host for TestHost {
    fn now(&self) -> Time {
        self.scheduler.borrow().now()
    }

    fn epoch(&self) -> f64 {
        1_700_000_000_000.0
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        self.random.borrow_mut().fill(bytes);
    }

    fn log(&self, event: Event) {
        self.events.borrow_mut().push(event);
    }

    fn queue(&self, source: TaskSource, delay: Duration, task: GuestTask) -> TimerId {
        let mut scheduler = self.scheduler.borrow_mut();
        let (due, lane) = (scheduler.now() + delay, scheduler.lane(source.name(), Duration::ZERO));
        scheduler.post_at(due, lane, source.name(), task)
    }

    fn cancel(&self, task: TimerId) {
        self.scheduler.borrow_mut().cancel(task);
    }

    fn fetch(&self, request: Request, done: FetchDone) {
        self.requests.borrow_mut().push((request, done));
    }

    fn read_script(&self, url: &Url, _: ScriptPurpose) -> Result<Arc<str>, String> {
        self.files.borrow().get(url).cloned().ok_or_else(|| "no such file".into())
    }
}

pub struct Fixture {
    pub guest: Guest,
    pub host: Rc<TestHost>,
}

impl Fixture {
    pub fn new(engine: &Engine, scope: Scope) -> Fixture {
        let host = Rc::new(TestHost {
            scheduler: Scheduler::new(Choices::calm()).into(),
            random: Random::new(0, "guest").into(),
            events: RefCell::default(),
            files: RefCell::default(),
            requests: RefCell::default(),
        });
        Fixture { guest: Guest::new(engine, host.clone(), scope).unwrap(), host }
    }

    pub fn worker() -> Fixture {
        let scope = Scope::service_worker(url(WORKER_URL)).refuse_eval("script-src 'self'");
        Fixture::new(&Engine::new(Limits::default()), scope)
    }

    pub fn with_file(self, path: &str, text: &str) -> Fixture {
        self.host.files.borrow_mut().insert(url(path), text.into());
        self
    }

    /// Runs a script and a minute of what follows, and gives what was logged.
    pub fn run(&self, source: &str) -> Vec<String> {
        self.guest.run_script(&url(WORKER_URL), source);
        self.settle()
    }

    /// Runs a minute of tasks, and gives what was logged since the last time, one line an event.
    pub fn settle(&self) -> Vec<String> {
        let deadline = self.host.now() + Duration::from_secs(60);
        let next = || self.host.scheduler.borrow_mut().next(deadline);
        while let Some(task) = next() {
            self.guest.run(task);
        }
        self.host.events.take().into_iter().map(line).collect()
    }
}

fn line(event: Event) -> String {
    match event {
        Event::Console { text, .. } => text,
        Event::Error(failure) => format!("{:?}: {}", failure.kind, failure.message),
        Event::Unsupported { name, .. } => format!("unsupported: {name}"),
        Event::Warning { message } => format!("warning: {message}"),
        other => format!("{other:?}"),
    }
}

/// What a script logs in a new service worker.
pub fn run(source: &str) -> Vec<String> {
    Fixture::worker().run(source)
}

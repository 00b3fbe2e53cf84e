//! Drives a simulation as a test would: with no sleeps and no polling.
//!
//! Each call of a [`Driver`] runs the simulation until nothing more is ready. One that waits, for an element, a page or
//! a promise, moves virtual time up to a virtual timeout, and then says what it waited for and what was there.
//!
//! ```
//! use extsim::driver::{Driver, Locator};
//! use extsim::{Extension, Options};
//!
//! let manifest = r#"{
//!     "manifest_version": 3, "name": "Tea", "version": "1.0", "action": { "default_popup": "popup.html" }
//! }"#;
//! let page = "<button>Brew</button><script src=popup.js></script>";
//! let script = r#"onclick = () => setTimeout(() => document.body.innerHTML = "<h1>Ready</h1>", 20_000)"#;
//! let extension = Extension::from_files([("manifest.json", manifest), ("popup.html", page), ("popup.js", script)])?;
//!
//! let mut driver = Driver::launch(extension, Options::default())?;
//! let popup = driver.open_popup()?;
//! driver.click(&popup, &Locator::new().role(("button", "Brew")))?;
//! assert_eq!(driver.text_content(&popup, &Locator::new().role("heading"))?, "Ready");
//! assert_eq!(driver.simulation().now().as_millis(), 20_000);
//! driver.close()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Every verb is also a [`Call`], which is data. To act with no waiting, use [`Simulation::act_on`].

mod call;
mod elements;
mod error;
mod evaluate;
mod job;
mod launch;
mod navigation;
mod pacing;
mod pages;
mod state;
mod steps;
mod verbs;

pub use call::{Call, Span};
pub use elements::{Presence, Reading};
pub use error::DriverError;
pub use evaluate::{Target, World};
pub use extsim_browser::ActionState;
pub use extsim_web::{Control, ControlKind, ElementState, InputError, Locator, RoleQuery, TextMatch};
pub use job::Progress;
pub use launch::LaunchOptions;
pub(crate) use pacing::WORKER_PATIENCE;
pub use pages::{ElementAction, PageId};

use crate::{Decision, Entry, Event, Extension, Options, Simulation};
use job::Job;
use pacing::Told;
use serde::de::DeserializeOwned;
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

type Result<T = ()> = std::result::Result<T, DriverError>;

/// A simulation under test, with its timeline.
pub struct Driver {
    simulation: Simulation,
    timeline: Rc<RefCell<Vec<Entry>>>,
    /// The errors in the timeline before this index have been taken.
    taken: usize,
    job: Option<Job>,
    /// Where the coverage is added when the browser closes.
    coverage_folder: Option<std::path::PathBuf>,
    /// The call that begins once the job is done.
    queued: Option<(Call, Duration)>,
    /// Whether the effects of the last input may still be on their way.
    is_hurried: bool,
    steps: Vec<Told>,
    /// How much virtual time a call may wait, unless it says otherwise. It is 30 s at first.
    pub timeout: Duration,
    /// What may be used though it is not simulated, by the names in [`Event::Unsupported`].
    pub allowed_unsupported: Vec<String>,
}

impl Driver {
    /// Starts a browser and installs the extension.
    pub fn launch(extension: Arc<Extension>, options: Options) -> Result<Driver> {
        let mut driver = Driver::new(extension, options);
        driver.call::<()>(Call::Install)?;
        Ok(driver)
    }

    /// Starts a browser in which the extension is yet to be [installed](Call::Install). Its timeline is always verbose.
    pub fn new(extension: Arc<Extension>, mut options: Options) -> Driver {
        options.verbose = true;
        let timeline = Rc::new(RefCell::new(Vec::new()));
        let sink = timeline.clone();
        let mut simulation = Simulation::new(extension, options, move |entry| sink.borrow_mut().push(entry));
        simulation.hub.sources.use_absolute_paths();
        // The first tab's page is there from the start.
        simulation.hub.with_browser(|_| {});
        simulation.run_for(Duration::ZERO);
        let timeout = Duration::from_secs(30);
        Driver {
            simulation,
            timeline,
            taken: 0,
            job: None,
            coverage_folder: None,
            queued: None,
            is_hurried: false,
            steps: Vec::new(),
            timeout,
            allowed_unsupported: Vec::new(),
        }
    }

    pub fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// What a change here starts runs with the next call, which may be [`Call::Settle`].
    pub fn simulation_mut(&mut self) -> &mut Simulation {
        self.catch_up();
        &mut self.simulation
    }

    /// Makes a call and reads its result. Route and stub handlers must answer before they return.
    pub fn call<T: DeserializeOwned>(&mut self, call: Call) -> Result<T> {
        match self.start(call, None)? {
            Progress::Done(value) => serde_json::from_value(value).map_err(DriverError::invalid),
            Progress::WaitingForHandler => Err(DriverError::HandlerPending),
        }
    }

    /// Begins a call, and takes it as far as it can go. It replaces any call that is waiting for a handler.
    pub fn start(&mut self, call: Call, timeout: Option<Duration>) -> Result<Progress> {
        let timeout = timeout.unwrap_or(self.timeout);
        (self.job, self.queued) = (self.prelude_to(&call), None);
        if self.job.is_none() {
            return self.begin(call, timeout);
        }
        self.queued = Some((call, timeout));
        self.resume()
    }

    fn begin(&mut self, call: Call, timeout: Duration) -> Result<Progress> {
        if let Some(text) = call.as_step() {
            let text = if self.is_hurried { format!("at once, {text}") } else { text };
            let departures = self.simulation.hub.scheduler.borrow().choices().departures().len();
            self.steps.push(Told { text: text.clone(), departures });
            self.simulation.hub.log(&"test".into(), Event::Step { number: self.steps.len(), text });
        }
        let is_input = call.is_input();
        let mut job = call.begin(&mut self.simulation, timeout)?;
        job.ends_in_haste = is_input && self.choose(Decision::Haste);
        job.begins_in_haste = std::mem::replace(&mut self.is_hurried, job.ends_in_haste) || job.ends_in_haste;
        self.job = Some(job);
        self.resume()
    }

    /// Goes on with a call, once the handler that it was waiting for has answered.
    pub fn resume(&mut self) -> Result<Progress> {
        let mut job = self.job.take().ok_or_else(|| DriverError::invalid("no call is waiting for a handler"))?;
        let progress = job.run(&mut self.simulation)?;
        self.job = (progress == Progress::WaitingForHandler).then_some(job);
        match self.queued.take_if(|_| self.job.is_none()) {
            Some((call, timeout)) => self.begin(call, timeout),
            None => Ok(progress),
        }
    }

    /// All that has happened, with the API calls, events and requests.
    pub fn timeline(&self) -> Ref<'_, [Entry]> {
        Ref::map(self.timeline.borrow(), Vec::as_slice)
    }

    /// The extension's failures that have not been taken.
    pub fn errors(&self) -> Vec<Entry> {
        self.timeline()[self.taken..].iter().filter(|entry| matches!(entry.event, Event::Error(_))).cloned().collect()
    }

    /// As [`errors`](Driver::errors), and these will not fail [`close`](Driver::close).
    pub fn take_errors(&mut self) -> Vec<Entry> {
        let errors = self.errors();
        self.taken = self.timeline.borrow().len();
        errors
    }

    /// Ends the simulation. Fails if an error was not taken, or if something was used that is not simulated.
    pub fn close(mut self) -> Result {
        self.catch_up();
        if let Some((coverage, folder)) = self.simulation.hub.coverage.as_ref().zip(self.coverage_folder.as_ref()) {
            let refuse =
                |error| DriverError::Invalid(format!("cannot write coverage to {}: {error}", folder.display()));
            coverage.report().add_to(folder).map_err(refuse)?;
        }
        let is_refused = |entry: &&Entry| matches!(&entry.event, Event::Unsupported { name, .. } if !self.allowed_unsupported.contains(name));
        let unsupported: Vec<_> = self.timeline().iter().filter(is_refused).cloned().collect();
        match self.errors() {
            errors if errors.is_empty() && unsupported.is_empty() => Ok(()),
            errors => Err(DriverError::Unclean { errors, unsupported }),
        }
    }
}

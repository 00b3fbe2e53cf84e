//! Performs a story's steps, one by one, and keeps what happened.

use super::{PageName, UserStep};
use crate::driver::{ElementAction, PageId, WORKER_PATIENCE};
use crate::shake::cause::gist;
use crate::shake::{Run, Sighting, Story};
use crate::{Entry, Event, Extension, Options, Simulation, Time, UserAction};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// How long the user waits for work in flight. It is under the worker's idle timeout.
const PATIENCE: Duration = Duration::from_secs(25);
/// Code that polls never comes to rest, and is not watched for longer than this.
const PATIENCE_IN_TASKS: u32 = 4000;

pub(super) struct Performance {
    pub simulation: Simulation,
    seed: u32,
    entries: Rc<RefCell<Vec<Entry>>>,
    pub steps: Vec<(UserStep, Mark)>,
    /// Whether the next action happens now, without waiting for what is in flight.
    pub is_ready: bool,
}

/// Where in the run a step began.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub time: Time,
    pub entries: usize,
    pub departures: usize,
}

impl Performance {
    pub fn start(extension: Arc<Extension>, seed: u32, options: Options) -> Performance {
        let entries = Rc::new(RefCell::new(Vec::new()));
        let (log, keeps_all) = (entries.clone(), options.verbose);
        let mut simulation = Simulation::new(extension, options, move |entry| {
            if keeps_all || matches!(entry.event, Event::Error(_) | Event::Hazard { .. } | Event::Unsupported { .. }) {
                log.borrow_mut().push(entry);
            }
        });
        simulation.act(UserAction::Install).expect("a new browser has no extension");
        Performance { simulation, seed, entries, steps: Vec::new(), is_ready: false }
    }

    pub fn mark(&self) -> Mark {
        let departures = self.simulation.hub.scheduler.borrow().choices().departures().len();
        Mark { time: self.simulation.now(), entries: self.entries.borrow().len(), departures }
    }

    /// Lets all that is in flight arrive, unless the user has chosen the moment.
    pub fn get_ready(&mut self) {
        if !std::mem::replace(&mut self.is_ready, true) {
            let limit = self.simulation.now() + PATIENCE;
            (0..PATIENCE_IN_TASKS).take_while(|_| self.simulation.step(self.simulation.busy_until(limit))).count();
        }
    }

    /// Performs a step, or says why it does not apply.
    pub fn take(&mut self, step: UserStep) -> Result<(), String> {
        if !matches!(step, UserStep::Wait(_)) {
            self.get_ready();
        }
        let mark = self.mark();
        self.apply(&step)?;
        if step == UserStep::WorkerStops && self.simulation.is_worker_running() {
            // The extension keeps its worker alive, so this was only a wait, which can be shortened.
            self.end_wait(mark, self.next_millisecond(mark));
            return Ok(());
        }
        self.is_ready = matches!(step, UserStep::Wait(_));
        self.steps.push((step, mark));
        Ok(())
    }

    /// Waits for `length`, or less if that takes more than `tasks`, and records how long it was.
    pub fn wait_at_most(&mut self, length: Duration, tasks: u32) {
        let mark = self.mark();
        let is_cut_short = (0..tasks).all(|_| self.simulation.step(mark.time + length));
        self.end_wait(mark, if is_cut_short { self.next_millisecond(mark).min(length) } else { length });
    }

    /// Waits for the first `tasks` of those that are in flight, and records how long it was.
    pub fn wait_for_tasks(&mut self, tasks: u32) {
        let mark = self.mark();
        let limit = mark.time + PATIENCE;
        (0..tasks).take_while(|_| self.simulation.step(self.simulation.busy_until(limit))).count();
        self.end_wait(mark, if tasks == 0 { Duration::ZERO } else { self.next_millisecond(mark) });
    }

    /// A story counts in whole milliseconds.
    fn next_millisecond(&self, since: Mark) -> Duration {
        Duration::from_millis((self.simulation.now() - since.time).as_millis() as u64 + 1)
    }

    fn end_wait(&mut self, mark: Mark, length: Duration) {
        if !length.is_zero() {
            self.simulation.run_until(mark.time + length);
        }
        self.is_ready = true;
        self.steps.push((UserStep::wait(length), mark));
    }

    /// Lets what is in flight arrive, and gives all that was logged.
    pub fn finish(&mut self) -> Vec<Entry> {
        self.is_ready &= !matches!(self.steps.last(), Some((UserStep::Wait(_), _)));
        self.get_ready();
        self.entries.take()
    }

    pub fn into_run(mut self) -> Run<UserStep> {
        let sight = |steps: &[(UserStep, Mark)], index, entry| Sighting {
            entry,
            steps: steps.partition_point(|(_, mark)| mark.entries <= index),
        };
        let sightings =
            self.finish().into_iter().enumerate().map(|(index, entry)| sight(&self.steps, index, entry)).collect();
        let steps = self.steps.into_iter().map(|(step, _)| step).collect();
        Run { story: Story { seed: self.seed, steps, departures: self.simulation.departures() }, sightings }
    }

    fn apply(&mut self, step: &UserStep) -> Result<(), String> {
        let simulation = &mut self.simulation;
        match step {
            UserStep::Wait(length) if length.0.is_zero() => {}
            UserStep::Wait(length) => simulation.run_for(length.0),
            UserStep::WorkerStops => {
                let limit = simulation.now() + WORKER_PATIENCE;
                (0..PATIENCE_IN_TASKS).take_while(|_| simulation.is_worker_running() && simulation.step(limit)).count();
            }
            UserStep::Act(UserAction::StopWorker) if !simulation.is_worker_idle() => {
                return Err("the worker is not idle".into());
            }
            UserStep::Act(action) => simulation.act(action.clone()).map_err(|why| why.to_string())?,
            UserStep::OnTab { tab, verb } => {
                let tab = tab.find(&simulation.tabs()).ok_or("no such tab is open")?;
                simulation.act(verb.on(tab)).map_err(|why| why.to_string())?;
            }
            UserStep::Use { page, control, nth, input } => self.use_control(*page, control, *nth, input)?,
            UserStep::Press { page, key } => {
                let page = self.page(*page)?;
                self.simulation.press(&page, key).map_err(|why| why.to_string())?;
            }
        }
        Ok(())
    }

    fn page(&self, name: PageName) -> Result<PageId, String> {
        name.find(&self.simulation).ok_or_else(|| format!("{name} is not in front"))
    }

    /// A number in a control's name may have changed, as in "Upload (3 left)".
    fn use_control(&mut self, page: PageName, name: &str, nth: usize, input: &ElementAction) -> Result<(), String> {
        let page = self.page(page)?;
        let controls = self.simulation.controls(&page);
        let exact = controls.iter().filter(|it| it.description == name).nth(nth);
        let control = exact.or_else(|| controls.iter().filter(|it| gist(&it.description) == gist(name)).nth(nth));
        let control = control.ok_or("it is missing, hidden or disabled")?;
        self.simulation.act_on(&page, &control.locator, input).map_err(|why| why.to_string())
    }
}

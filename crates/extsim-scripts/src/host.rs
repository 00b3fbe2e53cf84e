//! What one realm reaches of the world, and what it leaves there to be reported.

use crate::clock::{Clock, Timer};
use crate::realm::text_of;
use crate::{Answer, Line, Place};
use extsim_kernel::{Event, FailureKind, Level, Random, Time, TimerId};
use extsim_realm::rquickjs::Value;
use extsim_web::{GuestTask, ScriptPurpose, TaskSource, TimerLabel};
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use url::Url;

/// The numbers behind `Math.random`. The realms of one executor or runtime draw in turn, so that they differ.
pub(crate) type Draws = Rc<RefCell<Random>>;

pub(crate) fn draws() -> Draws {
    Rc::new(RefCell::new(Random::new(0, "Math.random")))
}

pub(crate) struct Host {
    pub clock: Option<(Rc<Clock>, Rc<Place>)>,
    draws: Draws,
    hears_console: bool,
    pub console: RefCell<Vec<Line>>,
    pub finished: RefCell<Vec<Answer>>,
    pub hits: RefCell<BTreeMap<String, u64>>,
    /// The first timer that failed, and why.
    pub failed_timer: OnceCell<(i32, String)>,
}

impl Host {
    pub fn new(clock: Option<(Rc<Clock>, Rc<Place>)>, draws: Draws, hears_console: bool) -> Host {
        let (console, finished, hits, failed_timer) = Default::default();
        Host { clock, draws, hears_console, console, finished, hits, failed_timer }
    }
}

impl extsim_web::Host for Host {
    fn now(&self) -> Time {
        match &self.clock {
            Some((clock, _)) => clock.elapsed(),
            None => Time::ZERO + SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default(),
        }
    }

    fn epoch(&self) -> f64 {
        self.clock.as_ref().map_or(0.0, |(clock, _)| clock.epoch as f64)
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        self.draws.borrow_mut().fill(bytes);
    }

    fn log(&self, event: Event) {
        let line = match event {
            _ if !self.hears_console => return,
            Event::Console { level, text } => Line { level, text },
            Event::Error(failure) if failure.kind == FailureKind::FailedAssertion => {
                Line { level: Level::Error, text: failure.message }
            }
            Event::Error(failure) if failure.kind == FailureKind::UnhandledRejection => {
                Line { level: Level::Error, text: format!("Uncaught (in promise) {}", failure.message) }
            }
            Event::Error(failure) if failure.kind == FailureKind::UncaughtException => {
                Line { level: Level::Error, text: format!("Uncaught {}", failure.message) }
            }
            _ => return,
        };
        self.console.borrow_mut().push(line);
    }

    fn queue(&self, _: TaskSource, delay: Duration, task: GuestTask) -> TimerId {
        self.queue_timer(TimerLabel::unnumbered(delay), task)
    }

    fn queue_timer(&self, label: TimerLabel, task: GuestTask) -> TimerId {
        match &self.clock {
            Some((clock, place)) => clock.set(Timer { place: place.clone(), label, task }),
            // With no clock time never passes, so what a page leaves for later never runs.
            None => TimerId::NEVER,
        }
    }

    fn timer_failed(&self, id: i32, reason: Value<'_>) {
        let _earlier_one_stands = self.failed_timer.set((id, text_of(&reason)));
    }

    fn cancel(&self, timer: TimerId) {
        self.clock.iter().for_each(|(clock, _)| clock.clear(timer));
    }

    fn read_script(&self, _: &Url, _: ScriptPurpose) -> Result<Arc<str>, String> {
        Err("an injected script has no module loader".into())
    }
}

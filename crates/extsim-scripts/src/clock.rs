//! Virtual time, shared by the realms of one runtime.

use crate::options::{DATE_RANGE, MAX_SAFE_INTEGER, integer};
use crate::{Error, Place};
use extsim_kernel::{Choices, Lane, Scheduler, Time, TimerId};
use extsim_web::{GuestTask, TimerLabel};
use serde_json::Value;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

const DEFAULT_MAX_TIMERS: i64 = 10_000;

pub(crate) struct Timer {
    pub place: Rc<Place>,
    pub label: TimerLabel,
    pub task: GuestTask,
}

pub(crate) struct Clock {
    pub epoch: i64,
    scheduler: RefCell<Scheduler<Timer>>,
    /// One for all realms, so that ties go by the order of registration.
    lane: Lane,
}

/// One `advance` or `runAll`.
pub(crate) struct Run {
    /// `None` runs until no timer is left.
    until: Option<Time>,
    budget: i64,
    fired: i64,
    last: Option<(Rc<Place>, TimerLabel)>,
}

impl Clock {
    pub fn new(epoch: i64) -> Clock {
        let mut scheduler = Scheduler::new(Choices::calm());
        Clock { epoch, lane: scheduler.lane("timer", Duration::ZERO), scheduler: RefCell::new(scheduler) }
    }

    pub fn elapsed(&self) -> Time {
        self.scheduler.borrow().now()
    }

    /// Milliseconds since 1970.
    pub fn now(&self) -> i64 {
        self.epoch.saturating_add_unsigned(self.elapsed().as_millis())
    }

    pub fn set(&self, timer: Timer) -> TimerId {
        let due = self.elapsed() + timer.label.delay;
        self.scheduler.borrow_mut().post_at(due, self.lane, "timer", timer)
    }

    pub fn clear(&self, timer: TimerId) {
        self.scheduler.borrow_mut().withdraw(timer);
    }

    pub fn advance(&self, millis: f64) -> Result<Run, Error> {
        if millis < 0.0 || millis.fract() != 0.0 || millis as i64 > DATE_RANGE - self.now() {
            return Err(Error::new("clock advance must be a non-negative integer that stays within the range of Date"));
        }
        let until = Some(self.elapsed() + Duration::from_millis(millis as u64));
        Ok(Run { until, budget: DEFAULT_MAX_TIMERS, fired: 0, last: None })
    }

    pub fn run_all(options: &Value) -> Result<Run, Error> {
        let Some(options) = options.as_object().filter(|options| options.keys().all(|key| key == "maxTimers")) else {
            return Err(Error::new("clock runAll options must be an object with no key but maxTimers"));
        };
        let budget = options.get("maxTimers").map_or(Some(DEFAULT_MAX_TIMERS), |it| integer(it, 1..=MAX_SAFE_INTEGER));
        let budget = budget.ok_or_else(|| Error::new("clock maxTimers must be a positive integer"))?;
        Ok(Run { until: None, budget, fired: 0, last: None })
    }

    /// Moves to the next timer of `run` and takes it, or else to the run's end.
    pub fn next(&self, run: &mut Run) -> Result<Option<Timer>, Error> {
        let (mut scheduler, until) = (self.scheduler.borrow_mut(), run.until.unwrap_or(Time::MAX));
        if let Some((place, TimerLabel { delay, repeats, .. })) = &run.last
            && run.fired == run.budget
            && scheduler.next_due().is_some_and(|due| due <= until)
        {
            let (fired, kind, delay) = (run.fired, if *repeats { "interval" } else { "timeout" }, delay.as_millis());
            return Err(Error::new(format_args!(
                "clock stopped after {fired} timers; last {kind} {delay} ms in {place}"
            )));
        }
        let timer = scheduler.next(until);
        match &timer {
            Some(timer) => (run.fired, run.last) = (run.fired + 1, Some((timer.place.clone(), timer.label))),
            None => scheduler.advance_to(run.until.unwrap_or(Time::ZERO)),
        }
        Ok(timer)
    }

    /// Takes back all the timers of a realm.
    pub fn clear_all(&self, place: &Place) {
        self.scheduler.borrow_mut().withdraw_if(|timer| *timer.place == *place);
    }
}

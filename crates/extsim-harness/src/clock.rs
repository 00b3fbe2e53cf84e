//! The browser's time, which moves only when a test says so.

use crate::{Error, Harness};
use extsim_browser::{Input, WakeupId};
use extsim_kernel::{Choices, Scheduler, Time, TimerId};
use std::collections::BTreeMap;
use std::time::Duration;

/// Ends a listener that answers each alarm with another one that is already due.
const MAX_WAKEUPS_AT_ONE_INSTANT: u32 = 10_000;

pub(crate) struct Clock {
    scheduler: Scheduler<WakeupId>,
    timers: BTreeMap<WakeupId, TimerId>,
    wakeups_at_this_instant: u32,
}

impl Default for Clock {
    fn default() -> Clock {
        Clock { scheduler: Scheduler::new(Choices::calm()), timers: BTreeMap::new(), wakeups_at_this_instant: 0 }
    }
}

impl Clock {
    pub fn now(&self) -> Time {
        self.scheduler.now()
    }

    pub fn schedule(&mut self, id: WakeupId, time: Time, lane: &str, operation: &'static str) {
        let lane = self.scheduler.lane(lane, Duration::ZERO);
        self.timers.insert(id, self.scheduler.post_at(time, lane, operation, id));
    }

    pub fn cancel(&mut self, id: WakeupId) {
        if let Some(timer) = self.timers.remove(&id) {
            self.scheduler.cancel(timer);
        }
    }
}

impl Harness {
    /// The clock's date, in milliseconds since 1970. It started at `default_epoch`, unless the options give one.
    pub fn date(&self, default_epoch: f64) -> f64 {
        self.options.clock.epoch.unwrap_or(default_epoch) + self.clock.now().as_millis_f64()
    }

    /// Whether a call of this function needs [`Harness::set_tests_date`] first.
    pub fn needs_tests_date(&self, function: &str) -> bool {
        function == "alarms.create" && self.options.clock.epoch.is_none()
    }

    /// The code under test computes an alarm's `when` from a `Date` that this clock does not move.
    pub fn set_tests_date(&mut self, date: f64) {
        self.browser.date_alarms_from(date);
    }

    /// The deadline to give to [`Harness::step`] in order to move the clock this far.
    pub fn time_in(&self, duration: Duration) -> Time {
        self.clock.now() + duration
    }

    /// Does the next piece of work that is due by `deadline`. If there is none, moves the clock there and returns
    /// false. Deliver the news between steps, since a listener may ask for more work.
    pub fn step(&mut self, deadline: Time) -> Result<bool, Error> {
        let clock = &mut self.clock;
        match clock.scheduler.next_due().filter(|due| *due <= deadline) {
            Some(due) if due == clock.now() => clock.wakeups_at_this_instant += 1,
            _ => clock.wakeups_at_this_instant = 0,
        }
        if clock.wakeups_at_this_instant > MAX_WAKEUPS_AT_ONE_INSTANT {
            clock.wakeups_at_this_instant = 0;
            return Err(Error(format!(
                "the clock stopped after {MAX_WAKEUPS_AT_ONE_INSTANT} wakeups at one instant. Does a listener keep \
                 creating an alarm that is already due?"
            )));
        }
        let Some(id) = clock.scheduler.next(deadline) else {
            clock.scheduler.advance_to(deadline);
            return Ok(false);
        };
        clock.timers.remove(&id);
        self.tell(Input::Wake(id));
        Ok(true)
    }
}

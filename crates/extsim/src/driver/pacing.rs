//! How a schedule may vary the test's own pace: the user makes two inputs in quick succession, or takes a break.

use super::job::{Attempt, Job};
use super::{Call, Driver};
use crate::shake::describe_departure;
use crate::{Decision, Question, Simulation, UserAction};
use serde_json::Value;
use std::time::Duration;

/// Past Chromium's five minutes for one request, and the idle timeout after it.
pub(crate) const WORKER_PATIENCE: Duration = Duration::from_secs(340);

/// One line of the test's story, and how many departures came before it.
pub(super) struct Told {
    pub text: String,
    pub departures: usize,
}

impl Call {
    /// Whether a hand could make this right after another such call.
    pub(super) fn is_input(&self) -> bool {
        use UserAction::{ClickAction, ClickMenuItem, PressCommand};
        matches!(self, Call::Act { .. } | Call::Press { .. } | Call::Type { .. })
            || matches!(self, Call::User { action: ClickAction | ClickMenuItem { .. } | PressCommand { .. } })
    }

    fn may_follow_a_break(&self) -> bool {
        use UserAction::{OpenPopup, OpenSidePanel};
        self.is_input()
            || matches!(self, Call::OpenTab { .. } | Call::Goto { .. } | Call::Reload { .. })
            || matches!(self, Call::User { action: OpenPopup | OpenSidePanel })
    }
}

impl Driver {
    /// What must happen before a call begins, if anything.
    pub(super) fn prelude_to(&mut self, call: &Call) -> Option<Job> {
        if self.is_hurried {
            self.is_hurried = call.is_input();
            return (!self.is_hurried).then(|| Job::done(()));
        }
        let may_pause = call.may_follow_a_break() && self.simulation.is_worker_running();
        (may_pause && self.choose(Decision::Pause)).then(|| {
            let attempt = |it: &mut Simulation| {
                Ok(if it.is_worker_running() { Attempt::Resting } else { Attempt::Done(Value::Null) })
            };
            Job::new("", WORKER_PATIENCE, attempt)
        })
    }

    pub(super) fn choose(&mut self, decision: Decision) -> bool {
        let question = Question { decision, lane: "test", operation: "step", max: 1 };
        self.simulation.hub.scheduler.borrow_mut().choose(question) != 0
    }

    /// Lets the effects of a hurried input arrive, as far as no handler must answer. Call it before reading the
    /// [simulation](Driver::simulation) on a schedule that may hurry.
    pub fn catch_up(&mut self) {
        if self.is_hurried && self.job.is_none() {
            self.simulation.settle();
            self.is_hurried = self.simulation.is_waiting_for_handler();
        }
    }

    /// What the test has done so far, and where the schedule has departed from the calm one.
    pub fn story(&self) -> Vec<String> {
        let departures = self.simulation.departures();
        let (mut lines, mut told) = (Vec::new(), 0);
        for (text, before) in
            self.steps.iter().map(|it| (Some(&it.text), it.departures)).chain([(None, departures.len())])
        {
            // Haste is told with the input that comes too soon.
            let since = departures[told..before].iter().filter(|it| it.key.decision != Decision::Haste);
            lines.extend(since.map(describe_departure).chain(text.cloned()));
            told = before;
        }
        lines
    }
}

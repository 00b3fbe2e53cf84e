//! Questions for the test's own handlers.
//!
//! They are asked between tasks, one at a time and oldest first, and no task runs while one is open. So how long a
//! handler takes in real time cannot change the run.

use crate::Simulation;
use crate::hub::Hub;
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;

type Step = Box<dyn FnOnce(&Hub)>;

/// Clones share the queue.
#[derive(Clone, Default)]
pub(super) struct Questions(Rc<Queue>);

#[derive(Default)]
struct Queue {
    steps: RefCell<VecDeque<Step>>,
    is_open: Cell<bool>,
}

impl Questions {
    /// Runs `step` before the next task, once all earlier questions are answered.
    pub fn push(&self, step: impl FnOnce(&Hub) + 'static) {
        self.0.steps.borrow_mut().push_back(Box::new(step));
    }

    /// Stops the simulation until the question is answered.
    pub fn open(&self) -> Question {
        self.0.is_open.set(true);
        Question(Rc::downgrade(&self.0))
    }
}

/// A handler may keep it for longer than the simulation lives.
pub(super) struct Question(std::rc::Weak<Queue>);

impl Question {
    /// `step` acts on the answer, ahead of any other question.
    pub fn answer(self, step: impl FnOnce(&Hub) + 'static) {
        if let Some(queue) = self.0.upgrade() {
            queue.steps.borrow_mut().push_front(Box::new(step));
            queue.is_open.set(false);
        }
    }
}

impl Hub {
    /// Puts the pending questions to their handlers. Gives whether all are answered, so that a task may run.
    pub(crate) fn consult_handlers(&self) -> bool {
        let queue = &self.intercepts.questions.0;
        while !queue.is_open.get() {
            let Some(step) = queue.steps.borrow_mut().pop_front() else { return true };
            step(self);
        }
        false
    }

    /// A queued step may hold a context's values, and through them the hub.
    pub(crate) fn forget_questions(&self) {
        drop(self.intercepts.questions.0.steps.take());
    }
}

impl Simulation {
    /// Whether a handler has kept its [`Route`](crate::Route) or [`StubCall`](crate::StubCall) and not answered yet.
    /// Until it does, nothing runs and the clock stands still.
    pub fn is_waiting_for_handler(&self) -> bool {
        self.hub.intercepts.questions.0.is_open.get()
    }
}

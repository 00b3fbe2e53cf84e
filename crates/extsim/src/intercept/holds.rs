//! Gates that park hops, so that a test can choose the order of a race.

use super::operation::{Operation, OperationError};
use crate::Simulation;
use crate::task::Task;
use extsim_browser::channel::Notice;
use extsim_browser::protocol::Downstream;
use extsim_kernel::HoldId;

/// Stands for one [`Simulation::hold`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use = "what it holds stays parked until it is released"]
pub struct Gate(HoldId);

impl Simulation {
    /// Parks each hop of an operation until the gate is [released](Simulation::release). What follows a parked hop on
    /// its lane waits behind it, so the order stays one that Chromium could give.
    ///
    /// The operation is a `chrome.*` function or event, or one of `Port.postMessage`, `Port.onMessage`,
    /// `Port.onDisconnect`, `sendResponse`, `fetch` and `navigation`.
    pub fn hold(&mut self, operation: &str) -> Result<Gate, OperationError> {
        let operation = Operation::named(operation)?;
        let (hop, passes): (_, fn(&Task) -> bool) = match operation {
            Operation::SynchronousCall(_) => return operation.refuse("is synchronous, so it has no hop to hold"),
            Operation::Call(name) | Operation::Event(name) => (name, |_| true),
            Operation::PostMessage => ("post message", |task| !matches!(task, Task::Guest { .. } | Task::Page { .. })),
            Operation::SendResponse => ("answer", |_| true),
            Operation::Fetch => ("response", |_| true),
            Operation::Navigation => ("commit", |task| matches!(task, Task::Wake(_))),
        };
        Ok(Gate(self.hub.scheduler.borrow_mut().hold(hop, passes)))
    }

    /// As [`hold`](Simulation::hold), but the browser carries each call out, and only its reply is parked.
    pub fn hold_replies(&mut self, operation: &str) -> Result<Gate, OperationError> {
        match Operation::named(operation)? {
            Operation::Call(name) => Ok(Gate(self.hub.scheduler.borrow_mut().hold(name, is_reply))),
            Operation::Fetch => self.hold(operation),
            other => other.refuse("has no reply to hold"),
        }
    }

    /// How many hops wait at a gate.
    pub fn parked(&self, gate: Gate) -> usize {
        self.hub.scheduler.borrow().parked(gate.0)
    }

    /// Opens a gate for good. What it has parked goes on, in order, when the simulation next runs.
    pub fn release(&mut self, gate: Gate) {
        self.hub.scheduler.borrow_mut().release(gate.0);
    }
}

fn is_reply(task: &Task) -> bool {
    matches!(
        task,
        Task::ToContext { message: Downstream::Reply { .. } | Downstream::Channel(_, Notice::Answer { .. }), .. }
    )
}

//! What a test puts between the extension and the browser: faults, holds, stubs and routes.

mod faults;
mod handlers;
mod holds;
mod operation;
mod routes;
mod stubs;

pub use holds::Gate;
pub(crate) use operation::FETCH;
pub use operation::OperationError;
pub use routes::{Route, RouteId};
pub use stubs::StubCall;

use crate::hub::Hub;
use crate::task::Task;
use extsim_browser::ContextId;
use extsim_browser::protocol::Upstream;
use extsim_kernel::{Fault, Faults};
use serde_json::Value;
use std::cell::RefCell;
use std::time::Duration;

#[derive(Default)]
pub struct Intercepts {
    faults: RefCell<Faults<Value>>,
    stubs: stubs::Stubs,
    routes: routes::Routes,
    questions: handlers::Questions,
}

impl Hub {
    /// The task that a context's message to the browser becomes, and how much later than usual it arrives.
    pub(crate) fn intercept(&self, from: ContextId, message: Upstream) -> (Task, Duration) {
        let Some(name) = message.interceptable_as() else { return (Task::ToBrowser { from, message }, Duration::ZERO) };
        let delay = match self.fault_for(from, name) {
            None => Duration::ZERO,
            Some(Fault::Delay(delay)) => {
                self.with_browser(|browser| browser.expect_late_call(from, delay));
                delay
            }
            Some(fault) => return (faults::struck(from, message, fault), Duration::ZERO),
        };
        (self.stub_or_deliver(from, name, message), delay)
    }

    /// Whether the test takes the next call of a function, even if that is not simulated.
    pub(crate) fn intercepts_call(&self, name: &str) -> bool {
        self.intercepts.stubs.has(name) || self.intercepts.faults.borrow().awaits(name)
    }
}

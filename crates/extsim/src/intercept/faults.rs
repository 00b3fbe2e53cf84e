//! Faults that strike one operation each.

use super::operation::{Operation, OperationError};
use crate::hub::Hub;
use crate::task::Task;
use crate::{Event, Fault, Simulation};
use extsim_browser::protocol::{ApiError, Upstream};
use extsim_browser::{Browser, ContextId};
use serde_json::Value;

impl Simulation {
    /// Makes the next use of an operation go wrong, with the error that Chromium would give. Faults for the same
    /// operation strike in the order they were queued.
    ///
    /// The operation is a `chrome.*` function such as `storage.local.set` or `runtime.sendMessage`, or one of
    /// `Port.postMessage`, `sendResponse` and `fetch`. A delayed call also delays what its context sends after it.
    ///
    /// ```
    /// # use extsim::{Extension, Fault, Options, Simulation};
    /// # let manifest = r#"{"manifest_version": 3, "name": "A", "version": "1", "permissions": ["storage"],
    /// #     "background": {"service_worker": "worker.js"}}"#;
    /// let worker = "chrome.storage.local.set({ a: 1 }).catch((error) => console.log(error.message))";
    /// # let extension = Extension::from_files([("manifest.json", manifest), ("worker.js", worker)])?;
    /// # let mut simulation = Simulation::new(extension, Options::default(), |_| {});
    /// simulation.enqueue_fault("storage.local.set", Fault::Exhaust)?;
    /// simulation.install(); // Logs "Resource::kQuotaBytes quota exceeded".
    /// assert_eq!(simulation.queued_faults(), 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn enqueue_fault(&mut self, operation: &str, fault: Fault<Value>) -> Result<(), OperationError> {
        let operation = Operation::named(operation)?;
        match (operation, &fault) {
            (Operation::Event(_), _) => operation.refuse("is an event, which cannot fail. It can be held"),
            (Operation::Navigation, _) => operation.refuse("takes no faults. A route can abort or delay it"),
            (Operation::SynchronousCall(_), Fault::Delay(_) | Fault::Drop) => {
                operation.refuse("is synchronous, so it cannot be delayed or dropped")
            }
            _ => {
                self.hub.intercepts.faults.borrow_mut().enqueue(operation.name(), fault);
                Ok(())
            }
        }
    }

    /// How many faults have not struck yet.
    pub fn queued_faults(&self) -> usize {
        self.hub.intercepts.faults.borrow().queued()
    }

    /// Takes back the faults that have not struck yet.
    pub fn clear_faults(&mut self) {
        self.hub.intercepts.faults.borrow_mut().clear();
    }
}

impl Hub {
    /// Does a fault strike? Every `chrome.*` call, message and `fetch` is asked here once, when it is made.
    pub(crate) fn fault_for(&self, from: ContextId, operation: &'static str) -> Option<Fault<Value>> {
        let place = self.connection(from.owner)?.place;
        let chosen = || {
            let fault = match operation {
                super::FETCH => Fault::Disconnect,
                "storage.local.set" | "storage.sync.set" => Fault::Exhaust,
                _ => return None,
            };
            self.scheduler.borrow_mut().fault_strikes(&place, operation).then_some(fault)
        };
        let fault = self.intercepts.faults.borrow_mut().take(operation).or_else(chosen)?;
        self.log(&place, Event::Fault { operation, kind: fault.kind() });
        Some(fault)
    }

    /// What a synchronous function gives if a fault strikes it.
    pub(crate) fn strike_now(&self, from: ContextId, name: &'static str) -> Option<Result<Option<Value>, ApiError>> {
        match self.fault_for(from, name)? {
            Fault::Corrupt(value) => Some(Ok(Some(value))),
            fault => extsim_browser::faults::error_of(name, &fault).map(|message| Err(message.into())),
        }
    }
}

/// It travels on the message's lane, so the failure comes in its turn.
pub(super) fn struck(from: ContextId, message: Upstream, fault: Fault<Value>) -> Task {
    let operation = message.operation();
    let errand = move |browser: &mut Browser, from| {
        browser.receive_struck(from, message, fault);
        None
    };
    Task::Errand { from, operation, errand: Box::new(errand) }
}

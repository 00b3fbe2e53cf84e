//! Functions of `chrome.*` that the test answers itself.

use super::handlers::Question;
use super::operation::{Operation, OperationError};
use crate::Simulation;
use crate::hub::Hub;
use crate::task::Task;
use extsim_browser::protocol::Upstream;
use extsim_browser::{Browser, ContextId};
use serde_json::Value;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

type Handler = Rc<RefCell<dyn FnMut(StubCall)>>;

#[derive(Default)]
pub(super) struct Stubs(RefCell<BTreeMap<&'static str, Handler>>);

impl Stubs {
    pub fn has(&self, name: &str) -> bool {
        self.0.borrow().contains_key(name)
    }
}

/// One call of a stubbed function. The simulation stands still until it is answered, so a handler may keep it and
/// answer later. Dropping it answers with `undefined`.
pub struct StubCall {
    args: Vec<Value>,
    pending: Option<(Question, ContextId, Upstream)>,
}

impl StubCall {
    /// The checked arguments, in the order of Chromium's signature and without the callback. An omitted one is null.
    /// A message has the tab's ID or the native host's name, if there is one, and then the message.
    pub fn args(&self) -> &[Value] {
        &self.args
    }

    pub fn answer(mut self, value: Value) {
        self.settle(Ok(Some(value)));
    }

    /// Rejects the call's promise, or sets `runtime.lastError` for its callback.
    pub fn fail(mut self, message: impl Into<String>) {
        self.settle(Err(message.into()));
    }

    fn settle(&mut self, result: Result<Option<Value>, String>) {
        if let Some((question, from, message)) = self.pending.take() {
            question.answer(move |hub| hub.with_browser(|browser| browser.answer_instead(from, message, result)));
        }
    }
}

impl Drop for StubCall {
    fn drop(&mut self) {
        self.settle(Ok(None));
    }
}

impl Simulation {
    /// Has `handler` answer each call of a `chrome.*` function, in place of any earlier stub. The function need not be
    /// simulated. It still needs its permission, and its arguments are still checked.
    pub fn stub(&mut self, function: &str, handler: impl FnMut(StubCall) + 'static) -> Result<(), OperationError> {
        let operation = Operation::named(function)?;
        match operation {
            Operation::Call("runtime.connect" | "runtime.connectNative" | "tabs.connect") => {
                operation.refuse("opens a port, so it has no answer to stub")
            }
            Operation::Call(name) => {
                self.hub.intercepts.stubs.0.borrow_mut().insert(name, Rc::new(RefCell::new(handler)));
                Ok(())
            }
            Operation::SynchronousCall(_) => operation.refuse("is synchronous, so it cannot wait for a stub"),
            Operation::Fetch | Operation::Navigation => operation.refuse("cannot be stubbed. A route can answer it"),
            _ => operation.refuse("is not a function of chrome.*, so it cannot be stubbed"),
        }
    }

    /// Removes a function's stub, if it has one.
    pub fn unstub(&mut self, function: &str) -> Result<(), OperationError> {
        self.hub.intercepts.stubs.0.borrow_mut().remove(Operation::named(function)?.name());
        Ok(())
    }
}

impl Hub {
    /// A stub is asked when the call reaches the browser, so its answer takes the place of the browser's on the lane.
    pub(super) fn stub_or_deliver(&self, from: ContextId, name: &'static str, message: Upstream) -> Task {
        let Some(handler) = self.intercepts.stubs.0.borrow().get(name).cloned() else {
            return Task::ToBrowser { from, message };
        };
        let questions = self.intercepts.questions.clone();
        let errand = move |_: &mut Browser, from| {
            questions.push(move |hub| {
                let args = message.arguments();
                handler.borrow_mut()(StubCall {
                    args,
                    pending: Some((hub.intercepts.questions.open(), from, message)),
                });
            });
            None
        };
        Task::Errand { from, operation: name, errand: Box::new(errand) }
    }
}

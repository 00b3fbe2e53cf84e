//! What an engine may spend, and what it has spent.

use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

/// What the code in one engine may use. Going past any of these ends the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Steps for each task with its microtasks. A step is about one call or one branch, the same on every machine.
    pub steps: u64,
    /// Bytes of JavaScript heap.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { steps: 50_000_000, memory: 512 << 20 }
    }
}

/// The limit that ended an engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Steps,
    Memory,
    Timeout,
    Panic,
}

#[derive(Default)]
pub(crate) struct Budget {
    pub limits: Limits,
    pub steps: Cell<u64>,
    pub memory: Cell<usize>,
    pub timeout: Cell<Option<Duration>>,
    deadline: Cell<Option<Instant>>,
    /// Never cleared: promise executors and async functions swallow the interrupt itself.
    pub exceeded: Cell<Option<Limit>>,
    /// Set a little after `exceeded`, once we know where the code is. No script runs from then on.
    pub stopped: Cell<bool>,
    /// The script that was running, for when no `stack` can be had.
    pub script: RefCell<Option<String>>,
    /// The stack of the code that was running when the limit struck.
    pub stack: RefCell<Option<String>>,
}

impl Budget {
    pub fn new(limits: Limits) -> Budget {
        Budget { limits, ..Budget::default() }
    }

    pub fn start_task(&self) {
        self.steps.set(0);
        self.deadline.set(self.timeout.get().and_then(|timeout| Instant::now().checked_add(timeout)));
    }

    pub fn exceed(&self, limit: Limit) {
        self.exceeded.set(self.exceeded.get().or(Some(limit)));
    }

    pub fn is_exceeded(&self) -> bool {
        self.exceeded.get().is_some()
    }

    /// Counts `steps`, and says whether the code may go on.
    pub fn spend(&self, steps: u64) -> bool {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > self.limits.steps {
            self.exceed(Limit::Steps);
        } else if self.deadline.get().is_some_and(|deadline| Instant::now() >= deadline) {
            self.exceed(Limit::Timeout);
        }
        !self.is_exceeded()
    }

    pub fn message(&self, limit: Limit) -> String {
        match limit {
            Limit::Steps => format!("Step limit exceeded: one task ran for more than {} steps", self.limits.steps),
            Limit::Memory => format!("Memory limit exceeded: scripts needed more than {} bytes", self.limits.memory),
            Limit::Timeout => {
                format!("Script execution timed out after {}ms", self.timeout.get().unwrap_or_default().as_millis())
            }
            Limit::Panic => "A native function panicked".to_owned(),
        }
    }
}

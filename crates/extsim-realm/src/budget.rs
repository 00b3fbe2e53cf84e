//! What an engine may spend, and what it has spent.

use crate::raw::thread_bytes;
use std::cell::{Cell, RefCell};
use std::time::{Duration, Instant};

/// Reading the clock takes longer than a native call, so it is done once in this many steps.
const STEPS_FOR_EACH_LOOK: u64 = 256;
/// What a task may allocate beyond its memory limit, for code and tables that the process keeps.
const SHARED_BYTES: usize = 64 << 20;

/// What the code in one engine may use. Going past any of these ends the engine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Steps for each task with its microtasks. A step is about one call or one branch, the same on every machine.
    pub steps: u64,
    /// Bytes of JavaScript heap. One task may also make Rust allocate only about this much.
    pub memory: usize,
    /// A backstop for a task whose steps are slow. A run that reaches it does not repeat exactly.
    pub real_time: Option<Duration>,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { steps: 50_000_000, memory: 512 << 20, real_time: Some(Duration::from_secs(20)) }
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
    pub in_task: Cell<bool>,
    pub steps: Cell<u64>,
    pub memory: Cell<usize>,
    deadline: Cell<Option<Instant>>,
    /// What [`thread_bytes`] gave when the task began.
    bytes_at_start: Cell<isize>,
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
        self.bytes_at_start.set(thread_bytes());
        self.deadline.set(self.limits.real_time.and_then(|timeout| Instant::now().checked_add(timeout)));
    }

    pub fn exceed(&self, limit: Limit) {
        self.exceeded.set(self.exceeded.get().or(Some(limit)));
    }

    pub fn is_exceeded(&self) -> bool {
        self.exceeded.get().is_some()
    }

    /// Counts `steps`, and says whether the code may go on.
    pub fn spend(&self, steps: u64) -> bool {
        let before = self.steps.replace(self.steps.get().saturating_add(steps));
        let is_time_to_look = before / STEPS_FOR_EACH_LOOK != self.steps.get() / STEPS_FOR_EACH_LOOK;
        let growth = usize::try_from(thread_bytes().wrapping_sub(self.bytes_at_start.get())).unwrap_or(0);
        if self.steps.get() > self.limits.steps {
            self.exceed(Limit::Steps);
        } else if growth > self.limits.memory.saturating_add(SHARED_BYTES) && self.in_task.get() {
            self.exceed(Limit::Memory);
        } else if is_time_to_look && self.deadline.get().is_some_and(|deadline| Instant::now() >= deadline) {
            self.exceed(Limit::Timeout);
        }
        !self.is_exceeded()
    }

    pub fn message(&self, limit: Limit) -> String {
        match limit {
            Limit::Steps => format!("Step limit exceeded: one task ran for more than {} steps", self.limits.steps),
            Limit::Memory => format!("Memory limit exceeded: scripts needed more than {} bytes", self.limits.memory),
            Limit::Timeout => {
                format!("Script execution timed out after {}ms", self.limits.real_time.unwrap_or_default().as_millis())
            }
            Limit::Panic => "A native function panicked".to_owned(),
        }
    }
}

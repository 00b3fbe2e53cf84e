//! Code takes no virtual time, except where it would otherwise keep time from passing at all.

use extsim_kernel::Time;
use std::cell::Cell;
use std::time::Duration;

/// How many tasks may follow each other, with no idle moment between them, before each starts to take time.
const FREE_TASKS: u32 = 10_000;
const TASK_TIME: Duration = Duration::from_micros(100);
/// Past this many, the tasks are taken to be feeding each other for ever.
pub const MAX_TASKS_WITHOUT_PAUSE: u32 = 500_000;
/// With this, 10,000 reads of the clock in one task take 5 ms, and a million take 50 s.
const READS_SQUARED_PER_MICROSECOND: u64 = 20_000;

#[derive(Default)]
pub struct Pace {
    tasks_without_pause: Cell<u32>,
    task_start: Cell<Time>,
    clock_reads: Cell<u64>,
}

impl Pace {
    /// Notes that nothing was ready, so that time could pass by itself.
    pub fn pause(&self) {
        self.tasks_without_pause.set(0);
    }

    /// The time at which a task that is ready at `now` runs, or `None` if there have been too many.
    pub fn start_task(&self, now: Time) -> Option<Time> {
        self.tasks_without_pause.update(|count| count.saturating_add(1));
        let count = self.tasks_without_pause.get();
        self.task_start.set(if count > FREE_TASKS { now + TASK_TIME } else { now });
        self.clock_reads.set(0);
        (count <= MAX_TASKS_WITHOUT_PAUSE).then(|| self.task_start.get())
    }

    /// The time that a guest's next read of the clock gives. It creeps faster and faster within a task, so that
    /// ordinary code sees it stand still and a busy-wait of any length ends.
    pub fn read_clock(&self) -> Time {
        self.clock_reads.update(|reads| reads + 1);
        let creep = self.clock_reads.get().saturating_pow(2) / READS_SQUARED_PER_MICROSECOND;
        self.task_start.get() + Duration::from_micros(creep)
    }
}

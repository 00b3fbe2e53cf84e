//! All that a plugin's realm reaches: a clock that the host sets, seeded randomness, and notes for the host.

use extsim_kernel::{Event, Failure, FailureKind, Location, Random, Scheduler, Time, TimerId};
use extsim_web::{GuestTask, Host, ScriptPurpose, TaskSource, TimerLabel};
use serde::Serialize;
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use url::Url;

/// What happened in the realm besides its messages. `js/src/plugin/isolate/link.js` reads these.
#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Note {
    /// `name` is absent for a timer that the plugin cannot clear, such as that of `AbortSignal.timeout`.
    SetTimer {
        id: u64,
        delay: u64,
        name: Option<&'static str>,
        location: Option<Location>,
    },
    ClearTimer {
        id: u64,
    },
    Log {
        event: Event,
    },
    /// An exception is on its way to the host.
    Thrown {
        failure: Failure,
    },
}

struct Timer {
    handle: TimerId,
    task: GuestTask,
    location: Option<Location>,
}

pub struct World {
    pub now: Cell<Time>,
    pub notes: RefCell<Vec<Note>>,
    /// The line that is setting a timer.
    pub timer_site: RefCell<Option<Location>>,
    random: RefCell<Random>,
    /// Only names timers. The host's clock decides when they fire.
    handles: RefCell<Scheduler<u64>>,
    timers: RefCell<BTreeMap<u64, Timer>>,
    timers_made: Cell<u64>,
}

impl World {
    pub fn new(seed: u64, now: Time) -> World {
        World {
            now: Cell::new(now),
            notes: RefCell::default(),
            timer_site: RefCell::default(),
            random: RefCell::new(Random::new(seed, "plugin")),
            handles: RefCell::new(Scheduler::new(extsim_kernel::Choices::calm())),
            timers: RefCell::default(),
            timers_made: Cell::default(),
        }
    }

    pub fn note(&self, note: Note) {
        self.notes.borrow_mut().push(note);
    }

    /// The task of a timer that is due, unless it was cleared.
    pub fn take_timer(&self, id: u64) -> Option<GuestTask> {
        let timer = self.timers.borrow_mut().remove(&id)?;
        self.handles.borrow_mut().cancel(timer.handle);
        // An interval sets its next turn before any script runs.
        self.timer_site.replace(timer.location);
        Some(timer.task)
    }

    /// The tasks hold values of the realm, which holds this.
    pub fn drop_timers(&self) {
        drop(self.timers.take());
    }

    fn set_timer(&self, delay: Duration, name: Option<&'static str>, task: GuestTask) -> TimerId {
        let id = self.timers_made.replace(self.timers_made.get() + 1);
        let mut handles = self.handles.borrow_mut();
        let lane = handles.lane("plugin timer", Duration::ZERO);
        let (handle, location) = (handles.post_at(Time::MAX, lane, "timer", id), self.timer_site.take());
        self.note(Note::SetTimer { id, delay: (Time::ZERO + delay).as_millis(), name, location: location.clone() });
        self.timers.borrow_mut().insert(id, Timer { handle, task, location });
        handle
    }
}

impl Host for World {
    fn now(&self) -> Time {
        self.now.get()
    }

    fn epoch(&self) -> f64 {
        0.0
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        self.random.borrow_mut().fill(bytes);
    }

    fn log(&self, event: Event) {
        // A limit is the answer to the exchange that it ended.
        if !matches!(event, Event::Error(Failure { kind: FailureKind::LimitExceeded, .. })) {
            self.note(Note::Log { event });
        }
    }

    fn queue(&self, _: TaskSource, delay: Duration, task: GuestTask) -> TimerId {
        self.set_timer(delay, None, task)
    }

    fn queue_timer(&self, timer: TimerLabel, task: GuestTask) -> TimerId {
        self.set_timer(timer.delay, Some(if timer.repeats { "setInterval" } else { "setTimeout" }), task)
    }

    fn cancel(&self, handle: TimerId) {
        if let Some(id) = self.handles.borrow_mut().cancel(handle) {
            self.timers.borrow_mut().remove(&id);
            self.note(Note::ClearTimer { id });
        }
    }

    fn read_script(&self, _: &Url, _: ScriptPurpose) -> Result<Arc<str>, String> {
        Err("a plugin's modules come from its program".into())
    }
}

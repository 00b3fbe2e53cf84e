//! Work that the browser does later. The driver keeps the time and the order; the work itself stays here.

use crate::{Browser, Effect};
use extsim_kernel::Time;
use std::collections::BTreeMap;
use std::time::Duration;

/// The longest that a hop inside the browser takes, on any schedule.
pub const MAX_HOP_TIME: Duration = Duration::from_millis(50);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WakeupId(u64);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Due {
    At(Time),
    /// After a hop that takes no time on the calm schedule, and up to this long on another.
    Within(Duration),
}

type Work = Box<dyn FnOnce(&mut Browser)>;

#[derive(Default)]
pub(crate) struct Wakeups {
    count: u64,
    pending: BTreeMap<WakeupId, Work>,
}

impl Browser {
    /// Runs `work` when it is due, in order with the other work on `lane`.
    pub(crate) fn later(
        &mut self,
        due: Due,
        lane: impl Into<String>,
        operation: &'static str,
        work: impl FnOnce(&mut Browser) + 'static,
    ) -> WakeupId {
        let id = self.on_wakeup(work);
        self.effects.push(Effect::Schedule { id, due, lane: lane.into(), operation });
        id
    }

    /// Keeps `work` for a wakeup that the caller arranges.
    pub(crate) fn on_wakeup(&mut self, work: impl FnOnce(&mut Browser) + 'static) -> WakeupId {
        self.wakeups.count += 1;
        let id = WakeupId(self.wakeups.count);
        self.wakeups.pending.insert(id, Box::new(work));
        id
    }

    pub(crate) fn cancel(&mut self, id: WakeupId) {
        if self.wakeups.pending.remove(&id).is_some() {
            self.effects.push(Effect::Cancel(id));
        }
    }

    pub(crate) fn wake(&mut self, id: WakeupId) {
        if let Some(work) = self.wakeups.pending.remove(&id) {
            work(self);
        }
    }
}

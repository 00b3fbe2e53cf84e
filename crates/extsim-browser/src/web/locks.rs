//! Web Locks: one queue for each origin and name.

use super::{Notice, StorageKey};
use crate::{Browser, ContextId};
use std::collections::BTreeMap;

/// Names a request. The caller picks it, and it is unique within the caller's context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct LockId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockMode {
    Exclusive,
    Shared,
}

/// What a request does about a lock that is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    Wait,
    GiveUp,
    Steal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Granted,
    Unavailable,
    Stolen,
}

/// A lock that is held or awaited.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Lock {
    pub context: ContextId,
    pub id: LockId,
    pub name: String,
    pub mode: LockMode,
    pub is_held: bool,
}

/// In each queue the holders come first.
#[derive(Default)]
struct Queues(BTreeMap<(Option<StorageKey>, String), Vec<Lock>>);

fn can_join(ahead: &[Lock], mode: LockMode) -> bool {
    ahead.iter().all(|lock| lock.mode == LockMode::Shared && mode == LockMode::Shared)
}

impl Browser {
    pub fn request_lock(&mut self, from: ContextId, id: LockId, name: String, mode: LockMode, patience: Patience) {
        let mut lock = Lock { context: from, id, name: name.clone(), mode, is_held: true };
        let key = (self.storage_key(from.owner), name);
        let queue = self.state::<Queues>().0.entry(key).or_default();
        if patience == Patience::Steal {
            let holders = queue.partition_point(|lock| lock.is_held);
            for robbed in queue.splice(..holders, [lock]).collect::<Vec<_>>() {
                self.send_notice(robbed.context, Notice::Lock(robbed.id, Verdict::Stolen));
            }
        } else if can_join(queue, mode) {
            queue.push(lock);
        } else if patience == Patience::GiveUp {
            return self.send_notice(from, Notice::Lock(id, Verdict::Unavailable));
        } else {
            lock.is_held = false;
            return queue.push(lock);
        }
        self.send_notice(from, Notice::Lock(id, Verdict::Granted));
    }

    /// Gives up a lock, or the wait for it.
    pub fn release_lock(&mut self, from: ContextId, id: LockId) {
        self.release_locks(|lock| lock.context == from && lock.id == id);
    }

    pub(super) fn release_locks(&mut self, is_released: impl Fn(&Lock) -> bool) {
        let mut granted = Vec::new();
        self.state::<Queues>().0.retain(|_, queue| {
            queue.retain(|lock| !is_released(lock));
            let mut next = queue.partition_point(|lock| lock.is_held);
            while next < queue.len() && can_join(&queue[..next], queue[next].mode) {
                queue[next].is_held = true;
                granted.push((queue[next].context, queue[next].id));
                next += 1;
            }
            !queue.is_empty()
        });
        for (context, id) in granted {
            self.send_notice(context, Notice::Lock(id, Verdict::Granted));
        }
    }

    /// All that the caller's origin holds or awaits.
    pub fn query_locks(&mut self, from: ContextId) -> Vec<Lock> {
        let origin = self.storage_key(from.owner);
        let queues = self.state::<Queues>().0.iter().filter(|((key, _), _)| *key == origin);
        queues.flat_map(|(_, queue)| queue.clone()).collect()
    }
}

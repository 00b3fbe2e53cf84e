//! Lets another thread see which script each thread is running, so that it can name one that nothing can interrupt.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

/// One stretch of running code. Two that are equal are the same stretch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beat {
    pub url: Arc<str>,
    number: u64,
}

#[derive(Default)]
struct Slot {
    running: Option<Beat>,
    count: u64,
}

static IS_WATCHED: AtomicBool = AtomicBool::new(false);
static SLOTS: Mutex<Vec<Weak<Mutex<Slot>>>> = Mutex::new(Vec::new());

thread_local!(static SLOT: Arc<Mutex<Slot>> = {
    let slot = Arc::default();
    locked(&SLOTS).push(Arc::downgrade(&slot));
    slot
});

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Does `work` for the worker or the document at `url`.
pub fn during<T>(url: &Arc<str>, work: impl FnOnce() -> T) -> T {
    if !IS_WATCHED.load(Relaxed) {
        return work();
    }
    let outer = SLOT.with(|slot| {
        let slot = &mut *locked(slot);
        slot.count += 1;
        slot.running.replace(Beat { url: url.clone(), number: slot.count })
    });
    let outcome = work();
    SLOT.with(|slot| locked(slot).running = outer);
    outcome
}

/// What each thread is running. Nothing is recorded before the first call.
pub fn take() -> Vec<Beat> {
    IS_WATCHED.store(true, Relaxed);
    locked(&SLOTS).iter().filter_map(|slot| locked(&*slot.upgrade()?).running.clone()).collect()
}

//! What a document's `load` event waits for.

use super::{Page, WeakPage};
use std::cell::Cell;

#[derive(Default)]
pub(super) struct LoadDelays {
    count: Cell<usize>,
    is_awaited: Cell<bool>,
}

/// Holds back a page's `load` event until it is dropped. It does not keep the page alive.
#[must_use = "the delay ends when this is dropped"]
pub struct LoadDelay(WeakPage);

impl Page {
    /// For a script, a style sheet, an image or a frame that has begun to load. It has no effect once `load` has fired.
    pub fn delay_load(&self) -> LoadDelay {
        self.0.load_delays.count.update(|count| count + 1);
        LoadDelay(self.downgrade())
    }

    /// Whether `load` must wait. If so, the end of the last delay calls
    /// [`Embedder::resume_loading`](super::Embedder::resume_loading).
    pub fn wait_for_load_delays(&self) -> bool {
        let delays = &self.0.load_delays;
        delays.is_awaited.set(delays.count.get() > 0);
        delays.is_awaited.get()
    }
}

impl Drop for LoadDelay {
    fn drop(&mut self) {
        let Some(page) = self.0.upgrade() else { return };
        let delays = &page.0.load_delays;
        delays.count.update(|count| count - 1);
        if delays.count.get() == 0
            && delays.is_awaited.take()
            && let Some(embedder) = page.embedder()
        {
            embedder.resume_loading();
        }
    }
}

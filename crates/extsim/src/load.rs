//! Limits on a whole browser, for what many tasks pile up though each stays within its own.

use crate::{Event, Limits};
use std::cell::Cell;

const MAX_OUTPUT_BYTES: usize = 256 << 20;
/// What an entry's time, context and punctuation take, roughly.
const ENTRY_BYTES: usize = 64;
/// Room for the browser itself, and for the code and the tables that a process keeps.
const BASE_BYTES: usize = 256 << 20;

#[derive(Default)]
pub struct Load {
    output: Cell<usize>,
    memory: Cell<isize>,
}

impl Load {
    /// Counts an event towards the output, and says whether there is room for it.
    pub fn admits(&self, event: &Event) -> bool {
        let text = match event {
            Event::Console { text, .. } | Event::Warning { message: text } | Event::Dialog { message: text, .. } => {
                text
            }
            Event::Error(failure) | Event::PageError(failure) => &failure.message,
            _ => return true,
        };
        self.output.update(|bytes| bytes.saturating_add(ENTRY_BYTES + text.len()));
        self.output.get() <= MAX_OUTPUT_BYTES
    }

    /// Counts what `work` allocates and frees towards the browser's memory.
    pub fn measure<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = extsim_realm::thread_bytes();
        let outcome = work();
        self.memory.update(|bytes| bytes.saturating_add(extsim_realm::thread_bytes().wrapping_sub(before)));
        outcome
    }

    /// Names the limit that has been passed, if any.
    pub fn excess(&self, limits: &Limits) -> Option<String> {
        let most = limits.memory.saturating_mul(2).saturating_add(BASE_BYTES);
        if usize::try_from(self.memory.get()).is_ok_and(|bytes| bytes > most) {
            return Some(format!("Memory limit exceeded: the browser and its pages held more than {most} bytes"));
        }
        let is_full = self.output.get() > MAX_OUTPUT_BYTES;
        is_full.then(|| format!("Output limit exceeded: more than {MAX_OUTPUT_BYTES} bytes of messages were logged"))
    }
}

//! The progress bar, and Ctrl-C.

use anyhow::{Context, Result};
use extsim::shake::Watcher;
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::SIGINT;
use signal_hook::flag;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

pub struct Progress {
    /// Draws only if standard error is a terminal.
    bar: ProgressBar,
    failed: AtomicU64,
    is_interrupted: Arc<AtomicBool>,
}

impl Progress {
    /// From now on the first Ctrl-C ends the search, and the second the process.
    pub fn start(runs: u64) -> Result<Progress> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        flag::register_conditional_default(SIGINT, is_interrupted.clone())
            .and_then(|_| flag::register(SIGINT, is_interrupted.clone()))
            .context("cannot listen for Ctrl-C")?;
        let style = ProgressStyle::with_template("{bar:30} {pos}/{len} runs, {eta} left{msg}")?;
        Ok(Progress { bar: ProgressBar::new(runs).with_style(style), failed: AtomicU64::new(0), is_interrupted })
    }

    /// Clears the bar, and returns whether Ctrl-C was pressed.
    pub fn finish(self) -> bool {
        self.bar.finish_and_clear();
        self.is_interrupted()
    }
}

impl Watcher for Progress {
    fn run_ended(&self, has_failed: bool) {
        if has_failed {
            self.bar.set_message(format!(", {} failed", self.failed.fetch_add(1, Relaxed) + 1));
        }
        self.bar.inc(1);
    }

    fn shrinking(&self, causes: usize) {
        self.bar.set_message(format!(", shrinking {}", crate::report::count(causes as u64, "failure")));
    }

    fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Relaxed)
    }
}

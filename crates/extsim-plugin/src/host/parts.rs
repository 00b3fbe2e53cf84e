//! Where the host's parts hear of an ending, and report what they hold.

use super::activation::ACTIVATIONS;
use super::{Host, OPERATIONS};
use crate::data::Value;
use crate::model::{Context, Id};
use crate::{Code, object};

/// The fields of `inspect()` that the parts fill in.
#[derive(Default)]
pub struct Counts {
    pub provider_operations: usize,
    pub pending_jobs: usize,
    pub binary_operations: usize,
    pub pending_checkpoints: usize,
    pub retained_jobs: usize,
    pub resolve_tokens: usize,
    pub semantic_entries: usize,
}

impl Host {
    /// A registration has ended, alone or with its plugin. The operations that it owned have been aborted.
    pub(super) fn on_unregistered(&mut self, registration: Id, cx: &mut Context) {
        self.language.unregister(cx, registration, self.disposed);
        self.commands.retain(|command| command.registration != registration);
        self.jobs.command_removed(registration, cx);
    }

    /// Every plugin has been deactivated.
    pub(super) fn on_disposed(&mut self, cx: &mut Context) {
        cx.abort_where(&Code::Disposed.error("the host was disposed"), |_| true);
    }

    fn counts(&mut self, cx: &mut Context) -> Counts {
        let mut counts = self.language.counts(cx);
        self.count_jobs(&mut counts, cx);
        counts
    }

    /// A line for each thing that is still open, which says who opened it.
    pub(super) fn describe_open_work(&self, cx: &Context) -> Vec<String> {
        let plugins = self.plugins.iter().map(|plugin| format!("plugin {:?} has not been deactivated", plugin.id()));
        let registrations = self.registrations.iter().map(|it| format!("{} is still registered", it.label));
        plugins.chain(registrations).chain(cx.describe_operations()).chain(self.jobs.describe_checkpoints()).collect()
    }

    pub(super) fn inspect(&mut self, cx: &mut Context) -> Value {
        let counts = self.counts(cx);
        object! {
            "disposed": self.disposed,
            "plugins": self.plugins.len(),
            "commands": self.commands.len(),
            "registrations": self.registrations.len(),
            "pendingActivations": cx.pending(ACTIVATIONS),
            "pendingOperations": cx.pending(OPERATIONS),
            "providerOperations": counts.provider_operations,
            "pendingJobs": counts.pending_jobs,
            "binaryOperations": counts.binary_operations,
            "pendingCheckpoints": counts.pending_checkpoints,
            "retainedJobs": counts.retained_jobs,
            "resolveTokens": counts.resolve_tokens,
            "semanticEntries": counts.semantic_entries,
            "timers": cx.timer_count(),
        }
    }
}

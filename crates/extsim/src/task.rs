//! What the scheduler runs.

use extsim_browser::protocol::{Downstream, Upstream};
use extsim_browser::{ContextId, Owner, WakeupId};
use extsim_web::{Errand, GuestTask};

pub enum Task {
    ToBrowser {
        from: ContextId,
        message: Upstream,
    },
    ToContext {
        to: ContextId,
        message: Downstream,
    },
    /// What a web API has asked of the browser.
    Errand {
        from: ContextId,
        operation: &'static str,
        errand: Errand,
    },
    Wake(WakeupId),
    /// Work that a context queued for itself, such as a timer.
    Guest {
        context: ContextId,
        task: GuestTask,
    },
    /// Work for a document that needs none of its worlds to exist.
    Page {
        owner: Owner,
        work: Box<dyn FnOnce()>,
    },
    /// The next step in loading a document.
    Load(Owner),
}

impl Task {
    /// Whose it is and what it does, for a message.
    pub fn origin(&self) -> (Option<Owner>, &'static str) {
        match self {
            Task::ToBrowser { from, message } => (Some(from.owner), message.operation()),
            Task::Errand { from, operation, .. } => (Some(from.owner), *operation),
            Task::ToContext { to, message } => (Some(to.owner), message.operation()),
            Task::Guest { context, .. } => (Some(context.owner), "one of its own, such as a timer"),
            Task::Page { owner, .. } => (Some(*owner), "one of its window"),
            Task::Load(owner) => (Some(*owner), "a page load"),
            Task::Wake(_) => (None, "one of the browser"),
        }
    }

    /// Whose code it would run, if it is more than opening or closing a document.
    pub fn runs_code_of(&self) -> Option<Owner> {
        match self {
            Task::ToContext { message: Downstream::OpenDocument(_) | Downstream::Close, .. } => None,
            Task::ToContext { to: context, .. } | Task::Guest { context, .. } => Some(context.owner),
            Task::Page { owner, .. } | Task::Load(owner) => Some(*owner),
            Task::ToBrowser { .. } | Task::Errand { .. } | Task::Wake(_) => None,
        }
    }
}

//! User gestures, which some calls need.
//!
//! A context knows whether it has one. When that matters for a message, a marker goes ahead of it on the same lane, in
//! either direction.

use crate::channel::{Purpose, Request};
use crate::protocol::{Downstream, Upstream};
use crate::{Browser, ContextId};

/// The functions that ask [`Browser::has_gesture`].
const FUNCTIONS: &[&str] = &["permissions.request", "sidePanel.open"];

impl Upstream {
    /// Whether the browser must know if its sender has a gesture.
    pub fn heeds_gesture(&self) -> bool {
        match self {
            Upstream::Call { name, .. } => FUNCTIONS.contains(name),
            Upstream::Channel(_, request) => {
                matches!(request, Request::Open(_, Purpose::Message(_)) | Request::Post(_))
            }
            _ => false,
        }
    }
}

/// For each context whose marker has arrived, whether the message that it marks has too.
#[derive(Default)]
pub(crate) struct Gestures(std::collections::BTreeMap<ContextId, bool>);

impl Gestures {
    pub fn note(&mut self, from: ContextId, message: &Upstream) {
        if let Upstream::Gesture = message {
            self.0.insert(from, false);
        } else if self.0.remove(&from) == Some(false) {
            self.0.insert(from, true);
        }
    }
}

impl Browser {
    /// Whether the message that is being handled came with a gesture.
    pub(crate) fn has_gesture(&self, sender: ContextId) -> bool {
        self.gestures.0.contains_key(&sender)
    }

    /// Gives a gesture to the code that the next message to this context runs.
    pub(crate) fn pass_gesture(&mut self, to: ContextId) {
        if self.is_open(to.owner) && !self.worker.is_embedder() {
            self.send(to, Downstream::Gesture);
        }
    }
}

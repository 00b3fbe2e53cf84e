//! `chrome.idle`. The simulated user is either there or has been away for long, so no interval changes an answer.

use super::{Answer, Handler, Namespace};
use crate::{Browser, IdleState};
use serde_json::json;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("idle.queryState", Handler::Async(|browser, _| Ok(json!(browser.idle_state()).into()))),
        ("idle.setDetectionInterval", Handler::Async(|_, _| Ok(Answer::NOTHING))),
    ],
    events: &["idle.onStateChanged"],
    observe: None,
};

impl Browser {
    pub(crate) fn idle_state(&self) -> IdleState {
        self.peek().copied().unwrap_or_default()
    }

    pub(crate) fn set_idle_state(&mut self, state: IdleState) {
        if std::mem::replace(self.state(), state) != state {
            self.emit("idle.onStateChanged", vec![json!(state)]);
        }
    }
}

//! `chrome.power`. The simulated machine never sleeps, so a request to stay awake changes nothing.

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::Browser;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("power.releaseKeepAwake", Handler::Async(acknowledge)),
        ("power.requestKeepAwake", Handler::Async(acknowledge)),
    ],
    events: &[],
    observe: None,
};

fn acknowledge(_: &mut Browser, _: &Call) -> Reply {
    Ok(Answer::NOTHING)
}

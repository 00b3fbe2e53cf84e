//! `chrome.idle` and `chrome.power`. The simulated user never leaves and the machine never sleeps, so a detection
//! interval or a request to stay awake changes nothing.

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::Browser;
use serde_json::json;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("idle.queryState", Handler::Async(|_, _| Ok(json!("active").into()))),
        ("idle.setDetectionInterval", Handler::Async(acknowledge)),
        ("power.releaseKeepAwake", Handler::Async(acknowledge)),
        ("power.requestKeepAwake", Handler::Async(acknowledge)),
    ],
    events: &[],
    observe: None,
};

fn acknowledge(_: &mut Browser, _: &Call) -> Reply {
    Ok(Answer::NOTHING)
}

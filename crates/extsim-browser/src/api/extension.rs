//! `chrome.extension`, with the settings that Chromium gives an unpacked extension.

use super::{Answer, Handler, Namespace};
use serde_json::Value;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("extension.isAllowedFileSchemeAccess", Handler::Async(|_, _| Ok(Value::Bool(true).into()))),
        ("extension.isAllowedIncognitoAccess", Handler::Async(|_, _| Ok(Value::Bool(false).into()))),
        // The data would only go to an update server.
        ("extension.setUpdateUrlData", Handler::Async(|_, _| Ok(Answer::NOTHING))),
    ],
    events: &[],
    observe: None,
};

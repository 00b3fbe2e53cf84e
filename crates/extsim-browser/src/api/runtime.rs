//! `chrome.runtime`, apart from messages and ports.

use super::{Call, Change, Handler, Namespace, Reply};
use crate::Browser;
use crate::protocol::ApiError;
use serde_json::{Value, json};

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("runtime.getManifest", Handler::Sync(get_manifest)),
        ("runtime.getPlatformInfo", Handler::Async(get_platform_info)),
        ("runtime.getURL", Handler::Sync(get_url)),
    ],
    events: &["runtime.onInstalled"],
    observe: Some(observe),
};

fn observe(browser: &mut Browser, change: &Change) {
    if let Change::WorkerRegistered = change {
        browser.emit("runtime.onInstalled", vec![json!({ "reason": "install" })]);
    }
}

fn get_manifest(browser: &Browser, _: &Call) -> Result<Option<Value>, ApiError> {
    Ok(Some(browser.extension.manifest().json.clone()))
}

/// The simulated machine is the same everywhere, so that runs are too.
fn get_platform_info(_: &mut Browser, _: &Call) -> Reply {
    Ok(json!({ "arch": "x86-64", "nacl_arch": "x86-64", "os": "linux" }).into())
}

fn get_url(browser: &Browser, call: &Call) -> Result<Option<Value>, ApiError> {
    let path: &str = call.parse(0)?;
    let path = path.strip_prefix('/').unwrap_or(path);
    Ok(Some(format!("chrome-extension://{}/{path}", browser.extension.id()).into()))
}

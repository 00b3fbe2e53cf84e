//! `chrome.runtime`, apart from messages and ports.

mod lifecycle;
mod options_page;

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::protocol::ApiError;
use crate::{Browser, ContextKind};
use extsim_kernel::Time;
use serde_json::{Value, json};
use std::time::Duration;
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("runtime.getContexts", Handler::Async(get_contexts)),
        ("runtime.getManifest", Handler::Sync(get_manifest)),
        ("runtime.getPlatformInfo", Handler::Async(get_platform_info)),
        ("runtime.getURL", Handler::Sync(get_url)),
        ("runtime.getVersion", Handler::Sync(|browser, _| Ok(Some(browser.extension.manifest().version[..].into())))),
        ("runtime.openOptionsPage", Handler::Async(|browser, _| options_page::open(browser))),
        ("runtime.reload", Handler::Async(lifecycle::reload)),
        ("runtime.requestUpdateCheck", Handler::Async(request_update_check)),
        ("runtime.restart", Handler::Async(|_, _| Err("Function available only for ChromeOS kiosk mode.".into()))),
        ("runtime.restartAfterDelay", Handler::Async(|_, _| Err("API available only for ChromeOS kiosk mode.".into()))),
        ("runtime.setUninstallURL", Handler::Async(set_uninstall_url)),
    ],
    // Only `onEnabled`, `onInstalled` and `onStartup` have a cause in a run: an update is applied at once, no native
    // host is installed, and Chromium never tells a service worker that it is being suspended.
    events: &[
        "runtime.onBrowserUpdateAvailable",
        "runtime.onConnectNative",
        "runtime.onEnabled",
        "runtime.onInstalled",
        "runtime.onRestartRequired",
        "runtime.onStartup",
        "runtime.onSuspend",
        "runtime.onSuspendCanceled",
        "runtime.onUpdateAvailable",
    ],
    observe: Some(lifecycle::observe),
};

/// How long Chromium refuses further update checks after one that found nothing.
const UPDATE_CHECK_INTERVAL: Duration = Duration::from_secs(5 * 60 * 60);

#[derive(Default)]
struct LastUpdateCheck(Option<Time>);

fn get_contexts(browser: &mut Browser, call: &Call) -> Reply {
    let own = browser.contexts(call.arg(0)).into_iter().filter(|it| it.kind != ContextKind::ContentScript);
    Ok(own.map(|context| browser.context_json(&context)).collect::<Value>().into())
}

/// The store adds an `update_url`, by which extensions tell that they are not in development.
fn get_manifest(browser: &Browser, _: &Call) -> Result<Option<Value>, ApiError> {
    let mut manifest = browser.extension.manifest().json.clone();
    if browser.settings.is_packed && manifest["update_url"].is_null() {
        manifest["update_url"] = "https://clients2.google.com/service/update2/crx".into();
    }
    Ok(Some(manifest))
}

/// The simulated machine is the same everywhere, so that runs are too.
fn get_platform_info(_: &mut Browser, _: &Call) -> Reply {
    Ok(json!({ "arch": "x86-64", "nacl_arch": "x86-64", "os": "linux" }).into())
}

fn get_url(browser: &Browser, call: &Call) -> Result<Option<Value>, ApiError> {
    let path: &str = call.parse(0)?;
    let text = format!("{}/{}", browser.extension.origin(), path.strip_prefix('/').unwrap_or(path));
    Ok(Some(Url::parse(&text).map_or(text, String::from).into()))
}

fn request_update_check(browser: &mut Browser, _: &Call) -> Reply {
    let now = browser.now;
    let LastUpdateCheck(last) = browser.state();
    let is_throttled = last.is_some_and(|last| now < last + UPDATE_CHECK_INTERVAL);
    if !is_throttled {
        *last = Some(now);
    }
    Ok(json!({ "status": if is_throttled { "throttled" } else { "no_update" }, "version": "" }).into())
}

/// Nothing uninstalls the extension, so the URL is only checked.
fn set_uninstall_url(_: &mut Browser, call: &Call) -> Reply {
    let url: &str = call.parse(0)?;
    if url.is_empty() || Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) {
        Ok(Answer::NOTHING)
    } else {
        Err(format!("Invalid URL: \"{url}\".").into())
    }
}

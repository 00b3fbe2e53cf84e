//! What `chrome.runtime` tells of the extension's comings and goings, and `runtime.reload`.

use crate::Browser;
use crate::api::{Answer, Call, Change, Interruption, Reply};
use crate::protocol::ApiError;
use extsim_kernel::{Event, Time};
use serde_json::{Value, json};
use std::time::Duration;

/// The events that wait for a new worker's script to add its listeners.
#[derive(Default)]
struct Owed(Vec<(&'static str, Vec<Value>)>);

/// When the extension last reloaded itself, and how many quick reloads led up to that.
#[derive(Default)]
struct Reloads(Option<(Time, u32)>);

pub(super) fn observe(browser: &mut Browser, change: &Change) {
    let event = match change {
        Change::Installed => Some(("runtime.onInstalled", vec![json!({ "reason": "install" })])),
        Change::Reloaded(Interruption::Update) => {
            let details = json!({ "previousVersion": browser.lifecycle.previous_version, "reason": "update" });
            Some(("runtime.onInstalled", vec![details]))
        }
        Change::Reloaded(Interruption::Restart) => Some(("runtime.onStartup", Vec::new())),
        Change::Enabled => Some(("runtime.onEnabled", Vec::new())),
        Change::WorkerRegistered => None,
        _ => return,
    };
    let listeners_are_known = event.is_none() || !browser.is_worker_registering();
    let Owed(owed) = browser.state();
    // An update that overtakes the installation's event does not take its place, or first-run code would never run.
    owed.extend(event.filter(|(name, _)| owed.iter().all(|(other, _)| other != name)));
    if listeners_are_known {
        std::mem::take(owed).into_iter().for_each(|(name, args)| browser.emit(name, args));
    }
}

/// Chromium reads an unpacked extension again, which counts as an update. It ends one that reloads too often.
pub(super) fn reload(browser: &mut Browser, call: &Call) -> Reply {
    if browser.worker.is_embedder() {
        return Err(ApiError::Unsupported(format!("chrome.{}", call.name)));
    }
    let (now, is_packed) = (browser.now, browser.settings.is_packed);
    let (quick, most) = if is_packed { (Duration::from_secs(10), 5) } else { (Duration::from_secs(1), 30) };
    let Reloads(last) = browser.state();
    let count = last.filter(|(time, _)| now <= *time + quick).map_or(0, |(_, count)| count + 1);
    *last = Some((now, count));
    if count >= most {
        browser.unload(Interruption::Disable);
        let message = "The extension reloaded itself too frequently, so it was turned off.".into();
        browser.log("browser", Event::Warning { message });
    } else if is_packed {
        browser.unload(Interruption::Disable);
        browser.load_again(Interruption::Disable);
    } else {
        browser.update_to(browser.extension.clone());
    }
    Ok(Answer::NOTHING)
}

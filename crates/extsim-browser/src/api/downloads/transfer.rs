//! A download's steps: the response arrives, the file gets its name, and the body is written.

use super::{Download, Downloads, Id, Item, State, by_id, change, names};
use crate::api::{Answer, Call, PendingReply, Reply};
use crate::net::{NetError, Outcome, Request, Response, type_of_file};
use crate::{Browser, Due};
use std::time::Duration;

pub const ON_DETERMINING_FILENAME: &str = "downloads.onDeterminingFilename";
/// What the bindings call for a listener's `suggest`, with the download's ID and the suggestion.
pub const DETERMINE_FILENAME: &str = "downloadsInternal.determineFilename";

/// The time that the disk takes for each step. Code that listens only once it has the ID relies on there being some.
const STEP_TIME: Duration = Duration::from_millis(5);
const SUGGESTION_TIMEOUT: Duration = Duration::from_secs(15);

/// Who asked for a download.
pub(super) enum Starter {
    Extension { reply: PendingReply, path: Option<String>, overwrites: bool },
    Link { name: String, referrer: String },
}

pub(super) fn start(browser: &mut Browser, request: Request, Outcome { result, delay }: Outcome, starter: Starter) {
    let started = browser.date();
    browser.later(Due::At(browser.now + delay), "downloads", "response", move |browser| {
        browser.log("browser", request.clone().ended(&result));
        let (response, outcome) = (result.as_ref().ok(), outcome_of(&request, &result));
        let mime = response.and_then(Response::mime_type).unwrap_or_default();
        let final_url = response.map_or(&request.url, |response| &response.url);
        let (name, referrer) = match &starter {
            Starter::Link { name, referrer } => (name.as_str(), referrer.clone()),
            Starter::Extension { .. } => ("", String::new()),
        };
        let suggested = names::suggested(final_url, response, name, &mime);
        let declared_size = response.and_then(|it| it.headers.get("content-length")?.parse().ok()).unwrap_or(0);

        let downloads = browser.state::<Downloads>();
        downloads.made += 1;
        let id = downloads.made;
        let mut item = Item {
            danger: "safe",
            exists: true,
            file_size: declared_size,
            final_url: final_url.to_string(),
            id,
            mime,
            referrer,
            start_time: iso_date(started),
            total_bytes: declared_size,
            url: request.url.to_string(),
            ..Item::default()
        };
        browser.emit("downloads.onCreated", vec![item.json()]);
        let mut wanted = (suggested.clone(), false);
        if let Starter::Extension { reply, path, overwrites } = starter {
            item.by_extension_id = Some(browser.extension.id().into());
            item.by_extension_name = Some(browser.extension.manifest().name.clone());
            wanted = (path.map_or(wanted.0, |path| names::fitted(&path, &item.mime)), overwrites);
            browser.reply(reply, Ok(serde_json::json!(id).into()));
        }
        let download =
            Download { item, request, started, suggested, wanted, outcome, is_awaiting_name: false, next_step: None };
        browser.state::<Downloads>().by_id.insert(id, download);
        then(browser, id, STEP_TIME, "name", ask_for_name);
    });
}

fn outcome_of(request: &Request, result: &Result<Response, NetError>) -> Result<usize, &'static str> {
    Err(match result {
        Ok(response) => match response.status {
            204 | 205 | 404 => "SERVER_BAD_CONTENT",
            200..300 => return Ok(response.body.len()),
            401 | 407 => "SERVER_UNAUTHORIZED",
            403 => "SERVER_FORBIDDEN",
            416 => "SERVER_NO_RANGE",
            _ => "SERVER_FAILED",
        },
        Err(NetError::Refused(_)) if request.url.scheme() != "about" => "NETWORK_INVALID_REQUEST",
        Err(NetError::Named(name)) if name == "ERR_TIMED_OUT" => "NETWORK_TIMEOUT",
        Err(NetError::Named(name)) if name == "ERR_INTERNET_DISCONNECTED" => "NETWORK_DISCONNECTED",
        Err(_) => "NETWORK_FAILED",
    })
}

fn iso_date(date: f64) -> String {
    format!("{:.3}", jiff::Timestamp::from_millisecond(date as i64).unwrap_or(jiff::Timestamp::MAX))
}

/// Replaces the download's next step.
fn then(browser: &mut Browser, id: Id, delay: Duration, operation: &'static str, step: fn(&mut Browser, Id)) {
    stop(browser, id);
    let wakeup = browser.later(Due::At(browser.now + delay), "downloads", operation, move |browser| {
        by_id(browser, id).next_step = None;
        step(browser, id);
    });
    by_id(browser, id).next_step = Some(wakeup);
}

fn stop(browser: &mut Browser, id: Id) {
    let download = by_id(browser, id);
    download.is_awaiting_name = false;
    if let Some(wakeup) = download.next_step.take() {
        browser.cancel(wakeup);
    }
}

fn ask_for_name(browser: &mut Browser, id: Id) {
    if !browser.listeners.has_any(ON_DETERMINING_FILENAME) {
        return name(browser, id);
    }
    then(browser, id, SUGGESTION_TIMEOUT, "suggestion timeout", name);
    let download = by_id(browser, id);
    // As in Chromium, the mere presence of a listener discards what `download` asked for.
    download.wanted = (download.suggested.clone(), false);
    download.is_awaiting_name = true;
    let mut item = download.item.json();
    item["filename"] = download.wanted.0.as_str().into();
    browser.emit(ON_DETERMINING_FILENAME, vec![item]);
}

/// The first answer counts, from whichever context.
pub(super) fn determine_filename(browser: &mut Browser, call: &Call) -> Reply {
    let (id, suggestion) = (call.parse(0)?, call.arg(1));
    let waiting = browser.state::<Downloads>().by_id.get_mut(&id).filter(|download| download.is_awaiting_name);
    let Some(download) = waiting else { return Ok(Answer::NOTHING) };
    let path = suggestion["filename"].as_str().filter(|path| !path.is_empty());
    let is_safe = path.is_none_or(names::is_safe);
    if let Some(path) = path.filter(|_| is_safe) {
        download.wanted.0 = names::fitted(path, &download.item.mime);
    }
    download.wanted.1 = suggestion["conflictAction"] == "overwrite";
    name(browser, id);
    if is_safe { Ok(Answer::NOTHING) } else { Err("Invalid filename".into()) }
}

fn name(browser: &mut Browser, id: Id) {
    stop(browser, id);
    let Downloads { by_id, files, .. } = browser.state::<Downloads>();
    let Download { wanted: (path, overwrites), outcome, .. } = &by_id[&id];
    let is_reserved =
        |path: &str| by_id.values().any(|it| it.item.state == State::InProgress && it.item.filename == path);
    let path = format!("{}/{path}", names::FOLDER);
    let path = if *overwrites { path } else { names::unique(&path, |path| files.contains(path) || is_reserved(path)) };
    let outcome = *outcome;
    change(browser, id, |item| {
        if item.mime.is_empty() {
            item.mime = type_of_file(&path).into();
        }
        item.filename = path;
        receive(item, outcome);
    });
    if outcome.is_ok() {
        then(browser, id, STEP_TIME, "complete", complete);
    }
}

fn receive(item: &mut Item, outcome: Result<usize, &'static str>) {
    match outcome {
        Ok(size) => (item.bytes_received, item.file_size, item.total_bytes) = (size, size, size),
        Err(reason) => interrupt(item, reason),
    }
}

fn interrupt(item: &mut Item, reason: &'static str) {
    let may_pass = matches!(reason, "NETWORK_DISCONNECTED" | "NETWORK_FAILED" | "NETWORK_TIMEOUT" | "SERVER_FAILED");
    (item.state, item.error, item.paused) = (State::Interrupted, Some(reason), false);
    item.can_resume = may_pass && item.url.starts_with("http");
}

fn complete(browser: &mut Browser, id: Id) {
    let item = &by_id(browser, id).item;
    if item.paused {
        return;
    }
    let path = item.filename.clone();
    browser.state::<Downloads>().files.insert(path);
    let end_time = iso_date(browser.date());
    change(browser, id, |item| (item.state, item.end_time) = (State::Complete, Some(end_time)));
}

/// Goes on after a pause, or asks the server again after a failure.
pub(super) fn resume(browser: &mut Browser, id: Id) {
    let download = by_id(browser, id);
    let (has_failed, is_idle) = (download.item.state == State::Interrupted, download.next_step.is_none());
    let request = download.request.clone();
    change(browser, id, |item| {
        (item.state, item.error, item.paused, item.can_resume) = (State::InProgress, None, false, false);
    });
    if has_failed {
        let Outcome { result, delay } = browser.fetch(&request);
        by_id(browser, id).outcome = outcome_of(&request, &result);
        browser.log("browser", request.ended(&result));
        then(browser, id, delay + STEP_TIME, "response", |browser, id| {
            let outcome = by_id(browser, id).outcome;
            change(browser, id, |item| receive(item, outcome));
            if outcome.is_ok() {
                complete(browser, id);
            }
        });
    } else if is_idle {
        then(browser, id, STEP_TIME, "complete", complete);
    }
}

/// Ends a download, if it is in progress.
pub(super) fn abort(browser: &mut Browser, id: Id, reason: &'static str) {
    if by_id(browser, id).item.state == State::InProgress {
        stop(browser, id);
        change(browser, id, |item| interrupt(item, reason));
    }
}

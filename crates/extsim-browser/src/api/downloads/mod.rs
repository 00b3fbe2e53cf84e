//! `chrome.downloads`. The folder exists only in memory.

mod names;
mod query;
mod transfer;

pub use transfer::{DETERMINE_FILENAME, ON_DETERMINING_FILENAME};

use super::{Answer, Call, Change, Handler, Interruption, Namespace, Reply};
use crate::net::{Credentials, NetError, Outcome, Request, RequestKind, is_forbidden_request_header};
use crate::protocol::ApiError;
use crate::{Browser, ContextId, WakeupId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;
use transfer::Starter;
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("downloads.cancel", Handler::Async(cancel)),
        ("downloads.download", Handler::Async(download)),
        ("downloads.erase", Handler::Async(erase)),
        ("downloads.getFileIcon", Handler::Async(get_file_icon)),
        ("downloads.open", Handler::Async(open)),
        ("downloads.pause", Handler::Async(pause)),
        ("downloads.removeFile", Handler::Async(remove_file)),
        ("downloads.resume", Handler::Async(resume)),
        ("downloads.search", Handler::Async(|browser, call| Ok(json!(search(browser, call)?).into()))),
        ("downloads.setShelfEnabled", Handler::Async(|browser, call| set_ui(browser, call, "downloads.shelf"))),
        ("downloads.setUiOptions", Handler::Async(|browser, call| set_ui(browser, call, "downloads.ui"))),
        ("downloads.show", Handler::Async(|browser, call| find(browser, call).map(|_| Answer::NOTHING))),
        ("downloads.showDefaultFolder", Handler::Async(|_, _| Ok(Answer::NOTHING))),
        (DETERMINE_FILENAME, Handler::Async(transfer::determine_filename)),
    ],
    events: &["downloads.onChanged", "downloads.onCreated", ON_DETERMINING_FILENAME, "downloads.onErased"],
    observe: Some(observe),
};

type Id = i64;

const NOT_COMPLETE: &str = "Download must be complete";

#[derive(Default)]
struct Downloads {
    by_id: BTreeMap<Id, Download>,
    made: Id,
    /// The paths in the folder, which outlive their downloads.
    files: BTreeSet<String>,
}

struct Download {
    item: Item,
    request: Request,
    started: f64,
    /// The name that the server, the link or the URL gave.
    suggested: String,
    /// The path in the folder that it should get, and whether that replaces a file.
    wanted: (String, bool),
    /// The size of the body, or why there is none.
    outcome: Result<usize, &'static str>,
    is_awaiting_name: bool,
    next_step: Option<WakeupId>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum State {
    #[default]
    InProgress,
    Interrupted,
    Complete,
}

/// A `DownloadItem`.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Item {
    by_extension_id: Option<String>,
    by_extension_name: Option<String>,
    bytes_received: usize,
    can_resume: bool,
    danger: &'static str,
    end_time: Option<String>,
    error: Option<&'static str>,
    exists: bool,
    file_size: usize,
    filename: String,
    final_url: String,
    id: Id,
    incognito: bool,
    mime: String,
    paused: bool,
    referrer: String,
    start_time: String,
    state: State,
    total_bytes: usize,
    url: String,
}

impl Item {
    fn json(&self) -> Value {
        let mut json = json!(self);
        super::drop_nulls(&mut json);
        json
    }
}

fn find<'a>(browser: &'a mut Browser, call: &Call) -> Result<&'a Item, ApiError> {
    Ok(&browser.state::<Downloads>().by_id.get(&call.parse(0)?).ok_or("Invalid downloadId")?.item)
}

fn by_id(browser: &mut Browser, id: Id) -> &mut Download {
    browser.state::<Downloads>().by_id.get_mut(&id).expect("erasing a download cancels its next step")
}

/// Edits an item, and tells of what that has changed.
fn change(browser: &mut Browser, id: Id, edit: impl FnOnce(&mut Item)) {
    let item = &mut by_id(browser, id).item;
    let before = json!(item);
    edit(item);
    let mut delta = json!({});
    for (key, current) in json!(item).as_object().into_iter().flatten() {
        if *current != before[key] && key != "bytesReceived" {
            delta[key] = json!({ "current": current, "previous": before[key] });
            super::drop_nulls(&mut delta[key]);
        }
    }
    if delta != json!({}) {
        delta["id"] = json!(id);
        delta.sort_all_objects();
        browser.emit("downloads.onChanged", vec![delta]);
    }
}

fn observe(browser: &mut Browser, change: &Change) {
    if let Change::Unloaded(Interruption::Restart) = change {
        for id in browser.state::<Downloads>().by_id.keys().copied().collect::<Vec<_>>() {
            transfer::abort(browser, id, "USER_SHUTDOWN");
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    url: String,
    filename: Option<String>,
    conflict_action: Option<String>,
    method: Option<String>,
    headers: Option<Vec<Header>>,
    body: Option<String>,
}

#[derive(Deserialize)]
struct Header {
    name: String,
    value: String,
}

fn request_for(url: Url) -> Request {
    Request { credentials: Credentials::Include, ..Request::new(RequestKind::Fetch, url, None) }
}

/// The user accepts whatever a dialog proposes, so `saveAs` changes nothing.
fn download(browser: &mut Browser, call: &Call) -> Reply {
    let options: Options = call.parse(0)?;
    let mut request = request_for(Url::parse(&options.url).map_err(|_| "Invalid URL")?);
    if options.filename.as_deref().is_some_and(|path| !names::is_safe(path)) {
        return Err("Invalid filename".into());
    }
    for Header { name, value } in options.headers.into_iter().flatten() {
        let name = http::HeaderName::try_from(name).map_err(|_| "Invalid request header name")?;
        if is_forbidden_request_header(name.as_str(), &value) {
            return Err("Unsafe request header name".into());
        }
        if value.contains(['\0', '\n', '\r']) {
            return Err("Invalid request header value".into());
        }
        request.headers.append(name.as_str(), value);
    }
    request.method = options.method.unwrap_or(request.method);
    request.body = options.body.map(|body| body.into_bytes().into());
    let overwrites = options.conflict_action.as_deref() == Some("overwrite");
    let outcome = match request.url.scheme() {
        // Chromium has no loader for these on behalf of a worker.
        "chrome-extension" if call.from.is_worker() => Outcome { result: Err(NetError::FAILED), delay: Duration::ZERO },
        _ => browser.fetch(&request),
    };
    let starter = Starter::Extension { reply: browser.defer(call), path: options.filename, overwrites };
    transfer::start(browser, request, outcome, starter);
    Ok(Answer::Later)
}

fn search(browser: &mut Browser, call: &Call) -> Result<Vec<Value>, ApiError> {
    query::run(call.arg(0), browser.state::<Downloads>().by_id.values().map(|download| download.item.json()))
}

fn erase(browser: &mut Browser, call: &Call) -> Reply {
    let ids: Vec<Id> = search(browser, call)?.iter().filter_map(|item| item["id"].as_i64()).collect();
    ids.iter().for_each(|id| browser.erase_download(*id));
    Ok(json!(ids).into())
}

impl Browser {
    /// Follows a link that has the `download` attribute. A `blob:` URL is read at once, as pages revoke it right after
    /// the click. Gives false for a link to another origin, which navigates like any other.
    pub fn download_link(&mut self, from: ContextId, url: &Url, name: &str) -> bool {
        let Some(page) = from.document().and_then(|id| self.document(id)) else { return false };
        if !matches!(url.scheme(), "blob" | "data") && !page.origin.is_that_of(url) {
            return false;
        }
        let referrer = if page.url.scheme().starts_with("http") { &page.url[..url::Position::AfterQuery] } else { "" };
        let starter = Starter::Link { name: name.into(), referrer: referrer.into() };
        let request = request_for(url.clone());
        let outcome = self.fetch(&request);
        transfer::start(self, request, outcome, starter);
        true
    }

    /// Forgets the ended downloads that began at or after a date, in milliseconds since 1970. Their files stay.
    pub(crate) fn clear_downloads(&mut self, since: f64) {
        let all = self.state::<Downloads>().by_id.values();
        let ended = all.filter(|it| it.started >= since && it.item.state != State::InProgress).map(|it| it.item.id);
        for id in ended.collect::<Vec<_>>() {
            self.erase_download(id);
        }
    }

    fn erase_download(&mut self, id: Id) {
        transfer::abort(self, id, "USER_CANCELED");
        self.state::<Downloads>().by_id.remove(&id);
        self.emit("downloads.onErased", vec![json!(id)]);
    }
}

fn pause(browser: &mut Browser, call: &Call) -> Reply {
    let &Item { id, state: State::InProgress, .. } = find(browser, call)? else {
        return Err("Download must be in progress".into());
    };
    change(browser, id, |item| (item.paused, item.can_resume) = (true, true));
    Ok(Answer::NOTHING)
}

fn resume(browser: &mut Browser, call: &Call) -> Reply {
    match *find(browser, call)? {
        Item { id, can_resume: true, .. } => transfer::resume(browser, id),
        Item { state: State::Interrupted, .. } => return Err("DownloadItem.canResume must be true".into()),
        _ => {}
    }
    Ok(Answer::NOTHING)
}

fn cancel(browser: &mut Browser, call: &Call) -> Reply {
    if let Ok(&Item { id, .. }) = find(browser, call) {
        transfer::abort(browser, id, "USER_CANCELED");
    }
    Ok(Answer::NOTHING)
}

/// The ID and the path of a download whose file is there.
fn find_file(browser: &mut Browser, call: &Call) -> Result<(Id, String), ApiError> {
    match find(browser, call)? {
        item if item.state != State::Complete => Err(NOT_COMPLETE.into()),
        item if !item.exists => Err("Download file already deleted".into()),
        item => Ok((item.id, item.filename.clone())),
    }
}

fn remove_file(browser: &mut Browser, call: &Call) -> Reply {
    let (id, path) = find_file(browser, call)?;
    browser.state::<Downloads>().files.remove(&path);
    change(browser, id, |item| item.exists = false);
    Ok(Answer::NOTHING)
}

fn open(browser: &mut Browser, call: &Call) -> Reply {
    find(browser, call)?;
    Err(call.unsupported("downloadId"))
}

/// The machine has no icon theme.
fn get_file_icon(browser: &mut Browser, call: &Call) -> Reply {
    let has_name = !find(browser, call)?.filename.is_empty();
    Err(if has_name { "Icon not found" } else { "Filename not yet determined" }.into())
}

/// Nothing can observe the browser's list of downloads, so this only checks the permission.
fn set_ui(browser: &mut Browser, call: &Call, permission: &str) -> Reply {
    if !browser.grants.has_permission(permission) {
        return Err(format!("{} requires the \"{permission}\" permission", call.name).into());
    }
    Ok(Answer::NOTHING)
}

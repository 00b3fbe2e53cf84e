//! `chrome.webNavigation`. Each tab counts as one process.

mod filter;

pub(crate) use filter::passes as passes_url_filter;

use super::{Call, Change, Handler, Namespace, Reply};
use crate::documents::Document;
use crate::frames::FrameId;
use crate::navigation::{Milestone, Transition};
use crate::protocol::Subject;
use crate::{Browser, Place, TabId};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("webNavigation.getAllFrames", Handler::Async(get_all_frames)),
        ("webNavigation.getFrame", Handler::Async(get_frame)),
    ],
    events: &[
        "webNavigation.onBeforeNavigate",
        "webNavigation.onCommitted",
        "webNavigation.onCompleted",
        "webNavigation.onCreatedNavigationTarget",
        "webNavigation.onDOMContentLoaded",
        "webNavigation.onErrorOccurred",
        "webNavigation.onHistoryStateUpdated",
        "webNavigation.onReferenceFragmentUpdated",
    ],
    observe: Some(observe),
};

const NO_PROCESS: i32 = -1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Details {
    tab_id: Option<TabId>,
    frame_id: Option<i32>,
    document_id: Option<String>,
}

fn get_frame(browser: &mut Browser, call: &Call) -> Reply {
    let Details { tab_id, frame_id, document_id } = call.parse(0)?;
    let is_there = |it: &Document| {
        tab_id.is_none_or(|tab| it.tab() == Some(tab)) && frame_id.is_none_or(|frame| it.frame == frame)
    };
    let mut documents = browser.documents().filter(|document| document.tab().is_some());
    let found = match document_id {
        Some(name) => match documents.find(|document| document.is_named(&name)) {
            Some(document) if !is_there(document) => return Err("tabId and frameId mismatch.".into()),
            found => found,
        },
        None if tab_id.is_some() && frame_id.is_some() => documents.find(|document| is_there(document)),
        None => return Err("Either documentId or both tabId and frameId must be specified.".into()),
    };
    Ok(found.map_or(Value::Null, |document| sorted(describe(browser, document))).into())
}

fn get_all_frames(browser: &mut Browser, call: &Call) -> Reply {
    let Details { tab_id, .. } = call.parse(0)?;
    let Some(tab) = tab_id.filter(|tab| browser.tab(*tab).is_ok()) else { return Ok(Value::Null.into()) };
    let entry = |document: &Document| {
        let mut json = describe(browser, document);
        (json["frameId"], json["processId"]) = (document.frame.into(), tab.0.into());
        sorted(json)
    };
    Ok(browser.documents_in(tab).into_iter().map(entry).collect::<Value>().into())
}

fn describe(browser: &Browser, document: &Document) -> Value {
    let mut json = position(document.parent_frame, document.parent.and_then(|id| browser.document(id)));
    (json["documentId"], json["url"]) = (document.name.as_str().into(), document.url.as_str().into());
    json["errorOccurred"] = document.is_error_page.into();
    json
}

fn position(parent_frame: Option<i32>, parent: Option<&Document>) -> Value {
    let mut json = json!({
        "documentLifecycle": "active",
        "frameType": if parent_frame.is_some() { "sub_frame" } else { "outermost_frame" },
        "parentFrameId": parent_frame.unwrap_or(-1),
    });
    if let Some(parent) = parent {
        json["parentDocumentId"] = parent.name.as_str().into();
    }
    json
}

fn sorted(mut json: Value) -> Value {
    json.sort_all_objects();
    json
}

fn observe(browser: &mut Browser, change: &Change) {
    match change {
        Change::NavigationStarted { frame, url } => {
            report(browser, "webNavigation.onBeforeNavigate", *frame, url, json!({ "processId": NO_PROCESS }));
        }
        Change::NavigationAborted { frame, url } => {
            let mut details = json!({ "error": "net::ERR_ABORTED", "processId": NO_PROCESS });
            if let Some(document) = browser.shown_in(*frame) {
                details["documentId"] = document.name.as_str().into();
            }
            report(browser, "webNavigation.onErrorOccurred", *frame, url, details);
        }
        Change::Navigation { document, milestone } => {
            let Some(document) = browser.document(*document) else { return };
            let how = |it: &Transition| json!({ "transitionQualifiers": it.qualifiers, "transitionType": it.kind });
            let (name, mut details) = match milestone {
                Milestone::Failed(error) => {
                    ("webNavigation.onErrorOccurred", json!({ "error": error, "processId": NO_PROCESS }))
                }
                _ if document.is_error_page => return,
                Milestone::Committed(it) => ("webNavigation.onCommitted", how(it)),
                Milestone::Parsed => ("webNavigation.onDOMContentLoaded", json!({})),
                Milestone::Loaded => ("webNavigation.onCompleted", json!({})),
                Milestone::FragmentUpdated(it) => ("webNavigation.onReferenceFragmentUpdated", how(it)),
                Milestone::StateUpdated(it) => ("webNavigation.onHistoryStateUpdated", how(it)),
            };
            details["documentId"] = document.name.as_str().into();
            report(browser, name, document.frame_id(), &document.url.clone(), details);
        }
        Change::WindowOpened { source, frame, url } => {
            let (Place::Tab(from), Place::Tab(tab)) = (source.place, frame.place) else { return };
            let details =
                json!({ "sourceFrameId": source.number, "sourceProcessId": from, "sourceTabId": from, "tabId": tab });
            send(browser, "webNavigation.onCreatedNavigationTarget", url, details);
        }
        _ => {}
    }
}

/// Only the frames of tabs are reported.
fn report(browser: &mut Browser, name: &'static str, frame: FrameId, url: &Url, own: Value) {
    let Place::Tab(tab) = frame.place else { return };
    let parent = browser.parent_of(frame);
    let mut details = position(parent.map(|it| it.frame), parent);
    (details["frameId"], details["tabId"], details["processId"]) = (frame.number.into(), tab.0.into(), tab.0.into());
    for (key, value) in own.as_object().into_iter().flatten() {
        details[key] = value.clone();
    }
    send(browser, name, url, details);
}

fn send(browser: &mut Browser, name: &'static str, url: &Url, mut details: Value) {
    (details["timeStamp"], details["url"]) = (browser.date().into(), url.as_str().into());
    browser.emit_to(name, vec![sorted(details)], Subject { url: Some(url.clone()), ..Subject::default() }, |_| true);
}

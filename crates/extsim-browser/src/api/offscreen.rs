//! `chrome.offscreen`: the one document that an extension may keep outside any tab.

use super::{Answer, Call, Change, Handler, Namespace, PendingReply, Reply};
use crate::documents::{Content, Place};
use crate::frames::{Frame, FrameId};
use crate::navigation::{Load, Step};
use crate::protocol::ApiError;
use crate::{Browser, Context, ContextKind, Due, MAX_LOAD_TIME, WakeupId};
use serde_json::Value;
use std::time::Duration;
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("offscreen.closeDocument", Handler::Async(close_document)),
        ("offscreen.createDocument", Handler::Async(create_document)),
        ("offscreen.hasDocument", Handler::Async(has_document)),
    ],
    events: &[],
    observe: Some(observe),
};

/// Why `offscreen.createDocument` refuses a second document.
pub const OFFSCREEN_DOCUMENT_EXISTS: &str = "Only a single offscreen document may be created.";
/// Why `offscreen.closeDocument` fails.
pub const NO_OFFSCREEN_DOCUMENT: &str = "No current offscreen document.";
const FRAME: FrameId = FrameId::top(Place::Offscreen);
const CLOSED_EARLY: &str = "Offscreen document closed before fully loading.";
const LOAD_FAILED: &str = "Page failed to load.";
const TESTING_ONLY: &str =
    "The `TESTING` reason is only available with the --offscreen-document-testing commandline switch applied.";

/// How long a document whose only reason is `AUDIO_PLAYBACK` may stay silent. No simulated document makes a sound.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Default)]
struct Offscreen {
    /// From `createDocument` until the document has loaded.
    creation: Option<PendingReply>,
    wakeups: Vec<WakeupId>,
}

impl Browser {
    /// The context of the offscreen document, once that has begun to load.
    pub fn offscreen_context(&self) -> Option<&Context> {
        self.open_contexts().find(|context| context.kind == ContextKind::Offscreen)
    }

    fn has_offscreen(&self) -> bool {
        self.offscreen_context().is_some() || self.peek::<Offscreen>().is_some_and(|it| it.creation.is_some())
    }

    fn finish_offscreen_creation(&mut self, reply: Reply) {
        if let Some(creation) = self.state::<Offscreen>().creation.take() {
            self.reply(creation, reply);
        }
    }

    fn close_offscreen(&mut self, error_if_loading: &str) {
        for wakeup in std::mem::take(&mut self.state::<Offscreen>().wakeups) {
            self.cancel(wakeup);
        }
        self.finish_offscreen_creation(Err(error_if_loading.into()));
        self.remove_frame(FRAME);
        if let Some(document) = self.offscreen_context().and_then(|context| context.document) {
            self.close_document(document);
        }
    }

    fn load_offscreen(&mut self, url: Url) {
        let load = Load::by_browser(url, Step::Push);
        let arrival = self.load_offscreen_page(&load);
        if matches!(arrival.content, Content::ErrorPage(_)) {
            return self.close_offscreen(LOAD_FAILED);
        }
        self.frames.by_id.insert(FRAME, Frame::default());
        self.commit(FRAME, &load, arrival);
    }

    /// The URL of the document that `parameters` ask for, if it may be created now. `is_busy` says that an embedder
    /// has begun a change of its own.
    pub fn admit_offscreen(&self, parameters: &Value, is_busy: bool) -> Result<Url, ApiError> {
        let url = self.extension.url("").join(parameters["url"].as_str().unwrap_or_default());
        let url = url.ok().filter(|url| self.is_extension_url(url)).ok_or("Invalid URL.")?;
        if is_busy || self.has_offscreen() {
            return Err(OFFSCREEN_DOCUMENT_EXISTS.into());
        }
        if reasons(parameters).next().is_none() {
            return Err("A `reason` must be provided.".into());
        }
        let allows_testing = self.settings.has_test_api || !self.settings.policy.checks_access;
        if !allows_testing && reasons(parameters).any(|reason| reason == "TESTING") {
            return Err(TESTING_ONLY.into());
        }
        Ok(url)
    }
}

fn reasons(parameters: &Value) -> impl Iterator<Item = &Value> {
    parameters["reasons"].as_array().into_iter().flatten()
}

fn create_document(browser: &mut Browser, call: &Call) -> Reply {
    let url = browser.admit_offscreen(call.arg(0), false)?;
    let load = browser.later(Due::Within(MAX_LOAD_TIME), "offscreen load", "commit", |it| it.load_offscreen(url));
    let mut wakeups = vec![load];
    if reasons(call.arg(0)).all(|reason| reason == "AUDIO_PLAYBACK") {
        let due = Due::At(browser.now + SILENCE_TIMEOUT);
        wakeups.push(browser.later(due, "offscreen", "silence timeout", |it| it.close_offscreen(CLOSED_EARLY)));
    }
    *browser.state() = Offscreen { creation: Some(browser.defer(call)), wakeups };
    Ok(Answer::Later)
}

fn close_document(browser: &mut Browser, _: &Call) -> Reply {
    if !browser.has_offscreen() {
        return Err(NO_OFFSCREEN_DOCUMENT.into());
    }
    browser.close_offscreen(CLOSED_EARLY);
    Ok(Answer::NOTHING)
}

fn has_document(browser: &mut Browser, _: &Call) -> Reply {
    Ok(Value::from(browser.has_offscreen()).into())
}

fn observe(browser: &mut Browser, change: &Change) {
    match *change {
        Change::OffscreenLoaded => browser.finish_offscreen_creation(Ok(Answer::NOTHING)),
        Change::OffscreenLost => browser.close_offscreen(CLOSED_EARLY),
        _ => {}
    }
}

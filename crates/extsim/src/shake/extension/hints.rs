//! One line of advice for a known kind of failure, judged by its message and by its shortest story.

use super::UserStep;
use crate::intercept::FETCH;
use crate::shake::Story;
use crate::{Decision, Entry, Event, Failure, HazardKind, UserAction};

/// Messages that name their own cause.
const BY_MESSAGE: [(&str, &str); 8] = [
    (
        "Extension context invalidated",
        "An update leaves old content scripts running. Stop their work once chrome.runtime?.id is undefined.",
    ),
    ("duplicate id", "Menu items outlive the worker. Create them in runtime.onInstalled, after removeAll()."),
    (
        "message channel closed",
        "The listener returned true, and its page or worker ended before it called sendResponse.",
    ),
    ("No tab with id", "A tab can close at any moment. Catch the error of each call that names one."),
    ("Frame with ID", "A page can navigate or close while a script is being injected. Catch the error."),
    (
        "Cannot access ",
        "The active tab can be any page, also one that the extension may not touch. Check its URL, or catch the error.",
    ),
    ("disconnected port", "A port ends with either side, the worker included. Connect again after onDisconnect."),
    (
        "single offscreen document",
        "Two calls raced to create the offscreen document. Keep the first one's promise, and await it.",
    ),
];

pub(super) fn hint(story: &Story<UserStep>, entries: &[Entry], failure: &Failure) -> Option<&'static str> {
    if let Some((_, hint)) = BY_MESSAGE.iter().find(|(text, _)| failure.message.contains(text)) {
        return Some(hint);
    }
    let position = entries.iter().position(|it| matches!(&it.event, Event::Error(error) if error == failure))?;
    let saw = |test: &dyn Fn(&Event) -> bool| entries[..position].iter().any(|it| test(&it.event));
    let warned = |of| entries.iter().any(|it| matches!(it.event, Event::Hazard { kind, .. } if kind == of));
    let did = |action: UserAction| story.steps.contains(&UserStep::Act(action));
    let is_unheard = failure.message.contains("Receiving end does not exist");
    let has_failed_request =
        story.departures.iter().any(|it| it.key.decision == Decision::Fault && it.key.operation == FETCH);

    Some(if is_unheard && saw(&|it| matches!(it, Event::Call { name: "tabs.sendMessage" | "tabs.connect", .. })) {
        "That tab has no content script, or none yet. Let the content script speak first, or catch the error."
    } else if saw(&|it| matches!(it, Event::Unsupported { .. })) {
        "Something that is not simulated was used first, and may be the cause. The replay shows where."
    } else if warned(HazardKind::LateListener) {
        "The event that wakes a worker does not wait for an await. Add listeners in the script's first turn."
    } else if is_unheard {
        "Nothing listened when the message came. Add onMessage listeners in the first turn, and expect pages to be closed."
    } else if warned(HazardKind::LostUpdate) {
        "Two reads came before either write. Run such updates one at a time, with a promise chain or navigator.locks."
    } else if warned(HazardKind::LostTimer) {
        "Timers die with the worker. Use chrome.alarms."
    } else if has_failed_request {
        "Any request can fail. Catch the error, and restore state in a finally block."
    } else if did(UserAction::Restart) || did(UserAction::RestartAndRestore) || did(UserAction::Update) {
        "A restart or an update clears storage.session, variables and the action's state, but not storage.local."
    } else if did(UserAction::ClosePopup) {
        "A popup's code ends when it closes. Let the worker do what must be finished."
    } else if saw(&|it| matches!(it, Event::WorkerStop { .. })) {
        "Variables do not outlive the worker. Keep state in chrome.storage, and await it in each listener."
    } else {
        return None;
    })
}

//! `chrome.omnibox`.

use super::{Answer, Call, Change, Handler, Namespace, Reply};
use crate::user::{Plan, plan};
use crate::{Browser, Place, Refusal};
use serde_json::json;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[("omnibox.setDefaultSuggestion", Handler::Async(set_default_suggestion))],
    events: &["omnibox.onInputCancelled", "omnibox.onInputChanged", "omnibox.onInputEntered", "omnibox.onInputStarted"],
    observe: Some(observe),
};

#[derive(Default)]
struct Omnibox {
    /// What the user has typed, and then the contents of the suggestions for it. Empty outside the keyword's mode.
    entries: Vec<String>,
    /// Counts changes of the text, so that suggestions for an earlier one can be dropped.
    request: u64,
}

fn observe(browser: &mut Browser, change: &Change) {
    if let Change::Unloaded(_) = change {
        browser.state::<Omnibox>().entries.clear();
    }
}

impl Browser {
    /// Takes what a listener of `onInputChanged` has passed to its `suggest`.
    pub fn suggest(&mut self, request: u64, contents: Vec<String>) {
        let omnibox = self.state::<Omnibox>();
        if omnibox.request == request && !omnibox.entries.is_empty() {
            omnibox.entries.splice(1.., contents);
        }
    }

    pub(crate) fn omnibox_entries(&self) -> impl Iterator<Item = String> {
        self.peek::<Omnibox>().into_iter().flat_map(|omnibox| omnibox.entries.clone())
    }

    pub(crate) fn plan_omnibox_typing(&self, text: String) -> Result<Plan, Refusal> {
        if !self.extension.manifest().has_key("omnibox.keyword") {
            return Err(Refusal::NoKeyword);
        }
        plan(|browser| {
            browser.close_place(Place::Popup);
            let omnibox = browser.state::<Omnibox>();
            omnibox.request += 1;
            let args = vec![json!(text), json!(omnibox.request)];
            if std::mem::replace(&mut omnibox.entries, vec![text]).is_empty() {
                browser.emit("omnibox.onInputStarted", Vec::new());
            }
            browser.emit("omnibox.onInputChanged", args);
        })
    }

    /// With no text, the user leaves the keyword's mode and accepts nothing.
    pub(crate) fn plan_omnibox_end(&self, entered: Option<String>) -> Result<Plan, Refusal> {
        self.omnibox_entries().next().ok_or(Refusal::NotTyping)?;
        let tab = self.active_tab()?;
        plan(move |browser| {
            browser.state::<Omnibox>().entries.clear();
            let Some(text) = entered else { return browser.emit("omnibox.onInputCancelled", Vec::new()) };
            browser.grant_active_tab(tab);
            browser.emit_for_user("omnibox.onInputEntered", vec![json!(text), json!("currentTab")]);
        })
    }
}

/// No API reads the suggestion back, so all that an extension can learn is whether its markup is well formed.
fn set_default_suggestion(_: &mut Browser, call: &Call) -> Reply {
    let markup = format!("<fragment>{}</fragment>", call.arg(0)["description"].as_str().unwrap_or_default());
    roxmltree::Document::parse(&markup).map_err(|error| format!("Invalid XML: {error}\n{markup}"))?;
    Ok(Answer::NOTHING)
}

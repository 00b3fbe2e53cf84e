//! `chrome.omnibox`.

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::Browser;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[("omnibox.setDefaultSuggestion", Handler::Async(set_default_suggestion))],
    events: &[],
    observe: None,
};

/// No API reads the suggestion back, so all that an extension can learn is whether its markup is well formed.
fn set_default_suggestion(_: &mut Browser, call: &Call) -> Reply {
    let markup = format!("<fragment>{}</fragment>", call.arg(0)["description"].as_str().unwrap_or_default());
    roxmltree::Document::parse(&markup).map_err(|error| format!("Invalid XML: {error}\n{markup}"))?;
    Ok(Answer::NOTHING)
}

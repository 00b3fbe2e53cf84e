//! `chrome.i18n`.

use super::{Call, Handler, Namespace, Reply};
use crate::Browser;
use crate::protocol::ApiError;
use serde_json::{Value, json};

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("i18n.getAcceptLanguages", Handler::Async(get_accept_languages)),
        ("i18n.getMessage", Handler::Sync(get_message)),
        ("i18n.getUILanguage", Handler::Sync(get_ui_language)),
    ],
    events: &[],
    observe: None,
};

const MAX_SUBSTITUTIONS: usize = 9;

fn get_accept_languages(browser: &mut Browser, _: &Call) -> Reply {
    Ok(json!(browser.extension.language().accepted()).into())
}

fn get_ui_language(browser: &Browser, _: &Call) -> Result<Option<Value>, ApiError> {
    Ok(Some(browser.extension.language().tag().into()))
}

fn get_message(browser: &Browser, call: &Call) -> Result<Option<Value>, ApiError> {
    let substitutions: Vec<&str> = call.parse::<Option<_>>(1)?.unwrap_or_default();
    if substitutions.len() > MAX_SUBSTITUTIONS {
        return Ok(None);
    }
    let message = browser.extension.messages().get(call.parse(0)?).unwrap_or_default();
    let message = if call.arg(2)["escapeLt"] == true { &message.replace('<', "&lt;") } else { message };
    Ok(Some(substitute(message, &substitutions).into()))
}

/// Fills in `$1` to `$9`. A run of dollar signs loses one, and a lone one disappears with the character after it.
fn substitute(message: &str, substitutions: &[&str]) -> String {
    let mut text = String::new();
    let mut chars = message.chars().peekable();
    while let Some(c) = chars.next() {
        if c != '$' {
            text.push(c);
        } else if chars.peek() == Some(&'$') {
            text.extend(std::iter::from_fn(|| chars.next_if_eq(&'$')));
        } else {
            let index = chars.next().and_then(|c| c.to_digit(10)?.checked_sub(1));
            text.extend(index.and_then(|index| substitutions.get(index as usize).copied()));
        }
    }
    text
}

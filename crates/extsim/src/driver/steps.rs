//! Tells the timeline what the test did, so that each effect stands under its cause.

use super::{Call, ElementAction};
use crate::{Length, UserAction};
use serde_json::json;

impl Call {
    /// `None` for a call that only reads.
    pub(super) fn as_step(&self) -> Option<String> {
        Some(match self {
            Call::Advance { by } => format!("advance the clock by {}", Length(by.0)),
            Call::User { action } => user_step(action),
            Call::Update { .. } => "update to another build".into(),
            Call::OpenTab { url } => format!("open a tab on {url}"),
            Call::Goto { page, url } => format!("go to {url} in {page}"),
            Call::Reload { page } => format!("reload {page}"),
            Call::Traverse { page, offset } => format!("go {} in {page}", if *offset < 0 { "back" } else { "forward" }),
            Call::Close { page } => format!("close {page}"),
            Call::Press { page, key } => format!("press {key} in {page}"),
            Call::Type { page, text } => format!("type {text:?} in {page}"),
            Call::Act { page, locator, action } => format!("{} {locator} in {page}", verb(action)),
            Call::Evaluate { target, .. } => format!("evaluate code in {}", target.name()),
            _ => return None,
        })
    }
}

/// Such as `close tab (tab: 2)`.
fn user_step(action: &UserAction) -> String {
    let form = json!(action);
    let name = form["do"].as_str().unwrap_or_default().replace('-', " ");
    let details = form.as_object().into_iter().flatten().filter(|(key, _)| *key != "do");
    let details: Vec<_> = details.map(|(key, value)| format!("{key}: {value}")).collect();
    if details.is_empty() { name } else { format!("{name} ({})", details.join(", ")) }
}

fn verb(action: &ElementAction) -> String {
    match action {
        ElementAction::Click => "click".into(),
        ElementAction::DoubleClick => "double-click".into(),
        ElementAction::Hover => "hover over".into(),
        ElementAction::Focus => "focus".into(),
        ElementAction::Fill(text) => format!("put {text:?} in"),
        ElementAction::Type(text) => format!("type {text:?} in"),
        ElementAction::Press(key) => format!("press {key} in"),
        ElementAction::SetChecked(true) => "check".into(),
        ElementAction::SetChecked(false) => "uncheck".into(),
        ElementAction::SelectOption(option) => format!("choose {option:?} in"),
    }
}

//! `chrome.search`.

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::navigation::Step;
use crate::strip::{NewTab, Window};
use crate::{Browser, TabId};
use serde::Deserialize;
use url::Url;

pub(super) const NAMESPACE: Namespace =
    Namespace { functions: &[("search.query", Handler::Async(query))], events: &[], observe: None };

const ENGINE: &str = "https://www.google.com/search";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Query {
    text: String,
    disposition: Option<String>,
    tab_id: Option<TabId>,
}

fn query(browser: &mut Browser, call: &Call) -> Reply {
    let Query { text, disposition, tab_id } = call.parse(0)?;
    if text.is_empty() {
        return Err("Empty text parameter.".into());
    }
    let url = Url::parse_with_params(ENGINE, [("q", text)]).expect("a valid URL");
    match disposition.as_deref() {
        Some(_) if tab_id.is_some() => return Err("Cannot set both 'disposition' and 'tabId'.".into()),
        Some("NEW_TAB") => {
            browser.open_tab(NewTab { window: browser.current_window(call.from).ok(), ..NewTab::at(url) })?;
        }
        Some("NEW_WINDOW") => {
            browser.check_room_for_tabs(1)?;
            let window = browser.open_window(Window::default());
            browser.open_tab(NewTab { window: Some(window), ..NewTab::at(url) })?;
            browser.focus_window(window);
        }
        _ => browser.navigate(browser.tab_or_active(tab_id.or(browser.tab_of(call.from)), call.from)?, url, Step::Push),
    }
    Ok(Answer::NOTHING)
}

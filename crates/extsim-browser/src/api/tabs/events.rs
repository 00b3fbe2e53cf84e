//! The events of `chrome.tabs`.

use crate::api::Change;
use crate::{Browser, TabId};
use serde_json::{Map, Value, json};

pub(super) fn observe(browser: &mut Browser, change: &Change) {
    let window_of = |tab| browser.strip.tabs[&tab].window;
    let (name, args) = match *change {
        Change::TabNavigated { tab, is_new_url } => return navigated(browser, tab, is_new_url),
        Change::TabCompleted(tab) => return updated(browser, tab, &["status"]),
        Change::TabReaddressed(tab) => return updated(browser, tab, &["url"]),
        Change::TabRetitled(tab) => return updated(browser, tab, &["title"]),
        Change::TabPinned(tab) => return updated(browser, tab, &["pinned"]),
        Change::TabRegrouped(tab) => return updated(browser, tab, &["groupId"]),
        Change::TabCreated(tab) => ("tabs.onCreated", vec![browser.tab_json(tab)]),
        Change::TabActivated(tab) => ("tabs.onActivated", vec![json!({ "tabId": tab, "windowId": window_of(tab) })]),
        Change::TabsHighlighted(window) => {
            let tabs: Vec<_> = browser.strip.windows[&window].highlighted_in_order().map(|(_, tab)| tab).collect();
            ("tabs.onHighlighted", vec![json!({ "tabIds": tabs, "windowId": window })])
        }
        Change::TabMoved { tab, from, to } => {
            ("tabs.onMoved", vec![json!(tab), json!({ "fromIndex": from, "toIndex": to, "windowId": window_of(tab) })])
        }
        Change::TabDetached { tab, window, index } => {
            ("tabs.onDetached", vec![json!(tab), json!({ "oldPosition": index, "oldWindowId": window })])
        }
        Change::TabAttached(tab) => {
            let index = browser.strip.windows[&window_of(tab)].index_of(tab);
            ("tabs.onAttached", vec![json!(tab), json!({ "newPosition": index, "newWindowId": window_of(tab) })])
        }
        Change::TabRemoved { tab, window, is_window_closing } => {
            ("tabs.onRemoved", vec![json!(tab), json!({ "isWindowClosing": is_window_closing, "windowId": window })])
        }
        _ => return,
    };
    browser.emit(name, args);
}

/// Reports the new values of a tab's `fields`.
pub(super) fn updated(browser: &mut Browser, id: TabId, fields: &[&str]) {
    report(browser, browser.tab_json(id), fields);
}

/// Even a move within the page is reported as a load.
fn navigated(browser: &mut Browser, id: TabId, is_new_url: bool) {
    let mut tab = browser.tab_json(id);
    tab["status"] = "loading".into();
    report(browser, tab, if is_new_url { &["status", "url"] } else { &["status"] });
}

/// Leaves out the fields that the extension may not see.
fn report(browser: &mut Browser, tab: Value, fields: &[&str]) {
    let change: Map<_, _> = fields.iter().filter_map(|&field| Some((field.into(), tab.get(field)?.clone()))).collect();
    browser.emit("tabs.onUpdated", vec![tab["id"].clone(), change.into(), tab]);
}

//! `chrome.sidePanel`. Only the user opens a panel, and one is open at a time.

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::{Browser, Place, TabId, WindowId};
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("sidePanel.close", Handler::Async(close)),
        ("sidePanel.getLayout", Handler::Async(|_, _| Ok(json!({ "side": "right" }).into()))),
        ("sidePanel.getOptions", Handler::Async(get_options)),
        ("sidePanel.getPanelBehavior", Handler::Async(get_behavior)),
        ("sidePanel.open", Handler::Async(open)),
        ("sidePanel.setOptions", Handler::Async(set_options)),
        ("sidePanel.setPanelBehavior", Handler::Async(set_behavior)),
    ],
    events: &[],
    observe: None,
};

#[derive(Default)]
struct SidePanel {
    opens_on_action_click: bool,
    /// By tab ID, which Chromium does not check, or (`None`) for all tabs.
    options: BTreeMap<Option<i64>, Value>,
}

fn options_for_all_tabs(browser: &mut Browser) -> Value {
    let stored = browser.state::<SidePanel>().options.get(&None).cloned();
    stored.unwrap_or_else(|| match &browser.extension.manifest().json["side_panel"]["default_path"] {
        Value::Null => json!({}),
        path => json!({ "enabled": true, "path": path }),
    })
}

impl Browser {
    /// Shows the active tab's own panel, or else the one for all tabs. Does nothing if neither is enabled.
    pub(crate) fn open_side_panel_as_user(&mut self) {
        let Some(window) = self.strip.front_to_back().next() else { return };
        let tab = self.strip.windows[&window].active.map(|tab| tab.0.into());
        let own = self.state::<SidePanel>().options.get(&tab).cloned();
        let options = own.unwrap_or_else(|| options_for_all_tabs(self));
        let path = options["path"].as_str().filter(|_| options["enabled"] == true);
        if let Some(url) = path.and_then(|path| self.extension.url("").join(path).ok()) {
            self.open_view(Place::SidePanel, window, url);
        }
    }
}

fn get_options(browser: &mut Browser, call: &Call) -> Reply {
    let stored = browser.state::<SidePanel>().options.get(&call.arg(0)["tabId"].as_i64()).cloned();
    Ok(stored.unwrap_or_else(|| options_for_all_tabs(browser)).into())
}

fn set_options(browser: &mut Browser, call: &Call) -> Reply {
    let tab = call.arg(0)["tabId"].as_i64();
    let mut first = if tab.is_some() { json!({}) } else { options_for_all_tabs(browser) };
    first["enabled"] = true.into();
    let options = browser.state::<SidePanel>().options.entry(tab).or_insert(first);
    for key in ["enabled", "path", "tabId"].into_iter().filter(|key| !call.arg(0)[key].is_null()) {
        options[key] = call.arg(0)[key].clone();
    }
    Ok(Answer::NOTHING)
}

fn get_behavior(browser: &mut Browser, _: &Call) -> Reply {
    Ok(json!({ "openPanelOnActionClick": browser.state::<SidePanel>().opens_on_action_click }).into())
}

fn set_behavior(browser: &mut Browser, call: &Call) -> Reply {
    if let Some(opens) = call.arg(0)["openPanelOnActionClick"].as_bool() {
        browser.state::<SidePanel>().opens_on_action_click = opens;
    }
    Ok(Answer::NOTHING)
}

fn open(_: &mut Browser, _: &Call) -> Reply {
    Err("`sidePanel.open()` may only be called in response to a user gesture.".into())
}

fn close(browser: &mut Browser, call: &Call) -> Reply {
    match (call.arg(0)["tabId"].as_i64(), call.arg(0)["windowId"].as_i64()) {
        (None, None) => Err("At least one of `tabId` and `windowId` must be provided".into()),
        (None, Some(window)) => {
            let window = browser.window_or_current(Some(WindowId(window as i32)), call.from)?;
            Ok(close_in(browser, window))
        }
        (Some(tab), _) => {
            let window = browser.tab(TabId(tab as i32))?.window;
            let options = browser.state::<SidePanel>().options.get(&Some(tab));
            if options.is_some_and(|options| options["enabled"] == true && options["path"].is_string()) {
                return Ok(close_in(browser, window));
            }
            Err(format!("No active tab-specific side panel for tabId: {tab}").into())
        }
    }
}

fn close_in(browser: &mut Browser, window: WindowId) -> Answer {
    if browser.window_of_view(Place::SidePanel) == Some(window) {
        browser.close_place(Place::SidePanel);
    }
    Answer::NOTHING
}

//! `chrome.sidePanel`. One panel is open at a time.

use super::{Answer, Call, Change, Handler, Namespace, Reply};
use crate::user::{Plan, plan};
use crate::{Browser, Place, Refusal, TabId, WindowId};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use url::Url;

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
    events: &["sidePanel.onClosed", "sidePanel.onOpened"],
    observe: Some(observe),
};

const NEEDS_A_PLACE: &str = "At least one of `tabId` and `windowId` must be provided";

#[derive(Default)]
struct SidePanel {
    opens_on_action_click: bool,
    /// What `onOpened` said of the panel that is open.
    shown: Option<Value>,
    /// By tab ID, which Chromium does not check, or (`None`) for all tabs.
    options: BTreeMap<Option<i64>, Value>,
}

/// Only the behaviour outlasts an unload.
fn observe(browser: &mut Browser, change: &Change) {
    if let Change::Unloaded(_) = change {
        let panel = browser.state::<SidePanel>();
        (panel.options, panel.shown) = Default::default();
    } else if let Change::Closed(_) | Change::NavigationAborted { .. } = change
        && browser.window_of_view(Place::SidePanel).is_none()
    {
        browser.report_side_panel_closed();
    }
}

fn options_for_all_tabs(browser: &Browser) -> Value {
    let stored = browser.peek::<SidePanel>().and_then(|panel| panel.options.get(&None)).cloned();
    stored.unwrap_or_else(|| match &browser.extension.manifest().json["side_panel"]["default_path"] {
        Value::Null => json!({}),
        path => json!({ "enabled": true, "path": path }),
    })
}

impl Browser {
    /// The tab's own panel, or else the one for all tabs, if that is enabled.
    fn side_panel_url(&self, tab: Option<TabId>) -> Option<Url> {
        let own = self.peek::<SidePanel>().and_then(|panel| panel.options.get(&tab.map(|tab| tab.0.into())));
        let options = own.cloned().unwrap_or_else(|| options_for_all_tabs(self));
        self.extension.url("").join(options["path"].as_str().filter(|_| options["enabled"] == true)?).ok()
    }

    pub(crate) fn plan_side_panel(&self) -> Result<Plan, Refusal> {
        let tab = self.active_tab()?;
        let (window, url) = (self.strip.tabs[&tab].window, self.side_panel_url(Some(tab)).ok_or(Refusal::NoSidePanel)?);
        if self.window_of_view(Place::SidePanel) == Some(window) {
            return Err(Refusal::AlreadyOpen(Place::SidePanel.name()));
        }
        plan(move |browser| browser.show_side_panel(window, Some(tab), url))
    }

    fn show_side_panel(&mut self, window: WindowId, tab: Option<TabId>, url: Url) {
        let mut info = json!({ "path": url.path(), "windowId": window });
        if let Some(tab) = tab.filter(|tab| self.state::<SidePanel>().options.contains_key(&Some(tab.0.into()))) {
            info["tabId"] = json!(tab);
            info.sort_all_objects();
        }
        if self.window_of_view(Place::SidePanel).is_none() || self.state::<SidePanel>().shown.as_ref() != Some(&info) {
            self.report_side_panel_closed();
            self.open_view(Place::SidePanel, window, url);
            self.state::<SidePanel>().shown = Some(info.clone());
            self.emit("sidePanel.onOpened", vec![info]);
        }
    }

    fn report_side_panel_closed(&mut self) {
        if let Some(info) = self.state::<SidePanel>().shown.take() {
            self.emit("sidePanel.onClosed", vec![info]);
        }
    }

    /// `None` unless a click on the action opens and closes the panel.
    pub(crate) fn plan_side_panel_for_click(&self, tab: TabId) -> Option<Result<Plan, Refusal>> {
        let toggles = self.peek::<SidePanel>()?.opens_on_action_click && self.side_panel_url(Some(tab)).is_some();
        toggles.then(|| self.plan_side_panel().or_else(|_| self.plan_closing(Place::SidePanel)))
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

fn open(browser: &mut Browser, call: &Call) -> Reply {
    if !browser.has_gesture(call.from) {
        return Err("`sidePanel.open()` may only be called in response to a user gesture.".into());
    }
    let [tab, window] = ["tabId", "windowId"].map(|key| call.arg(0)[key].as_i64().map(|id| id as i32));
    let window = window.map(|id| browser.window_or_current(Some(WindowId(id)), call.from)).transpose()?;
    let (window, scope) = match (tab, window) {
        (None, None) => return Err(NEEDS_A_PLACE.into()),
        (None, Some(window)) => (window, format!("windowId: {}", window.0)),
        (Some(tab), given) => {
            let window = browser.tab(TabId(tab))?.window;
            if given.is_some_and(|given| given != window) {
                return Err("The specified tab does not belong to the specified window.".into());
            }
            (window, format!("tabId: {tab}"))
        }
    };
    let url = browser.side_panel_url(tab.map(TabId)).ok_or_else(|| format!("No active side panel for {scope}"))?;
    browser.show_side_panel(window, tab.map(TabId), url);
    Ok(Answer::NOTHING)
}

fn close(browser: &mut Browser, call: &Call) -> Reply {
    match (call.arg(0)["tabId"].as_i64(), call.arg(0)["windowId"].as_i64()) {
        (None, None) => Err(NEEDS_A_PLACE.into()),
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

//! `chrome.sessions`: the tabs and windows that were closed last.

use super::{Call, Change, Handler, Namespace, Reply};
use crate::navigation::History;
use crate::protocol::ApiError;
use crate::strip::{Bounds, NewTab, Window, WindowKind, WindowState};
use crate::{Browser, TabId, WindowId};
use serde_json::{Value, json};
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("sessions.getDevices", Handler::Async(|_, _| Ok(json!([]).into()))),
        ("sessions.getRecentlyClosed", Handler::Async(get_recently_closed)),
        ("sessions.restore", Handler::Async(restore)),
    ],
    events: &["sessions.onChanged"],
    observe: Some(observe),
};

const MAX_ENTRIES: usize = 25;

#[derive(Default)]
struct Sessions {
    /// Newest first.
    entries: Vec<Entry>,
    ids_made: u64,
}

struct Entry {
    date: f64,
    /// `None` for a tab that was closed on its own.
    window: Option<ClosedWindow>,
    /// Never empty.
    tabs: Vec<ClosedTab>,
}

struct ClosedWindow {
    id: String,
    kind: WindowKind,
    state: WindowState,
    bounds: Bounds,
}

struct ClosedTab {
    id: String,
    url: Url,
    title: String,
    history: History,
    window: WindowId,
    index: usize,
    is_active: bool,
    is_pinned: bool,
    last_accessed: f64,
}

fn observe(browser: &mut Browser, change: &Change) {
    let (window, tabs) = match *change {
        Change::TabClosing(tab) => (None, Vec::from_iter(remember(browser, tab, false))),
        Change::WindowClosing(id) => {
            let open = &browser.strip.windows[&id];
            let (kind, state, bounds, active) = (open.kind, open.state, open.bounds, open.active);
            let tabs = open.tabs.clone().into_iter().filter_map(|tab| remember(browser, tab, active == Some(tab)));
            let tabs = tabs.collect();
            (Some(ClosedWindow { id: new_id(browser), kind, state, bounds }), tabs)
        }
        _ => return,
    };
    if !tabs.is_empty() {
        let entry = Entry { date: browser.date(), window, tabs };
        let entries = &mut browser.state::<Sessions>().entries;
        entries.insert(0, entry);
        entries.truncate(MAX_ENTRIES);
        browser.emit("sessions.onChanged", Vec::new());
    }
}

fn new_id(browser: &mut Browser) -> String {
    let sessions = browser.state::<Sessions>();
    sessions.ids_made += 1;
    sessions.ids_made.to_string()
}

/// A tab that has shown nothing yet is not kept.
fn remember(browser: &mut Browser, tab: TabId, is_active: bool) -> Option<ClosedTab> {
    let id = new_id(browser);
    let open = &browser.strip.tabs[&tab];
    Some(ClosedTab {
        id,
        url: open.url()?.clone(),
        title: open.title().into(),
        history: open.history.clone(),
        window: open.window,
        index: browser.strip.windows[&open.window].index_of(tab),
        is_active,
        is_pinned: open.is_pinned,
        last_accessed: open.last_accessed,
    })
}

impl Browser {
    /// Forgets the closed tabs that a test picks by their URL and the date of their closing.
    pub(super) fn forget_closed_tabs(&mut self, is_doomed: impl Fn(&Url, f64) -> bool) {
        let mut has_changed = false;
        self.state::<Sessions>().entries.retain_mut(|Entry { tabs, date, .. }| {
            has_changed |= tabs.extract_if(.., |tab| is_doomed(&tab.url, *date)).count() > 0;
            !tabs.is_empty()
        });
        if has_changed {
            self.emit("sessions.onChanged", Vec::new());
        }
    }
}

fn seconds(date: f64) -> f64 {
    (date / 1000.0).floor()
}

fn tab_json(browser: &Browser, tab: &ClosedTab) -> Value {
    let mut json = json!({
        "active": tab.is_active,
        "autoDiscardable": false,
        "discarded": false,
        "frozen": false,
        "groupId": 0,
        "highlighted": false,
        "incognito": false,
        "index": tab.index,
        "lastAccessed": tab.last_accessed,
        "pinned": tab.is_pinned,
        "selected": false,
        "sessionId": tab.id,
        "windowId": 0,
    });
    if browser.may_see(Some(&tab.url)) {
        (json["favIconUrl"], json["title"], json["url"]) = (json!(""), json!(tab.title), json!(tab.url));
        json.sort_all_objects();
    }
    json
}

fn get_recently_closed(browser: &mut Browser, call: &Call) -> Reply {
    let limit = call.arg(0)["maxResults"].as_u64().map_or(MAX_ENTRIES, |limit| limit as usize);
    let json = |Entry { date, window, tabs }: &Entry| match window {
        None => json!({ "lastModified": seconds(*date), "tab": tab_json(browser, &tabs[0]) }),
        Some(window) => json!({
            "lastModified": seconds(*date),
            "window": {
                "alwaysOnTop": false,
                "focused": false,
                "incognito": false,
                "sessionId": window.id,
                "state": "normal",
                "tabs": tabs.iter().map(|tab| tab_json(browser, tab)).collect::<Value>(),
                "type": "normal",
            },
        }),
    };
    let entries = browser.peek::<Sessions>().into_iter().flat_map(|sessions| &sessions.entries);
    Ok(entries.take(limit).map(json).collect::<Value>().into())
}

/// The index of an entry, and of the tab in it if the ID names only that.
fn find(entries: &[Entry], id: Option<&str>) -> Result<(usize, Option<usize>), ApiError> {
    let Some(id) = id else {
        return if entries.is_empty() { Err("There are no recently closed sessions.".into()) } else { Ok((0, None)) };
    };
    if id.contains('.') {
        return Err("Synced sessions are not available.".into());
    }
    let found = entries.iter().enumerate().find_map(|(index, entry)| match &entry.window {
        Some(window) if window.id == id => Some((index, None)),
        _ => Some((index, Some(entry.tabs.iter().position(|tab| tab.id == id)?))),
    });
    found.ok_or_else(|| format!("Invalid session id: \"{id}\".").into())
}

fn restore(browser: &mut Browser, call: &Call) -> Reply {
    let entries = &browser.state::<Sessions>().entries;
    let (index, only_tab) = find(entries, call.parse(0)?)?;
    let count = only_tab.map_or(entries[index].tabs.len(), |_| 1);
    browser.check_room_for_tabs(count)?;

    let entries = &mut browser.state::<Sessions>().entries;
    let Entry { window, tabs, .. } = &mut entries[index];
    let whole_window = window.take_if(|_| only_tab.is_none());
    let restored: Vec<_> = tabs.drain(only_tab.map_or(0..count, |tab| tab..tab + 1)).collect();
    entries.retain(|entry| !entry.tabs.is_empty());

    // A tab whose window is gone gets a new one.
    let window = match whole_window {
        Some(ClosedWindow { kind, state, bounds, .. }) => {
            browser.open_window(Window { kind, state, bounds, ..Window::default() })
        }
        None if browser.window(restored[0].window).is_ok() => restored[0].window,
        None => browser.open_window(Window::default()),
    };
    let mut json = Value::Null;
    for ClosedTab { url, history, index, is_active, is_pinned, .. } in restored {
        let (index, is_active) = (Some(index), is_active || whole_window.is_none());
        let tab = NewTab { window: Some(window), index, is_active, is_pinned, history, ..NewTab::at(url) };
        let tab = browser.open_tab(tab)?;
        json = browser.tab_json(tab);
    }
    browser.focus_window(window);
    browser.emit("sessions.onChanged", Vec::new());
    let (key, json) =
        if whole_window.is_some() { ("window", browser.window_json(window, true)) } else { ("tab", json) };
    Ok(json!({ "lastModified": seconds(browser.date()), key: json }).into())
}

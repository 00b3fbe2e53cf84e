//! Windows and tabs that an embedder describes, as `windows.Window` and `tabs.Tab` records.

use super::{Bounds, MAX_TABS, NewTab, Window, WindowKind, WindowState};
use crate::navigation::Step;
use crate::seed::{SeedError, absolute_url, ensure};
use crate::{Browser, TabId, WindowId};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeSet;
use url::Url;

/// The fields that follow from the other tabs and windows, so that the model knows better than a record.
const ARRANGED_FIELDS: [&str; 7] = ["active", "focused", "highlighted", "id", "index", "selected", "windowId"];

/// Makes a tab or window read as its record did, field by field, until the model changes that field. So it keeps what
/// the model has no state for, such as `favIconUrl`, and lacks what the record lacked.
#[derive(Default)]
pub(crate) struct Seeded {
    record: Map<String, Value>,
    /// What the model made of the record.
    at_first: Map<String, Value>,
}

impl Seeded {
    fn new(mut record: Map<String, Value>, at_first: Value) -> Seeded {
        let mut at_first = if let Value::Object(fields) = at_first { fields } else { Map::new() };
        for fields in [&mut record, &mut at_first] {
            fields.retain(|key, _| !ARRANGED_FIELDS.contains(&key.as_str()) && key != "tabs");
        }
        Seeded { record, at_first }
    }

    pub fn apply_to(&self, json: &mut Value) {
        let Some(fields) = json.as_object_mut() else { return };
        let keys: BTreeSet<_> = self.record.keys().chain(self.at_first.keys()).collect();
        for key in keys {
            if fields.get(key) == self.at_first.get(key) {
                match self.record.get(key) {
                    Some(value) => fields.insert(key.clone(), value.clone()),
                    None => fields.shift_remove(key),
                };
            }
        }
    }
}

/// A `tabs.Tab`. It needs an `id` and, unless it is listed in a window, a `windowId`.
pub type TabSeed = Map<String, Value>;
/// A `windows.Window`. It needs an `id`.
pub type WindowSeed = Map<String, Value>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TabFields {
    id: TabId,
    window_id: WindowId,
    index: Option<i32>,
    url: Option<String>,
    title: Option<String>,
    active: Option<bool>,
    highlighted: Option<bool>,
    pinned: Option<bool>,
    auto_discardable: Option<bool>,
    opener_tab_id: Option<TabId>,
    #[serde(default)]
    muted_info: Value,
}

#[derive(Deserialize)]
struct WindowFields {
    id: WindowId,
    focused: Option<bool>,
    r#type: Option<String>,
    state: Option<WindowState>,
    left: Option<i32>,
    top: Option<i32>,
    width: Option<i32>,
    height: Option<i32>,
    tabs: Option<Vec<TabSeed>>,
}

struct CheckedTab {
    fields: TabFields,
    url: Url,
    record: TabSeed,
}

fn read<T: for<'a> Deserialize<'a>>(what: &str, record: &Map<String, Value>) -> Result<T, SeedError> {
    T::deserialize(record).map_err(|error| SeedError(format!("invalid {what}: {error}")))
}

fn check_ids(what: &str, ids: impl Iterator<Item = i32>) -> Result<(), SeedError> {
    let mut seen = BTreeSet::new();
    for id in ids {
        ensure(id >= 0, || format!("a {what} ID must not be negative, but one is {id}"))?;
        ensure(seen.insert(id), || format!("{what} {id} is listed twice"))?;
    }
    Ok(())
}

fn check_tabs(records: Vec<TabSeed>) -> Result<Vec<CheckedTab>, SeedError> {
    ensure(records.len() <= MAX_TABS, || format!("extsim allows {MAX_TABS} open tabs"))?;
    let check = |record| {
        let fields: TabFields = read("tab", &record)?;
        check_ids("window", [fields.window_id.0].into_iter())?;
        let url = absolute_url(fields.url.as_deref().filter(|url| !url.is_empty()).unwrap_or("about:blank"))?;
        Ok(CheckedTab { fields, url, record })
    };
    let tabs = records.into_iter().map(check).collect::<Result<Vec<_>, _>>()?;
    check_ids("tab", tabs.iter().map(|tab| tab.fields.id.0))?;
    Ok(tabs)
}

impl Browser {
    /// Makes these the only tabs. One whose ID stays keeps its documents, and one whose window is missing gets it.
    /// Of several active tabs in a window, the first stays active.
    pub fn seed_tabs(&mut self, records: Vec<TabSeed>) -> Result<(), SeedError> {
        self.replace_tabs(check_tabs(records)?, |_| true);
        Ok(())
    }

    /// Makes these the only windows. One that lists no tabs keeps those that it has. `more_tabs` are added to theirs.
    pub fn seed_windows(&mut self, records: Vec<WindowSeed>, more_tabs: Vec<TabSeed>) -> Result<(), SeedError> {
        let windows = records.iter().map(|it| read("window", it)).collect::<Result<Vec<WindowFields>, _>>()?;
        check_ids("window", windows.iter().map(|window| window.id.0))?;
        let mut tabs = Vec::new();
        for window in &windows {
            let listed = window.tabs.iter().flatten();
            for mut tab in listed.filter(|tab| more_tabs.iter().all(|it| it.get("id") != tab.get("id"))).cloned() {
                tab.insert("windowId".into(), window.id.0.into());
                tabs.push(tab);
            }
        }
        let tabs = check_tabs([tabs, more_tabs].concat())?;

        let listed: BTreeSet<_> = windows.iter().map(|window| window.id).collect();
        let refilled: BTreeSet<_> = tabs.iter().map(|tab| tab.fields.window_id).collect();
        self.strip.focused = windows.iter().find(|window| window.focused == Some(true)).map(|window| window.id);
        let has_focus = self.strip.focused;
        for (fields, record) in windows.iter().zip(records) {
            self.put_window(fields, record);
        }
        self.replace_tabs(tabs, |window| refilled.contains(&window) || !listed.contains(&window));
        let is_kept = |id: &WindowId| listed.contains(id) || refilled.contains(id);
        self.strip.windows.retain(|id, _| is_kept(id));
        self.strip.stacking.retain(is_kept);
        self.strip.stacking.sort_by_key(|id| Some(*id) == has_focus);
        Ok(())
    }

    fn put_window(&mut self, fields: &WindowFields, record: WindowSeed) {
        let (id, plain) = (fields.id, Bounds::default());
        self.ensure_window(id);
        let window = self.strip.window_mut(id);
        let is_normal = fields.r#type.as_deref().is_none_or(|kind| kind == "normal");
        window.kind = if is_normal { WindowKind::Normal } else { WindowKind::Popup };
        window.state = fields.state.unwrap_or_default();
        window.bounds = Bounds {
            left: fields.left.unwrap_or(plain.left),
            top: fields.top.unwrap_or(plain.top),
            width: fields.width.unwrap_or(plain.width),
            height: fields.height.unwrap_or(plain.height),
        };
        window.seeded = Seeded::default();
        self.strip.window_mut(id).seeded = Seeded::new(record, self.window_json(id, false));
    }

    fn ensure_window(&mut self, id: WindowId) {
        if !self.strip.windows.contains_key(&id) {
            self.add_window_as(id, Window::default());
            self.strip.last_window_id = self.strip.last_window_id.max(id.0);
        }
    }

    fn replace_tabs(&mut self, mut tabs: Vec<CheckedTab>, is_emptied: impl Fn(WindowId) -> bool) {
        for (id, window) in self.strip.tabs.iter().map(|(id, tab)| (*id, tab.window)).collect::<Vec<_>>() {
            if tabs.iter().any(|tab| tab.fields.id == id) {
                self.take_out_tab(id);
            } else if is_emptied(window) {
                self.destroy_tab(id, false);
            }
        }
        tabs.sort_by_key(|tab| tab.fields.index.unwrap_or(i32::MAX));
        for CheckedTab { fields, url, .. } in &tabs {
            self.put_tab(fields, url);
        }
        for CheckedTab { fields, record, .. } in tabs {
            let is_beside = |id: &TabId| self.strip.tabs.get(id).is_some_and(|it| it.window == fields.window_id);
            let opener = fields.opener_tab_id.filter(|opener| *opener != fields.id && is_beside(opener));
            self.strip.tab_mut(fields.id).opener = opener;
            self.strip.tab_mut(fields.id).seeded = Seeded::new(record, self.tab_json(fields.id));
        }
    }

    fn put_tab(&mut self, fields: &TabFields, url: &Url) {
        let (id, window) = (fields.id, fields.window_id);
        if self.strip.windows.is_empty() {
            self.strip.focused = Some(window);
        }
        self.ensure_window(window);
        let document = self.strip.tabs.remove(&id).and_then(|tab| tab.document);
        let is_pinned = fields.pinned.unwrap_or(false);
        self.add_tab_as(id, window, NewTab { is_active: false, is_pinned, ..NewTab::at(url.clone()) });
        self.strip.last_tab_id = self.strip.last_tab_id.max(id.0);

        let tab = self.strip.tab_mut(id);
        tab.document = document;
        tab.is_muted = (fields.muted_info["muted"] == true).then_some(true);
        tab.is_auto_discardable = fields.auto_discardable.unwrap_or(true);
        tab.history.commit(Step::Push, url.clone());
        tab.history.set_title(fields.title.as_deref().unwrap_or_default());
        let window = self.strip.window_mut(window);
        window.active = window.active.or((fields.active == Some(true)).then_some(id));
        if window.active == Some(id) || fields.highlighted == Some(true) {
            window.highlighted.insert(id);
        }
    }
}

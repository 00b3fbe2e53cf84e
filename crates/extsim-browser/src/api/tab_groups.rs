//! `chrome.tabGroups`, with `tabs.group` and `tabs.ungroup`. A group's tabs are always next to each other.

use super::tabs::OneOrMany;
use super::{Answer, Call, Change, Handler, Namespace, Reply};
use crate::protocol::ApiError;
use crate::strip::WindowKind;
use crate::{Browser, TabId, WindowId};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use wildmatch::WildMatch;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("tabGroups.get", Handler::Async(|browser, call| Ok(find(browser, call.parse(0)?)?.clone().into()))),
        ("tabGroups.move", Handler::Async(move_group)),
        ("tabGroups.query", Handler::Async(query)),
        ("tabGroups.update", Handler::Async(update)),
        ("tabs.group", Handler::Async(group)),
        ("tabs.ungroup", Handler::Async(ungroup)),
    ],
    events: &["tabGroups.onCreated", "tabGroups.onMoved", "tabGroups.onRemoved", "tabGroups.onUpdated"],
    observe: Some(observe),
};

/// A new group gets the first of these that its window uses least.
const COLORS: [&str; 9] = ["grey", "blue", "red", "yellow", "green", "pink", "purple", "cyan", "orange"];
/// Far from the IDs of tabs and windows.
const FIRST_GROUP_ID: i32 = 200_001;

#[derive(Default)]
struct Groups {
    count: i32,
    /// Each is a `tabGroups.TabGroup`.
    by_id: BTreeMap<i32, Value>,
    members: BTreeMap<TabId, i32>,
    /// Set while this module moves tabs, which then keep their groups.
    is_arranging: bool,
}

impl Browser {
    pub(crate) fn group_of(&self, tab: TabId) -> Option<i32> {
        self.peek::<Groups>()?.members.get(&tab).copied()
    }

    fn row_of(&self, tab: TabId) -> (&[TabId], usize) {
        let window = &self.strip.windows[&self.strip.tabs[&tab].window];
        (&window.tabs, window.index_of(tab))
    }

    /// From left to right.
    fn tabs_of_group(&self, group: i32) -> Vec<TabId> {
        let all = self.strip.windows.values().flat_map(|window| &window.tabs);
        all.copied().filter(|tab| self.group_of(*tab) == Some(group)).collect()
    }

    fn set_group(&mut self, tab: TabId, group: Option<i32>) {
        let members = &mut self.state::<Groups>().members;
        let left = match group {
            Some(group) => members.insert(tab, group),
            None => members.remove(&tab),
        };
        if left != group {
            self.announce(Change::TabRegrouped(tab));
        }
        self.remove_group_if_empty(left);
    }

    fn remove_group_if_empty(&mut self, group: Option<i32>) {
        let groups = self.state::<Groups>();
        let emptied = group.filter(|group| !groups.members.values().any(|it| it == group));
        if let Some(json) = emptied.and_then(|id| groups.by_id.remove(&id)) {
            self.emit("tabGroups.onRemoved", vec![json]);
        }
    }

    /// Moves a tab to an index of a window, and leaves it in its group.
    fn arrange(&mut self, tab: TabId, window: WindowId, index: usize) {
        self.state::<Groups>().is_arranging = true;
        if self.strip.tabs[&tab].window == window {
            self.move_tab(tab, index);
        } else {
            self.move_tab_to_window(tab, window, index);
        }
        self.state::<Groups>().is_arranging = false;
    }

    /// Moves a tab next to a group, on the side that it comes from.
    fn bring_beside(&mut self, tab: TabId, group: i32) {
        let others: Vec<_> = self.tabs_of_group(group).into_iter().filter(|it| *it != tab).collect();
        let (Some(&first), Some(&last)) = (others.first(), others.last()) else { return };
        let (window, start) = (self.strip.tabs[&first].window, self.row_of(first).1);
        let comes_from_the_left = self.row_of(first).0[..start].contains(&tab);
        let end = self.row_of(last).1 - usize::from(self.row_of(last).0[..self.row_of(last).1].contains(&tab));
        self.arrange(tab, window, if comes_from_the_left { start - 1 } else { end + 1 });
    }

    /// A tab at the start of its group stays where it is. Any other goes to the group's right.
    fn leave_group(&mut self, tab: TabId) {
        if let Some(group) = self.group_of(tab) {
            self.bring_beside(tab, group);
            self.set_group(tab, None);
        }
    }

    /// A tab that lands inside a group joins it, and one that is parted from its own leaves it.
    fn regroup_by_position(&mut self, tab: TabId) {
        let (row, index) = self.row_of(tab);
        let group_at = |index: Option<usize>| self.group_of(*row.get(index?)?);
        let (left, right) = (group_at(index.checked_sub(1)), group_at(Some(index + 1)));
        let is_with = |own: &i32| [left, right].contains(&Some(*own)) || self.tabs_of_group(*own) == [tab];
        let group = left.filter(|_| left == right).or(self.group_of(tab).filter(is_with));
        self.set_group(tab, group);
    }
}

fn observe(browser: &mut Browser, change: &Change) {
    match *change {
        _ if browser.peek::<Groups>().is_none_or(|groups| groups.is_arranging) => {}
        Change::TabCreated(tab) | Change::TabAttached(tab) | Change::TabMoved { tab, .. } => {
            browser.regroup_by_position(tab);
        }
        Change::TabPinned(tab) => browser.set_group(tab, None),
        // It is in no window's row now, so there is no `tabs.Tab` to report.
        Change::TabDetached { tab, .. } | Change::TabRemoved { tab, .. } => {
            let left = browser.state::<Groups>().members.remove(&tab);
            browser.remove_group_if_empty(left);
        }
        _ => {}
    }
}

fn find(browser: &mut Browser, id: i32) -> Result<&mut Value, ApiError> {
    browser.state::<Groups>().by_id.get_mut(&id).ok_or_else(|| format!("No group with id: {id}.").into())
}

fn checked_tabs(browser: &Browser, ids: &OneOrMany<TabId>) -> Result<Vec<TabId>, ApiError> {
    let tabs = ids.as_slice().iter().map(|id| browser.tab(*id).map(|_| *id)).collect::<Result<Vec<_>, _>>()?;
    if tabs.is_empty() { Err("No tabs given.".into()) } else { Ok(tabs) }
}

fn group(browser: &mut Browser, call: &Call) -> Reply {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Options {
        tab_ids: OneOrMany<TabId>,
        group_id: Option<i32>,
        create_properties: Option<Value>,
    }
    let Options { tab_ids, group_id, create_properties } = call.parse(0)?;
    let window = match (group_id, create_properties) {
        (Some(_), Some(_)) => return Err("Cannot specify 'createProperties' along with a 'groupId'.".into()),
        (Some(id), None) => find(browser, id)?["windowId"].clone(),
        (None, properties) => properties.unwrap_or_default()["windowId"].clone(),
    };
    let window = browser.window_or_current(WindowId::deserialize(window).ok(), call.from)?;
    let mut tabs = checked_tabs(browser, &tab_ids)?;
    if browser.window(window)?.kind != WindowKind::Normal {
        return Err("Tabs can only be moved to and from normal windows.".into());
    }
    tabs.sort_by_key(|tab| (browser.strip.tabs[tab].window != window, browser.row_of(*tab).1));
    let id = group_id.unwrap_or_else(|| create(browser, window));
    for tab in tabs {
        if browser.group_of(tab) == Some(id) {
            continue;
        }
        browser.set_pinned(tab, false);
        browser.leave_group(tab);
        if browser.strip.tabs[&tab].window != window {
            browser.arrange(tab, window, usize::MAX);
        }
        browser.bring_beside(tab, id);
        browser.set_group(tab, Some(id));
    }
    if group_id.is_none() {
        let json = find(browser, id)?.clone();
        browser.emit("tabGroups.onCreated", vec![json.clone()]);
        browser.emit("tabGroups.onUpdated", vec![json]);
    }
    Ok(json!(id).into())
}

fn create(browser: &mut Browser, window: WindowId) -> i32 {
    let groups = browser.state::<Groups>();
    let id = FIRST_GROUP_ID + groups.count;
    groups.count += 1;
    let uses =
        |color: &&str| groups.by_id.values().filter(|it| it["windowId"] == window.0 && it["color"] == *color).count();
    let color = COLORS.into_iter().min_by_key(uses);
    let json =
        json!({ "collapsed": false, "color": color, "id": id, "shared": false, "title": "", "windowId": window });
    groups.by_id.insert(id, json);
    id
}

fn ungroup(browser: &mut Browser, call: &Call) -> Reply {
    for tab in checked_tabs(browser, &call.parse(0)?)? {
        browser.leave_group(tab);
    }
    Ok(Answer::NOTHING)
}

fn update(browser: &mut Browser, call: &Call) -> Reply {
    let group = find(browser, call.parse(0)?)?;
    for key in ["collapsed", "color", "title"].into_iter().filter(|key| !call.arg(1)[key].is_null()) {
        group[key] = call.arg(1)[key].clone();
    }
    let json = group.clone();
    browser.emit("tabGroups.onUpdated", vec![json.clone()]);
    Ok(json.into())
}

fn query(browser: &mut Browser, call: &Call) -> Reply {
    let mut wanted = call.arg(0).clone();
    if wanted["windowId"] == WindowId::CURRENT.0 {
        wanted["windowId"] = json!(browser.current_window(call.from)?);
    }
    let title = WildMatch::new(wanted["title"].as_str().unwrap_or("*"));
    let is_wanted = |group: &&Value| {
        title.matches(group["title"].as_str().unwrap_or_default())
            && ["collapsed", "color", "shared", "windowId"]
                .iter()
                .all(|it| wanted[it].is_null() || wanted[it] == group[it])
    };
    Ok(browser.state::<Groups>().by_id.values().filter(is_wanted).cloned().collect::<Value>().into())
}

fn move_group(browser: &mut Browser, call: &Call) -> Reply {
    let id = call.parse(0)?;
    let source = find(browser, id)?["windowId"].clone();
    let target = WindowId::deserialize(&call.arg(1)["windowId"]).or(WindowId::deserialize(&source)).ok();
    let (window, tabs) = (browser.window_or_current(target, call.from)?, browser.tabs_of_group(id));
    if browser.window(window)?.kind != WindowKind::Normal {
        return Err("Tabs can only be moved to and from normal windows.".into());
    }
    let others: Vec<_> = browser.window(window)?.tabs.iter().copied().filter(|tab| !tabs.contains(tab)).collect();
    let index = call.arg(1)["index"].as_u64().map_or(others.len(), |index| others.len().min(index as usize));
    if let Some(&next) = others.get(index) {
        if browser.strip.tabs[&next].is_pinned {
            return Err("Cannot move the group to an index that is in the middle of pinned tabs.".into());
        }
        if index > 0
            && browser.group_of(next).is_some()
            && browser.group_of(next) == browser.group_of(others[index - 1])
        {
            return Err("Cannot move the group to an index that is in the middle of another group.".into());
        }
    }
    let mut moves: Vec<_> = tabs.iter().copied().zip(index..).collect();
    if source == window.0 && browser.row_of(tabs[0]).1 < index {
        moves.reverse();
    }
    for (tab, index) in moves {
        browser.arrange(tab, window, index);
    }
    let group = find(browser, id)?;
    let before = group.clone();
    group["windowId"] = json!(window);
    let json = group.clone();
    if source == window.0 {
        browser.emit("tabGroups.onMoved", vec![json.clone()]);
    } else {
        browser.emit("tabGroups.onRemoved", vec![before]);
        browser.emit("tabGroups.onCreated", vec![json.clone()]);
    }
    Ok(json.into())
}

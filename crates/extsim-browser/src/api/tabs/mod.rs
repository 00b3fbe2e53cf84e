//! `chrome.tabs`, apart from messages and ports.

mod address;
mod events;
mod json;
mod query;
mod zoom;

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::navigation::Step;
use crate::protocol::ApiError;
use crate::strip::{NewTab, WindowKind};
use crate::{Browser, Place, TabId, WindowId};
use serde::Deserialize;
use serde_json::Value;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("tabs.create", Handler::Async(create)),
        ("tabs.duplicate", Handler::Async(duplicate)),
        ("tabs.get", Handler::Async(get)),
        ("tabs.getCurrent", Handler::Async(get_current)),
        ("tabs.getZoom", Handler::Async(zoom::get)),
        ("tabs.getZoomSettings", Handler::Async(zoom::get_settings)),
        ("tabs.goBack", Handler::Async(|browser, call| press_history_button(browser, call, -1))),
        ("tabs.goForward", Handler::Async(|browser, call| press_history_button(browser, call, 1))),
        ("tabs.highlight", Handler::Async(highlight)),
        ("tabs.move", Handler::Async(move_tabs)),
        ("tabs.query", Handler::Async(query::query)),
        ("tabs.reload", Handler::Async(reload)),
        ("tabs.remove", Handler::Async(remove)),
        ("tabs.setZoom", Handler::Async(zoom::set)),
        ("tabs.setZoomSettings", Handler::Async(zoom::set_settings)),
        ("tabs.update", Handler::Async(update)),
    ],
    events: &[
        "tabs.onActivated",
        "tabs.onAttached",
        "tabs.onCreated",
        "tabs.onDetached",
        "tabs.onHighlighted",
        "tabs.onMoved",
        "tabs.onRemoved",
        "tabs.onUpdated",
        "tabs.onZoomChange",
    ],
    observe: Some(events::observe),
};

const OPENER_ELSEWHERE: &str = "Tab opener must be in the same window as the updated tab.";

/// An argument that is a list or, for short, its only item.
#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum OneOrMany<T> {
    One(T),
    Many(Vec<T>),
}

impl<T> OneOrMany<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            OneOrMany::One(item) => std::slice::from_ref(item),
            OneOrMany::Many(items) => items,
        }
    }
}

/// The properties that `create`, `update` and `move` take between them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Properties {
    window_id: Option<WindowId>,
    index: Option<i32>,
    url: Option<String>,
    active: Option<bool>,
    /// The old name of `active`.
    selected: Option<bool>,
    highlighted: Option<bool>,
    pinned: Option<bool>,
    muted: Option<bool>,
    auto_discardable: Option<bool>,
    opener_tab_id: Option<TabId>,
    split_with_tab_id: Option<TabId>,
}

impl Properties {
    /// A negative index is the end.
    fn index(&self) -> Option<usize> {
        self.index.and_then(|index| usize::try_from(index).ok())
    }
}

fn get(browser: &mut Browser, call: &Call) -> Reply {
    let id = browser.tab_or_active(call.parse(0)?, call.from)?;
    Ok(browser.tab_json(id).into())
}

fn get_current(browser: &mut Browser, call: &Call) -> Reply {
    let active = || browser.strip.windows[&browser.current_window(call.from).ok()?].active;
    let tab = browser.tab_of(call.from).or_else(|| active().filter(|_| !browser.settings.policy.current_tab_is_own));
    Ok(tab.map_or(Answer::NOTHING, |id| browser.tab_json(id).into()))
}

fn create(browser: &mut Browser, call: &Call) -> Reply {
    let properties: Properties = call.parse(0)?;
    if properties.split_with_tab_id.is_some() {
        return Err(call.unsupported("{splitWithTabId}"));
    }
    let window = browser.window_or_current(properties.window_id, call.from);
    // With no window open, the tab gets a new one.
    let window =
        if properties.window_id.is_some_and(|id| id != WindowId::CURRENT) { Some(window?) } else { window.ok() };
    if let Some(opener) = properties.opener_tab_id
        && Some(browser.tab(opener)?.window) != window
    {
        return Err(OPENER_ELSEWHERE.into());
    }
    let id = browser.open_tab(NewTab {
        window,
        index: properties.index(),
        is_active: properties.active.or(properties.selected).unwrap_or(true),
        is_pinned: properties.pinned.unwrap_or(false),
        opener: properties.opener_tab_id,
        ..NewTab::at(browser.address_or_new_tab(properties.url.as_deref())?)
    })?;
    Ok(browser.tab_json(id).into())
}

fn duplicate(browser: &mut Browser, call: &Call) -> Reply {
    let original = call.parse(0)?;
    let tab = browser.tab(original)?;
    let url = tab.history.current().map(|entry| &entry.url).or(tab.pending.as_ref().map(|pending| &pending.url));
    let id = browser.open_tab(NewTab {
        window: Some(tab.window),
        index: Some(browser.window(tab.window)?.index_of(original) + 1),
        is_pinned: tab.is_pinned,
        opener: Some(original),
        history: tab.history.clone(),
        ..NewTab::at(url.expect("a tab has a page or is loading one").clone())
    })?;
    Ok(browser.tab_json(id).into())
}

/// Applies the properties in Chromium's order. Those before a bad one stay applied.
fn update(browser: &mut Browser, call: &Call) -> Reply {
    let id = browser.tab_or_active(call.parse(0)?, call.from)?;
    let properties: Properties = call.parse(1)?;
    if properties.active.or(properties.selected) == Some(true) {
        browser.activate_tab(id);
    }
    if let Some(is_highlighted) = properties.highlighted {
        browser.set_highlighted(id, is_highlighted);
    }
    let tab = browser.strip.tab_mut(id);
    if properties.muted.is_some_and(|is_muted| is_muted != tab.is_muted.unwrap_or(false)) {
        tab.is_muted = properties.muted;
        events::updated(browser, id, &["mutedInfo"]);
    }
    if let Some(opener) = properties.opener_tab_id {
        set_opener(browser, id, opener)?;
    }
    if let Some(value) = properties.auto_discardable
        && std::mem::replace(&mut browser.strip.tab_mut(id).is_auto_discardable, value) != value
    {
        events::updated(browser, id, &["autoDiscardable"]);
    }
    if let Some(is_pinned) = properties.pinned {
        browser.set_pinned(id, is_pinned);
    }
    if let Some(url) = &properties.url {
        browser.navigate(id, browser.address(url)?, Step::Push);
    }
    Ok(browser.tab_json(id).into())
}

fn set_opener(browser: &mut Browser, id: TabId, opener: TabId) -> Result<(), ApiError> {
    if opener == id {
        return Err("Cannot set a tab's opener to itself.".into());
    }
    if browser.tab(opener)?.window != browser.tab(id)?.window {
        return Err(OPENER_ELSEWHERE.into());
    }
    browser.strip.tab_mut(id).opener = Some(opener);
    Ok(())
}

fn highlight(browser: &mut Browser, call: &Call) -> Reply {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Highlight {
        window_id: Option<WindowId>,
        tabs: OneOrMany<i32>,
    }
    let Highlight { window_id, tabs: indices } = call.parse(0)?;
    let window = browser.window_or_current(window_id, call.from)?;
    let row = &browser.window(window)?.tabs;
    let tab_at = |&index: &i32| {
        let tab = usize::try_from(index).ok().and_then(|index| row.get(index));
        tab.copied().ok_or_else(|| format!("No tab at index: {index}."))
    };
    let tabs = indices.as_slice().iter().map(tab_at).collect::<Result<Vec<_>, _>>()?;
    browser.highlight_tabs(*tabs.first().ok_or("No highlighted tab")?, tabs.into_iter().collect());
    Ok(browser.window_json(window, true).into())
}

fn move_tabs(browser: &mut Browser, call: &Call) -> Reply {
    let (ids, properties): (OneOrMany<TabId>, Properties) = (call.parse(0)?, call.parse(1)?);
    let mut index = properties.index().unwrap_or(usize::MAX);
    let mut moved = Vec::new();
    for &id in ids.as_slice() {
        let source = browser.tab(id)?.window;
        let target = browser.window_or_current(properties.window_id.or(Some(source)), call.from)?;
        if target == source {
            browser.move_tab(id, index);
        } else if browser.window(target)?.kind == WindowKind::Normal {
            browser.move_tab_to_window(id, target, index);
        } else {
            return Err("Tabs can only be moved to and from normal windows.".into());
        }
        index = index.saturating_add(1);
        moved.push(browser.tab_json(id));
    }
    match moved.len() {
        0 => Err("No tabs given.".into()),
        1 => Ok(Answer::Now(moved)),
        _ => Ok(Value::from(moved).into()),
    }
}

fn remove(browser: &mut Browser, call: &Call) -> Reply {
    for &id in call.parse::<OneOrMany<TabId>>(0)?.as_slice() {
        browser.tab(id)?;
        browser.close_tab(id);
    }
    Ok(Answer::NOTHING)
}

/// There is no cache, so `bypassCache` changes nothing.
fn reload(browser: &mut Browser, call: &Call) -> Reply {
    let id = browser.tab_or_active(call.parse(0)?, call.from)?;
    browser.traverse(Place::Tab(id), 0);
    Ok(Answer::NOTHING)
}

fn press_history_button(browser: &mut Browser, call: &Call, direction: isize) -> Reply {
    let id = browser.tab_or_active(call.parse(0)?, call.from)?;
    let offset = browser.tab(id)?.history.button_offset(direction).ok_or("Cannot find a next page in history.")?;
    browser.traverse(Place::Tab(id), offset);
    Ok(Answer::NOTHING)
}

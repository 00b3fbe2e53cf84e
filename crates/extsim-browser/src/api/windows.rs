//! `chrome.windows`.

use super::tabs::OneOrMany;
use super::{Answer, Call, Change, Handler, Namespace, Reply};
use crate::protocol::{ApiError, Subject};
use crate::strip::{Bounds, NewTab, Window, WindowKind, WindowState};
use crate::{Browser, TabId, WindowId};
use serde::Deserialize;
use serde_json::{Value, json};

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("windows.create", Handler::Async(create)),
        ("windows.get", Handler::Async(get)),
        ("windows.getAll", Handler::Async(get_all)),
        ("windows.getCurrent", Handler::Async(get_current)),
        ("windows.getLastFocused", Handler::Async(get_last_focused)),
        ("windows.remove", Handler::Async(remove)),
        ("windows.update", Handler::Async(update)),
    ],
    events: &["windows.onBoundsChanged", "windows.onCreated", "windows.onFocusChanged", "windows.onRemoved"],
    observe: Some(observe),
};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct QueryOptions {
    populate: Option<bool>,
    window_types: Option<Vec<String>>,
}

impl QueryOptions {
    fn of(call: &Call, position: usize) -> Result<QueryOptions, ApiError> {
        call.parse(position).map(Option::unwrap_or_default)
    }

    /// The window, if it is of a wanted type.
    fn show(&self, browser: &Browser, id: WindowId) -> Option<Value> {
        let kind = browser.strip.windows[&id].kind.name();
        let is_wanted = self.window_types.as_ref().is_none_or(|types| types.iter().any(|it| it == kind));
        is_wanted.then(|| browser.window_json(id, self.populate == Some(true)))
    }
}

/// The properties that `create` and `update` take between them.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Properties {
    url: Option<OneOrMany<String>>,
    tab_id: Option<TabId>,
    left: Option<i32>,
    top: Option<i32>,
    width: Option<i32>,
    height: Option<i32>,
    focused: Option<bool>,
    incognito: Option<bool>,
    r#type: Option<WindowKind>,
    state: Option<WindowState>,
    set_self_as_opener: Option<bool>,
}

impl Properties {
    /// Checks the position, the size and the state, and returns the bounds that they make of `old`.
    fn place(&self, call: &Call, old: Bounds) -> Result<Bounds, ApiError> {
        let has_bounds = [self.left, self.top, self.width, self.height].iter().any(Option::is_some);
        let bounds = Bounds {
            left: self.left.unwrap_or(old.left),
            top: self.top.unwrap_or(old.top),
            width: self.width.filter(|width| *width > 0).unwrap_or(old.width),
            height: self.height.filter(|height| *height > 0).unwrap_or(old.height),
        };
        if !bounds.is_half_on_screen() {
            return Err("Invalid value for bounds. Bounds must be at least 50% within visible screen space.".into());
        }
        let is_valid = match self.state.unwrap_or_default() {
            WindowState::Normal => true,
            WindowState::Minimized => !has_bounds && self.focused != Some(true),
            WindowState::Maximized | WindowState::Fullscreen => !has_bounds && self.focused != Some(false),
            WindowState::LockedFullscreen => return Err(call.unsupported("{state: \"locked-fullscreen\"}")),
        };
        if is_valid { Ok(bounds) } else { Err("Invalid value for state".into()) }
    }
}

impl Browser {
    /// A `windows.Window`. The window must exist.
    pub(crate) fn window_json(&self, id: WindowId, with_tabs: bool) -> Value {
        let window = &self.strip.windows[&id];
        let Bounds { left, top, width, height } = window.shown_bounds();
        let mut json = json!({
            "alwaysOnTop": false,
            "focused": self.strip.focused == Some(id),
            "height": height,
            "id": id,
            "incognito": false,
            "left": left,
            "state": window.state,
            "top": top,
            "type": window.kind.name(),
            "width": width,
        });
        window.seeded.apply_to(&mut json);
        if with_tabs {
            json["tabs"] = window.tabs.iter().map(|tab| self.tab_json(*tab)).collect();
            json.sort_all_objects();
        }
        json
    }
}

fn observe(browser: &mut Browser, change: &Change) {
    let kind_of = |id| browser.strip.windows[&id].kind;
    let (name, arg, kind) = match *change {
        Change::WindowCreated(id) => ("windows.onCreated", browser.window_json(id, false), Some(kind_of(id))),
        Change::WindowRemoved { window, kind } => ("windows.onRemoved", json!(window), Some(kind)),
        Change::FocusChanged => {
            let focused = browser.strip.focused;
            ("windows.onFocusChanged", json!(focused.unwrap_or(WindowId::NONE)), focused.map(kind_of))
        }
        _ => return,
    };
    browser
        .emit_to(name, vec![arg], Subject { window_type: kind.map(WindowKind::name), ..Subject::default() }, |_| true);
}

fn get(browser: &mut Browser, call: &Call) -> Reply {
    let id = browser.window_or_current(call.parse(0)?, call.from)?;
    Ok(QueryOptions::of(call, 1)?.show(browser, id).ok_or_else(|| id.missing())?.into())
}

fn get_current(browser: &mut Browser, call: &Call) -> Reply {
    let (options, current) = (QueryOptions::of(call, 0)?, browser.current_window(call.from)?);
    let mut candidates = [current].into_iter().chain(browser.strip.front_to_back());
    Ok(candidates.find_map(|id| options.show(browser, id)).ok_or("No current window")?.into())
}

fn get_last_focused(browser: &mut Browser, call: &Call) -> Reply {
    let options = QueryOptions::of(call, 0)?;
    Ok(browser.strip.front_to_back().find_map(|id| options.show(browser, id)).ok_or("No last-focused window")?.into())
}

fn get_all(browser: &mut Browser, call: &Call) -> Reply {
    let options = QueryOptions::of(call, 0)?;
    Ok(browser.strip.windows.keys().filter_map(|id| options.show(browser, *id)).collect::<Value>().into())
}

fn create(browser: &mut Browser, call: &Call) -> Reply {
    let properties: Properties = call.parse::<Option<_>>(0)?.unwrap_or_default();
    if properties.incognito == Some(true) {
        return Err(call.unsupported("{incognito: true}"));
    }
    if properties.set_self_as_opener == Some(true) {
        return Err(call.unsupported("{setSelfAsOpener: true}"));
    }
    let texts = properties.url.iter().flat_map(OneOrMany::as_slice);
    let mut urls = texts.map(|text| browser.address(text)).collect::<Result<Vec<_>, _>>()?;
    match properties.tab_id {
        Some(tab) => _ = browser.tab(tab)?,
        None if urls.is_empty() => urls.push(browser.address_or_new_tab(None)?),
        None => {}
    }
    let bounds = properties.place(call, Bounds::default())?;
    browser.check_room_for_tabs(urls.len())?;

    let (kind, state) = (properties.r#type.unwrap_or_default(), properties.state.unwrap_or_default());
    let id = browser.open_window(Window { kind, state, bounds, ..Window::default() });
    for url in urls {
        browser.open_tab(NewTab { window: Some(id), ..NewTab::at(url) })?;
    }
    if let Some(tab) = properties.tab_id.filter(|_| browser.strip.windows[&id].takes_tabs()) {
        browser.move_tab_to_window(tab, id, usize::MAX);
    }
    browser.activate_tab(browser.strip.windows[&id].tabs[0]);
    if properties.focused != Some(false) && state != WindowState::Minimized {
        browser.focus_window(id);
    }
    Ok(browser.window_json(id, true).into())
}

/// Nothing can observe `drawAttention`, so it changes nothing.
fn update(browser: &mut Browser, call: &Call) -> Reply {
    let id = browser.window_or_current(call.parse(0)?, call.from)?;
    let properties: Properties = call.parse(1)?;
    let window = browser.strip.window_mut(id);
    let shown = window.shown_bounds();
    window.bounds = properties.place(call, window.bounds)?;
    window.state = properties.state.unwrap_or(window.state);
    if window.shown_bounds() != shown {
        browser.emit("windows.onBoundsChanged", vec![browser.window_json(id, false)]);
    }
    if properties.focused == Some(true) {
        browser.focus_window(id);
    } else if properties.focused == Some(false) || properties.state == Some(WindowState::Minimized) {
        browser.blur_window(id);
    }
    Ok(browser.window_json(id, false).into())
}

fn remove(browser: &mut Browser, call: &Call) -> Reply {
    let id = browser.window_or_current(call.parse(0)?, call.from)?;
    browser.close_window(id);
    Ok(Answer::NOTHING)
}

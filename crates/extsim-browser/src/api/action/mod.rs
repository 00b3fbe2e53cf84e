//! `chrome.action`: the toolbar button.

mod color;
mod popup;

use super::images::{self, ImageError};
use super::{Answer, Call, Change, Handler, Namespace, Reply};
use crate::protocol::ApiError;
use crate::user::{Plan, plan};
use crate::{Browser, Place, Refusal, TabId};
use Property::*;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("action.disable", Handler::Async(|browser, call| set_enabled(browser, call, false))),
        ("action.enable", Handler::Async(|browser, call| set_enabled(browser, call, true))),
        ("action.getBadgeBackgroundColor", Handler::Async(|browser, call| get(browser, call, BadgeBackground))),
        ("action.getBadgeText", Handler::Async(get_badge_text)),
        ("action.getBadgeTextColor", Handler::Async(|browser, call| get(browser, call, BadgeTextColor))),
        ("action.getPopup", Handler::Async(|browser, call| get(browser, call, Popup))),
        ("action.getTitle", Handler::Async(|browser, call| get(browser, call, Title))),
        ("action.getUserSettings", Handler::Async(get_user_settings)),
        ("action.isEnabled", Handler::Async(is_enabled)),
        ("action.openPopup", Handler::Async(popup::open)),
        ("action.setBadgeBackgroundColor", Handler::Async(|browser, call| set_color(browser, call, BadgeBackground))),
        ("action.setBadgeText", Handler::Async(set_badge_text)),
        ("action.setBadgeTextColor", Handler::Async(|browser, call| set_color(browser, call, BadgeTextColor))),
        ("action.setIcon", Handler::Async(set_icon)),
        ("action.setPopup", Handler::Async(set_popup)),
        ("action.setTitle", Handler::Async(set_title)),
    ],
    events: &["action.onClicked"],
    observe: Some(observe),
};

const MAX_BADGE_BYTES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Property {
    BadgeBackground,
    BadgeText,
    BadgeTextColor,
    Enabled,
    Icon,
    Popup,
    Title,
}

/// What the extension has set, for one tab or (`None`) for all.
#[derive(Default)]
struct Action(BTreeMap<Option<TabId>, BTreeMap<Property, Value>>);

impl Browser {
    pub(crate) fn plan_action_click(&self) -> Result<Plan, Refusal> {
        let tab = self.tab_with_enabled_action()?;
        if let Some(toggle) = self.plan_side_panel_for_click(tab) {
            return toggle;
        }
        self.plan_closing(Place::Popup).or_else(|_| self.plan_popup()).or_else(|_| {
            plan(move |browser| {
                browser.grant_active_tab(tab);
                browser.emit_for_user("action.onClicked", vec![browser.tab_json(tab)]);
            })
        })
    }

    /// The active tab, if the user can use the action on it.
    fn tab_with_enabled_action(&self) -> Result<TabId, Refusal> {
        self.extension.manifest().action.as_ref().ok_or(Refusal::NoAction)?;
        Some(self.active_tab()?).filter(|tab| self.is_action_usable(*tab)).ok_or(Refusal::ActionDisabled)
    }

    /// A rule counts for less than the tab's own setting. The API's answers leave rules out.
    fn is_action_usable(&self, tab: TabId) -> bool {
        let is_set =
            self.peek::<Action>().and_then(|it| it.0.get(&Some(tab))).is_some_and(|it| it.contains_key(&Enabled));
        value(self, Some(tab), Enabled) != false || !is_set && self.has_rule_that_shows_action(tab)
    }
}

/// A tab's own values last until it shows another document or closes, and none outlasts an unload.
fn observe(browser: &mut Browser, change: &Change) {
    popup::observe(browser, change);
    let tab = match change {
        Change::Committed(id) => browser.document(*id).and_then(|document| document.tab()),
        Change::TabRemoved { tab, .. } => Some(*tab),
        Change::Unloaded(_) => return browser.forget::<Action>(),
        _ => None,
    };
    if tab.is_some() {
        browser.state::<Action>().0.remove(&tab);
    }
}

fn scope(browser: &Browser, tab_id: &Value) -> Result<Option<TabId>, ApiError> {
    TabId::deserialize(tab_id).ok().map(|id| browser.tab(id).map(|_| id)).transpose()
}

fn value(browser: &Browser, tab: Option<TabId>, property: Property) -> Value {
    let stored = |scope| browser.peek::<Action>()?.0.get(&scope)?.get(&property).cloned();
    let count = || Some(browser.action_count(tab.filter(|_| property == BadgeText)?)?.to_string().into());
    stored(tab).or_else(count).or_else(|| stored(None)).unwrap_or_else(|| {
        let manifest = browser.extension.manifest();
        let action = manifest.action.as_ref();
        match property {
            BadgeBackground | BadgeTextColor => json!([0, 0, 0, 0]),
            BadgeText => json!(""),
            Enabled => json!(action.is_none_or(|action| action.is_enabled)),
            Icon => manifest.json["action"]["default_icon"].clone(),
            Popup => {
                let path = action.and_then(|action| action.default_popup.as_deref());
                json!(path.map(|path| browser.extension.url(path).to_string()).unwrap_or_default())
            }
            Title => json!(action.and_then(|action| action.default_title.as_ref()).unwrap_or(&manifest.name)),
        }
    })
}

/// Null takes the value away, so that the wider one shows again.
fn store(browser: &mut Browser, tab: Option<TabId>, property: Property, value: Value) -> Reply {
    let values = browser.state::<Action>().0.entry(tab).or_default();
    match value {
        Value::Null => values.remove(&property),
        value => values.insert(property, value),
    };
    Ok(Answer::NOTHING)
}

fn get(browser: &mut Browser, call: &Call, property: Property) -> Reply {
    Ok(value(browser, scope(browser, &call.arg(0)["tabId"])?, property).into())
}

fn get_badge_text(browser: &mut Browser, call: &Call) -> Reply {
    let tab = scope(browser, &call.arg(0)["tabId"])?;
    let is_set = tab.is_some() && browser.state::<Action>().0.get(&tab).is_some_and(|it| it.contains_key(&BadgeText));
    let placeholder = browser.action_count_placeholder(tab).filter(|_| !is_set);
    Ok(placeholder.map_or_else(|| value(browser, tab, BadgeText), Value::from).into())
}

fn is_enabled(browser: &mut Browser, call: &Call) -> Reply {
    Ok(value(browser, scope(browser, call.arg(0))?, Enabled).into())
}

fn set_enabled(browser: &mut Browser, call: &Call, enabled: bool) -> Reply {
    store(browser, scope(browser, call.arg(0))?, Enabled, enabled.into())
}

fn set_title(browser: &mut Browser, call: &Call) -> Reply {
    store(browser, scope(browser, &call.arg(0)["tabId"])?, Title, call.arg(0)["title"].clone())
}

fn set_badge_text(browser: &mut Browser, call: &Call) -> Reply {
    let (tab, text) = (scope(browser, &call.arg(0)["tabId"])?, &call.arg(0)["text"]);
    let size = text.as_str().map_or(0, str::len);
    if size > MAX_BADGE_BYTES {
        return Err(
            format!("Badge text size is {size} bytes which exceeds the limit of {MAX_BADGE_BYTES} bytes.").into()
        );
    }
    store(browser, tab, BadgeText, text.clone())
}

fn set_color(browser: &mut Browser, call: &Call, property: Property) -> Reply {
    let tab = scope(browser, &call.arg(0)["tabId"])?;
    let color = match &call.arg(0)["color"] {
        Value::String(text) => color::parse(text).map(|channels| json!(channels)),
        channels => Some(channels.clone()),
    };
    let color = color.filter(|color| property != BadgeTextColor || color[3] != 0);
    store(browser, tab, property, color.ok_or("The color specification could not be parsed.")?)
}

fn set_popup(browser: &mut Browser, call: &Call) -> Reply {
    let tab = scope(browser, &call.arg(0)["tabId"])?;
    let path = call.arg(0)["popup"].as_str().unwrap_or_default();
    if path.is_empty() {
        return store(browser, tab, Popup, json!(""));
    }
    let url = browser.extension.url("").join(path).ok().filter(|url| browser.is_extension_url(url));
    let url = url.ok_or("The specified popup path is invalid. Ensure it is a path to a file in this extension.")?;
    store(browser, tab, Popup, url.as_str().into())
}

fn set_icon(browser: &mut Browser, call: &Call) -> Reply {
    let details = call.arg(0);
    let icon = match (&details["imageData"], &details["path"]) {
        (Value::Null, Value::Null) => Err("Either the path or imageData property must be specified.".into()),
        (Value::Null, paths) => check_icon_files(browser, call, paths).map(|()| paths),
        (pixels, _) => check_icon_pixels(pixels).map(|()| pixels),
    }?;
    let tab = scope(browser, &details["tabId"]).map_err(|error| error.beside(Vec::new()))?;
    store(browser, tab, Icon, icon.clone())
}

fn check_icon_files(browser: &mut Browser, call: &Call, paths: &Value) -> Result<(), ApiError> {
    let paths = paths.as_object().map_or(vec![paths], |by_size| by_size.values().collect());
    if paths.is_empty() {
        return Err("The path property must not be empty.".into());
    }
    for path in paths {
        let path = path.as_str().map_or_else(|| path.to_string(), String::from);
        images::load(browser, call.from, &path).map_err(|error| match error {
            _ if !call.from.is_worker() => format!("Could not load action icon '{path}'."),
            ImageError::NotLoaded => format!("Failed to set icon '{path}': Failed to fetch"),
            ImageError::NotAnImage => format!("Failed to set icon '{path}': The source image could not be decoded."),
        })?;
    }
    Ok(())
}

fn check_icon_pixels(pixels: &Value) -> Result<(), ApiError> {
    let is_image = |image: &Value| ["width", "height", "data"].iter().all(|key| image.get(key).is_some());
    let by_size = pixels.as_object().filter(|by_size| !by_size.is_empty());
    if is_image(pixels) || by_size.is_some_and(|by_size| by_size.values().all(is_image)) {
        return Ok(());
    }
    Err("The imageData property must contain an ImageData object or dictionary of ImageData objects.".into())
}

/// A new extension is not pinned, and the simulated user leaves it so.
fn get_user_settings(_: &mut Browser, _: &Call) -> Reply {
    Ok(json!({ "isOnToolbar": false }).into())
}

/// The toolbar button, as it looks on one tab.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ActionState {
    pub badge_text: String,
    /// Red, green, blue and alpha.
    pub badge_background_color: [u8; 4],
    pub badge_text_color: [u8; 4],
    pub title: String,
    /// The URL of the popup, or empty.
    pub popup: String,
    pub enabled: bool,
}

impl Browser {
    /// On the active tab, if none is given.
    pub fn action_state(&self, tab: Option<TabId>) -> ActionState {
        let tab = tab.or(self.active_tab().ok());
        let get = |property| value(self, tab, property);
        let text = |property| String::deserialize(get(property)).unwrap_or_default();
        let color = |property| <[u8; 4]>::deserialize(get(property)).unwrap_or_default();
        ActionState {
            badge_text: text(BadgeText),
            badge_background_color: color(BadgeBackground),
            badge_text_color: color(BadgeTextColor),
            title: text(Title),
            popup: text(Popup),
            enabled: tab.map_or(get(Enabled) != false, |tab| self.is_action_usable(tab)),
        }
    }
}

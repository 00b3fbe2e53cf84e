//! Which items a menu shows, and what a click on one tells the extension.

use super::{Menu, kind, shown, strings};
use crate::frames::FrameId;
use crate::user::{Plan, plan};
use crate::{Browser, MenuTarget, Place, Refusal};
use extsim_package::{MatchPattern, Schemes};
use serde_json::{Value, json};
use url::Url;

impl MenuTarget {
    /// Its name among an item's `contexts`, and the URL that `targetUrlPatterns` applies to.
    fn context(&self) -> (&'static str, Option<&Url>) {
        match self {
            MenuTarget::Page => ("page", None),
            MenuTarget::Action => ("action", None),
            MenuTarget::Editable => ("editable", None),
            MenuTarget::Selection(_) => ("selection", None),
            MenuTarget::Link(url) => ("link", Some(url)),
            MenuTarget::Image(url) => ("image", Some(url)),
            MenuTarget::Video(url) => ("video", Some(url)),
            MenuTarget::Audio(url) => ("audio", Some(url)),
        }
    }

    /// The fields of `OnClickData` that say what was clicked. The toolbar button's menu has no `page`.
    fn describe(&self, page: Option<&Url>) -> Value {
        let mut info = page.map_or(json!({}), |url| json!({ "frameId": 0, "frameUrl": url, "pageUrl": url }));
        info["editable"] = (*self == MenuTarget::Editable).into();
        match (self, self.context()) {
            (MenuTarget::Selection(text), _) => info["selectionText"] = json!(text),
            (MenuTarget::Link(url), _) => info["linkUrl"] = json!(url),
            (_, (media, Some(url))) => (info["mediaType"], info["srcUrl"]) = (json!(media), json!(url)),
            _ => {}
        }
        info
    }
}

/// What keeps an item, and so all that is under it, from being used.
fn obstacle(item: &Value, on: &MenuTarget, page: Option<&Url>) -> Option<&'static str> {
    let (context, target) = on.context();
    let excludes = |key: &str, url: Option<&Url>| {
        let mut patterns = strings(&item[key]).filter_map(|it| MatchPattern::parse(it, Schemes::ALL).ok()).peekable();
        patterns.peek().is_some() && url.is_some_and(|url| !patterns.any(|it| it.matches(url)))
    };
    let is_for_context = match &item["contexts"] {
        Value::Null => context == "page",
        contexts => strings(contexts).any(|it| it == context || it == "all"),
    };
    [
        (item["visible"] == false, "it or its parent is hidden"),
        (item["enabled"] == false, "it or its parent is disabled"),
        (!is_for_context, "its contexts or its parent's do not include what was clicked"),
        (excludes("documentUrlPatterns", page), "documentUrlPatterns does not match the active tab"),
        (excludes("targetUrlPatterns", target), "targetUrlPatterns does not match what was clicked"),
    ]
    .into_iter()
    .find_map(|(applies, why)| applies.then_some(why))
}

impl Browser {
    pub fn menu_item_ids(&self) -> impl Iterator<Item = String> {
        self.peek::<Menu>().into_iter().flat_map(|menu| &menu.0).map(|item| shown(&item["id"]))
    }

    pub(crate) fn plan_menu_click(&self, id: String, on: MenuTarget) -> Result<Plan, Refusal> {
        let found = self.peek::<Menu>().zip(self.menu_item_ids().position(|it| it == id));
        let Some((menu, position)) = found else { return Err(Refusal::NoSuchMenuItem(id)) };
        let (tab, item) = (self.active_tab()?, &menu.0[position]);
        let page = match on {
            MenuTarget::Action => self.extension.manifest().action.as_ref().map(|_| None).ok_or(Refusal::NoAction)?,
            _ => Some(&self.shown_in(FrameId::top(Place::Tab(tab))).ok_or(Refusal::NoPage)?.url),
        };
        let mut lineage = std::iter::successors(Some(item), |it| Some(&menu.0[menu.find(it.get("parentId")?).ok()?]));
        let why = match kind(item) {
            "separator" => Some("it is a separator"),
            _ if menu.0.iter().any(|it| it["parentId"] == item["id"]) => Some("it opens a submenu"),
            _ => lineage.find_map(|it| obstacle(it, &on, page)),
        };
        if let Some(why) = why {
            return Err(Refusal::MenuItemUnavailable { id, why });
        }
        let mut info = on.describe(page);
        plan(move |browser| {
            browser.state::<Menu>().click(position, &mut info);
            browser.close_place(Place::Popup);
            browser.grant_active_tab(tab);
            // The user has chosen to use the extension on this tab, so it sees the URL whatever its permissions are.
            browser.emit_for_user("contextMenus.onClicked", vec![info, browser.tab_json_showing(tab, |_| true)]);
        })
    }
}

impl Menu {
    /// Checks or unchecks the item, and adds it to `info`.
    fn click(&mut self, position: usize, info: &mut Value) {
        let item = self.0[position].clone();
        let was_checked = item["checked"] == true;
        match kind(&item) {
            "checkbox" => self.0[position]["checked"] = (!was_checked).into(),
            "radio" => self.settle_radios(&item["parentId"], Some(position)),
            _ => {}
        }
        if kind(&item) != "normal" {
            (info["wasChecked"], info["checked"]) = (was_checked.into(), self.0[position]["checked"].clone());
        }
        info["menuItemId"] = item["id"].clone();
        if !item["parentId"].is_null() {
            info["parentMenuItemId"] = item["parentId"].clone();
        }
        info.sort_all_objects();
    }
}

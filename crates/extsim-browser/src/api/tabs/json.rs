//! A tab as an extension sees it.

use crate::navigation::NEW_TAB_URL;
use crate::strip::Tab;
use crate::{Browser, TabId};
use serde_json::{Value, json};
use url::Url;

/// The height of a window's tab strip and toolbar.
const TOOLBAR_HEIGHT: i32 = 87;

impl Browser {
    /// A `tabs.Tab`, without the URLs and the title if the extension may not see them. Null if there is no such tab.
    pub(crate) fn tab_json(&self, id: TabId) -> Value {
        self.tab_json_showing(id, |url| self.is_active_tab(id) || self.may_see(url))
    }

    /// Whether the extension may know that a tab is at `url`. A tab that has not loaded anything yet has none.
    pub(crate) fn may_see(&self, url: Option<&Url>) -> bool {
        !self.settings.policy.checks_access
            || self.grants.has_permission("tabs")
            || url.is_some_and(|url| self.is_extension_url(url) || self.grants.has_host_access(url))
    }

    pub(crate) fn tab_json_showing(&self, id: TabId, may_see: impl Fn(Option<&Url>) -> bool) -> Value {
        let Ok(tab) = self.tab(id) else { return Value::Null };
        let window = &self.strip.windows[&tab.window];
        let bounds = window.shown_bounds();
        let muted_info = match tab.is_muted {
            Some(is_muted) => json!({ "extensionId": self.extension.id(), "muted": is_muted, "reason": "extension" }),
            None => json!({ "muted": false }),
        };
        let mut json = json!({
            "active": window.active == Some(id),
            "audible": false,
            "autoDiscardable": tab.is_auto_discardable,
            "discarded": false,
            "frozen": false,
            "groupId": self.group_of(id).unwrap_or(-1),
            "height": bounds.height.saturating_sub(TOOLBAR_HEIGHT).max(0),
            "highlighted": window.highlighted.contains(&id),
            "id": id,
            "incognito": false,
            "index": window.index_of(id),
            "lastAccessed": tab.last_accessed,
            "mutedInfo": muted_info,
            "pinned": tab.is_pinned,
            "selected": window.active == Some(id),
            "splitViewId": -1,
            "status": if self.is_loading(tab) { "loading" } else { "complete" },
            "width": bounds.width,
            "windowId": tab.window,
        });
        if let Some(opener) = tab.opener {
            json["openerTabId"] = json!(opener);
        }
        if let Some(pending) = tab.pending.as_ref().filter(|pending| may_see(Some(&pending.url))) {
            json["pendingUrl"] = pending.url.as_str().into();
        }
        if may_see(tab.url()) {
            json["title"] = tab.title().into();
            json["url"] = tab.url().map_or("", Url::as_str).into();
        }
        tab.seeded.apply_to(&mut json);
        json.sort_all_objects();
        json
    }
}

impl Tab {
    /// What the address bar shows once the pending load is left aside.
    pub fn url(&self) -> Option<&Url> {
        self.history.current().map(|entry| &entry.url)
    }

    /// The page's own title, or else its URL.
    pub fn title(&self) -> &str {
        match self.history.current() {
            Some(entry) if !entry.title.is_empty() => &entry.title,
            Some(entry) => title_from_url(&entry.url),
            None if self.pending.as_ref().is_some_and(|pending| pending.url.as_str() == NEW_TAB_URL) => "New Tab",
            None => "",
        }
    }
}

fn title_from_url(url: &Url) -> &str {
    if !matches!(url.scheme(), "http" | "https") {
        return url.as_str();
    }
    let rest = &url[url::Position::BeforeHost..];
    let rest = rest.strip_prefix("www.").unwrap_or(rest);
    if &url[url::Position::BeforePath..] == "/" { rest.trim_end_matches('/') } else { rest }
}

//! Windows, and the tabs in each.

use crate::api::Change;
use crate::documents::Place;
use crate::navigation::Navigation;
use crate::protocol::ApiError;
use crate::{Browser, DocumentId, TabId, WindowId};
use std::collections::{BTreeMap, BTreeSet};
use url::Url;

/// Far from the tab IDs, so that code which confuses the two fails here as it does in Chromium.
const FIRST_WINDOW_ID: i32 = 100_001;

pub(crate) struct Tab {
    pub window: WindowId,
    /// `None` until the tab's first navigation commits.
    pub document: Option<DocumentId>,
    pub pending: Option<Navigation>,
}

#[derive(Default)]
pub(crate) struct Window {
    /// From left to right.
    pub tabs: Vec<TabId>,
    pub active: Option<TabId>,
}

#[derive(Default)]
pub(crate) struct Strip {
    pub tabs: BTreeMap<TabId, Tab>,
    pub windows: BTreeMap<WindowId, Window>,
    pub focused: Option<WindowId>,
    /// What the user has opened. Where no site serves it, it is a blank page and not an error.
    pub opened_by_user: BTreeSet<Url>,
    tab_count: i32,
    window_count: i32,
}

impl Browser {
    pub(crate) fn open_first_window(&mut self) {
        let window = self.add_window();
        let id = self.add_tab(window);
        let url = Url::parse("about:blank").expect("a valid URL");
        let document = self.open_initial_document(Place::Tab(id), url);
        self.strip.tabs.entry(id).and_modify(|tab| tab.document = Some(document));
    }

    pub(crate) fn open_tab_as_user(&mut self, url: Url) {
        let window = self.strip.focused.unwrap_or_else(|| self.add_window());
        let tab = self.add_tab(window);
        self.strip.opened_by_user.insert(url.clone());
        self.navigate(tab, url);
        self.announce(Change::TabCreated(tab));
    }

    pub(crate) fn existing_tab(&self, id: i64) -> Result<TabId, ApiError> {
        let tab = i32::try_from(id).ok().map(TabId).filter(|tab| self.strip.tabs.contains_key(tab));
        tab.ok_or_else(|| format!("No tab with id: {id}.").into())
    }

    pub(crate) fn existing_window(&self, id: i64) -> Result<WindowId, ApiError> {
        const WINDOW_ID_CURRENT: i64 = -2;
        let window = if id == WINDOW_ID_CURRENT { self.strip.focused } else { i32::try_from(id).ok().map(WindowId) };
        let window = window.filter(|window| self.strip.windows.contains_key(window));
        window.ok_or_else(|| format!("No window with id: {id}.").into())
    }

    fn add_window(&mut self) -> WindowId {
        let id = WindowId(FIRST_WINDOW_ID + self.strip.window_count);
        self.strip.window_count += 1;
        self.strip.windows.insert(id, Window::default());
        self.strip.focused = Some(id);
        id
    }

    fn add_tab(&mut self, window: WindowId) -> TabId {
        self.strip.tab_count += 1;
        let id = TabId(self.strip.tab_count);
        self.strip.tabs.insert(id, Tab { window, document: None, pending: None });
        self.strip.windows.entry(window).and_modify(|window| {
            window.tabs.push(id);
            window.active = Some(id);
        });
        id
    }
}

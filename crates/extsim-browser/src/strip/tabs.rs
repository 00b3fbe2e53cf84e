//! Opening, moving and closing tabs.

use super::windows::FIRST_WINDOW_ID;
use super::{Seeded, Tab, Window, next_id};
use crate::api::Change;
use crate::documents::{Place, TOP_FRAME};
use crate::frames::{FrameId, Sandbox};
use crate::navigation::{History, Load, Step};
use crate::protocol::ApiError;
use crate::{Browser, TabId, WindowId};
use url::Url;

/// The most tabs that can be open at once. It ends a chain of tabs that open tabs.
pub const MAX_TABS: usize = 500;

pub(crate) struct NewTab {
    pub url: Url,
    /// A window that has no room for tabs gives way to the normal one in front, as does `None`.
    pub window: Option<WindowId>,
    /// `None` is the end.
    pub index: Option<usize>,
    pub is_active: bool,
    pub is_pinned: bool,
    pub opener: Option<TabId>,
    /// What a duplicate starts with. It loads the current entry again.
    pub history: History,
    /// For a tab that a page opens: its first load, and the frame of that page.
    pub by_page: Option<(Load, FrameId)>,
}

impl NewTab {
    /// An active tab at the end of the window in front.
    pub fn at(url: Url) -> NewTab {
        let history = History::default();
        NewTab {
            url,
            window: None,
            index: None,
            is_active: true,
            is_pinned: false,
            opener: None,
            history,
            by_page: None,
        }
    }
}

impl Browser {
    /// The browser's first state. It is there before any extension is, so nothing is announced.
    pub(crate) fn open_first_window(&mut self) {
        self.strip.last_window_id = FIRST_WINDOW_ID - 1;
        let window = self.add_window(Window::default());
        self.strip.focused = Some(window);
        let url = Url::parse("about:blank").expect("a valid URL");
        let id = self.add_tab(window, NewTab::at(url.clone()));
        let document = self.open_initial_document(Place::Tab(id), url.clone());
        let item = self.document_mut(document).item.clone();
        let tab = self.strip.tab_mut(id);
        tab.history.commit(Step::Push, url);
        tab.history.set_item(TOP_FRAME, item, false);
        tab.document = Some(document);
    }

    /// Opens a tab and starts its load. The window and the opener, if given, must exist.
    pub(crate) fn open_tab(&mut self, mut new: NewTab) -> Result<TabId, ApiError> {
        self.check_room_for_tabs(1)?;
        let takes_tabs = |id: &WindowId| self.strip.windows[id].takes_tabs();
        let existing = new.window.into_iter().chain(self.strip.front_to_back()).find(takes_tabs);
        let window = existing.unwrap_or_else(|| self.open_window(Window::default()));
        let (url, is_active) = (new.url.clone(), new.is_active || self.strip.windows[&window].tabs.is_empty());
        let step = if new.history.current().is_some() { Step::RELOAD } else { Step::Push };
        let by_page = new.by_page.take();
        let id = self.add_tab(window, NewTab { is_active, ..new });
        match by_page {
            Some((load, source)) => self.start_opened_tab(FrameId::top(Place::Tab(id)), load, source),
            None => self.navigate(id, url, step),
        }
        self.announce(Change::TabCreated(id));
        if is_active {
            self.announce(Change::TabActivated(id));
            self.announce(Change::TabsHighlighted(window));
        }
        if existing.is_none() {
            self.focus_window(window);
        }
        Ok(id)
    }

    pub(crate) fn check_room_for_tabs(&self, count: usize) -> Result<(), ApiError> {
        if self.strip.tabs.len() + count > MAX_TABS {
            return Err(format!("extsim allows {MAX_TABS} open tabs. Do the extension's tabs open more tabs?").into());
        }
        Ok(())
    }

    /// Closes a tab, and its window if it was the last one there.
    pub(crate) fn close_tab(&mut self, id: TabId) {
        self.announce(Change::TabClosing(id));
        let window = self.strip.tabs[&id].window;
        self.changing_selection(window, |browser, _| browser.destroy_tab(id, false));
        self.close_window_if_empty(window);
    }

    /// Moves a tab as near to `index` as its pinning allows.
    pub(crate) fn move_tab(&mut self, id: TabId, index: usize) {
        self.reposition_tab(id, index, None);
    }

    /// Moves a tab to another window, where it is not pinned. Closes the window that this leaves empty.
    pub(crate) fn move_tab_to_window(&mut self, id: TabId, target: WindowId, index: usize) {
        let source = self.strip.tabs[&id].window;
        if std::mem::take(&mut self.strip.tab_mut(id).is_pinned) {
            self.announce(Change::TabPinned(id));
        }
        self.changing_selection(source, |browser, window| {
            let index = browser.take_out_tab(id);
            browser.announce(Change::TabDetached { tab: id, window, index });
        });
        self.strip.tab_mut(id).window = target;
        self.insert_tab(id, index);
        self.announce(Change::TabAttached(id));
        if self.strip.windows[&target].active.is_none() {
            self.activate_tab(id);
        }
        self.close_window_if_empty(source);
    }

    pub(crate) fn set_pinned(&mut self, id: TabId, is_pinned: bool) {
        if std::mem::replace(&mut self.strip.tab_mut(id).is_pinned, is_pinned) != is_pinned {
            // Either way, the tab goes to the border between the pinned tabs and the rest.
            self.reposition_tab(id, if is_pinned { usize::MAX } else { 0 }, Some(Change::TabPinned(id)));
        }
    }

    pub(super) fn destroy_tab(&mut self, id: TabId, is_window_closing: bool) {
        self.cancel_navigation(FrameId::top(Place::Tab(id)));
        self.take_out_tab(id);
        let Some(Tab { window, .. }) = self.strip.tabs.remove(&id) else { return };
        for document in self.documents_in(id).iter().map(|document| document.id).collect::<Vec<_>>() {
            self.close_document(document);
        }
        self.announce(Change::TabRemoved { tab: id, window, is_window_closing });
    }

    fn add_tab(&mut self, window: WindowId, new: NewTab) -> TabId {
        let id = TabId(next_id(&mut self.strip.last_tab_id, |id| self.strip.tabs.contains_key(&TabId(id))));
        self.add_tab_as(id, window, new);
        id
    }

    pub(super) fn add_tab_as(&mut self, id: TabId, window: WindowId, new: NewTab) {
        let tab = Tab {
            window,
            document: None,
            pending: None,
            history: new.history,
            opener: new.opener.filter(|opener| self.strip.tabs[opener].window == window),
            is_pinned: new.is_pinned,
            sandbox: Sandbox::default(),
            is_muted: None,
            is_auto_discardable: true,
            last_accessed: self.date(),
            seeded: Seeded::default(),
        };
        self.strip.tabs.insert(id, tab);
        self.insert_tab(id, new.index.unwrap_or(usize::MAX));
        if new.is_active {
            let window = self.strip.window_mut(window);
            (window.active, window.highlighted) = (Some(id), [id].into());
        }
    }

    /// `cause` is announced before the move is, but with the tab in its new place.
    fn reposition_tab(&mut self, id: TabId, index: usize, cause: Option<Change>) {
        self.changing_selection(self.strip.tabs[&id].window, |browser, window| {
            let from = browser.strip.windows[&window].index_of(id);
            browser.strip.window_mut(window).tabs.remove(from);
            let to = browser.insert_tab(id, index);
            if let Some(cause) = cause {
                browser.announce(cause);
            }
            if from != to {
                browser.hand_over_opened_tabs(id);
                browser.announce(Change::TabMoved { tab: id, from, to });
            }
        });
    }

    /// Lists a tab in its window, and returns the index that it got.
    fn insert_tab(&mut self, id: TabId, index: usize) -> usize {
        let tab = &self.strip.tabs[&id];
        let row = &self.strip.windows[&tab.window].tabs;
        let pinned = row.partition_point(|it| self.strip.tabs[it].is_pinned);
        let index = if tab.is_pinned { index.min(pinned) } else { index.clamp(pinned, row.len()) };
        self.strip.window_mut(tab.window).tabs.insert(index, id);
        index
    }

    /// When a tab moves or leaves, the tabs that it opened go to its own opener.
    fn hand_over_opened_tabs(&mut self, id: TabId) {
        let opener = self.strip.tabs[&id].opener;
        for (child, tab) in self.strip.tabs.iter_mut().filter(|(_, tab)| tab.opener == Some(id)) {
            tab.opener = opener.filter(|opener| opener != child);
        }
    }

    /// Takes a tab out of its window, and returns the index that it had.
    pub(super) fn take_out_tab(&mut self, id: TabId) -> usize {
        self.hand_over_opened_tabs(id);
        let successor = self.successor(id);
        self.strip.tab_mut(id).opener = None;
        let window = self.strip.window_mut(self.strip.tabs[&id].window);
        let index = window.index_of(id);
        window.tabs.remove(index);
        window.highlighted.remove(&id);
        if window.active == Some(id) {
            window.active = successor;
            window.highlighted.extend(successor);
        }
        index
    }
}

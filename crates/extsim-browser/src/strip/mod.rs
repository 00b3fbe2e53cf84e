//! Windows, and the tabs in each.

mod seeding;
mod selection;
mod session;
mod tabs;
mod windows;

pub use seeding::{TabSeed, WindowSeed};
pub use tabs::MAX_TABS;
pub(crate) use tabs::NewTab;
pub(crate) use windows::{Bounds, WindowKind, WindowState};

use crate::frames::Sandbox;
use crate::navigation::{History, Navigation};
use crate::protocol::ApiError;
use crate::{Browser, ContextId, DocumentId, TabId, WindowId};
use seeding::Seeded;
use std::collections::{BTreeMap, BTreeSet};
use url::Url;

pub(crate) struct Tab {
    pub window: WindowId,
    /// The document of the top frame. `None` until the tab's first navigation commits.
    pub document: Option<DocumentId>,
    pub pending: Option<Navigation>,
    pub history: History,
    pub opener: Option<TabId>,
    /// What it has from the sandboxed page that opened it.
    pub sandbox: Sandbox,
    pub is_pinned: bool,
    /// `None` until the extension first mutes the tab.
    pub is_muted: Option<bool>,
    pub is_auto_discardable: bool,
    /// The date on which it last became active.
    pub last_accessed: f64,
    pub seeded: Seeded,
}

#[derive(Default)]
pub(crate) struct Window {
    /// From left to right, with the pinned ones first.
    pub tabs: Vec<TabId>,
    /// `None` while the window opens or closes, or if it was seeded so.
    pub active: Option<TabId>,
    /// Includes the active tab.
    pub highlighted: BTreeSet<TabId>,
    pub kind: WindowKind,
    pub state: WindowState,
    pub bounds: Bounds,
    pub seeded: Seeded,
}

impl Window {
    pub fn takes_tabs(&self) -> bool {
        self.kind == WindowKind::Normal || self.tabs.is_empty()
    }

    pub fn index_of(&self, tab: TabId) -> usize {
        self.tabs.iter().position(|it| *it == tab).expect("a tab is listed in its window")
    }
}

#[derive(Default)]
pub(crate) struct Strip {
    pub tabs: BTreeMap<TabId, Tab>,
    pub windows: BTreeMap<WindowId, Window>,
    pub focused: Option<WindowId>,
    /// What the user has opened. Where no site serves it, it is a blank page and not an error.
    pub opened_by_user: BTreeSet<Url>,
    /// Every window, from the back of the screen to the front.
    stacking: Vec<WindowId>,
    last_tab_id: i32,
    last_window_id: i32,
}

/// Counts up, past the IDs that were seeded.
fn next_id(last: &mut i32, is_taken: impl Fn(i32) -> bool) -> i32 {
    *last = (last.saturating_add(1)..i32::MAX).chain(1..).find(|id| !is_taken(*id)).expect("few IDs are in use");
    *last
}

impl Strip {
    pub fn tab_mut(&mut self, id: TabId) -> &mut Tab {
        self.tabs.get_mut(&id).expect("the caller has checked the tab's ID")
    }

    pub fn window_mut(&mut self, id: WindowId) -> &mut Window {
        self.windows.get_mut(&id).expect("the caller has checked the window's ID")
    }

    /// The windows, starting with the one that had the focus last.
    pub fn front_to_back(&self) -> impl Iterator<Item = WindowId> {
        self.stacking.iter().rev().copied()
    }
}

impl Browser {
    /// Finds a tab, or gives Chromium's error.
    pub(crate) fn tab(&self, id: TabId) -> Result<&Tab, ApiError> {
        self.strip.tabs.get(&id).ok_or_else(|| format!("No tab with id: {}.", id.0).into())
    }

    /// Finds a window, or gives Chromium's error.
    pub(crate) fn window(&self, id: WindowId) -> Result<&Window, ApiError> {
        self.strip.windows.get(&id).ok_or_else(|| id.missing())
    }

    /// The open tab that shows a context.
    pub(crate) fn tab_of(&self, context: ContextId) -> Option<TabId> {
        self.document(context.document()?)?.tab().filter(|tab| self.strip.tabs.contains_key(tab))
    }

    /// The window that shows a context, or else the one that had the focus last.
    pub(crate) fn current_window(&self, context: ContextId) -> Result<WindowId, ApiError> {
        let own = context.document().and_then(|id| self.window_of(self.document(id)?));
        let own = own.filter(|window| self.strip.windows.contains_key(window));
        own.or(self.strip.front_to_back().next()).ok_or("No current window".into())
    }

    /// Checks a window ID from an extension. An omitted one and `WINDOW_ID_CURRENT` mean the current window.
    pub(crate) fn window_or_current(&self, id: Option<WindowId>, context: ContextId) -> Result<WindowId, ApiError> {
        match id {
            None | Some(WindowId::CURRENT) => self.current_window(context),
            Some(id) => self.window(id).map(|_| id),
        }
    }

    /// Checks a tab ID from an extension. An omitted one means the active tab of the current window.
    pub(crate) fn tab_or_active(&self, id: Option<TabId>, context: ContextId) -> Result<TabId, ApiError> {
        match id {
            Some(id) => self.tab(id).map(|_| id),
            None => self.window(self.current_window(context)?)?.active.ok_or("No selected tab".into()),
        }
    }

    pub(crate) fn is_loading(&self, tab: &Tab) -> bool {
        tab.pending.is_some() || tab.document.and_then(|id| self.document(id)).is_some_and(|it| !it.is_loaded)
    }
}

impl WindowId {
    pub(crate) const NONE: WindowId = WindowId(-1);
    pub(crate) const CURRENT: WindowId = WindowId(-2);

    pub(crate) fn missing(self) -> ApiError {
        format!("No window with id: {}.", self.0).into()
    }
}

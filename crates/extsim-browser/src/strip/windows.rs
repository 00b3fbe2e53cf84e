//! Opening, focusing and closing windows.

use super::{Window, next_id};
use crate::api::Change;
use crate::{Browser, WindowId};
use serde::{Deserialize, Serialize};

/// Far from the tab IDs, so that code which confuses the two fails here as it does in Chromium.
pub(super) const FIRST_WINDOW_ID: i32 = 100_001;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum WindowKind {
    #[default]
    Normal,
    /// Holds one tab.
    #[serde(alias = "panel")]
    Popup,
}

impl WindowKind {
    pub fn name(self) -> &'static str {
        match self {
            WindowKind::Normal => "normal",
            WindowKind::Popup => "popup",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum WindowState {
    #[default]
    Normal,
    Minimized,
    Maximized,
    Fullscreen,
    LockedFullscreen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Bounds {
    /// The simulated machine's only display.
    pub const SCREEN: Bounds = Bounds { left: 0, top: 0, width: 1920, height: 1080 };

    pub fn is_half_on_screen(self) -> bool {
        let visible = |start: i32, length: i32, limit: i32| {
            i64::from(start.saturating_add(length).clamp(0, limit) - start.clamp(0, limit))
        };
        let area =
            visible(self.left, self.width, Self::SCREEN.width) * visible(self.top, self.height, Self::SCREEN.height);
        area >= i64::from(self.width) * i64::from(self.height) / 2
    }
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds { left: 10, top: 10, width: 1280, height: 800 }
    }
}

impl Window {
    /// Where the window is now. `bounds` is where it goes back to.
    pub fn shown_bounds(&self) -> Bounds {
        if matches!(self.state, WindowState::Normal | WindowState::Minimized) { self.bounds } else { Bounds::SCREEN }
    }
}

impl Browser {
    /// Opens a window behind the others. The caller gives it a tab.
    pub(crate) fn open_window(&mut self, window: Window) -> WindowId {
        let id = self.add_window(window);
        self.announce(Change::WindowCreated(id));
        id
    }

    pub(crate) fn close_window(&mut self, id: WindowId) {
        self.announce(Change::WindowClosing(id));
        while let Some(&tab) = self.strip.windows[&id].tabs.last() {
            self.destroy_tab(tab, true);
        }
        self.close_window_if_empty(id);
    }

    pub(crate) fn focus_window(&mut self, id: WindowId) {
        let window = self.strip.window_mut(id);
        if window.state == WindowState::Minimized {
            window.state = WindowState::Normal;
        }
        self.strip.stacking.retain(|it| *it != id);
        self.strip.stacking.push(id);
        if self.strip.focused.replace(id) != Some(id) {
            self.announce(Change::FocusChanged);
        }
    }

    /// If the window has the focus, passes it to the next one that is on the screen.
    pub(crate) fn blur_window(&mut self, id: WindowId) {
        if self.strip.focused != Some(id) {
            return;
        }
        let can_take_it = |it: &WindowId| *it != id && self.strip.windows[it].state != WindowState::Minimized;
        let next = self.strip.front_to_back().find(can_take_it);
        match next {
            Some(next) => self.focus_window(next),
            None => {
                self.strip.focused = None;
                self.announce(Change::FocusChanged);
            }
        }
    }

    pub(super) fn add_window(&mut self, window: Window) -> WindowId {
        let id = WindowId(next_id(&mut self.strip.last_window_id, |id| self.strip.windows.contains_key(&WindowId(id))));
        self.add_window_as(id, window);
        id
    }

    pub(super) fn add_window_as(&mut self, id: WindowId, window: Window) {
        self.strip.windows.insert(id, window);
        self.strip.stacking.insert(0, id);
    }

    pub(super) fn close_window_if_empty(&mut self, id: WindowId) {
        let Window { tabs, kind, .. } = &self.strip.windows[&id];
        if tabs.is_empty() {
            let change = Change::WindowRemoved { window: id, kind: *kind };
            self.strip.windows.remove(&id);
            self.strip.stacking.retain(|it| *it != id);
            self.announce(change);
            self.blur_window(id);
        }
    }
}

//! What is on the screen: which pages are visible, and the popup and the side panel.

use super::{Frame, FrameId, FrameNotice};
use crate::api::Change;
use crate::documents::Document;
use crate::navigation::{Load, Step};
use crate::strip::WindowState;
use crate::{Browser, Place, WindowId};
use serde_json::Value;
use url::Url;

impl Browser {
    /// Opens a page that is in no tab, such as the popup of a window, in place of any that is open there.
    pub(crate) fn open_view(&mut self, place: Place, window: impl Into<Option<WindowId>>, url: Url) {
        let frame = FrameId::top(place);
        self.remove_frame(frame);
        self.frames.by_id.insert(frame, Frame { window: window.into(), ..Frame::default() });
        self.start_load(frame, Load::by_browser(url, Step::Push));
    }

    /// The window that has the popup or the side panel, if it is open.
    pub(crate) fn window_of_view(&self, place: Place) -> Option<WindowId> {
        self.frames.by_id.get(&FrameId::top(place))?.window
    }

    /// The frames that `extension.getViews` gives for a filter.
    pub fn views(&self, filter: &Value) -> Vec<FrameId> {
        let is_wanted = |document: &&Document| {
            let has =
                |key: &str, id: Option<i32>| filter[key].as_i64().is_none_or(|it| it < 0 || Some(it as i32) == id);
            let is_of_type = match filter["type"].as_str() {
                Some("popup") => document.place == Place::Popup,
                Some(_) => document.tab().is_some(),
                None => true,
            };
            is_of_type
                && has("tabId", document.tab().map(|it| it.0))
                && has("windowId", self.window_of(document).map(|it| it.0))
        };
        let own = self.documents().filter(|document| document.frame_id().is_top() && self.is_own_page(document));
        own.filter(is_wanted).map(Document::frame_id).collect()
    }

    /// Whether any tab, popup or side panel has yet to finish loading.
    pub fn is_any_page_loading(&self) -> bool {
        self.strip.tabs.values().any(|tab| self.is_loading(tab))
            || self.frames.by_id.values().any(|frame| frame.pending.is_some())
            || self.documents().any(|document| !document.is_loaded)
    }

    pub(crate) fn is_visible(&self, place: Place) -> bool {
        let Place::Tab(tab) = place else { return true };
        let window = self.strip.tabs.get(&tab).and_then(|tab| self.strip.windows.get(&tab.window));
        window.is_some_and(|window| window.active == Some(tab) && window.state != WindowState::Minimized)
    }

    /// Shows, hides and closes pages as tabs and windows come to the front.
    pub(crate) fn update_views(&mut self, change: &Change) {
        let popup = self.window_of_view(Place::Popup);
        let loses_focus = match *change {
            _ if !self.settings.policy.loads_pages => return,
            Change::TabActivated(tab) => popup == Some(self.strip.tabs[&tab].window),
            Change::FocusChanged => popup != self.strip.focused,
            Change::TabAttached(_) => false,
            Change::WindowRemoved { window, .. } => {
                if self.window_of_view(Place::SidePanel) == Some(window) {
                    self.close_place(Place::SidePanel);
                }
                popup == Some(window)
            }
            _ => return,
        };
        if loses_focus {
            self.close_place(Place::Popup);
        }
        let stale = self.documents().filter(|document| document.is_visible != self.is_visible(document.place));
        for (id, is_visible) in stale.map(|it| (it.id, !it.is_visible)).collect::<Vec<_>>() {
            self.document_mut(id).is_visible = is_visible;
            self.tell_page(id, FrameNotice::Visibility(is_visible));
        }
    }
}

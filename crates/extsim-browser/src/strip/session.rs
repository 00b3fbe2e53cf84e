//! The windows and tabs that a browser starts with after a restart.

use super::{NewTab, Window};
use crate::Browser;
use url::Url;

/// From the back of the screen to the front.
pub(crate) type Session = Vec<(Window, Vec<NewTab>)>;

impl Browser {
    /// What "Continue where you left off" would bring back, if anything. A tab that has loaded nothing is left out.
    pub(crate) fn save_session(&self) -> Option<Session> {
        let windows = self.strip.stacking.iter().map(|id| {
            let Window { tabs, active, kind, state, bounds, .. } = &self.strip.windows[id];
            let tabs = tabs.iter().filter_map(|id| {
                let tab = &self.strip.tabs[id];
                let new = NewTab::at(tab.history.current()?.url.clone());
                let is_active = *active == Some(*id);
                Some(NewTab { is_active, is_pinned: tab.is_pinned, history: tab.history.clone(), ..new })
            });
            (Window { kind: *kind, state: *state, bounds: *bounds, ..Window::default() }, tabs.collect::<Vec<_>>())
        });
        let session: Session = windows.filter(|(_, tabs)| !tabs.is_empty()).collect();
        (!session.is_empty()).then_some(session)
    }

    pub(crate) fn open_session(&mut self, session: Option<Session>) {
        let blank = || vec![(Window::default(), vec![NewTab::at(Url::parse("about:blank").expect("a valid URL"))])];
        for (window, tabs) in session.unwrap_or_else(blank) {
            let window = self.open_window(window);
            for tab in tabs {
                self.open_tab(NewTab { window: Some(window), ..tab }).expect("there was room for these tabs");
            }
            self.focus_window(window);
        }
    }
}

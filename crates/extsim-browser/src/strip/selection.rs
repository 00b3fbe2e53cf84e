//! Which tab of a window is active, and which are highlighted.

use super::Window;
use crate::api::Change;
use crate::{Browser, TabId, WindowId};
use std::collections::BTreeSet;

impl Window {
    pub fn highlighted_in_order(&self) -> impl Iterator<Item = (usize, TabId)> {
        self.tabs.iter().copied().enumerate().filter(|(_, tab)| self.highlighted.contains(tab))
    }
}

impl Browser {
    pub(crate) fn activate_tab(&mut self, id: TabId) {
        if self.strip.windows[&self.strip.tabs[&id].window].active != Some(id) {
            self.highlight_tabs(id, BTreeSet::new());
        }
    }

    /// Activates a tab, and highlights exactly it and `others` in its window.
    pub(crate) fn highlight_tabs(&mut self, active: TabId, mut others: BTreeSet<TabId>) {
        others.insert(active);
        self.changing_selection(self.strip.tabs[&active].window, |browser, window| {
            let window = browser.strip.window_mut(window);
            (window.active, window.highlighted) = (Some(active), others);
        });
    }

    /// Adds a tab to the highlighted ones or takes it out. The only one stays highlighted.
    pub(crate) fn set_highlighted(&mut self, id: TabId, is_highlighted: bool) {
        let window = &self.strip.windows[&self.strip.tabs[&id].window];
        if window.highlighted.contains(&id) == is_highlighted {
            return;
        }
        let others: Vec<_> = window.highlighted_in_order().map(|(_, tab)| tab).filter(|tab| *tab != id).collect();
        let remaining = window.active.filter(|active| *active != id).or(others.first().copied());
        if let Some(active) = if is_highlighted { Some(id) } else { remaining } {
            self.highlight_tabs(active, others.into_iter().collect());
        }
    }

    /// Runs `change`, then announces what it did to the selection. Chromium keeps a selection as indices, so it also
    /// changes when a highlighted tab shifts.
    pub(super) fn changing_selection(&mut self, id: WindowId, change: impl FnOnce(&mut Browser, WindowId)) {
        let selection = |window: &Window| (window.active, window.highlighted_in_order().collect::<Vec<_>>());
        let before = selection(&self.strip.windows[&id]);
        change(self, id);
        let after = selection(&self.strip.windows[&id]);
        let Some(active) = after.0 else { return };
        if before.0 != after.0 {
            self.strip.tab_mut(active).last_accessed = self.date();
            self.announce(Change::TabActivated(active));
        }
        if before != after {
            self.announce(Change::TabsHighlighted(id));
        }
    }

    /// The tab that becomes active when the active one leaves: a highlighted one, one with the same opener, its
    /// opener, or a neighbour.
    pub(super) fn successor(&self, id: TabId) -> Option<TabId> {
        let tab = &self.strip.tabs[&id];
        let window = &self.strip.windows[&tab.window];
        let (left, right) = window.tabs.split_at(window.index_of(id));
        let nearest = || right[1..].iter().chain(left.iter().rev()).copied();
        let opened_by = |opener| nearest().find(|it| self.strip.tabs[it].opener == Some(opener));
        let highlighted = window.highlighted_in_order().map(|(_, it)| it).find(|it| *it != id);
        highlighted.or_else(|| opened_by(tab.opener?)).or(tab.opener).or(nearest().next())
    }
}

//! `<select>` and its options.

use crate::{Dom, NodeId, Result};
use std::collections::BTreeSet;

/// The most options that Chromium makes for a `length` or an index.
const MAX_OPTIONS: usize = 100_000;

impl Dom {
    /// The list that an option, or a group of them, is in.
    pub fn select_of(&self, id: NodeId) -> Option<NodeId> {
        let holder =
            self.lineage(id).skip(1).find(|&it| matches!(self.html_name(it), "datalist" | "option" | "select"));
        holder.filter(|&it| self.html_name(it) == "select")
    }

    pub fn options_of(&self, select: NodeId) -> Vec<NodeId> {
        self.descendants_named(select, "option").filter(|&it| self.select_of(it) == Some(select)).collect()
    }

    pub fn option_text(&self, option: NodeId) -> String {
        self.text_content(option).unwrap_or_default().split_ascii_whitespace().collect::<Vec<_>>().join(" ")
    }

    pub fn is_disabled_option(&self, id: NodeId) -> bool {
        let is_off = |it| matches!(self.html_name(it), "optgroup" | "option") && self.has_attribute(it, "disabled");
        is_off(id) || (self.html_name(id) == "option" && self.parent(id).is_some_and(is_off))
    }

    fn wants_selection(&self, option: NodeId) -> bool {
        self.control(option, |it| it.checked).unwrap_or_else(|| self.has_attribute(option, "selected"))
    }

    pub(super) fn is_drop_down(&self, select: NodeId) -> bool {
        !self.has_attribute(select, "multiple") && self.integer(select, "size").is_none_or(|size| size <= 1)
    }

    /// The one of these options that a list with a single choice shows.
    fn choice_among(&self, select: NodeId, options: &[NodeId]) -> Option<NodeId> {
        let needs_one = self.is_drop_down(select) && !self.control(select, |it| it.is_cleared);
        let first = || options.iter().find(|&&it| needs_one && !self.is_disabled_option(it));
        options.iter().rfind(|&&it| self.wants_selection(it)).or_else(first).copied()
    }

    pub fn selected_options(&self, select: NodeId) -> Vec<NodeId> {
        let options = self.options_of(select);
        match self.has_attribute(select, "multiple") {
            true => options.into_iter().filter(|&it| self.wants_selection(it)).collect(),
            false => self.choice_among(select, &options).into_iter().collect(),
        }
    }

    pub fn is_selected(&self, option: NodeId) -> bool {
        match self.select_of(option).filter(|&select| !self.has_attribute(select, "multiple")) {
            Some(select) => self.selected_options(select) == [option],
            None => self.wants_selection(option),
        }
    }

    pub fn option_index(&self, option: NodeId) -> usize {
        self.select_of(option).and_then(|it| self.options_of(it).iter().position(|&it| it == option)).unwrap_or(0)
    }

    pub fn selected_index(&self, select: NodeId) -> i32 {
        self.selected_options(select).first().map_or(-1, |&option| self.option_index(option) as i32)
    }

    pub fn set_selected(&mut self, option: NodeId, is_selected: bool) {
        self.control_mut(option).is_checked_dirty = true;
        self.choose(option, is_selected);
    }

    /// As [`set_selected`](Dom::set_selected), until the `selected` attribute next changes.
    pub fn choose(&mut self, option: NodeId, is_selected: bool) {
        self.control_mut(option).checked = Some(is_selected);
        match self.select_of(option).filter(|&select| !self.has_attribute(select, "multiple")) {
            Some(select) if is_selected => self.mark_only(select, Some(option)),
            Some(select) => self.control_mut(select).is_cleared = false,
            None => {}
        }
    }

    fn mark_only(&mut self, select: NodeId, chosen: Option<NodeId>) {
        for option in self.options_of(select) {
            self.control_mut(option).checked = Some(Some(option) == chosen);
        }
        self.control_mut(select).is_cleared = chosen.is_none();
    }

    /// Selects one option, or none.
    pub fn select_only(&mut self, select: NodeId, chosen: Option<NodeId>) {
        self.mark_only(select, chosen);
        chosen.into_iter().for_each(|option| self.control_mut(option).is_checked_dirty = true);
    }

    /// A list keeps its choice when options arrive, unless one of them is selected.
    pub(super) fn follow_options(&mut self, parent: NodeId, added: &[NodeId], removed: &[NodeId]) {
        if !added.iter().chain(removed).any(|&it| matches!(self.html_name(it), "optgroup" | "option")) {
            return;
        }
        let select = if self.html_name(parent) == "select" { Some(parent) } else { self.select_of(parent) };
        let Some(select) = select.filter(|&select| !self.has_attribute(select, "multiple")) else { return };
        self.control_mut(select).is_cleared = false;
        let arrived: BTreeSet<_> = added.iter().flat_map(|&it| self.subtree(it)).collect();
        let is_at_end = added.last().is_none_or(|&last| self.following_subtree(last, select).is_none());
        if is_at_end && !arrived.iter().any(|&it| self.wants_selection(it)) {
            return;
        }
        let (new, old): (Vec<_>, Vec<_>) = self.options_of(select).into_iter().partition(|it| arrived.contains(it));
        let wanted = new.into_iter().rfind(|&it| self.wants_selection(it));
        if let Some(chosen) = wanted.or_else(|| self.choice_among(select, &old)) {
            self.mark_only(select, Some(chosen));
        }
    }

    pub fn add_option(&mut self, select: NodeId, new: NodeId, before: Option<NodeId>) -> Result<()> {
        let parent = before.filter(|&it| self.contains(select, it)).and_then(|it| self.parent(it));
        self.insert_before(parent.unwrap_or(select), new, before)
    }

    pub fn set_option_count(&mut self, select: NodeId, count: usize) -> Result<()> {
        let options = self.options_of(select);
        options.iter().skip(count).for_each(|&option| self.remove(option));
        let wanted = if count > MAX_OPTIONS { 0 } else { count };
        (options.len()..wanted).try_for_each(|_| self.insert_new(select, "option", None).map(drop))
    }

    /// As `options[index] = new`.
    pub fn set_option(&mut self, select: NodeId, index: usize, new: Option<NodeId>) -> Result<()> {
        match (self.options_of(select).get(index).copied(), new) {
            (Some(old), Some(new)) => self.replace_child(self.parent(old).unwrap_or(select), new, old),
            (Some(old), None) => self.remove_child(self.parent(old).unwrap_or(select), old),
            (None, Some(new)) if index < MAX_OPTIONS => {
                self.set_option_count(select, index).and_then(|()| self.append_child(select, new))
            }
            (None, _) => Ok(()),
        }
    }
}

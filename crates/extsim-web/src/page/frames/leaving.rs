//! How a page leaves its frame, and how a frame ends.

use super::{Frame, Page};
use crate::event::{BEFORE_UNLOAD_EVENT, NewEvent, PAGE_TRANSITION_EVENT};
use extsim_browser::Place;

impl Frame {
    /// Its pages that share an engine with `page`, each before its children. The browser tells the others to leave.
    fn pages_beside(&self, page: &Page) -> Vec<Page> {
        let pages = self.subtree().into_iter().filter_map(|frame| frame.page());
        pages.filter(|it| it.group() == page.group() && !it.is_closed()).collect()
    }

    /// Fires `beforeunload`. Chromium shows its prompt only after a user's gesture, so no listener can stop the page.
    pub(super) fn ask_to_leave(&self, asker: &Page) {
        for page in self.pages_beside(asker) {
            if !page.framed().was_asked.replace(true) {
                page.fire_at_window(NewEvent::of(&BEFORE_UNLOAD_EVENT, "beforeunload").cancelable());
            }
        }
    }

    fn unload(&self, beside: &Page, is_cached: bool) {
        for page in self.pages_beside(beside) {
            if !page.framed().is_leaving.replace(true) {
                let hide = NewEvent::of(&PAGE_TRANSITION_EVENT, "pagehide").bubbles().cancelable();
                page.fire_at_window(hide.with("persisted", is_cached));
                page.set_visible(false);
                if !is_cached {
                    page.fire_at_window(NewEvent::new("unload"));
                }
            }
        }
    }

    /// Its element has left `parent`.
    pub(super) fn remove_from(&self, parent: &Page) {
        self.unload(parent, false);
        self.end(parent);
    }

    fn end(&self, beside: &Page) {
        let pages = self.pages_beside(beside);
        for frame in self.subtree() {
            frame.0.is_closed.set(true);
            drop(frame.0.loading.take());
        }
        for page in pages.into_iter().rev() {
            page.embedder().inspect(|embedder| embedder.disconnect());
            page.close();
        }
    }
}

impl Page {
    /// Fires the events of a page whose frame gets another. Call it between tasks, before [`close`](Page::close).
    pub fn make_way(&self, is_cached: bool) {
        self.frame().ask_to_leave(self);
        self.frame().unload(self, is_cached);
    }

    /// Fires the events of a page whose frame ends with it. Call it between tasks, before [`close`](Page::close).
    pub fn end_with_frame(&self) {
        if self.frame().id().is_top() && matches!(self.frame().id().place, Place::Tab(_)) {
            self.frame().ask_to_leave(self);
        }
        self.frame().unload(self, false);
        self.frame().0.is_closed.set(true);
    }

    /// Says whether another page may still hold its objects.
    pub(in crate::page) fn leave_frame(&self) -> bool {
        for child in self.framed().children.take() {
            child.end(self);
        }
        self.framed().is_shared.get()
    }
}

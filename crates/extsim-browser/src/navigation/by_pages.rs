//! The navigations that pages start, and the windows that they open.

use super::{Load, Step, is_same_page};
use crate::api::Change;
use crate::frames::{Cause, Destination, FrameId, Sandbox};
use crate::protocol::DocumentSource;
use crate::strip::{NewTab, Window, WindowKind};
use crate::{Browser, DocumentId, Owner, Place};
use extsim_kernel::{Event, Time};
use url::Url;

impl Browser {
    pub(crate) fn navigate_for_page(&mut self, from: DocumentId, frame: FrameId, to: Destination) {
        let Some(page) = self.document(from).filter(|page| page.is_open && self.has_frame(frame)) else { return };
        let (is_refused, initiator) = (self.is_refused(frame, &to.url), Some(page.as_initiator()));
        if let Cause::Element(ticket) = to.cause {
            self.frames.by_id.entry(frame).and_modify(|frame| frame.ticket = ticket);
        }
        if is_refused {
            return self.settle_frame(frame);
        }
        let load = match self.shown_in(frame) {
            Some(shown) if to.cause == Cause::Reload => Load { initiator, ..shown.item.load(Step::RELOAD) },
            shown => {
                let replaces = to.replaces || to.body.is_none() && shown.is_some_and(|it| it.url == to.url);
                Load { to, step: if replaces { Step::Replace } else { Step::Push }, initiator, item: None }
            }
        };
        self.start_load(frame, load);
    }

    /// No page can go to one of the browser's own, or to another program's scheme. A popup or a side panel keeps to
    /// the extension's pages. As in Chromium, a page can be inside itself only once.
    fn is_refused(&self, frame: FrameId, url: &Url) -> bool {
        let parents = self.parent_of(frame).into_iter().flat_map(|parent| self.lineage(parent.id));
        match url.scheme() {
            _ if frame == FrameId::top(Place::Popup) || frame == FrameId::top(Place::Offscreen) => {
                !self.is_extension_url(url)
            }
            "about" => false,
            "data" => frame.is_top(),
            "blob" | "chrome-extension" | "http" | "https" => {
                parents.filter(|it| is_same_page(&it.url, url)).count() > 1
            }
            _ => true,
        }
    }

    /// Opens a tab for a page at once, as `window.open` does. If the tab `has_opener`, this gives its `about:blank` for
    /// the caller to open.
    pub fn open_window_for_page(
        &mut self,
        now: Time,
        from: DocumentId,
        mut to: Destination,
        is_popup: bool,
        has_opener: bool,
    ) -> Option<(Owner, DocumentSource)> {
        self.now = now;
        let page = self.document(from).filter(|page| page.is_open)?;
        let (source, initiator) = (page.frame_id(), page.as_initiator());
        let sandbox = if page.sandbox.allows(Sandbox::POPUPS_ESCAPE) { Sandbox::default() } else { page.sandbox };
        let (opener, mut window) = (page.tab(), self.window_of(page));
        if let Err(error) = self.check_room_for_tabs(1) {
            self.log("browser", Event::Warning { message: error.to_string() });
            return None;
        }
        if self.is_refused(FrameId::top(Place::Unknown), &to.url) {
            to.url = Url::parse("about:blank").expect("a valid URL");
        }
        let index = opener.zip(window).filter(|_| !is_popup).map(|(tab, it)| self.strip.windows[&it].index_of(tab) + 1);
        if is_popup {
            window = Some(self.open_window(Window { kind: WindowKind::Popup, ..Window::default() }));
        }
        let (url, stays_blank) = (to.url.clone(), has_opener && to.url.as_str() == "about:blank");
        let load = Load { to, step: Step::Push, initiator: Some(initiator), item: None };
        let tab =
            self.open_tab(NewTab { window, index, opener, by_page: Some((load, source)), ..NewTab::at(url) }).ok()?;
        self.strip.tab_mut(tab).sandbox = sandbox;
        self.focus_window(self.strip.tabs[&tab].window);
        let frame = FrameId::top(Place::Tab(tab));
        if stays_blank {
            self.take_pending(frame);
        }
        has_opener.then(|| self.show_initial_document(frame, from, stays_blank))
    }

    /// Starts the first load of a tab that a page has opened.
    pub(crate) fn start_opened_tab(&mut self, frame: FrameId, load: Load, source: FrameId) {
        self.announce(Change::WindowOpened { source, frame, url: load.to.url.clone() });
        self.start_load(frame, load);
    }
}

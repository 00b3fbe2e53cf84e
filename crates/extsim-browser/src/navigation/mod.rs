//! How a frame gets from a URL to a document.

mod by_pages;
mod commit;
mod history;
mod load;
mod pages;

pub(crate) use history::{History, Item, Step};
pub(crate) use load::{Arrival, Load};
pub(crate) use pages::NEW_TAB_URL;

use crate::api::Change;
use crate::documents::Document;
use crate::frames::{Cause, FrameId};
use crate::net::Ruling;
use crate::{Browser, DocumentId, Due, Owner, Place, TabId, WakeupId};
use std::time::Duration;
use url::{Position, Url};

/// The longest that a load takes on any schedule, apart from a canned response's own delay.
pub const MAX_LOAD_TIME: Duration = Duration::from_secs(10);

/// A load that has not committed yet.
pub(crate) struct Navigation {
    pub url: Url,
    next_step: WakeupId,
    is_within_document: bool,
}

/// How far a document has come.
#[derive(Clone, Debug)]
pub(crate) enum Milestone {
    Committed(Transition),
    /// An error page has committed in its place.
    Failed(String),
    Parsed,
    Loaded,
    FragmentUpdated(Transition),
    StateUpdated(Transition),
}

/// How a navigation came about, in the words of `chrome.webNavigation`.
#[derive(Clone, Debug)]
pub(crate) struct Transition {
    pub kind: &'static str,
    pub qualifiers: Vec<&'static str>,
}

impl Transition {
    fn of(frame: FrameId, load: &Load, is_redirected: bool) -> Transition {
        let kind = match load.to.cause {
            _ if !frame.is_top() && load.step == Step::Push => "manual_subframe",
            _ if !frame.is_top() => "auto_subframe",
            Cause::Reload if load.initiator.is_none() => "reload",
            Cause::Form => "form_submit",
            _ => "link",
        };
        let is_replacing =
            load.to.cause == Cause::Script && load.step == Step::Replace || load.to.cause == Cause::Reload;
        let qualifiers = [
            ("client_redirect", frame.is_top() && is_replacing && load.initiator.is_some()),
            ("server_redirect", is_redirected),
            ("forward_back", matches!(load.step, Step::Traverse(offset) if offset != 0)),
        ];
        Transition { kind, qualifiers: qualifiers.iter().filter(|it| it.1).map(|it| it.0).collect() }
    }
}

fn is_same_page(a: &Url, b: &Url) -> bool {
    a[..Position::AfterQuery] == b[..Position::AfterQuery]
}

impl Browser {
    /// Sends a tab to a URL, for the user or the extension.
    pub(crate) fn navigate(&mut self, tab: TabId, url: Url, step: Step) {
        self.start_load(FrameId::top(Place::Tab(tab)), Load::by_browser(url, step));
    }

    /// Starts a load in place of any that is pending. The frame keeps its document until the new one commits.
    pub(crate) fn start_load(&mut self, frame: FrameId, load: Load) {
        if let (Place::Tab(tab), false) = (frame.place, self.settings.policy.loads_pages) {
            return self.readdress(tab, load.to.url, load.step);
        }
        self.cancel_navigation(frame);
        let (url, kept) = (load.to.url.clone(), self.document_kept_by(frame, &load));
        let next_step = self.plan_commit(frame, load, kept, Vec::new());
        if let Some((_, pending)) = self.frame_mut(frame) {
            *pending = Some(Navigation { url: url.clone(), next_step, is_within_document: kept.is_some() });
        }
        if kept.is_none() {
            self.announce(Change::NavigationStarted { frame, url });
            self.begin_page_request(frame);
        }
    }

    /// Gives the next step of a load: its commit, or a question for a route.
    fn plan_commit(
        &mut self,
        frame: FrameId,
        load: Load,
        kept: Option<DocumentId>,
        mut rulings: Vec<Ruling>,
    ) -> WakeupId {
        let (arrival, delay) = match kept.is_none().then(|| self.load(frame, &load, &rulings)).transpose() {
            Ok(loaded) => loaded.unzip(),
            Err(asked) => {
                return self.ask_route(*asked, move |browser, ruling| {
                    rulings.push(ruling);
                    let next_step = browser.plan_commit(frame, load, kept, rulings);
                    match browser.frame_mut(frame) {
                        Some((_, Some(pending))) => pending.next_step = next_step,
                        _ => browser.cancel(next_step),
                    }
                });
            }
        };
        // A lane has one latency, so the loads whose time is open have one to themselves.
        let (due, kind) = match delay {
            Some(Duration::ZERO) => (Due::Within(MAX_LOAD_TIME), "load"),
            _ => (Due::At(self.now + delay.unwrap_or_default()), "timed load"),
        };
        self.later(due, format!("{} {kind}", frame.name()), "commit", move |browser| {
            browser.take_pending(frame);
            match (arrival, kept) {
                (Some(arrival), _) => browser.commit(frame, &load, arrival),
                (None, Some(document)) => browser.commit_within(frame, document, load),
                (None, None) => {}
            }
        })
    }

    /// Changes the tab's URL at once, and leaves its title and its documents as they are.
    fn readdress(&mut self, id: TabId, url: Url, step: Step) {
        let history = &mut self.strip.tab_mut(id).history;
        let left = history.current().cloned();
        history.commit(step, url.clone());
        if let Some(left) = left {
            history.set_title(&left.title);
            if left.url != url {
                self.announce(Change::TabReaddressed(id));
            }
        }
    }

    /// Goes through a history, if it has an entry that far away: each frame that showed something else there returns
    /// to it. An offset of zero reloads.
    pub(crate) fn traverse(&mut self, place: Place, offset: isize) {
        let Some(entry) = self.history_mut(place).and_then(|history| history.at(offset)).cloned() else { return };
        let (top, step) = (FrameId::top(place), Step::Traverse(offset));
        let mut load =
            entry.items.get(&top.number).map_or(Load::by_browser(entry.url.clone(), step), |it| it.load(step));
        load.to.url = entry.url;
        let Some(document) = self.document_kept_by(top, &load) else { return self.start_load(top, load) };
        self.cancel_navigation(top);
        if self.document(document).zip(load.item.as_ref()).is_some_and(|(shown, item)| shown.item.is_same_as(item)) {
            self.history_mut(place).into_iter().for_each(|history| history.commit_within(step, None));
        } else {
            self.commit_within(top, document, load);
        }
        for (number, item) in entry.items {
            let frame = FrameId { place, number };
            if !frame.is_top() && self.shown_in(frame).is_some_and(|shown| !shown.item.is_same_as(&item)) {
                self.start_load(frame, item.load(step));
            }
        }
    }

    pub(crate) fn cancel_navigation(&mut self, frame: FrameId) {
        if let Some(Navigation { url, is_within_document: false, .. }) = self.take_pending(frame) {
            self.abort_page_request(frame);
            self.announce(Change::NavigationAborted { frame, url });
        }
    }

    fn take_pending(&mut self, frame: FrameId) -> Option<Navigation> {
        let navigation = self.frame_mut(frame)?.1.take()?;
        self.cancel(navigation.next_step);
        Some(navigation)
    }

    /// The document that has taken this one's place in its frame.
    pub(crate) fn replacement_of(&self, left: &Document) -> Option<&Document> {
        self.shown_in(left.frame_id()).filter(|next| next.id != left.id)
    }

    /// Whether Chromium would have frozen this document and not destroyed it: a loaded web page whose tab has moved on.
    pub(crate) fn entered_back_forward_cache(&self, owner: Owner) -> bool {
        owner.main_world().document().and_then(|id| self.document(id)).is_some_and(|left| {
            left.is_loaded
                && left.frame_id().is_top()
                && matches!(left.url.scheme(), "http" | "https")
                && self.replacement_of(left).is_some_and(|next| !is_same_page(&next.url, &left.url))
        })
    }

    /// Passes a document's title on to its tab.
    pub(crate) fn set_tab_title(&mut self, tab: TabId, title: &str) {
        if self.strip.tab_mut(tab).history.set_title(title) {
            self.announce(Change::TabRetitled(tab));
        }
    }

    /// The frame's document, if the load only moves within it.
    fn document_kept_by(&self, frame: FrameId, load: &Load) -> Option<DocumentId> {
        let (document, url) = (self.shown_in(frame).filter(|it| !it.is_error_page)?, &load.to.url);
        let moves_within = match (load.step, &load.item) {
            (Step::RELOAD, _) | (Step::Traverse(_), None) => false,
            (Step::Traverse(_), Some(item)) => item.document == document.item.document,
            _ => load.to.body.is_none() && url.fragment().is_some() && is_same_page(url, &document.url),
        };
        moves_within.then_some(document.id)
    }

    pub(crate) fn announce_if_complete(&mut self, id: TabId) {
        if !self.is_loading(&self.strip.tabs[&id]) {
            self.announce(Change::TabCompleted(id));
        }
    }
}

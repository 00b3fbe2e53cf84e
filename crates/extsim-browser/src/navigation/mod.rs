//! How a tab gets from a URL to a document.

mod history;
mod pages;

pub(crate) use history::{History, Step};
pub(crate) use pages::NEW_TAB_URL;

use crate::api::Change;
use crate::documents::{Content, Document, Place};
use crate::net::{NetError, Outcome, Request, RequestKind, Response};
use crate::protocol::Downstream;
use crate::{Browser, DocumentId, Due, Owner, TabId, WakeupId};
use std::time::Duration;
use url::{Position, Url};

/// The longest that a load takes on any schedule, apart from a canned response's own delay.
pub const MAX_LOAD_TIME: Duration = Duration::from_secs(10);

/// A load that has not committed yet.
pub(crate) struct Navigation {
    pub url: Url,
    next_step: WakeupId,
}

/// What a load has brought.
struct Arrival {
    /// What the address bar shows. It is the document's URL, unless the extension replaces a page of the browser.
    address: Url,
    url: Url,
    content: Content,
    /// For a page that the browser provides.
    title: Option<String>,
}

fn is_same_page(a: &Url, b: &Url) -> bool {
    a[..Position::AfterQuery] == b[..Position::AfterQuery]
}

impl Browser {
    /// Answers a request from the simulated network, with the extension's present host access.
    pub fn fetch(&self, request: &Request) -> Outcome {
        self.settings.network.fetch(request, &self.extension, &|url| self.grants.has_host_access(url))
    }

    /// Starts a load in place of any that is pending. The tab keeps its document until the new one commits.
    pub(crate) fn navigate(&mut self, tab: TabId, url: Url, step: Step) {
        if !self.settings.policy.loads_pages {
            return self.readdress(tab, url, step);
        }
        self.cancel_navigation(tab);
        // A lane has one latency, so the loads whose time is open have one to themselves.
        let lane = |kind| format!("{} {kind}", Place::Tab(tab).name());
        let next_step = if let Some(document) = self.document_kept_by(tab, &url, step) {
            let url = url.clone();
            let commit = move |browser: &mut Browser| browser.commit_fragment(tab, document, url, step);
            self.later(Due::At(self.now), lane("timed load"), "commit", commit)
        } else {
            let (arrival, delay) = self.load(&url);
            let (due, kind) = match delay {
                Duration::ZERO => (Due::Within(MAX_LOAD_TIME), "load"),
                _ => (Due::At(self.now + delay), "timed load"),
            };
            self.later(due, lane(kind), "commit", move |browser| browser.commit(tab, arrival, step))
        };
        self.strip.tab_mut(tab).pending = Some(Navigation { url, next_step });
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

    /// Goes through the tab's history, if it has an entry that far away. An offset of zero reloads.
    pub(crate) fn traverse(&mut self, tab: TabId, offset: isize) {
        if let Some(entry) = self.strip.tabs[&tab].history.at(offset) {
            self.navigate(tab, entry.url.clone(), Step::Traverse(offset));
        }
    }

    pub(crate) fn cancel_navigation(&mut self, tab: TabId) {
        if let Some(navigation) = self.strip.tabs.get_mut(&tab).and_then(|tab| tab.pending.take()) {
            self.cancel(navigation.next_step);
        }
    }

    /// The document that has taken this one's place in its tab.
    pub(crate) fn replacement_of(&self, left: &Document) -> Option<&Document> {
        self.document(self.strip.tabs.get(&left.tab()?)?.document?).filter(|next| next.id != left.id)
    }

    /// Whether Chromium would have frozen this document and not destroyed it: a loaded web page whose tab has moved on.
    pub(crate) fn entered_back_forward_cache(&self, owner: Owner) -> bool {
        owner.main_world().document().and_then(|id| self.document(id)).is_some_and(|left| {
            left.is_loaded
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

    /// The tab's document, if going to `url` only moves within it.
    fn document_kept_by(&self, tab: TabId, url: &Url, step: Step) -> Option<DocumentId> {
        let document = self.document(self.strip.tabs[&tab].document?).filter(|it| !it.is_error_page)?;
        let moves_within = match step {
            Step::RELOAD => false,
            Step::Traverse(_) => url.fragment() != document.url.fragment(),
            Step::Push => url.fragment().is_some(),
        };
        (moves_within && is_same_page(url, &document.url)).then_some(document.id)
    }

    fn load(&self, address: &Url) -> (Arrival, Duration) {
        let replacement = self.override_of(address);
        if let Some(title) = pages::title_of(address).filter(|_| replacement.is_none()) {
            let (url, content) = (address.clone(), Content::Html("".into()));
            return (Arrival { address: url.clone(), url, content, title: Some(title.into()) }, Duration::ZERO);
        }
        let requested = replacement.as_ref().unwrap_or(address);
        let Outcome { result, delay } = self.fetch(&Request::new(RequestKind::Navigation, requested.clone(), None));
        let (url, content) = self.content_of(requested.clone(), result);
        let is_unreachable = matches!(content, Content::ErrorPage) && matches!(url.scheme(), "http" | "https");
        let title = url.host_str().filter(|_| is_unreachable).map(String::from);
        let address = if replacement.is_some() { address.clone() } else { url.clone() };
        (Arrival { address, url, content, title }, delay)
    }

    /// What is at `url`, for a document that is in no tab.
    pub(crate) fn load_content(&self, url: Url) -> (Url, Content) {
        let (Arrival { url, content, .. }, _) = self.load(&url);
        (url, content)
    }

    /// The extension's page that `chrome_url_overrides` puts in place of one of the browser's.
    fn override_of(&self, url: &Url) -> Option<Url> {
        let name = url.host_str().filter(|_| url.scheme() == "chrome")?;
        Some(self.extension.url(self.extension.manifest().json["chrome_url_overrides"][name].as_str()?))
    }

    fn content_of(&self, requested: Url, result: Result<Response, NetError>) -> (Url, Content) {
        match result {
            Ok(response) => {
                let is_html = response.mime_type().is_some_and(|mime| mime == "text/html");
                let html = if is_html { response.text().into() } else { "".into() };
                (response.url, Content::Html(html))
            }
            Err(error) if error == NetError::NAME_NOT_RESOLVED && self.strip.opened_by_user.contains(&requested) => {
                (requested, Content::Html("".into()))
            }
            Err(_) => (requested, Content::ErrorPage),
        }
    }

    fn commit(&mut self, id: TabId, Arrival { address, url, content, title }: Arrival, step: Step) {
        let is_new_url = self.record_commit(id, address, step);
        if let Some(previous) = self.strip.tabs[&id].document {
            self.close_document(previous);
        }
        let document = self.open_document(Place::Tab(id), url, content);
        self.strip.tab_mut(id).document = Some(document);
        self.announce(Change::Committed(document));
        self.announce(Change::TabNavigated { tab: id, is_new_url });
        if let Some(title) = title {
            self.set_tab_title(id, &title);
        }
    }

    fn commit_fragment(&mut self, id: TabId, document: DocumentId, url: Url, step: Step) {
        // A limit may have ended the document in the meantime.
        if self.document(document).is_none() {
            return self.navigate(id, url, step);
        }
        let title = self.strip.tabs[&id].history.current().map(|entry| entry.title.clone());
        let is_new_url = self.record_commit(id, url.clone(), step);
        self.strip.tab_mut(id).history.set_title(&title.unwrap_or_default());
        self.document_mut(document).url = url.clone();
        self.send(Owner::Document(document).main_world(), Downstream::SetUrl(url));
        self.announce(Change::TabNavigated { tab: id, is_new_url });
        self.announce_if_complete(id);
    }

    pub(crate) fn announce_if_complete(&mut self, id: TabId) {
        if !self.is_loading(&self.strip.tabs[&id]) {
            self.announce(Change::TabCompleted(id));
        }
    }

    /// Returns whether the tab's URL has changed.
    fn record_commit(&mut self, id: TabId, address: Url, step: Step) -> bool {
        let tab = self.strip.tab_mut(id);
        let is_new_url = tab.document.is_none() || tab.history.current().is_none_or(|entry| entry.url != address);
        tab.pending = None;
        tab.history.commit(step, address);
        is_new_url
    }
}

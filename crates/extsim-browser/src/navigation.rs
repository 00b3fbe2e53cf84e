//! How a tab gets from a URL to a document.

use crate::api::Change;
use crate::documents::{Content, Place};
use crate::net::{NetError, Outcome, Request, RequestKind, Response};
use crate::{Browser, Due, TabId, WakeupId};
use std::time::Duration;
use url::Url;

/// The longest that a load takes on any schedule, apart from a canned response's own delay.
pub const MAX_LOAD_TIME: Duration = Duration::from_secs(10);

/// A load that has not committed yet.
pub(crate) struct Navigation {
    pub url: Url,
    next_step: WakeupId,
}

impl Browser {
    /// Answers a request from the simulated network, with the extension's present host access.
    pub fn fetch(&self, request: &Request) -> Outcome {
        self.settings.network.fetch(request, &self.extension, &|url| self.grants.has_host_access(url))
    }

    /// Starts a load in place of any that is pending. The tab keeps its document until the new one commits.
    pub(crate) fn navigate(&mut self, tab: TabId, url: Url) {
        self.cancel_navigation(tab);
        let Outcome { result, delay } = self.fetch(&Request::new(RequestKind::Navigation, url.clone(), None));
        let requested = url.clone();
        let commit = move |browser: &mut Browser| browser.commit(tab, requested, result);
        let due = if delay.is_zero() { Due::Within(MAX_LOAD_TIME) } else { Due::At(self.now + delay) };
        let next_step = self.later(due, format!("{} load", Place::Tab(tab).name()), "commit", commit);
        self.strip.tabs.entry(tab).and_modify(|tab| tab.pending = Some(Navigation { url, next_step }));
    }

    pub(crate) fn cancel_navigation(&mut self, tab: TabId) {
        if let Some(navigation) = self.strip.tabs.get_mut(&tab).and_then(|tab| tab.pending.take()) {
            self.cancel(navigation.next_step);
        }
    }

    fn commit(&mut self, id: TabId, requested: Url, result: Result<Response, NetError>) {
        let Some(tab) = self.strip.tabs.get_mut(&id) else { return };
        tab.pending = None;
        if let Some(previous) = tab.document {
            self.close_document(previous);
        }
        let (url, content) = match result {
            Ok(response) => {
                let is_html = response.mime_type().is_some_and(|mime| mime == "text/html");
                let html = if is_html { response.text().into() } else { "".into() };
                let mut url = response.url;
                url.set_fragment(url.clone().fragment().or(requested.fragment()));
                (url, Content::Html(html))
            }
            Err(error) if error == NetError::NAME_NOT_RESOLVED && self.strip.opened_by_user.contains(&requested) => {
                (requested, Content::Html("".into()))
            }
            Err(_) => (requested, Content::ErrorPage),
        };
        let document = self.open_document(Place::Tab(id), url, content);
        self.strip.tabs.entry(id).and_modify(|tab| tab.document = Some(document));
        self.announce(Change::Committed(document));
    }
}

//! Where a request comes from.

use crate::documents::Document;
use crate::net::{Request, RequestKind, origin_of};
use crate::rules::{Method, Query, ResourceType};
use crate::{Browser, DocumentId, Owner, Place, TabId, WindowId};
use serde_json::{Value, json};
use url::Url;

/// What stays the same from a request's first URL to its last.
pub(crate) struct Source {
    pub kind: ResourceType,
    /// `None` for the worker.
    pub place: Option<Place>,
    pub window: Option<WindowId>,
    /// The document that asks, or for a navigation the one around the frame.
    pub within: Option<DocumentId>,
    /// `None` also for an opaque origin.
    pub initiator: Option<Url>,
    /// The initiator as an extension is told it.
    pub origin: Option<String>,
    /// The top frame's URL, unless that frame is what navigates.
    top: Option<Url>,
    /// The details about the frame.
    frame: Value,
}

impl Source {
    pub(super) fn of(browser: &Browser, request: &Request) -> Source {
        let parent_of = |document: &Document| browser.document(document.parent?);
        let asker = match request.client {
            Some(Owner::Document(id)) if request.frame.is_none() => browser.document(id),
            _ => None,
        };
        let frame = request.frame.or(asker.map(Document::frame_id));
        let parent = request.frame.map_or_else(|| parent_of(asker?), |frame| browser.parent_of(frame));
        let within = asker.or(parent);

        let mut details = json!({ "frameId": -1, "parentFrameId": parent.map_or(-1, |it| it.frame) });
        if let Some(frame) = frame {
            (details["frameId"], details["documentLifecycle"]) = (frame.number.into(), "active".into());
            details["frameType"] = if frame.is_top() { "outermost_frame" } else { "sub_frame" }.into();
        }
        for (key, document) in [("documentId", asker), ("parentDocumentId", parent)] {
            document.into_iter().for_each(|document| details[key] = document.name.as_str().into());
        }
        let is_opaque = asker.is_some_and(|it| it.origin.is_opaque());
        let place = frame.map(|frame| frame.place);
        Source {
            kind: match request.kind {
                RequestKind::Navigation if parent.is_some() => ResourceType::SubFrame,
                RequestKind::Navigation => ResourceType::MainFrame,
                RequestKind::Script => ResourceType::Script,
                RequestKind::StyleSheet => ResourceType::Stylesheet,
                RequestKind::Image => ResourceType::Image,
                RequestKind::Beacon => ResourceType::Ping,
                RequestKind::Fetch => ResourceType::Xmlhttprequest,
            },
            place,
            window: if let Some(Place::Tab(tab)) = place { browser.tab(tab).ok().map(|it| it.window) } else { None },
            within: within.map(|it| it.id),
            initiator: request.initiator.clone().filter(|_| !is_opaque),
            origin: request.initiator.as_ref().map(|url| if is_opaque { "null".into() } else { origin_of(url) }),
            top: within.and_then(|it| browser.lineage(it.id).last()).map(|top| top.origin.source().clone()),
            frame: details,
        }
    }

    pub fn tab(&self) -> Option<TabId> {
        if let Some(Place::Tab(tab)) = self.place { Some(tab) } else { None }
    }

    pub fn tab_number(&self) -> i32 {
        self.tab().map_or(-1, |tab| tab.0)
    }

    pub(super) fn query<'a>(&'a self, url: &'a Url, method: &str) -> Query<'a> {
        let mut query = Query::new(url, self.kind, self.initiator.as_ref());
        (query.method, query.tab) = (Method::named(method), self.tab_number());
        query.top = match &self.top {
            Some(top) => top.host_str(),
            None if self.kind == ResourceType::MainFrame => url.host_str(),
            None => query.top,
        };
        query
    }

    /// What every event about a request says.
    pub fn details(&self, id: u64, request: &Request) -> Value {
        let mut details = self.frame.clone();
        (details["requestId"], details["type"]) = (id.to_string().into(), json!(self.kind));
        (details["method"], details["url"]) = (request.method.as_str().into(), request.url.as_str().into());
        details["tabId"] = self.tab_number().into();
        self.origin.iter().for_each(|origin| details["initiator"] = origin.as_str().into());
        details
    }
}

impl Browser {
    pub(crate) fn has_access_to(&self, place: Option<Place>, url: &Url) -> bool {
        let is_granted = self.grants.has_host_access(url) || place.is_some_and(|it| self.active_tab_opens(it, url));
        self.is_extension_url(url) || is_granted && self.restriction_on(url).is_none()
    }

    /// Host permissions must cover a request's URL and, unless it is a navigation, its initiator.
    pub(crate) fn may_see_request(
        &self,
        place: Option<Place>,
        url: &Url,
        kind: ResourceType,
        initiator: Option<&Url>,
    ) -> bool {
        self.has_access_to(place, url) && (kind.is_frame() || initiator.is_none_or(|it| self.has_access_to(place, it)))
    }
}

//! The extension's part in the network's traffic: its rules act on each request, and its listeners hear of it.
//!
//! The network answers a request at once, so its steps are first noted, and then told when their time has come.

mod headers;
mod source;
mod watch;

pub(crate) use source::Source;

use crate::api::{Match, RequestPolicy};
use crate::frames::FrameId;
use crate::net::{Headers, Interceptor, NetError, Outcome, Request, Response};
use crate::rules::ResourceType;
use crate::{Browser, DocumentId, Due, MAX_HOP_TIME, Owner, Place};
use std::collections::BTreeMap;
use std::rc::Rc;
use url::Url;
use watch::Watch;

const PERMISSIONS: [&str; 3] = ["declarativeNetRequest", "declarativeNetRequestWithHostAccess", "webRequest"];
const LISTENING_PERMISSIONS: [&str; 2] = ["declarativeNetRequestFeedback", "webRequest"];

pub(crate) enum Step {
    /// A leg begins. Each redirect makes another.
    Started,
    Matched(Match),
    /// The headers before the rules change them.
    Sending(Headers),
    Sent(Headers),
    Received(Response),
    Redirected(Response, Url),
    Completed(Response),
    Failed(String),
}

/// One request from its start to its end.
pub(crate) struct Trace {
    pub id: u64,
    pub source: Source,
    policy: Option<RequestPolicy>,
    steps: Vec<(Rc<Request>, Step)>,
    /// How many of the steps have been told.
    told: usize,
}

impl Trace {
    /// How many steps need no answer from a server.
    fn departure(&self) -> usize {
        self.steps.iter().position(|(_, step)| matches!(step, Step::Sent(_))).map_or(self.steps.len(), |at| at + 1)
    }
}

#[derive(Default)]
struct Traffic {
    request_count: u64,
    /// The request of each frame's pending navigation.
    pages: BTreeMap<FrameId, Trace>,
}

impl Browser {
    /// An empty trace, if the request is the extension's business. Of its own files, only what its pages load is.
    pub(crate) fn trace(&mut self, request: &Request) -> Option<Trace> {
        let initiator = request.initiator.as_ref();
        let is_from_own_page =
            matches!(request.client, Some(Owner::Document(_))) && initiator.is_some_and(|it| self.is_extension_url(it));
        let is_for_server = matches!(request.url.scheme(), "http" | "https");
        let is_of_interest = self.is_enabled()
            && PERMISSIONS.iter().any(|name| self.grants.has_permission(name))
            && (is_for_server || self.is_extension_url(&request.url) && (request.frame.is_some() || is_from_own_page))
            && initiator.is_none_or(|it| self.restriction_on(it).is_none());
        let source = is_of_interest.then(|| Source::of(self, request))?;
        let policy = if is_for_server { self.request_policy(source.within) } else { None };
        Some(Trace { id: 0, source, policy, steps: Vec::new(), told: 0 })
    }

    /// Has `load` carry out a request under the rules, and fills its trace.
    pub(crate) fn watch(
        &self,
        trace: Option<&mut Trace>,
        load: impl FnOnce(&mut dyn Interceptor) -> Outcome,
    ) -> Outcome {
        match trace {
            Some(trace) => load(&mut Watch::new(self, trace)),
            None => load(&mut ()),
        }
    }

    /// Tells each step of a filled trace in its time.
    pub(crate) fn follow(&mut self, mut trace: Trace, request: &Request, outcome: &Outcome) {
        // Such a load starts over once the test has answered.
        if matches!(outcome.result, Err(NetError::Routed(_))) {
            return;
        }
        let traffic = self.state::<Traffic>();
        traffic.request_count += 1;
        trace.id = traffic.request_count;
        if let Some(frame) = request.frame {
            traffic.pages.insert(frame, trace);
            return;
        }
        let arrival = self.now + outcome.delay;
        let begin = move |browser: &mut Browser| {
            let departure = trace.departure();
            browser.tell(&mut trace, departure);
            if arrival <= browser.now {
                browser.tell(&mut trace, usize::MAX);
            } else {
                browser.later(Due::At(arrival), "network", "response", move |it| it.tell(&mut trace, usize::MAX));
            }
        };
        match request.client.filter(|_| LISTENING_PERMISSIONS.iter().any(|name| self.grants.has_permission(name))) {
            // The listeners that the client added just before are still on their way, so this follows them.
            Some(client) => {
                self.later(Due::Within(MAX_HOP_TIME), format!("from {}", self.place_name(client)), "request", begin);
            }
            None => begin(self),
        }
    }

    /// What the timeline and the lanes call the place of a worker or a document.
    pub(crate) fn place_name(&self, owner: Owner) -> String {
        let document = owner.main_world().document().and_then(|id| self.document(id));
        document.map_or("worker".into(), |it| it.frame_id().name())
    }

    /// Tells the steps before `end` that are still untold.
    fn tell(&mut self, trace: &mut Trace, end: usize) {
        for (leg, step) in trace.steps.iter().take(end).skip(trace.told) {
            match step {
                Step::Matched(found) => {
                    self.report_match(found, || trace.source.details(trace.id, leg));
                    // That of a tab's page counts only once the page is there.
                    if trace.source.kind != ResourceType::MainFrame {
                        self.record_match(trace.source.tab(), found);
                    }
                }
                _ => self.report_request(trace, leg, step),
            }
        }
        trace.told = end.min(trace.steps.len());
    }

    /// Where the redirects of a frame's pending navigation have led.
    pub(crate) fn last_url_for(&self, frame: FrameId) -> Option<&Url> {
        match self.peek::<Traffic>()?.pages.get(&frame)?.steps.last()? {
            (_, Step::Redirected(_, next)) => Some(next),
            (leg, _) => Some(&leg.url),
        }
    }

    fn take_page_request(&mut self, frame: FrameId) -> Option<Trace> {
        self.state::<Traffic>().pages.remove(&frame)
    }

    pub(crate) fn begin_page_request(&mut self, frame: FrameId) {
        if let Some(mut trace) = self.take_page_request(frame) {
            let departure = trace.departure();
            self.tell(&mut trace, departure);
            self.state::<Traffic>().pages.insert(frame, trace);
        }
    }

    pub(crate) fn abort_page_request(&mut self, frame: FrameId) {
        if let Some(trace) = self.take_page_request(frame).filter(|it| it.told < it.steps.len())
            && let Some((leg, _)) = trace.steps[..trace.told].last()
        {
            self.report_request(&trace, leg, &Step::Failed("net::ERR_ABORTED".into()));
        }
    }

    /// The frame has a new document, whether or not a request brought it.
    pub(crate) fn finish_page_request(&mut self, frame: FrameId, document: DocumentId) {
        if let (Place::Tab(tab), true) = (frame.place, frame.is_top()) {
            self.retire_matches(tab);
        }
        let Some(mut trace) = self.take_page_request(frame) else { return };
        self.tell(&mut trace, usize::MAX);
        for (leg, step) in &trace.steps {
            match step {
                Step::Matched(found) if frame.is_top() => self.record_match(trace.source.tab(), found),
                Step::Completed(it) => {
                    self.allow_frame(document, &trace.source.query(&leg.url, &leg.method), &it.headers)
                }
                _ => {}
            }
        }
    }
}

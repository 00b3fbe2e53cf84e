//! Applies the extension's rules to a request on its way, and notes each step.

use super::{Source, Step, Trace, headers};
use crate::Browser;
use crate::api::{Decision, Match};
use crate::net::{Headers, Interceptor, NetError, Request, Response};
use crate::rules::HeaderEditor;
use std::rc::Rc;
use std::sync::Arc;
use url::Url;

pub(super) struct Watch<'a> {
    browser: &'a Browser,
    trace: &'a mut Trace,
    /// The present leg, unless the extension is not to hear of it.
    leg: Option<Rc<Request>>,
    response: Option<Response>,
    /// What the rules said before this leg began.
    decision: Decision,
    /// The rules that have changed its request headers.
    applied: Vec<Match>,
    is_redirecting: bool,
}

impl<'a> Watch<'a> {
    pub fn new(browser: &'a Browser, trace: &'a mut Trace) -> Self {
        let (decision, applied) = (Decision::NOTHING, Vec::new());
        Watch { browser, trace, leg: None, response: None, decision, applied, is_redirecting: false }
    }

    fn is_for_server(&self) -> bool {
        self.leg.as_ref().is_some_and(|leg| !self.browser.is_extension_url(&leg.url))
    }

    fn note(&mut self, step: Step) {
        self.trace.steps.extend(self.leg.clone().map(|leg| (leg, step)));
    }

    fn has_access(&self, url: &Url) -> bool {
        let Source { place, kind, initiator, .. } = &self.trace.source;
        self.browser.may_see_request(*place, url, *kind, initiator.as_ref())
    }

    fn decide_before(&self, request: &Request) -> Decision {
        let Some(policy) = &self.trace.policy else { return Decision::NOTHING };
        let has_access = self.has_access(&request.url);
        policy.before_request(&self.trace.source.query(&request.url, &request.method), has_access).within(has_access)
    }

    fn decide_after(&self, earlier: &Decision, request: &Request, headers: &Headers) -> Decision {
        let Some(policy) = &self.trace.policy else { return Decision::NOTHING };
        let (query, has_access) =
            (self.trace.source.query(&request.url, &request.method), self.has_access(&request.url));
        policy.after_headers(earlier, &query, headers, has_access).within(has_access)
    }

    fn note_matches(&mut self, matches: impl IntoIterator<Item = Match>) {
        matches.into_iter().for_each(|found| self.note(Step::Matched(found)));
    }
}

/// The rules that changed something.
fn edit(mut editor: HeaderEditor, decision: &Decision) -> Vec<Match> {
    let Decision::Pass { changes, .. } = decision else { return Vec::new() };
    changes.iter().filter(|found| editor.apply(&found.rule)).cloned().collect()
}

fn internal_redirect(from: &Url, to: &Url) -> Response {
    let headers = Headers::from_iter([("location", to.as_str()), ("non-authoritative-reason", "WebRequest API")]);
    Response { status_text: "Internal Redirect".into(), ..Response::new(from.clone(), 307, headers, Arc::default()) }
}

impl Interceptor for Watch<'_> {
    fn before_request(&mut self, request: &Request) -> Option<Result<Response, NetError>> {
        let is_seen = (matches!(request.url.scheme(), "http" | "https") || self.trace.steps.is_empty())
            && self.browser.restriction_on(&request.url).is_none();
        (self.leg, self.response, self.is_redirecting) = (is_seen.then(|| Rc::new(request.clone())), None, false);
        self.decision = if self.is_for_server() { self.decide_before(request) } else { Decision::NOTHING };
        self.note(Step::Started);
        self.note_matches(self.decision.verdict().cloned());
        match &self.decision {
            Decision::Block(_) => Some(Err(NetError::BLOCKED_BY_CLIENT)),
            Decision::Redirect(_, next) => {
                self.is_redirecting = true;
                Some(Ok(internal_redirect(&request.url, next)))
            }
            Decision::Pass { .. } => None,
        }
    }

    fn before_send(&mut self, request: &mut Request, origin: Option<&str>) {
        if !self.is_for_server() {
            return;
        }
        let added = headers::added_by_browser(request, origin);
        let mut all: Headers = request.headers.iter().chain(added.iter()).collect();
        self.note(Step::Sending(all.clone()));
        self.applied = edit(HeaderEditor::of_request(&mut all), &self.decision);
        self.note_matches(self.applied.clone());
        // A server is told of the browser's own headers only where a rule has changed them.
        request.headers = all.iter().filter(|header| !added.iter().any(|own| own == *header)).collect();
        self.note(Step::Sent(all));
    }

    fn after_preflight(&mut self, preflight: &Request, response: &mut Response) {
        let decision = self.decide_after(&self.decide_before(preflight), preflight, &response.headers);
        edit(HeaderEditor::of_response(&mut response.headers), &decision);
    }

    fn after_headers(&mut self, request: &Request, mut response: Response) -> Result<Response, NetError> {
        if !self.is_for_server() {
            self.response = Some(response.clone());
            return Ok(response);
        }
        let decision = self.decide_after(&self.decision, request, &response.headers);
        let mut found = edit(HeaderEditor::of_response(&mut response.headers), &decision);
        self.note(Step::Received(response.clone()));
        self.response = Some(response.clone());
        found.extend(decision.verdict().cloned());
        let earlier: Vec<_> = self.applied.iter().chain(self.decision.verdict()).map(|it| it.rule.clone()).collect();
        self.note_matches(found.into_iter().filter(|it| !earlier.iter().any(|rule| Arc::ptr_eq(rule, &it.rule))));
        match decision {
            Decision::Block(_) => Err(NetError::BLOCKED_BY_CLIENT),
            Decision::Redirect(_, next) => {
                self.is_redirecting = true;
                response.headers.set("location", next);
                Ok(Response::new(response.url, 302, response.headers, Arc::default()))
            }
            Decision::Pass { .. } => Ok(response),
        }
    }

    fn is_redirecting(&self) -> bool {
        self.is_redirecting
    }

    fn on_redirect(&mut self, response: &Response, next: &Url) {
        self.note(Step::Redirected(response.clone(), next.clone()));
    }

    fn on_end(&mut self, error: Option<&NetError>) {
        let last = match (error, self.response.take()) {
            (None, Some(response)) => Step::Completed(response),
            (None, None) => Step::Failed("net::ERR_ABORTED".into()),
            (Some(error @ NetError::Named(_)), _) => Step::Failed(error.to_string()),
            (Some(_), response) => {
                // A response that CORS refuses is never shown.
                let received = self.trace.steps.iter().rposition(|(_, step)| matches!(step, Step::Received(_)));
                if let Some(position) = received.filter(|_| response.is_some()) {
                    self.trace.steps.remove(position);
                }
                Step::Failed(NetError::FAILED.to_string())
            }
        };
        self.note(last);
    }
}

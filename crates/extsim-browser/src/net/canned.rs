use std::sync::Arc;
use std::time::Duration;

use url::Url;
use wildmatch::WildMatchPattern;

use super::{Headers, NetError, Outcome, Request, Response, without_fragment};

/// Only `*` is special: a `?` starts a query, and no parsed URL holds a NUL.
type UrlPattern = WildMatchPattern<'*', '\0'>;

/// A fixed answer to the HTTP requests whose URL matches a pattern.
///
/// The pattern covers the whole URL but its fragment, and `*` stands for any text. A pattern with no `?` also matches
/// whatever the query is.
#[derive(Clone, Debug)]
pub struct CannedResponse {
    pattern: UrlPattern,
    method: Option<String>,
    reply: Result<Reply, NetError>,
    delay: Duration,
}

#[derive(Clone, Debug)]
struct Reply {
    status: u16,
    headers: Headers,
    body: Arc<[u8]>,
}

impl CannedResponse {
    pub fn new(pattern: &str, status: u16, headers: Headers, body: impl Into<Arc<[u8]>>) -> CannedResponse {
        CannedResponse::answering(pattern, Ok(Reply { status, headers, body: body.into() }))
    }

    pub fn failing(pattern: &str, error: NetError) -> CannedResponse {
        CannedResponse::answering(pattern, Err(error))
    }

    /// Answers only requests with this method.
    pub fn with_method(self, method: &str) -> CannedResponse {
        CannedResponse { method: Some(method.into()), ..self }
    }

    pub fn with_delay(self, delay: Duration) -> CannedResponse {
        CannedResponse { delay, ..self }
    }

    fn answering(pattern: &str, reply: Result<Reply, NetError>) -> CannedResponse {
        // Requests arrive normalized, so `https://Example.com` has to become `https://example.com/` too.
        let url = Url::parse(pattern).ok().filter(|url| url.path() != "/" || !pattern.ends_with('*'));
        let pattern = UrlPattern::new(url.as_ref().map_or(pattern, without_fragment));
        CannedResponse { pattern, method: None, reply, delay: Duration::ZERO }
    }

    fn covers(&self, url: &Url) -> bool {
        self.pattern.matches(without_fragment(url)) || self.pattern.matches(&url[..url::Position::AfterPath])
    }

    fn names(&self, method: &str) -> bool {
        self.method.as_ref().is_some_and(|own| own.eq_ignore_ascii_case(method))
    }

    fn outcome(&self, url: &Url) -> Outcome {
        let result =
            self.reply.clone().map(|reply| Response::new(url.clone(), reply.status, reply.headers, reply.body));
        Outcome { result, delay: self.delay }
    }
}

pub(super) fn answer(responses: &[CannedResponse], request: &Request) -> Option<Outcome> {
    let url = &request.url;
    let mut candidates = responses.iter().filter(|canned| canned.covers(url));
    let takes = |canned: &CannedResponse, method: &str| canned.method.is_none() || canned.names(method);
    let Some(coming) = request.headers.get("access-control-request-method") else {
        return Some(candidates.find(|canned| takes(canned, &request.method))?.outcome(url));
    };
    if let Some(canned) = candidates.clone().find(|canned| canned.names("OPTIONS")) {
        return Some(canned.outcome(url));
    }
    // Nobody should have to can a preflight: it passes or fails by the headers of the response that it asks about.
    let canned = candidates.find(|canned| takes(canned, &coming))?;
    Some(match &canned.reply {
        Ok(reply) => {
            let response = Response::new(url.clone(), 204, reply.headers.clone(), Arc::default());
            Outcome { result: Ok(response), delay: Duration::ZERO }
        }
        Err(_) => canned.outcome(url),
    })
}

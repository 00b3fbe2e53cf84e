//! Requests that a test answers itself.
//!
//! A load is carried out in one go, and a test may need time to answer. So a load that comes to a routed URL ends
//! there, and is run again once the test has given its [`Ruling`].

use super::{Headers, NetError, Network, Outcome, Request, Response, without_fragment};
use crate::{Browser, Effect, WakeupId};
use regex::Regex;
use std::sync::Arc;
use std::time::Duration;
use url::Url;

/// A pattern for a whole URL without its fragment, in Playwright's glob syntax.
///
/// `*` is any text without a `/`, `**` is any text, `{a,b}` is one of a list, and `\` takes away the meaning of the
/// next character. A `?` is only itself.
#[derive(Clone, Debug)]
pub struct UrlGlob(Regex);

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{pattern:?} is not a URL pattern: {reason}")]
pub struct GlobError {
    pattern: String,
    reason: &'static str,
}

impl UrlGlob {
    pub fn new(pattern: &str) -> Result<UrlGlob, GlobError> {
        let refuse = |reason| GlobError { pattern: pattern.into(), reason };
        if !pattern.starts_with(['*', '{']) && !pattern.contains("://") {
            return Err(refuse("it must cover the whole URL, so start it with a scheme or with **"));
        }
        // Requests arrive normalized, so `https://Example.com` has to become `https://example.com/` too.
        let plain = Url::parse(pattern).ok().filter(|_| !pattern.contains(['*', '{', '\\']));
        let mut rest = plain.as_ref().map_or(pattern, without_fragment).chars().peekable();
        let (mut source, mut is_in_list) = (String::from("^"), false);
        while let Some(character) = rest.next() {
            match character {
                '*' if rest.next_if_eq(&'*').is_none() => source += "[^/]*",
                // Between two slashes it may also stand for no folder at all.
                '*' if source.ends_with('/') && rest.next_if_eq(&'/').is_some() => source += "(?:.*/)?",
                '*' => source += ".*",
                '{' if is_in_list => return Err(refuse("a {list} cannot hold another")),
                '}' if !is_in_list => return Err(refuse("a } has no {")),
                '{' | '}' => {
                    is_in_list = !is_in_list;
                    source += if is_in_list { "(?:" } else { ")" };
                }
                ',' if is_in_list => source.push('|'),
                '\\' => source += &regex::escape(&rest.next().unwrap_or('\\').to_string()),
                other => source += &regex::escape(&other.to_string()),
            }
        }
        if is_in_list {
            return Err(refuse("a { has no }"));
        }
        Regex::new(&(source + "$")).map(UrlGlob).map_err(|_| refuse("it is too long"))
    }

    pub fn matches(&self, url: &Url) -> bool {
        self.0.is_match(without_fragment(url))
    }
}

/// What a test does with a request.
#[derive(Clone, Debug)]
pub enum Verdict {
    Fulfill {
        status: u16,
        headers: Headers,
        body: Arc<[u8]>,
    },
    Abort(NetError),
    /// The server is asked for this request.
    Continue(Box<Request>),
}

/// A verdict on one round trip of a load.
#[derive(Clone, Debug)]
pub struct Ruling {
    pub asked: Request,
    pub verdict: Verdict,
    pub delay: Duration,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Routes {
    patterns: Vec<UrlGlob>,
    /// Those of the load that is being carried out.
    rulings: Vec<Ruling>,
    /// Whether that load can stop for another ruling.
    can_wait: bool,
}

impl Routes {
    fn cover(&self, url: &Url) -> bool {
        matches!(url.scheme(), "http" | "https") && self.patterns.iter().any(|pattern| pattern.matches(url))
    }
}

impl Network {
    pub(super) fn ask_route_or_server(&self, request: &Request) -> Outcome {
        let Routes { rulings, can_wait, .. } = &self.routes;
        let coming = request.headers.get("access-control-request-method");
        let method = coming.as_ref().unwrap_or(&request.method);
        let ruling = rulings.iter().find(|it| it.asked.url == request.url && it.asked.method == *method);
        let at_once = |result| Outcome { result, delay: Duration::ZERO };
        let Some(Ruling { verdict, delay, .. }) = ruling else {
            return match coming {
                _ if !can_wait || !self.routes.cover(&request.url) => self.ask_server(request),
                Some(method) => at_once(Ok(passed_preflight(request, method))),
                None => at_once(Err(NetError::Routed(Box::new(request.clone())))),
            };
        };
        let mut outcome = match (verdict, coming) {
            (Verdict::Continue(changed), Some(_)) => {
                return self.ask_server(&Request { url: changed.url.clone(), ..request.clone() });
            }
            (_, Some(method)) => return at_once(Ok(passed_preflight(request, method))),
            (Verdict::Continue(changed), None) => self.ask_server(changed),
            (Verdict::Abort(error), None) => at_once(Err(error.clone())),
            (Verdict::Fulfill { status, headers, body }, None) => {
                let has_body = request.method != "HEAD" && !Response::forbids_body(*status);
                let body = if has_body { body.clone() } else { Arc::default() };
                at_once(Ok(Response::new(request.url.clone(), *status, headers.clone(), body)))
            }
        };
        // Whoever asked cannot tell that the request went elsewhere.
        outcome.result.iter_mut().for_each(|response| response.url = request.url.clone());
        outcome.delay = outcome.delay.saturating_add(*delay);
        outcome
    }
}

/// A route is not asked about a preflight. Its response still has to let the initiator read it.
fn passed_preflight(preflight: &Request, method: String) -> Response {
    let headers = [
        ("access-control-allow-origin", preflight.initiator.as_ref().map_or_else(|| "null".into(), super::origin_of)),
        ("access-control-allow-credentials", "true".into()),
        ("access-control-allow-methods", method),
        ("access-control-allow-headers", preflight.headers.get("access-control-request-headers").unwrap_or_default()),
    ];
    Response::new(preflight.url.clone(), 204, Headers::from_iter(headers), Arc::default())
}

impl Browser {
    /// Says which URLs the test wants to be asked about.
    pub fn set_routes(&mut self, patterns: Vec<UrlGlob>) {
        self.settings.network.routes.patterns = patterns;
    }

    pub fn is_routed(&self, url: &Url) -> bool {
        self.settings.network.routes.cover(url)
    }

    /// As [`Browser::fetch`], for a load that can wait for the test. It fails with [`NetError::Routed`] when it comes
    /// to a routed request that none of `rulings` is about.
    pub fn fetch_routed(&mut self, request: &Request, rulings: &[Ruling]) -> Outcome {
        self.settings.network.routes.can_wait = true;
        let outcome = self.obeying(rulings.to_vec(), |browser| browser.fetch(request));
        self.settings.network.routes.can_wait = false;
        outcome
    }

    /// Applies rulings that the test has given beforehand to the loads in `work`.
    pub fn obeying<T>(&mut self, rulings: Vec<Ruling>, work: impl FnOnce(&mut Browser) -> T) -> T {
        self.settings.network.routes.rulings = rulings;
        let result = work(self);
        self.settings.network.routes.rulings.clear();
        result
    }

    /// Has the driver ask the test about a request of the browser's own. Cancelling the ID forgets the question.
    pub(crate) fn ask_route(
        &mut self,
        request: Request,
        then: impl FnOnce(&mut Browser, Ruling) + 'static,
    ) -> WakeupId {
        let id = self.on_wakeup(|browser| {
            if let Some(ruling) = browser.state::<Option<Ruling>>().take() {
                then(browser, ruling);
            }
        });
        self.effects.push(Effect::AskRoute { id, request: Box::new(request) });
        id
    }

    /// Answers an [`Effect::AskRoute`].
    pub fn rule(&mut self, id: WakeupId, ruling: Ruling) {
        *self.state() = Some(ruling);
        self.wake(id);
    }
}

//! From a URL to what is there.

use super::history::Item;
use super::{Step, pages};
use crate::csp::ScriptDirective;
use crate::documents::Content;
use crate::frames::{Cause, Destination, FrameId, Origin, Sandbox};
use crate::net::{NetError, Outcome, Request, RequestKind, Response, Ruling, referrer_of};
use crate::web::cookies::Wire;
use crate::{Browser, Place};
use std::time::Duration;
use url::Url;

/// One navigation, as it was asked for.
#[derive(Clone)]
pub(crate) struct Load {
    pub to: Destination,
    pub step: Step,
    /// The origin and the URL of the page that asked, unless the user or the extension did.
    pub initiator: Option<(Origin, Url)>,
    /// What the frame showed at the entry that it returns to.
    pub item: Option<Item>,
}

impl Load {
    pub fn by_browser(url: Url, step: Step) -> Load {
        let cause = if step == Step::RELOAD { Cause::Reload } else { Cause::Link };
        Load { to: Destination::new(url, cause), step, initiator: None, item: None }
    }

    /// What a document at `url` may know of the page before it, under the default referrer policy.
    pub fn referrer_for(&self, url: &Url) -> String {
        let from = self.initiator.as_ref().map(|(_, from)| from).filter(|_| !self.to.hides_referrer);
        match from.filter(|from| matches!(from.scheme(), "http" | "https")) {
            None => self.item.as_ref().map(|item| item.referrer.clone()).unwrap_or_default(),
            Some(from) => referrer_of(from, url).unwrap_or_default(),
        }
    }
}

/// What a load has brought.
pub(crate) struct Arrival {
    /// What the address bar shows. It is the document's URL, unless the extension replaces a page of the browser.
    pub address: Url,
    pub url: Url,
    pub content: Content,
    /// For a page that the browser provides.
    pub title: Option<String>,
    /// What its own content security policy keeps it from.
    pub sandbox: Sandbox,
    pub script_directives: Vec<ScriptDirective>,
    pub is_redirected: bool,
    pub status: u16,
}

impl Arrival {
    pub fn of(url: Url, content: Content) -> Arrival {
        Arrival {
            address: url.clone(),
            url,
            content,
            title: None,
            sandbox: Sandbox::default(),
            script_directives: Vec::new(),
            is_redirected: false,
            status: 200,
        }
    }
}

impl Browser {
    /// Answers a request from the simulated network, with the extension's present host access and rules, and the
    /// cookie jar.
    pub fn fetch(&mut self, request: &Request) -> Outcome {
        if !self.is_enabled() && self.is_extension_url(&request.url) {
            return Outcome { result: Err(NetError::BLOCKED_BY_CLIENT), delay: Duration::ZERO };
        }
        let mut trace = self.trace(request);
        let outcome = self.with_jar(|browser, jar| {
            let before = jar.clone();
            let has_access = |url: &Url| browser.grants.has_host_access(url) || browser.any_active_tab_opens(url);
            let mut cookies = Wire(browser, jar);
            let outcome = browser.watch(trace.as_mut(), |watch| {
                browser.settings.network.fetch_with(request, &browser.extension, &has_access, &mut cookies, watch)
            });
            // A load that waits for a route is run again from its start, and will set its cookies then.
            if matches!(outcome.result, Err(NetError::Routed(_))) {
                *jar = before;
            }
            outcome
        });
        trace.into_iter().for_each(|trace| self.follow(trace, request, &outcome));
        outcome
    }

    /// The offscreen document has waited for its load already.
    pub(crate) fn load_offscreen_page(&mut self, load: &Load) -> Arrival {
        self.load(FrameId::top(Place::Offscreen), load, &[]).expect("the extension's own files are not routed").0
    }

    /// Fails with the request that a route has to be asked about first.
    pub(super) fn load(
        &mut self,
        frame: FrameId,
        load: &Load,
        rulings: &[Ruling],
    ) -> Result<(Arrival, Duration), Box<Request>> {
        let address = &load.to.url;
        if let Some(html) = &load.to.srcdoc {
            return Ok((Arrival::of(address.clone(), Content::Html(html.clone())), Duration::ZERO));
        }
        let replacement = self.override_of(address).filter(|_| self.is_enabled());
        if let Some(title) = pages::title_of(address).filter(|_| replacement.is_none()) {
            let arrival = Arrival::of(address.clone(), Content::Html("".into()));
            return Ok((Arrival { title: Some(title.into()), ..arrival }, Duration::ZERO));
        }
        let requested = replacement.as_ref().unwrap_or(address);
        let initiator = load.initiator.as_ref().map(|(origin, _)| origin.source().clone());
        let mut request = Request::new(RequestKind::Navigation, requested.clone(), initiator);
        request.frame = Some(frame);
        request.client = self.parent_of(frame).map(|parent| parent.owner());
        if let Some((content_type, body)) = &load.to.body {
            (request.method, request.body) = ("POST".into(), Some(body.clone()));
            request.headers = [("content-type", content_type.as_str())].into_iter().collect();
        }
        let Outcome { result, delay } = self.fetch_routed(&request, rulings);
        if let Err(NetError::Routed(asked)) = result {
            return Err(asked);
        }
        let mut arrival = self.arrival(frame, self.last_url_for(frame).unwrap_or(requested), result);
        if matches!(arrival.content, Content::ErrorPage(_)) && matches!(arrival.url.scheme(), "http" | "https") {
            arrival.title = arrival.url.host_str().map(String::from);
        }
        if replacement.is_some() {
            arrival.address = address.clone();
        }
        Ok((arrival, delay))
    }

    /// Replaces a frame's document with no time for a load.
    pub(crate) fn show_at_once(&mut self, frame: FrameId, url: Url) {
        self.cancel_navigation(frame);
        let load = Load::by_browser(url, Step::Replace);
        let (arrival, _) = self.load(frame, &load, &[]).expect("only requests to servers are routed");
        self.commit(frame, &load, arrival);
    }

    pub(crate) fn is_overridden(&self, url: &Url) -> bool {
        self.override_of(url).is_some()
    }

    /// The extension's page that `chrome_url_overrides` puts in place of one of the browser's.
    fn override_of(&self, url: &Url) -> Option<Url> {
        let name = url.host_str().filter(|_| url.scheme() == "chrome")?;
        Some(self.extension.url(self.extension.manifest().json["chrome_url_overrides"][name].as_str()?))
    }

    fn arrival(&self, frame: FrameId, requested: &Url, result: Result<Response, NetError>) -> Arrival {
        let content = match result {
            Ok(response) if self.refuses_to_be_framed(frame, &response) => {
                Content::ErrorPage("net::ERR_BLOCKED_BY_RESPONSE".into())
            }
            Ok(response) => {
                let is_html = response.mime_type().is_some_and(|mime| mime == "text/html");
                let html = if is_html { response.text().into() } else { "".into() };
                let (sandbox, is_redirected) = (self.sandbox_of(&response), response.redirected);
                let policies = response.headers.values("content-security-policy").flat_map(|it| it.split(','));
                let script_directives = policies.filter_map(ScriptDirective::of).collect();
                return Arrival {
                    sandbox,
                    script_directives,
                    is_redirected,
                    status: response.status,
                    ..Arrival::of(response.url, Content::Html(html))
                };
            }
            Err(error) if error == NetError::NAME_NOT_RESOLVED && self.strip.opened_by_user.contains(requested) => {
                Content::Html("".into())
            }
            Err(error) => Content::ErrorPage(error.to_string()),
        };
        Arrival::of(requested.clone(), content)
    }

    fn sandbox_of(&self, response: &Response) -> Sandbox {
        let manifest = self.extension.manifest();
        if self.is_extension_url(&response.url) && manifest.is_sandboxed(response.url.path()) {
            return Sandbox::of_policy(&manifest.sandbox_content_security_policy);
        }
        response
            .headers
            .values("content-security-policy")
            .map(Sandbox::of_policy)
            .fold(Sandbox::default(), Sandbox::and)
    }

    fn refuses_to_be_framed(&self, frame: FrameId, response: &Response) -> bool {
        let Some(parent) = self.parent_of(frame) else { return false };
        let is_among_its_own = || self.lineage(parent.id).all(|it| it.origin.is_that_of(&response.url));
        response.headers.values("x-frame-options").any(|option| {
            option.eq_ignore_ascii_case("deny") || option.eq_ignore_ascii_case("sameorigin") && !is_among_its_own()
        })
    }
}

//! `chrome.webRequest`, which in Manifest V3 can only observe.

mod body;

use super::{Answer, Handler, Namespace};
use crate::net::{Headers, Request, Response};
use crate::protocol::Subject;
use crate::traffic::{Source, Step, Trace};
use crate::{Browser, ContextId};
use extsim_kernel::{Event, Level};
use extsim_package::{MatchPattern, Schemes};
use serde_json::{Value, json};
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    // It empties a cache, and the simulated network has none.
    functions: &[("webRequest.handlerBehaviorChanged", Handler::Async(|_, _| Ok(Answer::NOTHING)))],
    events: &[
        "webRequest.onBeforeRedirect",
        "webRequest.onBeforeRequest",
        "webRequest.onBeforeSendHeaders",
        "webRequest.onCompleted",
        "webRequest.onErrorOccurred",
        "webRequest.onHeadersReceived",
        "webRequest.onResponseStarted",
        "webRequest.onSendHeaders",
    ],
    observe: None,
};

/// Every simulated server is on this machine.
const SERVER_ADDRESS: &str = "127.0.0.1";

/// A listener sees these only with `extraHeaders`.
const EXTRA_HEADERS: [&str; 6] = ["accept-encoding", "accept-language", "cookie", "origin", "referer", "set-cookie"];

/// Beside the extra ones, the headers that Chromium writes itself, with capitals.
const CAPITALIZED: [&str; 4] = ["accept", "content-type", "upgrade-insecure-requests", "user-agent"];

/// The arguments of `addListener` after the function: a filter and an `extraInfoSpec`.
struct Options<'a>(&'a Value);

impl Options<'_> {
    fn patterns(&self) -> impl Iterator<Item = Result<MatchPattern, &str>> {
        let texts = self.0[0]["urls"].as_array().into_iter().flatten().filter_map(Value::as_str);
        texts.map(|text| MatchPattern::parse(text, Schemes::HOST_PERMISSIONS | Schemes::EXTENSION).map_err(|_| text))
    }

    fn asks_for(&self, option: &str) -> bool {
        self.0[1].as_array().is_some_and(|options| options.iter().any(|it| it == option))
    }

    fn admit(&self, source: &Source, url: &Url) -> bool {
        let filter = &self.0[0];
        let is = |key: &str, actual: Value| filter[key].is_null() || filter[key] == -1 || filter[key] == actual;
        let mut patterns = self.patterns().flatten().peekable();
        is("tabId", source.tab_number().into())
            && is("windowId", json!(source.window))
            && filter["types"].as_array().is_none_or(|types| types.is_empty() || types.contains(&json!(source.kind)))
            && (patterns.peek().is_none() || patterns.any(|pattern| pattern.matches(url)))
    }

    fn headers(&self, headers: &Headers, is_capitalized: impl Fn(&str) -> bool) -> Value {
        let shown = headers.iter().filter(|(name, _)| !EXTRA_HEADERS.contains(name) || self.asks_for("extraHeaders"));
        let spell = |name: &str| if is_capitalized(name) { capitalize(name) } else { name.into() };
        shown.map(|(name, value)| json!({ "name": spell(name), "value": value })).collect()
    }
}

fn capitalize(name: &str) -> String {
    let words = name.split('-').map(|word| word.split_at(word.len().min(1)));
    words.map(|(first, rest)| first.to_ascii_uppercase() + rest).collect::<Vec<_>>().join("-")
}

impl Browser {
    /// Whether Chromium takes a listener. If not, it says why in the console, and `addListener` does not throw.
    pub(crate) fn admits_listener(&mut self, from: ContextId, event: &str, options: Option<&Value>) -> bool {
        let Some(options) = options.filter(|_| NAMESPACE.events.contains(&event)).map(Options) else { return true };
        let could_have_hosts = !self.grants.hosts.is_empty() || self.grants.has_permission("activeTab");
        let text = if let Some(pattern) = options.patterns().find_map(Result::err) {
            format!("'{pattern}' is not a valid URL pattern.")
        } else if options.asks_for("blocking") {
            "You do not have permission to use blocking webRequest listeners. Be sure to declare the webRequestBlocking \
             permission in your manifest. Note that webRequestBlocking is only allowed for extensions that are \
             installed using ExtensionInstallForcelist."
                .into()
        } else if !could_have_hosts {
            "You need to request host permissions in the manifest file in order to be notified about requests from the \
             webRequest API."
                .into()
        } else {
            return true;
        };
        self.log(self.place_name(from.owner), Event::Console { level: Level::Error, text });
        false
    }

    pub(crate) fn report_request(&mut self, trace: &Trace, leg: &Request, step: &Step) {
        let Source { place, kind, initiator, .. } = &trace.source;
        if !self.grants.has_permission("webRequest")
            || !self.may_see_request(*place, &leg.url, *kind, initiator.as_ref())
        {
            return;
        }
        let events: &[&'static str] = match step {
            Step::Started => &["webRequest.onBeforeRequest"],
            Step::Sending(_) => &["webRequest.onBeforeSendHeaders"],
            Step::Sent(_) => &["webRequest.onSendHeaders"],
            Step::Received(_) => &["webRequest.onHeadersReceived"],
            Step::Redirected(..) => &["webRequest.onBeforeRedirect"],
            Step::Completed(_) => &["webRequest.onResponseStarted", "webRequest.onCompleted"],
            Step::Failed(_) => &["webRequest.onErrorOccurred"],
            Step::Matched(_) => &[],
        };
        for event in events {
            let mut audience = self.listeners.filters(event);
            audience.retain(|options| Options(options).admit(&trace.source, &leg.url));
            for options in audience {
                let mut details = trace.source.details(trace.id, leg);
                details["timeStamp"] = self.date().into();
                describe(&mut details, leg, step, &Options(&options));
                if initiator.as_ref().is_some_and(|url| !self.has_access_to(*place, url)) {
                    details.as_object_mut().and_then(|details| details.remove("initiator"));
                }
                details.sort_all_objects();
                self.emit_to(event, vec![details], Subject { only_for: Some(options), ..Subject::default() }, |_| true);
            }
        }
    }
}

fn describe(details: &mut Value, request: &Request, step: &Step, options: &Options) {
    match step {
        Step::Started if options.asks_for("requestBody") => {
            body::describe(request).into_iter().for_each(|body| details["requestBody"] = body);
        }
        Step::Sending(headers) | Step::Sent(headers) if options.asks_for("requestHeaders") => {
            let is_own = |name: &str| CAPITALIZED.contains(&name) || EXTRA_HEADERS.contains(&name);
            details["requestHeaders"] = options.headers(headers, is_own);
        }
        Step::Received(response) => describe_response(details, response, options),
        Step::Redirected(response, _) | Step::Completed(response) => {
            describe_response(details, response, options);
            details["fromCache"] = false.into();
            if !is_internal(response) && response.url.scheme().starts_with("http") {
                details["ip"] = SERVER_ADDRESS.into();
            }
            if let Step::Redirected(_, next) = step {
                details["redirectUrl"] = next.as_str().into();
            }
        }
        Step::Failed(error) => (details["error"], details["fromCache"]) = (error.as_str().into(), false.into()),
        _ => {}
    }
}

fn is_internal(response: &Response) -> bool {
    response.headers.contains("non-authoritative-reason")
}

fn describe_response(details: &mut Value, response: &Response, options: &Options) {
    details["statusCode"] = response.status.into();
    details["statusLine"] = format!("HTTP/1.1 {} {}", response.status, response.status_text).trim_end().into();
    if options.asks_for("responseHeaders") {
        details["responseHeaders"] = options.headers(&response.headers, |_| is_internal(response));
    }
}

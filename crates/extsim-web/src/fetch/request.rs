//! `Request`.

use super::body::{self, Body, Message, SIGNAL_SLOT};
use super::headers::{Guard, Headers, is_token};
use super::resolve_url;
use crate::Scope;
use crate::abort::{dependent_signal, to_signal};
use crate::idl::{Arg, Dictionary};
use extsim_browser::net::is_forbidden_method;
use extsim_browser::net::{self, Credentials, Mode, Redirect, RequestKind, parse_url, same_origin};
use extsim_browser::web::caches::Key;
use extsim_realm::{Call, Host, Interface, Member};
use rquickjs::{Ctx, Result, Value};
use std::rc::Rc;
use url::Url;

const CACHE_MODES: &[&str] = &["default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"];
const REFERRER_POLICIES: &[&str] = &[
    "",
    "no-referrer",
    "no-referrer-when-downgrade",
    "same-origin",
    "origin",
    "strict-origin",
    "origin-when-cross-origin",
    "strict-origin-when-cross-origin",
    "unsafe-url",
];
const CLIENT: &str = "about:client";

pub(crate) static REQUEST: Interface = Interface::new("Request")
    .constructor(1, |call| {
        let (request, signal) = Request::from_arguments(call)?;
        with_signal(call.construct_host(Rc::new(request))?, signal)
    })
    .members(&[
        Member::getter("method", |call| call.returns(&this(call)?.options.method)),
        Member::getter("url", |call| call.returns(this(call)?.options.url.as_str())),
        Member::getter("destination", |call| call.returns("")),
        Member::getter("referrer", |call| call.returns(&this(call)?.options.referrer)),
        Member::getter("referrerPolicy", |call| call.returns(this(call)?.options.referrer_policy)),
        Member::getter("mode", |call| call.returns(this(call)?.options.mode)),
        Member::getter("credentials", |call| call.returns(this(call)?.options.credentials)),
        Member::getter("cache", |call| call.returns(this(call)?.options.cache)),
        Member::getter("redirect", |call| call.returns(this(call)?.options.redirect)),
        Member::getter("integrity", |call| call.returns(&this(call)?.options.integrity)),
        Member::getter("keepalive", |call| call.returns(this(call)?.options.keepalive)),
        Member::getter("signal", |call| Ok(call.host()?.slot(SIGNAL_SLOT))),
        Member::getter("duplex", |call| call.returns("half")),
        Member::getter("isHistoryNavigation", |call| call.returns(false)),
        Member::method("clone", 0, |call| {
            let request = this(call)?;
            let copy = Request { options: request.options.clone(), message: request.message.copy(call)? };
            with_signal(REQUEST.create(call.ctx(), Rc::new(copy))?, Host::of(&call.host()?.slot(SIGNAL_SLOT)))
        }),
    ])
    .finish(|ctx, prototype| body::install(ctx, prototype, "Request"));

pub(super) struct Request {
    pub options: Options,
    pub message: Rc<Message>,
}

#[derive(Clone)]
pub(super) struct Options {
    url: Url,
    method: String,
    mode: &'static str,
    credentials: &'static str,
    cache: &'static str,
    redirect: &'static str,
    referrer: String,
    referrer_policy: &'static str,
    pub integrity: String,
    keepalive: bool,
}

impl Request {
    /// Reads the arguments of `new Request` or `fetch`. Also gives the signal that they name.
    pub fn from_arguments<'js>(call: &Call<'js>) -> Result<(Request, Option<Host<'js>>)> {
        let input = Arg::of(call, 0);
        let source = input.payload::<Request>();
        let options =
            source.as_ref().map_or_else(|| Options::read(call, &input), |source| Ok(source.options.clone()))?;
        let init = Arg::of(call, 1).dictionary("RequestInit")?;
        let options = options.updated(call, &init)?;
        let signal = match init.get("signal")? {
            None => Request::signal_of(&input),
            Some(signal) if signal.value.is_null() => None,
            Some(signal) => Some(to_signal(&signal)?),
        };
        let message = options.message(call, &init, source.as_ref().map(|source| &*source.message))?;
        Ok((Request { options, message }, signal))
    }

    /// Reads a `RequestInfo`, and leaves its body alone.
    pub fn named_by(call: &Call<'_>, input: &Arg) -> Result<Rc<Request>> {
        input.payload().map_or_else(|| Ok(Request::bodiless(Options::read(call, input)?, net::Headers::default())), Ok)
    }

    pub fn signal_of<'js>(input: &Arg<'_, 'js>) -> Option<Host<'js>> {
        Host::of(&input.instance(&REQUEST)?.slot(SIGNAL_SLOT))
    }

    fn bodiless(options: Options, headers: net::Headers) -> Rc<Request> {
        Rc::new(Request { options, message: Message::new(Headers::new(Guard::Request, headers), None) })
    }

    pub fn key(&self) -> Key {
        let Options { url, method, .. } = self.options.clone();
        Key { url, method, headers: self.message.headers.list.borrow().clone() }
    }

    pub fn of_key<'js>(ctx: &Ctx<'js>, key: Key) -> Result<Value<'js>> {
        with_signal(REQUEST.create(ctx, Request::bodiless(Options::new(key.url), key.headers))?, None)
    }

    /// Whether it asks to outlive its page with a larger body than Chromium keeps.
    pub fn is_over_keepalive_quota(&self) -> bool {
        self.options.keepalive && self.message.bytes.as_ref().is_some_and(|bytes| bytes.len() > super::KEEPALIVE_QUOTA)
    }

    /// The request as the network takes it.
    pub fn to_network(&self, initiator: Url) -> net::Request {
        let Options { url, method, mode, credentials, redirect, .. } = &self.options;
        let mut request = net::Request::new(RequestKind::Fetch, url.clone(), Some(initiator));
        request.method.clone_from(method);
        request.headers = self.message.headers.list.borrow().clone();
        request.body.clone_from(&self.message.bytes);
        request.mode = match *mode {
            "same-origin" => Mode::SameOrigin,
            "no-cors" => Mode::NoCors,
            _ => Mode::Cors,
        };
        request.credentials = match *credentials {
            "omit" => Credentials::Omit,
            "include" => Credentials::Include,
            _ => Credentials::SameOrigin,
        };
        request.redirect = match *redirect {
            "error" => Redirect::Error,
            "manual" => Redirect::Manual,
            _ => Redirect::Follow,
        };
        request
    }
}

impl Options {
    fn read(call: &Call<'_>, url: &Arg) -> Result<Options> {
        let url = resolve_url(call, &url.string()?)?;
        if !url.username().is_empty() || url.password().is_some() {
            let detail = format!("Request cannot be constructed from a URL that includes credentials: {url}");
            return Err(call.type_error(&detail));
        }
        Ok(Options::new(url))
    }

    fn new(url: Url) -> Options {
        Options {
            url,
            method: "GET".into(),
            mode: "cors",
            credentials: "same-origin",
            cache: "default",
            redirect: "follow",
            referrer: CLIENT.into(),
            referrer_policy: "",
            integrity: String::new(),
            keepalive: false,
        }
    }

    fn updated(self, call: &Call<'_>, init: &Dictionary) -> Result<Options> {
        let choose = |member, name, values: &[_], current| -> Result<_> {
            Ok(init.one_of(member, name, values)?.unwrap_or(current))
        };
        // Every request is answered as fast, so a priority is only checked.
        choose("priority", "FetchPriority", &["low", "auto", "high"], "auto")?;
        let options = Options {
            cache: choose("cache", "RequestCache", CACHE_MODES, self.cache)?,
            credentials: choose(
                "credentials",
                "RequestCredentials",
                &["omit", "same-origin", "include"],
                self.credentials,
            )?,
            integrity: init.string("integrity")?.unwrap_or(self.integrity),
            keepalive: init.boolean("keepalive")?.unwrap_or(self.keepalive),
            method: init.byte_string("method")?.map_or(Ok(self.method), |text| method(call, text))?,
            mode: choose("mode", "RequestMode", &["navigate", "same-origin", "no-cors", "cors"], self.mode)?,
            redirect: choose("redirect", "RequestRedirect", &["follow", "error", "manual"], self.redirect)?,
            referrer: init.string("referrer")?.map_or(Ok(self.referrer), |text| referrer(call, text))?,
            referrer_policy: choose("referrerPolicy", "ReferrerPolicy", REFERRER_POLICIES, self.referrer_policy)?,
            url: self.url,
        };
        options.conflict().map_or(Ok(options), |detail| Err(call.type_error(&detail)))
    }

    fn conflict(&self) -> Option<String> {
        let Options { mode, cache, method, .. } = self;
        if *mode == "navigate" {
            Some("Cannot construct a Request with a RequestInit whose mode member is set as 'navigate'.".into())
        } else if *cache == "only-if-cached" && *mode != "same-origin" {
            Some("'only-if-cached' can be set only with 'same-origin' mode".into())
        } else if *mode == "no-cors" && !matches!(method.as_str(), "GET" | "HEAD" | "POST") {
            Some(format!("'{method}' is unsupported in no-cors mode."))
        } else {
            None
        }
    }

    /// The headers and the body: each from `init`, or else from the request that this one is made from.
    fn message(&self, call: &Call<'_>, init: &Dictionary, source: Option<&Message>) -> Result<Rc<Message>> {
        let guard = if self.mode == "no-cors" { Guard::NoCorsRequest } else { Guard::Request };
        let headers = Headers::new(guard, net::Headers::default());
        if let Some(given) = init.get("headers")? {
            headers.fill(call, &given)?;
        } else if let Some(source) = source {
            source.headers.list.borrow().iter().try_for_each(|(name, value)| headers.append(call, name, value))?;
        }
        let body = init.get("body")?.map_or(Ok(None), |body| Body::extract(&body))?;
        let source = source.filter(|source| source.bytes.is_some());
        if (body.is_some() || source.is_some()) && matches!(self.method.as_str(), "GET" | "HEAD") {
            return Err(call.type_error("Request with GET/HEAD method cannot have body."));
        }
        if body.as_ref().is_some_and(|body| body.stream.is_some())
            && init.one_of("duplex", "RequestDuplex", &["half"])?.is_none()
        {
            return Err(call.type_error("The `duplex` member must be specified for a request with a streaming body"));
        }
        if body.is_none() && source.map_or(Ok(false), |source| source.is_unusable(call.ctx()))? {
            return Err(call.type_error("Cannot construct a Request with a Request object that has already been used."));
        }
        let inherited = source.map(|source| source.hand_over(call.ctx())).transpose()?;
        Message::with_body(call, headers, body.or(inherited))
    }
}

fn this(call: &Call<'_>) -> Result<Rc<Request>> {
    call.this_as()
}

/// Gives a request a signal of its own, which follows `source`.
fn with_signal<'js>(request: Host<'js>, source: Option<Host<'js>>) -> Result<Value<'js>> {
    request.set_slot(SIGNAL_SLOT, dependent_signal(request.object().ctx(), source.as_slice())?);
    Ok(request.into_value())
}

fn method(call: &Call<'_>, text: String) -> Result<String> {
    if !is_token(&text) {
        return Err(call.type_error(&format!("'{text}' is not a valid HTTP method.")));
    }
    if is_forbidden_method(&text) {
        return Err(call.type_error(&format!("'{text}' HTTP method is unsupported.")));
    }
    Ok(normalized_method(text))
}

pub(super) fn normalized_method(text: String) -> String {
    let upper = text.to_ascii_uppercase();
    if matches!(upper.as_str(), "DELETE" | "GET" | "HEAD" | "OPTIONS" | "POST" | "PUT") { upper } else { text }
}

fn referrer(call: &Call<'_>, text: String) -> Result<String> {
    let scope = Scope::of(call.ctx());
    match parse_url(&text, Some(&scope.base_url())) {
        _ if text.is_empty() => Ok(text),
        Some(url) if same_origin(&url, scope.url()) => Ok(url.into()),
        Some(_) => Ok(CLIENT.into()),
        None => Err(call.type_error(&format!("Referrer '{text}' is not a valid URL."))),
    }
}

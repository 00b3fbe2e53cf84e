//! A request's way from its first URL to its last: who may ask, preflights, redirects, and what may be read.

use std::sync::Arc;
use std::time::Duration;

use extsim_package::Extension;
use url::Url;

use super::{
    CookieStore, Credentials, Headers, Interceptor, Mode, NetError, Network, Outcome, Redirect, Request, RequestKind,
    Response, ResponseType, belongs_to, cors, origin_of, same_origin,
};

const MAX_REDIRECTS: usize = 20;

struct Load<'a> {
    network: &'a Network,
    extension: &'a Extension,
    has_host_access: &'a dyn Fn(&Url) -> bool,
    cookies: Option<&'a mut dyn CookieStore>,
    interceptor: &'a mut dyn Interceptor,
    /// The request as it goes to its current URL.
    request: Request,
    /// The origin that servers are told.
    origin: String,
    /// Once a request has left its origin, coming back does not make it trusted again.
    tainting: ResponseType,
    delay: Duration,
}

pub(super) fn run<'a>(
    network: &'a Network,
    request: &Request,
    extension: &'a Extension,
    has_host_access: &'a dyn Fn(&Url) -> bool,
    cookies: Option<&'a mut dyn CookieStore>,
    interceptor: &'a mut dyn Interceptor,
) -> Outcome {
    let mut load = Load {
        network,
        extension,
        has_host_access,
        cookies,
        interceptor,
        request: request.clone(),
        origin: request.initiator.as_ref().map_or_else(|| "null".into(), origin_of),
        tainting: ResponseType::Basic,
        delay: Duration::ZERO,
    };
    let result = load.follow_redirects();
    load.interceptor.on_end(result.as_ref().err());
    Outcome { result, delay: load.delay }
}

impl Load<'_> {
    fn follow_redirects(&mut self) -> Result<Response, NetError> {
        for redirects in 0..=MAX_REDIRECTS {
            self.check_policy()?;
            let mut response = self.interceptor.before_request(&self.request).unwrap_or_else(|| self.send())?;
            response.redirected = redirects > 0;
            let location =
                response.headers.values("location").next().filter(|_| Response::is_redirect(response.status));
            match (location, self.request.redirect) {
                (None, _) => return Ok(self.filtered(response, self.tainting)),
                (Some(_), Redirect::Manual) => return Ok(self.filtered(response, ResponseType::OpaqueRedirect)),
                (Some(_), Redirect::Error) => return Err(NetError::FAILED),
                (Some(location), Redirect::Follow) => self.redirect(&response, location)?,
            }
        }
        Err(NetError::TOO_MANY_REDIRECTS)
    }

    /// Whether the initiator may read the current URL without the server's consent.
    fn is_trusted(&self) -> bool {
        let Request { url, initiator, mode, .. } = &self.request;
        let Some(initiator) = initiator else { return true };
        // An extension's files have a check of their own, against `web_accessible_resources`.
        *mode == Mode::Navigate
            || matches!(url.scheme(), "blob" | "data" | "chrome-extension")
            || same_origin(initiator, url)
            || (belongs_to(initiator, self.extension) && (self.has_host_access)(url))
    }

    fn check_policy(&mut self) -> Result<(), NetError> {
        let Request { url, kind, mode, redirect, .. } = &self.request;
        let scheme = url.scheme();
        if *kind == RequestKind::Fetch && !matches!(scheme, "http" | "https" | "blob" | "data" | "chrome-extension") {
            return Err(NetError::Refused(format!("URL scheme \"{scheme}\" is not supported.")));
        }
        if self.tainting == ResponseType::Basic && self.is_trusted() {
            return Ok(());
        }
        self.tainting = match mode {
            Mode::SameOrigin => {
                return Err(NetError::Refused(format!(
                    "Request mode is \"same-origin\" but the URL's origin is not same as the request origin {}.",
                    self.origin
                )));
            }
            Mode::NoCors if *redirect != Redirect::Follow => {
                let reason = "Request mode is \"no-cors\" but the redirect mode is not \"follow\".";
                return Err(NetError::Refused(reason.into()));
            }
            Mode::NoCors => ResponseType::Opaque,
            Mode::Cors | Mode::Navigate => ResponseType::Cors,
        };
        Ok(())
    }

    fn send(&mut self) -> Result<Response, NetError> {
        let (mut request, is_cors) = (self.request.clone(), self.tainting == ResponseType::Cors);
        let has_credentials = request.credentials == Credentials::Include
            || (request.credentials == Credentials::SameOrigin && self.tainting == ResponseType::Basic);
        let cookies = self.cookies.as_mut().filter(|_| has_credentials).map(|cookies| cookies.header_for(&request));
        if let Some(header) = cookies.filter(|header| !header.is_empty()) {
            request.headers.set("cookie", header);
        }
        self.interceptor.before_send(&mut request, is_cors.then_some(&self.origin));
        if let Some(preflight) = is_cors.then(|| cors::preflight_for(&self.request)).flatten() {
            let mut response = self.exchange(&preflight)?;
            self.interceptor.after_preflight(&preflight, &mut response);
            cors::check_preflight(&self.request, &self.origin, &response).map_err(NetError::Cors)?;
        }
        let response = self.exchange(&request)?;
        let response = self.interceptor.after_headers(&request, response)?;
        self.cookies.iter_mut().filter(|_| has_credentials).for_each(|cookies| cookies.store(&request, &response));
        if is_cors && !self.interceptor.is_redirecting() {
            cors::check_access(&request, &self.origin, &response).map_err(NetError::Cors)?;
        }
        Ok(response)
    }

    fn exchange(&mut self, request: &Request) -> Result<Response, NetError> {
        let outcome = self.network.exchange(request, self.extension);
        self.delay = self.delay.saturating_add(outcome.delay);
        outcome.result
    }

    fn redirect(&mut self, response: &Response, location: &str) -> Result<(), NetError> {
        let (request, status, is_internal) = (&mut self.request, response.status, self.interceptor.is_redirecting());
        let mut next = request.url.join(location).map_err(|_| NetError::INVALID_REDIRECT)?;
        match next.scheme() {
            "http" | "https" => {}
            _ if is_internal => self.tainting = ResponseType::Basic,
            _ => return Err(NetError::UNSAFE_REDIRECT),
        }
        if next.fragment().is_none() && !is_internal {
            next.set_fragment(request.url.fragment());
        }
        self.interceptor.on_redirect(response, &next);
        if !same_origin(&request.url, &next) {
            request.headers.remove("authorization");
            // A third party chose the next URL, so the initiator no longer vouches for the request.
            if self.origin != origin_of(&request.url) {
                self.origin = "null".into();
                // Before the request is sent, Chromium does so by forgetting who asks, and with that the host access.
                if is_internal && status == 307 {
                    self.has_host_access = &|_| false;
                }
            }
        }
        if (status == 303 && request.method != "HEAD") || (status <= 302 && request.method == "POST") {
            request.method = "GET".into();
            request.body = None;
            for name in ["content-encoding", "content-language", "content-location", "content-type"] {
                request.headers.remove(name);
            }
        }
        request.url = next;
        Ok(())
    }

    fn filtered(&self, mut response: Response, r#type: ResponseType) -> Response {
        response.r#type = r#type;
        // The browser itself reads a page or a script, whatever its origin.
        if self.request.kind != RequestKind::Fetch {
            return response;
        }
        response.headers.retain(|name| !matches!(name, "set-cookie" | "set-cookie2"));
        match r#type {
            ResponseType::Basic => {}
            ResponseType::Cors => cors::hide_unexposed_headers(&self.request, &mut response),
            ResponseType::Opaque | ResponseType::OpaqueRedirect => {
                response = Response { r#type, ..Response::new(response.url, 0, Headers::default(), Arc::default()) };
            }
        }
        response
    }
}

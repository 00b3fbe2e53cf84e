//! The checks of cross-origin resource sharing. A refusal is worded as Chromium words it.

use data_url::mime::Mime;
use url::Url;

use super::{Credentials, Headers, Request, Response};

const SAFELISTED_RESPONSE_HEADERS: &[&str] =
    &["cache-control", "content-language", "content-length", "content-type", "expires", "last-modified", "pragma"];

/// Whether a form could have sent this header, so that it needs no preflight. `name` is in lower case.
pub fn is_safelisted_request_header(name: &str, value: &str) -> bool {
    let is_plain = || !value.contains(|c: char| (c.is_ascii_control() && c != '\t') || "\"():<>?@[\\]{}".contains(c));
    let is_form_type = |mime: Mime| {
        let essence = (mime.type_.as_str(), mime.subtype.as_str());
        matches!(essence, ("application", "x-www-form-urlencoded") | ("multipart", "form-data") | ("text", "plain"))
    };
    let is_number = |text: &str| text.parse::<u64>().is_ok();
    value.len() <= 128
        && match name {
            "accept" => is_plain(),
            "accept-language" | "content-language" => {
                value.chars().all(|c| c.is_ascii_alphanumeric() || " *,-.;=".contains(c))
            }
            "content-type" => is_plain() && value.parse().is_ok_and(is_form_type),
            "range" => (value.strip_prefix("bytes=").and_then(|range| range.split_once('-')))
                .is_some_and(|(start, end)| is_number(start) && (end.is_empty() || is_number(end))),
            _ => false,
        }
}

fn is_safelisted_method(method: &str) -> bool {
    matches!(method, "GET" | "HEAD" | "POST")
}

fn unsafe_header_names(headers: &Headers) -> Vec<&str> {
    let unsafe_headers = headers.iter().filter(|(name, value)| !is_safelisted_request_header(name, value));
    let mut names: Vec<_> = unsafe_headers.map(|(name, _)| name).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The `OPTIONS` request that has to pass before `request` is sent, if it needs one.
pub(super) fn preflight_for(request: &Request) -> Option<Request> {
    let names = unsafe_header_names(&request.headers);
    if names.is_empty() && is_safelisted_method(&request.method) {
        return None;
    }
    let mut headers = Headers::from_iter([("access-control-request-method", request.method.as_str())]);
    if !names.is_empty() {
        headers.append("access-control-request-headers", names.join(","));
    }
    Some(Request { method: "OPTIONS".into(), headers, body: None, ..request.clone() })
}

pub(super) fn check_preflight(request: &Request, origin: &str, response: &Response) -> Result<(), String> {
    let access = if Response::is_redirect(response.status) {
        Err("Redirect is not allowed for a preflight request.".into())
    } else {
        check_access(request, origin, response)
            .and_then(|()| if response.is_ok() { Ok(()) } else { Err("It does not have HTTP ok status.".into()) })
    };
    access.map_err(|reason| format!("Response to preflight request doesn't pass access control check: {reason}"))?;

    let method = &request.method;
    let methods = Allowed::read(request, response, "access-control-allow-methods");
    if !is_safelisted_method(method) && !methods.has(|allowed| allowed == method) {
        return Err(format!("Method {method} is not allowed by Access-Control-Allow-Methods in preflight response."));
    }
    let names = Allowed::read(request, response, "access-control-allow-headers");
    match unsafe_header_names(&request.headers).into_iter().find(|name| !names.has_header(name)) {
        Some(name) => Err(format!(
            "Request header field {name} is not allowed by Access-Control-Allow-Headers in preflight response."
        )),
        None => Ok(()),
    }
}

pub(super) fn check_access(request: &Request, origin: &str, response: &Response) -> Result<(), String> {
    const HEADER: &str = "'Access-Control-Allow-Origin' header";
    const WITH_CREDENTIALS: &str = "when the request's credentials mode is 'include'.";
    let Some(allowed) = response.headers.get("access-control-allow-origin") else {
        return Err(format!("No {HEADER} is present on the requested resource."));
    };
    if allowed != "*" && allowed != origin {
        let fault = if allowed.contains([' ', ',']) {
            format!("contains multiple values '{allowed}', but only one is allowed")
        } else if allowed != "null" && Url::parse(&allowed).is_err() {
            format!("contains the invalid value '{allowed}'")
        } else {
            format!("has a value '{allowed}' that is not equal to the supplied origin")
        };
        return Err(format!("The {HEADER} {fault}. Have the server send the header with a valid value."));
    }
    if request.credentials != Credentials::Include {
        return Ok(());
    }
    if allowed == "*" {
        return Err(format!(
            "The value of the {HEADER} in the response must not be the wildcard '*' {WITH_CREDENTIALS}"
        ));
    }
    match response.headers.get("access-control-allow-credentials").unwrap_or_default().as_str() {
        "true" => Ok(()),
        value => Err(format!(
            "The value of the 'Access-Control-Allow-Credentials' header in the response is '{value}' \
             which must be 'true' {WITH_CREDENTIALS}"
        )),
    }
}

pub(super) fn hide_unexposed_headers(request: &Request, response: &mut Response) {
    let exposed = Allowed::read(request, response, "access-control-expose-headers");
    response.headers.retain(|name| SAFELISTED_RESPONSE_HEADERS.contains(&name) || exposed.has_header(name));
}

/// A header that lists what the server allows.
struct Allowed {
    list: String,
    wildcard_counts: bool,
}

impl Allowed {
    fn read(request: &Request, response: &Response, header: &str) -> Allowed {
        let list = response.headers.get(header).unwrap_or_default();
        Allowed { list, wildcard_counts: request.credentials != Credentials::Include }
    }

    fn has(&self, is_wanted: impl Fn(&str) -> bool) -> bool {
        self.list.split(',').map(str::trim).any(|item| is_wanted(item) || (item == "*" && self.wildcard_counts))
    }

    fn has_header(&self, name: &str) -> bool {
        self.has(|allowed| allowed.eq_ignore_ascii_case(name))
    }
}

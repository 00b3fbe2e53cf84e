//! What a script may not put in a request.

const FORBIDDEN_IN_REQUESTS: &[&str] = &[
    "accept-charset",
    "accept-encoding",
    "access-control-request-headers",
    "access-control-request-method",
    "connection",
    "content-length",
    "cookie",
    "cookie2",
    "date",
    "dnt",
    "expect",
    "host",
    "keep-alive",
    "referer",
    "set-cookie",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
    "user-agent",
    "via",
];

/// `name` is in lower case.
pub fn is_forbidden_request_header(name: &str, value: &str) -> bool {
    if matches!(name, "x-http-method" | "x-http-method-override" | "x-method-override") {
        return value.split(',').any(|method| is_forbidden_method(method.trim()));
    }
    FORBIDDEN_IN_REQUESTS.contains(&name) || name.starts_with("proxy-") || name.starts_with("sec-")
}

pub fn is_forbidden_method(method: &str) -> bool {
    ["CONNECT", "TRACE", "TRACK"].iter().any(|forbidden| forbidden.eq_ignore_ascii_case(method))
}

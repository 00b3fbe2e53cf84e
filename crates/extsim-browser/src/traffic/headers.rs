//! The headers that Chromium itself adds to a request.

use crate::net::{Headers, Request, RequestKind, USER_AGENT, origin_of, referrer_of};

/// Those that the request does not have already. `cors_origin` is given for a request under CORS.
pub(super) fn added_by_browser(request: &Request, cors_origin: Option<&str>) -> Headers {
    let accept = match request.kind {
        RequestKind::Navigation => {
            "text/html,application/xhtml+xml,application/xml;q=0.9,image/jxl,image/avif,image/webp,image/apng,*/*;q=0.8,\
             application/signed-exchange;v=b3;q=0.7"
        }
        RequestKind::Image => "image/jxl,image/avif,image/webp,image/apng,image/svg+xml,image/*,*/*;q=0.8",
        RequestKind::StyleSheet => "text/css,*/*;q=0.1",
        _ => "*/*",
    };
    let (from, is_safe) = (request.initiator.as_ref(), matches!(request.method.as_str(), "GET" | "HEAD"));
    let encodings = if request.url.scheme() == "https" { "gzip, deflate, br, zstd" } else { "gzip, deflate" };
    let headers = [
        ("upgrade-insecure-requests", (request.kind == RequestKind::Navigation).then(|| "1".into())),
        ("user-agent", Some(USER_AGENT.into())),
        ("accept", Some(accept.into())),
        ("origin", cors_origin.map(String::from).or_else(|| from.filter(|_| !is_safe).map(origin_of))),
        ("referer", from.and_then(|from| referrer_of(from, &request.url))),
        ("accept-encoding", Some(encodings.into())),
        ("accept-language", Some("en-US,en;q=0.9".into())),
    ];
    let missing = headers.into_iter().filter(|(name, _)| !request.headers.contains(name));
    missing.filter_map(|(name, value)| Some((name, value?))).collect()
}

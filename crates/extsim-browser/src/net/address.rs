//! URLs as Chromium reads them. Unlike the URL standard, it treats its own schemes as it does `http`.

use url::{Host, ParseError, Position, Url};

fn is_browser_scheme(scheme: &str) -> bool {
    ["chrome-extension", "chrome", "chrome-untrusted", "devtools"].iter().any(|own| own.eq_ignore_ascii_case(scheme))
}

/// Parses a URL, which may be relative to `base`.
pub fn parse_url(input: &str, base: Option<&Url>) -> Option<Url> {
    // The parser applies the rules that we want only to the standard's special schemes, so one stands in.
    let with_scheme = |scheme: &str, url: &Url| Url::parse(&format!("{scheme}{}", &url[Position::AfterScheme..])).ok();
    let absolute = input.trim_start_matches(|c| c <= ' ').split_once(':');
    let mut url = match (absolute, base) {
        (Some((scheme, rest)), _) if is_browser_scheme(scheme) => {
            with_scheme(scheme, &Url::parse(&format!("ws:{rest}")).ok()?)
        }
        (_, Some(base))
            if is_browser_scheme(base.scheme()) && Url::parse(input) == Err(ParseError::RelativeUrlWithoutBase) =>
        {
            with_scheme(base.scheme(), &with_scheme("ws", base)?.join(input).ok()?)
        }
        _ => Url::options().base_url(base).parse(input).ok(),
    }?;
    if !url.cannot_be_a_base() && url.path().contains(['^', '|']) {
        url.set_path(&url.path().replace('^', "%5E").replace('|', "%7C"));
    }
    Some(url)
}

/// A URL's origin as text: `null` if it is opaque.
pub fn origin_of(url: &Url) -> String {
    match (url.scheme(), url.host_str()) {
        (scheme, Some(host)) if is_browser_scheme(scheme) => format!("{scheme}://{host}"),
        ("file", _) => "file://".into(),
        ("blob", _) => match parse_url(url.path(), None) {
            Some(inner) if inner.scheme() != "blob" => origin_of(&inner),
            _ => "null".into(),
        },
        _ => url.origin().ascii_serialization(),
    }
}

/// Whether nobody on the network could tamper with it: it has TLS, or it is on this machine.
pub fn is_trustworthy(url: &Url) -> bool {
    match (url.scheme(), url.host()) {
        ("http", Some(Host::Domain(name))) => name == "localhost" || name.ends_with(".localhost"),
        ("http", Some(Host::Ipv4(address))) => address.is_loopback(),
        ("http", Some(Host::Ipv6(address))) => address.is_loopback(),
        (scheme, _) => !matches!(scheme, "about" | "data"),
    }
}

/// What `url` may know of the page at `from`, under the default referrer policy.
pub(crate) fn referrer_of(from: &Url, url: &Url) -> Option<String> {
    match (from.scheme(), url.scheme()) {
        ("https", "http") => None,
        ("http" | "https", _) if same_origin(from, url) || url.as_str() == "about:blank" => {
            Some(format!("{}{}", origin_of(from), &from[Position::BeforePath..Position::AfterQuery]))
        }
        ("http" | "https", _) => Some(format!("{}/", origin_of(from))),
        _ => None,
    }
}

/// Whether two URLs have one origin. An opaque origin, or a file's, is never the same as another.
pub fn same_origin(a: &Url, b: &Url) -> bool {
    let origin = origin_of(a);
    origin != "null" && a.scheme() != "file" && origin == origin_of(b)
}

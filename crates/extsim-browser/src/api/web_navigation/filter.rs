//! `events.UrlFilter`.

use regex::Regex;
use serde_json::Value;
use url::{Position, Url};

/// Whether a URL meets every condition of a filter. Its fragment does not count.
pub(crate) fn passes(url: &Url, filter: &Value) -> bool {
    filter.as_object().into_iter().flatten().all(|(name, wanted)| match (name.as_str(), wanted) {
        ("schemes", Value::Array(schemes)) => schemes.iter().any(|scheme| scheme == url.scheme()),
        ("ports", Value::Array(ports)) => ports.iter().any(|ports| has_port(url, ports)),
        ("urlMatches", Value::String(pattern)) => is_match(pattern, &url[..Position::AfterQuery]),
        ("originAndPathMatches", Value::String(pattern)) => is_match(pattern, &url[..Position::AfterPath]),
        ("cidrBlocks", Value::Array(blocks)) => blocks.iter().filter_map(Value::as_str).any(|it| is_within(url, it)),
        (name, Value::String(text)) => has_text(url, name, text),
        _ => true,
    })
}

fn has_text(url: &Url, condition: &str, text: &str) -> bool {
    let (part, test) = condition.split_at(condition.find(char::is_uppercase).unwrap_or_default());
    let host = url.host_str().unwrap_or_default();
    let (actual, text) = match part {
        // A dot stands before the host, so that `.foo` finds both `foo.com` and `www.foo.com`.
        "host" if matches!(test, "Contains" | "Suffix") => (&*format!(".{host}"), text),
        "host" => (host, text),
        "path" => (url.path(), text),
        "query" => (url.query().unwrap_or_default(), text.strip_prefix('?').unwrap_or(text)),
        _ => (&url[..Position::AfterQuery], text),
    };
    match test {
        "Contains" => actual.contains(text),
        "Prefix" => actual.starts_with(text),
        "Suffix" => actual.ends_with(text),
        _ => actual == text,
    }
}

fn is_match(pattern: &str, text: &str) -> bool {
    Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(text))
}

/// `ports` is one port, or the two ends of a range.
fn has_port(url: &Url, ports: &Value) -> bool {
    let end = |index: usize| ports.get(index).unwrap_or(ports).as_u64();
    url.port_or_known_default().is_some_and(|port| (end(0)..=end(1)).contains(&Some(port.into())))
}

fn is_within(url: &Url, block: &str) -> bool {
    let Ok(block) = block.parse::<ipnet::IpNet>() else { return false };
    match url.host() {
        Some(url::Host::Ipv4(address)) => block.contains(&std::net::IpAddr::from(address)),
        Some(url::Host::Ipv6(address)) => block.contains(&std::net::IpAddr::from(address)),
        _ => false,
    }
}

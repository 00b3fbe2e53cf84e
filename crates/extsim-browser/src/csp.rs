//! What a content security policy says about scripts.

use crate::net::same_origin;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256, Sha384, Sha512};
use url::Url;
use wildmatch::WildMatch;

/// The directive of a policy that governs scripts, such as `script-src 'self'`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptDirective(pub String);

impl ScriptDirective {
    /// `None` if the policy leaves scripts alone.
    pub fn of(policy: &str) -> Option<ScriptDirective> {
        let named = |name: &str| {
            let is_it =
                |directive: &&str| directive.split_whitespace().next().is_some_and(|it| it.eq_ignore_ascii_case(name));
            policy.split(';').map(str::trim).find(is_it)
        };
        named("script-src").or(named("default-src")).map(|directive| ScriptDirective(directive.into()))
    }

    pub fn allows_eval(&self) -> bool {
        self.has("'unsafe-eval'")
    }

    /// A nonce or a hash in the directive turns `'unsafe-inline'` off.
    pub fn allows_inline(&self, text: &str, nonce: Option<&str>) -> bool {
        let is_strict =
            self.sources().any(|it| it.starts_with("'nonce-") || it.starts_with("'sha") || it == "'strict-dynamic'");
        let has_hash = |name, digest: &[u8]| self.has(&format!("'{name}-{}'", BASE64_STANDARD.encode(digest)));
        match is_strict {
            false => self.has("'unsafe-inline'"),
            true => {
                self.has_nonce(nonce)
                    || has_hash("sha256", &Sha256::digest(text))
                    || has_hash("sha384", &Sha384::digest(text))
                    || has_hash("sha512", &Sha512::digest(text))
            }
        }
    }

    /// An extension's files are above any page's policy. `own` is what `'self'` stands for, if it is a web origin.
    pub fn allows_url(&self, url: &Url, own: Option<&Url>, nonce: Option<&str>, is_from_parser: bool) -> bool {
        if url.scheme() == "chrome-extension" || self.has_nonce(nonce) {
            return true;
        }
        if self.has("'strict-dynamic'") {
            return !is_from_parser;
        }
        self.sources().any(|source| match source {
            "'self'" => own.is_some_and(|own| same_origin(own, url)),
            "*" => matches!(url.scheme(), "http" | "https"),
            _ => !source.starts_with('\'') && covers(source, url),
        })
    }

    fn sources(&self) -> impl Iterator<Item = &str> {
        self.0.split_whitespace().skip(1)
    }

    fn has(&self, source: &str) -> bool {
        self.sources().any(|it| it == source)
    }

    fn has_nonce(&self, nonce: Option<&str>) -> bool {
        nonce.is_some_and(|nonce| self.has(&format!("'nonce-{nonce}'")))
    }
}

/// Whether a source such as `https:` or `*.a.test:8080/js/` covers a URL. `http` also covers `https`.
fn covers(source: &str, url: &Url) -> bool {
    let has_scheme = |scheme: &str| url.scheme() == scheme || (scheme, url.scheme()) == ("http", "https");
    if let Some(scheme) = source.strip_suffix(':') {
        return has_scheme(scheme);
    }
    let (scheme, rest) = source.split_once("://").unwrap_or(("http", source));
    let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let (host, port) = authority.split_once(':').map_or((authority, None), |(host, port)| (host, Some(port)));
    has_scheme(scheme)
        && WildMatch::new(host).matches(url.host_str().unwrap_or_default())
        && port.map_or(url.port().is_none(), |port| port == "*" || port.parse().ok() == url.port_or_known_default())
        && if path.is_empty() || path.ends_with('/') { url.path().starts_with(path) } else { url.path() == path }
}

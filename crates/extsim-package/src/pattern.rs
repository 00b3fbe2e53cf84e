//! Match patterns, such as `https://*.example.com/*`.

use std::fmt;
use std::ops::BitOr;
use std::str::FromStr;

use url::{Host, Position, Url};

const ALL_URLS: &str = "<all_urls>";

/// The schemes that a pattern may name, which are also the ones that `<all_urls>` stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Schemes(u16);

impl Schemes {
    /// `http` and `https`.
    pub const WEB: Self = Self(0b11);
    /// `file`.
    pub const FILE: Self = Self(1 << 2);
    /// `http`, `https` and `file`.
    pub const WEB_AND_FILE: Self = Self(0b111);
    /// `chrome-extension`.
    pub const EXTENSION: Self = Self(1 << 6);
    /// What a content script can match: `http`, `https`, `file` and `ftp`.
    pub const CONTENT_SCRIPTS: Self = Self(0b1111);
    /// What a host permission can name: those of content scripts, `ws` and `wss`.
    pub const HOST_PERMISSIONS: Self = Self(0b11_1111);
    /// Any scheme at all, as in `tabs.query`.
    pub const ALL: Self = Self(u16::MAX);

    /// In the order of their bits.
    const NAMES: [&str; 7] = ["http", "https", "file", "ftp", "ws", "wss", "chrome-extension"];

    fn includes(self, scheme: &str) -> bool {
        self == Self::ALL || Self::NAMES.iter().position(|name| *name == scheme).is_some_and(|i| self.0 & 1 << i != 0)
    }
}

impl BitOr for Schemes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Why a text is not a match pattern. It displays in Chromium's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PatternError {
    #[error("Missing scheme separator.")]
    MissingSchemeSeparator,
    #[error("Invalid scheme.")]
    InvalidScheme,
    #[error("Wrong scheme type.")]
    WrongSchemeSeparator,
    #[error("Host can not be empty.")]
    EmptyHost,
    #[error("Invalid host wildcard.")]
    InvalidHostWildcard,
    #[error("Empty path.")]
    EmptyPath,
    #[error("Invalid port.")]
    InvalidPort,
    #[error("Invalid host.")]
    InvalidHost,
}

impl PatternError {
    /// How to mend `pattern`, which failed with this error.
    pub(crate) fn fix(self, pattern: &str) -> String {
        match self {
            Self::EmptyPath => format!("add a path: \"{pattern}/*\" matches every page there"),
            Self::InvalidScheme => "begin with https://, http://, *:// or file://, in lower case".into(),
            Self::InvalidHostWildcard => "a host can be *, or begin with *. as in \"https://*.example.com/*\"".into(),
            Self::InvalidPort => {
                "leave the port out to match any, or give one up to 65535 after http:// or https://".into()
            }
            _ => "write scheme://host/path, as in \"https://example.com/*\", or \"<all_urls>\"".into(),
        }
    }
}

/// A set of URLs, written `scheme://host/path` with wildcards, or `<all_urls>`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatchPattern {
    schemes: Schemes,
    is_all_urls: bool,
    scheme: String,
    /// Empty for any host.
    host: String,
    has_subdomains: bool,
    port: Option<u16>,
    path: String,
}

impl MatchPattern {
    /// Parses a pattern that may name any of `schemes`.
    pub fn parse(text: &str, schemes: Schemes) -> Result<Self, PatternError> {
        let mut pattern = Self {
            schemes,
            is_all_urls: text == ALL_URLS,
            scheme: "*".into(),
            host: String::new(),
            has_subdomains: text == ALL_URLS,
            port: None,
            path: "/*".into(),
        };
        if pattern.is_all_urls {
            return Ok(pattern);
        }
        let (scheme, rest) =
            text.split_once("://").or_else(|| text.split_once(':')).ok_or(PatternError::MissingSchemeSeparator)?;
        if scheme == "*" {
            pattern.schemes = Schemes(schemes.0 & Schemes::WEB.0);
        } else if !schemes.includes(scheme) {
            return Err(PatternError::InvalidScheme);
        }
        pattern.scheme = scheme.into();
        if has_authority(scheme) != text.contains("://") {
            return Err(PatternError::WrongSchemeSeparator);
        }
        if rest.is_empty() {
            return Err(PatternError::EmptyHost);
        }
        pattern.path = match rest.find('/') {
            _ if !has_authority(scheme) => rest.into(),
            None if scheme == "file" => format!("/{rest}"),
            None => return Err(PatternError::EmptyPath),
            Some(slash) if scheme == "file" => rest[slash..].into(),
            Some(slash) => {
                pattern.set_authority(&rest[..slash])?;
                rest[slash..].into()
            }
        };
        Ok(pattern)
    }

    fn set_authority(&mut self, authority: &str) -> Result<(), PatternError> {
        let host_end = if authority.starts_with('[') {
            match authority.find(']').ok_or(PatternError::InvalidHost)? {
                1 => return Err(PatternError::EmptyHost),
                bracket => bracket + 1,
            }
        } else {
            authority.find(':').unwrap_or(authority.len())
        };
        let (host, port) = authority.split_at(host_end);
        if !port.is_empty() && port != ":*" {
            let port = port.strip_prefix(':').ok_or(PatternError::InvalidHost)?;
            let has_ports = matches!(self.scheme.as_str(), "http" | "https" | "ftp" | "ws" | "wss");
            self.port = Some(port.parse().ok().filter(|_| has_ports).ok_or(PatternError::InvalidPort)?);
        }
        self.has_subdomains = host == "*" || host.starts_with("*.");
        match host.strip_prefix("*.").unwrap_or(host) {
            _ if host == "*" => {}
            "" => return Err(PatternError::EmptyHost),
            name if name.contains('*') => return Err(PatternError::InvalidHostWildcard),
            // Chromium escapes a space where the URL standard refuses it. No URL has such a host.
            name if name.contains(' ') => self.host = name.to_ascii_lowercase().replace(' ', "%20"),
            name => self.host = Host::parse(name).map_err(|_| PatternError::InvalidHost)?.to_string(),
        }
        Ok(())
    }

    /// Whether `url` is in the set. The path is matched with the query, and without the fragment.
    pub fn matches(&self, url: &Url) -> bool {
        self.matches_origin(url)
            && (self.is_all_urls || self.matches_path(&url[Position::BeforePath..Position::AfterQuery]))
    }

    /// Whether the scheme, host and port match, which is all that a host permission asks.
    pub fn matches_origin(&self, url: &Url) -> bool {
        if !self.matches_scheme(url.scheme()) {
            return false;
        }
        self.is_all_urls
            || url.scheme() == "file"
            || self.matches_host(url.host_str().unwrap_or_default())
                && self.port.is_none_or(|port| url.port_or_known_default() == Some(port))
    }

    /// Whether every URL that `other` matches is matched by this pattern too.
    pub fn contains(&self, other: &Self) -> bool {
        let mut schemes = Schemes::NAMES.into_iter().chain([other.scheme.as_str()]);
        if !schemes.all(|scheme| !other.matches_scheme(scheme) || scheme == "*" || self.matches_scheme(scheme)) {
            return false;
        }
        self.is_all_urls
            || self.matches_host(&other.host)
                && (self.has_subdomains || !other.has_subdomains)
                && (self.port.is_none() || self.port == other.port)
                && glob_matches(&self.path, &other.path, false)
    }

    /// The same origins with any path, as a host permission is kept.
    pub fn with_any_path(mut self) -> Self {
        self.path = "/*".into();
        self
    }

    /// Whether the pattern's host is a bare wildcard.
    pub fn matches_all_hosts(&self) -> bool {
        self.has_subdomains && self.host.is_empty()
    }

    /// Whether the path is `/*`.
    pub fn has_any_path(&self) -> bool {
        self.path == "/*"
    }

    /// A web URL in the set, if it has one.
    pub fn example(&self) -> Option<Url> {
        let scheme = ["https", "http"].into_iter().find(|scheme| self.matches_scheme(scheme))?;
        let host = if self.host.is_empty() { "example.com" } else { &self.host };
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        let path = self.path.trim_end_matches('*').replace('*', "page");
        Url::parse(&format!("{scheme}://{host}{port}{path}")).ok().filter(|url| self.matches(url))
    }

    /// Orders the patterns that match one URL from the widest to the narrowest: by host, then scheme, then port.
    pub fn narrowness(&self) -> impl Ord + use<> {
        (!self.has_subdomains, self.host.len(), self.scheme != "*", self.port.is_some())
    }

    fn matches_scheme(&self, scheme: &str) -> bool {
        self.schemes.includes(scheme) && (self.scheme == "*" || self.scheme == scheme)
    }

    fn matches_host(&self, host: &str) -> bool {
        let [own, host] = [&self.host, host].map(|host| host.strip_suffix('.').unwrap_or(host));
        let is_subdomain = || {
            host.strip_suffix(own).is_some_and(|front| front.len() > 1 && front.ends_with('.'))
                && host.parse::<std::net::Ipv4Addr>().is_err()
        };
        own == host || self.has_subdomains && (own.is_empty() || is_subdomain())
    }

    fn matches_path(&self, path: &str) -> bool {
        self.path.strip_suffix("/*") == Some(path) || glob_matches(&self.path, path, false)
    }
}

impl FromStr for MatchPattern {
    type Err = PatternError;

    /// Parses with [`Schemes::ALL`].
    fn from_str(text: &str) -> Result<Self, PatternError> {
        Self::parse(text, Schemes::ALL)
    }
}

impl fmt::Display for MatchPattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_all_urls {
            return f.write_str(ALL_URLS);
        }
        let separator = if has_authority(&self.scheme) { "://" } else { ":" };
        let wildcard = match (self.has_subdomains, self.host.is_empty()) {
            (false, _) => "",
            (true, true) => "*",
            (true, false) => "*.",
        };
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        write!(f, "{}{separator}{wildcard}{}{port}{}", self.scheme, self.host, self.path)
    }
}

/// Whether Chromium writes the scheme's URLs with `://`.
fn has_authority(scheme: &str) -> bool {
    Schemes::NAMES.contains(&scheme)
        || matches!(scheme, "*" | "chrome" | "chrome-search" | "chrome-untrusted" | "devtools" | "filesystem")
}

/// Matches all of `text`, where `*` is any run of characters and, if `has_optionals`, `?` is one character or none.
pub(crate) fn glob_matches(glob: &str, text: &str, has_optionals: bool) -> bool {
    let text = text.as_bytes();
    // reached[n]: the part of the glob read so far can match the first n bytes. URLs are ASCII.
    let mut reached = vec![false; text.len() + 1];
    reached[0] = true;
    for symbol in glob.bytes() {
        let Some(first) = reached.iter().position(|&is_reached| is_reached) else { return false };
        if symbol == b'*' {
            reached[first..].fill(true);
            continue;
        }
        let is_optional = has_optionals && symbol == b'?';
        for n in (first..text.len()).rev() {
            reached[n + 1] = if is_optional { reached[n + 1] || reached[n] } else { reached[n] && text[n] == symbol };
        }
        reached[first] = is_optional;
    }
    reached[text.len()]
}

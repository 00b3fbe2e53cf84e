//! One cookie: what makes it valid, and who gets it.

use super::access::{Access, Closeness, Partition, registrable_domain};
use crate::net::is_trustworthy;
use serde::{Deserialize, Serialize};
use url::{Host, Url};

const MAX_NAME_AND_VALUE: usize = 4096;
pub(super) const MAX_ATTRIBUTE: usize = 1024;
const MAX_LIFETIME: f64 = 400.0 * 86_400_000.0;
/// For this long a cookie with no `SameSite` also goes with another site's form posts.
const LAX_GRACE: f64 = 120_000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SameSite {
    #[default]
    Unspecified,
    NoRestriction,
    Lax,
    Strict,
}

/// In milliseconds.
#[derive(Clone, Copy, Debug)]
pub(super) enum Expiry {
    At(f64),
    After(f64),
}

/// A cookie as it is asked for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Draft {
    pub(super) name: String,
    pub(super) value: String,
    pub(super) domain: String,
    pub(super) path: Option<String>,
    pub(super) expiry: Option<Expiry>,
    pub(super) is_secure: bool,
    pub(super) is_http_only: bool,
    pub(super) is_partitioned: bool,
    pub(super) same_site: SameSite,
}

#[derive(Clone, Debug)]
pub(crate) struct Cookie {
    pub name: String,
    pub value: String,
    /// Starts with a dot if subdomains get the cookie too.
    pub domain: String,
    pub path: String,
    /// Dates, in milliseconds since 1970. A cookie with no expiry lasts for the session.
    pub expires: Option<f64>,
    pub created: f64,
    pub is_secure: bool,
    pub is_http_only: bool,
    pub same_site: SameSite,
    pub partition: Option<Partition>,
}

impl Draft {
    /// The cookie that this is when `access` sets it at `date`, unless Chromium refuses it.
    pub(super) fn finish(self, access: &Access, date: f64) -> Option<Cookie> {
        let (url, domain) = (&access.url, domain_for(&access.url, &self.domain)?);
        let is_allowed = matches!(url.scheme(), "http" | "https" | "ws" | "wss")
            && self.is_well_formed()
            && self.honours_its_prefix(&domain)
            && if self.is_secure { is_trustworthy(url) } else { !self.needs_secure() }
            && !(self.is_http_only && access.is_script)
            && match access.closeness {
                Closeness::Walled => self.same_site == SameSite::NoRestriction && self.is_partitioned,
                Closeness::CrossSite => self.same_site == SameSite::NoRestriction,
                _ => true,
            };
        let expires = self.expiry.map(|expiry| match expiry {
            Expiry::At(end) => end.min(date + MAX_LIFETIME),
            Expiry::After(age) => date + age.min(MAX_LIFETIME),
        });
        is_allowed.then(|| Cookie {
            path: self.path.unwrap_or_else(|| folder_of(url).into()),
            partition: access.partition.clone().filter(|_| self.is_partitioned),
            name: self.name,
            value: self.value,
            domain,
            expires,
            created: date,
            is_secure: self.is_secure,
            is_http_only: self.is_http_only,
            same_site: self.same_site,
        })
    }

    fn needs_secure(&self) -> bool {
        self.is_partitioned || self.same_site == SameSite::NoRestriction
    }

    fn is_well_formed(&self) -> bool {
        let Draft { name, value, path, .. } = self;
        let is_plain =
            |text: &str| text == text.trim_matches(' ') && !text.contains(|c: char| c == ';' || c.is_ascii_control());
        is_plain(name)
            && is_plain(value)
            && !(if name.is_empty() { value } else { name }).contains('=')
            && (1..=MAX_NAME_AND_VALUE).contains(&(name.len() + value.len()))
            && path.as_ref().is_none_or(|path| path.starts_with('/') && path.len() <= MAX_ATTRIBUTE)
    }

    fn honours_its_prefix(&self, domain: &str) -> bool {
        // A server reads a nameless cookie's value as its name, so that may claim no prefix.
        let label = if self.name.is_empty() { &self.value } else { &self.name }.to_ascii_lowercase();
        let is_bound_to_host = !domain.starts_with('.') && self.path.as_deref() == Some("/");
        let demands = [
            ("__secure-", true),
            ("__host-", is_bound_to_host),
            ("__http-", self.is_http_only),
            ("__host-http-", self.is_http_only),
        ];
        demands
            .iter()
            .all(|(prefix, is_met)| !label.starts_with(prefix) || (*is_met && self.is_secure && !self.name.is_empty()))
    }
}

/// What the `Domain` attribute `wanted` comes to, if `url` may use it.
fn domain_for(url: &Url, wanted: &str) -> Option<String> {
    let host = url.host_str()?;
    if wanted.is_empty() {
        return Some(host.into());
    }
    let wanted = Host::parse(wanted.strip_prefix('.').unwrap_or(wanted)).ok()?.to_string();
    match url.domain().and_then(registrable_domain) {
        Some(site) => (is_within(host, &wanted) && is_within(&wanted, site)).then(|| format!(".{wanted}")),
        None => (wanted == host).then_some(wanted),
    }
}

pub(super) fn folder_of(url: &Url) -> &str {
    url.path().rsplit_once('/').map(|(folder, _)| folder).filter(|folder| !folder.is_empty()).unwrap_or("/")
}

/// Whether `host` is `domain` or one of its subdomains.
pub(crate) fn is_within(host: &str, domain: &str) -> bool {
    host.strip_suffix(domain).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'))
}

impl Cookie {
    pub fn host(&self) -> &str {
        self.domain.trim_start_matches('.')
    }

    pub fn is_host_only(&self) -> bool {
        !self.domain.starts_with('.')
    }

    /// The domain by which cookies are counted and cleared.
    pub fn site(&self) -> &str {
        registrable_domain(self.host()).unwrap_or(self.host())
    }

    /// The address that an extension needs a host permission for.
    pub fn url(&self) -> Option<Url> {
        Url::parse(&format!("{}://{}/", if self.is_secure { "https" } else { "http" }, self.host())).ok()
    }

    /// As the `Cookie` header and `document.cookie` write it.
    pub(super) fn pair(&self) -> String {
        if self.name.is_empty() { self.value.clone() } else { format!("{}={}", self.name, self.value) }
    }

    pub(super) fn has_expired(&self, date: f64) -> bool {
        self.expires.is_some_and(|end| end <= date)
    }

    pub(super) fn replaces(&self, old: &Cookie) -> bool {
        (&self.name, &self.domain, &self.path, &self.partition) == (&old.name, &old.domain, &old.path, &old.partition)
    }

    /// Whether a server could take it for `other`.
    pub(super) fn shadows(&self, other: &Cookie) -> bool {
        (&self.name, &self.partition) == (&other.name, &other.partition)
            && (is_within(self.host(), other.host()) || is_within(other.host(), self.host()))
            && other.covers_path(&self.path)
    }

    /// Whether its domain, path and `Secure` let it go to `url`.
    pub fn is_for(&self, url: &Url) -> bool {
        let host = url.host_str().unwrap_or_default();
        (if self.is_host_only() { host == self.domain } else { is_within(host, self.host()) })
            && self.covers_path(url.path())
            && (!self.is_secure || is_trustworthy(url))
    }

    pub(super) fn is_given_to(&self, access: &Access, date: f64) -> bool {
        let needed = match self.same_site {
            SameSite::NoRestriction if self.partition.is_some() => Closeness::Walled,
            SameSite::NoRestriction => Closeness::CrossSite,
            SameSite::Unspecified if date - self.created <= LAX_GRACE => Closeness::PostedTo,
            SameSite::Unspecified | SameSite::Lax => Closeness::LinkedTo,
            SameSite::Strict => Closeness::SameSite,
        };
        self.is_for(&access.url)
            && access.closeness >= needed
            && !(self.is_http_only && access.is_script)
            && (self.partition.is_none() || self.partition == access.partition)
    }

    fn covers_path(&self, path: &str) -> bool {
        path.strip_prefix(&self.path)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || self.path.ends_with('/'))
    }
}

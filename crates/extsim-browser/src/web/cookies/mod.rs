//! The cookie jar, which `document.cookie`, the network and `chrome.cookies` share.

mod access;
mod cookie;
mod jar;
mod parse;

pub(crate) use access::{Partition, registrable_domain};
pub(crate) use cookie::{Cookie, is_within};
pub(crate) use jar::{Cause, CookieChange, Jar};
pub(crate) use parse::{Details, PartitionKey};

use crate::api::Change;
use crate::net::{CookieStore, Request, Response, parse_url};
use crate::{Browser, Owner};
use access::Access;
use cookie::Draft;
use serde::Deserialize;
use url::Url;

/// A cookie that the browser has before anything runs. It deserializes from the details of `chrome.cookies.set`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Details")]
pub struct InitialCookie(Draft, Access);

/// Why an [`InitialCookie`] cannot be made.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CookieError(String);

impl InitialCookie {
    /// The cookie that a visit to `url` leaves if it is answered with this `Set-Cookie` header.
    pub fn new(url: &Url, set_cookie: &str) -> Result<InitialCookie, CookieError> {
        let partition = Partition { top_level_site: access::site_of(url), has_cross_site_ancestor: false };
        InitialCookie::checked(Draft::of_line(set_cookie), Access::unrestricted(url.clone(), Some(partition)))
    }

    fn checked(draft: Draft, access: Access) -> Result<InitialCookie, CookieError> {
        if draft.clone().finish(&access, 0.0).is_none() {
            return Err(CookieError(format!(
                "Chromium would refuse the cookie {:?} from {}: check its characters, domain, path and secure flag",
                draft.name, access.url
            )));
        }
        Ok(InitialCookie(draft, access))
    }
}

impl TryFrom<Details> for InitialCookie {
    type Error = CookieError;

    fn try_from(details: Details) -> Result<InitialCookie, CookieError> {
        let url =
            parse_url(&details.url, None).ok_or_else(|| CookieError(format!("{:?} is not a URL", details.url)))?;
        let (draft, access) = details.read(url).map_err(|reason| CookieError(reason.into()))?;
        InitialCookie::checked(draft, access)
    }
}

impl Browser {
    pub(crate) fn fill_jar(&mut self) {
        self.with_jar(|browser, jar| {
            for InitialCookie(draft, access) in &browser.settings.cookies {
                jar.set(draft.clone(), access);
            }
            jar.changes.clear();
        });
    }

    /// Lends the jar, and then announces what has changed in it.
    pub(crate) fn with_jar<T>(&mut self, work: impl FnOnce(&Browser, &mut Jar) -> T) -> T {
        let mut jar = std::mem::take(self.state::<Jar>());
        jar.set_date(self.date());
        let result = work(self, &mut jar);
        let changes = std::mem::take(&mut jar.changes);
        *self.state() = jar;
        changes.into_iter().for_each(|change| self.announce(Change::Cookie(change)));
        result
    }

    /// What `document.cookie` gives. `None` for an opaque origin, which may not ask.
    pub fn document_cookie(&mut self, owner: Owner) -> Option<String> {
        let access = self.script_access(owner)?;
        Some(if self.blocks(&access, Some(owner)) {
            String::new()
        } else {
            self.with_jar(|_, jar| jar.line_for(&access))
        })
    }

    /// Assigns to `document.cookie`, which ignores a cookie that it refuses. `None` for an opaque origin.
    pub fn set_document_cookie(&mut self, owner: Owner, line: &str) -> Option<()> {
        let access = self.script_access(owner)?;
        if !self.blocks(&access, Some(owner)) {
            self.with_jar(|_, jar| jar.set(Draft::of_line(line), &access));
        }
        Some(())
    }

    /// What is lost when the browser quits. Nobody is there to be told.
    pub(crate) fn end_cookie_session(&mut self) {
        self.with_jar(|browser, jar| {
            let is_session_only = |url: Url| browser.content_setting("cookies", &url, &url) == "session_only";
            jar.remove(Cause::Expired, |cookie| cookie.expires.is_none() || cookie.url().is_some_and(is_session_only));
            jar.changes.clear();
        });
    }
}

/// The jar, as the network uses it.
pub(crate) struct Wire<'a>(pub &'a Browser, pub &'a mut Jar);

impl Wire<'_> {
    fn access(&self, request: &Request) -> Option<Access> {
        Some(self.0.request_access(request)).filter(|access| !self.0.blocks(access, request.client))
    }
}

impl CookieStore for Wire<'_> {
    fn header_for(&mut self, request: &Request) -> String {
        self.access(request).map(|access| self.1.line_for(&access)).unwrap_or_default()
    }

    fn store(&mut self, request: &Request, response: &Response) {
        let Some(access) = self.access(request) else { return };
        for line in response.headers.values("set-cookie") {
            self.1.set(Draft::of_line(line), &access);
        }
    }
}

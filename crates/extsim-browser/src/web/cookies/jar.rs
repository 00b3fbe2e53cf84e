//! The cookies that are stored, and the changes that nobody has been told of yet.

use super::access::Access;
use super::cookie::{Cookie, Draft};
use crate::net::is_trustworthy;
use serde::Serialize;
use std::cmp::Reverse;

/// A site with more cookies than the first number is cut down to the second.
const PER_SITE: (usize, usize) = (180, 150);

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Cause {
    Evicted,
    Expired,
    Explicit,
    ExpiredOverwrite,
    Overwrite,
}

#[derive(Clone, Debug)]
pub(crate) struct CookieChange {
    pub cookie: Cookie,
    pub cause: Cause,
    pub is_removed: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Jar {
    /// Oldest first.
    cookies: Vec<Cookie>,
    pub(super) changes: Vec<CookieChange>,
    /// What `Date.now()` gives.
    date: f64,
}

impl Jar {
    pub(super) fn set_date(&mut self, date: f64) {
        self.date = date;
    }

    /// Longest path first, then oldest first. As in Chromium, a cookie's expiry is noticed only when it is looked for.
    pub fn find(&mut self, is_wanted: impl Fn(&Cookie) -> bool) -> Vec<Cookie> {
        let date = self.date;
        self.remove(Cause::Expired, |cookie| cookie.has_expired(date) && is_wanted(cookie));
        let mut found: Vec<_> = self.cookies.iter().filter(|cookie| is_wanted(cookie)).cloned().collect();
        found.sort_by_key(|cookie| Reverse(cookie.path.len()));
        found
    }

    /// As the `Cookie` header and `document.cookie` have them.
    pub(super) fn line_for(&mut self, access: &Access) -> String {
        let date = self.date;
        self.find(|cookie| cookie.is_given_to(access, date)).iter().map(Cookie::pair).collect::<Vec<_>>().join("; ")
    }

    /// Says whether the cookie was accepted. One that has expired only removes the one that it replaces.
    pub fn set(&mut self, draft: Draft, access: &Access) -> bool {
        let Some(mut cookie) = draft.finish(access, self.date) else { return false };
        let is_guarded = |old: &Cookie| {
            (old.is_http_only && access.is_script && cookie.replaces(old))
                || (old.is_secure && !is_trustworthy(&access.url) && cookie.shadows(old))
        };
        if self.find(|old| cookie.shadows(old)).iter().any(is_guarded) {
            return false;
        }
        if cookie.has_expired(self.date) {
            self.remove(Cause::ExpiredOverwrite, |old| cookie.replaces(old));
            return true;
        }
        let unchanged = self.cookies.iter().position(|old| cookie.replaces(old) && cookie.value == old.value);
        cookie.created = unchanged.map_or(self.date, |index| self.cookies[index].created);
        self.remove(Cause::Overwrite, |old| cookie.replaces(old));
        self.cookies.insert(unchanged.unwrap_or(self.cookies.len()), cookie.clone());
        self.changes.push(CookieChange { cookie: cookie.clone(), cause: Cause::Explicit, is_removed: false });
        self.make_room(&cookie);
        true
    }

    pub fn remove(&mut self, cause: Cause, mut is_doomed: impl FnMut(&Cookie) -> bool) {
        let removed = self.cookies.extract_if(.., |cookie| is_doomed(cookie));
        self.changes.extend(removed.map(|cookie| CookieChange { cookie, cause, is_removed: true }));
    }

    fn make_room(&mut self, newest: &Cookie) {
        let site = newest.site();
        let is_neighbour =
            |cookie: &Cookie| super::is_within(cookie.host(), site) && cookie.partition == newest.partition;
        let count = self.find(is_neighbour).len();
        let mut excess = if count > PER_SITE.0 { PER_SITE.1..count } else { 0..0 };
        for is_secure in [false, true] {
            self.remove(Cause::Evicted, |it| is_neighbour(it) && it.is_secure == is_secure && excess.next().is_some());
        }
    }
}

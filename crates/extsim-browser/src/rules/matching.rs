//! Whether one rule applies to one request.

use super::headers;
use super::regex::Regex;
use super::syntax::{Action, ActionType, HeaderTest, Method, Party, ResourceType};
use super::url_filter::UrlFilter;
use crate::net::Headers;
use std::collections::BTreeSet;
use url::{Host, Position, Url};

/// A request, as far as a rule can tell.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Query<'a> {
    pub(crate) url: &'a Url,
    pub(super) lowercase_url: String,
    pub(super) initiator: Option<&'a str>,
    party: Party,
    pub(crate) kind: ResourceType,
    pub method: Method,
    /// -1 outside a tab.
    pub tab: i32,
    /// The host of the top frame.
    pub top: Option<&'a str>,
    /// With these, only the rules that test response headers match. Without, only the others do.
    pub response_headers: Option<&'a Headers>,
}

impl<'a> Query<'a> {
    /// A `GET` from outside any tab.
    pub fn new(url: &'a Url, kind: ResourceType, initiator: Option<&'a Url>) -> Query<'a> {
        let is_first_party = initiator.and_then(site_of).is_some_and(|site| Some(site) == site_of(url));
        let party = if is_first_party { Party::FirstParty } else { Party::ThirdParty };
        let (lowercase_url, initiator) = (url.as_str().to_ascii_lowercase(), initiator.and_then(Url::host_str));
        let (method, tab, top) = (Method::Get, -1, initiator);
        Query { url, lowercase_url, initiator, party, kind, method, tab, top, response_headers: None }
    }
}

fn site_of(url: &Url) -> Option<&str> {
    match url.host()? {
        Host::Domain(name) => psl::domain_str(name).or(Some(name)),
        _ => url.host_str(),
    }
}

/// A host and each domain that it is part of, longest first.
pub(super) fn domains_of(host: Option<&str>) -> impl Iterator<Item = &str> {
    let host = host.map(|host| host.strip_suffix('.').unwrap_or(host));
    std::iter::successors(host, |domain| Some(domain.split_once('.')?.1))
}

/// A rule that has passed Chromium's checks.
#[derive(Debug)]
pub struct Rule {
    pub(crate) id: i32,
    pub(super) priority: i32,
    pub(crate) action: Action,
    pub(super) pattern: Pattern,
    pub(super) is_case_sensitive: bool,
    pub(super) initiators: Domains,
    pub(super) hosts: Domains,
    pub(super) tops: Domains,
    /// A bit for each [`ResourceType`].
    pub(super) types: u16,
    /// A bit for each [`Method`].
    pub(super) methods: u16,
    pub(super) party: Option<Party>,
    pub(super) tabs: Vec<i32>,
    pub(super) excluded_tabs: Vec<i32>,
    pub(super) headers: Vec<HeaderTest>,
    pub(super) excluded_headers: Vec<HeaderTest>,
}

#[derive(Debug)]
pub(super) enum Pattern {
    Filter(UrlFilter),
    Regex(Box<Regex>),
}

#[derive(Debug)]
pub(super) struct Domains {
    pub included: BTreeSet<String>,
    pub excluded: BTreeSet<String>,
}

impl Domains {
    /// The longest listed domain decides.
    fn admit(&self, host: Option<&str>) -> bool {
        let verdict = domains_of(host).find_map(|domain| match self.excluded.contains(domain) {
            true => Some(false),
            false => self.included.contains(domain).then_some(true),
        });
        verdict.unwrap_or(self.included.is_empty())
    }
}

impl Rule {
    pub fn id(&self) -> i32 {
        self.id
    }

    /// The higher one wins.
    pub(crate) fn rank(&self) -> (i32, ActionType) {
        (self.priority, self.action.kind)
    }

    pub(crate) fn is_regex(&self) -> bool {
        matches!(self.pattern, Pattern::Regex(_))
    }

    pub(super) fn tests_headers(&self) -> bool {
        !self.headers.is_empty() || !self.excluded_headers.is_empty()
    }

    pub fn matches(&self, query: &Query) -> bool {
        let is_http = matches!(query.url.scheme(), "http" | "https");
        // What is not HTTP has a method that no list can name.
        let method = if is_http { query.method as u16 } else { Method::Other as u16 + 1 };
        self.types & 1 << query.kind as u16 != 0
            && self.methods & 1 << method != 0
            && self.party.is_none_or(|party| party == query.party)
            && (self.tabs.is_empty() || self.tabs.contains(&query.tab))
            && !self.excluded_tabs.contains(&query.tab)
            && self.hosts.admit(query.url.host_str())
            && self.initiators.admit(query.initiator)
            && self.tops.admit(query.top)
            && self.admits_headers(query.response_headers)
            && self.matches_url(query)
    }

    fn admits_headers(&self, received: Option<&Headers>) -> bool {
        let Some(received) = received else { return !self.tests_headers() };
        let passes_one = |tests: &[HeaderTest]| tests.iter().any(|test| headers::pass(received, test));
        self.tests_headers()
            && !passes_one(&self.excluded_headers)
            && (self.headers.is_empty() || passes_one(&self.headers))
    }

    fn matches_url(&self, Query { url, lowercase_url, .. }: &Query) -> bool {
        match &self.pattern {
            Pattern::Regex(regex) => regex.is_match(url.as_str()),
            Pattern::Filter(filter) => {
                let host = url[..Position::BeforeHost].len()..url[..Position::AfterHost].len();
                filter.matches(if self.is_case_sensitive { url.as_str() } else { lowercase_url }, host)
            }
        }
    }
}

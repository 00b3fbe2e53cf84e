//! `chrome.history` and `chrome.topSites`: the pages that tabs have shown.

use super::{Answer, Call, Change, Handler, Namespace, Reply, words};
use crate::navigation::Milestone;
use crate::protocol::ApiError;
use crate::{Browser, DocumentId, TabId};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("history.addUrl", Handler::Async(add_url)),
        ("history.deleteAll", Handler::Async(delete_all)),
        ("history.deleteRange", Handler::Async(delete_range)),
        ("history.deleteUrl", Handler::Async(delete_url)),
        ("history.getVisits", Handler::Async(get_visits)),
        ("history.search", Handler::Async(search)),
        ("topSites.get", Handler::Async(top_sites)),
    ],
    events: &["history.onVisitRemoved", "history.onVisited"],
    observe: Some(observe),
};

const DAY_MILLIS: f64 = 86_400_000.0;
const DEFAULT_MAX_RESULTS: u64 = 100;
const UNRECORDED_SCHEMES: [&str; 6] = ["about", "chrome", "chrome-untrusted", "devtools", "javascript", "view-source"];
/// Chromium asks the Public Suffix List. These are the names that are reserved or customary for private use.
const PRIVATE_SUFFIXES: [&str; 9] =
    ["corp", "example", "home", "internal", "invalid", "lan", "local", "localhost", "test"];
const MAX_TOP_SITES: usize = 10;
/// How long the list of top sites lags behind a visit.
const TOP_SITES_DELAY_MILLIS: f64 = 3_600_000.0;

#[derive(Default)]
struct History {
    pages: BTreeMap<Url, Page>,
    pages_made: u64,
    visits_made: u64,
    latest_in_tab: BTreeMap<TabId, u64>,
}

struct Page {
    id: u64,
    title: String,
    /// Oldest first, and never empty.
    visits: Vec<Visit>,
}

struct Visit {
    id: u64,
    time: f64,
    transition: &'static str,
    referrer: Option<u64>,
    is_in_tab: bool,
}

impl Page {
    fn count(&self, counts: impl Fn(&Visit) -> bool) -> usize {
        self.visits.iter().filter(|visit| counts(visit)).count()
    }

    fn json(&self, url: &Url) -> Value {
        json!({
            "id": self.id.to_string(),
            "lastVisitTime": self.visits.last().map(|visit| visit.time),
            "title": self.title,
            "typedCount": self.count(Visit::is_typed),
            "url": url,
            "visitCount": self.count(|visit| visit.transition != "reload"),
        })
    }
}

impl Visit {
    fn is_typed(&self) -> bool {
        self.transition == "typed"
    }
}

impl History {
    /// Chromium counts the first visit to such a host as typed, so that the address bar will complete it.
    fn is_new_intranet_host(&self, url: &Url) -> bool {
        let is_private = |host: &str| host.rsplit_once('.').is_none_or(|(_, last)| PRIVATE_SUFFIXES.contains(&last));
        let was_typed = |(other, page): (&Url, &Page)| other.host() == url.host() && page.count(Visit::is_typed) > 0;
        matches!(url.scheme(), "http" | "https" | "ftp")
            && url.domain().is_some_and(is_private)
            && !self.pages.iter().any(was_typed)
    }
}

fn observe(browser: &mut Browser, change: &Change) {
    match change {
        Change::Navigation { document, milestone } => note_navigation(browser, *document, milestone),
        Change::TabRetitled(tab) => note_title(browser, *tab),
        Change::TabRemoved { tab, .. } => _ = browser.state::<History>().latest_in_tab.remove(tab),
        _ => {}
    }
}

fn note_navigation(browser: &mut Browser, document: DocumentId, milestone: &Milestone) {
    let (Milestone::Committed(how) | Milestone::FragmentUpdated(how) | Milestone::StateUpdated(how)) = milestone else {
        return;
    };
    let Some(document) = browser.document(document).filter(|it| it.frame_id().is_top() && it.status != 404) else {
        return;
    };
    let Some((tab, url)) = document.tab().and_then(|tab| Some((tab, browser.tab(tab).ok()?.url()?.clone()))) else {
        return;
    };
    let is_new_document = matches!(milestone, Milestone::Committed(_));
    let is_referred = !is_new_document || !document.item.referrer.is_empty();
    let referrer = browser.state::<History>().latest_in_tab.get(&tab).copied();
    let is_typed = referrer.is_none() && browser.strip.opened_by_user.contains(&url);
    let transition = if is_typed { "typed" } else { how.kind };
    add_visit(browser, url, transition, Some(tab), referrer.filter(|_| is_referred));
    if !is_new_document {
        note_title(browser, tab);
    }
}

fn note_title(browser: &mut Browser, tab: TabId) {
    let Some(entry) = browser.strip.tabs[&tab].history.current() else { return };
    let (url, title) = (without_credentials(entry.url.clone()), entry.title.clone());
    if let Some(page) = browser.state::<History>().pages.get_mut(&url) {
        page.title = title;
    }
}

fn without_credentials(mut url: Url) -> Url {
    // These fail only for a URL that cannot have any.
    _ = (url.set_username(""), url.set_password(None));
    url
}

fn add_visit(browser: &mut Browser, url: Url, transition: &'static str, tab: Option<TabId>, referrer: Option<u64>) {
    if UNRECORDED_SCHEMES.contains(&url.scheme()) {
        return;
    }
    let (url, time) = (without_credentials(url), browser.date());
    let history = browser.state::<History>();
    let transition = if history.is_new_intranet_host(&url) { "typed" } else { transition };
    history.visits_made += 1;
    history.latest_in_tab.extend(tab.map(|tab| (tab, history.visits_made)));
    let page = history.pages.entry(url.clone()).or_insert_with(|| {
        history.pages_made += 1;
        Page { id: history.pages_made, title: String::new(), visits: Vec::new() }
    });
    page.visits.push(Visit { id: history.visits_made, time, transition, referrer, is_in_tab: tab.is_some() });
    let item = page.json(&url);
    browser.emit("history.onVisited", vec![item]);
}

fn url_in(call: &Call) -> Result<Url, ApiError> {
    let url = call.arg(0)["url"].as_str().and_then(|url| Url::parse(url).ok());
    Ok(without_credentials(url.ok_or("Url is invalid.")?))
}

/// Code takes no time here, so an end of `Date.now()` must still cover what happened just before.
fn period_in(browser: &Browser, details: &Value) -> Range<f64> {
    let start = details["startTime"].as_f64().unwrap_or(browser.date() - DAY_MILLIS);
    start..details["endTime"].as_f64().filter(|end| *end != browser.date().floor()).unwrap_or(f64::INFINITY)
}

fn add_url(browser: &mut Browser, call: &Call) -> Reply {
    add_visit(browser, url_in(call)?, "link", None, None);
    Ok(Answer::NOTHING)
}

fn search(browser: &mut Browser, call: &Call) -> Reply {
    let query = call.arg(0);
    let (text, period) = (query["text"].as_str().unwrap_or_default(), period_in(browser, query));
    let limit = match query["maxResults"].as_u64().unwrap_or(DEFAULT_MAX_RESULTS) {
        0 => usize::MAX,
        limit => limit as usize,
    };
    let pages = browser.state::<History>().pages.iter();
    let newest_first: BTreeMap<_, _> = pages
        .filter(|(url, page)| text.is_empty() || words::answer(text, &format!("{url} {}", page.title)))
        .filter_map(|(url, page)| {
            Some((Reverse(page.visits.iter().rfind(|visit| period.contains(&visit.time))?.id), (url, page)))
        })
        .collect();
    Ok(newest_first.into_values().take(limit).map(|(url, page)| page.json(url)).collect::<Value>().into())
}

fn get_visits(browser: &mut Browser, call: &Call) -> Reply {
    let Some(page) = browser.state::<History>().pages.get(&url_in(call)?) else { return Ok(json!([]).into()) };
    let json = |visit: &Visit| {
        json!({
            "id": page.id.to_string(),
            "isLocal": true,
            "referringVisitId": visit.referrer.unwrap_or(0).to_string(),
            "transition": visit.transition,
            "visitId": visit.id.to_string(),
            "visitTime": visit.time,
        })
    };
    Ok(page.visits.iter().map(json).collect::<Value>().into())
}

fn delete_url(browser: &mut Browser, call: &Call) -> Reply {
    let doomed = url_in(call)?;
    browser.remove_visits(|url, _| *url == doomed);
    Ok(Answer::NOTHING)
}

fn delete_range(browser: &mut Browser, call: &Call) -> Reply {
    let period = period_in(browser, call.arg(0));
    browser.remove_visits(|_, time| period.contains(&time));
    Ok(Answer::NOTHING)
}

fn delete_all(browser: &mut Browser, _: &Call) -> Reply {
    browser.clear_history(0.0);
    Ok(Answer::NOTHING)
}

impl Browser {
    /// Forgets the visits and the closed tabs from a date on, in milliseconds since 1970. Zero is all of them.
    pub(crate) fn clear_history(&mut self, since: f64) {
        if since > 0.0 {
            return self.remove_visits(|_, time| time >= since);
        }
        self.state::<History>().pages.clear();
        self.forget_closed_tabs(|_, _| true);
        self.emit("history.onVisitRemoved", vec![json!({ "allHistory": true, "urls": [] })]);
    }

    /// The event names only the pages that have no visit left.
    fn remove_visits(&mut self, is_doomed: impl Fn(&Url, f64) -> bool) {
        let (mut has_removed, mut gone) = (false, Vec::new());
        self.state::<History>().pages.retain(|url, page| {
            has_removed |= page.visits.extract_if(.., |visit| is_doomed(url, visit.time)).count() > 0;
            gone.extend(page.visits.is_empty().then(|| url.clone()));
            !page.visits.is_empty()
        });
        self.forget_closed_tabs(is_doomed);
        if has_removed {
            self.emit("history.onVisitRemoved", vec![json!({ "allHistory": false, "urls": gone })]);
        }
    }
}

fn top_sites(browser: &mut Browser, _: &Call) -> Reply {
    let known_until = browser.date() - TOP_SITES_DELAY_MILLIS;
    let score = |page: &Page| page.count(|visit| visit.is_typed() && visit.is_in_tab && visit.time <= known_until);
    let pages = browser.state::<History>().pages.iter();
    let mut ranked: Vec<_> = pages.filter(|(url, page)| url.scheme().starts_with("http") && score(page) > 0).collect();
    ranked.sort_by_key(|(_, page)| (Reverse(score(page)), page.id));
    let built_in = json!({ "title": "Web Store", "url": "https://chrome.google.com/webstore?hl=en" });
    let sites = ranked.into_iter().map(|(url, page)| json!({ "title": page.title, "url": url })).chain([built_in]);
    Ok(sites.take(MAX_TOP_SITES).collect::<Value>().into())
}

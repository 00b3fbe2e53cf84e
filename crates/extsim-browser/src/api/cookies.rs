//! `chrome.cookies`, over the browser's one jar.

use super::{Answer, Call, Change, Handler, Interruption, Namespace, Reply};
use crate::documents::Document;
use crate::net::parse_url;
use crate::protocol::ApiError;
use crate::web::cookies::{Cause, Cookie, CookieChange, Details, Partition, PartitionKey, is_within};
use crate::{Browser, TabId};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

/// The regular profile's. There is no incognito one.
const STORE: &str = "0";
const ON_CHANGED: &str = "cookies.onChanged";

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("cookies.get", Handler::Async(get)),
        ("cookies.getAll", Handler::Async(get_all)),
        ("cookies.getAllCookieStores", Handler::Async(get_stores)),
        ("cookies.getPartitionKey", Handler::Async(get_partition_key)),
        ("cookies.remove", Handler::Async(remove)),
        ("cookies.set", Handler::Async(set)),
    ],
    events: &[ON_CHANGED],
    observe: Some(observe),
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Filter {
    url: Option<String>,
    name: Option<String>,
    domain: Option<String>,
    path: Option<String>,
    secure: Option<bool>,
    session: Option<bool>,
    partition_key: Option<PartitionKey>,
}

fn observe(browser: &mut Browser, change: &Change) {
    match change {
        Change::Cookie(CookieChange { cookie, cause, is_removed }) if may_see(browser, cookie) => {
            browser
                .emit(ON_CHANGED, vec![json!({ "cause": cause, "cookie": describe(cookie), "removed": is_removed })]);
        }
        Change::Unloaded(Interruption::Restart) => browser.end_cookie_session(),
        _ => {}
    }
}

fn may_see(browser: &Browser, cookie: &Cookie) -> bool {
    cookie.url().is_some_and(|url| browser.grants.has_host_access(&url))
}

fn describe(cookie: &Cookie) -> Value {
    let mut json = json!({
        "domain": cookie.domain,
        "hostOnly": cookie.is_host_only(),
        "httpOnly": cookie.is_http_only,
        "name": cookie.name,
        "path": cookie.path,
        "sameSite": cookie.same_site,
        "secure": cookie.is_secure,
        "session": cookie.expires.is_none(),
        "storeId": STORE,
        "value": cookie.value,
    });
    if let Some(date) = cookie.expires {
        json["expirationDate"] = (date / 1000.0).into();
    }
    if let Some(partition) = &cookie.partition {
        json["partitionKey"] = describe_partition(partition);
    }
    json.sort_all_objects();
    json
}

fn describe_partition(partition: &Partition) -> Value {
    json!({ "hasCrossSiteAncestor": partition.has_cross_site_ancestor, "topLevelSite": partition.top_level_site })
}

fn read_url(text: &str) -> Result<Url, ApiError> {
    parse_url(text, None).ok_or_else(|| format!("Invalid url: \"{text}\".").into())
}

fn check_store(call: &Call) -> Result<(), ApiError> {
    match call.arg(0)["storeId"].as_str() {
        None | Some("" | STORE) => Ok(()),
        Some(other) => Err(format!("Invalid cookie store id: \"{other}\".").into()),
    }
}

/// The URL of a call about one cookie.
fn permitted_url(browser: &Browser, call: &Call) -> Result<Url, ApiError> {
    let url = read_url(call.arg(0)["url"].as_str().unwrap_or_default())?;
    if !browser.grants.has_host_access(&url) {
        return Err(format!("No host permissions for cookies at url: \"{url}\".").into());
    }
    check_store(call).map(|()| url)
}

fn first_named(browser: &mut Browser, name: &str, url: &Url, partition: &Option<Partition>) -> Option<Value> {
    let is_wanted = |cookie: &Cookie| cookie.name == name && cookie.partition == *partition && cookie.is_for(url);
    browser.with_jar(|_, jar| jar.find(is_wanted)).first().map(describe)
}

fn get(browser: &mut Browser, call: &Call) -> Reply {
    let (url, Filter { name, partition_key, .. }) = (permitted_url(browser, call)?, call.parse(0)?);
    let partition = partition_key.unwrap_or_default().partition_for(&url)?;
    Ok(first_named(browser, &name.unwrap_or_default(), &url, &partition).unwrap_or_default().into())
}

fn get_all(browser: &mut Browser, call: &Call) -> Reply {
    let filter: Filter = call.parse(0)?;
    let url = filter.url.as_deref().map(read_url).transpose()?;
    check_store(call)?;
    let key = filter.partition_key.as_ref();
    let site = key.map_or(Ok(None), |key| {
        let is_named = key.top_level_site.is_some();
        key.site()
            .map_err(|error| if is_named { "Cannot deserialize opaque origin to CookiePartitionKey" } else { error })
    })?;
    let is_in_partition = |cookie: &Cookie| match (key, &cookie.partition) {
        (Some(PartitionKey { top_level_site: None, .. }), _) => true,
        (Some(key), Some(partition)) => {
            site.as_ref() == Some(&partition.top_level_site)
                && key.has_cross_site_ancestor.is_none_or(|it| it == partition.has_cross_site_ancestor)
        }
        (None, Some(_)) => false,
        (_, None) => site.is_none(),
    };
    let is_wanted = |cookie: &Cookie| {
        url.as_ref().is_none_or(|url| cookie.is_for(url))
            && filter.name.as_ref().is_none_or(|name| *name == cookie.name)
            && filter.domain.as_ref().is_none_or(|domain| is_within(cookie.host(), domain.trim_start_matches('.')))
            && filter.path.as_ref().is_none_or(|path| *path == cookie.path)
            && filter.secure.is_none_or(|secure| secure == cookie.is_secure)
            && filter.session.is_none_or(|session| session == cookie.expires.is_none())
            && is_in_partition(cookie)
    };
    let found = browser.with_jar(|browser, jar| jar.find(|cookie| is_wanted(cookie) && may_see(browser, cookie)));
    Ok(found.iter().map(describe).collect::<Value>().into())
}

fn set(browser: &mut Browser, call: &Call) -> Reply {
    let (url, details) = (permitted_url(browser, call)?, call.parse::<Details>(0)?);
    let name = details.name.clone().unwrap_or_default();
    let (draft, access) = details.read(url.clone())?;
    if !browser.with_jar(|_, jar| jar.set(draft, &access)) {
        return Err(format!("Failed to parse or set cookie named \"{name}\".").into());
    }
    // Chromium answers with what it then finds for the URL and the key as written, which may be another cookie or none.
    let key = call.parse::<Filter>(0)?.partition_key.unwrap_or_default();
    let partition = key.partition_for(&url)?;
    let is_as_written = partition.as_ref().is_none_or(|it| key.top_level_site.as_ref() == Some(&it.top_level_site));
    Ok(first_named(browser, &name, &url, &partition).filter(|_| is_as_written).map_or(Answer::NOTHING, Answer::from))
}

fn remove(browser: &mut Browser, call: &Call) -> Reply {
    let (url, Filter { name, partition_key, .. }) = (permitted_url(browser, call)?, call.parse(0)?);
    let (name, partition) = (name.unwrap_or_default(), partition_key.unwrap_or_default().partition_for(&url)?);
    let mut removed = json!({ "name": name, "storeId": STORE, "url": url });
    if let Some(key) = call.arg(0).get("partitionKey").filter(|key| !key.is_null()) {
        removed["partitionKey"] = key.clone();
    }
    // A cookie of no partition goes to every partition's requests, so it is removed with any key.
    let is_in_reach =
        |cookie: &Cookie| cookie.is_for(&url) && (cookie.partition.is_none() || cookie.partition == partition);
    browser.with_jar(|_, jar| jar.remove(Cause::Explicit, |it| it.name == name && is_in_reach(it)));
    Ok(removed.into())
}

fn get_stores(browser: &mut Browser, _: &Call) -> Reply {
    let tabs: Vec<_> = browser.strip.tabs.keys().map(|tab| tab.0).collect();
    Ok(if tabs.is_empty() { json!([]) } else { json!([{ "id": STORE, "tabIds": tabs }]) }.into())
}

fn get_partition_key(browser: &mut Browser, call: &Call) -> Reply {
    let document = find_frame(browser, call.arg(0))?;
    let top = browser.lineage(document.id).last().unwrap_or(document);
    for url in [top.scripted_url(), document.scripted_url()] {
        if !browser.grants.has_host_access(url) {
            return Err(format!("No host permissions for cookies at url: \"{url}\".").into());
        }
    }
    Ok(json!({ "partitionKey": describe_partition(&browser.partition_of(document.owner())) }).into())
}

fn find_frame<'a>(browser: &'a Browser, details: &Value) -> Result<&'a Document, &'static str> {
    let number = |name: &str| details[name].as_i64().map(|number| number as i32);
    let (tab, frame) = (number("tabId").map(TabId), number("frameId"));
    let is_there =
        |it: &&Document| tab.is_none_or(|tab| it.tab() == Some(tab)) && frame.is_none_or(|id| it.frame == id);
    match (details["documentId"].as_str(), tab, frame) {
        (Some(name), ..) => {
            let document = browser.documents().find(|it| it.is_named(name)).ok_or("Invalid `documentId`.")?;
            Some(document).filter(is_there).ok_or("Provided `tabId` and `frameId` do not match the frame.")
        }
        (None, None, None) => Err("Either `documentId` or `tabId` must be specified."),
        (None, None, Some(0)) => Err("`frameId` may not be 0 if no `tabId` is present."),
        (None, Some(tab), _) if !browser.strip.tabs.contains_key(&tab) => Err("Invalid `tabId`."),
        _ => browser.documents().filter(is_there).min_by_key(|it| it.frame).ok_or("Invalid `frameId`."),
    }
}

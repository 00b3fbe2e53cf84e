//! `chrome.readingList`.

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::Browser;
use crate::protocol::ApiError;
use serde::Serialize;
use serde_json::json;
use std::collections::BTreeMap;
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("readingList.addEntry", Handler::Async(add_entry)),
        ("readingList.query", Handler::Async(query)),
        ("readingList.removeEntry", Handler::Async(remove_entry)),
        ("readingList.updateEntry", Handler::Async(update_entry)),
    ],
    events: &["readingList.onEntryAdded", "readingList.onEntryRemoved", "readingList.onEntryUpdated"],
    observe: None,
};

const NOT_FOUND: &str = "URL not found.";

#[derive(Default)]
struct ReadingList(BTreeMap<Url, Entry>);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    creation_time: f64,
    has_been_read: bool,
    last_update_time: f64,
    title: String,
    url: Url,
}

fn url_in(call: &Call) -> Result<Url, ApiError> {
    let url = call.arg(0)["url"].as_str().and_then(|url| Url::parse(url).ok()).ok_or("URL is not valid.")?;
    if matches!(url.scheme(), "http" | "https") { Ok(url) } else { Err("URL is not supported.".into()) }
}

fn title_in(call: &Call) -> Option<String> {
    Some(call.arg(0)["title"].as_str()?.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
}

/// An entry is always added unread, and marked afterwards.
fn add_entry(browser: &mut Browser, call: &Call) -> Reply {
    let (url, title, date) = (url_in(call)?, title_in(call).unwrap_or_default(), browser.date().floor());
    if browser.state::<ReadingList>().0.contains_key(&url) {
        return Err("Duplicate URL.".into());
    }
    let entry = Entry { creation_time: date, has_been_read: false, last_update_time: date, title, url: url.clone() };
    browser.emit("readingList.onEntryAdded", vec![json!(entry)]);
    browser.state::<ReadingList>().0.insert(url.clone(), entry);
    change(browser, &url, |entry| &mut entry.has_been_read, call.arg(0)["hasBeenRead"].as_bool())
}

fn update_entry(browser: &mut Browser, call: &Call) -> Reply {
    let (title, has_been_read) = (title_in(call), call.arg(0)["hasBeenRead"].as_bool());
    if title.is_none() && has_been_read.is_none() {
        return Err("At least one of `title` or `hasBeenRead` must be provided.".into());
    }
    let url = url_in(call)?;
    change(browser, &url, |entry| &mut entry.title, title)?;
    change(browser, &url, |entry| &mut entry.has_been_read, has_been_read)
}

/// Each field that changes has an event of its own.
fn change<T: PartialEq>(browser: &mut Browser, url: &Url, field: fn(&mut Entry) -> &mut T, value: Option<T>) -> Reply {
    let date = browser.date().floor();
    let entry = browser.state::<ReadingList>().0.get_mut(url).ok_or(NOT_FOUND)?;
    if let Some(value) = value.filter(|value| *value != *field(entry)) {
        *field(entry) = value;
        entry.last_update_time = date;
        let entry = json!(entry);
        browser.emit("readingList.onEntryUpdated", vec![entry]);
    }
    Ok(Answer::NOTHING)
}

fn remove_entry(browser: &mut Browser, call: &Call) -> Reply {
    let entry = browser.state::<ReadingList>().0.remove(&url_in(call)?).ok_or(NOT_FOUND)?;
    browser.emit("readingList.onEntryRemoved", vec![json!(entry)]);
    Ok(Answer::NOTHING)
}

fn query(browser: &mut Browser, call: &Call) -> Reply {
    let query = call.arg(0);
    let url = query["url"].is_string().then(|| url_in(call)).transpose()?;
    let found = browser.state::<ReadingList>().0.values().filter(|entry| {
        url.as_ref().is_none_or(|url| *url == entry.url)
            && query["title"].as_str().is_none_or(|title| title == entry.title)
            && query["hasBeenRead"].as_bool().is_none_or(|is_read| is_read == entry.has_been_read)
    });
    Ok(json!(found.collect::<Vec<_>>()).into())
}

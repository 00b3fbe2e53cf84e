//! Which downloads a `DownloadQuery` finds.

use crate::protocol::ApiError;
use regex::Regex;
use serde_json::Value;
use std::cmp::Ordering;

const DEFAULT_LIMIT: i64 = 1000;
const SORT_KEYS: &str =
    "bytesReceived danger endTime exists filename finalUrl mime paused startTime state totalBytes url";

type Filter<'a> = Box<dyn Fn(&Value) -> bool + 'a>;

/// The items that pass, in the order that the query asks for.
pub(super) fn run(query: &Value, items: impl Iterator<Item = Value>) -> Result<Vec<Value>, ApiError> {
    let limit = match query["limit"].as_i64().unwrap_or(DEFAULT_LIMIT) {
        ..0 => return Err("Invalid query limit".into()),
        0 => usize::MAX,
        limit => limit as usize,
    };
    let conditions = query.as_object().into_iter().flatten().filter(|(_, wanted)| !wanted.is_null());
    let filters = conditions.map(|(key, wanted)| filter(key, wanted)).collect::<Result<Vec<_>, _>>()?;
    let mut found: Vec<_> = items.filter(|item| filters.iter().all(|passes| passes(item))).collect();
    for order in strings(&query["orderBy"]).rev().filter(|order| !order.is_empty()) {
        let key = order.strip_prefix('-').unwrap_or(order);
        if !SORT_KEYS.split(' ').any(|known| known == key) {
            return Err("Invalid orderBy field".into());
        }
        found.sort_by(|a, b| if key == order { compare(&a[key], &b[key]) } else { compare(&b[key], &a[key]) });
    }
    found.truncate(limit);
    Ok(found)
}

fn filter<'a>(key: &'a str, wanted: &'a Value) -> Result<Filter<'a>, ApiError> {
    let is = |field: &'a str, order| -> Filter<'a> { Box::new(move |item| compare(&item[field], wanted) == order) };
    Ok(match (key, key.strip_suffix("Regex")) {
        // Chromium accepts `error` and does nothing with it.
        ("error" | "limit" | "orderBy", _) => Box::new(|_| true),
        // It also keeps cancelled downloads in a state of their own, and looks for that one only.
        ("state", _) if wanted == "interrupted" => Box::new(|item| text(&item["error"]).starts_with("USER_")),
        ("query", _) => Box::new(move |item| {
            let names = ["filename", "finalUrl", "url"].map(|field| text(&item[field]).to_lowercase());
            strings(wanted).all(|term| names.iter().any(|name| name.contains(&term.to_lowercase())))
        }),
        ("startedAfter", _) => is("startTime", Ordering::Greater),
        ("startedBefore", _) => is("startTime", Ordering::Less),
        ("endedAfter", _) => is("endTime", Ordering::Greater),
        ("endedBefore", _) => is("endTime", Ordering::Less),
        ("totalBytesGreater", _) => is("totalBytes", Ordering::Greater),
        ("totalBytesLess", _) => is("totalBytes", Ordering::Less),
        (_, Some(field)) => {
            let pattern = Regex::new(text(wanted)).map_err(|_| "Invalid query filter")?;
            Box::new(move |item| pattern.is_match(text(&item[field])))
        }
        _ => is(key, Ordering::Equal),
    })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn strings(list: &Value) -> impl DoubleEndedIterator<Item = &str> {
    list.as_array().into_iter().flatten().map(text)
}

/// Dates are compared as text, and a missing one is empty.
fn compare(a: &Value, b: &Value) -> Ordering {
    match a.as_f64().zip(b.as_f64()) {
        Some((a, b)) => a.total_cmp(&b),
        None => (a.as_bool(), text(a)).cmp(&(b.as_bool(), text(b))),
    }
}

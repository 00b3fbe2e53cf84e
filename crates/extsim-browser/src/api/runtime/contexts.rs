//! `runtime.getContexts`: where the extension's own code is running.

use crate::api::{Call, Reply};
use crate::documents::Document;
use crate::{Browser, Owner};
use serde_json::{Value, json};

/// Each of these has a filter, named in the plural, that lists the values to keep.
const LISTED_KEYS: [&str; 8] =
    ["contextId", "contextType", "documentId", "documentOrigin", "documentUrl", "frameId", "tabId", "windowId"];

pub(super) fn get_contexts(browser: &mut Browser, call: &Call) -> Reply {
    let worker = browser.live_worker().map(|worker| context(worker.owner, "BACKGROUND"));
    let pages = browser.documents().filter(|document| browser.is_extension_url(&document.url));
    let contexts = worker.into_iter().chain(pages.map(|document| page_context(browser, document)));
    Ok(contexts.filter(|context| passes(context, call.arg(0))).collect::<Value>().into())
}

fn passes(context: &Value, filter: &Value) -> bool {
    let is_listed = |key: &str| filter[format!("{key}s")].as_array().is_none_or(|list| list.contains(&context[key]));
    filter["incognito"] != true && LISTED_KEYS.into_iter().all(is_listed)
}

fn context(owner: Owner, context_type: &str) -> Value {
    let id = match owner {
        Owner::Worker(life) => format!("00000000-0000-4000-8000-{life:012x}"),
        Owner::Document(id) => format!("00000000-0000-4000-9000-{:012x}", id.0),
    };
    json!({ "contextId": id, "contextType": context_type, "frameId": -1, "incognito": false, "tabId": -1, "windowId": -1 })
}

fn page_context(browser: &Browser, document: &Document) -> Value {
    let mut context = context(document.owner(), "TAB");
    context["documentId"] = document.id.to_string().into();
    context["documentOrigin"] = browser.origin_of(document).into();
    context["documentUrl"] = document.url.as_str().into();
    context["frameId"] = 0.into();
    if let Some((id, tab)) = document.tab().and_then(|id| browser.strip.tabs.get_key_value(&id)) {
        context["tabId"] = id.0.into();
        context["windowId"] = tab.window.0.into();
    }
    context
}

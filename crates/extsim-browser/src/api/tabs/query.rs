//! `tabs.query`.

use super::OneOrMany;
use crate::api::{Call, Reply};
use crate::strip::Tab;
use crate::{Browser, WindowId};
use extsim_package::{MatchPattern, Schemes};
use serde::Deserialize;
use serde_json::Value;
use wildmatch::WildMatch;

/// The properties of a query that a tab must simply have.
const PLAIN_FIELDS: &[&str] = &[
    "active",
    "audible",
    "autoDiscardable",
    "discarded",
    "frozen",
    "groupId",
    "highlighted",
    "index",
    "pinned",
    "splitViewId",
    "status",
];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Query {
    window_id: Option<WindowId>,
    window_type: Option<String>,
    current_window: Option<bool>,
    last_focused_window: Option<bool>,
    muted: Option<bool>,
    title: Option<String>,
    url: Option<OneOrMany<String>>,
}

pub(super) fn query(browser: &mut Browser, call: &Call) -> Reply {
    let query: Query = call.parse(0)?;
    let parse =
        |text: &String| MatchPattern::parse(text, Schemes::ALL).map_err(|_| format!("Invalid url pattern '{text}'"));
    let patterns = query.url.iter().flat_map(OneOrMany::as_slice).map(parse).collect::<Result<Vec<_>, _>>()?;
    let title = query.title.as_deref().filter(|title| !title.is_empty());
    let title_pattern = title.filter(|_| browser.settings.policy.titles_are_patterns).map(WildMatch::new);
    let has_title =
        |tab: &Tab, title| title_pattern.as_ref().map_or(tab.title() == title, |it| it.matches(tab.title()));
    let has_url = |tab: &Tab| {
        let url = tab.url().or(tab.pending.as_ref().map(|pending| &pending.url));
        url.is_some_and(|url| browser.may_see(Some(url)) && patterns.iter().any(|pattern| pattern.matches(url)))
    };
    let is_wanted = |tab: &Tab| {
        query.muted.is_none_or(|is_muted| is_muted == tab.is_muted.unwrap_or(false))
            && title.is_none_or(|title| browser.may_see(tab.url()) && has_title(tab, title))
            && (patterns.is_empty() || has_url(tab))
    };
    let has_fields = |tab: &Value| {
        PLAIN_FIELDS.iter().all(|&field| {
            // A seeded tab may lack a flag.
            call.arg(0)[field].is_null() || call.arg(0)[field] == *tab.get(field).unwrap_or(&Value::Bool(false))
        })
    };
    let (current, last_focused) = (browser.current_window(call.from).ok(), browser.strip.front_to_back().next());
    let windows = browser.strip.windows.iter().filter(|&(&id, window)| {
        let has_id = |wanted: WindowId| {
            if wanted == WindowId::CURRENT { current == Some(id) } else { wanted.0 < 0 || wanted == id }
        };
        query.window_id.is_none_or(has_id)
            && query.window_type.as_ref().is_none_or(|kind| kind == window.kind.name())
            && query.current_window.is_none_or(|wanted| wanted == (current == Some(id)))
            && query.last_focused_window.is_none_or(|wanted| wanted == (last_focused == Some(id)))
    });
    let tabs = windows.flat_map(|(_, window)| &window.tabs).filter(|id| is_wanted(&browser.strip.tabs[id]));
    Ok(tabs.map(|id| browser.tab_json(*id)).filter(has_fields).collect::<Value>().into())
}

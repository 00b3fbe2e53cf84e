//! `chrome.declarativeContent`: rules that make the action usable on some pages.

use super::{Answer, Call, Handler, Namespace, Reply, passes_url_filter};
use crate::protocol::ApiError;
use crate::{Browser, TabId};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("declarativeContent.onPageChanged.addRules", Handler::Async(add)),
        ("declarativeContent.onPageChanged.getRules", Handler::Async(list)),
        ("declarativeContent.onPageChanged.removeRules", Handler::Async(remove)),
    ],
    events: &[],
    observe: None,
};

const DEFAULT_PRIORITY: i32 = 100;
const SHOWING_ACTIONS: [&str; 2] = ["declarativeContent.ShowAction", "declarativeContent.ShowPageAction"];

#[derive(Default)]
struct Rules {
    by_id: BTreeMap<String, Value>,
    ids_made: u32,
    /// The watched selectors that have a displayed element, in each tab.
    displayed: BTreeSet<(TabId, String)>,
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

impl Browser {
    /// The CSS selectors that conditions depend on. The browser cannot see into pages, so its driver must
    /// [say which are displayed](Browser::set_displayed_selectors) before the user acts.
    pub fn watched_selectors(&self) -> BTreeSet<String> {
        let conditions = self.content_rules().flat_map(|rule| items(&rule["conditions"]));
        conditions.flat_map(|it| items(&it["css"])).filter_map(Value::as_str).map(String::from).collect()
    }

    pub fn set_displayed_selectors(&mut self, displayed: BTreeSet<(TabId, String)>) {
        self.state::<Rules>().displayed = displayed;
    }

    pub(crate) fn has_rule_that_shows_action(&self, tab: TabId) -> bool {
        let shows = |action: &Value| SHOWING_ACTIONS.iter().any(|kind| action["instanceType"] == *kind);
        let applies = |rule: &Value| items(&rule["conditions"]).any(|condition| self.meets(tab, condition));
        self.content_rules().any(|rule| items(&rule["actions"]).any(shows) && applies(rule))
    }

    fn content_rules(&self) -> impl Iterator<Item = &Value> {
        self.peek::<Rules>().into_iter().flat_map(|rules| rules.by_id.values())
    }

    fn meets(&self, tab: TabId, condition: &Value) -> bool {
        let page = self.strip.tabs.get(&tab).and_then(|tab| self.document(tab.document?));
        let Some((page, rules)) = page.zip(self.peek::<Rules>()) else { return false };
        let mut selectors = items(&condition["css"]).filter_map(Value::as_str);
        passes_url_filter(&page.item.url, &condition["pageUrl"])
            && condition["isBookmarked"].as_bool().is_none_or(|wanted| wanted == self.is_bookmarked(&page.item.url))
            && selectors.all(|selector| rules.displayed.contains(&(tab, selector.into())))
    }
}

fn add(browser: &mut Browser, call: &Call) -> Reply {
    let may_see_bookmarks = browser.grants.has_permission("bookmarks");
    let rules = browser.state::<Rules>();
    let mut added = Vec::<Value>::new();
    for mut rule in items(call.arg(0)).cloned() {
        check(call, &rule, may_see_bookmarks)?;
        let is_taken = |id: &str| rules.by_id.contains_key(id) || added.iter().any(|it| it["id"] == id);
        match rule["id"].as_str() {
            Some(id) if is_taken(id) => return Err(format!("Id {id} was used multiple times.").into()),
            Some(_) => {}
            None => {
                let number = (rules.ids_made..u32::MAX).find(|it| !is_taken(&format!("_{it}_"))).unwrap_or_default();
                (rule["id"], rules.ids_made) = (format!("_{number}_").into(), number + 1);
            }
        }
        if rule["priority"].is_null() {
            rule["priority"] = DEFAULT_PRIORITY.into();
        }
        added.push(rule);
    }
    rules.by_id.extend(added.iter().map(|rule| (rule["id"].as_str().unwrap_or_default().into(), rule.clone())));
    Ok(Value::from(added).into())
}

fn check(call: &Call, rule: &Value, may_see_bookmarks: bool) -> Result<(), ApiError> {
    if items(&rule["actions"]).any(|action| action["instanceType"] == "declarativeContent.RequestContentScript") {
        return Err(call.unsupported("RequestContentScript"));
    }
    for condition in items(&rule["conditions"]) {
        if !condition["isBookmarked"].is_null() && !may_see_bookmarks {
            return Err("Property 'isBookmarked' requires 'bookmarks' permission".into());
        }
        for (name, value) in condition["pageUrl"].as_object().into_iter().flatten() {
            let text = value.as_str().unwrap_or_default();
            if name.starts_with("host") && text != text.to_lowercase() {
                return Err("Host values need to be in lower case.".into());
            } else if name.ends_with("Matches") && regex::Regex::new(text).is_err() {
                return Err(format!("Could not parse regular expression '{text}'").into());
            }
        }
    }
    Ok(())
}

fn is_named(call: &Call, id: &str) -> bool {
    call.arg(0).as_array().is_none_or(|ids| ids.iter().any(|it| it == id))
}

fn list(browser: &mut Browser, call: &Call) -> Reply {
    let named = browser.state::<Rules>().by_id.iter().filter(|(id, _)| is_named(call, id));
    Ok(named.map(|(_, rule)| rule.clone()).collect::<Value>().into())
}

fn remove(browser: &mut Browser, call: &Call) -> Reply {
    browser.state::<Rules>().by_id.retain(|id, _| !is_named(call, id));
    Ok(Answer::NOTHING)
}

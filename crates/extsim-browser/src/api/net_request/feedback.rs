//! What the extension learns of the rules that took effect.

use super::Match;
use crate::api::{Answer, Call, Reply};
use crate::{Browser, TabId};
use extsim_kernel::Time;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::time::Duration;

pub(super) const DEBUG_EVENT: &str = "declarativeNetRequest.onRuleMatchedDebug";
const FEEDBACK: &str = "declarativeNetRequestFeedback";

/// How long a match is kept once it belongs to no open page.
const LIFESPAN: Duration = Duration::from_mins(5);
const QUOTA_INTERVAL: Duration = Duration::from_mins(10);
const CALLS_PER_INTERVAL: usize = 20;

#[derive(Default)]
pub(super) struct Matches {
    /// `None` has those of the worker, and of pages that are gone.
    by_tab: BTreeMap<Option<TabId>, Vec<(Time, Match)>>,
    action_counts: BTreeMap<TabId, i64>,
    /// When the quota's interval ends, and how many calls it has had.
    calls: Option<(Time, usize)>,
}

#[derive(Default)]
struct ShowsActionCount(bool);

impl Browser {
    /// Fires `onRuleMatchedDebug`.
    pub(crate) fn report_match(&mut self, found: &Match, request: impl FnOnce() -> Value) {
        if self.grants.has_permission(FEEDBACK) {
            let mut request = request();
            // Even the worker's request is said to come from a frame.
            if request["frameType"].is_null() {
                (request["frameType"], request["documentLifecycle"]) = ("outermost_frame".into(), "active".into());
            }
            request.sort_all_objects();
            self.emit(DEBUG_EVENT, vec![json!({ "request": request, "rule": found.to_json() })]);
        }
    }

    pub(crate) fn record_match(&mut self, tab: Option<TabId>, found: &Match) {
        let (now, tab) = (self.now, tab.filter(|tab| self.tab(*tab).is_ok()));
        if self.grants.has_permission(FEEDBACK) || tab.is_some() && self.grants.has_permission("activeTab") {
            self.state::<Matches>().by_tab.entry(tab).or_default().push((now, found.clone()));
        }
        if let Some(tab) = tab.filter(|_| !found.rule.action.kind.allows()) {
            *self.state::<Matches>().action_counts.entry(tab).or_default() += 1;
        }
    }

    /// The tab has closed, or shows another page.
    pub(crate) fn retire_matches(&mut self, tab: TabId) {
        let (now, matches) = (self.now, self.state::<Matches>());
        matches.action_counts.remove(&tab);
        let left = matches.by_tab.remove(&Some(tab)).unwrap_or_default();
        let retired = matches.by_tab.entry(None).or_default();
        retired.extend(left);
        retired.retain(|(time, _)| now <= *time + LIFESPAN);
    }

    /// The count that the badge shows in a tab, unless the extension has set a text for that tab.
    pub(crate) fn action_count(&self, tab: TabId) -> Option<i64> {
        self.peek::<ShowsActionCount>().filter(|shows| shows.0)?;
        self.peek::<Matches>()?.action_counts.get(&tab).copied().filter(|count| *count > 0)
    }

    /// What `action.getBadgeText` gives in place of a count that the extension may not know.
    pub(crate) fn action_count_placeholder(&self, tab: Option<TabId>) -> Option<&'static str> {
        let is_hidden = self.peek::<ShowsActionCount>().is_some_and(|shows| shows.0) && !self.may_see_matches(tab);
        is_hidden.then_some("<<declarativeNetRequestActionCount>>")
    }

    fn may_see_matches(&self, tab: Option<TabId>) -> bool {
        self.grants.has_permission(FEEDBACK) || tab.is_some_and(|tab| self.is_active_tab(tab))
    }
}

pub(super) fn get_matched_rules(browser: &mut Browser, call: &Call) -> Reply {
    let now = browser.now;
    let calls = &mut browser.state::<Matches>().calls;
    let (end, count) = calls.filter(|(end, _)| now <= *end).unwrap_or((now + QUOTA_INTERVAL, 0));
    *calls = Some((end, count + 1));
    if count >= CALLS_PER_INTERVAL {
        return Err("This request exceeds the MAX_GETMATCHEDRULES_CALLS_PER_INTERVAL quota.".into());
    }
    let filter = call.arg(0);
    let tab = TabId::deserialize(&filter["tabId"]).ok().filter(|_| filter["tabId"] != -1);
    tab.map(|tab| browser.tab(tab)).transpose()?;
    if !browser.may_see_matches(tab) {
        return Err("The extension must have the declarativeNetRequestFeedback permission or have activeTab granted \
                    for the specified tab ID in order to call this function."
            .into());
    }
    let lists = browser.peek::<Matches>().into_iter().flat_map(|matches| &matches.by_tab);
    let lists = lists.filter(|(owner, _)| filter["tabId"].is_null() || **owner == tab);
    let infos = lists.flat_map(|(owner, list)| list.iter().map(move |entry| (owner, entry))).filter_map(
        |(owner, (time, found))| {
            let (date, tab) =
                (browser.settings.epoch_millis + time.as_millis_f64(), owner.map_or(json!(-1), |tab| json!(tab)));
            let is_recent = filter["minTimeStamp"].as_f64().is_none_or(|least| date >= least);
            let is_kept = owner.is_some() || now <= *time + LIFESPAN;
            (is_recent && is_kept).then(|| json!({ "rule": found.to_json(), "tabId": tab, "timeStamp": date }))
        },
    );
    Ok(json!({ "rulesMatchedInfo": infos.collect::<Value>() }).into())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ActionOptions {
    display_action_count_as_badge_text: Option<bool>,
    tab_update: Option<TabUpdate>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TabUpdate {
    tab_id: TabId,
    increment: i64,
}

pub(super) fn set_action_options(browser: &mut Browser, call: &Call) -> Reply {
    let options: ActionOptions = call.parse(0)?;
    let ShowsActionCount(shows) = browser.state();
    *shows = options.display_action_count_as_badge_text.unwrap_or(*shows);
    if let Some(TabUpdate { tab_id, increment }) = options.tab_update {
        if !*shows {
            return Err("Cannot increment action count unless displaying action count as badge text.".into());
        }
        browser.tab(tab_id)?;
        let count = browser.state::<Matches>().action_counts.entry(tab_id).or_default();
        *count = (*count + increment).max(0);
    }
    Ok(Answer::NOTHING)
}

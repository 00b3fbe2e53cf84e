//! The static rulesets, which the manifest lists. A file is read when its rules are first needed.

use super::{Active, MAX_REGEX_RULES};
use crate::Browser;
use crate::api::{Answer, Call, Reply};
use crate::protocol::ApiError;
use crate::rules::Ruleset;
use extsim_kernel::Event;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The guaranteed minimum and the whole of the pool that extensions share, since this one is alone.
const MAX_RULES: usize = 330_000;
const MAX_ENABLED_RULESETS: usize = 50;
const MAX_DISABLED_RULES: usize = 5000;
const MAX_WARNINGS_PER_FILE: usize = 5;

#[derive(Deserialize)]
struct Packaged {
    id: Arc<str>,
    path: String,
    enabled: bool,
    #[serde(skip)]
    disabled: Arc<BTreeSet<i32>>,
    #[serde(skip)]
    rules: Option<Arc<Ruleset>>,
}

/// In the manifest's order.
#[derive(Default)]
pub(super) struct Rulesets(Option<Vec<Packaged>>);

fn listed(browser: &mut Browser) -> &mut Vec<Packaged> {
    let extension = browser.extension.clone();
    let resources = &extension.manifest().json["declarative_net_request"]["rule_resources"];
    browser.state::<Rulesets>().0.get_or_insert_with(|| Vec::deserialize(resources).unwrap_or_default())
}

fn position(browser: &mut Browser, id: &str) -> Result<usize, ApiError> {
    listed(browser).iter().position(|it| *it.id == *id).ok_or_else(|| format!("Invalid ruleset id: {id}.").into())
}

fn enabled(browser: &mut Browser) -> BTreeSet<usize> {
    listed(browser).iter().enumerate().filter(|(_, it)| it.enabled).map(|(position, _)| position).collect()
}

fn load(browser: &mut Browser, position: usize) -> Active {
    let Packaged { id, path, disabled, rules, .. } = &listed(browser)[position];
    let (id, disabled) = (id.clone(), disabled.clone());
    if let Some(rules) = rules.clone() {
        return Active { id, rules, disabled };
    }
    let path = path.clone();
    // Only the harness has a manifest whose files are not there.
    let rules = browser.extension.files().read(&path).map(|file| Ruleset::shared(&file)).unwrap_or_default();
    for fault in rules.faults.iter().take(MAX_WARNINGS_PER_FILE) {
        browser.log("browser", Event::Warning { message: format!("{path}: {fault}") });
    }
    listed(browser)[position].rules = Some(rules.clone());
    Active { id, rules, disabled }
}

/// The enabled rulesets. One that would pass a limit is turned off, as Chromium does when it loads them.
pub(super) fn active(browser: &mut Browser) -> Vec<Active> {
    let mut active = Vec::new();
    for position in enabled(browser) {
        active.push(load(browser, position));
        if let Err(message) = check_limits(&active) {
            let Packaged { path, enabled, .. } = &mut listed(browser)[position];
            *enabled = false;
            let message = format!("{path} is ignored. {message}");
            browser.log("browser", Event::Warning { message });
            active.pop();
        }
    }
    active
}

fn rule_count(sets: &[Active]) -> usize {
    sets.iter().map(|it| it.rules.rules().len()).sum()
}

fn check_limits(sets: &[Active]) -> Result<(), &'static str> {
    if sets.len() > MAX_ENABLED_RULESETS {
        Err("The number of enabled static rulesets exceeds the enabled ruleset count limit.")
    } else if sets.iter().map(|it| it.rules.regex_count).sum::<usize>() > MAX_REGEX_RULES {
        Err("The set of enabled rulesets exceeds the regular expression rule count limit.")
    } else if rule_count(sets) > MAX_RULES {
        Err("The set of enabled rulesets exceeds the rule count limit.")
    } else {
        Ok(())
    }
}

pub(super) fn get_available_count(browser: &mut Browser, _: &Call) -> Reply {
    Ok(json!(MAX_RULES - rule_count(&active(browser))).into())
}

pub(super) fn get_enabled(browser: &mut Browser, _: &Call) -> Reply {
    let mut ids: Vec<_> = listed(browser).iter().filter(|it| it.enabled).map(|it| &*it.id).collect();
    ids.sort_unstable();
    Ok(json!(ids).into())
}

pub(super) fn update_enabled(browser: &mut Browser, call: &Call) -> Reply {
    let mut positions = |key: &str| {
        let ids = call.arg(0)[key].as_array().into_iter().flatten().filter_map(Value::as_str);
        ids.map(|id| position(browser, id)).collect::<Result<BTreeSet<_>, _>>()
    };
    let (turned_on, turned_off) = (positions("enableRulesetIds")?, positions("disableRulesetIds")?);
    let next = &(&enabled(browser) - &turned_off) | &turned_on;
    if !turned_on.is_empty() {
        check_limits(&next.iter().map(|position| load(browser, *position)).collect::<Vec<_>>())?;
    }
    listed(browser).iter_mut().enumerate().for_each(|(position, it)| it.enabled = next.contains(&position));
    Ok(Answer::NOTHING)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    ruleset_id: String,
    disable_rule_ids: Option<BTreeSet<i32>>,
    enable_rule_ids: Option<BTreeSet<i32>>,
}

pub(super) fn get_disabled_rules(browser: &mut Browser, call: &Call) -> Reply {
    let position = position(browser, &call.parse::<Options>(0)?.ruleset_id)?;
    Ok(json!(listed(browser)[position].disabled).into())
}

pub(super) fn update_rules(browser: &mut Browser, call: &Call) -> Reply {
    let Options { ruleset_id, disable_rule_ids, enable_rule_ids } = call.parse(0)?;
    let (position, all) = (position(browser, &ruleset_id)?, listed(browser));
    let next =
        &(&*all[position].disabled - &enable_rule_ids.unwrap_or_default()) | &disable_rule_ids.unwrap_or_default();
    let elsewhere = all.iter().map(|it| it.disabled.len()).sum::<usize>() - all[position].disabled.len();
    if elsewhere + next.len() > MAX_DISABLED_RULES {
        return Err("The number of disabled static rules exceeds the disabled rule count limit.".into());
    }
    all[position].disabled = Arc::new(next);
    Ok(Answer::NOTHING)
}

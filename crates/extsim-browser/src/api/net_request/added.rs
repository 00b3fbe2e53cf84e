//! The rules that the extension adds while it runs.

use super::{Active, MAX_REGEX_RULES};
use crate::Browser;
use crate::api::{Answer, Call, Reply};
use crate::rules::{Rule, Ruleset};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::sync::Arc;

const MAX_UNSAFE_RULES: usize = 5000;

pub(super) trait Scope: Default + 'static {
    const ID: &str;
    const NAME: &str;
    const MAX_RULES: usize;
    /// The scope that it shares the limit on regular expressions with.
    type Other: Scope;
}

#[derive(Default)]
pub(super) struct Dynamic;

impl Scope for Dynamic {
    const ID: &str = "_dynamic";
    const NAME: &str = "Dynamic";
    const MAX_RULES: usize = 30_000;
    type Other = Session;
}

#[derive(Default)]
pub(super) struct Session;

impl Scope for Session {
    const ID: &str = "_session";
    const NAME: &str = "Session";
    const MAX_RULES: usize = 5000;
    type Other = Dynamic;
}

#[derive(Default)]
pub(super) struct Rules<S> {
    set: Arc<Ruleset>,
    /// Each rule of the set as it was given.
    written: Vec<Value>,
    scope: PhantomData<S>,
}

pub(super) fn active<S: Scope>(browser: &Browser) -> Option<Active> {
    browser.peek::<Rules<S>>().map(|it| Active { id: S::ID.into(), rules: it.set.clone(), disabled: Arc::default() })
}

pub(super) fn get<S: Scope>(browser: &mut Browser, call: &Call) -> Reply {
    let wanted = Option::<BTreeSet<i32>>::deserialize(&call.arg(0)["ruleIds"]).unwrap_or_default();
    let Rules { set, written, .. } = browser.state::<Rules<S>>();
    let rules =
        set.rules().iter().zip(written).filter(|(rule, _)| wanted.as_ref().is_none_or(|ids| ids.contains(&rule.id)));
    Ok(rules.map(|(_, written)| written.clone()).collect::<Value>().into())
}

pub(super) fn update<S: Scope>(browser: &mut Browser, call: &Call) -> Reply {
    let removed = BTreeSet::<i32>::deserialize(&call.arg(0)["removeRuleIds"]).unwrap_or_default();
    let added = call.arg(0)["addRules"].as_array().map_or(&[][..], Vec::as_slice);
    if removed.is_empty() && added.is_empty() {
        return Ok(Answer::NOTHING);
    }
    let other_regexes = browser.state::<Rules<S::Other>>().set.regex_count;
    let state = browser.state::<Rules<S>>();
    let mut rules: Vec<_> = state.set.rules().iter().filter(|rule| !removed.contains(&rule.id)).cloned().collect();

    let count = |kept: fn(&Rule) -> bool, new: fn(&Value) -> bool| {
        rules.iter().filter(|rule| kept(rule)).count() + added.iter().filter(|rule| new(rule)).count()
    };
    let is_unsafe = |rule: &Value| matches!(rule["action"]["type"].as_str(), Some("redirect" | "modifyHeaders"));
    if rules.len() + added.len() > S::MAX_RULES {
        return Err(format!("{} rule count exceeded.", S::NAME).into());
    } else if count(|rule| rule.action.kind.needs_host_access(), is_unsafe) > MAX_UNSAFE_RULES {
        return Err(format!("{} unsafe rule count exceeded.", S::NAME).into());
    } else if other_regexes + count(Rule::is_regex, |it| it["condition"]["regexFilter"].is_string()) > MAX_REGEX_RULES {
        return Err(format!("{} rule count for regex rules exceeded.", S::NAME).into());
    }

    let mut ids = rules.iter().map(|rule| rule.id).collect();
    for written in added {
        let rule = Rule::from_value(written, S::ID == Session::ID).and_then(|rule| rule.unique_among(&mut ids));
        rules.push(Arc::new(rule.map_err(|refusal| refusal.to_string())?));
    }
    let mut is_kept = state.set.rules().iter().map(|rule| !removed.contains(&rule.id));
    state.written.retain(|_| is_kept.next() == Some(true));
    state.written.extend(added.iter().map(as_stored));
    state.set = Arc::new(Ruleset::new(rules));
    Ok(Answer::NOTHING)
}

/// Chromium gives a rule back with its keys in order, and without those that were null.
fn as_stored(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let present = fields.iter().filter(|(_, field)| !field.is_null());
            let mut fields: serde_json::Map<_, _> = present.map(|(key, it)| (key.clone(), as_stored(it))).collect();
            fields.sort_keys();
            fields.into()
        }
        Value::Array(items) => items.iter().map(as_stored).collect(),
        other => other.clone(),
    }
}

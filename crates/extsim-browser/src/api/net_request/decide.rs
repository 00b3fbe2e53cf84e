//! Which of the rules that match a request take effect.

use super::added::{self, Dynamic, Session};
use super::{Active, packaged};
use crate::net::Headers;
use crate::rules::{ActionType, Query, Rule, Ruleset};
use crate::{Browser, DocumentId};
use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use url::Url;

#[derive(Clone)]
pub(crate) struct Match {
    pub rule: Arc<Rule>,
    ruleset: Arc<str>,
    /// Of the ruleset among those in force.
    position: usize,
}

impl Match {
    fn rank(&self) -> impl Ord + use<> {
        let (kind, position) = (self.rule.action.kind, self.position as isize);
        // Of equal `allow` rules, that of the first static ruleset is reported.
        let ruleset = if kind.allows() { (!self.ruleset.starts_with('_'), -position) } else { (true, position) };
        (self.rule.rank(), ruleset, if kind == ActionType::ModifyHeaders { self.rule.id } else { -self.rule.id })
    }

    pub(super) fn to_json(&self) -> Value {
        json!({ "ruleId": self.rule.id, "rulesetId": self.ruleset })
    }
}

pub(crate) enum Decision {
    Block(Match),
    Redirect(Match, Url),
    /// The request goes on, and these rules change its headers, highest first.
    Pass {
        allowed_by: Option<Match>,
        changes: Vec<Match>,
    },
}

impl Decision {
    pub const NOTHING: Decision = Decision::Pass { allowed_by: None, changes: Vec::new() };

    /// A real request has its headers changed only with host access, which `testMatchOutcome` overlooks.
    pub fn within(self, has_access: bool) -> Decision {
        match self {
            Decision::Pass { allowed_by, .. } if !has_access => Decision::Pass { allowed_by, changes: Vec::new() },
            decision => decision,
        }
    }

    /// The rule that took effect, unless rules change headers.
    pub fn verdict(&self) -> Option<&Match> {
        self.matches().first().filter(|it| it.rule.action.kind != ActionType::ModifyHeaders)
    }

    /// An `allow` rule goes unreported beside rules that change headers.
    pub fn matches(&self) -> &[Match] {
        match self {
            Decision::Block(found) | Decision::Redirect(found, _) => std::slice::from_ref(found),
            Decision::Pass { allowed_by, changes } if changes.is_empty() => allowed_by.as_slice(),
            Decision::Pass { changes, .. } => changes,
        }
    }
}

/// The `allowAllRequests` rules that each document matched as it loaded. One lapses when its ruleset is replaced.
#[derive(Default)]
pub(super) struct AllowedFrames(pub BTreeMap<DocumentId, Vec<Allowance>>);

type Allowance = (Weak<Ruleset>, Arc<Rule>);

/// The rules in force for one request.
pub(crate) struct RequestPolicy {
    /// Of two rules of one rank, that of the later ruleset wins.
    rulesets: Vec<Active>,
    /// From the frames around the request.
    inherited: Vec<Match>,
    root: Url,
    always_needs_access: bool,
}

impl Browser {
    /// The rules for a request from within a document, or `None` if there are none.
    pub(crate) fn request_policy(&mut self, within: Option<DocumentId>) -> Option<RequestPolicy> {
        let always_needs_access = !self.grants.has_permission("declarativeNetRequest");
        if always_needs_access && !self.grants.has_permission("declarativeNetRequestWithHostAccess") {
            return None;
        }
        let added = [added::active::<Session>(self), added::active::<Dynamic>(self)];
        let rulesets: Vec<_> = added.into_iter().flatten().chain(packaged::active(self)).collect();
        let frames = within.into_iter().flat_map(|id| self.lineage(id));
        let allowed = frames.filter_map(|document| self.peek::<AllowedFrames>()?.0.get(&document.id)).flatten();
        let inherited = allowed.filter_map(|(set, rule)| {
            let position = rulesets.iter().position(|it| Arc::as_ptr(&it.rules) == set.as_ptr())?;
            Some(Match { rule: rule.clone(), ruleset: rulesets[position].id.clone(), position })
        });
        let (inherited, root) = (inherited.collect(), self.extension.url(""));
        (!rulesets.is_empty()).then_some(RequestPolicy { rulesets, inherited, root, always_needs_access })
    }

    /// Notes the `allowAllRequests` rules that cover a new document.
    pub(crate) fn allow_frame(&mut self, document: DocumentId, query: &Query, headers: &Headers) {
        let Some(policy) = self.request_policy(None) else { return };
        let mut found = [policy.matching(query), policy.matching_headers(query, headers)].concat();
        found.retain(|it| it.rule.action.kind == ActionType::AllowAllRequests);
        let entry = |it: Match| (Arc::downgrade(&policy.rulesets[it.position].rules), it.rule);
        self.state::<AllowedFrames>().0.insert(document, found.into_iter().map(entry).collect());
    }
}

impl RequestPolicy {
    fn matching(&self, query: &Query) -> Vec<Match> {
        let sets = self.rulesets.iter().enumerate();
        let sets = sets.filter(|(_, set)| query.response_headers.is_none() || set.rules.tests_headers);
        let found = sets.flat_map(|(position, set)| {
            let rules = set.rules.candidates(query).filter(|it| !set.disabled.contains(&it.id) && it.matches(query));
            rules.map(move |rule| Match { rule: rule.clone(), ruleset: set.id.clone(), position })
        });
        found.collect()
    }

    fn matching_headers(&self, query: &Query, headers: &Headers) -> Vec<Match> {
        let mut query = query.clone();
        query.response_headers = Some(headers);
        self.matching(&query)
    }

    pub fn before_request(&self, query: &Query, has_access: bool) -> Decision {
        self.decide([self.matching(query), self.inherited.clone()].concat(), query, has_access)
    }

    /// Weighs the rules that test response headers against those that let the request go out.
    pub fn after_headers(&self, earlier: &Decision, query: &Query, headers: &Headers, has_access: bool) -> Decision {
        let mut found = self.matching_headers(query, headers);
        if let Decision::Pass { allowed_by, changes } = earlier {
            found.extend(allowed_by.iter().chain(changes).cloned());
        }
        self.decide(found, query, has_access)
    }

    fn decide(&self, mut found: Vec<Match>, query: &Query, has_access: bool) -> Decision {
        if self.always_needs_access && !has_access {
            return Decision::NOTHING;
        }
        found.sort_by_key(|it| Reverse(it.rank()));
        let (mut changes, others): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|it| it.rule.action.kind == ActionType::ModifyHeaders);
        // Each ruleset puts forward its best regular expression and its best other rule. A redirect that leads nowhere
        // thus hides the rules below it there, but not those elsewhere.
        let mut passed_over = Vec::new();
        let mut allowed_by = None;
        for best in others {
            let (kind, group) = (best.rule.action.kind, (best.position, best.rule.is_regex()));
            match (kind, best.rule.destination(query.url, &self.root)) {
                _ if passed_over.contains(&group) => continue,
                (ActionType::Block, _) => return Decision::Block(best),
                (ActionType::Allow | ActionType::AllowAllRequests, _) => allowed_by = Some(best),
                (_, Some(url)) if has_access || !kind.needs_host_access() => return Decision::Redirect(best, url),
                (_, Some(_)) => {}
                (_, None) => {
                    passed_over.push(group);
                    continue;
                }
            }
            break;
        }
        changes.retain(|it| allowed_by.as_ref().is_none_or(|allow| it.rule.rank() > allow.rule.rank()));
        Decision::Pass { allowed_by, changes }
    }
}

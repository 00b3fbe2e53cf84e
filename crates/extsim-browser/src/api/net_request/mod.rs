//! `chrome.declarativeNetRequest`. The rules themselves are in [`crate::rules`].

mod added;
mod decide;
mod feedback;
mod packaged;
mod testing;

pub(crate) use decide::{Decision, Match, RequestPolicy};

use super::{Change, Handler, Interruption, Namespace};
use crate::rules::Ruleset;
use crate::{Browser, Owner};
use added::{Dynamic, Session};
use std::collections::BTreeSet;
use std::sync::Arc;

#[rustfmt::skip]
pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("declarativeNetRequest.getAvailableStaticRuleCount", Handler::Async(packaged::get_available_count)),
        ("declarativeNetRequest.getDisabledRuleIds", Handler::Async(packaged::get_disabled_rules)),
        ("declarativeNetRequest.getDynamicRules", Handler::Async(added::get::<Dynamic>)),
        ("declarativeNetRequest.getEnabledRulesets", Handler::Async(packaged::get_enabled)),
        ("declarativeNetRequest.getMatchedRules", Handler::Async(feedback::get_matched_rules)),
        ("declarativeNetRequest.getSessionRules", Handler::Async(added::get::<Session>)),
        ("declarativeNetRequest.isRegexSupported", Handler::Async(testing::is_regex_supported)),
        ("declarativeNetRequest.setExtensionActionOptions", Handler::Async(feedback::set_action_options)),
        ("declarativeNetRequest.testMatchOutcome", Handler::Async(testing::test_match_outcome)),
        ("declarativeNetRequest.updateDynamicRules", Handler::Async(added::update::<Dynamic>)),
        ("declarativeNetRequest.updateEnabledRulesets", Handler::Async(packaged::update_enabled)),
        ("declarativeNetRequest.updateSessionRules", Handler::Async(added::update::<Session>)),
        ("declarativeNetRequest.updateStaticRules", Handler::Async(packaged::update_rules)),
    ],
    events: &[feedback::DEBUG_EVENT],
    observe: Some(observe),
};

/// For the static rules together, and for the dynamic and session rules together.
const MAX_REGEX_RULES: usize = 1000;

/// A ruleset that is in force.
#[derive(Clone)]
struct Active {
    id: Arc<str>,
    rules: Arc<Ruleset>,
    disabled: Arc<BTreeSet<i32>>,
}

fn observe(browser: &mut Browser, change: &Change) {
    match change {
        Change::Unloaded(why) => {
            browser.forget::<added::Rules<Session>>();
            browser.forget::<decide::AllowedFrames>();
            browser.forget::<feedback::Matches>();
            if *why == Interruption::Update {
                browser.forget::<packaged::Rulesets>();
            }
        }
        Change::Closed(Owner::Document(id)) if browser.peek::<decide::AllowedFrames>().is_some() => {
            browser.state::<decide::AllowedFrames>().0.remove(id);
        }
        Change::TabRemoved { tab, .. } => browser.retire_matches(*tab),
        _ => {}
    }
}

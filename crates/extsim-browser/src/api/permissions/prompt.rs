//! The prompt that asks the user for optional permissions.

use super::covers;
use crate::api::management::warnings;
use crate::api::{Answer, Call, Change, PendingReply, Reply};
use crate::user::{Plan, plan};
use crate::{Browser, Grants, Refusal};
use serde_json::json;
use std::collections::VecDeque;

#[derive(Default)]
struct Prompts {
    open: VecDeque<(PendingReply, Grants)>,
    /// All that the user has ever agreed to. An extension that gave some up gets it back without a prompt.
    agreed: Grants,
}

pub(super) fn observe(browser: &mut Browser, change: &Change) {
    if let Change::Unloaded(_) = change {
        browser.state::<Prompts>().open.clear();
    }
}

/// `new` is what the call asks for and the extension lacks.
pub(super) fn ask(browser: &mut Browser, call: &Call, new: Grants) -> Reply {
    if needs_consent(browser, &new) {
        let reply = browser.defer(call);
        browser.state::<Prompts>().open.push_back((reply, new));
        return Ok(Answer::Later);
    }
    browser.grant(new);
    Ok(json!(true).into())
}

/// Chromium asks only for a new host, or if it would warn of something that the user has not agreed to yet.
fn needs_consent(browser: &Browser, new: &Grants) -> bool {
    let mut known = browser.peek::<Prompts>().map(|prompts| prompts.agreed.clone()).unwrap_or_default();
    known.permissions.extend(browser.grants.permissions.clone());
    known.hosts.extend(browser.grants.hosts.clone());
    let before = warnings::of(browser.extension.manifest(), &known);
    known.permissions.extend(new.permissions.clone());
    new.hosts.iter().any(|host| !covers(&known.hosts, host))
        || warnings::of(browser.extension.manifest(), &known).iter().any(|warning| !before.contains(warning))
}

impl Browser {
    pub(crate) fn plan_prompt_answer(&self, grants: bool) -> Result<Plan, Refusal> {
        self.peek::<Prompts>().and_then(|it| it.open.front()).ok_or(Refusal::NotOpen("permission prompt".into()))?;
        plan(move |browser| {
            let Prompts { open, agreed } = browser.state();
            let (reply, asked) = open.pop_front().expect("a prompt is open");
            if grants {
                agreed.permissions.extend(asked.permissions.clone());
                agreed.hosts.extend(asked.hosts.clone());
                browser.grant(asked);
            }
            browser.reply(reply, Ok(json!(grants).into()));
        })
    }
}

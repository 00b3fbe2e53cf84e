//! The prompt that asks the user for optional permissions.

use super::covers;
use crate::api::{Answer, Call, Change, PendingReply, Reply};
use crate::user::{Plan, plan};
use crate::{Browser, Grants, Refusal};
use serde_json::json;
use std::collections::VecDeque;

/// The permissions that Chromium warns of. It grants the others without asking.
const WITH_A_WARNING: &str = "accessibilityFeatures.modify accessibilityFeatures.read bookmarks clipboardRead \
    clipboardWrite contentSettings debugger declarativeNetRequest declarativeNetRequestFeedback desktopCapture \
    downloads downloads.open downloads.ui favicon geolocation history identity.email management nativeMessaging \
    notifications pageCapture privacy proxy readingList system.storage tabCapture tabGroups tabs topSites ttsEngine \
    webAuthenticationProxy webNavigation";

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
    let agreed = &browser.state::<Prompts>().agreed;
    let is_alarming = |name: &String| WITH_A_WARNING.split(' ').any(|it| it == name) && !agreed.has_permission(name);
    if new.permissions.iter().any(is_alarming) || new.hosts.iter().any(|host| !covers(&agreed.hosts, host)) {
        let reply = browser.defer(call);
        browser.state::<Prompts>().open.push_back((reply, new));
        return Ok(Answer::Later);
    }
    browser.grant(new);
    Ok(json!(true).into())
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

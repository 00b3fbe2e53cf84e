//! The action's popup.

use super::{Property, value};
use crate::api::{Answer, Call, Change, PendingReply, Reply};
use crate::frames::FrameId;
use crate::navigation::Milestone;
use crate::protocol::ApiError;
use crate::user::{Plan, plan};
use crate::{Browser, Place, Refusal, WindowId};
use serde::Deserialize;
use url::Url;

const FAILED: &str = "Failed to open popup.";

/// The call of `action.openPopup` that waits for the page to load.
#[derive(Default)]
struct Opening(Option<PendingReply>);

impl Browser {
    /// What the action shows on a window's active tab.
    fn popup_url(&self, window: WindowId) -> Option<Url> {
        Url::parse(value(self, self.strip.windows[&window].active, Property::Popup).as_str()?).ok()
    }

    pub(crate) fn plan_popup(&self) -> Result<Plan, Refusal> {
        let tab = self.tab_with_enabled_action()?;
        let window = self.strip.tabs[&tab].window;
        let url = self.popup_url(window).ok_or(Refusal::NoPopup)?;
        if self.window_of_view(Place::Popup).is_some() {
            return Err(Refusal::AlreadyOpen(Place::Popup.name()));
        }
        plan(move |browser| {
            browser.focus_window(window);
            browser.grant_active_tab(tab);
            browser.open_view(Place::Popup, window, url);
        })
    }
}

pub(super) fn open(browser: &mut Browser, call: &Call) -> Reply {
    let window = match WindowId::deserialize(&call.arg(0)["windowId"]).ok() {
        id @ Some(_) => browser.window_or_current(id, call.from)?,
        // An open popup has the focus.
        None => browser
            .strip
            .focused
            .filter(|_| browser.window_of_view(Place::Popup).is_none())
            .ok_or("Could not find an active browser window.")?,
    };
    let is_enabled = value(browser, browser.strip.windows[&window].active, Property::Enabled) != false;
    let url =
        browser.popup_url(window).filter(|_| is_enabled).ok_or("Extension does not have a popup on the active tab.")?;
    if !browser.settings.policy.loads_pages {
        return Err(ApiError::Unsupported(format!("chrome.{}", call.name)));
    } else if browser.strip.focused != Some(window) {
        return Err("Cannot show popup for an inactive window. To show the popup for this window, first call \
                    `chrome.windows.update` with `focused` set to true."
            .into());
    } else if browser.window_of_view(Place::Popup).is_some() {
        return Err(FAILED.into());
    }
    browser.open_view(Place::Popup, window, url);
    browser.state::<Opening>().0 = Some(browser.defer(call));
    Ok(Answer::Later)
}

pub(super) fn observe(browser: &mut Browser, change: &Change) {
    if browser.peek::<Opening>().is_none_or(|opening| opening.0.is_none()) {
        return;
    }
    let popup = FrameId::top(Place::Popup);
    let reply = match *change {
        Change::Navigation { document, milestone: Milestone::Loaded }
            if browser.shown_in(popup).is_some_and(|shown| shown.id == document) =>
        {
            Ok(Answer::NOTHING)
        }
        _ if !browser.has_frame(popup) => Err(FAILED.into()),
        _ => return,
    };
    if let Some(call) = browser.state::<Opening>().0.take() {
        browser.reply(call, reply);
    }
}

//! `runtime.openOptionsPage`.

use crate::api::{Answer, Reply};
use crate::navigation::{NEW_TAB_URL, Step};
use crate::strip::NewTab;
use crate::user::{Plan, plan};
use crate::{Browser, Refusal, TabId};
use url::{Position, Url};

impl Browser {
    pub(crate) fn plan_options(&self) -> Result<Plan, Refusal> {
        self.extension.manifest().options_page.as_ref().ok_or(Refusal::NoOptionsPage)?;
        self.check_room_for_tabs(1).map_err(|_| Refusal::TooManyTabs)?;
        plan(|browser| drop(open(browser)))
    }
}

/// Shows the tab that has the page, or else loads it in the active tab if that is empty, or else in a new one.
///
/// A page that Chromium embeds in `chrome://extensions` gets a tab too.
pub(super) fn open(browser: &mut Browser) -> Reply {
    let options = browser.extension.manifest().options_page.as_ref().ok_or("Could not create an options page.")?;
    let url = browser.extension.url(&options.page);
    let window = browser.strip.front_to_back().map(|id| &browser.strip.windows[&id]).find(|it| it.takes_tabs());
    let has_page = |tab: &&TabId| {
        destination(browser, **tab).is_some_and(|it| it[..Position::AfterPath] == url[..Position::AfterPath])
    };
    let is_empty =
        |tab: &TabId| destination(browser, *tab).is_some_and(|it| matches!(it.as_str(), "about:blank" | NEW_TAB_URL));
    if let Some(&tab) = window.and_then(|window| window.tabs.iter().find(has_page)) {
        browser.activate_tab(tab);
    } else if let Some(tab) = window.and_then(|window| window.active).filter(is_empty) {
        browser.navigate(tab, url, Step::Push);
    } else {
        browser.open_tab(NewTab::at(url))?;
    }
    Ok(Answer::NOTHING)
}

/// What the tab is loading, or else what it shows.
fn destination(browser: &Browser, tab: TabId) -> Option<&Url> {
    let tab = browser.tab(tab).ok()?;
    tab.pending.as_ref().map(|pending| &pending.url).or(tab.url())
}

//! The steps of an extension's story. Replay files store their JSON form.

use crate::driver::{ElementAction, PageId};
use crate::shake::Step;
use crate::{Length, MenuTarget, TabId, TabInfo, Url, UserAction};
use serde::{Deserialize, Serialize};
use std::time::Duration;

const ROUND_WAITS: [u64; 24] = {
    const S: u64 = 1000;
    const M: u64 = 60 * S;
    const H: u64 = 60 * M;
    [
        0,
        1,
        2,
        5,
        10,
        20,
        50,
        100,
        200,
        500,
        S,
        2 * S,
        5 * S,
        10 * S,
        20 * S,
        30 * S,
        M,
        2 * M,
        5 * M,
        10 * M,
        30 * M,
        H,
        6 * H,
        24 * H,
    ]
};

/// One thing that the user does. It happens once all that is in flight has arrived, unless it follows a wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UserStep {
    /// Counts from the step before. With no length, nothing runs between the two steps.
    Wait(Length),
    /// Waits until the worker stops by itself.
    WorkerStops,
    /// An action that names no tab.
    Act(UserAction),
    OnTab {
        tab: TabName,
        verb: TabVerb,
    },
    /// Uses a control, which is named by its role and its name.
    Use {
        page: PageName,
        control: String,
        /// Among the controls of that name.
        #[serde(default)]
        nth: usize,
        input: ElementAction,
    },
    Press {
        page: PageName,
        key: String,
    },
}

/// Names a tab by what it shows, because its ID depends on the steps before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TabName {
    /// Without its query and its fragment.
    pub url: String,
    /// Among the tabs with that URL, oldest first.
    #[serde(default)]
    pub nth: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TabVerb {
    Activate,
    Close,
    Reload,
    GoBack,
    GoForward,
    Navigate(Url),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PageName {
    Popup,
    SidePanel,
    ActiveTab,
}

impl UserStep {
    pub(super) fn wait(length: Duration) -> UserStep {
        UserStep::Wait(Length(length))
    }

    pub(super) fn of(action: UserAction, tabs: &[TabInfo]) -> Option<UserStep> {
        let (id, verb) = match action {
            UserAction::ActivateTab { tab } => (tab, TabVerb::Activate),
            UserAction::CloseTab { tab } => (tab, TabVerb::Close),
            UserAction::ReloadTab { tab } => (tab, TabVerb::Reload),
            UserAction::GoBack { tab } => (tab, TabVerb::GoBack),
            UserAction::GoForward { tab } => (tab, TabVerb::GoForward),
            UserAction::NavigateTab { tab, url } => (tab, TabVerb::Navigate(url)),
            action => return Some(UserStep::Act(action)),
        };
        Some(UserStep::OnTab { tab: TabName::of(id, tabs)?, verb })
    }
}

impl Step for UserStep {
    fn simpler(&self) -> Vec<UserStep> {
        use UserAction::{OpenTab, Restart, RestartAndRestore};
        match self {
            UserStep::Wait(Length(length)) => {
                let shorter = ROUND_WAITS.into_iter().map(Duration::from_millis).take_while(|round| round < length);
                // The worker's stop must not stand in for a few seconds that have nothing to do with it.
                let too_few = |wait: &Duration| (1..30).contains(&wait.as_secs());
                let (brief, rest): (Vec<_>, Vec<_>) =
                    shorter.partition(|round| length.as_secs() > 0 && round.as_secs() < 30);
                let stop = (!too_few(length)).then_some(UserStep::WorkerStops);
                brief.into_iter().map(UserStep::wait).chain(stop).chain(rest.into_iter().map(UserStep::wait)).collect()
            }
            UserStep::Act(UserAction::ClickMenuItem { id, on }) if *on != MenuTarget::Page => {
                vec![UserStep::Act(UserAction::ClickMenuItem { id: id.clone(), on: MenuTarget::Page })]
            }
            UserStep::Act(RestartAndRestore) => vec![UserStep::WorkerStops, UserStep::Act(Restart)],
            UserStep::Act(Restart | UserAction::Update | UserAction::StopWorker) => vec![UserStep::WorkerStops],
            UserStep::OnTab { verb: TabVerb::Navigate(url), .. } => vec![UserStep::Act(OpenTab { url: url.clone() })],
            UserStep::OnTab { tab: TabName { url, nth }, verb } => {
                let first = (*nth > 0)
                    .then(|| UserStep::OnTab { tab: TabName { url: url.clone(), nth: 0 }, verb: verb.clone() });
                url.parse().map(|url| UserStep::Act(OpenTab { url })).into_iter().chain(first).collect()
            }
            _ => Vec::new(),
        }
    }

    /// A brief wait is told with the next step. A story that needs no restart or update is easier to follow.
    fn weight(&self) -> usize {
        match self {
            UserStep::Wait(length) if length.0.as_secs() == 0 => 1,
            UserStep::Act(UserAction::Restart | UserAction::Update | UserAction::Disable) => 3,
            UserStep::Act(UserAction::RestartAndRestore) => 4,
            _ => 2,
        }
    }

    fn joined_with(&self, next: &UserStep) -> Option<UserStep> {
        match (self, next) {
            (UserStep::Wait(first), UserStep::Wait(second)) => Some(UserStep::wait(first.0.saturating_add(second.0))),
            (UserStep::Wait(wait), UserStep::WorkerStops) | (UserStep::WorkerStops, UserStep::Wait(wait)) => {
                Some(UserStep::wait(wait.0.saturating_add(Duration::from_secs(31))))
            }
            _ => None,
        }
    }
}

impl TabName {
    fn of(id: TabId, tabs: &[TabInfo]) -> Option<TabName> {
        let url = address(tabs.iter().find(|tab| tab.id == id)?);
        let nth = tabs.iter().filter(|tab| address(tab) == url).position(|tab| tab.id == id)?;
        Some(TabName { url: url.into(), nth })
    }

    pub(super) fn find(&self, tabs: &[TabInfo]) -> Option<TabId> {
        tabs.iter().filter(|tab| address(tab) == self.url).nth(self.nth).map(|tab| tab.id)
    }
}

fn address(tab: &TabInfo) -> &str {
    &tab.url[..url::Position::AfterPath]
}

impl TabVerb {
    pub(super) fn on(&self, tab: TabId) -> UserAction {
        match self {
            TabVerb::Activate => UserAction::ActivateTab { tab },
            TabVerb::Close => UserAction::CloseTab { tab },
            TabVerb::Reload => UserAction::ReloadTab { tab },
            TabVerb::GoBack => UserAction::GoBack { tab },
            TabVerb::GoForward => UserAction::GoForward { tab },
            TabVerb::Navigate(url) => UserAction::NavigateTab { tab, url: url.clone() },
        }
    }
}

impl PageName {
    /// The page, if the user can reach it. An open popup has the focus, and would close first.
    pub(super) fn find(self, simulation: &crate::Simulation) -> Option<PageId> {
        let pages = simulation.pages();
        let page = match self {
            PageName::Popup => PageId::Popup,
            _ if pages.contains(&PageId::Popup) => return None,
            PageName::SidePanel => PageId::SidePanel,
            PageName::ActiveTab => PageId::Tab(simulation.tabs().iter().find(|tab| tab.is_active)?.id.0),
        };
        // A page that has been told to close still runs for a moment, but is no longer on the screen.
        let is_shown = match self {
            PageName::Popup => simulation.can(UserAction::ClosePopup),
            PageName::SidePanel => simulation.can(UserAction::CloseSidePanel),
            PageName::ActiveTab => true,
        };
        (is_shown && pages.contains(&page)).then_some(page)
    }
}

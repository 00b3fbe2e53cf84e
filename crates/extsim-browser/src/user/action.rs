//! What the user and the machine can do, and why they sometimes cannot.

use crate::{MAX_TABS, TabId};
use serde::{Deserialize, Serialize};
use url::Url;

/// Something that the user or the machine does. Replay files store its JSON form, such as
/// `{"do": "close-tab", "tab": 2}`. What needs a tab and names none uses the active tab of the window in front.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UserAction {
    Install,
    /// Clicks the toolbar button. That toggles the side panel or the popup, or else fires `action.onClicked`.
    ClickAction,
    /// Right-clicks `on` something, and picks one of the extension's items from the menu.
    ClickMenuItem {
        id: String,
        #[serde(default, skip_serializing_if = "MenuTarget::is_page")]
        on: MenuTarget,
    },
    /// Presses the shortcut of one of the manifest's `commands`.
    PressCommand {
        name: String,
    },
    OpenPopup,
    ClosePopup,
    OpenSidePanel,
    CloseSidePanel,
    OpenOptions,
    OpenTab {
        url: Url,
    },
    /// Also brings the tab's window to the front.
    ActivateTab {
        tab: TabId,
    },
    CloseTab {
        tab: TabId,
    },
    ReloadTab {
        tab: TabId,
    },
    NavigateTab {
        tab: TabId,
        url: Url,
    },
    GoBack {
        tab: TabId,
    },
    GoForward {
        tab: TabId,
    },
    /// Answers the oldest prompt that `permissions.request` has opened.
    AnswerPrompt {
        grant: bool,
    },
    ClickNotification {
        id: String,
    },
    ClickNotificationButton {
        id: String,
        index: usize,
    },
    CloseNotification {
        id: String,
    },
    /// Makes `text` what follows the extension's keyword in the address bar.
    TypeInOmnibox {
        text: String,
    },
    /// Accepts what was typed, or a suggestion with this `content`.
    EnterInOmnibox {
        text: String,
    },
    CancelOmnibox,
    /// The user has been away for longer than any detection interval, has locked the screen, or is back.
    SetIdle {
        state: IdleState,
    },
    SetOffline {
        offline: bool,
    },
    /// Stops the worker whatever it is doing, as DevTools can.
    StopWorker,
    /// Quits the browser and starts it again, with one window that shows `about:blank`.
    Restart,
    /// The same with "Continue where you left off": the windows and tabs come back, with new IDs.
    RestartAndRestore,
    /// Updates the extension to the same files.
    Update,
    Disable,
    Enable,
}

impl UserAction {
    /// Whether it takes a user at the machine.
    pub(crate) fn is_input(&self) -> bool {
        use UserAction::*;
        !matches!(self, SetIdle { .. } | SetOffline { .. } | StopWorker | Update)
    }
}

/// What `chrome.idle` reports.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IdleState {
    #[default]
    Active,
    Idle,
    Locked,
}

/// What the user has right-clicked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MenuTarget {
    /// An empty spot of the active tab.
    #[default]
    Page,
    /// The toolbar button.
    Action,
    /// A text field.
    Editable,
    Selection(String),
    Link(Url),
    Image(Url),
    Video(Url),
    Audio(Url),
}

impl MenuTarget {
    fn is_page(&self) -> bool {
        *self == MenuTarget::Page
    }
}

/// Why the user could not do something now. A refused action changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    #[error("the extension is not installed")]
    NotInstalled,
    #[error("the extension is installed already")]
    AlreadyInstalled,
    #[error("the extension is disabled")]
    Disabled,
    #[error("the extension is enabled already")]
    AlreadyEnabled,
    #[error("that build has the ID {0}, so it is another extension")]
    AnotherExtension(String),
    #[error("the manifest has no \"action\"")]
    NoAction,
    #[error("the action is disabled on the active tab")]
    ActionDisabled,
    #[error("the action has no popup on the active tab")]
    NoPopup,
    #[error("the extension has no side panel on the active tab")]
    NoSidePanel,
    #[error("the {0} is open already")]
    AlreadyOpen(String),
    #[error("no {0} is open")]
    NotOpen(String),
    #[error("the manifest has no options page")]
    NoOptionsPage,
    #[error("the manifest has no command {0:?}")]
    NoSuchCommand(String),
    #[error("the extension has no menu item {0:?}")]
    NoSuchMenuItem(String),
    #[error("the menu item {id:?} cannot be clicked: {why}")]
    MenuItemUnavailable { id: String, why: &'static str },
    #[error("no notification has the ID {0:?}")]
    NoSuchNotification(String),
    #[error("the notification has no button {0}")]
    NoSuchButton(usize),
    #[error("the manifest has no \"omnibox\" keyword")]
    NoKeyword,
    #[error("nothing is being typed after the extension's keyword")]
    NotTyping,
    #[error("no tab has the ID {}", .0.0)]
    NoSuchTab(TabId),
    #[error("the tab has no page yet")]
    NoPage,
    #[error("the tab's history goes no further")]
    EndOfHistory,
    #[error("closing the last tab would quit the browser")]
    LastTab,
    #[error("extsim allows {MAX_TABS} open tabs")]
    TooManyTabs,
    #[error("the worker is not running")]
    WorkerNotRunning,
    #[error("the worker is still being installed")]
    WorkerInstalling,
}

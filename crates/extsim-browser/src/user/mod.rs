//! What the user and the machine do to the browser.

mod action;

pub use action::{IdleState, MenuTarget, Refusal, UserAction};

use crate::api::Interruption;
use crate::frames::FrameId;
use crate::navigation::Step;
use crate::strip::NewTab;
use crate::{Browser, Place, TabId};
use extsim_kernel::Time;
use url::Url;

/// An action that is known to be possible. Checking is apart from doing, so that one rule both refuses an action and
/// lists those that are possible.
pub(crate) type Plan = Box<dyn FnOnce(&mut Browser)>;

pub(crate) fn plan(work: impl FnOnce(&mut Browser) + 'static) -> Result<Plan, Refusal> {
    Ok(Box::new(work))
}

/// A tab, as the user sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TabInfo {
    pub id: TabId,
    /// What it shows, or else what it is loading.
    pub url: Url,
    /// Whether it is the active tab of the window in front.
    pub is_active: bool,
}

impl Browser {
    /// Does what the user does. The caller then [takes the effects](Browser::take_effects).
    pub fn act(&mut self, now: Time, action: UserAction) -> Result<(), Refusal> {
        self.now = now;
        let (is_input, work) = (action.is_input(), self.plan(action)?);
        work(self);
        if is_input {
            self.set_idle_state(IdleState::Active);
        }
        Ok(())
    }

    /// Whether [`Browser::act`] would accept this now.
    pub fn can(&self, action: UserAction) -> bool {
        self.plan(action).is_ok()
    }

    /// All that [`Browser::act`] would accept now, without the actions that need a URL or text.
    pub fn possible_actions(&self) -> Vec<UserAction> {
        use UserAction::*;
        let mut actions = vec![Install, ClickAction, OpenPopup, ClosePopup, OpenSidePanel, CloseSidePanel, OpenOptions];
        for id in self.menu_item_ids() {
            actions.extend([MenuTarget::Page, MenuTarget::Action].map(|on| ClickMenuItem { id: id.clone(), on }));
        }
        actions.extend(self.extension.manifest().commands.iter().map(|it| PressCommand { name: it.name.clone() }));
        for &tab in self.strip.tabs.keys() {
            actions.extend((self.active_tab() != Ok(tab)).then_some(ActivateTab { tab }));
            actions.extend([CloseTab { tab }, ReloadTab { tab }, GoBack { tab }, GoForward { tab }]);
        }
        actions.extend([true, false].map(|grant| AnswerPrompt { grant }));
        actions.extend(self.notification_actions());
        actions.extend(self.omnibox_entries().map(|text| EnterInOmnibox { text }).chain([CancelOmnibox]));
        let states = [IdleState::Active, IdleState::Idle, IdleState::Locked].into_iter();
        actions.extend(states.filter(|state| *state != self.idle_state()).map(|state| SetIdle { state }));
        actions.push(SetOffline { offline: self.is_online() });
        actions.extend([StopWorker, Restart, RestartAndRestore, Update, Disable, Enable]);
        actions.retain(|action| self.can(action.clone()));
        actions
    }

    /// The open tabs, oldest first.
    pub fn open_tabs(&self) -> Vec<TabInfo> {
        let active = self.active_tab().ok();
        let infos = self.strip.tabs.iter().filter_map(|(&id, tab)| {
            let url = tab.url().or(tab.pending.as_ref().map(|pending| &pending.url))?.clone();
            Some(TabInfo { id, url, is_active: active == Some(id) })
        });
        infos.collect()
    }

    /// The tab that the user is looking at.
    pub(crate) fn active_tab(&self) -> Result<TabId, Refusal> {
        let window = self.strip.front_to_back().next();
        window.and_then(|window| self.strip.windows[&window].active).ok_or(Refusal::NotOpen("window".into()))
    }

    fn plan(&self, action: UserAction) -> Result<Plan, Refusal> {
        use UserAction::*;
        match action {
            Install if self.is_installed() => Err(Refusal::AlreadyInstalled),
            Install => plan(Browser::install),
            OpenTab { url } => {
                self.check_room_for_tabs(1).map_err(|_| Refusal::TooManyTabs)?;
                plan(|browser| {
                    browser.strip.opened_by_user.insert(url.clone());
                    browser.open_tab(NewTab::at(url)).expect("there is room for a tab");
                })
            }
            ActivateTab { tab } => {
                let window = self.tab(tab).map_err(|_| Refusal::NoSuchTab(tab))?.window;
                plan(move |browser| {
                    browser.activate_tab(tab);
                    browser.focus_window(window);
                })
            }
            CloseTab { tab } if self.strip.tabs.keys().eq([&tab]) => Err(Refusal::LastTab),
            CloseTab { tab } => self.plan_in_tab(tab, move |browser| browser.close_tab(tab)),
            NavigateTab { tab, url } => self.plan_in_tab(tab, move |browser| {
                browser.strip.opened_by_user.insert(url.clone());
                browser.navigate(tab, url, Step::Push);
            }),
            ReloadTab { tab } => self.plan_traversal(tab, 0),
            GoBack { tab } => self.plan_traversal(tab, -1),
            GoForward { tab } => self.plan_traversal(tab, 1),
            ClosePopup => self.plan_closing(Place::Popup),
            CloseSidePanel => self.plan_closing(Place::SidePanel),
            SetIdle { state } => plan(move |browser| browser.set_idle_state(state)),
            SetOffline { offline } => plan(move |browser| browser.set_online(!offline)),
            Restart => plan(|browser| browser.restart(false)),
            RestartAndRestore => plan(|browser| browser.restart(true)),
            _ if !self.is_installed() => Err(Refusal::NotInstalled),
            Enable if self.is_enabled() => Err(Refusal::AlreadyEnabled),
            Enable => plan(Browser::enable),
            _ if !self.is_enabled() => Err(Refusal::Disabled),
            Disable => plan(|browser| browser.unload(Interruption::Disable)),
            Update => plan(|browser| browser.update_to(browser.extension.clone())),
            StopWorker => self.plan_worker_stop(),
            ClickAction => self.plan_action_click(),
            ClickMenuItem { id, on } => self.plan_menu_click(id, on),
            PressCommand { name } => self.plan_command(name),
            OpenPopup => self.plan_popup(),
            OpenSidePanel => self.plan_side_panel(),
            AnswerPrompt { grant } => self.plan_prompt_answer(grant),
            ClickNotification { id } => self.plan_notification_click(id, None),
            ClickNotificationButton { id, index } => self.plan_notification_click(id, Some(index)),
            CloseNotification { id } => self.plan_notification_closing(id),
            TypeInOmnibox { text } => self.plan_omnibox_typing(text),
            EnterInOmnibox { text } => self.plan_omnibox_end(Some(text)),
            CancelOmnibox => self.plan_omnibox_end(None),
            OpenOptions => self.plan_options(),
        }
    }

    /// Using a tab's controls takes the focus from the popup, which closes.
    fn plan_in_tab(&self, tab: TabId, work: impl FnOnce(&mut Browser) + 'static) -> Result<Plan, Refusal> {
        self.tab(tab).map_err(|_| Refusal::NoSuchTab(tab))?;
        plan(|browser| {
            browser.close_place(Place::Popup);
            work(browser);
        })
    }

    fn plan_traversal(&self, tab: TabId, offset: isize) -> Result<Plan, Refusal> {
        match self.strip.tabs.get(&tab).map(|tab| &tab.history) {
            Some(history) if history.current().is_none() => Err(Refusal::NoPage),
            Some(history) if history.at(offset).is_none() => Err(Refusal::EndOfHistory),
            _ => self.plan_in_tab(tab, move |browser| browser.traverse(Place::Tab(tab), offset)),
        }
    }

    pub(crate) fn plan_closing(&self, place: Place) -> Result<Plan, Refusal> {
        if !self.has_frame(FrameId::top(place)) {
            return Err(Refusal::NotOpen(place.name()));
        }
        plan(move |browser| browser.close_place(place))
    }
}

//! Makes up what the user does, from what the browser offers at each moment.
//!
//! Each run has habits of its own and leaves some activities out (swarm testing), so that it does a few things often
//! enough for them to collide.

use super::inputs::{KEYS, actions_with_text, input_for};
use super::performance::Performance;
use super::{PageName, TabVerb, UserStep};
use crate::shake::{Kind, Kinds};
use crate::{Simulation, Url, UserAction};
use extsim_browser::Browser;
use extsim_kernel::Random;
use std::collections::BTreeMap;
use std::time::Duration;

const MAX_ACTIONS: u64 = 16;
const MAX_TABS: usize = 6;
/// A wait ends early after this many tasks, so that a timer that ticks every second does not fill a week.
const WAIT_TASKS: u32 = 400;
/// How many tasks may run before a hurried action.
const HURRIED_TASKS: u64 = 40;
/// How many times likelier an activity is if the extension watches it.
const INTEREST: u64 = 6;
const TAB_NAMESPACES: [&str; 7] = ["tabs", "windows", "webNavigation", "webRequest", "history", "cookies", "sessions"];

/// Steps that are picked as one. The user first picks an activity, so ten tabs do not crowd out one button.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Activity {
    /// Starts or uses something.
    Doing(Kind),
    /// Ends something that may have work in flight.
    Ending(Kind),
    Switching,
    Using(PageName),
    Typing,
    /// Undoes a state in which little can happen.
    Recovering(Kind),
}

impl Activity {
    fn of(step: &UserStep) -> Option<Activity> {
        use Activity::*;
        use UserAction::*;
        Some(match step {
            UserStep::OnTab { verb: TabVerb::Activate, .. } => Switching,
            UserStep::OnTab { .. } => Ending(Kind::Tabs),
            UserStep::Act(ClickAction) => Doing(Kind::Action),
            UserStep::Act(ClickMenuItem { .. }) => Doing(Kind::Menus),
            UserStep::Act(PressCommand { .. }) => Doing(Kind::Commands),
            UserStep::Act(OpenTab { .. }) => Doing(Kind::Tabs),
            UserStep::Act(OpenPopup | OpenSidePanel | OpenOptions) => Doing(Kind::Popup),
            UserStep::Act(ClosePopup | CloseSidePanel) => Ending(Kind::Popup),
            UserStep::Act(StopWorker) => Ending(Kind::EarlyStop),
            UserStep::Act(Restart | RestartAndRestore) => Ending(Kind::Restart),
            UserStep::Act(Update) => Ending(Kind::Update),
            UserStep::Act(Disable) => Ending(Kind::Disable),
            UserStep::Act(Enable) => Recovering(Kind::Disable),
            UserStep::Act(AnswerPrompt { .. }) => Doing(Kind::Prompts),
            UserStep::Act(ClickNotification { .. } | ClickNotificationButton { .. } | CloseNotification { .. }) => {
                Doing(Kind::Notifications)
            }
            UserStep::Act(TypeInOmnibox { .. } | EnterInOmnibox { .. } | CancelOmnibox) => Doing(Kind::Omnibox),
            UserStep::Act(SetIdle { .. }) => Doing(Kind::Idle),
            UserStep::Act(SetOffline { offline: true }) => Ending(Kind::Offline),
            UserStep::Act(SetOffline { offline: false }) => Recovering(Kind::Offline),
            UserStep::WorkerStops => Doing(Kind::IdleStop),
            _ => return None,
        })
    }

    fn kind(self) -> Kind {
        match self {
            Activity::Doing(kind) | Activity::Ending(kind) | Activity::Recovering(kind) => kind,
            Activity::Switching => Kind::Tabs,
            Activity::Using(PageName::ActiveTab) | Activity::Typing => Kind::Pages,
            Activity::Using(_) => Kind::Popup,
        }
    }

    /// What the extension does not listen to is mostly noise, though it may still ask about it.
    fn is_watched(self, browser: &Browser) -> bool {
        let in_pages = || {
            !browser.extension().manifest().content_scripts.is_empty()
                || ["scripting", "userScripts"].iter().any(|it| browser.grants().has_permission(it))
        };
        match self.kind() {
            Kind::Tabs => in_pages() || TAB_NAMESPACES.iter().any(|it| browser.listens_in(it)),
            Kind::Pages => {
                in_pages() || browser.open_tabs().iter().any(|it| it.is_active && browser.is_extension_url(&it.url))
            }
            Kind::Idle => browser.listens_in("idle"),
            _ => true,
        }
    }

    fn weight(self) -> u64 {
        match self {
            Activity::Recovering(Kind::Disable) => 40,
            Activity::Recovering(_) => 8,
            Activity::Doing(Kind::Idle) => 4,
            Activity::Using(PageName::Popup) => 32,
            Activity::Doing(
                Kind::Action | Kind::Menus | Kind::Commands | Kind::Popup | Kind::Notifications | Kind::Prompts,
            ) => 12,
            Activity::Doing(Kind::Tabs | Kind::IdleStop | Kind::Omnibox) | Activity::Using(_) => 8,
            Activity::Ending(Kind::Popup | Kind::EarlyStop) => 8,
            Activity::Ending(Kind::Tabs) => 5,
            Activity::Switching | Activity::Ending(Kind::Restart | Kind::Update) => 3,
            _ => 1,
        }
    }
}

pub(super) struct Explorer<'a> {
    random: Random,
    kinds: &'a Kinds,
    urls: &'a [Url],
    habits: BTreeMap<Activity, u64>,
    /// How likely the user is not to wait for what is in flight.
    haste: f64,
    /// How likely the user is to go away for a while.
    leisure: f64,
}

impl<'a> Explorer<'a> {
    pub fn new(seed: u32, kinds: &'a Kinds, urls: &'a [Url]) -> Explorer<'a> {
        let mut random = Random::new(seed.into(), "user");
        let haste = if kinds.has(Kind::Hurry) { random.one_of([0.0, 0.2, 0.5, 0.8]) } else { 0.0 };
        let leisure = if kinds.has(Kind::Waits) { random.one_of([0.0, 0.1, 0.1, 0.4]) } else { 0.0 };
        Explorer { random, kinds, urls, habits: BTreeMap::new(), haste, leisure }
    }

    pub fn direct(&mut self, performance: &mut Performance) {
        let mut last = None;
        for _ in 0..2 + self.random.up_to(MAX_ACTIONS - 2) {
            // After an action that was refused, the pause has been taken already.
            let is_hurried = !performance.is_ready && self.pause(performance);
            let again = last.take().filter(|_| self.random.chance(if is_hurried { 0.3 } else { 0.1 }));
            let attempt = |step: Option<UserStep>, performance: &mut Performance| {
                step.filter(|step| performance.take(step.clone()).is_ok())
            };
            last = attempt(again, performance)
                .or_else(|| attempt(self.pick(&performance.simulation, is_hurried), performance));
        }
        if self.kinds.has(Kind::Waits) && last.is_some() {
            performance.wait_at_most(Duration::from_secs(self.random.one_of([11, 45, 400])), WAIT_TASKS);
        }
    }

    /// Lets time pass before the next action. Returns whether work may still be in flight.
    fn pause(&mut self, performance: &mut Performance) -> bool {
        // What the worker's stop has broken may take more time to show.
        let has_stopped = matches!(performance.steps.last(), Some((UserStep::WorkerStops, _)));
        if self.random.chance(if has_stopped && self.leisure > 0.0 { 0.4 } else { self.leisure }) {
            return self.linger(performance);
        }
        if !self.random.chance(self.haste) {
            performance.get_ready();
            return false;
        }
        let tasks = if self.random.up_to(2) == 0 { 0 } else { self.random.on_any_scale(HURRIED_TASKS) };
        performance.wait_for_tasks(tasks as u32);
        true
    }

    fn linger(&mut self, performance: &mut Performance) -> bool {
        let millis = match self.random.up_to(3) {
            0 if self.kinds.has(Kind::Hurry) => return self.await_timer(performance),
            0 | 1 => 1000 * self.random.on_any_scale(600),
            2 => 1000 * (30 + self.random.up_to(90)),
            _ => 60_000 * self.random.on_any_scale(8 * 24 * 60),
        };
        performance.wait_at_most(Duration::from_millis(millis), WAIT_TASKS);
        false
    }

    /// Waits until just before or after the next timer, alarm or timeout, so that the action races it.
    fn await_timer(&mut self, performance: &mut Performance) -> bool {
        performance.wait_at_most(Duration::from_secs(1), WAIT_TASKS);
        let now = performance.simulation.now();
        let due = performance.simulation.hub.scheduler.borrow().next_due().unwrap_or(now);
        let (millis, offset) = ((due - now).as_millis() as u64, self.random.on_any_scale(100) - 1);
        let millis =
            if self.random.chance(0.5) { millis.saturating_add(offset) } else { millis.saturating_sub(offset) };
        performance.wait_at_most(Duration::from_millis(millis.max(1)), WAIT_TASKS);
        true
    }

    fn pick(&mut self, simulation: &Simulation, is_hurried: bool) -> Option<UserStep> {
        let mut offers = self.offers(simulation);
        while !offers.is_empty() {
            let activity =
                self.pick_activity(offers.keys().copied().collect(), &simulation.hub.browser.borrow(), is_hurried)?;
            let steps = offers.remove(&activity)?;
            let step = match activity {
                Activity::Using(page) => self.use_of_control(simulation, page),
                _ => self.random.pick(&steps).cloned(),
            };
            if step.is_some() {
                return step;
            }
        }
        None
    }

    fn pick_activity(&mut self, activities: Vec<Activity>, browser: &Browser, is_hurried: bool) -> Option<Activity> {
        let mut weigh = |activity: Activity| {
            let habit = *self.habits.entry(activity).or_insert_with(|| self.random.one_of([0, 1, 1, 3]));
            let weight = activity.weight() * if activity.is_watched(browser) { INTEREST } else { 1 };
            match activity {
                Activity::Recovering(_) => weight,
                Activity::Ending(_) if is_hurried => 2 * habit * weight,
                _ => habit * weight,
            }
        };
        let weighed: Vec<_> = activities.iter().map(|&activity| (activity, weigh(activity))).collect();
        let Some(last) = weighed.iter().map(|it| it.1).sum::<u64>().checked_sub(1) else {
            return self.random.pick(&activities).copied();
        };
        let mut rest = self.random.up_to(last);
        weighed
            .into_iter()
            .find(|(_, weight)| rest.checked_sub(*weight).map(|left| rest = left).is_none())
            .map(|it| it.0)
    }

    /// The controls of a page are looked up only once it is picked, since that takes a layout.
    fn offers(&mut self, simulation: &Simulation) -> BTreeMap<Activity, Vec<UserStep>> {
        let (tabs, mut actions) = (simulation.tabs(), simulation.possible_actions());
        if actions.contains(&UserAction::OpenPopup) || actions.contains(&UserAction::ClosePopup) {
            actions.retain(|action| *action != UserAction::ClickAction);
        }
        if !simulation.is_worker_idle() {
            actions.retain(|action| *action != UserAction::StopWorker);
        }
        if let Some(url) = self.random.pick(self.urls) {
            actions.extend((tabs.len() < MAX_TABS).then(|| UserAction::OpenTab { url: url.clone() }));
            actions.extend(tabs.iter().map(|tab| UserAction::NavigateTab { tab: tab.id, url: url.clone() }));
            let menu_items = simulation.hub.browser.borrow().menu_item_ids().collect();
            actions.extend(actions_with_text(menu_items, url).filter(|action| simulation.can(action.clone())));
        }
        let steps = actions.into_iter().filter_map(|action| UserStep::of(action, &tabs));
        let mut offers = BTreeMap::<_, Vec<_>>::new();
        for step in steps.chain(simulation.is_worker_running().then_some(UserStep::WorkerStops)) {
            if let Some(activity) = Activity::of(&step) {
                offers.entry(activity).or_default().push(step);
            }
        }
        for page in [PageName::Popup, PageName::SidePanel, PageName::ActiveTab] {
            if page.find(simulation).is_some() {
                offers.insert(Activity::Using(page), Vec::new());
                let press = UserStep::Press { page, key: self.random.one_of(KEYS).into() };
                offers.entry(Activity::Typing).or_default().push(press);
            }
        }
        offers.retain(|activity, _| self.kinds.has(activity.kind()));
        offers
    }

    fn use_of_control(&mut self, simulation: &Simulation, page: PageName) -> Option<UserStep> {
        let controls = simulation.controls(&page.find(simulation)?);
        let index = self.random.up_to(controls.len().checked_sub(1)? as u64) as usize;
        let control = &controls[index];
        let nth = controls[..index].iter().filter(|it| it.description == control.description).count();
        Some(UserStep::Use {
            page,
            control: control.description.clone(),
            nth,
            input: input_for(&control.kind, &mut self.random)?,
        })
    }
}

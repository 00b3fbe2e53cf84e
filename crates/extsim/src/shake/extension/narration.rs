//! Tells a performance as numbered lines.

use super::performance::{Mark, Performance};
use super::{PageName, TabName, TabVerb, UserStep};
use crate::driver::ElementAction;
use crate::shake::{Retelling, describe_departure};
use crate::{Entry, Event, IdleState, Length, MenuTarget, Time, UserAction};
use std::fmt;
use std::time::Duration;

/// A shorter wait is told as part of the next step.
const NOTICEABLE_WAIT: Duration = Duration::from_secs(1);

pub(super) fn retell(mut performance: Performance, divergence: Option<String>) -> Retelling {
    let logged = performance.finish();
    let (departures, end) = (performance.simulation.departures(), performance.simulation.now());
    let first = Mark { time: Time::ZERO, entries: 0, departures: 0 };
    let last = Mark { time: end, entries: logged.len(), departures: departures.len() };
    let starts = [(None, first)].into_iter().chain(performance.steps.iter().map(|(step, mark)| (Some(step), *mark)));
    let ends = performance.steps.iter().map(|(_, mark)| *mark).chain([last]);

    let (mut lines, mut entries, mut haste) = (Vec::new(), Vec::new(), None);
    for ((step, start), end) in starts.zip(ends) {
        let during = &logged[start.entries..end.entries];
        let line = match step {
            Some(UserStep::Wait(length)) if length.0 < NOTICEABLE_WAIT => {
                haste = Some(haste.unwrap_or(Duration::ZERO) + length.0);
                None
            }
            Some(step) => Some(moment(haste.take()) + &tell(step, Length(end.time - start.time), during)),
            None => None,
        };
        for text in line.into_iter().chain(departures[start.departures..end.departures].iter().map(describe_departure))
        {
            lines.push(text.clone());
            entries.push(Entry {
                event: Event::Step { number: lines.len(), text },
                time: start.time,
                context: "user".into(),
                channel: None,
            });
        }
        entries.extend_from_slice(during);
    }
    let sources = performance.simulation.sources();
    Retelling { lines, entries, end, divergence, sources: Box::new(move |url| sources.text(url)) }
}

fn moment(haste: Option<Duration>) -> String {
    match haste {
        None => String::new(),
        Some(Duration::ZERO) => "at once, ".into(),
        Some(length) => format!("{} later, ", Length(length)),
    }
}

fn tell(step: &UserStep, length: Length, during: &[Entry]) -> String {
    let stop =
        during.iter().find_map(|it| if let Event::WorkerStop { reason } = it.event { Some(reason) } else { None });
    match (step, stop) {
        (UserStep::WorkerStops, Some(reason)) => format!("the worker stops ({reason})"),
        (UserStep::WorkerStops, None) => format!("wait {length}"),
        (UserStep::Wait(_), Some(_)) => format!("{step}, in which the worker stops"),
        _ => step.to_string(),
    }
}

fn tell_action(action: &UserAction) -> String {
    use UserAction::*;
    match action {
        ClickMenuItem { id, on } => format!("click the menu item {id:?}{}", tell_target(on)),
        AnswerPrompt { grant } => format!("{} the permissions", if *grant { "grant" } else { "refuse" }),
        ClickNotification { id } => format!("click the notification {id:?}"),
        ClickNotificationButton { id, index } => format!("click button {} of the notification {id:?}", index + 1),
        CloseNotification { id } => format!("close the notification {id:?}"),
        TypeInOmnibox { text } => format!("type {text:?} after the keyword in the address bar"),
        EnterInOmnibox { text } => format!("enter {text:?} after the keyword in the address bar"),
        CancelOmnibox => "leave the address bar".into(),
        SetIdle { state: IdleState::Active } => "come back to the machine".into(),
        SetIdle { state: IdleState::Locked } => "lock the screen".into(),
        SetIdle { .. } => "leave the machine idle".into(),
        SetOffline { offline } => format!("go {}", if *offline { "offline" } else { "online" }),
        PressCommand { name } => format!("press the command {name:?}"),
        OpenTab { url } => format!("open {url}"),
        ClickAction => "click the action".into(),
        OpenPopup => "open the popup".into(),
        ClosePopup => "close the popup".into(),
        OpenSidePanel => "open the side panel".into(),
        CloseSidePanel => "close the side panel".into(),
        OpenOptions => "open the options page".into(),
        StopWorker => "the worker is stopped early".into(),
        Restart => "restart the browser".into(),
        RestartAndRestore => "restart the browser, and restore its tabs".into(),
        Update => "update the extension".into(),
        Disable => "disable the extension".into(),
        Enable => "enable the extension".into(),
        other => serde_json::json!(other).to_string(),
    }
}

fn tell_target(target: &MenuTarget) -> String {
    match target {
        MenuTarget::Action => " on the action".into(),
        MenuTarget::Editable => " in a text field".into(),
        MenuTarget::Selection(text) => format!(" with {text:?} selected"),
        MenuTarget::Link(url) => format!(" on a link to {url}"),
        MenuTarget::Image(_) => " on an image".into(),
        MenuTarget::Video(_) => " on a video".into(),
        MenuTarget::Audio(_) => " on an audio player".into(),
        _ => String::new(),
    }
}

impl fmt::Display for UserStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            UserStep::Wait(length) => write!(f, "wait {length}"),
            UserStep::WorkerStops => f.write_str("wait until the worker stops"),
            UserStep::Act(action) => f.write_str(&tell_action(action)),
            UserStep::OnTab { tab, verb } => match verb {
                TabVerb::Activate => write!(f, "switch to {tab}"),
                TabVerb::Close => write!(f, "close {tab}"),
                TabVerb::Reload => write!(f, "reload {tab}"),
                TabVerb::GoBack => write!(f, "go back in {tab}"),
                TabVerb::GoForward => write!(f, "go forward in {tab}"),
                TabVerb::Navigate(url) => write!(f, "go to {url} in {tab}"),
            },
            UserStep::Use { page, control, input, .. } => match input {
                ElementAction::Fill(text) | ElementAction::Type(text) => {
                    write!(f, "type {text:?} into {control} in {page}")
                }
                ElementAction::Press(key) => write!(f, "press {key} in {control} in {page}"),
                ElementAction::SelectOption(option) => write!(f, "choose {option:?} from {control} in {page}"),
                ElementAction::Click => write!(f, "click {control} in {page}"),
                _ => write!(f, "use {control} in {page}"),
            },
            UserStep::Press { page, key } => write!(f, "press {key} in {page}"),
        }
    }
}

impl fmt::Display for TabName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.nth {
            0 => write!(f, "the tab with {}", self.url),
            nth => write!(f, "tab number {} of those with {}", nth + 1, self.url),
        }
    }
}

impl fmt::Display for PageName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            PageName::Popup => "the popup",
            PageName::SidePanel => "the side panel",
            PageName::ActiveTab => "the page",
        })
    }
}

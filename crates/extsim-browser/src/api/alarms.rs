//! `chrome.alarms`.

use super::{Answer, Call, Change, Handler, Interruption, Namespace, Reply};
use crate::{Browser, Due, WakeupId};
use extsim_kernel::{Event, Time};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::time::Duration;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("alarms.clear", Handler::Async(clear)),
        ("alarms.clearAll", Handler::Async(clear_all)),
        ("alarms.create", Handler::Async(create)),
        ("alarms.get", Handler::Async(get)),
        ("alarms.getAll", Handler::Async(get_all)),
    ],
    events: &["alarms.onAlarm"],
    observe: Some(observe),
};

const MAX_ALARMS: usize = 500;
const MAX_NAME_BYTES: usize = 1024;
const MILLIS_PER_MINUTE: f64 = 60_000.0;
/// The least time from one poll to the next, unless a new alarm is due sooner.
const POLL_GAP: Duration = Duration::from_secs(1);
/// The shortest delay or period that a packed extension gets.
const PACKED_MINIMUM_MINUTES: f64 = 0.5;

#[derive(Default)]
struct Alarms {
    /// Oldest first.
    list: Vec<Alarm>,
    next_poll: Option<(Time, WakeupId)>,
    /// What `Date.now()` gives the code that creates alarms, if it does not follow the browser's clock.
    callers_date: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Alarm {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    period_in_minutes: Option<f64>,
    persist_across_sessions: bool,
    scheduled_time: f64,
    /// How far its creator's date was ahead of the browser's.
    #[serde(skip)]
    skew: f64,
    /// A packed extension's alarm is held back until then, whatever its `scheduledTime` says.
    #[serde(skip)]
    not_before: Time,
}

impl Alarm {
    fn due(&self, browser: &Browser) -> Time {
        browser.time_of(self.scheduled_time - self.skew).max(self.not_before)
    }
}

impl Browser {
    /// As `alarms.getAll` gives them.
    pub fn alarms(&self) -> Vec<serde_json::Value> {
        self.peek::<Alarms>().into_iter().flat_map(|alarms| &alarms.list).map(|alarm| json!(alarm)).collect()
    }

    /// Makes the dates of new alarms count from `date`, for an embedder whose code has a `Date` of its own.
    pub fn date_alarms_from(&mut self, date: f64) {
        self.state::<Alarms>().callers_date = Some(date);
    }
}

/// An update clears every alarm. One that came due while the extension was away fires when it is back.
fn observe(browser: &mut Browser, change: &Change) {
    match *change {
        Change::Unloaded(cause) => {
            let is_kept = |alarm: &Alarm| alarm.persist_across_sessions && cause != Interruption::Update;
            browser.state::<Alarms>().list.retain(is_kept);
            poll_at(browser, None);
        }
        // Until the worker is registered again, it has no listener to fire for.
        Change::Reloaded(_) if browser.is_worker_registering() => {}
        Change::Reloaded(_) | Change::WorkerRegistered => {
            let Some(Alarms { list, next_poll: None, .. }) = browser.peek() else { return };
            let soonest = list.iter().map(|alarm| alarm.due(browser).max(browser.now)).min();
            poll_at(browser, soonest);
        }
        _ => {}
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct CreateInfo {
    name: Option<String>,
    when: Option<f64>,
    delay_in_minutes: Option<f64>,
    period_in_minutes: Option<f64>,
    persist_across_sessions: Option<bool>,
}

fn create(browser: &mut Browser, call: &Call) -> Reply {
    let info: CreateInfo = call.parse(1)?;
    if browser.state::<Alarms>().list.len() >= MAX_ALARMS {
        return Err(too_many_alarms().into());
    }
    let name = match (call.parse(0)?, info.name) {
        (Some(_), Some(_)) => return Err("Cannot set alarm name in both separate argument and object form.".into()),
        (outer, inner) => outer.or(inner).unwrap_or_default(),
    };
    if name.len() > MAX_NAME_BYTES {
        let size = name.len();
        return Err(
            format!("Alarm name size is {size} bytes which exceeds the limit of {MAX_NAME_BYTES} bytes.").into()
        );
    }
    let date = browser.state::<Alarms>().callers_date.unwrap_or(browser.date());
    let scheduled_time = match (info.when, info.delay_in_minutes, info.period_in_minutes) {
        (Some(_), Some(_), _) => return Err("Cannot set both when and delayInMinutes.".into()),
        (None, None, None) => return Err("Must set at least one of when, delayInMinutes, or periodInMinutes.".into()),
        (Some(when), ..) => when,
        (_, Some(minutes), _) | (.., Some(minutes)) => date + minutes * MILLIS_PER_MINUTE,
    };
    for (what, minutes) in [("delay", info.delay_in_minutes), ("period", info.period_in_minutes)] {
        if minutes.is_some_and(|minutes| minutes < PACKED_MINIMUM_MINUTES) {
            let subject = if browser.settings.is_packed { "Alarm" } else { "In packed extensions, alarm" };
            let message = format!(
                "Alarm {what} is less than the minimum duration of 30 seconds. \
                 {subject} \"{name}\" will fire after the minimum duration."
            );
            browser.log("browser", Event::Warning { message });
        }
    }

    let alarm = Alarm {
        name,
        period_in_minutes: info.period_in_minutes,
        persist_across_sessions: info.persist_across_sessions.unwrap_or(true),
        scheduled_time,
        skew: date - browser.date(),
        not_before: earliest_firing(browser),
    };
    let due = alarm.due(browser).max(browser.now);
    let alarms = browser.state::<Alarms>();
    alarms.list.retain(|other| other.name != alarm.name);
    alarms.list.push(alarm);
    if alarms.next_poll.is_none_or(|(time, _)| due < time) {
        poll_at(browser, Some(due));
    }
    Ok(Answer::NOTHING)
}

fn earliest_firing(browser: &Browser) -> Time {
    let minimum = Duration::from_secs_f64(PACKED_MINIMUM_MINUTES * 60.0);
    if browser.settings.is_packed { browser.now + minimum } else { Time::ZERO }
}

fn get(browser: &mut Browser, call: &Call) -> Reply {
    let name = call.arg(0).as_str().unwrap_or_default();
    let alarm = browser.state::<Alarms>().list.iter().find(|alarm| alarm.name == name);
    Ok(alarm.map_or(Answer::NOTHING, |alarm| json!(alarm).into()))
}

fn get_all(browser: &mut Browser, _: &Call) -> Reply {
    Ok(json!(browser.state::<Alarms>().list).into())
}

fn clear(browser: &mut Browser, call: &Call) -> Reply {
    let name = call.arg(0).as_str().unwrap_or_default();
    let list = &mut browser.state::<Alarms>().list;
    let existed = list.extract_if(.., |alarm| alarm.name == name).count() > 0;
    if list.is_empty() {
        poll_at(browser, None);
    }
    Ok(json!(existed).into())
}

fn clear_all(browser: &mut Browser, _: &Call) -> Reply {
    browser.state::<Alarms>().list.clear();
    poll_at(browser, None);
    Ok(json!(true).into())
}

/// Replaces the one timer that serves all alarms.
fn poll_at(browser: &mut Browser, time: Option<Time>) {
    if let Some((_, wakeup)) = browser.state::<Alarms>().next_poll.take() {
        browser.cancel(wakeup);
    }
    let next_poll = time.map(|time| (time, browser.later(Due::At(time), "alarms", "alarm", poll)));
    browser.state::<Alarms>().next_poll = next_poll;
}

/// Fires the alarms that are due, newest first.
fn poll(browser: &mut Browser) {
    let mut list = std::mem::take(&mut browser.state::<Alarms>().list);
    let mut fired = Vec::new();
    list.retain_mut(|alarm| {
        if alarm.due(browser) > browser.now {
            return true;
        }
        fired.push(json!(alarm));
        alarm.not_before = earliest_firing(browser);
        let Some(period) = alarm.period_in_minutes.map(|minutes| minutes * MILLIS_PER_MINUTE) else { return false };
        // A period too short to move the date leaves the alarm due at every poll.
        if alarm.scheduled_time + period > alarm.scheduled_time {
            let missed = ((browser.date() + alarm.skew - alarm.scheduled_time) / period).floor().max(0.0);
            alarm.scheduled_time += period * (missed + 1.0);
        }
        true
    });
    let is_held_back =
        |alarm: &Alarm| browser.settings.policy.batches_alarms || fired.iter().any(|fired| fired["name"] == alarm.name);
    let gap = |alarm| if is_held_back(alarm) { POLL_GAP } else { Duration::ZERO };
    let soonest = list.iter().map(|alarm| alarm.due(browser).max(browser.now + gap(alarm))).min();
    browser.state::<Alarms>().list = list;
    poll_at(browser, soonest);
    for alarm in fired.into_iter().rev() {
        browser.emit("alarms.onAlarm", vec![alarm]);
    }
}

pub(crate) fn too_many_alarms() -> String {
    format!("An extension cannot have more than {MAX_ALARMS} active alarms.")
}

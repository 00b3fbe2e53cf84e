//! Puts entries in rows and lanes, and finds what joins two rows.

use crate::report::clock;
use extsim::{Entry, Event, Time};
use indexmap::IndexSet;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

/// A pause of at least this length gets a row that says so.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
pub const WORKER: &str = "worker";
pub const STORAGE: &str = "storage";

pub enum Row<'a> {
    Entry { entry: &'a Entry, is_accepted: bool },
    Pause(Duration),
    LeftOut(usize),
}

/// Storage and the worker have the first lanes. Other places follow as they appear, each with its worlds together.
pub struct Rows<'a> {
    pub rows: Vec<Row<'a>>,
    pub lanes: IndexSet<&'a str>,
    end: Time,
}

/// From the row where something was sent to the row where it arrived.
pub struct Arrow {
    pub from: usize,
    pub to: usize,
}

/// `None` for a step, which goes across all lanes.
fn lane_name(entry: &Entry) -> Option<&str> {
    match entry.event {
        Event::Step { .. } => None,
        Event::Storage { .. } => Some(STORAGE),
        _ => Some(&entry.context),
    }
}

/// `tab 2` for `tab 2 (isolated)`.
fn place(lane: &str) -> &str {
    lane.split_once(" (").map_or(lane, |(place, _)| place)
}

impl<'a> Rows<'a> {
    pub fn of(entries: &'a VecDeque<(Entry, bool)>, left_out_before: usize, left_out_after: usize) -> Rows<'a> {
        let left_out = |count| (count > 0).then_some(Row::LeftOut(count));
        let mut rows = Vec::from_iter(left_out(left_out_before));
        let mut end = entries.front().map_or(Time::ZERO, |(entry, _)| entry.time);
        for (entry, is_accepted) in entries {
            rows.extend(Some(entry.time - end).filter(|pause| *pause >= SHORTEST_PAUSE).map(Row::Pause));
            rows.push(Row::Entry { entry, is_accepted: *is_accepted });
            end = entry.time;
        }
        rows.extend(left_out(left_out_after));
        let mut lanes: IndexSet<_> = entries.iter().filter_map(|(entry, _)| lane_name(entry)).collect();
        let places: IndexSet<_> = [STORAGE, WORKER].into_iter().chain(lanes.iter().copied().map(place)).collect();
        lanes.sort_by_key(|lane| (places.get_index_of(place(lane)), lane.len()));
        Rows { rows, lanes, end }
    }

    /// Each with the index of its row, and whether it is an accepted error.
    pub fn entries(&self) -> impl Iterator<Item = (usize, &'a Entry, bool)> {
        self.rows.iter().enumerate().filter_map(|(index, row)| match *row {
            Row::Entry { entry, is_accepted } => Some((index, entry, is_accepted)),
            Row::Pause(_) | Row::LeftOut(_) => None,
        })
    }

    pub fn lane(&self, row: usize) -> Option<usize> {
        let Row::Entry { entry, .. } = self.rows[row] else { return None };
        self.lanes.get_index_of(lane_name(entry)?)
    }

    pub fn clock(&self, time: Time) -> String {
        clock(time, self.end.as_millis())
    }

    /// The first and last row of each life of the worker.
    pub fn worker_lives(&self) -> Vec<(usize, usize)> {
        let (mut lives, mut start) = (Vec::new(), None);
        for (index, entry, _) in self.entries().filter(|(_, entry, _)| &*entry.context == WORKER) {
            match entry.event {
                Event::WorkerStart => start = Some(index),
                Event::WorkerStop { .. } => lives.push((start.take().unwrap_or(0), index)),
                // Its start is among the entries that were left out.
                _ if lives.is_empty() => start = start.or(Some(0)),
                _ => {}
            }
        }
        lives.extend(start.map(|start| (start, self.rows.len() - 1)));
        lives
    }

    /// One for each receiver of each message.
    pub fn messages(&self) -> Vec<Arrow> {
        let mut sent: BTreeMap<usize, Vec<(usize, &Entry)>> = BTreeMap::new();
        let (mut received, mut arrows) = (BTreeSet::new(), Vec::new());
        for (to, entry, _) in self.entries() {
            let Some(channel) = entry.channel.map(|number| sent.entry(number).or_default()) else { continue };
            if let Event::Call { .. } = entry.event {
                channel.push((to, entry));
            } else if let Some(&(from, _)) = channel.iter().find(|(from, call)| {
                call.context != entry.context
                    && delivers(&entry.event, &call.event)
                    && received.insert((*from, &entry.context))
            }) {
                arrows.push(Arrow { from, to });
            }
        }
        arrows
    }

    /// One for each change of storage, from the oldest unanswered call that would make it.
    pub fn writes(&self) -> Vec<Arrow> {
        let mut open: Vec<(usize, &Entry, &str, &[Value])> = Vec::new();
        let mut arrows: Vec<Arrow> = Vec::new();
        for (to, entry, _) in self.entries() {
            match &entry.event {
                Event::Call { name, args } if name.starts_with("storage.") => open.push((to, entry, name, args)),
                Event::Reply { name, .. } => {
                    if let Some(index) = open.iter().position(|it| it.1.context == entry.context && it.2 == *name) {
                        open.remove(index);
                    }
                }
                Event::Storage { area, changes } => {
                    let mut unused =
                        open.iter().filter(|it| !arrows.iter().rev().take(open.len()).any(|arrow| arrow.from == it.0));
                    let call = unused.find(|(_, _, name, args)| makes(name, args, area, changes));
                    arrows.extend(call.map(|call| Arrow { from: call.0, to }));
                }
                _ => {}
            }
        }
        arrows
    }
}

/// Whether `receipt` is the other end of `call`, given that both are on one channel.
fn delivers(receipt: &Event, call: &Event) -> bool {
    let Event::Call { name: sent, args } = call else { return false };
    let (expected, payload) = match receipt {
        Event::Reply { result, .. } => (Some("sendResponse"), result.as_ref()),
        Event::Dispatch { name: "Port.onMessage", args } => (Some("Port.postMessage"), args.first()),
        Event::Dispatch { name: "Port.onDisconnect", .. } => (Some("Port.disconnect"), None),
        Event::Dispatch { args, .. } => (None, args.first()),
        _ => return false,
    };
    expected.is_none_or(|expected| expected == *sent) && payload == args.last()
}

fn makes(function: &str, args: &[Value], area: &str, changes: &Value) -> bool {
    let mut changes = changes.as_object().into_iter().flatten();
    match function.strip_prefix(&format!("storage.{area}.")) {
        Some("set") => {
            changes.all(|(key, change)| args[0].get(key).is_some_and(|value| change.get("newValue") == Some(value)))
        }
        Some("remove" | "clear") => changes.all(|(_, change)| change.get("newValue").is_none()),
        _ => false,
    }
}

//! What many runs have shown, gathered so that the order in which they ended does not matter.

use super::{Cause, Run, Sighting, Step, Story};
use crate::{Entry, Event, Failure, FailureKind};
use std::collections::{BTreeMap, BTreeSet};

/// How many of a cause's stories are shrunk. One may be stuck where another is not.
const STARTING_POINTS: usize = 3;

/// A hazard, an unsupported use or a failure, and how often it was seen.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Seen {
    /// As the first run that showed it logged it.
    pub entry: Entry,
    /// The number of that run, from 0.
    pub first_run: u64,
    pub runs: u64,
}

pub(super) struct Suspect<S> {
    pub seen: Seen,
    /// The shortest stories that lead to it, each with the number of its run.
    pub stories: Vec<(u64, Story<S>)>,
}

pub(super) struct Findings<S> {
    pub runs: u64,
    pub failures: BTreeMap<Cause, Suspect<S>>,
    pub hazards: BTreeMap<String, Seen>,
    pub unsupported: BTreeMap<String, Seen>,
}

impl<S> Default for Findings<S> {
    fn default() -> Self {
        Findings { runs: 0, failures: BTreeMap::new(), hazards: BTreeMap::new(), unsupported: BTreeMap::new() }
    }
}

impl<S: Step> Findings<S> {
    pub fn of(number: u64, run: Run<S>, is_accepted: impl Fn(&Failure) -> bool) -> Findings<S> {
        let mut findings = Findings { runs: 1, ..Findings::default() };
        let mut causes = BTreeSet::new();
        for Sighting { entry, steps } in run.sightings {
            let seen = Seen { entry: entry.clone(), first_run: number, runs: 1 };
            match entry.event {
                Event::Error(failure) if !is_accepted(&failure) && causes.insert(Cause::of(&failure)) => {
                    let mut story = run.story.clone();
                    story.steps.truncate(steps);
                    findings.failures.insert(Cause::of(&failure), Suspect { seen, stories: vec![(number, story)] });
                }
                Event::Hazard { message, .. } => _ = findings.hazards.entry(message).or_insert(seen),
                Event::Unsupported { name, .. } => _ = findings.unsupported.entry(name).or_insert(seen),
                _ => {}
            }
        }
        findings
    }

    pub fn merge(mut self, other: Findings<S>) -> Findings<S> {
        self.runs += other.runs;
        merge(&mut self.hazards, other.hazards, Seen::add);
        merge(&mut self.unsupported, other.unsupported, Seen::add);
        merge(&mut self.failures, other.failures, |suspect, Suspect { seen, stories }| {
            suspect.seen.add(seen);
            suspect.stories.extend(stories);
            suspect.stories.sort_by_key(|(number, story)| (story.weight_of_steps(), *number));
            suspect.stories.truncate(STARTING_POINTS);
        });
        self
    }

    pub fn has_runaway(&self) -> bool {
        self.failures.values().any(|suspect| suspect.seen.is_runaway())
    }
}

impl Seen {
    fn add(&mut self, other: Seen) {
        let runs = self.runs + other.runs;
        if other.first_run < self.first_run {
            *self = other;
        }
        self.runs = runs;
    }

    /// Whether this is code that only a limit could end. Each such run takes seconds.
    pub(super) fn is_runaway(&self) -> bool {
        matches!(&self.entry.event, Event::Error(failure) if failure.kind == FailureKind::LimitExceeded)
    }
}

fn merge<K: Ord, V>(into: &mut BTreeMap<K, V>, from: BTreeMap<K, V>, add: impl Fn(&mut V, V)) {
    for (key, value) in from {
        match into.get_mut(&key) {
            Some(known) => add(known, value),
            None => _ = into.insert(key, value),
        }
    }
}

//! Performs many runs on all cores, and shrinks what fails. The result does not depend on the number of cores.

use super::findings::{Findings, Seen, Suspect};
use super::{Cause, Shrinker, Story, Subject};
use crate::Failure;
use extsim_kernel::Random;
use rayon::prelude::*;
use std::num::NonZeroU64;
use std::str::FromStr;

/// How many trials one story's shrinking may take.
pub const SHRINK_TRIALS: u32 = 600;
const RUNAWAY_SHRINK_TRIALS: u32 = 8;
/// Past this many causes, each gets a tenth of the trials.
const FULLY_SHRUNK_CAUSES: usize = 10;
const FIRST_ROUND: u64 = 4;
/// As large as a main thread's, so that a run has the same room on any thread.
const STACK_BYTES: usize = 8 << 20;

/// How to search. Start from the default and set what differs.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Search {
    pub runs: u64,
    pub seed: u64,
    pub shard: Shard,
    /// How many threads to use. With 0, one for each core.
    pub jobs: usize,
    /// A failure whose message contains one of these is ignored.
    pub accept: Vec<String>,
}

impl Default for Search {
    fn default() -> Search {
        Search { runs: 1000, seed: 0, shard: Shard::ALL, jobs: 0, accept: Vec::new() }
    }
}

/// One of several equal shares of the runs, written `2/5`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: NonZeroU64,
}

impl Shard {
    pub const ALL: Shard = Shard { index: 0, count: NonZeroU64::MIN };
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let parts = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
        match parts {
            Some((index @ 1.., count)) if index <= NonZeroU64::get(count) => Ok(Shard { index: index - 1, count }),
            _ => Err("write a shard as I/N, with I from 1 to N, such as 2/5"),
        }
    }
}

/// Hears how a search is going, and may end it.
pub trait Watcher: Sync {
    fn run_ended(&self, _has_failed: bool) {}

    fn shrinking(&self, _causes: usize) {}

    /// Once true, no further run starts. What has been found is still shrunk.
    fn is_interrupted(&self) -> bool {
        false
    }
}

/// Watches nothing.
impl Watcher for () {}

/// One cause of failure.
#[non_exhaustive]
pub struct Bug<S> {
    pub seen: Seen,
    pub cause: Cause,
    /// The shortest story that was found.
    pub story: Story<S>,
}

#[non_exhaustive]
pub struct Results<S> {
    /// How many runs were performed. Fewer than planned after an interruption, or if code ran past a limit.
    pub runs: u64,
    /// In the order in which they were first seen, as are the others.
    pub bugs: Vec<Bug<S>>,
    pub hazards: Vec<Seen>,
    pub unsupported: Vec<Seen>,
}

impl Search {
    /// How many of the runs fall to this shard.
    pub fn planned_runs(&self) -> u64 {
        self.runs.saturating_sub(self.shard.index).div_ceil(self.shard.count.get())
    }

    /// The seed of the run with this number.
    pub fn seed_of(&self, number: u64) -> u32 {
        Random::new(self.seed, &format!("run {number}")).up_to(u32::MAX.into()) as u32
    }

    /// Fails only if the threads cannot be started.
    pub fn run<T: Subject>(&self, subject: &T, watcher: &impl Watcher) -> std::io::Result<Results<T::Step>> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs).stack_size(STACK_BYTES).build();
        Ok(pool.map_err(std::io::Error::other)?.install(|| {
            let Findings { runs, failures, hazards, unsupported } = self.explore(subject, watcher);
            watcher.shrinking(failures.len());
            let mut suspects: Vec<_> = failures.into_iter().collect();
            suspects.sort_by_key(|(_, suspect)| (suspect.seen.first_run, suspect.seen.entry.time));
            let bugs = suspects
                .into_par_iter()
                .enumerate()
                .map(|(rank, (cause, suspect))| shrink(subject, cause, suspect, rank));
            Results {
                runs,
                bugs: bugs.collect(),
                hazards: in_order(hazards.into_values()),
                unsupported: in_order(unsupported.into_values()),
            }
        }))
    }

    /// Works in rounds of growing size, so that it can give up on endless code at a point that threads cannot shift.
    fn explore<T: Subject>(&self, subject: &T, watcher: &impl Watcher) -> Findings<T::Step> {
        let is_accepted = |failure: &Failure| self.accept.iter().any(|text| failure.message.contains(text));
        let one = |position: u64| {
            let number = position * self.shard.count.get() + self.shard.index;
            let findings = Findings::of(number, subject.explore(self.seed_of(number)), is_accepted);
            watcher.run_ended(!findings.failures.is_empty());
            findings
        };
        let (mut findings, mut start) = (Findings::default(), 0);
        while start < self.planned_runs() && !watcher.is_interrupted() && !findings.has_runaway() {
            let end = start.saturating_mul(4).max(FIRST_ROUND).min(self.planned_runs());
            let round = (start..end).into_par_iter().take_any_while(|_| !watcher.is_interrupted()).map(one);
            findings = findings.merge(round.reduce(Findings::default, Findings::merge));
            start = end;
        }
        findings
    }
}

fn in_order(seen: impl Iterator<Item = Seen>) -> Vec<Seen> {
    let mut seen: Vec<_> = seen.collect();
    seen.sort_by_key(|it| it.first_run);
    seen
}

fn shrink<T: Subject>(
    subject: &T,
    cause: Cause,
    Suspect { seen, stories }: Suspect<T::Step>,
    rank: usize,
) -> Bug<T::Step> {
    let (starts, budget) = match rank {
        _ if seen.is_runaway() => (1, RUNAWAY_SHRINK_TRIALS),
        FULLY_SHRUNK_CAUSES.. => (1, SHRINK_TRIALS / 10),
        _ => (stories.len(), SHRINK_TRIALS),
    };
    let fails = |trial| {
        let mut run = subject.perform(trial);
        run.story.steps.truncate(run.sightings.iter().find(|it| cause.is_behind(&it.entry.event))?.steps);
        Some(run.story)
    };
    let shrunk = stories.into_par_iter().take(starts).map(|(_, story)| Shrinker::new(story, budget).finish(fails));
    let shortest =
        shrunk.collect::<Vec<_>>().into_iter().min_by_key(|story| story.weight_of_steps() + 2 * story.departures.len());
    Bug { story: shortest.expect("a cause has a story"), seen, cause }
}

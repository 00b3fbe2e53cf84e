use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What is being decided. Every answer is a number, and 0 is always the calm one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Decision {
    /// How readily a task gives way: of the tasks at the heads of their lanes, the lowest rank runs first.
    Rank,
    /// How long a hop takes, in milliseconds.
    Latency,
    /// Whether an operation fails.
    Fault,
    /// Whether a test's next input comes before this one's effects have arrived.
    Haste,
    /// Whether the user takes a break before a test's next action, in which the worker stops.
    Pause,
}

/// One open decision, as a [`Strategy`] sees it.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    pub decision: Decision,
    pub lane: &'a str,
    pub operation: &'a str,
    /// The largest legal answer.
    pub max: u64,
}

/// A way to depart from the calm schedule.
pub trait Strategy {
    fn answer(&mut self, question: &Question) -> u64;
}

/// Names a decision by what it is about and not by its position, so that it survives edits to the rest of the run.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Key {
    pub decision: Decision,
    pub lane: String,
    pub operation: String,
    /// How many times this was decided before, for the same lane and operation.
    pub occurrence: u32,
}

/// An answer that was not the calm one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Departure {
    #[serde(flatten)]
    pub key: Key,
    pub answer: u64,
}

enum Source {
    Calm,
    Seeded(Box<dyn Strategy>),
    Replayed(BTreeMap<Key, u64>),
}

/// The one source of every open decision in a run.
pub struct Choices {
    source: Source,
    occurrences: BTreeMap<(Decision, String, String), u32>,
    departures: Vec<Departure>,
}

impl Choices {
    /// Always the plain answer: tasks run in the order they were posted, and hops take no time.
    pub fn calm() -> Choices {
        Choices::new(Source::Calm)
    }

    pub fn seeded(strategy: impl Strategy + 'static) -> Choices {
        Choices::new(Source::Seeded(Box::new(strategy)))
    }

    /// Repeats the given departures. Any other decision is calm.
    pub fn replayed(departures: impl IntoIterator<Item = Departure>) -> Choices {
        Choices::new(Source::Replayed(departures.into_iter().map(|it| (it.key, it.answer)).collect()))
    }

    fn new(source: Source) -> Choices {
        Choices { source, occurrences: BTreeMap::new(), departures: Vec::new() }
    }

    pub fn choose(&mut self, question: Question) -> u64 {
        if question.max == 0 || matches!(self.source, Source::Calm) {
            return 0;
        }
        let key = self.next_key(&question);
        let answer = match &mut self.source {
            Source::Calm => 0,
            Source::Seeded(strategy) => strategy.answer(&question),
            Source::Replayed(answers) => answers.get(&key).copied().unwrap_or(0),
        };
        let answer = answer.min(question.max);
        if answer != 0 {
            self.departures.push(Departure { key, answer });
        }
        answer
    }

    /// The answers so far that were not calm, in the order they were given.
    pub fn departures(&self) -> &[Departure] {
        &self.departures
    }

    fn next_key(&mut self, &Question { decision, lane, operation, .. }: &Question) -> Key {
        let count = self.occurrences.entry((decision, lane.into(), operation.into())).or_default();
        *count += 1;
        Key { decision, lane: lane.into(), operation: operation.into(), occurrence: *count - 1 }
    }
}

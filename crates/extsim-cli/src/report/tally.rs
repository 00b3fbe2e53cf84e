//! Counts what decides a run's outcome.

use crate::status::Status;
use extsim::{Event, Location};
use indexmap::IndexMap;

/// What the tally made of one event.
#[derive(Clone, Copy, Default)]
pub struct Verdict {
    pub accepted: bool,
    /// The same thing happened before, in the same place.
    pub repeated: bool,
}

/// Occurrences by their text and place, in order of first appearance.
#[derive(Default)]
pub struct Folded(IndexMap<(String, Option<Place>), Fold>);

type Place = (String, u32, u32);

pub struct Fold {
    pub count: u64,
    pub location: Option<Location>,
}

impl Folded {
    /// Returns whether the text was seen before at this place.
    fn add(&mut self, text: &str, place: Option<&Location>, location: Option<&Location>) -> bool {
        let key = (text.to_owned(), place.map(|at| (at.url.clone(), at.line, at.column)));
        let fold = self.0.entry(key).or_insert_with(|| Fold { count: 0, location: location.cloned() });
        fold.count += 1;
        fold.count > 1
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Fold)> {
        self.0.iter().map(|((text, _), fold)| (text.as_str(), fold))
    }

    pub fn total(&self) -> u64 {
        self.0.values().map(|fold| fold.count).sum()
    }
}

#[derive(Default)]
pub struct Tally {
    pub errors: Folded,
    pub accepted: Folded,
    /// Folded by name alone, with the first place of use.
    pub unsupported: Folded,
    pub warnings: u64,
    pub page_errors: Folded,
    /// A replay whose story no longer fits has checked nothing, and must not pass.
    pub has_diverged: bool,
    accept: Vec<String>,
}

impl Tally {
    pub fn new(accept: &[String]) -> Tally {
        Tally { accept: accept.to_vec(), ..Tally::default() }
    }

    pub fn add(&mut self, event: &Event) -> Verdict {
        let mut verdict = Verdict::default();
        match event {
            Event::Error(failure) | Event::PageError(failure) => {
                let list = if matches!(event, Event::PageError(_)) {
                    &mut self.page_errors
                } else if self.accept.iter().any(|text| failure.message.contains(text)) {
                    verdict.accepted = true;
                    &mut self.accepted
                } else {
                    &mut self.errors
                };
                verdict.repeated = list.add(&failure.message, failure.location.as_ref(), failure.location.as_ref());
            }
            Event::Unsupported { name, location } => {
                verdict.repeated = self.unsupported.add(name, None, location.as_ref());
            }
            Event::Warning { .. } | Event::Hazard { .. } => self.warnings += 1,
            _ => {}
        }
        verdict
    }

    /// The entries of `accept` that no error matched.
    pub fn unused_accepts(&self) -> impl Iterator<Item = &String> {
        self.accept.iter().filter(|text| !self.accepted.iter().any(|(message, _)| message.contains(*text)))
    }

    pub fn status(&self) -> Status {
        match (self.errors.total(), self.unsupported.total()) {
            (0, _) if self.has_diverged => Status::BadInput,
            (0, 0) => Status::Clean,
            (0, _) => Status::Unsupported,
            _ => Status::Failed,
        }
    }
}

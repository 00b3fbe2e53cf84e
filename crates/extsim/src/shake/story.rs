//! A run as data, and what a search needs of the thing that it shakes.

use crate::{Choices, Departure, Entry, Failure, Time};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// All that decides a run: what is done, and how the schedule departs from the calm one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Story<S> {
    /// Seeds the random numbers of the code under test.
    pub seed: u32,
    pub steps: Vec<S>,
    pub departures: Vec<Departure>,
}

/// One thing that is done to the code under test.
pub trait Step: Clone + PartialEq + Send + Sync + Serialize + DeserializeOwned + 'static {
    /// Plainer steps that might do in its place, plainest first. None of them may lead back to this one.
    fn simpler(&self) -> Vec<Self> {
        Vec::new()
    }

    /// How much it adds to a story, where an ordinary step or a departure adds 2.
    fn weight(&self) -> usize {
        2
    }

    /// One step that does about what this one and the next do.
    fn joined_with(&self, _next: &Self) -> Option<Self> {
        None
    }
}

/// For a run whose steps are code, so that only its schedule varies.
impl Step for () {}

/// Steps to perform, and the choices to perform them under.
pub struct Trial<S> {
    pub seed: u32,
    pub steps: Vec<S>,
    pub choices: Choices,
}

/// What came of a run.
pub struct Run<S> {
    /// Performing this repeats the run. It has only the steps and departures that applied.
    pub story: Story<S>,
    pub sightings: Vec<Sighting>,
}

/// A failure, a hazard or an unsupported use. Other entries may be left out.
pub struct Sighting {
    pub entry: Entry,
    /// How many steps had begun.
    pub steps: usize,
}

/// A story performed once more, for people to read.
pub struct Retelling {
    /// The numbered lines, without their numbers.
    pub lines: Vec<String>,
    /// The verbose timeline, with each line as an [`Event::Step`](crate::Event::Step).
    pub entries: Vec<Entry>,
    pub end: Time,
    /// The step that no longer applies, and why. The run ended there.
    pub divergence: Option<String>,
    /// Gives the text behind a location's URL.
    pub sources: SourceTexts,
}

pub type SourceTexts = Box<dyn Fn(&str) -> Option<Arc<str>>>;

/// An extension or a plugin, with the world around it.
pub trait Subject: Sync {
    type Step: Step;

    /// Makes up a run and performs it. The same seed gives the same run.
    fn explore(&self, seed: u32) -> Run<Self::Step>;

    /// Performs the steps as far as they apply.
    fn perform(&self, trial: Trial<Self::Step>) -> Run<Self::Step>;

    /// Performs a story as far as it applies.
    fn retell(&self, story: &Story<Self::Step>) -> Retelling;

    /// One line of advice, if this is a known kind of failure.
    fn hint(&self, _story: &Story<Self::Step>, _retelling: &Retelling, _failure: &Failure) -> Option<&'static str> {
        None
    }
}

impl<S: Step> Story<S> {
    pub(super) fn weight_of_steps(&self) -> usize {
        self.steps.iter().map(S::weight).sum()
    }

    /// The trial that repeats this story exactly.
    pub fn trial(&self) -> Trial<S> {
        Trial { seed: self.seed, steps: self.steps.clone(), choices: Choices::replayed(self.departures.clone()) }
    }
}

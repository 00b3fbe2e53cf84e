//! Varies the schedule under a test that is code, and shrinks the first schedule that fails it.

use super::cause::gist;
use super::{Kinds, SHRINK_TRIALS, Search, Shrinker, Shrinking, Story, Trial, Turbulence};
use crate::{Choices, Departure};

/// Hands out trials and hears what came of each, so that the test may be asynchronous, as it is in Node.
///
/// ```
/// use extsim::driver::Driver;
/// use extsim::shake::{Kinds, ScenarioSearch};
/// use extsim::{Extension, Options, UserAction};
///
/// let manifest = r#"{
///     "manifest_version": 3, "name": "Counter", "version": "1.0",
///     "action": {}, "background": { "service_worker": "worker.js" }
/// }"#;
/// let worker = "let clicks = 0; chrome.action.onClicked.addListener(() => chrome.action.setBadgeText({ text: `${++clicks}` }))";
/// let extension = Extension::from_files([("manifest.json", manifest), ("worker.js", worker)])?;
///
/// let mut search = ScenarioSearch::new(100, 0, Kinds::default());
/// while let Some(trial) = search.next_trial() {
///     let mut options = Options::default();
///     (options.seed, options.choices) = (trial.seed.into(), trial.choices);
///     let mut driver = Driver::launch(extension.clone(), options)?;
///     driver.act(UserAction::ClickAction)?;
///     driver.act(UserAction::ClickAction)?;
///     driver.catch_up();
///     let is_right = driver.simulation().action(None)?.badge_text == "2";
///     search.record(driver.simulation().departures(), (!is_right).then_some("a click was forgotten"));
/// }
/// assert_eq!(search.shortest().map(|story| story.departures.len()), Some(1));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ScenarioSearch {
    search: Search,
    kinds: Kinds,
    runs: u64,
    /// Of the last trial.
    seed: u32,
    phase: Phase,
}

enum Phase {
    Exploring,
    Shrinking { shrinker: Shrinker<()>, gist: String, failed: Option<Story<()>> },
    Found(Story<()>),
}

impl ScenarioSearch {
    pub fn new(runs: u64, seed: u64, kinds: Kinds) -> ScenarioSearch {
        ScenarioSearch {
            search: Search { runs, seed, ..Search::default() },
            kinds,
            runs: 0,
            seed: 0,
            phase: Phase::Exploring,
        }
    }

    /// `None` once the search is over. The first trial is calm.
    pub fn next_trial(&mut self) -> Option<Trial<()>> {
        match &mut self.phase {
            Phase::Exploring if self.runs < self.search.runs => {
                (self.seed, self.runs) = (self.search.seed_of(self.runs), self.runs + 1);
                let turbulence = || Choices::seeded(Turbulence::new(self.seed, &self.kinds));
                let choices = if self.runs == 1 { Choices::calm() } else { turbulence() };
                Some(Trial { seed: self.seed, steps: Vec::new(), choices })
            }
            Phase::Shrinking { shrinker, failed, .. } => match shrinker.resume(failed.take()) {
                Shrinking::Try(trial) => Some(trial),
                Shrinking::Done(story) => {
                    self.phase = Phase::Found(story);
                    None
                }
            },
            _ => None,
        }
    }

    /// Says how the last trial went, with the message of its failure if it had one.
    pub fn record(&mut self, departures: Vec<Departure>, failure: Option<&str>) {
        let Some(message) = failure else { return };
        let story = Story { seed: self.seed, steps: Vec::new(), departures };
        match &mut self.phase {
            Phase::Exploring => {
                let shrinker = Shrinker::new(story, SHRINK_TRIALS);
                self.phase = Phase::Shrinking { shrinker, gist: gist(message), failed: None };
            }
            Phase::Shrinking { gist: wanted, failed, .. } if *wanted == gist(message) => *failed = Some(story),
            _ => {}
        }
    }

    /// How many schedules were tried, without those for shrinking.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// Once the search is over, the shortest story that fails.
    pub fn shortest(&self) -> Option<&Story<()>> {
        if let Phase::Found(story) = &self.phase { Some(story) } else { None }
    }
}

//! Shaking a browser extension.

mod explorer;
mod hints;
mod inputs;
mod narration;
mod performance;
mod step;

pub use step::{PageName, TabName, TabVerb, UserStep};

use super::{Kinds, Retelling, Run, Story, Subject, Trial, Turbulence};
use crate::{Choices, Extension, Failure, Options, Url};
use explorer::Explorer;
use performance::Performance;
use std::sync::Arc;

/// An extension in a browser, used by a made-up user.
pub struct ExtensionSubject {
    extension: Arc<Extension>,
    options: Box<dyn Fn() -> Options + Send + Sync>,
    kinds: Kinds,
    urls: Vec<Url>,
}

impl ExtensionSubject {
    /// `options` sets up each run. Its seed and its choices are replaced.
    pub fn new(extension: Arc<Extension>, options: impl Fn() -> Options + Send + Sync + 'static) -> ExtensionSubject {
        let urls = inputs::urls(extension.manifest(), options().network.site_urls());
        ExtensionSubject { extension, options: Box::new(options), kinds: Kinds::default(), urls }
    }

    pub fn with_kinds(self, kinds: Kinds) -> ExtensionSubject {
        ExtensionSubject { kinds, ..self }
    }

    /// Adds pages for the user to visit, to those of the sites and the match patterns.
    pub fn with_urls(mut self, urls: impl IntoIterator<Item = Url>) -> ExtensionSubject {
        self.urls.extend(urls);
        self
    }

    fn start(&self, seed: u32, choices: Choices, verbose: bool) -> Performance {
        let options = Options { seed: seed.into(), choices, verbose, ..(self.options)() };
        Performance::start(self.extension.clone(), seed, options)
    }
}

impl Subject for ExtensionSubject {
    type Step = UserStep;

    fn explore(&self, seed: u32) -> Run<UserStep> {
        let mut performance = self.start(seed, Choices::seeded(Turbulence::new(seed, &self.kinds)), false);
        Explorer::new(seed, &self.kinds, &self.urls).direct(&mut performance);
        performance.into_run()
    }

    fn perform(&self, Trial { seed, steps, choices }: Trial<UserStep>) -> Run<UserStep> {
        let mut performance = self.start(seed, choices, false);
        let _ = steps.into_iter().try_for_each(|step| performance.take(step));
        performance.into_run()
    }

    fn retell(&self, story: &Story<UserStep>) -> Retelling {
        let mut performance = self.start(story.seed, story.trial().choices, true);
        let attempt = |step: &UserStep| performance.take(step.clone()).map_err(|why| format!("cannot {step}: {why}"));
        let divergence = story.steps.iter().try_for_each(attempt).err();
        narration::retell(performance, divergence)
    }

    fn hint(&self, story: &Story<UserStep>, retelling: &Retelling, failure: &Failure) -> Option<&'static str> {
        hints::hint(story, &retelling.entries, failure)
    }
}

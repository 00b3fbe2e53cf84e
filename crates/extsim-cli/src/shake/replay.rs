//! `extsim replay`.

use super::replay_file::ReplayFile;
use super::{Job, ReplayArgs, load};
use crate::report::Report;
use crate::settings::Settings;
use crate::status::Status;
use crate::terminal::{GREEN, RED, YELLOW, paint, plain};
use anyhow::{Context, Result};
use extsim::shake::{Cause, Kinds, Subject};
use extsim::{Entry, Event, Time};
use serde_json::{Value, json};

pub fn replay(mut args: ReplayArgs) -> Result<Status> {
    // The current folder is about to change.
    args.html = args.html.map(std::path::absolute).transpose()?;
    let file = ReplayFile::read(&args.file)?;
    let mut simulation = file.setting.restore(&args.file, args.on.as_deref())?;
    simulation.json = Some(args.json);
    load(simulation, Kinds::default(), Replay { args, file })
}

struct Replay {
    args: ReplayArgs,
    file: ReplayFile<Value>,
}

impl Job for Replay {
    const IS_SEARCH: bool = false;

    fn run<T: Subject>(self, subject: T, title: String, mut settings: Settings) -> Result<Status> {
        let story = self.file.story().with_context(|| format!("{} is damaged", self.args.file.display()))?;
        let retelling = subject.retell(&story);
        let is_the_failure =
            |it: &Entry| matches!(&it.event, Event::Error(now) if Cause::persists(&self.file.failure, now));
        let is_reproduced = retelling.entries.iter().any(is_the_failure);

        (settings.seed, settings.shuffle, settings.length) = (story.seed.into(), false, retelling.end - Time::ZERO);
        (settings.verbose, settings.html) = (self.args.verbose, self.args.html);
        let mut report = Report::new(&settings);
        report.shows_lifecycle = true;
        report.start(&title, &settings, retelling.sources);
        retelling.entries.iter().for_each(|entry| report.add(entry));

        let failure = self.file.failure.message.lines().next().unwrap_or_default();
        let (outcome, style, message) = match &retelling.divergence {
            _ if is_reproduced => ("reproduced", RED, "The failure is reproduced".into()),
            Some(why) => (
                "diverged",
                YELLOW,
                format!("The run diverged after {}: {why}", crate::report::count(retelling.lines.len() as u64, "step")),
            ),
            None => ("gone", GREEN, format!("The failure is gone. It was: {failure}")),
        };
        let object = json!({ "type": "replay", "outcome": outcome, "message": message, "time": retelling.end, "context": "browser" });
        report.conclude(&paint(style, plain(&message)), &object);
        report.set_diverged(outcome == "diverged");
        report.finish(retelling.end)
    }
}

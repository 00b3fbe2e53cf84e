//! `extsim shake` and `extsim replay`.

mod args;
mod junit;
mod progress;
mod replay;
mod replay_file;
mod report;

pub use args::{ReplayArgs, ShakeArgs};
pub use replay::replay;
pub use replay_file::Setting;

use crate::args::{RunArgs, SimulationArgs};
use crate::plugin::{self, PluginSubject};
use crate::report::Places;
use crate::settings::Settings;
use crate::status::Status;
use anyhow::{Context, Result};
use extsim::shake::{Bug, ExtensionSubject, Kinds, Search, Subject};
use extsim::write_atomically;
use extsim::{Event, Extension};
use progress::Progress;
use replay_file::ReplayFile;
use report::{Finding, Outcome};

/// What is to be done with an extension or a plugin, whichever PATH names.
trait Job {
    /// Whether it makes up stories, and does not just follow one.
    const IS_SEARCH: bool;

    fn run<T: Subject>(self, subject: T, title: String, settings: Settings) -> Result<Status>;
}

fn load<J: Job>(args: SimulationArgs, kinds: Kinds, job: J) -> Result<Status> {
    if plugin::is_plugin(&args.path) {
        let (program, plan, settings) = plugin::open(args, RunArgs::default())?;
        let subject = PluginSubject::new(program, plan, kinds)?;
        if J::IS_SEARCH {
            subject.note_missing_backends();
        }
        let title = subject.title.clone().unwrap_or_else(|| settings.path.display().to_string());
        return job.run(subject, title, settings);
    }
    args.plugin.refuse_any()?;
    let settings = Settings::resolve(args, RunArgs::default())?;
    let extension = Extension::load(&settings.path)?;
    let title = format!("{} {}", extension.manifest().name, extension.manifest().version);
    let for_runs = settings.clone();
    let subject = ExtensionSubject::new(extension, move || for_runs.options());
    job.run(subject.with_kinds(kinds).with_urls(settings.open.clone()), title, settings)
}

pub fn shake(simulation: SimulationArgs, args: ShakeArgs, setting: Setting) -> Result<Status> {
    load(simulation, args.kinds(), Shake { args, setting })
}

struct Shake {
    args: ShakeArgs,
    setting: Setting,
}

impl Job for Shake {
    const IS_SEARCH: bool = true;

    fn run<T: Subject>(self, subject: T, title: String, settings: Settings) -> Result<Status> {
        let mut search = Search::default();
        (search.runs, search.seed, search.accept) = (self.args.runs, settings.seed, settings.accept.clone());
        search.jobs = self.args.jobs.unwrap_or_default().into();
        search.shard = self.args.shard.unwrap_or(search.shard);

        let progress = Progress::start(search.planned_runs())?;
        let results = search.run(&subject, &progress).context("cannot start the threads")?;
        let is_interrupted = progress.finish();

        let mut saved = Ok(());
        let findings = results.bugs.into_iter().map(|bug| self.describe(&subject, bug, &settings, &mut saved));
        let outcome = Outcome {
            findings: findings.collect(),
            runs: results.runs,
            planned_runs: search.planned_runs(),
            hazards: results.hazards,
            unsupported: results.unsupported,
            is_interrupted,
        };
        outcome.print(&title, &settings).context("cannot write the output")?;
        if let Some(file) = &self.args.junit {
            write_atomically(file, &junit::report(&title, &outcome)?)
                .with_context(|| format!("cannot write {}", file.display()))?;
        }
        saved.map(|()| outcome.status())
    }
}

impl Shake {
    /// A file that cannot be saved must not cost the user the report, so that error waits in `saved`.
    fn describe<T: Subject>(
        &self,
        subject: &T,
        bug: Bug<T::Step>,
        settings: &Settings,
        saved: &mut Result<()>,
    ) -> Finding {
        let retelling = subject.retell(&bug.story);
        let entry = retelling.entries.iter().find(|entry| bug.cause.is_behind(&entry.event));
        let entry = entry.unwrap_or(&bug.seen.entry).clone();
        let Event::Error(failure) = entry.event.clone() else { unreachable!("a bug is seen as an error") };
        let hint = subject.hint(&bug.story, &retelling, &failure);
        let file = ReplayFile::new(self.setting.clone(), failure.clone(), retelling.lines.clone(), bug.story);
        let replay = file.save_in(&self.args.out).map_err(|error| *saved = Err(error)).ok();
        let mut places = Places::new(&settings.path);
        places.sources = Some(retelling.sources);
        Finding { entry, failure, runs: bug.seen.runs, story: retelling.lines, hint, replay, places }
    }
}

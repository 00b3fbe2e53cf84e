//! The file that `shake` saves for a failure. Every later release must open it.

use crate::args::SimulationArgs;
use crate::config::read_text;
use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::parser::ValueSource;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use extsim::Failure;
use extsim::shake::{Cause, Step, Story};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::path::{Path, PathBuf, absolute};

const FORMAT: &str = "extsim-replay";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 16 << 20;
/// The options that do not affect how a story is performed.
const NOT_STORED: [&str; 3] = ["json", "seed", "open"];

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ReplayFile<S> {
    format: String,
    version: u64,
    pub failure: Failure,
    /// For people who read the file.
    told: Vec<String>,
    #[serde(flatten)]
    pub setting: Setting,
    pub story: Story<S>,
}

/// What was shaken. It is kept as command-line arguments, since those keep their meaning in every release.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    path: PathBuf,
    options: Vec<String>,
    /// Where the command ran, from the file's own folder. This finds a project that has moved with its replay files.
    directory: PathBuf,
    /// The same in full. This finds the project of a file that has moved alone.
    absolute_directory: PathBuf,
}

fn command() -> Command {
    SimulationArgs::augment_args(Command::new("extsim").no_binary_name(true))
}

impl Setting {
    pub fn of(simulation: &SimulationArgs, matches: &ArgMatches, out: &Path) -> Result<Setting> {
        let mut options = Vec::new();
        for arg in command().get_arguments() {
            let id = arg.get_id().as_str();
            let is_stored = !NOT_STORED.contains(&id) && matches.value_source(id) == Some(ValueSource::CommandLine);
            if let Some(name) = arg.get_long().filter(|_| is_stored) {
                options
                    .extend(matches.get_raw(id).into_iter().flatten().map(|it| format!("--{name}={}", it.display())));
            }
        }
        let here = std::env::current_dir().context("cannot tell the current folder")?;
        let directory = pathdiff::diff_paths(&here, absolute(out)?).unwrap_or_else(|| here.clone());
        Ok(Setting { path: simulation.path.clone(), options, directory, absolute_directory: here })
    }

    /// Goes to where the command ran, and gives its arguments. `build` takes the place of PATH.
    pub fn restore(&self, file: &Path, build: Option<&Path>) -> Result<SimulationArgs> {
        let path = build.map(absolute).transpose()?.unwrap_or_else(|| self.path.clone());
        let beside = absolute(file)?.with_file_name(&self.directory);
        let directories = [beside, self.absolute_directory.clone(), PathBuf::from(".")];
        let has_project = |directory: &&PathBuf| self.path.is_relative() && directory.join(&self.path).exists();
        let existing = || directories[1..].iter().find(|directory| directory.is_dir());
        if let Some(directory) = directories.iter().find(has_project).or_else(existing) {
            std::env::set_current_dir(directory).with_context(|| format!("cannot enter {}", directory.display()))?;
        }
        ensure!(path.exists(), "{} is not there: say where it is with --on PATH", path.display());
        let words = self.options.iter().map(Into::into).chain(["--".into(), path.into_os_string()]);
        let args = command().try_get_matches_from(words).and_then(|it| SimulationArgs::from_arg_matches(&it));
        args.map_err(|error| anyhow!("{} is damaged: its options are wrong ({})", file.display(), error.kind()))
    }
}

impl<S: Step> ReplayFile<S> {
    pub fn new(setting: Setting, failure: Failure, told: Vec<String>, story: Story<S>) -> ReplayFile<S> {
        let failure = Failure { stack: None, ..failure };
        ReplayFile { format: FORMAT.into(), version: VERSION, failure, told, setting, story }
    }

    /// The same failure of the same extension always gets the same name.
    pub fn save_in(&self, folder: &Path) -> Result<PathBuf> {
        let name = Cause::name(&self.failure, &self.setting.path.to_string_lossy());
        let path = folder.join(name + ".json");
        let text = serde_json::to_string_pretty(self)? + "\n";
        extsim::write_atomically(&path, &text).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(path)
    }
}

impl ReplayFile<Value> {
    /// Leaves the steps unread, since their form depends on what was shaken.
    pub fn read(file: &Path) -> Result<ReplayFile<Value>> {
        let name = file.display();
        let size = file.metadata().with_context(|| format!("cannot read {name}"))?.len();
        ensure!(size <= MAX_BYTES, "{name} is larger than {} MiB, so it is not a replay file", MAX_BYTES >> 20);
        let json: Value = serde_json::from_str(&read_text(file)?)
            .with_context(|| format!("{name} is damaged, or not a replay file"))?;
        ensure!(json["format"] == FORMAT, "{name} is not a replay file: `extsim shake` saves those");
        match json["version"].as_u64() {
            Some(VERSION) => serde_json::from_value(json).with_context(|| format!("{name} is damaged")),
            Some(newer @ VERSION..) => {
                bail!("{name} has version {newer}, and this extsim reads up to version {VERSION}: use a newer extsim")
            }
            _ => bail!("{name} is damaged: it has no valid version"),
        }
    }

    pub fn story<S: Step>(&self) -> Result<Story<S>> {
        let Story { seed, steps, departures } = &self.story;
        let read =
            |(index, step)| S::deserialize(step).with_context(|| format!("step {} cannot be read", index + 1usize));
        Ok(Story {
            seed: *seed,
            steps: steps.iter().enumerate().map(read).collect::<Result<_>>()?,
            departures: departures.clone(),
        })
    }
}

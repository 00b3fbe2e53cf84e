//! A plugin on the command line: its options, and `extsim run plugin.mjs`.

mod inputs;
mod shake;

pub use shake::PluginSubject;

use crate::args::{RunArgs, SimulationArgs};
use crate::report::Report;
use crate::settings::Settings;
use crate::status::Status;
use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;
use extsim_isolate::{JOB_LIMITS, PERMISSIONS, Plan, Program};
use serde_json::Value;
use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// The longest that one timer waits.
const MAX_LINGER_MS: u64 = i32::MAX as u64;

#[derive(Args, Default)]
#[command(next_help_heading = "Options for a plugin")]
pub struct PluginArgs {
    /// Grant a permission (repeatable)
    #[arg(long = "grant", value_name = "NAME", value_parser = PossibleValuesParser::new(PERMISSIONS))]
    grants: Vec<String>,

    /// Mount a copy of this folder as the workspace; nothing on disk changes
    #[arg(long, value_name = "DIR")]
    workspace: Option<PathBuf>,

    /// Mount a backend that answers with this file's JSON (repeatable)
    #[arg(long = "backend", value_name = "NAME=FILE.json", value_parser = backend)]
    backends: Vec<(String, PathBuf)>,

    /// Run a command, with this input, and print its result (repeatable)
    #[arg(long = "command", value_name = "ID[=JSON]", value_parser = command)]
    commands: Vec<(String, Option<Value>)>,

    /// Open this file as the document, and print its diagnostics
    #[arg(long, value_name = "FILE")]
    document: Option<PathBuf>,
}

fn backend(text: &str) -> Result<(String, PathBuf), &'static str> {
    let parts = text.split_once('=').filter(|(name, file)| !name.is_empty() && !file.is_empty());
    parts.map(|(name, file)| (name.into(), file.into())).ok_or("give a name and a file, such as rates=rates.json")
}

fn command(text: &str) -> Result<(String, Option<Value>), String> {
    let Some((id, input)) = text.split_once('=') else { return Ok((text.into(), None)) };
    let input = serde_json::from_str(input).map_err(|error| format!("the input is not JSON: {error}"))?;
    Ok((id.into(), Some(input)))
}

/// Whether PATH names a script. Those that cannot be loaded count too, so that the error says why.
pub fn is_plugin(path: &Path) -> bool {
    let is_script = |extension| ["mjs", "js", "cjs", "ts", "mts", "cts", "tsx"].iter().any(|known| extension == *known);
    !path.is_dir() && path.extension().is_some_and(is_script)
}

fn refuse(options: &[(&str, bool)], reason: &str) -> Result<()> {
    match options.iter().find(|(_, given)| *given) {
        Some((name, _)) => bail!("{name} is {reason}"),
        None => Ok(()),
    }
}

impl PluginArgs {
    /// For when PATH is an extension.
    pub fn refuse_any(&self) -> Result<()> {
        let options = [
            ("--grant", !self.grants.is_empty()),
            ("--workspace", self.workspace.is_some()),
            ("--backend", !self.backends.is_empty()),
            ("--command", !self.commands.is_empty()),
            ("--document", self.document.is_some()),
        ];
        refuse(&options, "for a plugin's .mjs file, and not for an extension")
    }

    fn plan(mut self) -> Result<Plan> {
        ensure!(self.commands.len() <= JOB_LIMITS.retained, "a run takes at most {} commands", JOB_LIMITS.retained);
        let mut plan = Plan::default();
        self.grants.sort();
        self.grants.dedup();
        (plan.grants, plan.commands) = (self.grants, self.commands);
        plan.files = self.workspace.as_deref().map(inputs::workspace).transpose().context("--workspace")?;
        plan.document = self.document.as_deref().map(inputs::document).transpose().context("--document")?;
        for (name, file) in self.backends {
            let answer = inputs::json(&file).with_context(|| format!("--backend {name}"))?;
            ensure!(plan.backends.insert(name.clone(), answer).is_none(), "--backend gives {name} twice");
        }
        Ok(plan)
    }
}

/// Reads the plugin, and all that its options name.
pub fn open(mut args: SimulationArgs, run: RunArgs) -> Result<(Program, Plan, Settings)> {
    let options = [
        ("--site", !args.sites.is_empty()),
        ("--open", !args.open.is_empty()),
        ("--shuffle", run.shuffle.is_some()),
        ("--coverage", run.coverage.is_some()),
    ];
    refuse(&options, "for an extension, and not for a plugin")?;
    let program = Program::open(&args.path)?;
    let mut plan = std::mem::take(&mut args.plugin).plan()?;
    let linger = run.length.map(|length| length.0).unwrap_or_default();
    ensure!(linger.as_millis() <= MAX_LINGER_MS.into(), "--for is at most 24d for a plugin");
    let mut settings = Settings::resolve(args, run)?;
    (settings.length, settings.shuffle) = (linger, false);
    (plan.seed, plan.verbose, plan.linger_ms) = (settings.seed, settings.needs_details(), linger.as_millis() as u64);
    Ok((program, plan, settings))
}

pub fn run(args: SimulationArgs, run: RunArgs) -> Result<Status> {
    let (program, plan, settings) = open(args, run)?;
    let report = Rc::new(RefCell::new(Report::new(&settings)));
    // A plugin that fails to load has no name, and goes by its path.
    let title = Rc::new(RefCell::new(Some(settings.path.display().to_string())));
    let start = Rc::new({
        let (report, program) = (report.clone(), program.clone());
        move |name: Option<String>| {
            let Some(path) = title.take() else { return };
            let program = program.clone();
            report.borrow_mut().start(&name.unwrap_or(path), &settings, Box::new(move |url| program.text(url)));
        }
    });
    let (loaded, sink) = (start.clone(), report.clone());
    let sink = move |entry| {
        start(None);
        sink.borrow_mut().add(&entry);
    };
    let end = plan.run(&program, move |name| loaded(Some(name)), sink)?;
    report.borrow_mut().finish(end)
}

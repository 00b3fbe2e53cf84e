//! The command line.

use crate::check::CheckArgs;
use crate::plugin::PluginArgs;
use crate::shake::{ReplayArgs, ShakeArgs};
use crate::urls::{Origin, PageUrl};
use clap::{Args, Parser};
use extsim::Length;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  extsim shake dist
      Look for timing bugs in the extension in dist/
  extsim run dist
      Install the extension in dist/ and run it for a minute
  extsim run dist --open https://example.com/ --for 7d
      Run its content scripts on a blank page, then a week of its alarms
  extsim run build.zip --site http://a.test=fixtures --open http://a.test/
      Serve a folder as a site and open it
  extsim run dist --shuffle --seed 7 --json
      Try another legal order of events, and print JSON lines
  extsim run plugin.mjs --grant workspace.read --workspace docs --command count
      Activate an editor plugin over a copy of docs/, and run one of its commands

Exit status:
  0  clean
  1  the extension or plugin failed
  2  bad input or usage
  3  no failure, but something unsupported was used";

const SHAKE_EXAMPLES: &str = "\
Examples:
  extsim shake dist
      Make up 1,000 runs of the extension in dist/
  extsim shake dist --site http://a.test=fixtures --without restart,update
      Let the user visit a site of yours, and never restart or update
  extsim shake dist --runs 100000 --shard 2/5 --junit shake.xml
      Do one CI machine's share of a long search";

const REPLAY_EXAMPLES: &str = "\
Examples:
  extsim replay .extsim/no-tab-with-id-1f0c3a.json --html failure.html
      Repeat a failure, and draw its timeline

Exit status:
  0  the failure is gone
  1  it is reproduced, or there is another
  2  the file is damaged, or its story no longer applies
  3  no failure, but something unsupported was used";

const CHECK_EXAMPLES: &str = "\
Examples:
  extsim check dist
      See whether the extension in dist/ will run, without running it

Exit status:
  0  all that it mentions is simulated
  2  Chromium would refuse to install it
  3  it mentions something that is not simulated";

const COMPLETIONS_EXAMPLES: &str = "\
Examples:
  source <(extsim completions bash)
  extsim completions fish > ~/.config/fish/completions/extsim.fish";

#[derive(Parser)]
#[command(name = "extsim", bin_name = "extsim", version, after_help = EXAMPLES)]
#[command(about = "Run browser extensions without a browser, in virtual time")]
pub enum Command {
    /// Install an extension or activate a plugin, run it, and print what happens
    #[command(after_help = EXAMPLES)]
    Run {
        #[command(flatten)]
        simulation: SimulationArgs,
        #[command(flatten)]
        run: RunArgs,
    },
    /// Find timing bugs: make up many runs, and shrink each failure to its shortest story
    #[command(after_help = SHAKE_EXAMPLES)]
    Shake {
        #[command(flatten)]
        simulation: SimulationArgs,
        #[command(flatten)]
        shake: ShakeArgs,
    },
    /// Repeat a failure that `shake` saved, or check that it is gone
    #[command(after_help = REPLAY_EXAMPLES)]
    Replay(ReplayArgs),
    /// List an extension's manifest problems, and the chrome.* members it mentions that are not simulated
    #[command(after_help = CHECK_EXAMPLES)]
    Check(CheckArgs),
    /// Print a script that completes extsim's commands and options in a shell
    #[command(after_help = COMPLETIONS_EXAMPLES)]
    Completions { shell: clap_complete::Shell },
}

/// What is for a single run.
#[derive(Args, Default)]
#[command(next_help_heading = "Options for the run")]
pub struct RunArgs {
    /// Open the action's popup, if it has one, once the tabs have loaded
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    pub popup: Option<bool>,

    /// Virtual time to run for, such as 500ms, 90s, 30m or 7d [default: 1m]
    #[arg(long = "for", value_name = "DURATION", allow_hyphen_values = true)]
    pub length: Option<Length>,

    /// Let the seed choose among the tasks that are ready
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    pub shuffle: Option<bool>,

    /// Also show each API call, event, request, and worker start and stop
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(short, hide_possible_values = true)]
    pub verbose: Option<bool>,

    /// Also draw the run as a timeline, in one self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// Write what code ran to this folder, as coverage-final.json and lcov.info
    #[arg(long, value_name = "DIR")]
    pub coverage: Option<PathBuf>,
}

/// What every command that simulates an extension takes.
#[derive(Args)]
pub struct SimulationArgs {
    /// A Manifest V3 extension: its folder, its manifest.json, a .zip or a .crx. Or an editor plugin: its .mjs
    pub path: PathBuf,

    /// Serve a folder as an origin (repeatable)
    #[arg(long = "site", value_name = "ORIGIN=DIR", value_parser = site)]
    pub sites: Vec<(Origin, PathBuf)>,

    /// Open a tab once the extension has started; for shake, a page that the user may visit (repeatable)
    #[arg(long, value_name = "URL")]
    pub open: Vec<PageUrl>,

    /// Seed for every random choice [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub seed: Option<u64>,

    /// Treat the extension as one from the store, whose alarms wait at least 30 s
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    pub packed: Option<bool>,

    /// Simulate a user who has turned on "Allow User Scripts", so that chrome.userScripts exists
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    pub allow_user_scripts: Option<bool>,

    /// Expose chrome.test, whose failed assertions fail the run
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    pub test_api: Option<bool>,

    /// End a task that takes this much real time, such as 2m; 0s turns it off [default: 20s]
    #[arg(long, value_name = "DURATION")]
    pub backstop: Option<Length>,

    /// Print one JSON object a line
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(hide_possible_values = true)]
    pub json: Option<bool>,

    /// Read options from this file [default: extsim.json in the extension, beside it, or here]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,

    #[command(flatten)]
    pub plugin: PluginArgs,
}

fn site(text: &str) -> Result<(Origin, PathBuf), String> {
    match text.split_once('=') {
        Some((origin, folder)) if !folder.is_empty() => Ok((origin.parse()?, folder.into())),
        _ => Err("give an origin and a folder, such as http://a.test=fixtures".into()),
    }
}

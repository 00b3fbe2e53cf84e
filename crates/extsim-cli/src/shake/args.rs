//! The options of `extsim shake` and `extsim replay`.

use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use extsim::shake::{Kind, Kinds, Shard};
use std::path::PathBuf;

const MAX_JOBS: i64 = 1024;

#[derive(Args)]
#[command(next_help_heading = "Options for the search")]
pub struct ShakeArgs {
    /// How many runs to make up
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    pub runs: u64,

    /// How many cores to use; the results are the same [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    pub jobs: Option<u16>,

    /// Do one of N equal shares of the runs, such as 2/5
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,

    /// Save a replay file here for each failure
    #[arg(long, value_name = "DIR", default_value = ".extsim")]
    pub out: PathBuf,

    /// Also write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,

    /// Turn on harsher faults: early-stop, full-disk, bad-answers
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = kind(), hide_possible_values = true)]
    with: Vec<Kind>,

    /// Turn off kinds of actions and faults
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', value_parser = kind())]
    without: Vec<Kind>,
}

fn kind() -> impl TypedValueParser<Value = Kind> {
    let names = Kind::ALL.iter().map(|kind| PossibleValue::new(kind.name()).help(kind.meaning()));
    PossibleValuesParser::new(names).try_map(|name| name.parse())
}

impl ShakeArgs {
    pub fn kinds(&self) -> Kinds {
        Kinds::default().with(self.with.iter().copied()).without(self.without.iter().copied())
    }
}

#[derive(Args)]
pub struct ReplayArgs {
    /// A file that `extsim shake` saved
    pub file: PathBuf,

    /// Replay on this build, and not on the one that the file names
    #[arg(long, value_name = "PATH")]
    pub on: Option<PathBuf>,

    /// Print one JSON object a line
    #[arg(long)]
    pub json: bool,

    /// Also draw the run as a timeline, in one self-contained page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,

    /// Also show each API call, event and request
    #[arg(short, long)]
    pub verbose: bool,
}

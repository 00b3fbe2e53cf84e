//! `cargo xtask zoo`: how well `extsim shake` tells the zoo's buggy extensions from its fixed ones.

use crate::shell;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::{Path, PathBuf};

const SEEDS: u32 = 5;
const RUNS: u64 = 1000;
const MAX_STEPS: usize = 6;

#[derive(clap::Args)]
pub struct Args {
    /// Use this extsim, and do not make a release build
    #[arg(long, value_name = "PATH")]
    bin: Option<PathBuf>,
    /// How many runs each fixed extension must pass
    #[arg(long, default_value_t = 20_000)]
    fixed_runs: u64,
    /// Turn off these kinds, to see what they are worth; a bug that is then missed is no error
    #[arg(long, value_name = "KIND,...")]
    without: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    if args.bin.is_none() {
        shell::run(shell::cargo().args(["build", "--release", "--locked"]))?;
    }
    let bin = args.bin.as_deref().map_or(Ok(shell::root().join("target/release/extsim")), std::path::absolute)?;
    let out = tempfile::tempdir()?;
    let zoo = Zoo { bin: &bin, out: out.path(), without: args.without.as_deref() };
    let mut faults = Vec::new();
    println!("| Kind | Failing runs in {RUNS} | Steps | Fixed |\n| --- | --- | --- | --- |");
    for (kind, reason) in kinds()? {
        let (mut hits, mut steps) = (Vec::new(), Vec::new());
        for seed in 1..=SEEDS {
            let lines = zoo.shake(&format!("{kind}/buggy"), RUNS, seed)?;
            let is_own = |line: &&Value| {
                line["type"] == "failure" && line["message"].as_str().is_some_and(|it| it.contains(&reason))
            };
            let own = lines.iter().find(is_own);
            hits.push(own.and_then(|it| it["runs"].as_u64()).unwrap_or(0));
            steps.extend(own.and_then(|it| it["story"].as_array()).map(Vec::len));
            for failure in lines.iter().filter(|line| line["type"] == "failure") {
                faults.extend((!zoo.replays(failure)?).then(|| format!("{kind}: a replay of seed {seed} differs")));
            }
        }
        let is_caught = !hits.contains(&0) && steps.iter().all(|steps| *steps <= MAX_STEPS);
        faults.extend((!is_caught && args.without.is_none()).then(|| format!("{kind}: missed, or told at length")));
        let lines =
            if args.fixed_runs > 0 { zoo.shake(&format!("{kind}/fixed"), args.fixed_runs, 1)? } else { Vec::new() };
        let alarms = lines.iter().filter(|it| it["type"] == "failure" || it["hazard"] == "lost-update").count();
        faults.extend((alarms > 0).then(|| format!("{kind}: a false alarm")));
        println!("| `{kind}` | {} | {} | {alarms} in {} |", range(&hits), range(&steps), args.fixed_runs);
    }
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

/// The kinds in the README's table, each with the text that its report must contain.
fn kinds() -> Result<Vec<(String, String)>> {
    let readme = std::fs::read_to_string(shell::root().join("zoo/README.md"))?;
    let rows = readme.lines().filter(|line| line.starts_with("| `")).map(|row| row.split('`').collect::<Vec<_>>());
    Ok(rows.map(|parts| (parts[1].into(), parts[parts.len() - 2].into())).collect())
}

fn range<T: Ord + std::fmt::Display>(values: &[T]) -> String {
    match values.iter().min().zip(values.iter().max()) {
        Some((low, high)) if low == high => low.to_string(),
        Some((low, high)) => format!("{low} to {high}"),
        None => "none".into(),
    }
}

struct Zoo<'a> {
    bin: &'a Path,
    out: &'a Path,
    without: Option<&'a str>,
}

impl Zoo<'_> {
    fn shake(&self, path: &str, runs: u64, seed: u32) -> Result<Vec<Value>> {
        let mut command = shell::command(self.bin);
        command.args(["shake", &format!("zoo/{path}"), "--json", &format!("--runs={runs}"), &format!("--seed={seed}")]);
        command.args(["a", "b"].map(|site| format!("--site=http://{site}.test=conformance/sites/{site}.test")));
        let output =
            command.args(self.without.map(|kinds| format!("--without={kinds}"))).arg("--out").arg(self.out).output()?;
        ensure!(
            matches!(output.status.code(), Some(0 | 1)),
            "{path}: {}\n{}",
            output.status,
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(serde_json::Deserializer::from_slice(&output.stdout).into_iter().collect::<Result<_, _>>()?)
    }

    fn replays(&self, failure: &Value) -> Result<bool> {
        let file = failure["replay"].as_str().context("a failure was not saved")?;
        let replay = || shell::command(self.bin).args(["replay", "--verbose", file]).output();
        let (first, second) = (replay()?, replay()?);
        Ok(first == second && String::from_utf8_lossy(&first.stdout).contains("The failure is reproduced"))
    }
}

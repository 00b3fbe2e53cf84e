//! `cargo xtask test`.

use crate::{npm, shell};
use anyhow::{Result, ensure};

#[derive(clap::Args)]
pub struct Args {
    /// Run only the tests whose names contain this text, and skip the linter and the type check
    filter: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    npm::install()?;
    let filter = args.filter.as_deref();
    let mut failed = Vec::new();
    let mut step = |name, outcome: Result<()>| {
        if let Err(error) = outcome {
            failed.push(format!("{name}: {error:#}"));
        }
    };
    step(
        "Rust tests",
        shell::run(shell::cargo().args(["test", "--workspace", "--locked", "--no-fail-fast"]).args(filter)),
    );
    step("npm package", npm::script("build:dev").and_then(|()| npm::test(filter)));
    if filter.is_none() {
        step("linter", npm::script("lint"));
        step("type check", npm::script("typecheck"));
    }
    ensure!(failed.is_empty(), "{}", failed.join("\n"));
    Ok(())
}

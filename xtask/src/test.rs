//! `cargo xtask test`.

use crate::shell;
use anyhow::{Context, Result};
use std::fs;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the tests whose names contain this text
    filter: Option<String>,
}

pub fn run(args: &Args) -> Result<()> {
    install_npm_packages()?;
    shell::run(shell::cargo().args(["test", "--workspace", "--locked", "--no-fail-fast"]).args(&args.filter))
}

/// Some tests load packages from npm into extensions.
fn install_npm_packages() -> Result<()> {
    let root = shell::root();
    let manifest = fs::read(root.join("package.json")).context("cannot read package.json")?;
    let manifest: serde_json::Value = serde_json::from_slice(&manifest)?;
    let mut names = manifest["devDependencies"].as_object().into_iter().flat_map(|packages| packages.keys());
    if names.all(|name| root.join("node_modules").join(name).is_dir()) {
        return Ok(());
    }
    let npm = if cfg!(windows) { "npm.cmd" } else { "npm" };
    shell::run(shell::command(npm).args(["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]))
}

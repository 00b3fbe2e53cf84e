//! The npm package's dependencies, scripts and tests.

use crate::shell;
use anyhow::{Context, Result};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn npm() -> Command {
    shell::command(if cfg!(windows) { "npm.cmd" } else { "npm" })
}

/// Installs the development dependencies if any is missing. Rust tests load some of them into extensions.
pub fn install() -> Result<()> {
    let root = shell::root();
    let manifest = fs::read(root.join("package.json")).context("cannot read package.json")?;
    let manifest: serde_json::Value = serde_json::from_slice(&manifest)?;
    let mut names = manifest["devDependencies"].as_object().into_iter().flat_map(|packages| packages.keys());
    if names.all(|name| root.join("node_modules").join(name).is_dir()) {
        return Ok(());
    }
    // The `prepare` script would build the addon in release mode.
    shell::run(npm().args(["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"]))
}

pub fn script(name: &str) -> Result<()> {
    shell::run(npm().args(["run", "--silent", name]))
}

/// Builds the optimized package, and prints the tables of docs/speed.md.
pub fn bench() -> Result<()> {
    install()?;
    script("build")?;
    let peers = shell::run(shell::command("node").arg("js/bench/peers.mjs"));
    peers.and(shell::run(shell::command("node").args(["--expose-gc", "js/bench/growth.mjs"])))
}

/// Runs the JavaScript tests against the package as it was last built.
pub fn test(filter: Option<&str>) -> Result<()> {
    // Node 20 takes no globs here, and later versions take no folders.
    let mut files = Vec::new();
    find_tests(Path::new("js/test"), &mut files)?;
    files.sort();
    let pattern = filter.map(|text| format!("--test-name-pattern={}", regex::escape(text)));
    shell::run(shell::command("node").args(["--test", "--test-reporter=spec"]).args(pattern).args(files))
}

fn find_tests(folder: &Path, found: &mut Vec<PathBuf>) -> Result<()> {
    for entry in fs::read_dir(shell::root().join(folder))? {
        let entry = entry?;
        let path = folder.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            find_tests(&path, found)?;
        } else if path.to_string_lossy().ends_with(".test.mjs") {
            found.push(path);
        }
    }
    Ok(())
}

//! Regenerates the table of what Chromium's global scopes hold.

use crate::shell::{self, root};
use anyhow::{Context, Result};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

const TABLE: &str = "crates/extsim-web/src/surface/chromium.txt";

/// An object with members: the global, an interface, its prototype or a namespace.
#[derive(Default)]
struct Holder {
    parent: String,
    /// One letter for each scope that has this object.
    scopes: String,
    /// Each member, with the scopes that have it.
    members: BTreeMap<String, String>,
}

pub fn run() -> Result<()> {
    let holders = parse(&record()?)?;
    let mut table =
        String::from("# Recorded from Chromium by `cargo xtask globals`. table.rs describes the notation.\n");
    for (name, holder) in holders.iter().filter(|(_, it)| !it.members.is_empty() || !it.parent.is_empty()) {
        write!(table, "{name}<{}", holder.parent)?;
        for (member, scopes) in &holder.members {
            write!(table, " {member}")?;
            if *scopes != holder.scopes {
                write!(table, "@{scopes}")?;
            }
        }
        table.push('\n');
    }
    fs::write(root().join(TABLE), table)?;
    println!("wrote {TABLE}");
    Ok(())
}

fn record() -> Result<String> {
    let suite = tempfile::tempdir()?;
    for file in fs::read_dir(root().join("xtask/src/globals/extension"))? {
        let file = file?;
        fs::copy(file.path(), suite.path().join(file.file_name()))?;
    }
    shell::run(shell::command("node").args(["conformance/record.mjs", "--runs", "1"]).arg(suite.path()))?;
    Ok(fs::read_to_string(suite.path().join("expected.txt"))?)
}

fn parse(recording: &str) -> Result<BTreeMap<String, Holder>> {
    let mut holders = BTreeMap::<String, Holder>::new();
    for line in recording.lines() {
        let parts = line.strip_prefix("CASE ").and_then(|case| case.split_once('/'));
        let parts = parts.and_then(|(scope, rest)| Some((scope, rest.split_once(' ')?)));
        let (scope, (name, json)) = parts.with_context(|| format!("not a case: {line}"))?;
        let seen: Value = serde_json::from_str(json)?;
        let holder = holders.entry(name.into()).or_default();
        holder.parent = seen["parent"].as_str().context("no parent")?.into();
        holder.scopes.push_str(scope);
        for member in seen["members"].as_array().context("no members")?.iter().filter_map(Value::as_str) {
            holder.members.entry(member.into()).or_default().push_str(scope);
        }
    }
    Ok(holders)
}

//! Regenerates the table of Chromium's CSS properties.

use crate::schemas::Args;
use crate::shell::{self, root};
use anyhow::{Context, Result};
use std::fs;

const TABLE: &str = "crates/extsim-dom/src/style/chromium.tsv";
const MANIFEST: &str =
    r#"{"manifest_version": 3, "name": "CSS", "version": "1", "background": {"service_worker": "worker.js"}}"#;
const WORKER: &str = r#"chrome.runtime.onInstalled.addListener(() => chrome.tabs.create({ url: "page.html" }));"#;

pub fn run(args: &Args) -> Result<()> {
    let binary = fs::read(&args.chromium).with_context(|| format!("cannot read {}", args.chromium.display()))?;
    let keywords = format!("const KEYWORDS = {};", serde_json::to_string(&keywords(&binary)?)?);
    let suite = tempfile::tempdir()?;
    for (name, text) in [
        ("manifest.json", MANIFEST),
        ("worker.js", WORKER),
        ("keywords.js", &keywords),
        ("page.html", include_str!("page.html")),
        ("survey.js", include_str!("survey.js")),
    ] {
        fs::write(suite.path().join(name), text)?;
    }
    shell::run(shell::command("node").args(["conformance/record.mjs", "--runs", "1"]).arg(suite.path()))?;
    let mut table = String::from("Recorded from Chromium by `cargo xtask css`. properties.rs describes the rows.\n");
    for line in fs::read_to_string(suite.path().join("expected.txt"))?.lines() {
        let (_, row) = line
            .strip_prefix("CASE ")
            .and_then(|it| it.split_once(' '))
            .with_context(|| format!("not a row: {line}"))?;
        table += serde_json::from_str::<Vec<String>>(row)?.join("\t").trim_end();
        table.push('\n');
    }
    fs::write(root().join(TABLE), table)?;
    println!("wrote {TABLE}");
    Ok(())
}

/// The binary has the keywords of CSS side by side, each ended by a NUL.
fn keywords(binary: &[u8]) -> Result<Vec<String>> {
    let known = regex::bytes::Regex::new("table-header-group\0table-footer-group")?.find(binary);
    let known = known.context("the binary holds no CSS keywords; is it a launcher script?")?.start();
    let is_inside = |byte: &&u8| byte.is_ascii_alphanumeric() || b"-_\0".contains(byte);
    let start = known - binary[..known].iter().rev().take_while(is_inside).count();
    let pool = &binary[start..known + binary[known..].iter().take_while(is_inside).count()];
    Ok(str::from_utf8(pool)?.split('\0').filter(|it| !it.is_empty()).map(str::to_lowercase).collect())
}

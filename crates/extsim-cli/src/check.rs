//! `extsim check`: what can be told of an extension without running it.

use crate::report::{count, json_line};
use crate::status::Status;
use crate::terminal::{BOLD, DIM, GREEN, Output, YELLOW, paint, plain};
use anyhow::{Context, Result};
use extsim::{Extension, Feature};
use regex::Regex;
use serde_json::json;
use std::collections::BTreeMap;
use std::path::PathBuf;

const SCRIPT_ENDINGS: [&str; 4] = [".js", ".mjs", ".cjs", ".html"];

#[derive(clap::Args)]
pub struct CheckArgs {
    /// A Manifest V3 extension: its folder, its manifest.json, a .zip or a .crx
    path: PathBuf,

    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

/// The first place that names a function or an event.
struct Mention {
    feature: Feature,
    file: String,
    line: usize,
}

pub fn check(args: &CheckArgs) -> Result<Status> {
    let extension = Extension::load(&args.path)?;
    let (available, hidden): (Vec<_>, Vec<_>) =
        mentions(&extension)?.into_values().partition(|it| it.feature.is_available_to(&extension));
    let (simulated, missing): (Vec<_>, Vec<_>) = available.into_iter().partition(|it| it.feature.is_simulated);
    let findings = Findings { extension: &extension, simulated: simulated.len(), missing, hidden };
    let mut output = Output::new();
    output.print(&if args.json { findings.json() } else { findings.text() });
    output.finish().context("cannot write the output")?;
    Ok(findings.status())
}

fn mentions(extension: &Extension) -> Result<BTreeMap<&'static str, Mention>> {
    let chains = Regex::new(r"(?-u)[\w$]+(?:\s*\??\.\s*[\w$]+){2,}").expect("the pattern is valid");
    let mut found = BTreeMap::new();
    let files = extension.files();
    for file in files.paths().into_iter().filter(|path| SCRIPT_ENDINGS.iter().any(|ending| path.ends_with(ending))) {
        let text = files.text(&file)?;
        for chain in chains.find_iter(&text) {
            if let Some(feature) = feature_in(chain.as_str(), extension) {
                let line = || text[..chain.start()].matches('\n').count() + 1;
                found.entry(feature.name).or_insert_with(|| Mention { feature, file: file.clone(), line: line() });
            }
        }
    }
    Ok(found)
}

/// Bundlers rename `chrome`, so any object counts as it, if the extension may use the member that follows.
fn feature_in(chain: &str, extension: &Extension) -> Option<Feature> {
    let chain = chain.replace(|it: char| it == '?' || it.is_ascii_whitespace(), "");
    chain.match_indices('.').find_map(|(dot, _)| {
        let is_named = matches!(chain[..dot].rsplit('.').next(), Some("chrome" | "browser"));
        Feature::at(&chain[dot + 1..]).filter(|it| is_named || it.name.contains('.') && it.is_available_to(extension))
    })
}

struct Findings<'a> {
    extension: &'a Extension,
    simulated: usize,
    missing: Vec<Mention>,
    /// Chromium keeps these from an extension with this manifest.
    hidden: Vec<Mention>,
}

impl Findings<'_> {
    fn status(&self) -> Status {
        if self.missing.is_empty() { Status::Clean } else { Status::Unsupported }
    }

    fn json(&self) -> String {
        let warnings = self.extension.warnings().iter().map(|it| {
            let line = it.place.as_ref().map(|place| place.line);
            json!({ "type": "warning", "message": it.message, "fix": it.fix, "file": it.file, "line": line })
        });
        let mentions =
            [("unsupported", &self.missing), ("unavailable", &self.hidden)].into_iter().flat_map(|(kind, all)| {
                all.iter().map(move |Mention { feature, file, line }| {
                json!({ "type": kind, "name": format!("chrome.{}", feature.name), "file": file, "line": line })
            })
            });
        let summary = json!({ "type": "summary", "status": self.status() as u8, "simulated": self.simulated });
        warnings.chain(mentions).chain([summary]).map(|it| json_line(&it)).collect()
    }

    fn text(&self) -> String {
        let (manifest, warnings) = (self.extension.manifest(), self.extension.warnings());
        let mut text = paint(BOLD, plain(&format!("{} {}", manifest.name, manifest.version))) + "\n\n";
        text.extend(warnings.iter().map(|problem| format!("{} {problem}\n\n", paint(YELLOW, "warning:"))));
        text += &section("Not simulated", &self.missing);
        text += &section("Undefined in Chromium too, for want of a permission or a manifest key", &self.hidden);
        let verdict = if self.missing.is_empty() { paint(GREEN, "Passed") } else { paint(YELLOW.bold(), "Incomplete") };
        let (warnings, all) = (count(warnings.len() as u64, "warning"), self.simulated + self.missing.len());
        text + &format!(
            "{verdict}: {warnings}; {} of the {all} chrome.* members it mentions are simulated\n",
            self.simulated
        )
    }
}

fn section(title: &str, mentions: &[Mention]) -> String {
    let line = |it: &Mention| {
        format!("  chrome.{}  {}\n", it.feature.name, paint(DIM, plain(&format!("{}:{}", it.file, it.line))))
    };
    let lines: String = mentions.iter().map(line).collect();
    if lines.is_empty() { lines } else { format!("{}\n{lines}\n", paint(BOLD, title)) }
}

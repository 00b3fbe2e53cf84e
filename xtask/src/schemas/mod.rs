//! Regenerates the tables of `extsim-schema` from a Chromium binary.

mod browser;
mod survey;
mod table;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// Chromium's schemas, by namespace.
type Schemas = BTreeMap<String, Value>;

#[derive(clap::Args)]
pub struct Args {
    /// The Chromium executable itself, not a script that starts it.
    #[arg(default_value = "/usr/lib/chromium/chromium")]
    pub chromium: PathBuf,
}

pub fn run(args: &Args) -> Result<()> {
    let schemas = extract(&args.chromium)?;
    let survey = survey::record(&args.chromium, &schemas)?;
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/extsim-schema/data");
    let table = table::build(&schemas, &survey)?;
    fs::write(data.join("api.tsv"), &table)?;
    println!("{} schemas gave {} rows", schemas.len(), table.lines().count());
    Ok(())
}

/// The schemas sit in the binary as NUL-terminated JSON.
fn extract(chromium: &Path) -> Result<Schemas> {
    let binary = fs::read(chromium).with_context(|| format!("cannot read {}", chromium.display()))?;
    let mut schemas = Schemas::new();
    for text in binary.split(|&byte| byte == 0).filter(|text| text.starts_with(br#"{"namespace":""#)) {
        let schema: Value = serde_json::from_slice(text).context("a schema is not JSON")?;
        schemas.insert(schema["namespace"].as_str().unwrap_or_default().to_owned(), schema);
    }
    ensure!(!schemas.is_empty(), "{} holds no extension schemas; is it a launcher script?", chromium.display());
    Ok(schemas)
}

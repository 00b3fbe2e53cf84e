//! `extsim.json`.

mod response;

use crate::urls::{Origin, PageUrl};
use anyhow::{Context, Result, anyhow, ensure};
use extsim::InitialStorage;
use extsim::Length;
pub use response::Response;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "extsim.json";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Config {
    #[serde(alias = "site")]
    pub sites: BTreeMap<Origin, PathBuf>,
    pub open: Vec<PageUrl>,
    pub popup: bool,
    pub packed: bool,
    pub allow_user_scripts: bool,
    pub test_api: bool,
    #[serde(rename = "for")]
    pub length: Option<Length>,
    pub seed: u64,
    pub shuffle: bool,
    pub json: bool,
    pub verbose: bool,
    pub responses: Vec<Response>,
    pub storage: InitialStorage,
    pub cookies: Vec<extsim::InitialCookie>,
    pub accept: Vec<Accepted>,
}

/// Part of the message of an error that does not fail the run.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Accepted(pub String);

impl TryFrom<String> for Accepted {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Accepted, Self::Error> {
        if text.trim().is_empty() { Err("blank text would accept every error") } else { Ok(Accepted(text)) }
    }
}

impl Config {
    /// Looks in the extension's folder, then beside the extension, then in the current folder.
    pub fn find(extension: &Path) -> Option<PathBuf> {
        let extension = folder_or_archive(extension);
        let beside = match extension.file_name() {
            Some(_) => extension.with_file_name(FILE_NAME),
            None => extension.join("..").join(FILE_NAME),
        };
        [extension.join(FILE_NAME), beside, FILE_NAME.into()].into_iter().find(|file| file.is_file())
    }

    pub fn read(file: &Path) -> Result<Config> {
        let name = file.display();
        let text = read_text(file)?;
        let with_place = |error: serde_json_lenient::Error| {
            let (line, column) = (error.line(), error.column());
            let message = error.to_string().replace(&format!(" at line {line} column {column}"), "");
            anyhow!("{name}:{line}:{column}: {}", message.replacen("unknown field", "unknown key", 1))
        };
        // Serde would also read a list as the options in order.
        let value: Value = serde_json_lenient::from_str(&text).map_err(with_place)?;
        ensure!(value.is_object(), "{name} must hold an object of options");
        serde_json_lenient::from_str(&text).map_err(with_place)
    }
}

/// The extension that PATH names: a manifest stands for its folder.
pub fn folder_or_archive(path: &Path) -> &Path {
    path.parent().filter(|_| path.ends_with("manifest.json")).unwrap_or(path)
}

/// Without its byte order mark.
pub fn read_text(file: &Path) -> Result<String> {
    let name = file.display();
    let bytes = fs::read(file).with_context(|| format!("cannot read {name}"))?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed, "{name} is not UTF-8 text; save it as UTF-8");
    Ok(text.into())
}

//! The files that a plugin's options name.

use crate::config::read_text;
use anyhow::{Context, Result, anyhow, ensure};
use extsim_isolate::{TEST_LIMITS, portable_path_problem};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use url::Url;

/// The editors' language IDs that differ from the file's extension.
#[rustfmt::skip]
const LANGUAGES: &[(&str, &[&str])] = &[
    ("plaintext", &["txt", "text", ""]), ("markdown", &["md"]), ("javascript", &["js", "mjs", "cjs"]),
    ("typescript", &["ts", "mts", "cts"]), ("javascriptreact", &["jsx"]), ("typescriptreact", &["tsx"]),
    ("python", &["py"]), ("rust", &["rs"]), ("ruby", &["rb"]), ("csharp", &["cs"]), ("c", &["h"]),
    ("cpp", &["cc", "cxx", "hpp"]), ("shellscript", &["sh", "bash"]), ("yaml", &["yml"]), ("html", &["htm"]),
    ("verilog", &["v", "vh"]), ("systemverilog", &["sv", "svh"]), ("vhdl", &["vhd"]),
];

pub fn json(file: &Path) -> Result<Value> {
    serde_json::from_str(&read_text(file)?).with_context(|| format!("{} is not JSON", file.display()))
}

pub fn document(file: &Path) -> Result<Value> {
    let text = read_text(file)?;
    let uri = Url::from_file_path(file.canonicalize()?).map_err(|()| anyhow!("{} has no URL", file.display()))?;
    let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let known = LANGUAGES.iter().find(|(_, extensions)| extensions.contains(&extension.as_str()));
    Ok(json!({ "uri": uri, "languageId": known.map_or(extension.as_str(), |(id, _)| id), "text": text }))
}

/// Leaves out links, `node_modules`, and what a workspace may not hold, such as `.git` and `.env`.
pub fn workspace(root: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let mut files = BTreeMap::new();
    let mut folders = vec![(root.to_owned(), String::new())];
    while let Some((folder, prefix)) = folders.pop() {
        for entry in fs::read_dir(&folder).with_context(|| format!("cannot read {}", folder.display()))? {
            let entry = entry?;
            let (file, kind) = (entry.path(), entry.file_type()?);
            let Some(path) = entry.file_name().to_str().map(|name| format!("{prefix}{name}")) else { continue };
            if portable_path_problem(&path).is_some() || entry.file_name() == "node_modules" {
                continue;
            }
            if kind.is_dir() {
                folders.push((file, path + "/"));
            } else if kind.is_file() {
                let (name, most, largest) = (file.display(), TEST_LIMITS.files, TEST_LIMITS.file_bytes);
                ensure!(files.len() < most, "{} has more than {most} files", root.display());
                ensure!(entry.metadata()?.len() <= largest as u64, "{name} is larger than {largest} bytes");
                files.insert(path, fs::read(&file).with_context(|| format!("cannot read {name}"))?);
            }
        }
    }
    Ok(files)
}

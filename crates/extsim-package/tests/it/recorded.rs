//! Compares loading with what Chromium said of the cases in conformance/manifests.

use std::collections::BTreeMap;

use extsim_package::Extension;
use serde::Deserialize;

/// The cases in which extsim and Chromium differ. docs/extensions.md gives the reasons.
const DIFFERENCES: &[&str] = &[
    "worker is a folder",
    r#"worker named "a.ts""#,
    r#"script path "../a.js""#,
    r#"script named "a.ts""#,
    r#"default_locale "xx""#,
    r#"broken locale named "xx""#,
];

#[derive(Deserialize)]
struct Case {
    name: String,
    refusal: Option<String>,
    files: BTreeMap<String, Contents>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Contents {
    Text(String),
    Bytes(Vec<u8>),
}

#[test]
fn refuses_what_chromium_refuses() {
    let (mut differences, mut details) = (Vec::new(), String::new());
    for line in include_str!("../../../../conformance/manifests/recorded.jsonl").lines() {
        let Case { name, refusal, files } = serde_json::from_str(line).unwrap();
        let files = files.into_iter().map(|(path, contents)| match contents {
            Contents::Text(text) => (path, text.into_bytes()),
            Contents::Bytes(bytes) => (path, bytes),
        });
        let error = Extension::from_files(files).err().map(|error| error.to_string());
        if error.is_some() != refusal.is_some() {
            details += &format!("{name}\n  Chromium: {refusal:?}\n  extsim: {error:?}\n");
            differences.push(name);
        }
    }
    assert_eq!(differences, DIFFERENCES, "\n{details}");
}

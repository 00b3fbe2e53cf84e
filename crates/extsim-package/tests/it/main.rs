mod archives;
mod files;
mod manifest;
mod patterns;
mod recorded;
mod refusals;

use std::fs;
use std::path::Path;
use std::sync::Arc;

use extsim_package::{Extension, LoadError};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use tempfile::TempDir;

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// The text of a valid manifest with `keys` added.
fn manifest_with(mut keys: Value) -> String {
    for (key, value) in [("manifest_version", json!(3)), ("name", json!("Test")), ("version", json!("1.0"))] {
        keys.as_object_mut().unwrap().entry(key).or_insert(value);
    }
    format!("{keys:#}")
}

fn load(keys: Value, files: &[(&str, &str)]) -> Result<Arc<Extension>, LoadError> {
    Extension::from_files(files.iter().copied().chain([("manifest.json", &*manifest_with(keys))]))
}

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[track_caller]
fn assert_refused(path: &Path, words: &str) {
    let message = Extension::load(path).unwrap_err().to_string().replace('\\', "/");
    assert!(message.contains(words), "no {words:?} in:\n{message}");
}

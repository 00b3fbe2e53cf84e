//! Lists and snapshots of a directory.

use crate::data::names::portable_path_problem;
use crate::data::{Field, Text, Value, sha256};
use crate::{Error, Result, object};
use std::collections::BTreeSet;

const SNAPSHOT_BYTES: usize = 131_072;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Entry {
    path: Text,
    size: u64,
    /// `None` for a directory.
    revision: Option<String>,
}

impl Entry {
    pub fn file(path: Text, size: u64, revision: String) -> Entry {
        Entry { path, size, revision: Some(revision) }
    }

    pub fn directory(path: Text) -> Entry {
        Entry { path, size: 0, revision: None }
    }

    pub(super) fn listed(&self) -> Value {
        let kind = if self.revision.is_some() { "file" } else { "directory" };
        object! { "path": &self.path, "kind": kind, "size": self.size, "revision": self.revision.as_ref() }
    }

    fn observed(&self) -> Value {
        let fingerprint = self.revision.clone().unwrap_or_else(|| sha256(self.path.as_str()));
        self.listed().with("revision", Value::nullable(self.revision.as_ref())).with("fingerprint", fingerprint)
    }
}

pub(super) fn is_below(root: &str, path: &str) -> bool {
    root.is_empty() || path.strip_prefix(root).is_some_and(|rest| rest.starts_with('/'))
}

/// Refuses a path that names credentials, or that some system could not store.
pub fn ensure_portable(path: &Text) -> Result<()> {
    match portable_path_problem(path) {
        Some(problem) if !path.is_empty() => Err(Error::unsafe_path(format!("{path:?} is not portable: {problem}"))),
        _ => Ok(()),
    }
}

/// Adds the directories that the entries imply, and sorts by path.
pub(super) fn complete(root: &Text, entries: Vec<Entry>) -> Result<BTreeSet<Entry>> {
    ensure_portable(root)?;
    let mut all = BTreeSet::new();
    for entry in entries {
        ensure_portable(&entry.path)?;
        let parents = entry.path.match_indices('/').map(|(end, _)| &entry.path[..end]);
        all.extend(parents.filter(|parent| is_below(root, parent)).map(|parent| Entry::directory(parent.into())));
        all.insert(entry);
    }
    Ok(all)
}

pub(super) fn snapshot(root: &Text, entries: Vec<Entry>, now: u64) -> Result<Value> {
    let entries = Value::array(complete(root, entries)?.iter().map(Entry::observed));
    let snapshot = object! {
        "version": 1,
        "root": root,
        "revision": sha256(entries.to_json()),
        "entries": entries,
        "complete": true,
        "reasons": Value::Array(Vec::new()),
        "observedAt": now,
    };
    Field::new("the snapshot", &snapshot).fits(SNAPSHOT_BYTES)?;
    Ok(snapshot)
}

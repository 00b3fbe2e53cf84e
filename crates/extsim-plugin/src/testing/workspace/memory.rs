//! Files in memory.

use super::listing::{Entry, is_below};
use super::port::{Files, too_large};
use crate::constants::TEST_LIMITS;
use crate::data::{Field, Text, Value, sha256};
use crate::{Code, Error, Result};
use std::borrow::Cow;
use std::collections::BTreeMap;

struct File {
    bytes: Vec<u8>,
    revision: String,
    /// The path in lower case, by which two files clash.
    folded: String,
}

#[derive(Default)]
pub struct MemoryFiles(BTreeMap<Text, File>);

impl MemoryFiles {
    /// From a map of paths to strings or bytes.
    pub fn parse(files: &Field) -> Result<MemoryFiles> {
        let mut memory = MemoryFiles::default();
        for (path, content) in files.entries_within(TEST_LIMITS.files)? {
            Field::new(&format!("a key of {files}"), &path.into()).path()?;
            memory.set(path, contents(&content)?)?;
        }
        Ok(memory)
    }

    /// The map that [`MemoryFiles::parse`] reads.
    pub fn to_value(&self) -> Value {
        Value::object(self.0.iter().map(|(path, file)| (path.clone(), Value::Bytes(file.bytes.clone()))))
    }

    pub fn set(&mut self, path: &Text, bytes: &[u8]) -> Result<()> {
        let folded = path.to_lowercase();
        let (mut count, mut total) = (1, bytes.len());
        for (other, file) in self.0.iter().filter(|(other, _)| *other != path) {
            if file.folded == folded {
                return Err(Code::Conflict.error(format!("{path:?} and {other:?} differ only in case")));
            }
            if is_below(&file.folded, &folded) || is_below(&folded, &file.folded) {
                return Err(
                    Code::Conflict.error(format!("of the files {path:?} and {other:?}, one is inside the other"))
                );
            }
            (count, total) = (count + 1, total + file.bytes.len());
        }
        for (found, limit, unit) in [(count, TEST_LIMITS.files, "files"), (total, TEST_LIMITS.workspace_bytes, "bytes")]
        {
            if found > limit {
                return Err(Error::budget(format!("{path:?} takes the workspace past its limit of {limit} {unit}")));
            }
        }
        self.0.insert(path.clone(), File { bytes: bytes.into(), revision: sha256(bytes), folded });
        Ok(())
    }

    /// Gives whether the file existed.
    pub fn remove(&mut self, path: &Text) -> bool {
        self.0.remove(path).is_some()
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn bytes(&self) -> usize {
        self.0.values().map(|file| file.bytes.len()).sum()
    }
}

/// The bytes of a string or a `Uint8Array`. Only for a string is too many `budget_exceeded`.
pub(super) fn contents<'a>(content: &Field<'a>) -> Result<&'a [u8]> {
    let limit = TEST_LIMITS.file_bytes;
    match content.value {
        Value::String(_) => content.content(limit).map(str::as_bytes),
        Value::Bytes(bytes) if bytes.len() <= limit => Ok(bytes),
        Value::Bytes(bytes) => Err(content.invalid(format!("is {} bytes long, and the limit is {limit}", bytes.len()))),
        _ => Err(content.expected("a string or a Uint8Array")),
    }
}

impl Files for MemoryFiles {
    fn read(&self, path: &Text, limit: usize) -> Result<Option<Cow<'_, [u8]>>> {
        match self.0.get(path) {
            Some(file) if file.bytes.len() > limit => Err(too_large(path, file.bytes.len() as u64, limit)),
            file => Ok(file.map(|file| Cow::Borrowed(&file.bytes[..]))),
        }
    }

    fn write(&mut self, path: &Text, bytes: &[u8], check: &dyn Fn(Option<&str>) -> Result<()>) -> Result<()> {
        check(self.0.get(path).map(|file| file.revision.as_str()))?;
        self.set(path, bytes)
    }

    fn entries(&self, root: &Text) -> Result<Vec<Entry>> {
        let below = self.0.iter().filter(|(path, _)| is_below(root, path));
        Ok(below
            .map(|(path, file)| Entry::file(path.clone(), file.bytes.len() as u64, file.revision.clone()))
            .collect())
    }
}

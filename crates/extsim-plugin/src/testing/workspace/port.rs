//! The rules of a workspace port, whatever holds its files.

use super::listing::{self, Entry};
use crate::constants::{BINARY_ARTIFACT_LIMITS, LIMITS};
use crate::data::{Field, Text, Value, sha256};
use crate::{Code, Error, Result, object};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::any::Any;
use std::borrow::Cow;
use std::ops::Range;

/// Holds the bytes behind a workspace port. Paths have been checked to be relative and free of `..`.
pub trait Files: Any {
    /// `None` if there is no such file, and [`too_large`] if it is longer than `limit`.
    fn read(&self, path: &Text, limit: usize) -> Result<Option<Cow<'_, [u8]>>>;

    /// Replaces the whole file or changes nothing. `check` is given the current revision, as late as possible.
    fn write(&mut self, path: &Text, bytes: &[u8], check: &dyn Fn(Option<&str>) -> Result<()>) -> Result<()>;

    /// Everything below `root`, in any order. A directory that holds a file may be left out.
    fn entries(&self, root: &Text) -> Result<Vec<Entry>>;
}

pub fn too_large(path: &Text, size: u64, limit: usize) -> Error {
    Error::budget(format!("the file {path:?} is {size} bytes long, and the limit is {limit}"))
}

fn read<'a>(files: &'a dyn Files, path: &Text, limit: usize) -> Result<Cow<'a, [u8]>> {
    let missing = || Code::CapabilityUnavailable.error(format!("the workspace has no file {path:?}"));
    files.read(path, limit)?.ok_or_else(missing)
}

/// `{path, content, revision}`. A byte order mark stays in the content, so that its hash is the revision.
pub fn read_file(files: &dyn Files, path: &Text) -> Result<Value> {
    let bytes = read(files, path, LIMITS.document_bytes)?;
    let content = str::from_utf8(&bytes).map_err(|error| {
        Error::invalid(format!("the file {path:?} is not UTF-8 text (at byte {})", error.valid_up_to()))
    })?;
    Ok(object! { "path": path, "content": content, "revision": sha256(&bytes) })
}

/// `{path, revision}`. With no `expected` revision, the file must not exist.
pub fn write_file(files: &mut dyn Files, path: &Text, content: &str, expected: Option<&str>) -> Result<Value> {
    files.write(path, content.as_bytes(), &|current| {
        let problem = match (expected, current) {
            _ if expected == current => return Ok(()),
            (None, _) => "already exists, and expectedRevision is null",
            (_, None) => "does not exist: to create it, pass null as expectedRevision",
            _ => "is not at expectedRevision: it has changed since it was read",
        };
        Err(Code::Conflict.error(format!("the file {path:?} {problem}")))
    })?;
    Ok(object! { "path": path, "revision": sha256(content) })
}

pub fn list_files(files: &dyn Files, root: &Text) -> Result<Value> {
    Ok(Value::array(listing::complete(root, files.entries(root)?)?.iter().map(Entry::listed)))
}

/// A copy of a file's bytes, which later changes to the file do not reach.
pub struct Capture {
    pub path: Text,
    bytes: Vec<u8>,
}

impl Capture {
    pub fn new(files: &dyn Files, path: &Text) -> Result<Capture> {
        Ok(Capture { path: path.clone(), bytes: read(files, path, BINARY_ARTIFACT_LIMITS.file_bytes)?.into_owned() })
    }

    /// `{path, revision, byteLength}`.
    pub fn describe(&self) -> Value {
        object! { "path": &self.path, "revision": sha256(&self.bytes), "byteLength": self.bytes.len() }
    }

    /// The bytes that a chunk covers, cut at the end of the file.
    pub fn range(&self, offset: &Field, length: &Field) -> Result<Range<usize>> {
        let offset = offset.integer(0..=self.bytes.len())?;
        let length = length.integer(1..=BINARY_ARTIFACT_LIMITS.chunk_bytes)?;
        Ok(offset..self.bytes.len().min(offset + length))
    }

    pub fn chunk(&self, Range { start: offset, end }: Range<usize>) -> Value {
        let bytes = &self.bytes[offset..end];
        object! {
            "offset": offset,
            "nextOffset": end,
            "eof": end == self.bytes.len(),
            "data": BASE64_STANDARD.encode(bytes),
            "sha256": sha256(bytes),
        }
    }
}

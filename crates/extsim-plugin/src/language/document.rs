//! A snapshot of a document.

use super::position::Lines;
use crate::Result;
use crate::constants::LIMITS;
use crate::data::{Field, MAX_SAFE_INTEGER, Shape, Value};
use std::cell::OnceCell;

/// A snapshot less its text.
const IDENTITY: &[&str] = &["uri", "languageId", "modelVersion", "workspaceRevision"];

pub struct Document {
    pub value: Value,
    pub lines: Lines,
    /// Of the text, once an edit has needed it.
    pub hash: OnceCell<String>,
    version: u64,
}

impl Document {
    pub fn parse(field: &Field) -> Result<Document> {
        let shape = field.shape(&[IDENTITY, &["text"]].concat())?;
        let version = identity(&shape)?;
        let text = shape.get("text").string()?;
        if text.len() > LIMITS.document_bytes {
            let problem = format!("is {} bytes long, and the limit is {}", text.len(), LIMITS.document_bytes);
            return Err(shape.get("text").over_budget(problem));
        }
        Ok(Document { value: field.copy(), lines: Lines::new(text.to_utf16()), hash: OnceCell::new(), version })
    }

    /// Checks the `snapshot` of a result.
    pub fn check_identity(field: &Field) -> Result<()> {
        identity(&field.shape(IDENTITY)?).map(drop)
    }

    pub fn identity(&self) -> Value {
        Value::object(IDENTITY.iter().map(|key| (*key, self.value.get(key).clone())))
    }

    pub fn text(&self) -> &str {
        self.value.get("text").as_str().unwrap_or_default()
    }

    pub fn language(&self) -> &str {
        self.value.get("languageId").as_str().unwrap_or_default()
    }

    /// Refuses a change that the version does not show.
    pub fn check_follows(&self, previous: &Document, field: &Field) -> Result<()> {
        let hidden = self.shares(previous, ["uri", "workspaceRevision"])
            && !self.shares(previous, ["text", "languageId"])
            && self.version <= previous.version;
        let problem = format_args!("must be above {}, because the text or the language changed", previous.version);
        field.open_shape()?.get("modelVersion").ensure(!hidden, problem)
    }

    /// Whether this is a higher version of the same URI and language.
    pub fn succeeds(&self, previous: &Document) -> bool {
        self.shares(previous, ["uri", "languageId"]) && self.version > previous.version
    }

    fn shares(&self, other: &Document, keys: [&str; 2]) -> bool {
        keys.iter().all(|key| self.value.get(key) == other.value.get(key))
    }
}

/// Returns the version.
fn identity(shape: &Shape) -> Result<u64> {
    let uri = shape.get("uri").text(1..=2048)?;
    shape.get("uri").ensure(is_uri(uri), format_args!("is {uri:?}, and must have a scheme and no whitespace"))?;
    shape.get("languageId").text(1..=64)?;
    shape.get("languageId").id()?;
    shape.get("workspaceRevision").text_utf16(1..=128)?;
    shape.get("modelVersion").integer(1..=MAX_SAFE_INTEGER)
}

fn is_uri(text: &str) -> bool {
    let scheme = text.split_once(':').map_or("", |(scheme, _)| scheme);
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+.-".contains(c))
        && !text.contains(|c: char| c.is_whitespace() || c == '\u{FEFF}')
}

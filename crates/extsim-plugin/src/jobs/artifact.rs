//! A file that a job names as its product, and the checks on what the workspace says about it.

use crate::constants::BINARY_ARTIFACT_LIMITS;
use crate::data::{Field, Shape, Text, Value, sha256};
use crate::{Code, Result, object};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::ops::Range;

const MAX_LABEL: usize = 256;

#[derive(Clone)]
pub struct Artifact {
    pub id: String,
    pub path: Text,
    label: Option<Text>,
    revision: String,
    byte_length: usize,
}

impl Artifact {
    /// From the `{id, path, label?}` that a job passes. The workspace has yet to give the revision and length.
    pub fn requested(field: &Field) -> Result<Artifact> {
        Artifact::named(&field.shape(&["id", "path", "label"])?)
    }

    fn named(shape: &Shape) -> Result<Artifact> {
        Ok(Artifact {
            id: shape.get("id").id()?.to_owned(),
            path: shape.get("path").portable_path()?.clone(),
            label: shape.maybe("label", |label| label.text_utf16(1..=MAX_LABEL))?.cloned(),
            revision: String::new(),
            byte_length: 0,
        })
    }

    /// From a stored record.
    pub fn parse(field: &Field) -> Result<Artifact> {
        let shape = field.shape(&["id", "path", "label", "revision", "byteLength"])?;
        Artifact::named(&shape)?.measured(&shape)
    }

    fn measured(self, shape: &Shape) -> Result<Artifact> {
        Ok(Artifact {
            revision: shape.get("revision").hash()?.to_owned(),
            byte_length: shape.get("byteLength").integer(0..=BINARY_ARTIFACT_LIMITS.file_bytes)?,
            ..self
        })
    }

    /// Completed from the content and the revision that `readFile` gave.
    pub fn with_text(self, (content, claimed): (&str, &Text)) -> Result<Artifact> {
        let revision = sha256(content);
        if claimed.as_str() != revision {
            let problem = "a text artifact's revision must be the SHA-256 of its content";
            return Err(Code::Conflict.error(format!("the workspace gave {:?} another revision: {problem}", self.path)));
        }
        Ok(Artifact { revision, byte_length: content.len(), ..self })
    }

    /// Completed from what `captureBinaryFile` returned.
    pub fn with_capture(self, capture: &Field) -> Result<Artifact> {
        let shape = capture.shape(&["path", "revision", "byteLength", "readChunk"])?;
        let path = shape.get("path");
        path.ensure(*path.string()? == self.path, format!("must be the requested path, {:?}", self.path))?;
        shape.get("readChunk").function()?;
        self.measured(&shape)
    }

    pub fn to_value(&self) -> Value {
        object! {
            "id": &self.id,
            "path": &self.path,
            "label": self.label.as_ref(),
            "revision": &self.revision,
            "byteLength": self.byte_length,
        }
    }

    pub fn list(artifacts: &[Artifact]) -> Value {
        Value::array(artifacts.iter().map(Artifact::to_value))
    }

    /// The content that `readFile` gave, if the file is as the job left it.
    pub fn unchanged<'a>(&self, (content, revision): (&'a str, &Text)) -> Result<&'a str> {
        if revision.as_str() != self.revision || sha256(content) != self.revision {
            let message = format!("{:?} has changed since the job added it as artifact {:?}", self.path, self.id);
            return Err(Code::Conflict.error(message));
        }
        Ok(content)
    }

    /// The bytes that a chunk read asks for, cut at the end of the file.
    pub fn range(&self, revision: &Field, offset: &Field, length: &Field) -> Result<Range<usize>> {
        let length = length.integer(1..=BINARY_ARTIFACT_LIMITS.chunk_bytes)?;
        if revision.hash()? != self.revision {
            return Err(Code::Conflict.error(format!("artifact {:?} has the revision {}", self.id, self.revision)));
        }
        let offset = offset.integer(0..=self.byte_length)?;
        Ok(offset..self.byte_length.min(offset + length))
    }

    /// Checks what `readChunk` returned.
    pub fn chunk(&self, range: &Range<usize>, field: &Field) -> Result<Value> {
        let shape = field.shape(&["offset", "nextOffset", "eof", "data", "sha256"])?;
        let eof = range.end == self.byte_length;
        for (key, wanted) in [("offset", range.start.into()), ("nextOffset", range.end.into()), ("eof", eof.into())] {
            let wanted: Value = wanted;
            shape.get(key).ensure(*field.value.get(key) == wanted, format!("must be {}", wanted.to_json()))?;
        }
        let data = shape.get("data");
        let bytes =
            BASE64_STANDARD.decode(data.string()?.as_str()).map_err(|_| data.invalid("must be padded base64"))?;
        data.ensure(bytes.len() == range.len(), format!("must hold {} bytes, not {}", range.len(), bytes.len()))?;
        if shape.get("sha256").hash()? != sha256(bytes) {
            return Err(Code::Conflict.error(format!("{} is not the hash of {data}", shape.get("sha256"))));
        }
        Ok(field.copy())
    }
}

//! A port call, checked when it is made and carried out after any fault.

use super::port::Capture;
use crate::Result;
use crate::constants::LIMITS;
use crate::data::{Field, Text};
use crate::model::Args;
use crate::testing::ensure_not_aborted;
use std::ops::Range;
use std::rc::Rc;

pub(super) enum Action {
    Read,
    List,
    Write { content: String, expected_revision: Option<String> },
    Capture,
    Chunk(Rc<Capture>, Range<usize>),
}

pub(super) struct Request {
    pub path: Text,
    pub action: Action,
}

/// Only a list may name the root.
pub(super) fn path<'a>(operation: &str, path: &Field<'a>) -> Result<&'a Text> {
    if operation == "file.list" { path.path_or_root() } else { path.path() }
}

impl Request {
    /// `args` is the operation's name for faults, the options, and then the call's other arguments. A chunk's first
    /// is the ID of its capture.
    pub fn parse(operation: &str, args: &Args, capture: impl FnOnce() -> Result<Rc<Capture>>) -> Result<Request> {
        let keys: &[&str] = if operation == "file.write" { &["signal", "expectedRevision"] } else { &["signal"] };
        let options = args.get(1, "options").options(keys)?;
        let action = match operation {
            "file.read" => Action::Read,
            "file.list" => Action::List,
            "file.capture" => Action::Capture,
            "file.write" => {
                let content = args.get(3, "content").content(LIMITS.document_bytes)?.into();
                let expected = options.get("expectedRevision").nullable();
                let expected_revision = expected.map(|it| it.text(1..=128).map(Text::to_string)).transpose()?;
                Action::Write { content, expected_revision }
            }
            _ => {
                let capture = capture()?;
                let range = capture.range(&args.get(3, "offset"), &args.get(4, "length"))?;
                Action::Chunk(capture, range)
            }
        };
        let path = match &action {
            Action::Chunk(capture, _) => &capture.path,
            _ => path(operation, &args.get(2, "path"))?,
        };
        ensure_not_aborted(&options.get("signal"), operation)?;
        Ok(Request { path: path.clone(), action })
    }

    /// What `authorize` is asked.
    pub fn access(&self) -> &'static str {
        if matches!(self.action, Action::Write { .. }) { "write" } else { "read" }
    }
}

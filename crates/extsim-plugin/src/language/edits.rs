//! Text edits, and the edits to a workspace that rename, formatting and code actions propose.

use super::position::{Bounds, Lines, Range};
use super::request::Request;
use crate::constants::{LANGUAGE_EDIT_LIMITS, LIMITS};
use crate::data::{Field, Shape, Text, Value, sha256};
use crate::{Result, object};

const MAX_CHANGES: usize = 32;

#[derive(Clone, Debug)]
pub struct TextEdit {
    pub range: Range,
    pub text: Text,
}

impl TextEdit {
    pub fn to_value(&self) -> Value {
        object! { "range": self.range, "text": &self.text }
    }
}

/// Up to `most` edits that do not collide, in the order given.
pub fn text_edits(field: &Field, most: usize, bounds: Bounds) -> Result<Vec<TextEdit>> {
    let edit = |item: &Field| {
        let shape = item.shape(&["range", "text"])?;
        let range = bounds.for_edits().range(&shape.get("range"))?;
        Ok(TextEdit { range, text: shape.get("text").content(LIMITS.document_bytes)?.into() })
    };
    let edits = field.array(0..=most)?.iter().map(edit).collect::<Result<Vec<_>>>()?;
    let mut order: Vec<usize> = (0..edits.len()).collect();
    order.sort_by_key(|&index| edits[index].range.start);
    match order.windows(2).find(|pair| collide(edits[pair[0]].range, edits[pair[1]].range)) {
        Some(&[a, b]) => Err(field.invalid(format!(
            "has edits that overlap or share a start: [{a}] at {} and [{b}] at {}",
            edits[a].range, edits[b].range
        ))),
        _ => Ok(edits),
    }
}

/// Whether the outcome of two edits would depend on their order.
pub fn collide(a: Range, b: Range) -> bool {
    a.start == b.start || (a.start < b.end && b.start < a.end)
}

/// The text after edits that were checked against it.
pub fn apply(lines: &Lines, edits: &[TextEdit]) -> Vec<u16> {
    let mut sorted: Vec<_> = edits.iter().map(|edit| (lines.span(edit.range), &edit.text)).collect();
    sorted.sort_by_key(|(span, _)| span.start);
    let (mut edited, mut kept_from) = (Vec::new(), 0);
    for (span, text) in sorted {
        edited.extend(&lines.units()[kept_from..span.start]);
        edited.extend(text.to_utf16());
        kept_from = span.end;
    }
    edited.extend(&lines.units()[kept_from..]);
    edited
}

/// One checked change of an edit.
pub struct Change<'a> {
    pub field: Field<'a>,
    pub path: &'a Text,
    /// `None` unless its kind is `edit`.
    pub edits: Option<Vec<TextEdit>>,
}

/// Checks an edit. A change to the path of `request` is also checked against the document.
pub fn workspace_edit<'a>(field: &Field<'a>, request: Option<&Request>) -> Result<Vec<Change<'a>>> {
    let shape = field.shape(&["formatVersion", "id", "title", "changes"])?;
    super::exactly_one(&shape.get("formatVersion"))?;
    shape.get("id").uuid()?;
    shape.get("title").text_utf16(1..=LANGUAGE_EDIT_LIMITS.title)?;
    let mut paths = Vec::new();
    let changes = shape.get("changes").array(1..=MAX_CHANGES)?;
    changes.into_iter().map(|field| change(field, request, &mut paths)).collect()
}

fn change<'a>(field: Field<'a>, request: Option<&Request>, paths: &mut Vec<String>) -> Result<Change<'a>> {
    let kind = field.open_shape()?.get("kind").one_of(&["edit", "create", "move", "delete"])?;
    let own: &[&str] = match kind {
        "edit" => &["baseRevision", "edits"],
        "create" => &["content"],
        "move" => &["baseRevision", "newPath"],
        _ => &["baseRevision"],
    };
    let shape = field.shape(&[&["kind", "path", "reason"], own].concat())?;
    let path = distinct_path(&shape.get("path"), paths)?;
    shape.maybe("reason", Field::string)?;
    let request = request.filter(|request| request.path() == Some(path));
    if kind == "create" {
        shape.get("content").content(LIMITS.document_bytes)?;
    } else {
        base_revision(&shape, request)?;
    }
    if kind == "move" {
        distinct_path(&shape.get("newPath"), paths)?;
    }
    let edits = (kind == "edit").then(|| text_edits(&shape.get("edits"), usize::MAX, Request::bounds(request)));
    Ok(Change { path, edits: edits.transpose()?, field })
}

/// Paths that differ only in case are one file on macOS and Windows.
fn distinct_path<'a>(field: &Field<'a>, paths: &mut Vec<String>) -> Result<&'a Text> {
    let path = field.portable_path()?;
    let folded = path.to_lowercase();
    field.ensure(!paths.contains(&folded), format_args!("is {path:?}, which this edit already names"))?;
    paths.push(folded);
    Ok(path)
}

fn base_revision(change: &Shape, request: Option<&Request>) -> Result<()> {
    let field = change.get("baseRevision");
    let revision = field.text_utf16(1..=128)?;
    let Some(request) = request else { return Ok(()) };
    let hash = request.document.hash.get_or_init(|| sha256(request.document.text()));
    field.ensure(revision.as_str() == hash, format_args!("must be the SHA-256 of the document's text, {hash}"))
}

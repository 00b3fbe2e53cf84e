//! Completion items, and the text that accepting one would give.

use super::edits::{self, TextEdit};
use super::position::{Lines, Range};
use super::request::Request;
use super::snippet::Snippet;
use super::{NON_EMPTY, documentation, resolvable};
use crate::constants::LANGUAGE_LIMITS;
use crate::data::{Field, Text, Value};
use crate::{Result, object};

/// What a resolver may not change.
pub const FIXED: &[&str] = &["label", "insertText", "insertTextFormat", "range"];

const FIELDS: &[&str] = &[
    "label",
    "insertText",
    "detail",
    "documentation",
    "range",
    "insertTextFormat",
    "additionalTextEdits",
    "resolveData",
    "resolveToken",
];

pub struct Item<'a> {
    insert_text: &'a Text,
    snippet: Option<Snippet>,
    range: Option<Range>,
    additional: Vec<TextEdit>,
}

pub fn item<'a>(field: &Field<'a>, request: Option<&Request>) -> Result<Item<'a>> {
    let bounds = Request::bounds(request).for_edits();
    let shape = field.shape(FIELDS)?;
    shape.get("label").text_utf16(NON_EMPTY)?;
    let insert_text = shape.get("insertText").string()?;
    shape.maybe("detail", Field::string)?;
    documentation(&shape)?;
    resolvable::check(&shape)?;
    let format = shape.maybe("insertTextFormat", |format| format.one_of(&["literal", "snippet"]))?;
    let snippet = (format == Some("snippet")).then(|| Snippet::parse(&shape.get("insertText"))).transpose()?;
    let range = shape.maybe("range", |range| bounds.range(range))?;
    let range = range.or_else(|| request?.position.map(Range::at));
    let additional = shape
        .maybe("additionalTextEdits", |list| edits::text_edits(list, LANGUAGE_LIMITS.additional_edits, bounds))?
        .unwrap_or_default();
    if let Some(range) = range
        && let Some(index) = additional.iter().position(|edit| edits::collide(edit.range, range))
    {
        let problem = format!("has an edit, [{index}], that overlaps or shares a start with the insertion at {range}");
        return Err(shape.get("additionalTextEdits").invalid(problem));
    }
    Ok(Item { insert_text, snippet, range, additional })
}

/// `{snapshot, content, edits, tabstops}`, with the edits in document order and the stops placed in `content`.
pub fn prepare(field: &Field, request: &Request) -> Result<Value> {
    let Item { insert_text, snippet, range, additional: mut all } = item(field, Some(request))?;
    let range = range.expect("a completion request has a position");
    let lines = &request.document.lines;
    let before = all.iter().filter(|edit| edit.range.start < range.start);
    let start = before
        .fold(lines.span(range).start, |start, edit| start + edit.text.len_utf16() - lines.span(edit.range).len());

    let text = snippet.as_ref().map_or_else(|| insert_text.clone(), |snippet| Text::from_utf16(&snippet.text));
    all.push(TextEdit { range, text });
    all.sort_by_key(|edit| edit.range.start);
    let content = Lines::new(edits::apply(lines, &all));
    let tabstops = snippet.map(|snippet| snippet.tabstops(|offset| content.position(start + offset).into()));
    Ok(object! {
        "snapshot": request.document.identity(),
        "content": content.text(),
        "edits": Value::array(all.iter().map(TextEdit::to_value)),
        "tabstops": tabstops.unwrap_or(Value::Array(Vec::new())),
    })
}

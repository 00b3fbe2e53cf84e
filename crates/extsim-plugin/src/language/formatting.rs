//! Formatting options, and what a formatter may change.

use super::edits::{self, Change};
use super::position::{CR, LF, Lines};
use super::request::Request;
use crate::Result;
use crate::constants::LANGUAGE_EDIT_LIMITS;
use crate::data::{Field, Value};

const SWITCHES: &[&str] = &["trimTrailingWhitespace", "insertFinalNewline", "trimFinalNewlines"];
const ENDINGS: [(&str, &[u16]); 3] = [("lf", &[LF]), ("crlf", &[CR, LF]), ("cr", &[CR])];

pub fn options(field: &Field) -> Result<()> {
    let shape = field.shape(&[&["tabSize", "insertSpaces", "endOfLine"], SWITCHES].concat())?;
    shape.get("tabSize").integer(1..=LANGUAGE_EDIT_LIMITS.tab_size)?;
    shape.get("insertSpaces").boolean()?;
    shape.maybe("endOfLine", |policy| policy.one_of(&["preserve", "lf", "crlf"]))?;
    SWITCHES.iter().try_for_each(|name| shape.maybe(name, Field::boolean).map(drop))
}

/// The checked copy of a formatter's edit, or null if it would leave the request's text as it is.
pub fn edit(field: &Field, request: Option<&Request>) -> Result<Value> {
    let changes = edits::workspace_edit(field, request)?;
    let [Change { field: change, path, edits: Some(edits) }] = changes.as_slice() else {
        return Err(field.invalid("must have exactly one change, of kind \"edit\""));
    };
    let Some(request) = request else { return Ok(field.copy()) };
    change.ensure(request.path() == Some(path), format_args!("is for {path:?}, and not for the request's path"))?;
    if let Some(range) = request.range
        && let Some(index) = edits.iter().position(|edit| !range.contains(edit.range))
    {
        let at = edits[index].range;
        return Err(change.invalid(format!("has an edit, [{index}] at {at}, outside the requested range, {range}")));
    }
    let before = &request.document.lines;
    let after = edits::apply(before, edits);
    if after == before.units() {
        return Ok(Value::Null);
    }
    // A range formatter answers only for the line endings in its range.
    let span = request.range.map_or(0..before.units().len(), |range| before.span(range));
    let formatted = Lines::new(after[span.start..after.len() - (before.units().len() - span.end)].to_vec());
    let policy = request.value.get("formatOptions").get("endOfLine").as_str().unwrap_or("preserve");
    for (name, ending) in ENDINGS {
        let uses = |lines: &Lines| lines.endings().any(|found| found == ending);
        let allowed = name == policy || (policy == "preserve" && (uses(before) || before.endings().next().is_none()));
        change.ensure(
            allowed || !uses(&formatted),
            format_args!("leaves {} line endings, but endOfLine is {policy:?}", name.to_uppercase()),
        )?;
    }
    Ok(field.copy())
}

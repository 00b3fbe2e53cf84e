//! What a provider answers.

use super::document::Document;
use super::kind::Kind;
use super::position::{Bounds, Range};
use super::request::{ENVELOPE, Request, envelope};
use super::{NON_EMPTY, actions, completion, edits, formatting, outline, semantic, signature};
use crate::constants::{LANGUAGE_EDIT_LIMITS, LIMITS};
use crate::data::{Field, Shape, Value};
use crate::{Code, Result};

pub fn payload_key(kind: Kind) -> &'static str {
    if kind == Kind::Diagnostics { "diagnostics" } else { "data" }
}

/// The checked copy of a result. With its request, the identity and everything that depends on the text is checked too.
pub fn parse(kind: Kind, field: &Field, request: Option<&Request>) -> Result<Value> {
    let added: &[&str] = if kind == Kind::Diagnostics { &["diagnostics"] } else { &["kind", "data"] };
    let shape = field.shape(&[ENVELOPE, added].concat())?;
    envelope(&shape)?;
    Document::check_identity(&shape.get("snapshot"))?;
    request.map_or(Ok(()), |request| same_identity(&shape, request))?;
    if kind != Kind::Diagnostics {
        shape.get("kind").one_of(&[kind.name()])?;
    }
    let key = payload_key(kind);
    let result = field.copy().with(key, payload(kind, &shape.get(key), request)?);
    field.holding(&result).fits(LIMITS.result_bytes)?;
    Ok(result)
}

fn same_identity(result: &Shape, request: &Request) -> Result<()> {
    let expected = request.answer(Value::Undefined);
    match ENVELOPE.iter().find(|key| result.get(key).value != expected.get(key)) {
        Some(key) => Err(Code::StaleSnapshot.error(format!(
            "{} is {}, but the request has {}",
            result.get(key),
            result.get(key).value.to_json(),
            expected.get(key).to_json()
        ))),
        None => Ok(()),
    }
}

fn payload(kind: Kind, field: &Field, request: Option<&Request>) -> Result<Value> {
    use Kind::*;
    let bounds = Request::bounds(request);
    let items = |most| field.array(0..=most).map(Vec::into_iter);
    match kind {
        Hover | PrepareRename | Rename | FormatDocument | FormatRange if field.value.is_null() => {}
        Diagnostics => diagnostics(field, bounds)?,
        Completion => items(LIMITS.max_language_items)?.try_for_each(|it| completion::item(&it, request).map(drop))?,
        Hover => hover(field, bounds)?,
        Definition | References => items(LIMITS.max_language_items)?.try_for_each(|it| location(&it))?,
        DocumentSymbols => outline::symbols(field, bounds)?,
        SignatureHelp => signature::help(field)?,
        PrepareRename => rename_target(field, request)?,
        Rename => _ = edits::workspace_edit(field, request)?,
        FormatDocument | FormatRange => return formatting::edit(field, request),
        CodeActions => items(LANGUAGE_EDIT_LIMITS.actions)?.try_for_each(|it| actions::action(&it, request))?,
        SemanticTokens => _ = semantic::tokens(field, request.map(|request| &request.document.lines))?,
        FoldingRanges => outline::folding_ranges(field, bounds)?,
        InlayHints => outline::inlay_hints(field, bounds, request.and_then(|request| request.range))?,
        DocumentSymbolTree => outline::symbol_tree(field, bounds)?,
    }
    Ok(field.copy())
}

pub fn diagnostics(field: &Field, bounds: Bounds) -> Result<()> {
    for item in field.array(0..=LIMITS.max_diagnostics)? {
        let shape = item.shape(&["range", "severity", "message", "code", "source"])?;
        bounds.range(&shape.get("range"))?;
        shape.get("severity").one_of(&["error", "warning", "info", "hint"])?;
        shape.get("message").text(1..=LIMITS.message_length)?;
        shape.maybe("code", Field::string)?;
        shape.maybe("source", Field::string)?;
    }
    Ok(())
}

fn hover(field: &Field, bounds: Bounds) -> Result<()> {
    let shape = field.shape(&["text", "range"])?;
    shape.get("text").string()?;
    shape.maybe("range", |range| bounds.range(range)).map(drop)
}

fn location(field: &Field) -> Result<()> {
    let shape = field.shape(&["path", "range"])?;
    shape.get("path").path()?;
    Bounds::Anywhere.range(&shape.get("range")).map(drop)
}

fn rename_target(field: &Field, request: Option<&Request>) -> Result<()> {
    let shape = field.shape(&["range", "placeholder"])?;
    shape.get("placeholder").text_utf16(NON_EMPTY)?;
    let field = shape.get("range");
    let range = Request::bounds(request).for_edits().range(&field)?;
    field.ensure(range.start < range.end, "must not be empty")?;
    let Some(position) = request.and_then(|request| request.position) else { return Ok(()) };
    field.ensure(range.contains(Range::at(position)), format_args!("is {range}, and must contain position {position}"))
}

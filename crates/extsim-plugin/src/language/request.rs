//! What a provider is asked.

use super::document::Document;
use super::kind::Kind;
use super::position::{Bounds, Position, Range};
use super::{NON_EMPTY, exactly_one, formatting, result};
use crate::constants::{CODE_ACTION_KINDS, LANGUAGE_LIMITS, LIMITS, PROTOCOL_VERSION};
use crate::data::{Field, MAX_SAFE_INTEGER, Shape, Text, Value};
use crate::{Result, host, object};
use std::rc::Rc;

/// The fields that a result repeats.
pub const ENVELOPE: &[&str] = &["protocolVersion", "requestId", "scope", "snapshot"];

pub struct Request {
    pub kind: Kind,
    /// As the provider sees it.
    pub value: Value,
    pub document: Rc<Document>,
    pub position: Option<Position>,
    pub range: Option<Range>,
}

impl Request {
    pub fn parse_language(field: &Field) -> Result<Request> {
        Request::parse(Kind::language(&field.open_shape()?.get("kind"))?, field)
    }

    pub fn parse(kind: Kind, field: &Field) -> Result<Request> {
        let added: &[&str] = match kind {
            Kind::Diagnostics => &[],
            Kind::CodeActions => &["kind", "diagnosticContext"],
            _ => &["kind"],
        };
        let shape = field.shape(&[ENVELOPE, added, kind.inputs()].concat())?;
        envelope(&shape)?;
        if kind != Kind::Diagnostics {
            shape.get("kind").one_of(&[kind.name()])?;
        }
        let document = Rc::new(Document::parse(&shape.get("snapshot"))?);
        shape.maybe("diagnosticContext", |context| diagnostic_context(context, &document))?;
        Request::with_inputs(kind, field.copy(), &shape, document)
    }

    /// The request that a host makes of a caller's input. `added` holds the host's own fields.
    pub fn build(kind: Kind, document: Rc<Document>, added: Value, input: &Field) -> Result<Request> {
        let shape = input.options(kind.inputs())?;
        let value = object! { "protocolVersion": PROTOCOL_VERSION }
            .merge(added)
            .with("snapshot", &document.value)
            .with("kind", (kind != Kind::Diagnostics).then(|| kind.name()))
            .merge(input.copy());
        Request::with_inputs(kind, value, &shape, document)
    }

    fn with_inputs(kind: Kind, value: Value, input: &Shape, document: Rc<Document>) -> Result<Request> {
        let bounds = Bounds::BetweenCharacters(&document.lines);
        let (mut position, mut range) = (None, None);
        for &name in kind.inputs() {
            let field = input.get(name);
            match name {
                "position" => position = Some(bounds.position(&field)?),
                "range" => range = Some(bounds.range(&field)?),
                "path" => _ = field.portable_path()?,
                "newName" => _ = field.text_utf16(NON_EMPTY)?,
                "formatOptions" => formatting::options(&field)?,
                _ if field.value.is_undefined() => {}
                "includeDeclaration" => _ = field.boolean()?,
                "previousResultId" => _ = field.text_utf16(NON_EMPTY)?,
                _ => context(kind, &field)?,
            }
        }
        let value = match kind {
            Kind::CodeActions if value.get("context").is_undefined() => {
                value.with("context", object! { "triggerKind": "invoked" })
            }
            _ => value,
        };
        Field::new("request", &value).fits(LIMITS.request_bytes)?;
        Ok(Request { kind, value, document, position, range })
    }

    /// The document's path in the workspace, which only formatting and actions know.
    pub fn path(&self) -> Option<&Text> {
        if let Value::String(path) = self.value.get("path") { Some(path) } else { None }
    }

    /// Where a result's positions may lie, if its request is known.
    pub fn bounds(request: Option<&Request>) -> Bounds<'_> {
        request.map_or(Bounds::Anywhere, |request| Bounds::Inside(&request.document.lines))
    }

    /// An unchecked result that holds `payload`.
    pub fn answer(&self, payload: Value) -> Value {
        let repeated = Value::object(ENVELOPE[..3].iter().map(|key| (*key, self.value.get(key).clone())));
        let repeated = repeated.with("snapshot", self.document.identity()).with("kind", self.value.get("kind"));
        repeated.with(result::payload_key(self.kind), payload)
    }
}

/// Checks all of [`ENVELOPE`] but the snapshot.
pub fn envelope(shape: &Shape) -> Result<()> {
    exactly_one(&shape.get("protocolVersion"))?;
    shape.get("requestId").text_utf16(1..=128)?;
    host::scope(&shape.get("scope")).map(drop)
}

fn diagnostic_context(field: &Field, document: &Document) -> Result<()> {
    let shape = field.shape(&["revision", "diagnostics"])?;
    shape.get("revision").integer(0..=MAX_SAFE_INTEGER)?;
    result::diagnostics(&shape.get("diagnostics"), Bounds::Inside(&document.lines))
}

fn context(kind: Kind, field: &Field) -> Result<()> {
    match kind {
        Kind::Completion => trigger(&field.shape(&["triggerKind", "triggerCharacter"])?, "incomplete"),
        Kind::SignatureHelp => {
            let shape = field.shape(&[
                "triggerKind",
                "triggerCharacter",
                "isRetrigger",
                "activeSignature",
                "activeParameter",
            ])?;
            shape.get("isRetrigger").boolean()?;
            shape.maybe("activeSignature", |index| index.integer(0..=LANGUAGE_LIMITS.signatures - 1))?;
            if let Some(index) = shape.optional("activeParameter").and_then(Field::nullable) {
                index.integer(0..=LANGUAGE_LIMITS.parameters - 1)?;
            }
            trigger(&shape, "content-change")
        }
        _ => {
            let shape = field.shape(&["triggerKind", "only"])?;
            shape.get("triggerKind").one_of(&["invoked", "automatic"])?;
            let kinds = |only: &Field| only.unique(1..=CODE_ACTION_KINDS.len(), |kind| kind.one_of(CODE_ACTION_KINDS));
            shape.maybe("only", kinds).map(drop)
        }
    }
}

fn trigger(context: &Shape, own_kind: &'static str) -> Result<()> {
    let character = context.get("triggerCharacter");
    match context.get("triggerKind").one_of(&["invoked", "character", own_kind])? {
        "character" => character.text(1..=1).map(drop),
        _ => character.ensure(character.value.is_undefined(), "is only for the triggerKind \"character\""),
    }
}

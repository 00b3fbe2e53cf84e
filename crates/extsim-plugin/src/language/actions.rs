//! Code actions.

use super::request::Request;
use super::{edits, resolvable};
use crate::Result;
use crate::constants::{CODE_ACTION_KINDS, LANGUAGE_EDIT_LIMITS as LIMITS};
use crate::data::{Field, Value};

/// What a resolver may not change.
pub const FIXED: &[&str] = &["title", "kind", "isPreferred", "diagnosticIndices"];

pub fn action(field: &Field, request: Option<&Request>) -> Result<()> {
    let shape = field.shape(&[FIXED, &["edit", "disabled", "resolveData", "resolveToken"]].concat())?;
    shape.get("title").text_utf16(1..=LIMITS.title)?;
    kind(&shape.get("kind"), request)?;
    shape.maybe("isPreferred", Field::boolean)?;
    shape.maybe("diagnosticIndices", |indices| diagnostic_indices(indices, request))?;
    let has_edit = shape.maybe("edit", |edit| edits::workspace_edit(edit, request))?.is_some();
    let usable = resolvable::check(&shape)? || has_edit;
    match shape.optional("disabled") {
        Some(disabled) => {
            disabled.shape(&["reason"])?.get("reason").text_utf16(1..=LIMITS.disabled_reason)?;
            field.ensure(!usable, "is disabled, so it cannot have an edit or resolveData")
        }
        None => field.ensure(usable, "needs an edit or resolveData, or must be disabled"),
    }
}

/// Asking for `refactor` also asks for `refactor.extract`.
fn kind(field: &Field, request: Option<&Request>) -> Result<()> {
    let kind = field.one_of(CODE_ACTION_KINDS)?;
    let Some(only) = request.and_then(|request| request.value.get("context").get("only").as_array()) else {
        return Ok(());
    };
    let family = kind.split('.').next();
    let wanted = only.iter().map(Value::as_str).any(|asked| asked == Some(kind) || asked == family);
    field.ensure(wanted, format_args!("is {kind:?}, which request.context.only leaves out"))
}

fn diagnostic_indices(field: &Field, request: Option<&Request>) -> Result<()> {
    let known = request.map(|request| request.value.get("diagnosticContext").get("diagnostics"));
    let count = known.map(|diagnostics| diagnostics.as_array().map_or(0, <[Value]>::len));
    let index = |item: &Field| match (item.integer(0..=LIMITS.diagnostic_indices - 1)?, count) {
        (index, Some(count)) if index >= count => {
            Err(item.invalid(format!("is {index}, but request.diagnosticContext has {count} diagnostics")))
        }
        (index, _) => Ok(index),
    };
    field.unique(0..=LIMITS.diagnostic_indices, index).map(drop)
}

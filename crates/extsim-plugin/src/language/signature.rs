//! Signature help.

use super::documentation;
use crate::Result;
use crate::constants::LANGUAGE_LIMITS as LIMITS;
use crate::data::Field;

/// Checks null or `{signatures, activeSignature, activeParameter}`.
pub fn help(field: &Field) -> Result<()> {
    if field.value.is_null() {
        return Ok(());
    }
    let shape = field.shape(&["signatures", "activeSignature", "activeParameter"])?;
    let signatures = shape.get("signatures").array(1..=LIMITS.signatures)?;
    let counts = signatures.iter().map(parameter_count).collect::<Result<Vec<_>>>()?;
    let active = shape.get("activeParameter");
    match counts[shape.get("activeSignature").integer(0..=counts.len() - 1)?] {
        0 => active.ensure(active.value.is_null(), "must be null, because the active signature has no parameters"),
        count => active.integer(0..=count - 1).map(drop),
    }
}

fn parameter_count(signature: &Field) -> Result<usize> {
    let shape = signature.shape(&["label", "documentation", "parameters"])?;
    let length = shape.get("label").text_utf16(1..=LIMITS.signature_label)?.len_utf16();
    documentation(&shape)?;
    let parameters = shape.get("parameters").array(0..=LIMITS.parameters)?;
    for parameter in &parameters {
        let shape = parameter.shape(&["label", "documentation"])?;
        let offsets = shape.get("label").array(2..=2)?;
        let start = offsets[0].integer(0..=length - 1)?;
        offsets[1].integer(start + 1..=length)?;
        documentation(&shape)?;
    }
    Ok(parameters.len())
}

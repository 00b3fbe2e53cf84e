//! Documents, diagnostics and language providers.
//!
//! `request` and `result` check what crosses, with one module for each family of data. `registry` holds the state and
//! `calls` runs a provider. `hosted` and `standalone` are the two ways in, and `validators` has no state.

mod actions;
mod baselines;
mod calls;
mod completion;
mod document;
mod edits;
mod formatting;
mod hosted;
mod kind;
mod outline;
mod position;
#[cfg(test)]
mod properties;
mod provider;
mod registry;
mod request;
mod resolvable;
mod result;
mod semantic;
mod signature;
mod snippet;
mod standalone;
mod validators;

pub(crate) use hosted::dispatch as dispatch_hosted;
pub(crate) use registry::Registry;
pub(crate) use standalone::dispatch as dispatch_registry;
pub(crate) use validators::dispatch;

use crate::Result;
use crate::constants::LANGUAGE_LIMITS;
use crate::data::{Field, Shape};
use crate::host::Host;
use crate::model::State;
use standalone::Standalone;
use std::ops::RangeInclusive;

/// For a text that only the size of its request or result limits.
const NON_EMPTY: RangeInclusive<usize> = 1..=usize::MAX;

/// The registry behind a model, even a disposed one.
fn registry(state: &mut State) -> Result<&mut Registry> {
    if state.get::<Host>().is_ok() {
        return Ok(&mut state.get::<Host>()?.language);
    }
    Ok(&mut state.get::<Standalone>()?.registry)
}

fn exactly_one(version: &Field) -> Result<()> {
    version.ensure(version.value.as_f64() == Some(1.0), "must be 1")
}

fn documentation(shape: &Shape) -> Result<()> {
    shape.maybe("documentation", |text| text.text_utf16(0..=LANGUAGE_LIMITS.documentation)).map(drop)
}

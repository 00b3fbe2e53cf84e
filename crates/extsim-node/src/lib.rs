//! The native addon of the npm package: conversions only, one module for each area.
//!
//! - Every export is marked `#[napi(catch_unwind)]`, because a panic would otherwise abort Node.
//! - State lives in `#[napi]` objects and never in a `static`. Worker threads share this library's statics, and so do
//!   all the test files that one Jest process runs.
//! - Only primitives and JSON text cross (see [`wire`]). An object or error made here belongs to Node's main realm,
//!   where Jest's `instanceof` and strict equality do not recognise it.

pub mod cli;
pub mod harness;
mod harness_values;
pub mod isolate;
pub mod launch;
pub mod plugin;
pub mod scripts;
pub mod version;
pub mod wire;

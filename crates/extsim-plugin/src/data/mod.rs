//! Values from JavaScript, and the checks that every part of the SDK shares.

mod field;
mod json;
pub mod names;
mod text;
mod value;
pub(crate) mod wire;

pub use field::{Field, MAX_SAFE_INTEGER, Shape};
pub use json::{JsonLimits, sha256};
pub use text::Text;
pub use value::{Foreign, Object, Value};

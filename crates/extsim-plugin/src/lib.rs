//! The rules and the state of the editor-plugin host.

pub mod constants;
pub mod data;
mod error;

pub use error::{Code, Error, Result};

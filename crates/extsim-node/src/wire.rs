//! Arguments, results and errors as JSON text. The other end is `js/src/wire.ts`.
//!
//! A Rust string cannot hold a lone surrogate, so one arrives as U+FFFD, in a `String` argument and through [`parse`]
//! alike. Data that must stay exact travels as JSON text that Rust does not decode, such as a `RawValue`.

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fmt::Display;

/// An error for the JavaScript side to build and throw. `?` turns any Rust error into a plain `Error`.
#[derive(Debug, Serialize)]
pub struct Failure {
    name: &'static str,
    message: String,
}

impl Failure {
    /// `name` picks the class if it is `TypeError` or `RangeError`, and otherwise becomes the name of an `Error`.
    pub fn new(name: &'static str, message: impl Display) -> Failure {
        Failure { name, message: message.to_string() }
    }
}

impl<E: Display> From<E> for Failure {
    fn from(error: E) -> Failure {
        Failure::new("Error", error)
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Reply<T> {
    Value(T),
    Error(Failure),
}

/// Reads the text that `encode` made.
pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T, Failure> {
    serde_json::from_str(json).map_err(|error| Failure::new("TypeError", error))
}

/// Does the work of an export, and writes its outcome as the text that `unwrap` reads.
pub fn reply<T: Serialize>(work: impl FnOnce() -> Result<T, Failure>) -> String {
    let reply = work().map_or_else(Reply::Error, Reply::Value);
    serde_json::to_string(&reply).expect("a reply has only string keys")
}

//! Secrets: references that stand for them, and short leases on their bytes.
//!
//! The bytes never come here. JavaScript makes the one copy, zeroes it, and tells these rules only its length.

pub(crate) mod command;
mod resolver;

pub(crate) use resolver::dispatch;

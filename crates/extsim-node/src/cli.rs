//! `npx extsim`.

use napi_derive::napi;
use std::ffi::OsString;
use std::io::{self, Write};
use std::{iter, panic};

/// The exit status of a Rust program that panics.
const PANICKED: u8 = 101;

/// Runs the `extsim` command with these arguments, and returns its exit status.
#[napi(catch_unwind)]
pub fn run_cli(args: Vec<String>) -> u8 {
    let line = iter::once(OsString::from("extsim")).chain(args.into_iter().map(OsString::from));
    // Left to Node, a panic would exit with 1, which says that the extension failed.
    let status = panic::catch_unwind(|| extsim_cli::main(line)).unwrap_or(PANICKED);
    // Rust flushes only when its own `main` returns. With the output closed there is nobody left to tell.
    let _ = io::stdout().flush();
    status
}

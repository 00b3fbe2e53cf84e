//! Drives the `extsim` binary as a user would.

mod check;
mod config;
mod conformance;
mod determinism;
mod exit_status;
mod html;
mod inputs;
mod limits;
mod options;
mod plugin;
mod polyfill;
mod profile;
mod project;
mod readme;
mod shake;
mod shake_plugin;
mod support;
mod test_api;
mod timeline;
mod zoo;

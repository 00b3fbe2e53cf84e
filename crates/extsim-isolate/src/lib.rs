//! Runs an editor plugin, and a host for it, in realms of their own. It needs no Node.
//!
//! A [`Program`] is a plugin's modules. An [`Isolate`] is one life of it: a realm with no files, network or process,
//! which trades text messages with the host. What the messages mean is up to `js/src/plugin/isolate/`, whose two ends
//! run in the isolate and beside the host. A [`Plan`] puts that host in a second realm, on virtual time.
//!
//! ```
//! use extsim_isolate::{Plan, Program};
//! use extsim_kernel::Event;
//! use serde_json::json;
//!
//! let program = Program::open("../../examples/plugins/todo.mjs".as_ref())?;
//! let mut plan = Plan::default();
//! plan.grants = vec!["document.read".into(), "diagnostics.publish".into()];
//! plan.document = Some(json!({ "uri": "file:///a.md", "languageId": "markdown", "text": "TODO: write" }));
//!
//! let (sender, entries) = std::sync::mpsc::channel();
//! plan.run(&program, |_title| {}, move |entry| sender.send(entry).unwrap())?;
//! assert!(entries.try_iter().any(|entry| matches!(entry.event, Event::Diagnostic { .. })));
//! # Ok::<(), extsim_isolate::BadInput>(())
//! ```

mod driver;
mod isolate;
mod layer;
mod program;
mod world;

pub use driver::{News, Plan};
pub use extsim_plugin::constants::{JOB_LIMITS, PERMISSIONS, TEST_LIMITS};
pub use extsim_plugin::data::names::portable_path_problem;
pub use extsim_realm::Limits;
pub use isolate::Isolate;
pub use program::{BadInput, Program};

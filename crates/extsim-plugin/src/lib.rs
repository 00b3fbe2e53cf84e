//! The rules and the state of the editor-plugin host. It knows no JavaScript engine and does no I/O.
//!
//! One type matters to an engine: a [`Model`] stands behind each host, store or clock, and [`Model::call`] is the whole
//! native interface. Rust never calls JavaScript. An operation changes the state and returns a value and a list of
//! effects, which the layer in `js/src/plugin/` performs afterwards, so a listener may re-enter.
//!
//! # Adding an operation
//!
//! 1. Add an arm to your module's `dispatch`, and list a new module in `MODULES`. An arm checks its arguments with
//!    [`data::Field`], finds its state with [`model::State::get`], and answers with a [`data::Value`].
//! 2. Call it from JavaScript: `model.call("counter.add", amount)`, or `callStatic` if it has no state. The arguments
//!    are copied without running getters. The answer comes back deeply frozen, and an [`Error`] is thrown.
//! 3. To have JavaScript do something, [`emit`](model::Context::emit) an effect and handle it with `model.on`.
//! 4. To run a callback under a slot, a signal and a deadline, answer with the ID from
//!    [`begin`](model::Context::begin), and pass that to `model.perform`.
//!
//! ```
//! use extsim_plugin::model::{Args, Context, State, unknown};
//! use extsim_plugin::{Result, data::Value};
//!
//! struct Counter(u32);
//!
//! fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
//!     match name {
//!         "new" => state.set(Counter(0)),
//!         "add" => {
//!             let counter = state.get::<Counter>()?;
//!             counter.0 += args.get(0, "amount").integer(1..=10)?;
//!             cx.emit("changed", counter.0);
//!             Ok(counter.0.into())
//!         }
//!         _ => Err(unknown(name)),
//!     }
//! }
//! ```

mod command;
pub mod constants;
pub mod data;
pub mod data_schema;
mod error;
pub mod host;
mod jobs;
mod language;
pub mod manifest;
pub mod model;
mod profiler;
pub mod schemas;
mod secrets;
mod settings;
pub mod testing;
pub mod trace;
mod validators;

pub use error::{Code, Error, Result};
pub use model::Model;

/// Each module, by the part of an operation's name before the dot.
#[rustfmt::skip]
const MODULES: &[(&str, model::Dispatch)] = &[
    ("clock", testing::clock::dispatch),
    ("core", model::dispatch),
    ("parse", validators::dispatch),
    ("host", host::dispatch),
    ("commands", host::commands::dispatch),
    ("language", language::dispatch),
    ("providers", language::dispatch_hosted),
    ("registry", language::dispatch_registry),
    ("ports", host::ports::dispatch),
    ("faults", testing::faults::dispatch),
    ("profiler", profiler::dispatch),
    ("resources", testing::resources::dispatch),
    ("scenario", testing::scenario::dispatch),
    ("trace", trace::dispatch),
    ("workspace", testing::workspace::dispatch),
    ("secrets", secrets::dispatch),
    ("commandSecrets", secrets::command::dispatch),
    ("settings", settings::dispatch),
    ("settingsPort", settings::port::dispatch),
    ("jobs", jobs::dispatch),
    ("job", jobs::run::dispatch),
    ("jobStorage", jobs::storage::dispatch),
    ("jobStore", jobs::storage::memory::dispatch),
];

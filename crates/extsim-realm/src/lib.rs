//! QuickJS realms with deterministic budgets.
//!
//! An [`Engine`] is one microtask queue under one set of [`Limits`]. A [`Realm`] is one global object in it.
//! [`Realm::enter`] runs one task and says what went wrong. Values are those of [`rquickjs`]; bindings are tables.
//!
//! ```
//! use extsim_realm::rquickjs::{Result, Value};
//! use extsim_realm::{Call, Engine, Interface, Limits, Member, RealmOptions, run_script};
//! use std::{cell::Cell, rc::Rc};
//!
//! static COUNTER: Interface = Interface::new("Counter")
//!     .constructor(0, |call| call.construct(Rc::new(Cell::new(0.0))))
//!     .members(&[Member::method("add", 1, add), Member::getter("total", total)]);
//!
//! fn add<'js>(call: &Call<'js>) -> Result<Value<'js>> {
//!     let (total, amount) = (call.this_as::<Cell<f64>>()?, call.number(0)?);
//!     total.set(total.get() + amount);
//!     call.undefined()
//! }
//!
//! fn total<'js>(call: &Call<'js>) -> Result<Value<'js>> {
//!     call.returns(call.this_as::<Cell<f64>>()?.get())
//! }
//!
//! let engine = Engine::new(Limits::default());
//! let realm = engine.realm(RealmOptions::default())?;
//! let outcome = realm.enter(|ctx| {
//!     COUNTER.expose(ctx)?;
//!     let source = "const c = new Counter(); c.add('2'); Promise.reject(new Error('late')); c.total";
//!     run_script(ctx, "https://a.test/main.js", source)?.get::<f64>()
//! });
//! assert_eq!(outcome.value, Some(2.0));
//! assert_eq!(outcome.problems[0].failure.message, "Error: late");
//! # Ok::<(), extsim_realm::Dead>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | Keep Rust data with a realm | [`state`], [`set_state`], [`try_state`] |
//! | Hold a value between tasks | [`Kept`], or a slot of a [`Host`] object, which the collector traces |
//! | Make a function | [`function`], [`closure`], [`closure_with`], [`define_members`] |
//! | Build a property on first touch | [`define_lazy`], [`Interface::expose`] |
//! | Run code | [`run_script`], [`load_module`], [`Chunk`] |
//! | Call out to V8 in the middle of a task | [`Fiber`] |
//! | Fire `error` and `unhandledrejection` | [`set_reporter`], [`report`] |
//!
//! Never capture a `Value` or a `Ctx` in an `rquickjs::Function::new` closure, and never use `Persistent`: both abort
//! the process when the engine is freed. `Ctx::eval` fails in a realm that refuses eval.

mod budget;
mod builtins;
mod call;
mod code;
mod columns;
mod convert;
mod engine;
mod interface;
mod kept;
mod lazy;
mod module;
mod problem;
mod properties;
#[allow(unsafe_code)]
mod raw;
mod realm;
mod stand_in;
mod state;
mod trace;

pub use budget::Limits;
pub use builtins::{LocalZone, join_once, new_date, now, original, with_date_prototype};
pub use call::{Call, Native, closure, closure_with, function, unnamed_closure};
pub use code::{BUILT_IN, Chunk, Script, compile_script, run_script};
pub use convert::{ErrorKind, new_error, throw, to_boolean, to_number, to_string};
pub use engine::{Dead, Engine, after_microtasks, charge, checkpoint};
pub use interface::{Interface, Member, define_members};
pub use kept::Kept;
pub use lazy::define_lazy;
pub use module::{Module, ModuleKind, ModuleLoader, load_module, load_module_source, set_module_loader};
pub use problem::{Problem, Reporter, Uncaught, Verdict, describe, report, set_reporter};
pub use properties::Properties;
pub use raw::{
    Attributes, Host, WeakHost, buffer_bytes, define, define_accessor, define_tag, own_value, queue_microtask,
    write_buffer,
};
pub use raw::{CountingAllocator, thread_bytes};
pub use raw::{Fiber, Snapshot, Suspender, class_name, make_undetectable, new_fallback, new_float, new_view};
pub use realm::{Outcome, Realm, RealmId, RealmOptions, Sources, realm_id};
pub use rquickjs;
pub use stand_in::StandIn;
pub use state::{set_state, state, try_state};
pub use trace::{caller_location, current_stack};

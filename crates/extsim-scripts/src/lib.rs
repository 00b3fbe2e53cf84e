//! Runs injected scripts for unit tests: fresh realms, lasting realms and a virtual clock.
//!
//! An [`Executor`] makes a realm for each call and frees it before it returns. A [`Runtime`] keeps one for each
//! document and world, and may have a clock. Neither calls its user back: each way into a guest returns a [`Report`]
//! of what finished, so whoever delivers that may re-enter freely.
//!
//! ```
//! use extsim_scripts::{Injection, Options, Place, Runtime, World};
//! use serde_json::json;
//!
//! let mut runtime = Runtime::new(Options::from_json(&json!({ "clock": { "epoch": 50 } }))?);
//! let place = Place::new("shop", World::Isolated)?;
//! let nap = Injection::function("ms => new Promise(done => setTimeout(done, ms)).then(Date.now)", "[20]")?;
//! assert!(runtime.execute(&place, &nap)?.1.finished.is_empty());
//!
//! runtime.start_advance(20.0)?;
//! let report = runtime.step()?.expect("the timer finished a call");
//! runtime.stop_clock();
//! assert_eq!(report.finished[0].result.as_ref().unwrap().get(), "70");
//! # Ok::<(), extsim_scripts::Error>(())
//! ```

mod clock;
mod coverage;
mod document;
mod error;
mod executor;
mod globals;
mod host;
mod injection;
mod options;
mod place;
mod realm;
mod report;
mod runtime;

pub use error::Error;
pub use executor::Executor;
pub use globals::{Globals, Node};
pub use injection::Injection;
pub use options::Options;
pub use place::{Identity, Place, World};
pub use report::{Answer, CallId, Exception, Hit, Line, Loss, Report};
pub use runtime::Runtime;

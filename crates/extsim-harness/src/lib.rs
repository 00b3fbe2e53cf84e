//! Runs the browser model for unit tests: synchronously, with no realms and no worker lifecycle.
//!
//! A [`Harness`] applies each call at once, and collects the replies and events as [`News`]. The test's side takes
//! them and runs its callbacks after the harness has returned, so those may call in again.
//!
//! ```
//! use extsim_harness::{Delivery, Harness, Options};
//! use serde_json::json;
//!
//! let mut harness = Harness::new(Options::default())?;
//! let create = extsim_schema::function("alarms.create").unwrap();
//! harness.call(None, create, create.parse(&[&json!("tea"), &json!({ "delayInMinutes": 3 })]).unwrap())?;
//! harness.take_news();
//!
//! let deadline = harness.time_in("3m".parse::<extsim_kernel::Length>().unwrap().0);
//! while harness.step(deadline)? {}
//! assert!(matches!(harness.take_news().deliveries[..], [Delivery::Event { name: "alarms.onAlarm", .. }]));
//! # Ok::<(), extsim_harness::Error>(())
//! ```

mod channels;
mod clock;
mod harness;
mod injection;
mod news;
mod offscreen;
mod options;
mod registry;
mod state;
mod storage;
pub mod surface;

pub use channels::{ChannelNotice, ChannelRequest, PendingChannel};
pub use extsim_browser::seed::{DocumentInfo, DocumentSeed, TabSeed, WindowSeed};
pub use harness::{Harness, Started};
pub use injection::{Injection, Script, ScriptTarget, UncheckedTarget};
pub use news::{Delivery, News, Outcome};
pub use options::{Options, Permissions};
pub use registry::ContextSeed;
pub use storage::{TestValue, refusal_to_store};

/// Why the harness refused something that a test asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

impl From<extsim_browser::seed::SeedError> for Error {
    fn from(error: extsim_browser::seed::SeedError) -> Error {
        Error(error.0)
    }
}

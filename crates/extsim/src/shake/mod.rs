//! Finds timing bugs without a test: makes up runs, groups their failures by cause, and shrinks each to a short story.
//!
//! ```
//! use extsim::shake::{ExtensionSubject, Search, Subject};
//! use extsim::{Extension, Options};
//!
//! let manifest = r#"{
//!     "manifest_version": 3, "name": "Counter", "version": "1.0",
//!     "action": {}, "background": { "service_worker": "worker.js" }
//! }"#;
//! let worker = r#"
//!     let isInstalled = false;
//!     chrome.runtime.onInstalled.addListener(() => (isInstalled = true));
//!     chrome.runtime.onStartup.addListener(() => (isInstalled = true));
//!     chrome.action.onClicked.addListener(() => console.assert(isInstalled, "the state is gone"));
//! "#;
//! let extension = Extension::from_files([("manifest.json", manifest), ("worker.js", worker)])?;
//!
//! let subject = ExtensionSubject::new(extension, Options::default);
//! let mut search = Search::default();
//! search.runs = 100;
//! let results = search.run(&subject, &())?;
//!
//! let lines = subject.retell(&results.bugs[0].story).lines;
//! assert_eq!(lines, ["the worker stops (idle for 30 s)", "click the action"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cause;
mod departures;
mod extension;
mod findings;
mod kinds;
mod scenario;
mod search;
mod shrink;
mod story;
mod turbulence;

pub use cause::Cause;
pub use departures::describe_departure;
pub use extension::{ExtensionSubject, PageName, TabName, TabVerb, UserStep};
pub use findings::Seen;
pub use kinds::{Kind, Kinds};
pub use scenario::ScenarioSearch;
pub use search::{Bug, Results, SHRINK_TRIALS, Search, Shard, Watcher};
pub use shrink::{Shrinker, Shrinking};
pub use story::{Retelling, Run, Sighting, SourceTexts, Step, Story, Subject, Trial};
pub use turbulence::Turbulence;

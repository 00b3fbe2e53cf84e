//! A deterministic simulator for browser extensions.
//!
//! A [`Simulation`] is one browser with one [`Extension`]. It runs the extension's real code in virtual time, and
//! tells what happens as a stream of [`Entry`] values. The same extension and [`Options`] always give the same stream.
//!
//! ```
//! use extsim::{Event, Extension, Options, Simulation};
//! use std::{sync::mpsc, time::Duration};
//!
//! let manifest = r#"{
//!     "manifest_version": 3, "name": "Reminder", "version": "1.0",
//!     "permissions": ["alarms"], "background": { "service_worker": "worker.js" }
//! }"#;
//! let worker = r#"
//!     chrome.runtime.onInstalled.addListener(() => chrome.alarms.create("tea", { delayInMinutes: 240 }));
//!     chrome.alarms.onAlarm.addListener(({ name }) => console.log(`time for ${name}`));
//! "#;
//! let extension = Extension::from_files([("manifest.json", manifest), ("worker.js", worker)])?;
//!
//! let (sender, timeline) = mpsc::channel();
//! let mut simulation = Simulation::new(extension, Options::default(), move |entry| drop(sender.send(entry)));
//! simulation.install();
//! simulation.run_for(Duration::from_secs(24 * 60 * 60));
//!
//! let entry = timeline.try_recv()?;
//! assert!(matches!(entry.event, Event::Console { text, .. } if text == "time for tea"));
//! assert_eq!(entry.time.as_millis(), 4 * 60 * 60 * 1000);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod context;
mod coverage;
pub mod driver;
mod hazards;
mod hub;
mod intercept;
mod load;
mod options;
mod pace;
mod page;
pub mod shake;
mod simulation;
mod support;
mod task;
mod worker;

pub use extsim_browser::net::{
    CannedResponse, GlobError, Headers, NetError, Network, Request, RequestKind, SiteError, UrlGlob, type_of_file,
};
pub use extsim_browser::{
    CookieError, IdleState, InitialCookie, InitialStorage, MenuTarget, Refusal, TabId, TabInfo, UserAction,
};
pub use extsim_kernel::{
    Choices, Decision, Departure, Entry, Event, Failure, FailureKind, Fault, HazardKind, Key, Length, Level, Location,
    Question, Shuffle, Strategy, Time,
};
pub use extsim_package::{Extension, Language, LoadError};
pub use extsim_realm::{CountingAllocator, Limits};
pub use extsim_sources::{Coverage, CoverageReport, Sources};
#[doc(hidden)]
pub use extsim_sources::{tidy_path, write_atomically};
pub use extsim_web::TimeZone;
pub use intercept::{Gate, OperationError, Route, RouteId, StubCall};
pub use options::Options;
pub use simulation::Simulation;
pub use support::Feature;
pub use url::Url;

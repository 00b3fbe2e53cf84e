use crate::{Choices, InitialCookie, InitialStorage, Limits, Network};

/// How a simulation is set up. Start from the default and set what differs.
#[non_exhaustive]
pub struct Options {
    /// Seeds `Math.random`, `crypto` and the IDs that the browser draws. It does not affect the schedule.
    pub seed: u64,
    /// Decides the schedule. The default is calm.
    pub choices: Choices,
    pub network: Network,
    /// What `chrome.storage` holds before the extension's code first runs.
    pub storage: InitialStorage,
    /// The date at the start, in milliseconds since 1970. The default is the start of 2026 in UTC.
    pub start_time: f64,
    /// The cookies that the browser starts with.
    pub cookies: Vec<InitialCookie>,
    /// Of `Date` and `Intl`. `None` is UTC. The language is the [extension's](crate::Extension::load_in).
    pub time_zone: Option<crate::TimeZone>,
    /// For each worker and each page.
    pub limits: Limits,
    /// Counts which of the extension's statements, functions and branches run. Keep a clone to read it.
    pub coverage: Option<crate::Coverage>,
    /// Also report API calls, events, requests and the worker's starts and stops.
    pub verbose: bool,
    /// Treat the extension as one from the store, and not as an unpacked one.
    pub packed: bool,
    /// The user has turned on "Allow User Scripts", without which there is no `chrome.userScripts`.
    pub allow_user_scripts: bool,
    /// Expose `chrome.test`.
    pub test_api: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            seed: 0,
            choices: Choices::calm(),
            network: Network::default(),
            storage: InitialStorage::default(),
            start_time: extsim_browser::Settings::default().epoch_millis,
            cookies: Vec::new(),
            time_zone: None,
            limits: Limits::default(),
            coverage: None,
            verbose: false,
            packed: false,
            allow_user_scripts: false,
            test_api: false,
        }
    }
}

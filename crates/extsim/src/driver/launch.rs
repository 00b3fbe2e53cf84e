//! The options of `launch()`, and the extensions that launches share.

use super::{Driver, DriverError, Result, Span};
use crate::{Choices, Departure, Extension, InitialCookie, InitialStorage, Language, LoadError, Options, Shuffle, Url};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// How many extensions a process keeps loaded.
const MAX_LOADED: usize = 16;

/// A browser's setup as data. Paths are relative to the current folder.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct LaunchOptions {
    /// A folder, its manifest.json, a .zip or a .crx.
    pub extension: PathBuf,
    /// The folder to serve at each origin.
    pub sites: BTreeMap<String, PathBuf>,
    pub seed: u64,
    /// Draw the schedule from the seed.
    pub shuffle: bool,
    /// Repeat this schedule, whatever `shuffle` says.
    pub departures: Option<Vec<Departure>>,
    pub storage: InitialStorage,
    pub cookies: Vec<InitialCookie>,
    pub packed: bool,
    pub allow_user_scripts: bool,
    /// The date at the start, in milliseconds since 1970.
    pub start_time: Option<f64>,
    /// The browser's language, such as `pt-BR`.
    pub locale: Option<String>,
    /// Such as `Europe/Berlin`.
    pub timezone_id: Option<String>,
    pub timeout: Option<Span>,
    pub allow_unsupported: Vec<String>,
    /// The folder whose coverage report this browser adds to when it closes.
    pub coverage: Option<PathBuf>,
    /// Steps for each task.
    pub max_steps: Option<u64>,
    /// Bytes of heap for each worker and each group of pages.
    pub max_memory: Option<usize>,
}

impl LaunchOptions {
    /// A browser in which the extension is yet to be [installed](super::Call::Install).
    pub fn open(&self) -> Result<Driver> {
        self.open_with(|_| {})
    }

    /// As [`open`](LaunchOptions::open), with a last say over the options, such as their [`Choices`].
    pub fn open_with(&self, adjust: impl FnOnce(&mut Options)) -> Result<Driver> {
        if self.extension.as_os_str().is_empty() {
            return Err(DriverError::invalid("the option `extension` must name the built extension's folder"));
        }
        let language = self.locale.as_deref().map(str::parse).transpose().map_err(DriverError::Invalid)?;
        let extension = load(&self.extension, language.unwrap_or_default()).map_err(DriverError::invalid)?;
        let mut options = self.options()?;
        adjust(&mut options);
        let mut driver = Driver::new(extension, options);
        driver.timeout = self.timeout.map_or(driver.timeout, |timeout| timeout.0);
        driver.allowed_unsupported.clone_from(&self.allow_unsupported);
        let folder = self.coverage.as_ref().map(std::path::absolute).transpose();
        driver.coverage_folder =
            folder.map_err(|error| DriverError::Invalid(format!("the option `coverage`: {error}")))?;
        Ok(driver)
    }

    fn options(&self) -> Result<Options> {
        let mut options =
            Options { seed: self.seed, storage: self.storage.clone(), packed: self.packed, ..Options::default() };
        options.choices = match &self.departures {
            Some(departures) => Choices::replayed(departures.clone()),
            None if self.shuffle => Choices::seeded(Shuffle::new(self.seed)),
            None => Choices::calm(),
        };
        options.cookies.clone_from(&self.cookies);
        options.allow_user_scripts = self.allow_user_scripts;
        options.coverage = self.coverage.as_ref().map(|_| crate::Coverage::default());
        options.start_time = self.start_time.unwrap_or(options.start_time);
        options.time_zone = self.timezone_id.as_deref().map(str::parse).transpose().map_err(DriverError::Invalid)?;
        options.limits.steps = self.max_steps.unwrap_or(options.limits.steps);
        options.limits.memory = self.max_memory.unwrap_or(options.limits.memory);
        for (origin, folder) in &self.sites {
            let refuse = |reason: String| DriverError::Invalid(format!("cannot serve {origin}: {reason}"));
            let url = Url::parse(origin).map_err(|_| refuse("write an origin, such as http://a.test".into()))?;
            options.network.add_site(&url, folder).map_err(|error| refuse(error.to_string()))?;
        }
        Ok(options)
    }
}

/// Loads an extension, unless this process has it and nothing that was read of it has changed since.
pub(super) fn load(path: &Path, language: Language) -> std::result::Result<Arc<Extension>, LoadError> {
    /// The most recently used is last.
    static LOADED: Mutex<Vec<(PathBuf, Arc<Extension>)>> = Mutex::new(Vec::new());
    let loaded = || LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    let Ok(key) = path.canonicalize() else { return Extension::load_in(path, language) };
    let kept = loaded().extract_if(.., |(other, extension)| *other == key && *extension.language() == language).last();
    let extension = match kept {
        Some((_, extension)) if extension.files().are_unchanged() => extension,
        _ => Extension::load_in(path, language)?,
    };
    let mut loaded = loaded();
    if loaded.len() >= MAX_LOADED {
        loaded.remove(0);
    }
    loaded.push((key, extension.clone()));
    Ok(extension)
}

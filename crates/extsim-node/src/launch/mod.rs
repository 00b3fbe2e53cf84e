//! `launch()`. The other end is `js/src/launch/session.ts`.

mod intercept;
mod query;
mod shake;

use crate::wire::{Failure, parse, reply};
use extsim::driver::{Call, Driver, DriverError, LaunchOptions, Progress, Span};
use napi_derive::napi;
use query::Query;
use serde_json::{Value, json};
use std::path::PathBuf;

/// A constructor could throw only an error of the wrong realm, so it is made empty and then opened.
#[napi]
#[derive(Default)]
pub struct LaunchedBrowser {
    driver: Option<Driver>,
    /// Where the extension was loaded from, for naming its files in the timeline.
    path: PathBuf,
    intercepts: intercept::Intercepts,
}

#[napi]
impl LaunchedBrowser {
    #[napi(constructor, catch_unwind)]
    pub fn new() -> LaunchedBrowser {
        LaunchedBrowser::default()
    }

    #[napi(catch_unwind)]
    pub fn open(&mut self, options: String, shaker: Option<&mut shake::Shaker>) -> String {
        reply(|| {
            let options = read_options(&options)?;
            let driver = options.open_with(|options| {
                if let Some(trial) = shaker.and_then(|shaker| shaker.trial.take()) {
                    (options.seed, options.choices) = (trial.seed.into(), trial.choices);
                }
            });
            self.driver = Some(driver.map_err(failure)?);
            self.path = options.extension;
            Ok(())
        })
    }

    #[napi(catch_unwind)]
    pub fn start(&mut self, call: String, timeout: String) -> String {
        reply(|| {
            let (call, timeout): (Call, Option<Span>) = (read(&call)?, read(&timeout)?);
            self.driver()?.start(call, timeout.map(|span| span.0)).map(progress).map_err(failure)
        })
    }

    #[napi(catch_unwind)]
    pub fn resume(&mut self) -> String {
        reply(|| self.driver()?.resume().map(progress).map_err(failure))
    }

    #[napi(catch_unwind)]
    pub fn query(&mut self, query: String) -> String {
        let path = self.path.clone();
        reply(|| read::<Query>(&query)?.answer(self.driver()?, &path).map_err(failure))
    }

    #[napi(catch_unwind)]
    pub fn intercept(&mut self, command: String) -> String {
        reply(|| {
            let driver = self.driver.as_mut().ok_or("the browser is closed")?;
            self.intercepts.run(driver.simulation_mut(), read(&command)?)
        })
    }

    /// Frees all at once, since the garbage collector cannot see how much this holds.
    #[napi(catch_unwind)]
    pub fn close(&mut self) -> String {
        reply(|| self.driver.take().map_or(Ok(()), Driver::close).map_err(failure))
    }
}

impl LaunchedBrowser {
    fn driver(&mut self) -> Result<&mut Driver, Failure> {
        Ok(self.driver.as_mut().ok_or("the browser is closed")?)
    }
}

/// Through a `Value`, so that an error gives no line and column in text that the user never saw.
fn read<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, Failure> {
    serde_json::from_value(parse(json)?).map_err(|error| Failure::new("TypeError", error))
}

/// Serde does not say which value it refuses, so each is first read alone.
fn read_options(json: &str) -> Result<LaunchOptions, Failure> {
    for (name, value) in read::<serde_json::Map<String, Value>>(json)? {
        let alone = serde_json::from_value::<LaunchOptions>(json!({ &name: value }));
        alone.map_err(|error| Failure::new("TypeError", format!("the option `{name}` is wrong: {error}")))?;
    }
    read(json)
}

fn progress(progress: Progress) -> Value {
    match progress {
        Progress::Done(value) => json!({ "isDone": true, "value": value }),
        _ => json!({ "isDone": false }),
    }
}

fn failure(error: DriverError) -> Failure {
    Failure::new(if let DriverError::Timeout { .. } = error { "TimeoutError" } else { "Error" }, error)
}

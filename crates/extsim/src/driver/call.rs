//! The driver's verbs, as data.

use super::job::{Attempt, Job};
use super::{DriverError, ElementAction, Locator, PageId, Presence, Reading, Result, Target};
use super::{elements, evaluate, launch, navigation};
use crate::{Length, Simulation, UserAction};
use serde::Deserialize;
use serde_json::Value;
use std::path::PathBuf;
use std::time::Duration;

/// One verb. Its JSON form is what the npm package sends, such as `{"call": "advance", "by": "30m"}`.
#[derive(Clone, Debug, Deserialize)]
#[serde(tag = "call", rename_all = "camelCase")]
#[non_exhaustive]
pub enum Call {
    /// Installs the extension, and waits for the requests that it starts with.
    Install,
    /// Only runs what is ready.
    Settle,
    Advance {
        by: Span,
    },
    /// Gives the [`PageId`] of the page that this opened or navigated, once it has loaded, or else null.
    User {
        action: UserAction,
    },
    /// Updates the extension to the build at a path.
    Update {
        path: PathBuf,
    },
    /// As [`UserAction::OpenTab`]. A relative URL names one of the extension's files.
    OpenTab {
        url: String,
    },
    /// A relative URL is resolved against the page's.
    Goto {
        page: PageId,
        url: String,
    },
    Reload {
        page: PageId,
    },
    /// Goes through the page's history. -1 is back.
    Traverse {
        page: PageId,
        offset: i32,
    },
    /// Does nothing if the page is not open.
    Close {
        page: PageId,
    },
    WaitForLoad {
        page: PageId,
    },
    Content {
        page: PageId,
    },
    Title {
        page: PageId,
    },
    /// Presses a key where the focus is.
    Press {
        page: PageId,
        key: String,
    },
    /// Types where the focus is.
    Type {
        page: PageId,
        text: String,
    },
    /// Waits for one element that can take the action.
    Act {
        page: PageId,
        locator: Locator,
        action: ElementAction,
    },
    Read {
        page: PageId,
        locator: Locator,
        reading: Reading,
    },
    WaitFor {
        page: PageId,
        locator: Locator,
        state: Presence,
    },
    /// Runs a script, calls its value with `arg` if that is a function, and waits for the result.
    Evaluate {
        target: Target,
        source: String,
        #[serde(default)]
        arg: Value,
    },
    /// Evaluates again and again, until the result is truthy.
    WaitForFunction {
        target: Target,
        source: String,
        #[serde(default)]
        arg: Value,
    },
}

/// A length of virtual time. In JSON it is a number of milliseconds, or a text such as `"1h30m"`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Span(pub Duration);

impl TryFrom<Value> for Span {
    type Error = String;

    fn try_from(value: Value) -> std::result::Result<Span, String> {
        if let Value::String(text) = value {
            return text.parse().map(|Length(duration)| Span(duration));
        }
        let duration = value.as_f64().and_then(|millis| Duration::try_from_secs_f64(millis / 1000.0).ok());
        // Dividing by 1000 is not exact.
        let duration = value.as_u64().map(Duration::from_millis).or(duration);
        duration
            .map(Span)
            .ok_or("a duration is a finite number of milliseconds from 0, or a text such as \"30m\"".into())
    }
}

impl Call {
    /// Does what needs no waiting.
    pub(super) fn begin(self, simulation: &mut Simulation, timeout: Duration) -> Result<Job> {
        Ok(match self {
            Call::Install => {
                simulation.act(UserAction::Install)?;
                Job::new("", timeout, |simulation| {
                    let is_fetching = simulation.hub.requests.any_in_flight();
                    Ok(if is_fetching { Attempt::Resting } else { Attempt::Done(Value::Null) })
                })
            }
            Call::Settle => Job::done(()),
            Call::Advance { by } => Job::new("", by.0, |_| Ok(Attempt::Resting)),
            Call::User { action } => navigation::act(simulation, action, timeout)?,
            Call::Update { path } => {
                let build =
                    launch::load(&path, simulation.extension().language().clone()).map_err(DriverError::invalid)?;
                Job::done(simulation.update(build)?)
            }
            Call::OpenTab { url } => {
                let url = navigation::resolve(&simulation.hub.extension().url(""), &url)?;
                navigation::act(simulation, UserAction::OpenTab { url }, timeout)?
            }
            Call::Goto { page, url } => navigation::goto(simulation, page, &url, timeout)?,
            Call::Reload { page } => navigation::traverse(simulation, page, 0, timeout)?,
            Call::Traverse { page, offset } => navigation::traverse(simulation, page, offset, timeout)?,
            Call::Close { page } => Job::done(navigation::close(simulation, &page)?),
            Call::WaitForLoad { page } => simulation.url(&page).map(|_| navigation::wait_for_load(page, timeout))?,
            Call::Content { page } => Job::done(simulation.document(&page)?.1.content()),
            Call::Title { page } => Job::done(simulation.document(&page)?.1.title()),
            Call::Press { page, key } => Job::done(simulation.press(&page, &key)?),
            Call::Type { page, text } => Job::done(simulation.type_text(&page, &text)?),
            Call::Act { page, locator, action } => elements::act(page, locator, action, timeout),
            Call::Read { page, locator, reading } => elements::read(page, locator, reading, timeout),
            Call::WaitFor { page, locator, state } => elements::wait_for(page, locator, state, timeout),
            Call::Evaluate { target, source, arg } => evaluate::job(target, source, arg, false, timeout),
            Call::WaitForFunction { target, source, arg } => evaluate::job(target, source, arg, true, timeout),
        })
    }
}

use super::{InputError, Locator, PageId};
use crate::{Entry, Event, Failure, Length, Location, Refusal};
use std::fmt::{Display, Write};
use std::time::Duration;

/// Why a call of the driver failed. What goes wrong in the extension is in the timeline instead.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum DriverError {
    #[error("{0} is not open")]
    PageClosed(PageId),
    #[error("no element matches {0}")]
    NotFound(Locator),
    /// With an excerpt of each element.
    #[error("{locator} matches {} elements, and must match one:{}", found.len(), list(found))]
    Ambiguous { locator: Locator, found: Vec<String> },
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error("waited {} of virtual time for {awaited}, but {found}", Length(*waited))]
    Timeout { waited: Duration, awaited: String, found: String },
    /// With Chromium's name for the network error.
    #[error("{url} did not load: {error}")]
    LoadFailed { url: String, error: String },
    /// The code that was evaluated threw, or its promise was rejected.
    #[error("{}", .0.stack.as_ref().unwrap_or(&.0.message))]
    Threw(Box<Failure>),
    /// With where the code ran.
    #[error("{0} ended before the code had finished")]
    Interrupted(String),
    #[error("the extension has no service worker, or it failed to start")]
    NoWorker,
    #[error("a route or stub handler has not answered; use Driver::start and Driver::resume with such a handler")]
    HandlerPending,
    /// An option or an argument is wrong.
    #[error("{0}")]
    Invalid(String),
    /// From [`Driver::close`](super::Driver::close).
    #[error("{}", unclean(errors, unsupported))]
    Unclean { errors: Vec<Entry>, unsupported: Vec<Entry> },
}

impl DriverError {
    pub(super) fn invalid(problem: impl Display) -> DriverError {
        DriverError::Invalid(problem.to_string())
    }
}

/// One item a line, and only the first few of many.
pub(super) fn list(items: &[String]) -> String {
    const MAX_ITEMS: usize = 10;
    let more = (items.len() > MAX_ITEMS).then(|| format!("and {} more", items.len() - MAX_ITEMS));
    items.iter().take(MAX_ITEMS).chain(&more).map(|item| format!("\n  {}", item.replace('\n', "\n  "))).collect()
}

fn unclean(errors: &[Entry], unsupported: &[Entry]) -> String {
    let mut text = String::new();
    let sections = [
        (errors, "The extension failed, and the test did not take the errors with takeErrors():"),
        (unsupported, "The extension used what extsim does not simulate. Stub it, or list it in allowUnsupported:"),
    ];
    for (entries, heading) in sections.into_iter().filter(|(entries, _)| !entries.is_empty()) {
        let _ = writeln!(text, "{heading}{}", list(&entries.iter().map(describe).collect::<Vec<_>>()));
    }
    text.trim_end().into()
}

fn describe(entry: &Entry) -> String {
    let at = |location: &Option<Location>| {
        location.as_ref().map_or(String::new(), |it| format!("\n    at {}:{}:{}", it.url, it.line, it.column))
    };
    let what = match &entry.event {
        Event::Error(Failure { stack: Some(stack), .. }) => stack.clone(),
        Event::Error(Failure { message, location, .. }) => format!("{message}{}", at(location)),
        Event::Unsupported { name, location } => format!("{name}{}", at(location)),
        other => format!("{other:?}"),
    };
    format!("[{}, at {}] {what}", entry.context, Length(entry.time - crate::Time::ZERO))
}

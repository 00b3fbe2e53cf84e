//! Turns a run's entries into output and an exit status.

mod excerpt;
mod json;
mod places;
mod summary;
mod tally;
mod timeline;

use crate::html::Page;
use crate::settings::Settings;
use crate::status::Status;
use crate::terminal::{self, Output};
use anyhow::{Context, Result};
use extsim::{Entry, Event, Time};
pub use json::line as json_line;
pub use places::Places;
use places::Sources;
use std::path::PathBuf;
pub use summary::{count, heading};
use tally::Tally;
use timeline::Timeline;
pub use timeline::{clock, headline, words};

pub struct Report {
    output: Output,
    tally: Tally,
    timeline: Timeline,
    is_json: bool,
    is_verbose: bool,
    /// Whether the worker's starts and stops are shown, although they are details.
    pub shows_lifecycle: bool,
    page: Option<(PathBuf, Page)>,
}

impl Report {
    pub fn new(settings: &Settings) -> Report {
        Report {
            output: Output::new(),
            tally: Tally::new(&settings.accept),
            timeline: Timeline::new(Places::new(&settings.path), settings.length),
            is_json: settings.json,
            is_verbose: settings.verbose,
            shows_lifecycle: false,
            page: settings.html.clone().map(|file| (file, Page::default())),
        }
    }

    pub fn start(&mut self, title: &str, settings: &Settings, sources: Sources) {
        self.timeline.places.sources = Some(sources);
        if let Some((_, page)) = &mut self.page {
            page.title = title.into();
        }
        if !self.is_json {
            self.output.print(&summary::heading(title, settings));
        } else if let Some(file) = &settings.config_file {
            // Not among the JSON lines, which must not depend on where the files are.
            terminal::note(&format!("using {}", file.display()));
        }
    }

    pub fn add(&mut self, entry: &Entry) {
        let verdict = self.tally.add(&entry.event);
        if let Some((_, page)) = &mut self.page {
            page.add(entry.clone(), verdict.accepted);
        }
        let is_lifecycle = matches!(entry.event, Event::WorkerStart | Event::WorkerStop { .. });
        if self.is_verbose || !entry.event.is_detail() || is_lifecycle && self.shows_lifecycle {
            self.output.print(&if self.is_json {
                json::entry(entry, verdict)
            } else {
                self.timeline.entry(entry, verdict)
            });
        }
    }

    /// Adds a line of the command's own, which comes before the summary.
    pub fn conclude(&mut self, text: &str, object: &serde_json::Value) {
        self.output.print(&if self.is_json { json::line(object) } else { format!("\n{text}\n") });
    }

    pub fn set_diverged(&mut self, has_diverged: bool) {
        self.tally.has_diverged = has_diverged;
    }

    pub fn finish(&mut self, end: Time) -> Result<Status> {
        let (tally, places) = (&self.tally, &self.timeline.places);
        self.output.print(&if self.is_json { json::summary(tally, end) } else { summary::closing(tally, places, end) });
        self.output.finish().context("cannot write the output")?;
        if let Some((file, page)) = &self.page {
            page.save(file, places)?;
        }
        Ok(tally.status())
    }
}

/// The last entries of a timeline as `extsim run` prints them, without color. `extension` is the path it was loaded from.
pub fn timeline_text(entries: &[Entry], extension: &std::path::Path, sources: extsim::Sources) -> String {
    const MAX_ENTRIES: usize = 200;
    let length = entries.last().map_or(Time::ZERO, |entry| entry.time) - Time::ZERO;
    let (mut timeline, mut tally) = (Timeline::new(Places::new(extension), length), Tally::default());
    timeline.places.sources = Some(Box::new(move |url| sources.text(url)));
    let skipped = entries.len().saturating_sub(MAX_ENTRIES);
    let mut text = if skipped > 0 { format!("({skipped} earlier entries)\n") } else { String::new() };
    text.extend(entries[skipped..].iter().map(|entry| timeline.entry(entry, tally.add(&entry.event))));
    anstream::adapter::strip_str(&text).to_string()
}

//! Turns a run's entries into output and an exit status.

mod excerpt;
mod json;
mod places;
mod summary;
mod tally;
mod timeline;

use crate::settings::Settings;
use crate::status::Status;
use crate::terminal::{self, Output};
use extsim::{Entry, Time};
use places::{Places, Sources};
use std::io;
use tally::Tally;
use timeline::Timeline;

pub struct Report {
    output: Output,
    tally: Tally,
    /// Absent when the output is JSON.
    timeline: Option<Timeline>,
}

impl Report {
    pub fn new(settings: &Settings) -> Report {
        let timeline = (!settings.json).then(|| Timeline::new(Places::new(&settings.path), settings.length));
        Report { output: Output::new(), tally: Tally::new(&settings.accept), timeline }
    }

    pub fn start(&mut self, title: &str, settings: &Settings, sources: Sources) {
        if let Some(timeline) = &mut self.timeline {
            timeline.places.sources = Some(sources);
            self.output.print(&summary::heading(title, settings));
        } else if let Some(file) = &settings.config_file {
            // Not among the JSON lines, which must not depend on where the files are.
            terminal::note(&format!("using {}", file.display()));
        }
    }

    pub fn add(&mut self, entry: &Entry) {
        let verdict = self.tally.add(&entry.event);
        self.output.print(&match &self.timeline {
            Some(timeline) => timeline.entry(entry, verdict),
            None => json::entry(entry, verdict),
        });
    }

    pub fn finish(&mut self, end: Time) -> io::Result<Status> {
        self.output.print(&match &self.timeline {
            Some(timeline) => summary::closing(&self.tally, &timeline.places, end),
            None => json::summary(&self.tally, end),
        });
        self.output.finish()?;
        Ok(self.tally.status())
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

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

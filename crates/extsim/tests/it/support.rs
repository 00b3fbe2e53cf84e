use extsim::{Departure, Entry, Event, Extension, Options, Simulation};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// An extension whose worker is `worker.js`, with `more` added to its manifest.
pub fn extension(more: Value, files: &[(&str, &str)]) -> Arc<Extension> {
    let mut manifest = json!({
        "manifest_version": 3, "name": "Test", "version": "1.0",
        "background": { "service_worker": "worker.js" },
        "permissions": ["alarms", "scripting", "storage", "tabs"],
    });
    manifest.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let manifest = manifest.to_string();
    Extension::from_files(files.iter().copied().chain([("manifest.json", &*manifest)])).unwrap()
}

pub struct Run {
    pub entries: Vec<Entry>,
    pub departures: Vec<Departure>,
}

pub fn run(extension: Arc<Extension>, options: Options, open: &[&str], seconds: u64) -> Run {
    let entries = Rc::new(RefCell::new(Vec::new()));
    let sink = entries.clone();
    let mut simulation = Simulation::new(extension, options, move |entry| sink.borrow_mut().push(entry));
    simulation.install();
    for url in open {
        simulation.open_tab(url.parse().unwrap());
    }
    simulation.run_for(Duration::from_secs(seconds));
    Run { entries: entries.take(), departures: simulation.departures() }
}

pub fn run_worker(source: &str, seconds: u64) -> Run {
    run(extension(json!({}), &[("worker.js", source)]), verbose(), &[], seconds)
}

pub fn verbose() -> Options {
    let mut options = Options::default();
    options.verbose = true;
    options
}

impl Run {
    pub fn logged(&self) -> Vec<&str> {
        self.timed().into_iter().map(|(_, text)| text).collect()
    }

    pub fn timed(&self) -> Vec<(u64, &str)> {
        let logged = self.entries.iter().filter_map(|entry| match &entry.event {
            Event::Console { text, .. } => Some((entry.time.as_millis(), text.as_str())),
            _ => None,
        });
        logged.collect()
    }

    pub fn errors(&self) -> Vec<&str> {
        let errors = self.entries.iter().filter_map(|entry| match &entry.event {
            Event::Error(failure) => Some(failure.message.as_str()),
            _ => None,
        });
        errors.collect()
    }

    /// When each entry that passes the test happened.
    pub fn times_of(&self, test: impl Fn(&Event) -> bool) -> Vec<u64> {
        self.entries.iter().filter(|entry| test(&entry.event)).map(|entry| entry.time.as_millis()).collect()
    }
}

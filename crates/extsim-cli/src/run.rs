//! `extsim run`.

use crate::args::{RunArgs, SimulationArgs};
use crate::report::Report;
use crate::settings::Settings;
use crate::status::Status;
use anyhow::Result;
use extsim::{Extension, Simulation};
use std::cell::RefCell;
use std::rc::Rc;

pub fn run(args: SimulationArgs, run: RunArgs) -> Result<Status> {
    args.plugin.refuse_any()?;
    let settings = Settings::resolve(args, run)?;
    let extension = Extension::load(&settings.path)?;
    let report = Rc::new(RefCell::new(Report::new(&settings)));
    let sink = Rc::clone(&report);
    let title = format!("{} {}", extension.manifest().name, extension.manifest().version);
    let mut simulation = Simulation::new(extension, settings.options(), move |entry| sink.borrow_mut().add(&entry));
    let sources = simulation.sources();
    report.borrow_mut().start(&title, &settings, Box::new(move |url| sources.text(url)));

    simulation.install();
    for url in &settings.open {
        simulation.open_tab(url.clone());
    }
    let start = simulation.now();
    if settings.popup {
        simulation.run_until_loaded(settings.length);
        simulation.open_popup();
    }
    simulation.run_for(settings.length.saturating_sub(simulation.now() - start));

    report.borrow_mut().finish(simulation.now())
}

//! `extsim run`.

use crate::args::{RunArgs, SimulationArgs};
use crate::report::Report;
use crate::settings::Settings;
use crate::status::Status;
use anyhow::{Context, Result};
use extsim::{Coverage, Extension, Simulation};
use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;

pub fn run(args: SimulationArgs, run: RunArgs) -> Result<Status> {
    args.plugin.refuse_any()?;
    let coverage = run.coverage.clone().map(|folder| (folder, Coverage::default()));
    let settings = Settings::resolve(args, run)?;
    let extension = Extension::load(&settings.path)?;
    let report = Rc::new(RefCell::new(Report::new(&settings)));
    let sink = Rc::clone(&report);
    let title = format!("{} {}", extension.manifest().name, extension.manifest().version);
    let mut options = settings.options();
    options.coverage = coverage.as_ref().map(|(_, coverage)| coverage.clone());
    let mut simulation = Simulation::new(extension, options, move |entry| sink.borrow_mut().add(&entry));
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

    let status = report.borrow_mut().finish(simulation.now())?;
    coverage.iter().try_for_each(|(folder, coverage)| write_coverage(coverage, folder))?;
    Ok(status)
}

fn write_coverage(coverage: &Coverage, folder: &Path) -> Result<()> {
    let report = coverage.report();
    report.write(folder).with_context(|| format!("--coverage: cannot write to {}", folder.display()))?;
    let (covered, all) = report.statements();
    crate::terminal::note(&format!("{covered} of {all} statements ran; coverage is in {}", folder.display()));
    Ok(())
}

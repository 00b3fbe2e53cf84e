//! Runs a test's code in the worker or in a page.

use super::elements::patiently;
use super::job::{Attempt, Job};
use super::{DriverError, Locator, PageId, Result};
use crate::{Failure, Simulation, Time};
use extsim_browser::{ContextId, Owner};
use extsim_web::{Evaluated, Guest, PageElement};
use serde::Deserialize;
use serde_json::Value;
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

const STILL_FALSY: &str = "it is still falsy";

/// Where code is evaluated.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Target {
    /// Like an event, this starts the worker if need be, and resets its idle timer.
    Worker,
    /// With a locator, the function gets its one element before its argument.
    Page {
        page: PageId,
        #[serde(default)]
        world: World,
        #[serde(default)]
        element: Option<Locator>,
    },
}

/// One of the globals that share a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum World {
    /// The page's own.
    #[default]
    Main,
    /// That of the extension's content scripts.
    Isolated,
}

impl From<PageId> for Target {
    fn from(page: PageId) -> Target {
        Target::Page { page, world: World::Main, element: None }
    }
}

impl Target {
    fn ended(&self) -> DriverError {
        DriverError::Interrupted(match self {
            Target::Worker => self.name(),
            Target::Page { page, .. } => format!("the document of {page}"),
        })
    }

    pub(super) fn name(&self) -> String {
        match self {
            Target::Worker => "the worker".into(),
            Target::Page { page, element: None, .. } => page.to_string(),
            Target::Page { page, element: Some(locator), .. } => format!("{locator} in {page}"),
        }
    }
}

type Slot<T> = Rc<Cell<Option<T>>>;

struct Evaluation {
    target: Target,
    source: Arc<str>,
    arg: Value,
    must_be_truthy: bool,
    /// It is not evaluated twice at one instant, since what it starts would keep time from passing.
    falsy_at: Option<Time>,
    /// Filled when the worker has started, or has failed to.
    waking: Option<Slot<Option<ContextId>>>,
    running: Option<(Owner, Slot<std::result::Result<Evaluated, Failure>>)>,
}

pub(super) fn job(target: Target, source: String, arg: Value, must_be_truthy: bool, timeout: Duration) -> Job {
    let awaited =
        format!("{} result of the code in {}", if must_be_truthy { "a truthy" } else { "the" }, target.name());
    let mut evaluation =
        Evaluation { target, source: source.into(), arg, must_be_truthy, falsy_at: None, waking: None, running: None };
    Job::new(awaited, timeout, move |simulation| {
        let attempt = evaluation.attempt(simulation);
        if let Target::Page { page, .. } = &evaluation.target { patiently(simulation, page, attempt) } else { attempt }
    })
}

impl Evaluation {
    fn attempt(&mut self, simulation: &mut Simulation) -> Result<Attempt> {
        let (owner, slot) = match self.running.take() {
            Some(running) => running,
            None if self.falsy_at == Some(simulation.now()) => return Ok(Attempt::not_yet(STILL_FALSY)),
            None => {
                let Some((owner, guest, element)) = self.find_realm(simulation)? else {
                    return Ok(Attempt::not_yet("the worker has not started"));
                };
                let url = simulation.hub.sources.name_injected(&simulation.hub.extension(), &self.source);
                let slot = Slot::default();
                let sink = slot.clone();
                let done = move |outcome| sink.set(Some(outcome));
                let (source, arg) = (&self.source, &self.arg);
                simulation.as_task_of(Some(owner), move || guest.evaluate(&url, source, element, arg, done));
                (owner, slot)
            }
        };
        match slot.take() {
            Some(Ok(result)) if result.is_truthy || !self.must_be_truthy => Ok(Attempt::Done(result.value)),
            Some(Ok(_)) => {
                self.falsy_at = Some(simulation.now());
                Ok(Attempt::not_yet(STILL_FALSY))
            }
            _ if simulation.hub.runner(owner).is_none() => Err(self.target.ended()),
            Some(Err(mut failure)) => {
                simulation.hub.sources.restore_failure(&mut failure);
                Err(DriverError::Threw(failure.into()))
            }
            None => {
                self.running = Some((owner, slot));
                Ok(Attempt::not_yet("its promise is still pending"))
            }
        }
    }

    /// `None` while the worker is starting.
    fn find_realm(&mut self, simulation: &Simulation) -> Result<Option<(Owner, Guest, Option<PageElement>)>> {
        let Target::Page { page, world, element } = &self.target else {
            let waking = self.waking.take().unwrap_or_else(|| {
                let slot = Slot::default();
                let sink = slot.clone();
                simulation.hub.with_browser(|browser| browser.wake_worker(move |context| sink.set(Some(context))));
                slot
            });
            let Some(context) = waking.take() else {
                self.waking = Some(waking);
                return Ok(None);
            };
            let found = context.and_then(|it| Some((it.owner, simulation.hub.runner(it.owner)?.worker()?, None)));
            return found.map(Some).ok_or(DriverError::NoWorker);
        };
        let element = element.as_ref().map(|locator| simulation.element(page, locator)).transpose()?;
        let document = match &element {
            Some(element) => element.page().clone(),
            None => simulation.document(page)?.1,
        };
        let world = match world {
            World::Main => extsim_package::World::Main,
            World::Isolated => extsim_package::World::Isolated,
        };
        let owner = simulation.owner_of(&document);
        let world = owner.and_then(|owner| simulation.hub.runner(owner)).map_or(world, |runner| runner.present(world));
        let found = owner.zip(document.world(world));
        found.map(|(owner, guest)| Some((owner, guest, element))).ok_or_else(|| self.target.ended())
    }
}

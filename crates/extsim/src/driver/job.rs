//! The one loop that every call runs in.

use super::{DriverError, Result};
use crate::{Simulation, Time};
use extsim_browser::MAX_LOAD_TIME;
use serde_json::Value;
use std::time::Duration;

/// How long hops that keep causing more hops are followed, on a schedule that gives them time.
const MAX_SETTLING_TIME: Duration = MAX_LOAD_TIME.saturating_mul(2);

/// How far a call has come.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Progress {
    Done(Value),
    /// A route or stub handler has yet to answer. Time and choices stand still until it has, and the call is
    /// [resumed](super::Driver::resume).
    WaitingForHandler,
}

pub(super) enum Attempt {
    Done(Value),
    /// With what is there instead.
    NotYet(Found),
    /// Not yet, and at the deadline that is no failure.
    Resting,
}

/// Put into words only if the call times out.
pub(super) type Found = Box<dyn FnOnce(&Simulation) -> String>;

impl Attempt {
    pub fn not_yet(found: impl Into<String>) -> Attempt {
        let found = found.into();
        Attempt::NotYet(Box::new(|_| found))
    }
}

type Try = Box<dyn FnMut(&mut Simulation) -> Result<Attempt>>;

/// A call that has begun. It is tried again each time the simulation has come to rest, until its deadline.
pub(super) struct Job {
    awaited: String,
    timeout: Duration,
    deadline: Option<Time>,
    attempt: Try,
    outcome: Option<Result<Value>>,
    /// Whether its first attempt comes before the last call's effects have arrived.
    pub begins_in_haste: bool,
    /// Whether it ends before its own have.
    pub ends_in_haste: bool,
}

impl Job {
    pub fn new(
        awaited: impl Into<String>,
        timeout: Duration,
        attempt: impl FnMut(&mut Simulation) -> Result<Attempt> + 'static,
    ) -> Job {
        let (awaited, attempt) = (awaited.into(), Box::new(attempt));
        Job { awaited, timeout, deadline: None, attempt, outcome: None, begins_in_haste: false, ends_in_haste: false }
    }

    /// Only lets the simulation come to rest.
    pub fn done(value: impl Into<Value>) -> Job {
        let value = value.into();
        Job::new("", Duration::ZERO, move |_| Ok(Attempt::Done(value.clone())))
    }

    pub fn run(&mut self, simulation: &mut Simulation) -> Result<Progress> {
        let deadline = *self.deadline.get_or_insert(simulation.now() + self.timeout);
        loop {
            let is_hasty = std::mem::take(&mut self.begins_in_haste) || self.ends_in_haste && self.outcome.is_some();
            if !is_hasty {
                simulation.settle();
            }
            if !is_hasty && simulation.is_waiting_for_handler() {
                return Ok(Progress::WaitingForHandler);
            }
            if let Some(outcome) = self.outcome.take() {
                return outcome.map(Progress::Done);
            }
            self.outcome = match (self.attempt)(simulation) {
                Ok(Attempt::Done(value)) => Some(Ok(value)),
                Err(error) => Some(Err(error)),
                Ok(_) if is_hasty => None,
                Ok(_) if simulation.step(deadline.max(simulation.now())) && simulation.now() <= deadline => None,
                Ok(_) if simulation.is_waiting_for_handler() => None,
                Ok(last) => {
                    simulation.run_for(deadline - simulation.now().min(deadline));
                    Some(self.give_up(simulation, last))
                }
            };
        }
    }

    fn give_up(&self, simulation: &Simulation, last: Attempt) -> Result<Value> {
        let Attempt::NotYet(found) = last else { return Ok(Value::Null) };
        Err(DriverError::Timeout { waited: self.timeout, awaited: self.awaited.clone(), found: found(simulation) })
    }
}

impl Simulation {
    /// Runs all that is ready now. On a schedule where hops take time, it also waits for those in flight, so that a
    /// call ends in the same state as on the calm one.
    pub(super) fn settle(&mut self) {
        let limit = self.now() + MAX_SETTLING_TIME;
        while self.now() <= limit {
            let last_hop = self.hub.scheduler.borrow().last_slow_hop();
            if !self.step(last_hop.max(self.now())) {
                break;
            }
        }
    }
}

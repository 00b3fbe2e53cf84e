//! Virtual time, ordering and randomness for a simulation.
//!
//! Two types matter. The [`Scheduler`] holds every pending task on a [`Lane`] and moves the clock. [`Choices`]
//! answers each decision that it leaves open, and keeps the answers that were not calm, so that a run can be repeated.
//! [`Faults`] queues what should go wrong, and a [`Ledger`] knows what is still open.
//!
//! ```
//! use extsim_kernel::{Choices, Scheduler, Time};
//! use std::time::Duration;
//!
//! let mut scheduler = Scheduler::new(Choices::calm());
//! let lane = scheduler.lane("worker", Duration::ZERO);
//! scheduler.post_at(Time::from_millis(500), lane, "timer", "later");
//! scheduler.post(lane, "call", "now");
//! assert_eq!(scheduler.next(Time::MAX), Some("now"));
//! assert_eq!(scheduler.next(Time::MAX), Some("later"));
//! assert_eq!(scheduler.now().as_millis(), 500);
//! ```

mod choices;
mod faults;
mod ledger;
mod length;
mod log;
pub mod probes;
pub mod pulse;
mod random;
mod scheduler;
mod shuffle;
mod time;

pub use choices::{Choices, Decision, Departure, Key, Question, Strategy};
pub use faults::{Fault, Faults};
pub use ledger::{Ledger, Resource, ResourceKind, Ticket};
pub use length::Length;
pub use log::{Entry, Event, Failure, FailureKind, HazardKind, Level, Location};
pub use random::Random;
pub use scheduler::{HoldId, Lane, MAX_RANK, Scheduler, TimerId};
pub use shuffle::Shuffle;
pub use time::Time;

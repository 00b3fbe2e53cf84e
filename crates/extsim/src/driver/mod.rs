//! Drives a simulation as a user would.

mod error;
mod pages;

pub use error::DriverError;
pub use extsim_web::{Control, ControlKind, ElementState, InputError, Locator, RoleQuery, TextMatch};
pub use pages::{ElementAction, PageId};

//! A model of the browser's own process: its windows and tabs, the extension's worker and the `chrome.*` namespaces.
//!
//! It knows no JavaScript engine and has no clock. A driver hands the [`Browser`] an [`Input`] and the time, and gets
//! back [`Effect`]s: messages for the contexts where code runs, and requests to be woken later. Delivering them is up
//! to the driver, after the model has returned.

mod active_tab;
pub mod api;
mod browser;
pub mod channel;
mod contexts;
pub mod csp;
mod documents;
mod events;
pub mod faults;
pub mod frames;
pub mod gesture;
mod grants;
mod ids;
mod inspect;
mod lifecycle;
mod navigation;
pub mod net;
mod policy;
pub mod protocol;
pub mod rules;
mod scripts;
pub mod seed;
mod strip;
mod traffic;
mod user;
mod wakeups;
pub mod web;
mod worker;

pub use api::ActionState;
pub use api::InitialStorage;
pub use browser::{Browser, Effect, Input, Settings};
pub use contexts::{Context, ContextKind};
pub use documents::Place;
pub use events::late_listener;
pub use grants::Grants;
pub use ids::{CallId, ContextId, DocumentId, InjectionId, Owner, TabId, WindowId};
pub use inspect::LoadState;
pub use navigation::MAX_LOAD_TIME;
pub use policy::{Policy, Quota};
pub use strip::MAX_TABS;
pub use user::{IdleState, MenuTarget, Refusal, TabInfo, UserAction};
pub use wakeups::{Due, MAX_HOP_TIME, WakeupId};
pub use web::cookies::{CookieError, InitialCookie};

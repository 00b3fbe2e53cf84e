//! What guest code sees: web and chrome.* bindings.
//!
//! A [`Guest`] is one realm with the globals of its [`Scope`]. It reaches the world only through its [`Host`], which
//! owns the clock, the randomness, the log and the queue of tasks. What Chromium has and is not simulated exists by
//! name, and using it is [`unsupported`].

mod abort;
mod base64;
mod browser;
mod channels;
pub mod chrome;
mod clone;
mod console;
mod crypto;
mod dialogs;
mod dom;
mod encoding;
mod evaluate;
mod event;
mod exception;
mod fetch;
mod globals;
mod guest;
mod host;
mod idl;
mod idle;
mod injection;
mod interaction;
mod intl;
mod location;
mod locator;
mod locks;
mod modules;
mod navigator;
mod page;
mod pairs;
mod performance;
mod promise;
mod report;
mod scheduler;
mod scope;
mod singleton;
mod stores;
mod streams;
mod strict_result;
mod style;
mod subtle;
mod surface;
mod timers;
mod trusted_types;
mod units;
mod unsupported;
mod url;
mod url_search_params;
mod user_agent;
mod worker;

pub use browser::{Errand, deliver_notice};
pub use evaluate::Evaluated;
pub use exception::{dom_exception, new_dom_exception};
pub use guest::Guest;
pub use host::{FetchDone, GuestTask, Host, ScriptPurpose, TaskSource, TimerLabel, host, queue_task};
pub use interaction::{InputError, PageElement};
pub use intl::TimeZone;
pub use locator::{Control, ControlKind, ElementState, Locator, RoleQuery, TextMatch};
pub use page::{Embedder, Frame, InitialDocument, LoadDelay, Page, PageGroup, WeakPageGroup};
pub use promise::on_awaited;
pub use report::{call_and_report, report_exception};
pub use scope::{Policy, Scope};
pub use strict_result::strict_result;
pub use timers::report_lost_timers;
pub use unsupported::{is_excused, unsupported};
pub use worker::LifecycleEvent;

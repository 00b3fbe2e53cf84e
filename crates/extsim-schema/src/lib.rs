//! Chromium's extension APIs as data: what exists, who can see it, and which arguments it accepts.
//!
//! [`root`] is the `chrome` object, a tree of [`Member`]s, and [`find`] looks one up by its dotted name.
//! [`Function::parse`] checks a call as Chromium does and turns its arguments into JSON. It reads them through
//! [`GuestValue`], so the same rules serve any JavaScript engine.
//!
//! ```
//! use serde_json::json;
//!
//! let update = extsim_schema::function("tabs.update").unwrap();
//! let properties = json!({ "muted": true });
//! let call = update.parse(&[&properties]).unwrap();
//! assert_eq!(call.args, [json!(null), json!({ "muted": true })]);
//!
//! let error = update.parse(&[&json!({ "href": "a" })]).unwrap_err();
//! assert!(error.to_string().ends_with("Unexpected property: 'href'."));
//! ```

pub mod binary;
mod convert;
mod exposure;
mod guest;
mod member;
mod signature;
mod spec;
mod special;
mod table;

pub use convert::{MAX_DEPTH, MAX_SIZE, script_result, strict_script_result};
pub use exposure::{ContextKind, Exposure, is_grantable_permission, is_known_permission};
pub use guest::{Brand, GuestValue, Refusal, Shape};
pub use member::{Constructor, Event, Kind, Member, event, find, function, root};
pub use signature::{Call, Function, Reply};

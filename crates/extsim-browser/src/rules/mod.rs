//! The rules of `chrome.declarativeNetRequest`: their checks, and how a request finds those that it matches.
//!
//! Nothing here knows a browser or an extension, so one [`Ruleset`] serves them all.

mod check;
mod headers;
mod matching;
mod redirect;
mod regex;
mod ruleset;
mod syntax;
mod url_filter;

pub(crate) use check::is_header_name;
pub(crate) use headers::HeaderEditor;
pub use matching::{Query, Rule};
pub(crate) use regex::{Regex, RegexError};
pub use ruleset::Ruleset;
pub(crate) use syntax::ActionType;
pub use syntax::{Method, ResourceType};

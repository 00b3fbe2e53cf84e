//! An extension as it is shipped: its files, its manifest and its locales, read as Chromium reads them.
//!
//! [`Extension`] is loaded once and shared by every simulation that runs it. What Chromium would refuse to install is
//! a [`LoadError`] that names the file, the place and the fix.
//!
//! ```
//! use extsim_package::Extension;
//!
//! let manifest = r#"{
//!     // Comments are allowed.
//!     "manifest_version": 3, "name": "Hello", "version": "1.0",
//!     "content_scripts": [{ "matches": ["https://*.example.com/*"], "js": ["hello.js"] }]
//! }"#;
//! let extension = Extension::from_files([("manifest.json", manifest), ("hello.js", "console.log('hello')")])?;
//!
//! let script = &extension.manifest().content_scripts[0];
//! assert!(script.matches(&"https://www.example.com/".parse()?));
//! assert_eq!(&*extension.files().text(&script.js[0])?, "console.log('hello')");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod archive;
mod extension;
mod files;
mod id;
mod json;
mod language;
mod locale;
mod manifest;
mod pattern;
mod problem;
mod project;
mod stamps;

pub use extension::Extension;
pub use files::{FileError, Files};
pub use id::is_valid as is_extension_id;
pub use language::Language;
pub use locale::Messages;
pub use manifest::{
    Action, Background, Command, ContentScript, ExternallyConnectable, Manifest, OptionsPage, RunAt, World,
};
pub use pattern::{MatchPattern, PatternError, Schemes};
pub use problem::{LoadError, Place, Problem};

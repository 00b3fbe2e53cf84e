//! From an extension's build back to what its author wrote: source maps, and coverage that follows them.
//!
//! It knows no JavaScript engine. [`Sources`] rewrites the places in a run's failures. [`Coverage`] gives the text to
//! run in place of a script, and turns the counts into reports.

mod coverage;
mod files;
mod map;
mod position;
mod sources;

pub use coverage::{COUNT_FUNCTION, Coverage, CoverageReport};
pub use files::write_atomically;
pub use map::tidy_path;
pub use sources::Sources;

//! From workspace paths to places on disk, and back.

use crate::{Folder, failed, is_absent};
use extsim_plugin::data::Text;
use extsim_plugin::testing::workspace::ensure_portable;
use extsim_plugin::{Error, Result};
use std::fs;
use std::path::{Path, PathBuf};

impl Folder {
    /// Where a path is or would be, with every link on the way resolved and checked.
    pub(crate) fn locate(&self, path: &Text) -> Result<PathBuf> {
        ensure_portable(path)?;
        let mut place = self.root.clone();
        for segment in path.split_terminator('/') {
            place.push(segment);
            match fs::symlink_metadata(&place) {
                Ok(_) => place = self.resolve(&place).ok_or_else(|| leads_out(path))?,
                Err(error) if is_absent(&error) => {}
                Err(error) => return Err(failed("reach", path)(error)),
            }
        }
        Ok(place)
    }

    fn resolve(&self, place: &Path) -> Option<PathBuf> {
        let target = fs::canonicalize(place).ok()?;
        self.name_of(&target).is_some_and(|name| ensure_portable(&name).is_ok()).then_some(target)
    }

    /// The workspace path of a place, if it is in the folder and its name is Unicode.
    pub(crate) fn name_of(&self, place: &Path) -> Option<Text> {
        let segments: Option<Vec<_>> = place.strip_prefix(&self.root).ok()?.iter().map(|name| name.to_str()).collect();
        Some(segments?.join("/").into())
    }
}

fn leads_out(path: &Text) -> Error {
    Error::unsafe_path(format!("{path:?} goes through a link that is broken or leads out of the workspace"))
}

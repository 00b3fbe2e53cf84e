//! A plugin workspace over the real files in a folder.
//!
//! [`Folder`] only finds, reads and replaces files. Revisions, lists and captures are those of the memory workspace,
//! in `extsim_plugin::testing::workspace`. [`Folder::copy`] makes such a workspace, for a run that must change nothing.

mod paths;
mod save;

use extsim_plugin::constants::{BINARY_ARTIFACT_LIMITS, LIMITS, TEST_LIMITS};
use extsim_plugin::data::{Text, Value, sha256};
use extsim_plugin::model::{Args, Context, State, unknown};
use extsim_plugin::testing::workspace::{Entry, Files, MemoryFiles, Workspace, too_large};
use extsim_plugin::{Code, Error, Result};
use std::borrow::Cow;
use std::fmt::Debug;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// For `Model::with_module`. After `open`, the model answers the `workspace.…` operations of a port.
pub fn dispatch(name: &str, state: &mut State, args: &Args, _: &mut Context) -> Result<Value> {
    match name {
        "open" => {
            let directory = args.get(0, "directory").text(1..=usize::MAX)?;
            state.set(Workspace::new(Folder::open(Path::new(directory.as_str()))?))
        }
        _ => Err(unknown(name)),
    }
}

/// The files below one directory, less those whose names are not portable, such as `.git` and `.env`.
/// A link is followed only to another such file or directory.
pub struct Folder {
    /// Canonical.
    root: PathBuf,
}

impl Folder {
    pub fn open(directory: &Path) -> Result<Folder> {
        let root = fs::canonicalize(directory).map_err(failed("open the folder", &directory))?;
        if !root.is_dir() {
            return Err(Error::invalid(format!("{directory:?} is a file, and a workspace must be a folder")));
        }
        Ok(Folder { root })
    }

    /// Every file, within the limits of a memory workspace. Its `to_value` is a scenario's `files` option.
    pub fn copy(&self) -> Result<MemoryFiles> {
        let mut memory = MemoryFiles::default();
        for (path, _) in self.walk(&Text::default())? {
            if let Some(bytes) = self.read(&path, TEST_LIMITS.file_bytes)? {
                memory.set(&path, &bytes)?;
            }
        }
        Ok(memory)
    }

    /// The paths below `root`, each with whether it is a directory.
    fn walk(&self, root: &Text) -> Result<Vec<(Text, bool)>> {
        if !self.locate(root)?.is_dir() {
            return Ok(Vec::new());
        }
        let reachable = |place: &Path| self.name_of(place).filter(|path| self.locate(path).is_ok());
        let walk = WalkDir::new(self.root.join(root.as_str())).min_depth(1).follow_links(true).sort_by_file_name();
        let mut found = Vec::new();
        for entry in walk.into_iter().filter_entry(|entry| reachable(entry.path()).is_some()) {
            match entry {
                Ok(entry) => found.extend(self.name_of(entry.path()).map(|path| (path, entry.file_type().is_dir()))),
                // A link to one of its own parents, to nothing, or out of the folder.
                Err(error) if error.loop_ancestor().is_some() || error.path().and_then(reachable).is_none() => {}
                Err(error) => return Err(failed("list", root)(error.into())),
            }
            if found.len() > LIMITS.max_files {
                let limit = LIMITS.max_files;
                return Err(Error::budget(format!("the workspace has more than {limit} entries below {root:?}")));
            }
        }
        Ok(found)
    }
}

impl Files for Folder {
    fn read(&self, path: &Text, limit: usize) -> Result<Option<Cow<'_, [u8]>>> {
        let place = self.locate(path)?;
        // Opening anything but a regular file, such as a named pipe, could block for ever.
        let size = match fs::metadata(&place) {
            Ok(metadata) if metadata.is_file() => metadata.len(),
            Err(error) if !is_absent(&error) => return Err(failed("read", path)(error)),
            _ => return Ok(None),
        };
        if size > limit as u64 {
            return Err(too_large(path, size, limit));
        }
        Ok(Some(fs::read(place).map_err(failed("read", path))?.into()))
    }

    fn write(&mut self, path: &Text, bytes: &[u8], check: &dyn Fn(Option<&str>) -> Result<()>) -> Result<()> {
        let check = || check(self.read(path, BINARY_ARTIFACT_LIMITS.file_bytes)?.map(sha256).as_deref());
        save::save(path, &self.locate(path)?, bytes, &check)
    }

    fn entries(&self, root: &Text) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for (path, is_directory) in self.walk(root)? {
            if is_directory {
                entries.push(Entry::directory(path));
            } else if let Some(bytes) = self.read(&path, BINARY_ARTIFACT_LIMITS.file_bytes)? {
                entries.push(Entry::file(path, bytes.len() as u64, sha256(&bytes)));
            }
        }
        Ok(entries)
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

/// Gives an I/O error the nearest code.
fn failed(verb: &str, path: &dyn Debug) -> impl Fn(io::Error) -> Error {
    move |error| {
        let code = match error.kind() {
            ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => Code::PermissionDenied,
            ErrorKind::AlreadyExists | ErrorKind::NotADirectory | ErrorKind::IsADirectory => Code::Conflict,
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => Code::BudgetExceeded,
            ErrorKind::NotFound => Code::CapabilityUnavailable,
            ErrorKind::InvalidFilename | ErrorKind::InvalidInput => Code::InvalidContract,
            _ => Code::ProviderFailed,
        };
        code.error(format!("cannot {verb} {path:?}: {}", error.kind()))
    }
}

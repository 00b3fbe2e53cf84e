//! Replaces a file in one step, so that a reader or a crash sees the old content or the new.

use crate::failed;
use extsim_plugin::data::Text;
use extsim_plugin::{Code, Result};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use tempfile::{Builder, NamedTempFile};

/// Not portable, so no list shows a draft.
const DRAFT_PREFIX: &str = ".dds-write-";

/// `check` fails if the file is not at the expected revision.
pub fn save(path: &Text, place: &Path, bytes: &[u8], check: &dyn Fn() -> Result<()>) -> Result<()> {
    check()?;
    let existing = fs::metadata(place).ok();
    let refusal = match &existing {
        Some(file) if !file.is_file() => Some((Code::Conflict, "is not a regular file")),
        Some(file) if file.permissions().readonly() => Some((Code::PermissionDenied, "is read-only")),
        None if has_twin(place) => Some((Code::Conflict, "differs only in case from a name that exists")),
        _ => None,
    };
    if let Some((code, problem)) = refusal {
        return Err(code.error(format!("{path:?} {problem}")));
    }

    let failed = failed("write", path);
    let draft = draft(place, bytes, existing.as_ref().map(fs::Metadata::permissions)).map_err(&failed)?;
    // Flushing takes a while, and another program may have saved the file meanwhile.
    check()?;
    let saved = if existing.is_some() { draft.persist(place) } else { draft.persist_noclobber(place) };
    saved.map(drop).map_err(|error| failed(error.error))
}

fn draft(place: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<NamedTempFile> {
    let directory = place.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(directory)?;
    // Opened as any new file is, because a temporary file's own mode is private.
    let mut draft = Builder::new().prefix(DRAFT_PREFIX).make_in(directory, |draft| fs::File::create_new(draft))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// macOS and Windows could not hold both.
fn has_twin(place: &Path) -> bool {
    let folded = |place: &Path| place.to_string_lossy().to_lowercase();
    let siblings = place.parent().and_then(|directory| fs::read_dir(directory).ok());
    siblings.into_iter().flatten().flatten().any(|sibling| folded(&sibling.path()) == folded(place))
}

//! Writing the files that a command leaves behind.

use std::io::{self, Write};
use std::path::Path;

/// A reader sees the old file or the new one, and never a part. Missing folders are made.
pub fn write_atomically(file: &Path, text: &str) -> io::Result<()> {
    let folder = file.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // Made as any new file is, since a temporary one would be readable by its owner alone.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    draft.write_all(text.as_bytes())?;
    draft.persist(file)?;
    Ok(())
}

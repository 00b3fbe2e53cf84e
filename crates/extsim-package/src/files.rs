//! Read-only access to a tree of files, with no way out of it.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, fs};

use crate::archive::Archive;
use crate::stamps::Stamps;

/// The size of the largest file that is read.
pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;

/// Why a file could not be read. Each variant holds the path as it was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    #[error("{0} does not exist")]
    NotFound(String),
    #[error("{0} leads outside the folder")]
    Outside(String),
    #[error("{0} is larger than the limit of {limit} MiB", limit = MAX_FILE_BYTES >> 20)]
    TooLarge(String),
    #[error("{path} cannot be read: {reason}")]
    Unreadable { path: String, reason: String },
}

impl FileError {
    pub(crate) fn from_io(path: &str, error: &io::Error) -> Self {
        use io::ErrorKind::{InvalidFilename, NotADirectory, NotFound};
        match error.kind() {
            NotFound | NotADirectory | InvalidFilename => Self::NotFound(path.into()),
            _ => Self::Unreadable { path: path.into(), reason: error.to_string() },
        }
    }
}

/// The files of an extension or a site. Each is read when it is first asked for, and then kept.
///
/// Paths are relative to the root and separated by `/`. As in a manifest, a leading `/` stands for the root.
pub struct Files {
    source: Source,
    bytes: Mutex<BTreeMap<String, Arc<[u8]>>>,
    texts: Mutex<BTreeMap<String, Arc<str>>>,
    seen: Stamps,
}

enum Source {
    Folder(PathBuf),
    Archive(Archive),
    Memory(BTreeMap<String, Arc<[u8]>>),
}

impl Files {
    /// The files under a folder. A link is followed only as long as it stays inside.
    pub fn folder(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self::new(Source::Folder(path.canonicalize().unwrap_or_else(|_| path.into())))
    }

    /// Files given as pairs of a path and its contents. A path that leads outside the root is left out.
    pub fn memory(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Self {
        let files = files.into_iter().filter_map(|(path, bytes)| {
            let path = normalize(path.as_ref()).ok()?;
            Some((path, Arc::from(bytes.as_ref())))
        });
        Self::new(Source::Memory(files.collect()))
    }

    /// `seen` has the archive's file, from before it was read.
    pub(crate) fn archive(archive: Archive, seen: Stamps) -> Self {
        Self { seen, ..Self::new(Source::Archive(archive)) }
    }

    fn new(source: Source) -> Self {
        Self { source, bytes: Mutex::default(), texts: Mutex::default(), seen: Stamps::default() }
    }

    /// The contents of a file.
    pub fn read(&self, path: &str) -> Result<Arc<[u8]>, FileError> {
        cached(&self.bytes, path, |name| self.fetch(name))
    }

    /// The contents of a file as a browser decodes a script: UTF-8, unless a byte-order mark says otherwise.
    pub fn text(&self, path: &str) -> Result<Arc<str>, FileError> {
        cached(&self.texts, path, |name| Ok(encoding_rs::UTF_8.decode(&self.read(name)?).0.into()))
    }

    /// The contents of the file that a URL's percent-encoded path names.
    pub fn read_url_path(&self, path: &str) -> Result<Arc<[u8]>, FileError> {
        self.read(&decode_url_path(path))
    }

    /// Like [`Files::text`], for a URL's percent-encoded path.
    pub fn text_url_path(&self, path: &str) -> Result<Arc<str>, FileError> {
        self.text(&decode_url_path(path))
    }

    /// Whether `path` names a file. A folder is not one.
    pub fn exists(&self, path: &str) -> bool {
        self.size(path).is_ok()
    }

    /// Whether each file and folder that has been asked for is still as it was then. In doubt, it is not.
    pub fn are_unchanged(&self) -> bool {
        self.seen.are_current()
    }

    fn note(&self, name: &str) {
        if let Source::Folder(root) = &self.source {
            self.seen.note(root.join(name));
        }
    }

    /// The size of a file, found without reading it.
    pub(crate) fn size(&self, path: &str) -> Result<u64, FileError> {
        let name = normalize(path)?;
        self.note(&name);
        let size = match &self.source {
            Source::Folder(root) => resolve(root, &name)?.metadata().ok().filter(|it| it.is_file()).map(|it| it.len()),
            Source::Archive(archive) => archive.size(&name),
            Source::Memory(files) => files.get(&name).map(|bytes| bytes.len() as u64),
        };
        size.ok_or(FileError::NotFound(name))
    }

    /// The names of the files and folders directly inside `folder`, sorted.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let Ok(folder) = normalize(folder) else { return Vec::new() };
        self.note(&folder);
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let child = |path: &String| Some(path.strip_prefix(&prefix)?.split('/').next()?.to_owned());
        let mut names: Vec<_> = match &self.source {
            Source::Folder(root) => {
                let entries = resolve(root, &folder).ok().and_then(|path| path.read_dir().ok()).into_iter().flatten();
                entries.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
            }
            Source::Archive(archive) => archive.paths().filter_map(child).collect(),
            Source::Memory(files) => files.keys().filter_map(child).collect(),
        };
        names.sort();
        names.dedup();
        names
    }

    /// The folder that holds the files, unless they are in an archive or in memory.
    pub fn folder_path(&self) -> Option<&Path> {
        if let Source::Folder(root) = &self.source { Some(root) } else { None }
    }

    /// The path of every file, sorted. In a folder, links, hidden files and `node_modules` are left out.
    pub fn paths(&self) -> Vec<String> {
        let is_kept = |entry: &walkdir::DirEntry| {
            entry.file_name().to_str().is_some_and(|name| !name.starts_with('.') && name != "node_modules")
        };
        let mut paths: Vec<String> = match &self.source {
            Source::Folder(root) => {
                (walkdir::WalkDir::new(root).min_depth(1).into_iter().filter_entry(is_kept).flatten())
                    .filter(|entry| entry.file_type().is_file())
                    .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_str()?.replace('\\', "/")))
                    .collect()
            }
            Source::Archive(archive) => archive.paths().cloned().collect(),
            Source::Memory(files) => files.keys().cloned().collect(),
        };
        paths.sort();
        paths
    }

    /// Reads a file, named in its plain form, without keeping it.
    pub(crate) fn fetch(&self, name: &str) -> Result<Arc<[u8]>, FileError> {
        // Asking for the size first also keeps a pipe or a device from being opened.
        let size = self.size(name)?;
        if size > MAX_FILE_BYTES {
            return Err(FileError::TooLarge(name.into()));
        }
        let bytes = match &self.source {
            Source::Folder(root) => fs::File::open(resolve(root, name)?).and_then(|file| read_sized(file, size)),
            Source::Archive(archive) => archive.read(name),
            Source::Memory(files) => return Ok(files[name].clone()),
        };
        bytes.map(Arc::from).map_err(|error| FileError::from_io(name, &error))
    }
}

impl fmt::Debug for Files {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Files").field(&self.list("")).finish()
    }
}

fn cached<T: ?Sized>(
    cache: &Mutex<BTreeMap<String, Arc<T>>>,
    path: &str,
    fetch: impl FnOnce(&str) -> Result<Arc<T>, FileError>,
) -> Result<Arc<T>, FileError> {
    let name = normalize(path)?;
    if let Some(contents) = lock(cache).get(&name) {
        return Ok(contents.clone());
    }
    let contents = fetch(&name)?;
    Ok(lock(cache).entry(name).or_insert(contents).clone())
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Reads a file that claims to hold `size` bytes, and stops as soon as it proves to hold more.
pub(crate) fn read_sized(file: impl Read, size: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if file.take(size + 1).read_to_end(&mut bytes)? as u64 > size {
        return Err(io::Error::other("it is larger than its stated size"));
    }
    Ok(bytes)
}

pub(crate) fn decode_url_path(path: &str) -> String {
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned()
}

/// The one spelling of a path: no leading `/`, and no `.`, `..` or empty segment.
pub(crate) fn normalize(path: &str) -> Result<String, FileError> {
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop().ok_or_else(|| FileError::Outside(path.into()))?),
            // A backslash separates only on Windows, and a run must be the same everywhere.
            _ if segment.contains(['\\', '\0']) => return Err(FileError::NotFound(path.into())),
            _ => segments.push(segment),
        }
    }
    Ok(segments.join("/"))
}

fn resolve(root: &Path, name: &str) -> Result<PathBuf, FileError> {
    // On Windows, joining `C:x` would replace the root.
    if !Path::new(name).components().all(|component| matches!(component, Component::Normal(_))) {
        return Err(FileError::Outside(name.into()));
    }
    let path = root.join(name).canonicalize().map_err(|error| FileError::from_io(name, &error))?;
    if path.starts_with(root) { Ok(path) } else { Err(FileError::Outside(name.into())) }
}

//! Loading an extension.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use url::Url;

use crate::archive::Archive;
use crate::files::{FileError, Files};
use crate::json::Document;
use crate::language::Language;
use crate::locale::{self, Messages};
use crate::manifest::{self, Manifest, References};
use crate::problem::{Findings, LoadError, Problem};
use crate::stamps::Stamps;
use crate::{id, project};

/// The names that begin with `_` and that Chromium itself uses.
const RESERVED_NAMES: [&str; 4] = ["_locales", "_metadata", "_platform_specific", "__MACOSX"];

const SCHEME: &str = "chrome-extension";

/// A loaded extension. It never changes, so simulations on any thread can share it.
#[derive(Debug)]
pub struct Extension {
    id: String,
    root: Url,
    files: Files,
    manifest: Manifest,
    language: Language,
    messages: Messages,
    warnings: Vec<Problem>,
}

impl Extension {
    /// Loads an unpacked extension's folder, its manifest.json, a .zip or a .crx.
    pub fn load(path: &Path) -> Result<Arc<Self>, LoadError> {
        Self::load_in(path, Language::default())
    }

    /// The same, for a browser in another language than `en-US`.
    pub fn load_in(path: &Path, language: Language) -> Result<Arc<Self>, LoadError> {
        let (files, crx_id, shown_root) = if path.is_dir() {
            (Files::folder(path), None, path.to_owned())
        } else if !path.is_file() {
            let fix = "give an extension's folder, its manifest.json, a .zip or a .crx";
            return Err(Problem::new(path.display(), "there is no such file or folder", fix).into());
        } else if path.ends_with(manifest::FILE) {
            let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
            (Files::folder(folder), None, folder.to_owned())
        } else {
            let seen = Stamps::default();
            seen.note(path.canonicalize().unwrap_or_else(|_| path.into()));
            let archive = Archive::open(path)?;
            let (crx_id, shown_root) = (archive.crx_id.as_deref().map(id::from_hash), path.join(&archive.top_folder));
            (Files::archive(archive, seen), crx_id, shown_root)
        };
        Self::install(files, crx_id, &shown_root, language)
    }

    /// Loads an extension from pairs of a path and its contents, with the same checks as [`Extension::load`].
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Arc<Self>, LoadError> {
        Self::install(Files::memory(files), None, Path::new(""), Language::default())
    }

    /// An extension with no files, for unit tests. Nothing is refused: each fault is among the warnings.
    pub fn from_manifest(manifest: Value) -> Arc<Self> {
        let id = id::of(&manifest);
        Self::from_manifest_at(manifest, SCHEME, &id).expect("an ID is a valid host")
    }

    /// The same, with any ID and any scheme for its URLs, as other browsers have.
    pub fn from_manifest_at(manifest: Value, scheme: &str, id: &str) -> Result<Arc<Self>, url::ParseError> {
        let findings = RefCell::default();
        let (files, mut document) = (Files::memory([("", ""); 0]), Document::from_value(manifest::FILE, manifest));
        let (id, root) = (id.to_owned(), root_url(scheme, id)?);
        let language = Language::default();
        let messages = Messages::load(&files, &id, &language, &mut document, &findings);
        let manifest = Manifest::read(&document.root(&findings), &mut References::default());
        let Findings { errors, warnings } = findings.into_inner();
        Ok(Arc::new(Self { id, root, files, manifest, language, messages, warnings: [errors, warnings].concat() }))
    }

    /// A refusal names files under `shown_root`, so that the user can find them from where they are.
    fn install(
        files: Files,
        crx_id: Option<String>,
        shown_root: &Path,
        language: Language,
    ) -> Result<Arc<Self>, LoadError> {
        let refusal = |problems: Vec<Problem>| {
            let place =
                |problem: Problem| Problem { file: shown_root.join(problem.file).display().to_string(), ..problem };
            LoadError { problems: problems.into_iter().map(place).collect() }
        };
        if let Err(FileError::NotFound(_)) = files.size(manifest::FILE) {
            return Err(project::missing_manifest(&files, shown_root).into());
        }
        let mut document = Document::read(&files, manifest::FILE).map_err(|problem| refusal(vec![problem]))?;
        let findings = RefCell::default();
        if !manifest::is_version_3(&document.root(&findings)) {
            return Err(refusal(findings.take().errors));
        }
        let id = crx_id.unwrap_or_else(|| id::of(&document.value));
        locale::check_default(&files, &document.root(&findings));
        let messages = Messages::load(&files, &id, &language, &mut document, &findings);
        let mut references = References::default();
        let manifest = Manifest::read(&document.root(&findings), &mut references);
        let seems_unbuilt = references.check(&files);

        let Findings { errors, mut warnings } = findings.take();
        if !errors.is_empty() {
            let mut refusal = refusal(errors);
            refusal.problems.splice(..0, seems_unbuilt.then(|| project::unbuilt(&files, shown_root)).flatten());
            return Err(refusal);
        }
        warnings.extend(reserved_names(&files));
        let root = root_url(SCHEME, &id).expect("an ID is a valid host");
        Ok(Arc::new(Self { id, root, files, manifest, language, messages, warnings }))
    }

    /// The ID that Chromium derives from the key of the .crx or the manifest. Without a key, it depends on the
    /// manifest's `name` alone.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The scheme of its URLs.
    pub fn scheme(&self) -> &str {
        self.root.scheme()
    }

    /// `chrome-extension://ID`, with no `/` after it.
    pub fn origin(&self) -> &str {
        self.root.as_str().trim_end_matches('/')
    }

    /// The URL of one of the extension's files. `path` may have a query and a fragment, and never changes the origin.
    pub fn url(&self, path: &str) -> Url {
        let path = path.strip_prefix('/').unwrap_or(path);
        Url::parse(&format!("{}{path}", self.root)).expect("any text is valid after a URL's host")
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The language of the browser that it was loaded for.
    pub fn language(&self) -> &Language {
        &self.language
    }

    /// The messages in that language.
    pub fn messages(&self) -> &Messages {
        &self.messages
    }

    /// The faults that do not keep Chromium from installing the extension.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

fn root_url(scheme: &str, id: &str) -> Result<Url, url::ParseError> {
    Url::parse(&format!("{scheme}://{id}/"))
}

fn reserved_names(files: &Files) -> impl Iterator<Item = Problem> {
    let names = files.list("").into_iter().filter(|name| name.starts_with('_') && !RESERVED_NAMES.contains(&&**name));
    names.map(|name| {
        Problem::new(name, "Chromium reserves names that begin with _", "rename it, or move it into a folder")
    })
}

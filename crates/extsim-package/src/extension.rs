//! Loading an extension.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;
use url::Url;

use crate::archive::Archive;
use crate::files::Files;
use crate::id;
use crate::json::Document;
use crate::locale::Messages;
use crate::manifest::{self, Manifest};
use crate::problem::{Findings, LoadError, Problem};

/// The browser's language, in which the manifest is localized.
const UI_LOCALE: &str = "en_US";

/// A loaded extension. It never changes, so simulations on any thread can share it.
#[derive(Debug)]
pub struct Extension {
    id: String,
    root: Url,
    files: Files,
    manifest: Manifest,
    messages: Messages,
    warnings: Vec<Problem>,
}

impl Extension {
    /// Loads an unpacked extension's folder, its manifest.json, a .zip or a .crx.
    pub fn load(path: &Path) -> Result<Arc<Self>, LoadError> {
        let (files, crx_id, shown_root) = if path.is_dir() {
            (Files::folder(path), None, path.to_owned())
        } else if !path.is_file() {
            let fix = "give an extension's folder, its manifest.json, a .zip or a .crx";
            return Err(Problem::new(path.display(), "there is no such file or folder", fix).into());
        } else if path.ends_with(manifest::FILE) {
            let folder = path.with_file_name("");
            (Files::folder(Path::new(".").join(&folder)), None, folder)
        } else {
            let archive = Archive::open(path)?;
            let (crx_id, shown_root) = (archive.crx_id.as_deref().map(id::from_hash), path.join(&archive.top_folder));
            (Files::archive(archive), crx_id, shown_root)
        };
        Self::install(files, crx_id, &shown_root)
    }

    /// Loads an extension from pairs of a path and its contents, with the same checks as [`Extension::load`].
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Arc<Self>, LoadError> {
        Self::install(Files::memory(files), None, Path::new(""))
    }

    /// An extension with no files, for unit tests. Nothing is refused: each fault is among the warnings.
    pub fn from_manifest(manifest: Value) -> Arc<Self> {
        let document = Document::from_value(manifest::FILE, manifest);
        let (mut extension, findings) = Self::assemble(Files::memory([("", ""); 0]), document, None);
        extension.warnings = [findings.errors, findings.warnings].concat();
        Arc::new(extension)
    }

    /// Messages name files under `shown_root`, so that the user can find them from where they are.
    fn install(files: Files, crx_id: Option<String>, shown_root: &Path) -> Result<Arc<Self>, LoadError> {
        let refuse = |mut problems: Vec<Problem>| {
            for problem in &mut problems {
                problem.file = shown_root.join(&problem.file).display().to_string();
            }
            LoadError { problems }
        };
        let document = Document::read(&files, manifest::FILE).map_err(|problem| refuse(vec![problem]))?;
        let (mut extension, findings) = Self::assemble(files, document, crx_id);
        extension.warnings = findings.warnings;
        if findings.errors.is_empty() { Ok(Arc::new(extension)) } else { Err(refuse(findings.errors)) }
    }

    fn assemble(files: Files, mut document: Document, crx_id: Option<String>) -> (Self, Findings) {
        let findings = RefCell::default();
        let text = |key| document.value.get(key).and_then(Value::as_str);
        let id = crx_id
            .or_else(|| text("key").and_then(id::from_key))
            .unwrap_or_else(|| id::from_name(text("name").unwrap_or_default()));
        let messages = Messages::load(&files, &id, text("default_locale"), UI_LOCALE, &findings);
        for key in ["/name", "/short_name", "/description", "/action/default_title"] {
            if let Some(Value::String(text)) = document.value.pointer_mut(key) {
                *text = messages.localize(text);
            }
        }
        let manifest = Manifest::read(&document.root(&findings));
        let root = Url::parse(&format!("chrome-extension://{id}/")).expect("an ID is a valid host");
        (Self { id, root, files, manifest, messages, warnings: Vec::new() }, findings.into_inner())
    }

    /// The ID that Chromium derives from the key of the .crx or the manifest. Without a key, it depends on the
    /// manifest's `name` alone.
    pub fn id(&self) -> &str {
        &self.id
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

    /// The messages for a browser in `en-US`.
    pub fn messages(&self) -> &Messages {
        &self.messages
    }

    /// The faults that do not keep Chromium from installing the extension.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }
}

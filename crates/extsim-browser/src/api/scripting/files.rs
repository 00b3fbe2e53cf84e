//! The extension's files as scripts and style sheets.

use crate::Browser;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(super) enum FileKind {
    Script,
    StyleSheet,
}

impl FileKind {
    pub fn fits(self, path: &str) -> bool {
        let endings = match self {
            FileKind::Script => ["js", "mjs"],
            FileKind::StyleSheet => ["css", "scss"],
        };
        path.rsplit_once('.').is_some_and(|(_, ending)| endings.iter().any(|it| it.eq_ignore_ascii_case(ending)))
    }

    fn refusal(self, path: &str) -> String {
        let rule = match self {
            FileKind::Script => "content scripts can only be loaded from supported JavaScript files such as .js files",
            FileKind::StyleSheet => {
                "content script style sheets can only be loaded from supported style sheet files such as .css files"
            }
        };
        format!("Could not load file '{path}' for content script, {rule}.")
    }
}

pub(super) fn relative(path: &str) -> &str {
    path.strip_prefix('/').unwrap_or(path)
}

fn not_loaded(path: &str) -> String {
    format!("Could not load file: '{path}'.")
}

/// Checks the `files` of an injection without reading them, and returns their paths from the extension's root.
pub(super) fn resolve(files: &[String], kind: FileKind) -> Result<Vec<String>, String> {
    let mut paths: Vec<String> = Vec::new();
    for file in files {
        let path = relative(file);
        if path.is_empty() {
            return Err(not_loaded(file));
        } else if !kind.fits(path) {
            return Err(kind.refusal(path));
        } else if paths.iter().any(|earlier| earlier == path) {
            return Err(format!("Duplicate file specified: '{file}'."));
        }
        paths.push(path.into());
    }
    if paths.is_empty() { Err("At least one file must be specified.".into()) } else { Ok(paths) }
}

pub(super) fn load(browser: &Browser, path: &str) -> Result<Arc<str>, String> {
    if !browser.settings.policy.reads_files {
        return Ok("".into());
    }
    let files = browser.extension.files();
    if std::str::from_utf8(&files.read(path).map_err(|_| not_loaded(path))?).is_err() {
        return Err(format!("Could not load file '{path}'. It isn't UTF-8 encoded."));
    }
    files.text(path).map_err(|_| not_loaded(path))
}

//! Names places in scripts so that an editor can open them.

use super::excerpt;
use crate::config::folder_or_archive;
use crate::terminal::{DIM, paint, plain};
use extsim::{Failure, Location};
use percent_encoding::percent_decode_str;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use url::Url;

const STACK_FRAMES: usize = 8;

/// Gives the text behind a location's URL.
pub type Sources = Box<dyn Fn(&str) -> Option<Arc<str>>>;

pub struct Places {
    /// The extension's folder. Empty for an archive, whose files go by their names inside it.
    folder: PathBuf,
    pub sources: Option<Sources>,
}

impl Places {
    pub fn new(extension: &Path) -> Places {
        let folder = Some(folder_or_archive(extension)).filter(|path| path.is_dir());
        Places { folder: folder.unwrap_or(Path::new("")).into(), sources: None }
    }

    pub fn name(&self, Location { url, line, column }: &Location) -> String {
        format!("{}:{line}:{column}", plain(&self.file(url).unwrap_or_else(|| url.clone())))
    }

    pub fn excerpt(&self, location: &Location) -> Vec<String> {
        let source = self.sources.as_ref().and_then(|sources| sources(&location.url));
        source.map(|source| excerpt::lines(&source, location.line, location.column)).unwrap_or_default()
    }

    /// Where a failure happened: its place, its source and its stack.
    pub fn evidence(&self, Failure { location, stack, .. }: &Failure) -> Vec<String> {
        let mut lines: Vec<_> = location.iter().map(|at| paint(DIM, format!("at {}", self.name(at)))).collect();
        lines.extend(location.iter().flat_map(|location| self.excerpt(location)));
        let frames = stack.iter().flat_map(|stack| stack.lines());
        let frames: Vec<_> = frames.filter(|line| line.starts_with("    at ")).take(STACK_FRAMES).collect();
        if frames.len() > 1 {
            lines.extend(frames.iter().map(|frame| paint(DIM, self.frame(frame))));
        }
        lines
    }

    /// A line of a stack trace, such as `at save (chrome-extension://id/a.js:1:2)`, with its URL as a path.
    pub fn frame(&self, frame: &str) -> String {
        let frame = frame.trim();
        let as_path = || {
            let place = frame.strip_suffix(')').and_then(|it| it.split_once(" (")).map(|(_, place)| place);
            let Location { url, .. } = Location::parse(place.or_else(|| frame.strip_prefix("at "))?)?;
            Some(frame.replacen(&url, &self.file(&url)?, 1))
        };
        plain(&as_path().unwrap_or_else(|| frame.into()))
    }

    fn file(&self, url: &str) -> Option<String> {
        let parsed = Url::parse(url);
        if parsed.is_err() && !url.starts_with('<') {
            // A source map has named a file by its path from the extension's folder.
            return Some(extsim::tidy_path(&self.folder.join(url)));
        }
        let url = parsed.ok().filter(|url| matches!(url.scheme(), "chrome-extension" | "file"))?;
        if url.scheme() == "file" {
            let (path, here) = (url.to_file_path().ok()?, std::env::current_dir().unwrap_or_default());
            return Some(path.strip_prefix(here).unwrap_or(&path).display().to_string());
        }
        let path = percent_decode_str(url.path().trim_start_matches('/')).decode_utf8_lossy();
        Some(self.folder.join(&*path).display().to_string())
    }
}

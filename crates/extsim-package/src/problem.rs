//! What is wrong with an extension, where, and how to mend it.

use std::fmt;

/// How much of a long line, such as a minified manifest, is shown on each side of the place.
const EXCERPT_REACH: usize = 60;
/// How many problems one refusal prints.
const MAX_SHOWN: usize = 10;

/// A fault in one of an extension's files: the reason for a refusal, or a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The file or folder at fault.
    pub file: String,
    pub place: Option<Box<Place>>,
    /// The path of the JSON value at fault, such as `content_scripts[0].matches[1]`.
    pub key: Option<String>,
    pub message: String,
    pub fix: String,
}

/// A position in a text file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    before: String,
    after: String,
}

impl Place {
    pub(crate) fn at(text: &str, offset: usize) -> Self {
        let (front, back) = text.split_at(text.floor_char_boundary(offset));
        let before = front.rsplit('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        Self {
            line: front.matches('\n').count() + 1,
            column,
            before: before.chars().skip(column.saturating_sub(EXCERPT_REACH + 1)).collect(),
            after: back.chars().take_while(|c| !matches!(c, '\r' | '\n')).take(EXCERPT_REACH).collect(),
        }
    }
}

impl Problem {
    pub(crate) fn new(file: impl fmt::Display, message: impl fmt::Display, fix: impl fmt::Display) -> Self {
        Self { file: file.to_string(), place: None, key: None, message: message.to_string(), fix: fix.to_string() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.file))?;
        if let Some(Place { line, column, .. }) = self.place.as_deref() {
            write!(f, ":{line}:{column}")?;
        }
        if let Some(key) = &self.key {
            write!(f, ": {}", printable(key))?;
        }
        write!(f, ": {}", printable(&self.message))?;
        if let Some(place) = &self.place {
            let (line, before) = (place.line.to_string(), printable(&place.before));
            write!(f, "\n  {line} | {before}{}", printable(&place.after))?;
            write!(f, "\n  {} | {}^", " ".repeat(line.len()), " ".repeat(before.chars().count()))?;
        }
        write!(f, "\n  fix: {}", printable(&self.fix))
    }
}

/// Keeps a file's control characters from reaching the terminal.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        match c {
            '\t' => shown.push_str("  "),
            _ if c.is_control() => shown.extend(c.escape_default()),
            _ => shown.push(c),
        }
    }
    shown
}

/// Why an extension cannot be installed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    pub(crate) problems: Vec<Problem>,
}

impl LoadError {
    /// Every reason for the refusal: at least one.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }
}

impl From<Problem> for LoadError {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem] }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown: Vec<_> = self.problems.iter().take(MAX_SHOWN).map(Problem::to_string).collect();
        f.write_str(&shown.join("\n\n"))?;
        match self.problems.len() - shown.len() {
            0 => Ok(()),
            hidden => write!(f, "\n\nand {hidden} more"),
        }
    }
}

impl std::error::Error for LoadError {}

/// Everything found while reading an extension. Reading goes on after an error, so that one run shows them all.
#[derive(Debug, Default)]
pub(crate) struct Findings {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

//! `regexFilter`, which Chromium gives to RE2 as Latin-1 with 2 KB of memory.

mod dialect;
mod shape;

use regex::bytes::RegexBuilder;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RegexError {
    Syntax,
    TooLarge,
}

#[derive(Debug)]
pub(crate) struct Regex {
    source: String,
    is_case_sensitive: bool,
    groups: usize,
    /// Those that every matching URL has.
    pub(super) tokens: Vec<String>,
    /// Most rules never meet a request that needs it.
    compiled: OnceLock<Option<regex::bytes::Regex>>,
}

enum Piece {
    Text(char),
    Group(usize),
}

/// The pieces of a `regexSubstitution`, and `None` for a faulty escape.
fn pieces(substitution: &str) -> impl Iterator<Item = Option<Piece>> {
    let mut chars = substitution.chars();
    std::iter::from_fn(move || {
        Some(match chars.next()? {
            '\\' => chars.next().and_then(|next| match next {
                '\\' => Some(Piece::Text(next)),
                _ => next.to_digit(10).map(|digit| Piece::Group(digit as usize)),
            }),
            other => Some(Piece::Text(other)),
        })
    })
}

impl Regex {
    pub fn new(text: &str, is_case_sensitive: bool, captures: bool) -> Result<Regex, RegexError> {
        let source = dialect::translate(text, captures).ok_or(RegexError::Syntax)?;
        let mut parser = regex_syntax::ParserBuilder::new();
        parser.unicode(false).utf8(false).case_insensitive(!is_case_sensitive);
        let tree = parser.build().parse(&source).map_err(|_| RegexError::Syntax)?;
        if !shape::fits_memory(&tree) {
            return Err(RegexError::TooLarge);
        }
        let (groups, tokens) = (tree.properties().explicit_captures_len(), shape::tokens(&tree));
        Ok(Regex { source, is_case_sensitive, groups, tokens, compiled: OnceLock::new() })
    }

    fn compiled(&self) -> Option<&regex::bytes::Regex> {
        let compile =
            || RegexBuilder::new(&self.source).unicode(false).case_insensitive(!self.is_case_sensitive).build();
        self.compiled.get_or_init(|| compile().ok()).as_ref()
    }

    pub(super) fn is_match(&self, url: &str) -> bool {
        self.compiled().is_some_and(|regex| regex.is_match(url.as_bytes()))
    }

    pub(super) fn accepts(&self, substitution: &str) -> bool {
        pieces(substitution).all(|piece| piece.is_some_and(|it| !matches!(it, Piece::Group(n) if n > self.groups)))
    }

    /// `url` with its first match replaced.
    pub(super) fn substitute(&self, url: &str, substitution: &str) -> Option<String> {
        let found = self.compiled()?.captures(url.as_bytes())?;
        let whole = found.get_match();
        let mut result = url.get(..whole.start())?.to_owned();
        for piece in pieces(substitution) {
            match piece? {
                Piece::Text(text) => result.push(text),
                Piece::Group(number) => result.extend(found.get(number).and_then(|group| url.get(group.range()))),
            }
        }
        Some(result + url.get(whole.end()..)?)
    }
}

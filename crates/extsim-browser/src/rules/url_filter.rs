//! The `urlFilter` language: `*` is anything, `^` a separator, `|` an end of the URL, `||` the start of a domain.

use std::ops::Range;

#[derive(Debug)]
pub(super) struct UrlFilter {
    start: Start,
    body: String,
    reaches_end: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Start {
    Anywhere,
    Url,
    Domain,
}

impl UrlFilter {
    pub fn parse(text: &str) -> UrlFilter {
        let (start, rest) = match (text.strip_prefix("||"), text.strip_prefix('|')) {
            (Some(rest), _) => (Start::Domain, rest),
            (None, Some(rest)) => (Start::Url, rest),
            (None, None) => (Start::Anywhere, text),
        };
        let body = rest.strip_suffix('|');
        UrlFilter { start, body: body.unwrap_or(rest).into(), reaches_end: body.is_some() }
    }

    /// `host` is where the host is in `url`.
    pub fn matches(&self, url: &str, host: Range<usize>) -> bool {
        let url = url.as_bytes();
        let may_start_at = |at: usize| match self.start {
            Start::Anywhere => true,
            Start::Url => at == 0,
            Start::Domain => !host.is_empty() && (at == host.start || host.contains(&at) && url[at - 1] == b'.'),
        };
        let (mut pieces, mut from, mut is_first) = (self.body.split('*').peekable(), 0, true);
        // Each piece takes the earliest place that it can, which leaves the most room for the rest.
        while let Some(piece) = pieces.next() {
            let must_reach_end = self.reaches_end && pieces.peek().is_none();
            let starts = (from..=url.len()).filter(|at| !is_first || may_start_at(*at));
            let mut ends = starts.filter_map(|at| end_of(piece.as_bytes(), url, at));
            let Some(end) = ends.find(|end| !must_reach_end || *end == url.len()) else { return false };
            (from, is_first) = (end, false);
        }
        true
    }

    /// The tokens that every matching URL has.
    pub fn tokens(&self) -> Vec<String> {
        let edge = |is_fixed| if is_fixed { '|' } else { '*' };
        whole_tokens(&format!("{}{}{}", edge(self.start != Start::Anywhere), self.body, edge(self.reaches_end)))
    }
}

/// Where `piece` ends if it stands at `at`. A last `^` also matches the end of the URL.
fn end_of(piece: &[u8], url: &[u8], at: usize) -> Option<usize> {
    let is_separator = |byte: u8| !byte.is_ascii_alphanumeric() && !b"_-.%".contains(&byte);
    let fits = piece.iter().enumerate().all(|(offset, wanted)| match (wanted, url.get(at + offset)) {
        (b'^', Some(byte)) => is_separator(*byte),
        (b'^', None) => offset + 1 == piece.len(),
        (_, byte) => byte == Some(wanted),
    });
    fits.then(|| url.len().min(at + piece.len()))
}

/// The runs of letters and digits.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|token| !token.is_empty())
}

/// The tokens of a pattern, in lower case, but for those that a `*` beside them could make longer.
pub(super) fn whole_tokens(pattern: &str) -> Vec<String> {
    let runs = pattern.split(|c: char| !c.is_ascii_alphanumeric() && c != '*');
    runs.filter(|run| !run.is_empty() && !run.contains('*')).map(str::to_ascii_lowercase).collect()
}

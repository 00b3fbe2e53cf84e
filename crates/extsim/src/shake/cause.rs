//! Tells which failures are the same one.

use crate::{Event, Failure, FailureKind};
use extsim_kernel::Random;

/// Equal for failures that differ only in their data, such as a count, an ID or a URL.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cause {
    kind: u8,
    place: Option<(String, u32, u32)>,
    gist: String,
}

impl Cause {
    pub fn of(failure: &Failure) -> Cause {
        let place = failure.location.as_ref().map(|at| (without_query(&at.url).to_owned(), at.line, at.column));
        // One line can throw many errors, but an assertion checks one thing, whatever it prints.
        let is_told_by_place = failure.kind == FailureKind::FailedAssertion && place.is_some();
        let gist = if is_told_by_place { String::new() } else { gist(&failure.message) };
        Cause { kind: failure.kind as u8, place, gist }
    }

    pub fn is_behind(&self, event: &Event) -> bool {
        matches!(event, Event::Error(failure) if Cause::of(failure) == *self)
    }

    /// A short name that is safe in a path, and the same whenever this failure is found in this subject.
    pub fn name(failure: &Failure, subject: &str) -> String {
        const WORDS: usize = 6;
        let (Cause { kind, place, gist: key }, text) =
            (Cause::of(failure), gist(&failure.message).to_ascii_lowercase());
        // An extension's ID depends on where it is.
        let place = place.map(|(url, line, column)| (url.rsplit('/').next().map(String::from), line, column));
        let digest = Random::new(kind.into(), &format!("{subject} {place:?} {key}")).up_to(0xff_ffff);
        let words = text.split(|it: char| !it.is_ascii_lowercase()).filter(|word| (1..20).contains(&word.len()));
        words.take(WORDS).map(|word| format!("{word}-")).collect::<String>() + &format!("{digest:06x}")
    }

    /// Whether `now` is the failure seen `before`, although an edit may have moved it.
    pub fn persists(before: &Failure, now: &Failure) -> bool {
        Cause::of(before) == Cause::of(now) || before.kind == now.kind && gist(&before.message) == gist(&now.message)
    }
}

fn without_query(url: &str) -> &str {
    url.split(['?', '#']).next().unwrap_or(url)
}

/// The first line, without the words that hold a digit or a URL.
pub(super) fn gist(message: &str) -> String {
    let is_data = |word: &str| word.contains(|it: char| it.is_ascii_digit()) || word.contains("://");
    let words = message.lines().next().unwrap_or_default().split_whitespace();
    words.map(|word| if is_data(word) { "_" } else { word }).collect::<Vec<_>>().join(" ")
}

//! How the searches of bookmarks and history read text.

use icu_normalizer::DecomposingNormalizerBorrowed;

/// A shorter word of a query must match a whole word.
const MIN_PREFIX: usize = 3;

/// The runs of letters and digits, in lower case.
pub(super) fn of(text: &str) -> Vec<String> {
    text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

pub(super) fn without_accents(text: &str) -> String {
    let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(text.chars());
    decomposed.filter(|it| !('\u{300}'..='\u{36f}').contains(it)).collect()
}

/// Whether `text` has a word that begins with each word of the query, and each phrase that is in quotes.
pub(super) fn answer(query: &str, text: &str) -> bool {
    let words = of(text);
    let begins = |term: &String| {
        words.iter().any(|word| word == term || term.chars().count() >= MIN_PREFIX && word.starts_with(term))
    };
    let is_found = |(index, terms): (usize, Vec<String>)| match index % 2 {
        1 if !terms.is_empty() => words.windows(terms.len()).any(|run| run == terms),
        _ => terms.iter().all(begins),
    };
    query.contains(char::is_alphanumeric) && query.split('"').map(of).enumerate().all(is_found)
}

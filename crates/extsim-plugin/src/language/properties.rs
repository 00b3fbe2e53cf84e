//! Seeded properties of positions, edits, snippets and token deltas, each against a plainer way to get the answer.

use super::edits::{self, TextEdit};
use super::position::{Bounds, Lines, Position, Range};
use super::semantic;
use super::snippet::Snippet;
use crate::data::{Field, Text, Value};
use crate::object;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

fn text() -> impl Strategy<Value = String> {
    const PIECES: &[&str] = &["a", "b", "é", "😀", "\n", "\r", "\r\n", "$", "{", "}", "\\"];
    vec(select(PIECES), 0..16).prop_map(|pieces| pieces.concat())
}

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

/// Each place where a caret can stand, with its offset in bytes.
fn carets(text: &str) -> Vec<(Position, usize)> {
    let mut position = Position::default();
    let mut carets = vec![(position, 0)];
    for (at, character) in text.char_indices().filter(|(at, _)| !text[*at..].starts_with("\r\n")) {
        position = match character {
            '\r' | '\n' => Position { line: position.line + 1, character: 0 },
            _ => Position { character: position.character + character.len_utf16() as u64, ..position },
        };
        carets.push((position, at + character.len_utf8()));
    }
    carets
}

/// Tokens on lines 100 characters long, from `(line delta, gap, length, type, modifiers)`.
fn token_data() -> impl Strategy<Value = Vec<u32>> {
    vec((0..2u32, 0..3u32, 1..4u32, 0..2u32, 0..4u32), 0..12).prop_map(|tokens| {
        let mut last_length = 0;
        let group = |(line, gap, length, kind, modifiers)| {
            let skipped = std::mem::replace(&mut last_length, length);
            [line, gap + if line == 0 { skipped } else { 0 }, length, kind, modifiers]
        };
        tokens.into_iter().flat_map(group).collect()
    })
}

fn tokens(id: &str, data: &[u32]) -> Value {
    let types = Value::array(["a", "b"].map(|name| object! { "name": name, "style": "plain" }));
    let legend = object! { "tokenTypes": types, "tokenModifiers": Value::array(["x", "y"]) };
    object! { "resultId": id, "legend": legend, "data": Value::array(data.iter().copied()) }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(28), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_edit_position_is_accepted_exactly_where_a_caret_can_stand(text in text()) {
        let (lines, carets) = (Lines::new(units(&text)), carets(&text));
        for position in (0..17).flat_map(|line| (0..12).map(move |character| Position { line, character })) {
            let accepts = |bounds: Bounds| bounds.position(&Field::new("position", &position.into())).is_ok();
            prop_assert_eq!(accepts(Bounds::BetweenCharacters(&lines)), carets.iter().any(|(it, _)| *it == position));
            let in_line = carets.iter().any(|(it, _)| it.line == position.line && *it >= position);
            prop_assert_eq!(accepts(Bounds::Inside(&lines)), in_line);
        }
    }

    #[test]
    fn positions_and_offsets_convert_both_ways(text in text()) {
        let lines = Lines::new(units(&text));
        for (position, at) in carets(&text) {
            let offset = units(&text[..at]).len();
            prop_assert_eq!(lines.offset(position), Ok(offset));
            prop_assert_eq!(lines.position(offset), position);
        }
    }

    #[test]
    fn edits_in_any_order_give_one_text_or_are_refused(
        text in text(),
        picks in vec((any::<Index>(), 0..3usize, text()), 0..5),
    ) {
        let (lines, carets) = (Lines::new(units(&text)), carets(&text));
        let mut spans: Vec<_> = picks.iter().map(|(start, length, inserted)| {
            let start = start.index(carets.len());
            (start, (start + length).min(carets.len() - 1), inserted.as_str())
        }).collect();
        let list = Value::array(spans.iter().map(|&(start, end, inserted)| {
            TextEdit { range: Range { start: carets[start].0, end: carets[end].0 }, text: inserted.into() }.to_value()
        }));
        let checked = edits::text_edits(&Field::new("edits", &list), 5, Bounds::Inside(&lines));

        // An insertion claims the character after it, as any edit that starts there does.
        let claims: Vec<_> = spans.iter().flat_map(|&(start, end, _)| start..end.max(start + 1)).collect();
        let is_ambiguous = (0..claims.len()).any(|at| claims[..at].contains(&claims[at]));
        prop_assert_eq!(checked.is_err(), is_ambiguous);
        if let Ok(checked) = checked {
            let mut expected = text.clone();
            spans.sort();
            for (start, end, inserted) in spans.into_iter().rev() {
                expected.replace_range(carets[start].1..carets[end].1, inserted);
            }
            prop_assert_eq!(edits::apply(&lines, &checked), units(&expected));
        }
    }

    #[test]
    fn each_stop_of_a_snippet_covers_its_shared_text(
        placeholders in vec(text(), 4),
        parts in vec((text(), 0..4u32), 0..8),
    ) {
        let escape = |text: &str| text.replace('\\', r"\\").replace('$', r"\$").replace('}', r"\}");
        let (mut source, mut expected) = (String::new(), String::new());
        for (at, (literal, stop)) in parts.iter().enumerate() {
            let placeholder = &placeholders[*stop as usize];
            let is_last_use = parts[at + 1..].iter().all(|(_, later)| later != stop);
            source += &escape(literal);
            source += &if is_last_use { format!("${{{stop}:{}}}", escape(placeholder)) } else { format!("${stop}") };
            expected += &format!("{literal}{placeholder}");
        }
        let snippet = Snippet::parse(&Field::new("snippet", &source.into())).unwrap();
        prop_assert_eq!(&snippet.text, &units(&expected));
        prop_assert!(snippet.tabstops.is_sorted_by_key(|(index, _)| index.wrapping_sub(1)));
        prop_assert_eq!(snippet.tabstops.last().map(|(index, _)| *index), Some(0));
        for stop in 0..4 {
            let uses = parts.iter().filter(|(_, used)| *used == stop).count();
            let ranges = snippet.tabstops.iter().filter(|(index, _)| *index == stop).flat_map(|(_, ranges)| ranges);
            let covered: Vec<_> = ranges.map(|range| snippet.text[range.clone()].to_vec()).collect();
            let expected = match (stop, uses) {
                (0, 0) => vec![Vec::new()],
                _ => vec![units(&placeholders[stop as usize]); uses],
            };
            prop_assert_eq!(covered, expected);
        }
    }

    #[test]
    fn any_text_is_a_snippet_or_a_clear_error(source in vec(select(&b"${}:\\019a"[..]).prop_map(u16::from), 0..10)) {
        match Snippet::parse(&Field::new("snippet", &Text::from_utf16(&source).into())) {
            Ok(snippet) => {
                let mut ranges = snippet.tabstops.iter().flat_map(|(_, ranges)| ranges);
                prop_assert!(ranges.all(|range| range.end <= snippet.text.len()));
            }
            Err(error) => prop_assert!(error.message.contains("at offset"), "{}", error.message),
        }
    }

    #[test]
    fn a_delta_in_any_order_turns_the_old_tokens_into_the_new(
        old in token_data(),
        new in token_data(),
        cuts in (any::<Index>(), any::<Index>()),
        reversed: bool,
    ) {
        let (old_cut, new_cut) = (cuts.0.index(old.len() + 1), cuts.1.index(new.len() + 1));
        let edit = |start: usize, end: usize, data: &[u32]| {
            object! { "start": start, "deleteCount": end - start, "data": Value::array(data.iter().copied()) }
        };
        let mut list = vec![edit(0, old_cut, &new[..new_cut]), edit(old_cut, old.len(), &new[new_cut..])];
        if reversed {
            list.reverse();
        }
        let delta = object! { "baseResultId": "old", "resultId": "new", "edits": list };
        let lines = Lines::new(units(&format!("{:100}\n", "").repeat(13)));
        let patched = semantic::apply_delta(&tokens("old", &old), &Field::new("delta", &delta), &lines);
        // With a cut at 0, the two edits share a start.
        prop_assert_eq!(patched.ok(), (old_cut > 0).then(|| tokens("new", &new)));
    }
}

//! Media queries and `@supports`.

use super::declarations::declare;
use super::tokens::{COMMA, Part, SLASH, block, parts, text};
use super::units::Basis;
use super::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};
use crate::Selectors;
use cssparser::{Parser, Token};

/// A desktop with a mouse, and no preferences.
const FEATURES: [(&str, &str); 16] = [
    ("any-hover", "hover"),
    ("any-pointer", "fine"),
    ("color-gamut", "srgb"),
    ("display-mode", "browser"),
    ("dynamic-range", "standard"),
    ("forced-colors", "none"),
    ("hover", "hover"),
    ("orientation", "landscape"),
    ("overflow-block", "scroll"),
    ("pointer", "fine"),
    ("prefers-color-scheme", "light"),
    ("prefers-contrast", "no-preference"),
    ("prefers-reduced-motion", "no-preference"),
    ("prefers-reduced-transparency", "no-preference"),
    ("scripting", "enabled"),
    ("update", "fast"),
];

/// Each query of a list, as Chromium writes it.
pub fn media_queries(list: &str) -> Vec<String> {
    let Some(list) = parts(&list.to_ascii_lowercase()) else { return vec!["not all".into()] };
    let write = |query: &[Part]| match split_type(query) {
        Some(_) => text(query).replace("> =", ">=").replace("< =", "<=").trim_start_matches("all and ").into(),
        None => "not all".into(),
    };
    if list.is_empty() { Vec::new() } else { list.split(|it| *it == COMMA).map(write).collect() }
}

/// Whether a query is negated, its media type and its condition. `None` if it is malformed.
fn split_type(query: &[Part]) -> Option<(bool, &str, &[Part])> {
    let has_prefix = matches!(query, [first, Part::Word(_), ..] if first.is_word("not") || first.is_word("only"));
    let is_negated = has_prefix && query[0].is_word("not");
    match &query[usize::from(has_prefix)..] {
        [Part::Word(kind)] => Some((is_negated, kind, &[])),
        [Part::Word(kind), and, condition @ ..] if and.is_word("and") && !condition.is_empty() => {
            Some((is_negated, kind, condition))
        }
        [.., Part::Call(..)] => Some((false, "all", query)),
        _ => None,
    }
}

pub fn media_matches(list: &str) -> bool {
    let matches = |query: &[Part]| {
        let (is_negated, kind, rest) = split_type(query)?;
        Some(is_negated != (matches!(kind, "all" | "screen") && (rest.is_empty() || condition(rest)?)))
    };
    parts(&list.to_ascii_lowercase())
        .is_some_and(|list| list.is_empty() || list.split(|it| *it == COMMA).any(|it| matches(it) == Some(true)))
}

/// `None` is unknown, which `not` leaves so.
fn condition(parts: &[Part]) -> Option<bool> {
    match parts {
        [not, rest @ Part::Call(..)] if not.is_word("not") => condition(std::slice::from_ref(rest)).map(|it| !it),
        [Part::Call(name, inner)] if name.is_empty() => condition(inner),
        [Part::Call(..), Part::Word(operator), ..] => {
            let (decisive, answers) =
                (operator == "or", parts.chunks(2).map(|it| condition(&it[..1])).collect::<Vec<_>>());
            if answers.contains(&Some(decisive)) {
                Some(decisive)
            } else {
                (!answers.contains(&None)).then_some(!decisive)
            }
        }
        _ => feature(parts),
    }
}

fn feature(parts: &[Part]) -> Option<bool> {
    let keyword = |name: &str| FEATURES.iter().find(|it| it.0 == name).map(|it| it.1);
    match parts {
        [Part::Word(name)] => {
            keyword(name).map(|it| !matches!(it, "none" | "no-preference")).or(amount(parts).map(|it| it != 0.0))
        }
        [Part::Word(name), Part::Sign(':'), Part::Word(wanted)] => Some(keyword(name)? == wanted),
        [Part::Word(name), Part::Sign(':'), wanted @ ..] => {
            let (name, wanted) = (name.trim_start_matches("-webkit-"), amount(wanted)?);
            let own = measure(name.trim_start_matches("min-").trim_start_matches("max-"))?;
            Some(own == wanted || name.starts_with(if own > wanted { "min-" } else { "max-" }))
        }
        _ => {
            let is_sign = |it: &Part| matches!(it, Part::Sign('<' | '>' | '='));
            let runs: Vec<_> = parts.chunk_by(|a, b| is_sign(a) == is_sign(b)).collect();
            matches!(runs.len(), 3 | 5).then_some(())?;
            runs.windows(3).step_by(2).try_fold(true, |all, run| {
                let (left, right) = (amount(run[0])?, amount(run[2])?);
                Some(
                    all && run[1].contains(&Part::Sign(if left == right {
                        '='
                    } else if left < right {
                        '<'
                    } else {
                        '>'
                    })),
                )
            })
        }
    }
}

fn measure(feature: &str) -> Option<f64> {
    match feature.trim_start_matches("device-") {
        "width" => Some(VIEWPORT_WIDTH),
        "height" => Some(VIEWPORT_HEIGHT),
        "aspect-ratio" => Some(VIEWPORT_WIDTH / VIEWPORT_HEIGHT),
        "resolution" | "pixel-ratio" => Some(1.0),
        "color" => Some(8.0),
        "monochrome" | "grid" | "color-index" => Some(0.0),
        _ => None,
    }
}

fn amount(parts: &[Part]) -> Option<f64> {
    match parts {
        [Part::Word(feature)] => measure(feature),
        [Part::Number(value, unit)] if unit == "dppx" || unit == "x" => Some(*value),
        [Part::Number(value, unit)] if unit == "dpi" => Some(value / 96.0),
        [Part::Number(over, _), slash, Part::Number(under, _)] if *slash == SLASH => Some(over / under),
        [only] => Basis::DEFAULT.evaluate(only).map(|it| it.0),
        _ => None,
    }
}

/// Whether a declaration is valid.
pub fn supports(name: &str, value: &str) -> bool {
    declare(name, value.trim()).is_some()
}

/// The condition of `@supports`, or a bare declaration.
pub fn supports_condition(text: &str) -> bool {
    let mut input = Parser::new(text);
    let (mut answers, mut operator) = (Vec::new(), String::new());
    while let Ok(token) = input.next().cloned() {
        match token {
            Token::Ident(name) if input.try_parse(Parser::expect_colon).is_ok() => {
                return supports(&name, super::tokens::rest(&mut input).trim_end_matches("!important"));
            }
            Token::Ident(word) => operator = word.to_ascii_lowercase(),
            // Each level is parsed anew, so the tokenizer's limit on nesting is applied here.
            Token::ParenthesisBlock if text.matches('(').count() <= 200 => {
                answers.push(supports_condition(block(&mut input)))
            }
            Token::Function(name) => answers.push(&*name == "selector" && Selectors::parse(block(&mut input)).is_ok()),
            _ => return false,
        }
    }
    match (operator.as_str(), &answers[..]) {
        ("", [only]) => *only,
        ("not", [only]) => !only,
        ("and", [_, _, ..]) => !answers.contains(&false),
        ("or", [_, _, ..]) => answers.contains(&true),
        _ => false,
    }
}

//! Formatted text in labelled pieces, as `formatToParts` gives it.

use std::fmt;
use writeable::{PartsWrite, Writeable};

pub(crate) const LITERAL: &str = "literal";
/// Stands for the number in a pattern.
pub(crate) const NUMBER: char = '\u{e000}';

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub kind: &'static str,
    pub value: String,
}

impl Part {
    pub(crate) fn new(kind: &'static str, value: impl Into<String>) -> Part {
        Part { kind, value: value.into() }
    }
}

pub fn join(parts: &[Part]) -> String {
    parts.iter().map(|part| part.value.as_str()).collect()
}

/// Adds `text`, to the last part if that is of the same kind.
pub(crate) fn push(parts: &mut Vec<Part>, kind: &'static str, text: &str) {
    match parts.last_mut() {
        Some(last) if last.kind == kind => last.value += text,
        _ if text.is_empty() => {}
        _ => parts.push(Part::new(kind, text)),
    }
}

/// Puts each of `slots` in the place of its character. The pattern's own words are of `kind`.
pub(crate) fn fill(pattern: &str, kind: &'static str, slots: &[(char, &[Part])]) -> Vec<Part> {
    let mut parts = Vec::new();
    for piece in pattern.split_inclusive(|character| slots.iter().any(|(mark, _)| *mark == character)) {
        let slot = slots.iter().find_map(|(mark, filling)| Some((piece.strip_suffix(*mark)?, *filling)));
        let (text, filling) = slot.unwrap_or((piece, &[]));
        let (before, rest) = text.split_at(text.len() - text.trim_start().len());
        let (words, after) = rest.split_at(rest.trim_end().len());
        let own = [(LITERAL, before), (kind, words), (LITERAL, after)];
        for (kind, text) in own.into_iter().chain(filling.iter().map(|part| (part.kind, part.value.as_str()))) {
            push(&mut parts, kind, text);
        }
    }
    parts
}

/// Takes down what ICU4X writes.
#[derive(Default)]
pub(crate) struct Collector {
    pub parts: Vec<Part>,
    open: Vec<&'static str>,
}

pub(crate) fn collect(formatted: &impl Writeable) -> Vec<Part> {
    let mut collector = Collector::default();
    formatted.write_to_parts(&mut collector).expect("a collector takes any text");
    collector.parts
}

impl fmt::Write for Collector {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        let kind = match self.open[..] {
            [] | ["second", .., "decimal"] => LITERAL,
            ["second", .., "fraction"] => "fractionalSecond",
            ["integer", .., "group"] => "group",
            [outermost, ..] => outermost,
        };
        push(&mut self.parts, kind, text);
        Ok(())
    }
}

impl PartsWrite for Collector {
    type SubPartsWrite = Self;

    fn with_part(&mut self, part: writeable::Part, mut write: impl FnMut(&mut Self) -> fmt::Result) -> fmt::Result {
        self.open.push(part.value);
        let written = write(self);
        self.open.pop();
        written
    }
}

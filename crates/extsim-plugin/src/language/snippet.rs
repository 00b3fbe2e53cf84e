//! Snippets: `$1`, `${1}`, `${1:text}` and backslash escapes.

use crate::constants::LANGUAGE_LIMITS;
use crate::data::{Field, Text, Value};
use crate::{Result, object};
use std::collections::BTreeMap;
use std::ops::Range;

const LAST_STOP: u32 = 99;

pub struct Snippet {
    pub text: Vec<u16>,
    /// The offsets of each stop in `text`, ascending by index with stop 0 last.
    pub tabstops: Vec<(u32, Vec<Range<usize>>)>,
}

enum Piece {
    Literal(u16),
    Stop(u32),
}

impl Snippet {
    pub fn parse(field: &Field) -> Result<Snippet> {
        let source = field.text_utf16(0..=LANGUAGE_LIMITS.snippet_chars)?.to_utf16();
        let mut parser = Parser { source: &source, at: 0, placeholders: BTreeMap::new() };
        let pieces = parser
            .pieces()
            .map_err(|problem| field.invalid(format!("is not a valid snippet: at offset {}, {problem}", parser.at)))?;

        let stops = pieces.iter().filter(|piece| matches!(piece, Piece::Stop(_))).count();
        let most = LANGUAGE_LIMITS.snippet_stops;
        field.ensure(stops <= most, format_args!("has {stops} tab stops, and the limit is {most}"))?;

        let (mut text, mut ranges) = (Vec::new(), BTreeMap::<u32, Vec<_>>::new());
        for piece in pieces {
            match piece {
                Piece::Literal(unit) => text.push(unit),
                Piece::Stop(index) => {
                    let start = text.len();
                    text.extend(parser.placeholders.get(&index).into_iter().flatten());
                    ranges.entry(index).or_default().push(start..text.len());
                }
            }
        }
        let (length, most) = (text.len(), LANGUAGE_LIMITS.snippet_chars);
        field.ensure(length <= most, format_args!("expands to {length} characters, and the limit is {most}"))?;
        let last = ranges.remove(&0).unwrap_or_else(|| std::iter::once(length..length).collect());
        Ok(Snippet { text, tabstops: ranges.into_iter().chain([(0, last)]).collect() })
    }

    /// The stops, with each offset turned into a value by `place`.
    pub fn tabstops(&self, place: impl Fn(usize) -> Value) -> Value {
        let range = |range: &Range<usize>| object! { "start": place(range.start), "end": place(range.end) };
        Value::array(self.tabstops.iter().map(|(index, ranges)| {
            object! { "index": *index, "ranges": Value::array(ranges.iter().map(range)) }
        }))
    }

    pub fn to_value(&self) -> Value {
        object! { "text": Text::from_utf16(&self.text), "tabstops": self.tabstops(Value::from) }
    }
}

struct Parser<'a> {
    source: &'a [u16],
    at: usize,
    placeholders: BTreeMap<u32, Vec<u16>>,
}

type Parsed<T> = Result<T, &'static str>;

impl Parser<'_> {
    fn peek(&self) -> Option<char> {
        self.source.get(self.at).map(|&unit| char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn eat(&mut self, expected: char) -> bool {
        let found = self.peek() == Some(expected);
        self.at += usize::from(found);
        found
    }

    fn pieces(&mut self) -> Parsed<Vec<Piece>> {
        let mut pieces = Vec::new();
        while self.peek().is_some() {
            pieces.push(if self.eat('$') { Piece::Stop(self.stop()?) } else { Piece::Literal(self.literal()?) });
        }
        Ok(pieces)
    }

    fn literal(&mut self) -> Parsed<u16> {
        if self.eat('\\') && !matches!(self.peek(), Some('\\' | '$' | '{' | '}')) {
            return Err(r"a backslash must be followed by one of \ $ { }");
        }
        self.at += 1;
        Ok(self.source[self.at - 1])
    }

    fn stop(&mut self) -> Parsed<u32> {
        let braced = self.eat('{');
        let index = self.index()?;
        if braced && self.eat(':') {
            let text = self.placeholder()?;
            if *self.placeholders.entry(index).or_insert_with(|| text.clone()) != text {
                return Err("a repeated tab stop has a different text");
            }
        }
        if braced && !self.eat('}') { Err("a tab stop needs its closing }") } else { Ok(index) }
    }

    fn index(&mut self) -> Parsed<u32> {
        let mut index = None;
        while let Some(digit) = self.peek().and_then(|next| next.to_digit(10)) {
            let longer = index.unwrap_or(0) * 10 + digit;
            if longer > LAST_STOP {
                return Err("a tab stop's number is above 99");
            }
            index = Some(longer);
            self.at += 1;
        }
        index.ok_or(r"a tab stop needs a number (write \$ for a dollar sign)")
    }

    fn placeholder(&mut self) -> Parsed<Vec<u16>> {
        let mut text = Vec::new();
        loop {
            match self.peek() {
                None | Some('}') => return Ok(text),
                Some('$') => return Err(r"tab stops cannot nest (write \$ for a dollar sign)"),
                Some(_) => text.push(self.literal()?),
            }
        }
    }
}

//! Positions and ranges, zero-based in UTF-16 units, and the text that they point into.

use crate::data::{Field, MAX_SAFE_INTEGER, Text, Value};
use crate::{Result, object};
use std::fmt;

pub const LF: u16 = b'\n' as u16;
pub const CR: u16 = b'\r' as u16;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u64,
    pub character: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

impl Range {
    pub fn at(position: Position) -> Range {
        Range { start: position, end: position }
    }

    /// Both ends count, as a caret just after a word is on that word.
    pub fn contains(self, inner: Range) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// A text, indexed by line. Lines end at CRLF, LF or CR.
pub struct Lines {
    units: Vec<u16>,
    /// The offsets of each line, without its ending. There is always one.
    spans: Vec<std::ops::Range<usize>>,
}

impl Lines {
    pub fn new(units: Vec<u16>) -> Lines {
        let (mut spans, mut start) = (Vec::new(), 0);
        while let Some(length) = units[start..].iter().position(|&unit| unit == LF || unit == CR) {
            let end = start + length;
            spans.push(start..end);
            start = end + if units[end..].starts_with(&[CR, LF]) { 2 } else { 1 };
        }
        spans.push(start..units.len());
        Lines { units, spans }
    }

    pub fn units(&self) -> &[u16] {
        &self.units
    }

    pub fn text(&self) -> Text {
        Text::from_utf16(&self.units)
    }

    /// The ending of each line but the last.
    pub fn endings(&self) -> impl Iterator<Item = &[u16]> {
        self.spans.windows(2).map(|pair| &self.units[pair[0].end..pair[1].start])
    }

    /// The offset of a position, or why it has none.
    pub fn offset(&self, position: Position) -> Result<usize, String> {
        let Some(span) = usize::try_from(position.line).ok().and_then(|line| self.spans.get(line)) else {
            return Err(format!("the document's last line is {}", self.spans.len() - 1));
        };
        if position.character > span.len() as u64 {
            return Err(format!("line {} ends at character {}", position.line, span.len()));
        }
        Ok(span.start + position.character as usize)
    }

    /// The position of an offset. One between a CR and its LF is the end of that line.
    pub fn position(&self, offset: usize) -> Position {
        let line = self.spans.partition_point(|span| span.start <= offset) - 1;
        let span = &self.spans[line];
        Position { line: line as u64, character: (offset.min(span.end) - span.start) as u64 }
    }

    /// The offsets of a range that was checked against this text.
    pub fn span(&self, range: Range) -> std::ops::Range<usize> {
        let offset = |position| self.offset(position).expect("the range was checked against this text");
        offset(range.start)..offset(range.end)
    }

    fn splits_pair(&self, offset: usize) -> bool {
        offset > 0 && matches!(self.units[offset - 1..], [0xD800..=0xDBFF, 0xDC00..=0xDFFF, ..])
    }
}

/// Where positions may lie.
#[derive(Clone, Copy)]
pub enum Bounds<'a> {
    /// The text is not known.
    Anywhere,
    Inside(&'a Lines),
    /// Inside, and not within a surrogate pair: for requests and edits.
    BetweenCharacters(&'a Lines),
}

impl<'a> Bounds<'a> {
    pub fn for_edits(self) -> Bounds<'a> {
        if let Bounds::Inside(lines) = self { Bounds::BetweenCharacters(lines) } else { self }
    }

    pub fn position(self, field: &Field) -> Result<Position> {
        let shape = field.shape(&["line", "character"])?;
        let position = Position {
            line: shape.get("line").integer(0..=MAX_SAFE_INTEGER)?,
            character: shape.get("character").integer(0..=MAX_SAFE_INTEGER)?,
        };
        let (Bounds::Inside(lines) | Bounds::BetweenCharacters(lines)) = self else { return Ok(position) };
        let offset = lines.offset(position).map_err(|why| field.invalid(format!("is {position}, but {why}")))?;
        let splits = matches!(self, Bounds::BetweenCharacters(_)) && lines.splits_pair(offset);
        field.ensure(!splits, format_args!("is {position}, which splits a surrogate pair"))?;
        Ok(position)
    }

    pub fn range(self, field: &Field) -> Result<Range> {
        let shape = field.shape(&["start", "end"])?;
        let range = Range { start: self.position(&shape.get("start"))?, end: self.position(&shape.get("end"))? };
        field.ensure(range.start <= range.end, format_args!("is {range}, which ends before it starts"))?;
        Ok(range)
    }
}

impl From<Position> for Value {
    fn from(position: Position) -> Value {
        object! { "line": position.line, "character": position.character }
    }
}

impl From<Range> for Value {
    fn from(range: Range) -> Value {
        object! { "start": range.start, "end": range.end }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.character)
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}-{}", self.start, self.end)
    }
}

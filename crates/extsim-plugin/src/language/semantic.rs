//! Semantic tokens, their legend and their deltas.

use super::NON_EMPTY;
use super::position::{Lines, Position, Range};
use crate::constants::{LANGUAGE_DISPLAY_LIMITS as LIMITS, SEMANTIC_STYLE_KEYS};
use crate::data::{Field, Text, Value};
use crate::{Result, object};

/// A token is a line delta, a start delta, a length, a type index and modifier bits.
const GROUP: usize = 5;
const MAX_NUMBERS: usize = LIMITS.semantic_tokens * GROUP;

pub struct Legend<'a> {
    /// Each name with its style.
    types: Vec<(&'a Text, &'static str)>,
    modifiers: Vec<&'a Text>,
}

pub fn legend<'a>(field: &Field<'a>) -> Result<Legend<'a>> {
    let shape = field.shape(&["tokenTypes", "tokenModifiers"])?;
    let mut types: Vec<(&Text, _)> = Vec::new();
    for item in shape.get("tokenTypes").array_within(LIMITS.token_types)? {
        let item = item.shape(&["name", "style"])?;
        let name = item.get("name").text_utf16(NON_EMPTY)?;
        item.get("name").ensure(types.iter().all(|(known, _)| *known != name), "repeats an earlier type's name")?;
        types.push((name, item.get("style").one_of(SEMANTIC_STYLE_KEYS)?));
    }
    let modifiers = shape.get("tokenModifiers");
    modifiers.array_within(LIMITS.token_modifiers)?;
    Ok(Legend { types, modifiers: modifiers.unique(0..=LIMITS.token_modifiers, |name| name.text_utf16(NON_EMPTY))? })
}

struct Token {
    range: Range,
    kind: usize,
    modifiers: u32,
}

pub struct Tokens<'a> {
    legend: Legend<'a>,
    tokens: Vec<Token>,
}

fn numbers(field: &Field) -> Result<Vec<u32>> {
    if field.value.as_array().is_some_and(|numbers| numbers.len() > MAX_NUMBERS) {
        return Err(field.over_budget(format!("holds more than {} tokens", LIMITS.semantic_tokens)));
    }
    field.array(0..=MAX_NUMBERS)?.iter().map(|number| number.integer(0..=u32::MAX)).collect()
}

/// Checks `{resultId, legend, data}`, and that each token lies within one line of the text, if that is given.
pub fn tokens<'a>(field: &Field<'a>, text: Option<&Lines>) -> Result<Tokens<'a>> {
    let shape = field.shape(&["resultId", "legend", "data", "updateKind"])?;
    shape.get("resultId").text_utf16(NON_EMPTY)?;
    shape.maybe("updateKind", |kind| kind.one_of(&["full", "delta", "fallback"]))?;
    let legend = legend(&shape.get("legend"))?;
    let data = shape.get("data");
    let numbers = numbers(&data)?;
    let (groups, rest) = numbers.as_chunks::<GROUP>();
    data.ensure(rest.is_empty(), format_args!("has {} numbers, but each token takes 5", numbers.len()))?;

    let mut tokens: Vec<Token> = Vec::new();
    for (index, &[line_delta, start_delta, length, kind, modifiers]) in groups.iter().enumerate() {
        let previous = tokens.last().map_or(Range::at(Position::default()), |token| token.range);
        let line = previous.start.line + u64::from(line_delta);
        let character = u64::from(start_delta) + if line_delta == 0 { previous.start.character } else { 0 };
        let end = Position { line, character: character + u64::from(length) };
        let token = Token { range: Range { start: Position { line, character }, end }, kind: kind as usize, modifiers };
        if let Some(problem) = token.problem(previous, &legend, text) {
            return Err(data.invalid(format!("has a bad token, number {index} at {}: {problem}", token.range)));
        }
        tokens.push(token);
    }
    Ok(Tokens { legend, tokens })
}

impl Token {
    fn problem(&self, previous: Range, legend: &Legend, text: Option<&Lines>) -> Option<String> {
        if self.range.start == self.range.end {
            Some("its length is 0".into())
        } else if self.range.start < previous.end {
            Some(format!("it overlaps the one at {previous}"))
        } else if self.kind >= legend.types.len() {
            Some(format!("the legend has no type {}", self.kind))
        } else if self.modifiers >> legend.modifiers.len() != 0 {
            Some(format!("the legend has no modifier {}", self.modifiers.ilog2()))
        } else {
            text?.offset(self.range.end).err()
        }
    }
}

impl Tokens<'_> {
    /// A list of `{range, type, style, modifiers}`.
    pub fn decode(&self) -> Value {
        Value::array(self.tokens.iter().map(|token| {
            let (name, style) = self.legend.types[token.kind];
            let set = self.legend.modifiers.iter().enumerate().filter(|(bit, _)| token.modifiers >> bit & 1 == 1);
            let modifiers = Value::array(set.map(|(_, name)| *name));
            object! { "range": token.range, "type": name, "style": style, "modifiers": modifiers }
        }))
    }
}

/// One edit of a delta. Its offsets are in the base's `data`, whatever the other edits do.
pub struct Splice<'a> {
    field: Field<'a>,
    start: usize,
    end: usize,
    data: Vec<u32>,
}

/// Checks `{baseResultId, resultId, edits}`, and returns the edits in order.
pub fn delta<'a>(field: &Field<'a>) -> Result<Vec<Splice<'a>>> {
    let shape = field.shape(&["baseResultId", "resultId", "edits"])?;
    shape.get("baseResultId").text_utf16(NON_EMPTY)?;
    shape.get("resultId").text_utf16(NON_EMPTY)?;
    let (mut splices, mut inserted) = (Vec::new(), 0);
    for field in shape.get("edits").array_within(LIMITS.delta_edits)? {
        let edit = field.shape(&["start", "deleteCount", "data"])?;
        let start = edit.get("start").integer(0..=MAX_NUMBERS)?;
        let end = start + edit.get("deleteCount").integer(0..=MAX_NUMBERS)?;
        let data = edit.maybe("data", numbers)?.unwrap_or_default();
        inserted += data.len();
        if inserted > MAX_NUMBERS {
            return Err(field.over_budget(format!("takes the delta past {} tokens", LIMITS.semantic_tokens)));
        }
        splices.push(Splice { field, start, end, data });
    }
    splices.sort_by_key(|splice| splice.start);
    match splices.windows(2).find(|pair| pair[1].start < pair[0].end || pair[1].start == pair[0].start) {
        Some([first, second]) => Err(second.field.invalid(format!("overlaps or shares a start with {}", first.field))),
        _ => Ok(splices),
    }
}

/// The tokens that a delta makes of checked `base` tokens. They are checked against the new text.
pub fn apply_delta(base: &Value, field: &Field, text: &Lines) -> Result<Value> {
    let splices = delta(field)?;
    let named = field.open_shape()?.get("baseResultId");
    let expected = base.get("resultId");
    named.ensure(named.value == expected, format_args!("must be the base's resultId, {}", expected.to_json()))?;
    let old = base.get("data").as_array().unwrap_or_default();
    let (mut data, mut kept_from) = (Vec::new(), 0);
    for Splice { field, start, end, data: inserted } in splices {
        field.ensure(end <= old.len(), format_args!("reaches {end}, but the base has {} numbers", old.len()))?;
        data.extend_from_slice(&old[kept_from..start]);
        data.extend(inserted.into_iter().map(Value::from));
        kept_from = end;
    }
    data.extend_from_slice(&old[kept_from..]);
    let patched = object! { "resultId": field.value.get("resultId"), "legend": base.get("legend"), "data": data };
    tokens(&Field::new("(tokens after the delta)", &patched), Some(text))?;
    Ok(patched)
}

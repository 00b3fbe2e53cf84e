//! Whether a write that came after a stale read was made from it, and so undoes what was written in between.
//!
//! Order alone cannot tell: a script may read a key and then store something unrelated. So each rule here asks for a
//! trace of the stale value in the new one, and says no when in doubt.

use serde_json::{Map, Value};
use std::collections::BTreeSet;

/// Numbers this large are taken for dates, which replace each other and do not add up.
const SMALLEST_DATE: f64 = 1e9;

/// The versions of one key, or of one field in it. `None` is absent.
#[derive(Clone, Copy)]
pub struct Race<'a> {
    /// What the late writer read.
    pub base: Option<&'a Value>,
    /// What it then wrote.
    pub mine: Option<&'a Value>,
    /// What was written in between.
    pub theirs: Option<&'a Value>,
    /// What the writer in between had read, if it had.
    pub their_base: Option<Option<&'a Value>>,
    /// The numbers in the late write that are stored ones, or computed from them.
    pub computed: &'a [f64],
    /// Whether the late writer read just one number, so that no other can be behind `computed`.
    pub read_one_number: bool,
}

impl<'a> Race<'a> {
    pub fn loses_an_update(self) -> bool {
        let (Some(mine), Some(theirs)) = (self.mine, self.theirs) else { return false };
        match (mine, theirs) {
            _ if self.base == self.theirs => false,
            (Value::Number(_), Value::Number(_)) => self.loses_a_count().unwrap_or(false),
            (Value::Array(mine), Value::Array(theirs)) => self.loses_an_item(mine, theirs),
            (Value::Object(mine), Value::Object(theirs)) => self.loses_a_field(mine, theirs),
            (Value::String(_), Value::String(_)) => self.loses_within_json(),
            _ => false,
        }
    }

    fn loses_a_count(self) -> Option<bool> {
        let number = |value: Option<&Value>| value?.as_f64().filter(|it| it.abs() < SMALLEST_DATE);
        let (base, mine, theirs) = (number(self.base)?, number(self.mine)?, number(self.theirs)?);
        if !self.computed.contains(&mine) {
            return Some(false);
        }
        Some(mine == base || self.read_one_number || mine - base == theirs - number(self.their_base?)?)
    }

    fn loses_an_item(self, mine: &[Value], theirs: &[Value]) -> bool {
        let base = self.base.and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
        let (base, mine, theirs) = (items(base), items(mine), items(theirs));
        let is_edit = if base.is_empty() {
            self.fills_an_empty_one(mine.len())
        } else {
            mine != base && !mine.is_disjoint(&base) && mine.difference(&base).count() <= 1
        };
        let drops = theirs.difference(&base).any(|item| !mine.contains(item));
        let revives = base.difference(&theirs).any(|item| mine.contains(item));
        is_edit && (drops || revives)
    }

    fn loses_a_field(self, mine: &'a Map<String, Value>, theirs: &'a Map<String, Value>) -> bool {
        let empty = Map::new();
        let base = self.base.and_then(Value::as_object).unwrap_or(&empty);
        let is_edit = if base.is_empty() {
            self.fills_an_empty_one(mine.len())
        } else {
            let is_kept = |(name, field): (&String, &Value)| mine.get(name) == Some(field);
            mine != base && base.iter().any(is_kept)
        };
        theirs.keys().chain(base.keys()).any(|name| {
            let field = |value: Option<&'a Value>| value?.get(name);
            let (base, mine, theirs) = (field(self.base), mine.get(name), theirs.get(name));
            let is_undone = is_edit && mine == base && theirs != base;
            is_undone || Race { base, mine, theirs, their_base: self.their_base.map(field), ..self }.loses_an_update()
        })
    }

    /// An empty list or object leaves no trace. The sign is that both writers read it, and this one put one thing in.
    fn fills_an_empty_one(self, length: usize) -> bool {
        self.base.is_some_and(|base| base.is_array() || base.is_object()) && self.their_base.is_some() && length == 1
    }

    /// Many extensions store `JSON.stringify` of their data.
    fn loses_within_json(self) -> bool {
        let parse = |value: Option<&Value>| serde_json::from_str(value?.as_str()?).ok();
        let (base, mine, theirs): (Option<Value>, _, _) = (parse(self.base), parse(self.mine), parse(self.theirs));
        let their_base = self.their_base.map(parse);
        let their_base = their_base.as_ref().map(Option::as_ref);
        Race { base: base.as_ref(), mine: mine.as_ref(), theirs: theirs.as_ref(), their_base, ..self }.loses_an_update()
    }
}

/// A list's items as JSON text, with their fields in order.
fn items(list: &[Value]) -> BTreeSet<String> {
    let text = |item: &Value| {
        let mut item = item.clone();
        item.sort_all_objects();
        item.to_string()
    };
    list.iter().map(text).collect()
}

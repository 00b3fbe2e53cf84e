//! The committed table. Its rows are sorted, so one is found by bisection and nothing is read before it is needed.

use std::cmp::Ordering;

use serde::Deserialize;

pub(crate) const TABLE: &str = include_str!("../data/api.tsv");

/// The row named `key`, with the table's own copy of the key. The tests read every row, so a panic cannot ship.
pub(crate) fn row<T: Deserialize<'static>>(key: &str) -> (&'static str, T) {
    let (key, json) = bisect(key).unwrap_or_else(|| panic!("api.tsv has no row {key}"));
    (key, serde_json::from_str(json).unwrap_or_else(|error| panic!("api.tsv, row {key}: {error}")))
}

fn bisect(key: &str) -> Option<(&'static str, &'static str)> {
    let mut rest = TABLE;
    loop {
        let start = rest[..rest.floor_char_boundary(rest.len() / 2)].rfind('\n').map_or(0, |at| at + 1);
        let (line, after) = rest[start..].split_once('\n')?;
        let row = line.split_once('\t')?;
        rest = match key.cmp(row.0) {
            Ordering::Equal => return Some(row),
            Ordering::Less => &rest[..start],
            Ordering::Greater => after,
        };
    }
}

//! Lines and columns as source maps count them.

/// Both count from 0, and the column in UTF-16 units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Position {
    pub line: u32,
    pub column: u32,
}

/// Finds the position of a byte without reading its line, which in a minified bundle is the whole file.
pub(crate) struct Positions(Vec<(usize, Position)>);

impl Positions {
    pub fn of(text: &str) -> Positions {
        let mut positions = Positions(vec![(0, Position::default())]);
        for (offset, character) in text.char_indices().filter(|(_, it)| *it == '\n' || !it.is_ascii()) {
            let Position { line, column } = positions.at(offset);
            let next = match character {
                '\n' => Position { line: line + 1, column: 0 },
                _ => Position { line, column: column + character.len_utf16() as u32 },
            };
            positions.0.push((offset + character.len_utf8(), next));
        }
        positions
    }

    pub fn at(&self, offset: usize) -> Position {
        let (start, Position { line, column }) = self.0[self.0.partition_point(|(start, _)| *start <= offset) - 1];
        Position { line, column: column + (offset - start) as u32 }
    }
}

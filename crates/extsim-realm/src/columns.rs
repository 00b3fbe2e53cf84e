//! QuickJS counts a line's columns in bytes, and V8 in UTF-16 units.

/// Where the two counts differ in one source: the line and byte column just past each run of characters beyond ASCII,
/// and how many bytes too many the line has by then.
#[derive(Default)]
pub(crate) struct Columns(Vec<((u32, u32), u32)>);

impl Columns {
    pub fn of(source: &str) -> Columns {
        let mut runs = Vec::new();
        for (line, text) in (1..).zip(source.split('\n')).filter(|(_, text)| !text.is_ascii()) {
            let mut excess = 0;
            for (start, character) in text.char_indices().filter(|(_, character)| !character.is_ascii()) {
                let (start, bytes) = (start as u32 + 1, character.len_utf8() as u32);
                excess += bytes - character.len_utf16() as u32;
                runs.pop_if(|(end, _)| *end == (line, start));
                runs.push(((line, start + bytes), excess));
            }
        }
        Columns(runs)
    }

    pub fn in_utf16(&self, line: u32, column: u32) -> u32 {
        match self.0[..self.0.partition_point(|(end, _)| *end <= (line, column))].last() {
            Some(&((its_line, _), excess)) if its_line == line => column - excess,
            _ => column,
        }
    }
}

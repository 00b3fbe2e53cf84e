//! QuickJS counts a line's columns in bytes, and V8 in UTF-16 units and without coverage's probes.

use extsim_kernel::probes;

/// Where the two counts differ in one source: the line and byte column just past each probe and each run of characters
/// beyond ASCII, and how many bytes too many the line has by then.
#[derive(Default)]
pub(crate) struct Columns(Vec<((u32, u32), u32)>);

impl Columns {
    pub fn of(source: &str) -> Columns {
        let has_probes = source.contains(probes::START);
        let mut runs = Vec::new();
        for (line, text) in (1..).zip(source.split('\n')).filter(|(_, text)| has_probes || !text.is_ascii()) {
            let (mut column, mut excess) = (1, 0);
            for (piece, probe) in probes::split(text) {
                let characters = piece.char_indices().filter(|(_, character)| !character.is_ascii());
                let characters = characters.map(|(start, it)| (start, it.len_utf8(), it.len_utf16()));
                for (start, bytes, units) in characters.chain([(piece.len(), probe, 0)]) {
                    excess += (bytes - units) as u32;
                    runs.pop_if(|(end, _)| *end == (line, (column + start) as u32));
                    runs.push(((line, (column + start + bytes) as u32), excess));
                }
                column += piece.len() + probe;
            }
        }
        Columns(runs)
    }

    pub fn in_utf16(&self, line: u32, column: u32) -> u32 {
        let (before, after) = self.0.split_at(self.0.partition_point(|(end, _)| *end <= (line, column)));
        let is_on_line = |((its_line, _), _): &&((u32, u32), u32)| *its_line == line;
        let counted = column - before.last().filter(is_on_line).map_or(0, |(_, excess)| *excess);
        // A place inside a probe stands for what follows the probe.
        after.first().filter(is_on_line).map_or(counted, |((_, end), excess)| counted.min(end - excess))
    }
}

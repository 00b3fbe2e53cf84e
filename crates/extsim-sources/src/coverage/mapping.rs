//! Places what is counted in a script in the files that the script was built from.

use super::instrument::{Counter, Sites, says_ignore};
use super::report::{Branch, FileCoverage, Function, Range, Statement};
use crate::map::ScriptMap;
use crate::position::{Position, Positions};
use extsim_kernel::Random;
use oxc_span::Span;
use std::collections::BTreeMap;

/// A file whose coverage is reported.
struct Original {
    path: String,
    /// In UTF-16 units. Empty if the file's text is not to be had.
    line_lengths: Vec<u32>,
    digest: String,
}

impl Original {
    /// `None` for what is not the author's own.
    fn new(path: &str, text: Option<&str>) -> Option<Original> {
        let is_library = path.split('/').any(|part| part == "node_modules") || path.ends_with(".min.js");
        let is_made_by_bundler = path.contains(['\0', '?', '<']) || path.contains("virtual:") || !has_type(path);
        let text = text.unwrap_or_default();
        let is_ignored = text.lines().take(20).any(|line| says_ignore(line, "file"));
        (!is_library && !is_made_by_bundler && !is_ignored).then(|| Original {
            path: path.into(),
            line_lengths: text.lines().map(|line| line.encode_utf16().count() as u32).collect(),
            digest: format!("{:x}", Random::new(0, text).up_to(u32::MAX.into())),
        })
    }
}

fn has_type(path: &str) -> bool {
    std::path::Path::new(path).extension().is_some_and(|it| it != "json" && it != "css")
}

struct Mapper<'a> {
    text: &'a str,
    positions: Positions,
    map: Option<&'a ScriptMap>,
    originals: Vec<Option<Original>>,
}

impl Mapper<'_> {
    /// The index of a node's original file, and its range there. `None` for code that the bundler wrote.
    fn place(&self, span: Span) -> Option<(usize, Range)> {
        let (start, end) = (span.start as usize, span.end as usize);
        let Some(map) = self.map else {
            return self.originals[0]
                .as_ref()
                .map(|_| (0, Range::new(self.positions.at(start), self.positions.at(end))));
        };
        // Tools differ on whether a node's segment starts before its indentation, at its parentheses or after them.
        let inner = self.text.len() - self.text[start..].trim_start_matches(['(', '!']).len();
        let outer = self.text[..start].trim_end_matches([' ', '\t', '(']).len();
        let [outer, start, inner, end] = [outer, start, inner, end].map(|offset| self.positions.at(offset));
        let first =
            map.first_within(start, inner).or_else(|| map.covering(start).filter(|it| it.generated >= outer))?;
        let lengths = &self.originals[first.source].as_ref()?.line_lengths;

        let last = map.covering(Position { column: end.column.saturating_sub(1), ..end });
        let last = last.filter(|it| it.source == first.source && it.original >= first.original).unwrap_or(first);
        let column = match last.generated.line == end.line {
            true => last.original.column.saturating_add(end.column.saturating_sub(last.generated.column)),
            false => u32::MAX,
        };
        let limit = lengths.get(last.original.line as usize).copied();
        let column = limit.map_or(last.original.column, |limit| column.min(limit)).max(last.original.column);
        Some((first.source, Range::new(first.original, Position { column, ..last.original })))
    }

    /// Where a part of a node is, if that is in the same file.
    fn place_in(&self, source: usize, span: Span) -> Option<Range> {
        self.place(span).filter(|(found, _)| *found == source).map(|(_, range)| range)
    }

    /// A minifier changes names, and the map has the author's.
    fn name_at(&self, span: Span) -> Option<String> {
        let (map, start) = (self.map?, self.positions.at(span.start as usize));
        map.name(map.first_within(start, start)?).map(String::from)
    }
}

/// By the path of each file from the extension's folder. With no map, the script at `path` is its own original.
pub(super) fn place_sites(
    path: &str,
    text: &str,
    map: Option<&ScriptMap>,
    sites: Sites,
) -> BTreeMap<String, FileCoverage<Counter>> {
    let original = |map: &ScriptMap, source: usize| {
        Original::new(&map.paths()[source], map.text(source).as_deref()).filter(|_| !map.is_ignored(source))
    };
    let originals = match map {
        Some(map) => (0..map.paths().len()).map(|source| original(map, source)).collect(),
        None => vec![Original::new(path, Some(text))],
    };
    let mapper = Mapper { text, positions: Positions::of(text), map, originals };
    let mut files: Vec<_> = mapper.originals.iter().map(|_| FileCoverage::default()).collect();

    // Where a compiler has made several nodes of one, the first and outermost stands for it.
    for (span, count) in sites.statements {
        if let Some((source, range)) = mapper.place(span) {
            files[source].statements.entry(range.start).or_insert(Statement { range, count });
        }
    }
    for site in sites.functions {
        if let Some((source, declaration)) = mapper.place(site.declaration) {
            let name = site.name.map(|name| mapper.name_at(site.declaration).unwrap_or(name));
            let body = mapper.place_in(source, site.body).unwrap_or(declaration);
            let function = Function { name, declaration, body, count: site.counter };
            files[source].functions.entry(declaration.start).or_insert(function);
        }
    }
    for site in sites.branches {
        if let Some((source, range)) = mapper.place(site.span) {
            let arm = |(span, count)| Statement { range: mapper.place_in(source, span).unwrap_or(range), count };
            let branch = Branch { kind: site.kind.into(), range, arms: site.arms.into_iter().map(arm).collect() };
            files[source].branches.entry(branch.key()).or_insert(branch);
        }
    }
    let named = mapper.originals.into_iter().zip(files).filter(|(_, file)| !file.is_empty());
    named
        .filter_map(|(original, file)| original.map(|it| (it.path, FileCoverage { digest: it.digest, ..file })))
        .collect()
}

//! Counts by original file, and how those of several scripts or runs add up.

use super::{istanbul, lcov};
use crate::position::Position;
use crate::write_atomically;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::{fs, io, path::Path};

/// As Istanbul has it: the line counts from 1, and the column from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Point {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Range {
    pub start: Point,
    pub end: Point,
}

impl Range {
    pub fn new(start: Position, end: Position) -> Range {
        let point = |Position { line, column }| Point { line: line.saturating_add(1), column };
        Range { start: point(start), end: point(end) }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Statement<N> {
    pub range: Range,
    pub count: N,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Function<N> {
    pub name: Option<String>,
    pub declaration: Range,
    pub body: Range,
    pub count: N,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Branch<N> {
    pub kind: String,
    pub range: Range,
    pub arms: Vec<Statement<N>>,
}

impl<N> Branch<N> {
    /// `a && b ? c : d` is two branches with one start.
    pub fn key(&self) -> (Point, String, usize) {
        (self.range.start, self.kind.clone(), self.arms.len())
    }
}

/// Each item goes by where it starts, on which the bundles that share a file agree. `N` is a count, or its counter.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct FileCoverage<N> {
    /// Of the file's text.
    pub digest: String,
    pub statements: BTreeMap<Point, Statement<N>>,
    pub functions: BTreeMap<Point, Function<N>>,
    pub branches: BTreeMap<(Point, String, usize), Branch<N>>,
}

impl<N: Copy> FileCoverage<N> {
    pub fn is_empty(&self) -> bool {
        self.statements.is_empty() && self.functions.is_empty() && self.branches.is_empty()
    }

    pub fn with_counts(&self, count: impl Fn(N) -> u64) -> FileCoverage<u64> {
        let statement = |it: &Statement<N>| Statement { range: it.range, count: count(it.count) };
        let function = |it: &Function<N>| Function {
            name: it.name.clone(),
            declaration: it.declaration,
            body: it.body,
            count: count(it.count),
        };
        let branch = |it: &Branch<N>| Branch {
            kind: it.kind.clone(),
            range: it.range,
            arms: it.arms.iter().map(statement).collect(),
        };
        FileCoverage {
            digest: self.digest.clone(),
            statements: self.statements.iter().map(|(key, it)| (*key, statement(it))).collect(),
            functions: self.functions.iter().map(|(key, it)| (*key, function(it))).collect(),
            branches: self.branches.iter().map(|(key, it)| (key.clone(), branch(it))).collect(),
        }
    }
}

fn merge<K: Ord, V>(into: &mut BTreeMap<K, V>, from: BTreeMap<K, V>, add: impl Fn(&mut V, V)) {
    for (key, value) in from {
        match into.entry(key) {
            Entry::Occupied(known) => add(known.into_mut(), value),
            Entry::Vacant(free) => drop(free.insert(value)),
        }
    }
}

/// How often each statement, function and branch of the author's files has run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CoverageReport(pub(super) BTreeMap<String, FileCoverage<u64>>);

impl CoverageReport {
    /// The contents of a `coverage-final.json`.
    pub fn to_istanbul(&self) -> String {
        istanbul::write(self)
    }

    /// The contents of an `lcov.info`.
    pub fn to_lcov(&self) -> String {
        lcov::write(self)
    }

    /// How many statements have run, and how many there are.
    pub fn statements(&self) -> (usize, usize) {
        let all = || self.0.values().flat_map(|file| file.statements.values());
        (all().filter(|statement| statement.count > 0).count(), all().count())
    }

    /// Adds the counts of a later report. Of a file that has been edited between the two, only the later ones are kept.
    pub fn add(&mut self, later: CoverageReport) {
        merge(&mut self.0, later.0, |file, later| {
            if file.digest != later.digest {
                return *file = later;
            }
            let add = |count: &mut u64, more| *count = count.saturating_add(more);
            merge(&mut file.statements, later.statements, |known, it| add(&mut known.count, it.count));
            merge(&mut file.functions, later.functions, |known, it| add(&mut known.count, it.count));
            merge(&mut file.branches, later.branches, |known, it| {
                known.arms.iter_mut().zip(it.arms).for_each(|(known, it)| add(&mut known.count, it.count));
            });
        });
    }

    /// Writes `coverage-final.json` and `lcov.info` to a folder, which is made if need be.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.save(folder, false)
    }

    /// As [`write`](CoverageReport::write), but adds to the counts that are there. Processes may do so at once.
    pub fn add_to(&self, folder: &Path) -> io::Result<()> {
        self.save(folder, true)
    }

    fn save(&self, folder: &Path, adds: bool) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        let path = folder.join("coverage-final.json");
        // The reports are replaced whole, so the lock needs a file that stays.
        let lock = adds.then(|| fs::File::create(folder.join(".lock"))).transpose()?;
        lock.iter().try_for_each(fs::File::lock)?;
        let mut total = CoverageReport::default();
        if adds && path.exists() {
            total = istanbul::read(&fs::read_to_string(&path)?).map_err(|error| {
                io::Error::other(format!("{} is not a report that extsim wrote: {error}", path.display()))
            })?;
        }
        total.add(self.clone());
        write_atomically(&path, &total.to_istanbul())?;
        write_atomically(&folder.join("lcov.info"), &total.to_lcov())
    }
}

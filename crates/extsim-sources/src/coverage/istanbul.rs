//! Istanbul's `coverage-final.json`.

use super::report::{Branch, CoverageReport, FileCoverage, Function, Range, Statement};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const ANONYMOUS: &str = "(anonymous_";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct File {
    path: String,
    statement_map: BTreeMap<usize, Range>,
    fn_map: BTreeMap<usize, FunctionEntry>,
    branch_map: BTreeMap<usize, BranchEntry>,
    s: BTreeMap<usize, u64>,
    f: BTreeMap<usize, u64>,
    b: BTreeMap<usize, Vec<u64>>,
    hash: String,
}

#[derive(Serialize, Deserialize)]
struct FunctionEntry {
    name: String,
    decl: Range,
    loc: Range,
    line: u32,
}

#[derive(Serialize, Deserialize)]
struct BranchEntry {
    r#type: String,
    loc: Range,
    locations: Vec<Range>,
    line: u32,
}

pub(super) fn function_name(index: usize, function: &Function<u64>) -> String {
    function.name.clone().unwrap_or_else(|| format!("{ANONYMOUS}{index})"))
}

pub(super) fn write(report: &CoverageReport) -> String {
    let files: BTreeMap<_, _> = report.0.iter().map(|(path, file)| (path, File::new(path, file))).collect();
    serde_json::to_string(&files).expect("a report is plain data")
}

pub(super) fn read(json: &str) -> serde_json::Result<CoverageReport> {
    let files: BTreeMap<String, File> = serde_json::from_str(json)?;
    Ok(CoverageReport(files.into_iter().map(|(path, file)| (path, file.into_coverage())).collect()))
}

impl File {
    fn new(path: &str, file: &FileCoverage<u64>) -> File {
        let statements = file.statements.values().enumerate().map(|(index, it)| ((index, it.range), (index, it.count)));
        let functions = file.functions.values().enumerate().map(|(index, it)| {
            let (name, line) = (function_name(index, it), it.declaration.start.line);
            ((index, FunctionEntry { name, decl: it.declaration, loc: it.body, line }), (index, it.count))
        });
        let branches = file.branches.values().enumerate().map(|(index, it)| {
            let (locations, counts): (_, Vec<_>) = it.arms.iter().map(|arm| (arm.range, arm.count)).unzip();
            let entry = BranchEntry { r#type: it.kind.clone(), loc: it.range, locations, line: it.range.start.line };
            ((index, entry), (index, counts))
        });
        let ((statement_map, s), (fn_map, f), (branch_map, b)) =
            (statements.unzip(), functions.unzip(), branches.unzip());
        File { path: path.into(), statement_map, fn_map, branch_map, s, f, b, hash: file.digest.clone() }
    }

    fn into_coverage(self) -> FileCoverage<u64> {
        let statement = |(range, count)| Statement { range, count };
        let statements = self.statement_map.into_values().zip(self.s.into_values()).map(statement);
        let functions = self.fn_map.into_values().zip(self.f.into_values()).map(|(it, count)| {
            let name = Some(it.name).filter(|name| !name.starts_with(ANONYMOUS));
            Function { name, declaration: it.decl, body: it.loc, count }
        });
        let branches = self.branch_map.into_values().zip(self.b.into_values()).map(|(it, counts)| Branch {
            kind: it.r#type,
            range: it.loc,
            arms: it.locations.into_iter().zip(counts).map(statement).collect(),
        });
        FileCoverage {
            digest: self.hash,
            statements: statements.map(|it| (it.range.start, it)).collect(),
            functions: functions.map(|it| (it.declaration.start, it)).collect(),
            branches: branches.map(|it| (it.key(), it)).collect(),
        }
    }
}

//! lcov's tracefile.

use super::istanbul::function_name;
use super::report::{CoverageReport, FileCoverage};
use std::collections::{BTreeMap, BTreeSet};

pub(super) fn write(report: &CoverageReport) -> String {
    report.0.iter().flat_map(|(path, file)| record(path, file)).map(|line| line + "\n").collect()
}

fn record(path: &str, file: &FileCoverage<u64>) -> Vec<String> {
    let mut lines = vec!["TN:".into(), format!("SF:{}", one_line(path))];

    // The format knows a function by its name alone.
    let mut taken = BTreeSet::new();
    for (index, function) in file.functions.values().enumerate() {
        let name = one_line(&function_name(index, function));
        let name = if taken.insert(name.clone()) { name } else { format!("{name}_{index}") };
        lines.extend([
            format!("FN:{},{name}", function.declaration.start.line),
            format!("FNDA:{},{name}", function.count),
        ]);
    }
    lines.extend(totals("FN", file.functions.values().map(|function| function.count)));

    // As in Istanbul, a line has the highest count of the statements that start on it.
    let mut counts = BTreeMap::<u32, u64>::new();
    for (start, statement) in &file.statements {
        let count = counts.entry(start.line).or_default();
        *count = statement.count.max(*count);
    }
    lines.extend(counts.iter().map(|(line, count)| format!("DA:{line},{count}")));
    lines.extend(totals("L", counts.values().copied()));

    for (block, branch) in file.branches.values().enumerate() {
        let arms = branch.arms.iter().enumerate();
        lines
            .extend(arms.map(|(index, arm)| format!("BRDA:{},{block},{index},{}", branch.range.start.line, arm.count)));
    }
    lines.extend(totals("BR", file.branches.values().flat_map(|branch| &branch.arms).map(|arm| arm.count)));
    lines.push("end_of_record".into());
    lines
}

/// How many were found, and how many were hit.
fn totals(prefix: &str, counts: impl Iterator<Item = u64> + Clone) -> [String; 2] {
    [format!("{prefix}F:{}", counts.clone().count()), format!("{prefix}H:{}", counts.filter(|it| *it > 0).count())]
}

fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

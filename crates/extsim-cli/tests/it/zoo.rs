//! A quick pass over the zoo. `cargo xtask zoo` is the full one.

use crate::project::{Run, extsim, repository};
use std::fs;

/// The kinds in the README's table, each with the text that its report must contain.
fn kinds() -> Vec<(String, String)> {
    let readme = fs::read_to_string(repository().join("zoo/README.md")).unwrap();
    let rows = readme.lines().filter(|line| line.starts_with("| `")).map(|row| row.split('`').collect::<Vec<_>>());
    let kinds: Vec<_> = rows.map(|parts| (parts[1].into(), parts[parts.len() - 2].into())).collect();
    assert_eq!(kinds.len(), 10);
    kinds
}

fn shake(path: &str, runs: u32, out: &tempfile::TempDir) -> Run {
    let sites = "--site http://a.test=conformance/sites/a.test --site http://b.test=conformance/sites/b.test";
    Run::of(extsim(&repository(), &format!("shake zoo/{path} {sites} --runs {runs} --json --out")).arg(out.path()))
}

#[test]
fn each_bug_is_caught_for_its_own_reason_in_a_short_story_that_replays() {
    let out = tempfile::tempdir().unwrap();
    for (kind, reason) in kinds() {
        let run = shake(&format!("{kind}/buggy"), 200, &out).exits(1);
        let mut failures = run.lines().filter(|line| line["type"] == "failure");
        let failure = failures.find(|line| line["message"].as_str().unwrap().contains(&reason)).expect(&kind);
        assert!(failure["story"].as_array().unwrap().len() <= 6, "{failure}");
        let replay = || Run::of(extsim(&repository(), "replay --verbose").arg(failure["replay"].as_str().unwrap()));
        assert_eq!(replay().exits(1).prints(&reason).stdout, replay().stdout);
    }
}

#[test]
fn no_fixed_extension_is_reported() {
    let out = tempfile::tempdir().unwrap();
    for (kind, _) in kinds() {
        let run = shake(&format!("{kind}/fixed"), 200, &out).exits(0);
        assert!(!run.field("warning", "hazard").contains(&"lost-update".into()), "{kind}: {}", run.stdout);
    }
}

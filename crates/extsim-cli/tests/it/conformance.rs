use crate::project::{BINARY, Project, Run, repository};
use std::fs;
use std::process::Command;

fn check() -> Command {
    let mut command = Command::new("node");
    command.arg(repository().join("conformance/known-failures.mjs")).args(["--bin", BINARY]);
    command
}

#[test]
fn extsim_agrees_with_chromium_on_all_but_the_known_failures() {
    Run::of(&mut check()).exits(0);
}

#[test]
fn the_list_of_known_failures_can_only_shrink() {
    let worker = "importScripts('probe.js'); report('right', 1); report('wrong', 1); report('new', 1); finish();";
    let project = Project::with_worker(worker).file("ext/expected.txt", "CASE right 1\nCASE wrong 2\nCASE new 2\n");
    let list = project.path().join("list.txt");
    let run = |listed: &str, flags: &[&str]| {
        fs::write(&list, listed).unwrap();
        Run::of(check().current_dir(project.path()).args(["--list", "list.txt", "ext"]).args(flags))
    };
    run("ext/wrong\next/new\n", &[]).exits(0);
    run("ext/*\n", &[]).exits(1).prints("new failure: ext/wrong");
    run("ext/right\next/wrong\next/new\n", &[]).exits(1).prints("not a failure: ext/right");
    run("# kept\next/right\next/wrong\n", &["--prune"]).exits(1).prints("new failure: ext/new");
    assert_eq!(fs::read_to_string(&list).unwrap(), "# kept\next/wrong\n");
}

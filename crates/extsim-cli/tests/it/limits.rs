use crate::project::Project;

#[track_caller]
fn assert_ends_at_a_limit(source: &str) {
    let run = Project::with_worker(source).run("ext --json").exits(1);
    assert_eq!(run.field("error", "kind"), ["limit-exceeded"]);
    // It is in the location or, when the engine knows no line, in the message.
    run.prints("/worker.js");
}

#[test]
fn an_endless_loop_is_an_error_that_names_the_script() {
    assert_ends_at_a_limit("for (;;) try { for (;;); } catch {}");
}

#[test]
fn an_allocation_bomb_is_an_error_that_names_the_script() {
    assert_ends_at_a_limit("const kept = []; for (;;) kept.push(new ArrayBuffer(1 << 24));");
}

#[test]
fn a_busy_wait_finishes() {
    let source = "const end = Date.now() + 500; while (Date.now() < end); console.log('done');";
    assert_eq!(Project::with_worker(source).run("ext --json").exits(0).console(), ["done"]);
}

#[test]
fn slow_steps_end_at_the_backstop_and_the_run_goes_on() {
    let project = Project::with_worker("const text = 'a'.repeat(1e5); for (;;) { text.indexOf('b'); Math.random(); }");
    let run = project.run("ext --json --backstop 1s").exits(1).prints("/worker.js");
    assert_eq!(run.field("error", "kind"), ["limit-exceeded"]);
}

#[test]
fn a_built_in_that_cannot_be_interrupted_ends_the_process() {
    let project = Project::with_worker("'a'.repeat(1e8).indexOf('a'.repeat(1e6) + 'b')");
    let run = project.run("ext --json --backstop 2s").exits(1).prints("/worker.js");
    assert!(run.stderr.contains("raise --backstop"), "{}", run.stderr);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_earlier_reports_whole() {
    use crate::project::{BINARY, Run};
    let project = Project::with_worker(&"console.assert(false);\n".repeat(40));
    let commands =
        ["run ext --html out/run.html", "run ext --coverage out", "shake ext --runs 1 --out out --junit out/shake.xml"];
    let contents = || {
        let files = std::fs::read_dir(project.path().join("out")).unwrap().map(|it| it.unwrap().path());
        files.map(|path| (std::fs::read(&path).unwrap(), path)).collect::<std::collections::BTreeSet<_>>()
    };
    let run_all = |setup: &str, status| {
        for args in commands {
            let line = format!("{setup}; exec \"$0\" {args}");
            Run::of(std::process::Command::new("sh").args(["-c", &line, BINARY]).current_dir(project.path()))
                .exits(status);
        }
    };
    run_all(":", 1);
    let before = contents();
    run_all("trap '' XFSZ; ulimit -f 1", 2);
    assert_eq!(contents(), before);
}

use crate::project::{Project, extsim};
use std::process::Stdio;

#[test]
fn a_clean_run_exits_0() {
    let run = Project::with_worker("console.error('only a log')").run("ext --json").exits(0);
    assert_eq!(run.field("console", "level"), ["error"]);
    assert_eq!(run.field("summary", "time"), [60_000]);
}

#[test]
fn each_kind_of_failure_exits_1_and_the_run_goes_on() {
    for (source, kind) in [
        ("setTimeout(() => { throw new Error('no'); })", "uncaught-exception"),
        ("Promise.reject(new Error('no'))", "unhandled-rejection"),
        ("chrome.tabs.get(987654, () => {})", "unchecked-last-error"),
        ("console.assert(false, 'no')", "failed-assertion"),
    ] {
        let project = Project::with_worker(&format!("{source}; setTimeout(() => console.log('after'), 1000);"));
        let run = project.run("ext --json").exits(1);
        assert_eq!(run.field("error", "kind"), [kind]);
        assert_eq!(run.console(), ["after"]);
    }
}

#[test]
fn an_unsupported_call_exits_3() {
    let run = Project::with_worker("setTimeout(() => chrome.debugger.getTargets())").run("ext --json").exits(3);
    assert_eq!(run.field("unsupported", "name"), ["chrome.debugger.getTargets"]);
}

#[test]
fn a_failure_outweighs_an_unsupported_call() {
    Project::with_worker("setTimeout(() => chrome.debugger.getTargets()); console.assert(false)").run("ext").exits(1);
}

#[test]
fn a_web_pages_own_error_does_not_fail_the_extension() {
    let project = Project::with_worker("").file("site/index.html", "<script>throw new Error('the page')</script>");
    let run = project.run("ext --site http://a.test=site --open http://a.test/ --json").exits(0);
    assert_eq!(run.field("page-error", "message"), ["Error: the page"]);
}

#[test]
fn a_warning_does_not_fail_the_extension() {
    let run = Project::with_worker("chrome.debugger.onDetach.addListener(() => {})").run("ext --json").exits(0);
    assert_eq!(run.field("summary", "warnings"), [1]);
}

#[test]
fn a_closed_pipe_leaves_the_status_true() {
    let project = Project::with_worker("for (let i = 0; i < 2000; i++) console.log('x'.repeat(99)); console.assert()");
    let mut child = extsim(project.path(), "run ext").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(1), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn output_that_cannot_be_written_is_an_error() {
    let project = Project::with_worker("");
    let full = std::fs::OpenOptions::new().write(true).open("/dev/full").unwrap();
    crate::project::Run::of(extsim(project.path(), "run ext").stdout(full)).refuses_with("cannot write the output");
}

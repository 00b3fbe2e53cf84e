use crate::support::{Fixture, run, url};

#[test]
fn exceptions_and_rejections_are_logged_and_the_run_goes_on() {
    let lines =
        run("Promise.reject(new RangeError('a')); setTimeout(() => { throw new DOMException('b', 'AbortError'); })");
    assert_eq!(lines, ["UnhandledRejection: RangeError: a", "UncaughtException: AbortError: b"]);
}

#[test]
fn a_module_that_throws_is_one_failure() {
    let worker = Fixture::worker().with_file("main.js", "import './a.js'").with_file("a.js", "throw new Error('a')");
    assert!(!worker.guest.run_module(&url("main.js")));
    assert_eq!(worker.settle(), ["UncaughtException: Error: a"]);
}

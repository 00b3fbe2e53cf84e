use crate::support::{extension, run, run_worker};
use extsim::Options;
use serde_json::json;

#[test]
fn a_busy_wait_ends_and_takes_the_time_that_it_asked_for() {
    let run = run_worker("const end = Date.now() + 5000; while (Date.now() < end); console.log('done');", 10);
    assert_eq!(run.timed(), [(5000, "done")]);
}

#[test]
fn a_few_reads_of_the_clock_take_no_time() {
    let run = run_worker("console.log(new Set(Array.from({ length: 1000 }, Date.now)).size)", 1);
    assert_eq!(run.timed(), [(0, "1")]);
}

#[test]
fn polling_with_api_calls_lets_timers_fire() {
    let source = "
        let isDone = false;
        setTimeout(() => (isDone = true), 100);
        (async () => { while (!isDone) await chrome.runtime.getPlatformInfo(); console.log('done'); })();";
    assert_eq!(run_worker(source, 1).timed(), [(100, "done")]);
}

#[test]
fn calls_that_feed_each_other_for_ever_end_the_run_with_an_error() {
    let source = "(function again() { chrome.alarms.clear('none', again); })();";
    let run = run(extension(json!({}), &[("worker.js", source)]), Options::default(), &[], 7 * 24 * 60 * 60);
    assert!(matches!(run.errors()[..], [error] if error.contains("no pause") && error.contains("alarms.clear")));
}

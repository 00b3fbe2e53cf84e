use crate::support::{extension, run, run_worker};
use extsim::{Entry, Event, Options, Simulation};
use serde_json::json;
use std::time::Duration;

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

#[test]
fn endless_logging_ends_the_run_at_the_output_limit() {
    let source = "const line = 'x'.repeat(2 ** 22); setInterval(() => console.log(line), 100);";
    let (sender, errors) = std::sync::mpsc::channel();
    let keep_errors = move |entry: Entry| {
        if let Event::Error(failure) = entry.event {
            sender.send((entry.time.as_millis(), failure.message)).unwrap();
        }
    };
    let mut simulation =
        Simulation::new(extension(json!({}), &[("worker.js", source)]), Options::default(), keep_errors);
    simulation.install();
    simulation.run_for(Duration::from_secs(20));
    let errors: Vec<_> = errors.try_iter().collect();
    assert!(matches!(&errors[..], [(6400, message)] if message.starts_with("Output limit exceeded")), "{errors:?}");
}

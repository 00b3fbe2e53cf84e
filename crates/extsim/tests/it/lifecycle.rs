use crate::support::{Run, extension, run, run_worker, verbose};
use extsim::{CannedResponse, Event, Headers};
use serde_json::json;
use std::time::Duration;

fn starts(run: &Run) -> Vec<u64> {
    run.times_of(|event| matches!(event, Event::WorkerStart))
}

fn stops(run: &Run) -> Vec<u64> {
    run.times_of(|event| matches!(event, Event::WorkerStop { .. }))
}

#[test]
fn an_idle_worker_stops_after_30_seconds_and_an_event_wakes_it() {
    let source = "
        let count = 0;
        chrome.runtime.onInstalled.addListener(() => chrome.alarms.create({ periodInMinutes: 1 }));
        chrome.alarms.onAlarm.addListener(() => console.log(++count));";
    let run = run_worker(source, 160);
    assert_eq!((starts(&run), stops(&run)), (vec![0, 60_000, 120_000], vec![30_000, 90_000, 150_000]));
    assert_eq!(run.logged(), ["1", "1"]);
}

#[test]
fn installation_fires_its_events_in_chromiums_order() {
    let source = "
        addEventListener('install', (event) => event.waitUntil(new Promise((done) => setTimeout(done, 40_000))));
        for (const type of ['install', 'activate']) addEventListener(type, () => console.log(type));
        chrome.runtime.onInstalled.addListener(() => console.log('onInstalled'));";
    assert_eq!(run_worker(source, 60).timed(), [(0, "install"), (0, "onInstalled"), (40_000, "activate")]);
}

#[test]
fn a_worker_that_throws_at_its_first_start_never_runs_again() {
    let source = "
        chrome.alarms.onAlarm.addListener(() => console.log('alarm'));
        chrome.alarms.create({ periodInMinutes: 1 });
        throw new Error('broken');";
    let run = run_worker(source, 200);
    assert_eq!((run.errors(), run.logged(), starts(&run)), (vec!["Error: broken"], vec![], vec![0]));
}

#[test]
fn a_worker_that_throws_at_a_later_start_is_tried_once_for_each_event() {
    let source = "
        chrome.alarms.onAlarm.addListener(() => console.log('alarm'));
        chrome.runtime.onInstalled.addListener(() => chrome.alarms.create({ periodInMinutes: 1 }));
        if (new Date().getUTCMinutes() === 1) throw new Error('broken');";
    let run = run_worker(source, 130);
    assert_eq!((run.errors(), run.timed()), (vec!["Error: broken"], vec![(120_000, "alarm")]));
}

#[test]
fn a_worker_that_a_limit_ended_is_woken_by_the_next_event() {
    let source = "
        chrome.runtime.onInstalled.addListener(() => chrome.alarms.create({ periodInMinutes: 1 }));
        chrome.alarms.onAlarm.addListener(() => {
            while (new Date(0, 0, 1, 0, minute).getMinutes() === 1);
            console.log('alarm');
        });
        const minute = new Date().getUTCMinutes();";
    let mut options = verbose();
    options.limits.steps = 100_000;
    let run = run(extension(json!({}), &[("worker.js", source)]), options, &[], 130);
    assert_eq!((run.errors().len(), run.timed()), (1, vec![(120_000, "alarm")]));
}

#[test]
fn start_up_waits_for_a_slow_response_before_a_tab_opens() {
    let source = "fetch('https://api.test/').then(() => console.log('answered'), (error) => console.log(error));";
    let mut options = verbose();
    let response = CannedResponse::new("https://api.test/*", 200, Headers::default(), Vec::new());
    options.network.add_response(response.with_delay(Duration::from_secs(2)));
    let extension = extension(json!({ "host_permissions": ["https://api.test/*"] }), &[("worker.js", source)]);
    let run = run(extension, options, &["https://example.com/"], 1);
    assert_eq!(run.timed(), [(2000, "answered")]);
    assert_eq!(run.times_of(|event| matches!(event, Event::Navigation { .. })), [2000]);
}

#[test]
fn a_warning_is_not_repeated_when_the_worker_starts_again() {
    let source = "
        addEventListener('push', () => {});
        chrome.alarms.onAlarm.addListener(() => {});
        chrome.runtime.onInstalled.addListener(() => chrome.alarms.create({ periodInMinutes: 1 }));";
    let run = run_worker(source, 130);
    assert_eq!((starts(&run).len(), run.times_of(|event| matches!(event, Event::Warning { .. }))), (3, vec![0]));
}

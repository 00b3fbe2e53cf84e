use crate::support::extension;
use extsim::{Choices, Event, Fault, Headers, NetError, Options, Route, Shuffle, Simulation, UrlGlob};
use proptest::prelude::*;
use serde_json::json;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

/// A simulation that is not installed yet, and what it logs, each line after its time.
fn start(worker: &str, choices: Choices) -> (Simulation, Rc<RefCell<Vec<String>>>) {
    let lines = Rc::new(RefCell::new(Vec::new()));
    let sink = lines.clone();
    let manifest = json!({ "permissions": ["storage", "tts"], "host_permissions": ["http://a.test/*"] });
    let mut options = Options::default();
    options.choices = choices;
    let simulation =
        Simulation::new(extension(manifest, &[("worker.js", worker)]), options, move |entry| match entry.event {
            Event::Console { text, .. } => sink.borrow_mut().push(format!("{} {text}", entry.time.as_millis())),
            Event::Error(failure) => sink.borrow_mut().push(failure.message),
            _ => {}
        });
    (simulation, lines)
}

#[test]
fn each_fault_strikes_one_call_and_only_a_delay_carries_it_out() {
    let worker = "for (let n = 0; n < 6; n++) chrome.storage.local.set({ [n]: 1 }).then(
            (result) => console.log(n, result), (error) => console.log(n, error.message));
        chrome.storage.local.getKeys().then((keys) => console.log(keys.join()));";
    let (mut simulation, lines) = start(worker, Choices::calm());
    let corrupt = Fault::Corrupt(json!("odd"));
    for fault in [Fault::Deny, Fault::Disconnect, Fault::Exhaust, corrupt, Fault::Drop, Fault::Delay(SECOND)] {
        simulation.enqueue_fault("storage.local.set", fault).unwrap();
    }
    simulation.install();
    simulation.run_for(SECOND);
    let expected = [
        "0 0 Access to storage is not allowed from this context.",
        "0 1 The browser is shutting down.",
        "0 2 Resource::kQuotaBytes quota exceeded",
        "0 3 odd",
        "1000 5 undefined",
        "1000 5",
    ];
    assert_eq!(lines.take(), expected);
}

#[test]
fn what_cannot_be_intercepted_is_refused() {
    let (mut simulation, _) = start("", Choices::calm());
    assert!(simulation.enqueue_fault("storage.local.sett", Fault::Deny).is_err());
    assert!(simulation.enqueue_fault("runtime.getURL", Fault::Drop).is_err());
    assert!(simulation.enqueue_fault("alarms.onAlarm", Fault::Deny).is_err());
    assert!(simulation.hold("runtime.getURL").is_err());
    assert!(simulation.stub("runtime.connect", drop).is_err());
    assert_eq!(simulation.queued_faults(), 0);
}

#[test]
fn a_stub_answers_a_function_that_is_not_simulated() {
    let worker = "chrome.tts.speak('hi').catch((error) => console.log(error.message));
        chrome.tts.isSpeaking((answer) => console.log(answer));";
    let (mut simulation, lines) = start(worker, Choices::calm());
    simulation.stub("tts.isSpeaking", |call| call.answer(json!(true))).unwrap();
    simulation
        .stub("chrome.tts.speak", |call| {
            let message = format!("cannot say {}", call.args()[0]);
            call.fail(message);
        })
        .unwrap();
    simulation.install();
    assert_eq!(lines.take(), ["0 cannot say \"hi\"", "0 true"]);
}

#[test]
fn the_clock_stands_still_while_a_route_is_undecided() {
    let worker = "fetch('http://a.test/a').then((response) => response.text()).then(console.log);
        setTimeout(() => console.log('timer'), 10);";
    let (mut simulation, lines) = start(worker, Choices::calm());
    let kept: Rc<RefCell<Option<Route>>> = Rc::default();
    let slot = kept.clone();
    simulation.route("**/a", move |route| drop(slot.replace(Some(route)))).unwrap();
    simulation.install();
    simulation.run_for(SECOND);
    assert!(simulation.is_waiting_for_handler());
    assert_eq!(simulation.now().as_millis(), 0);

    kept.take().unwrap().delay(Duration::from_millis(20)).fulfill(200, Headers::default(), &b"body"[..]);
    simulation.run_for(SECOND);
    assert_eq!(lines.take(), ["10 timer", "20 body"]);
}

#[test]
fn routes_see_each_redirect_and_the_newest_is_asked_first() {
    let worker = "fetch('http://a.test/old').catch((error) => console.log(error.message));";
    let (mut simulation, lines) = start(worker, Choices::calm());
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = seen.clone();
    simulation.route("**/new", |route| route.abort(NetError::FAILED)).unwrap();
    simulation
        .route("**/old", |route| route.fulfill(302, Headers::from_iter([("location", "/new")]), &b""[..]))
        .unwrap();
    simulation.route("**", move |route| log.borrow_mut().push(route.request().url.path().to_owned())).unwrap();
    simulation.install();
    assert_eq!(seen.take(), ["/old", "/new"]);
    assert_eq!(lines.take(), ["0 Failed to fetch"]);
}

#[test]
fn globs_follow_playwright() {
    let matches = |glob: &str, url: &str| UrlGlob::new(glob).unwrap().matches(&url.parse().unwrap());
    assert!(matches("**/*.{png,jpg}", "http://a.test/x/y.jpg#top"));
    assert!(matches("http://a.test/**/y", "http://a.test/y"));
    assert!(matches("https://A.test", "https://a.test/"));
    assert!(matches("**/a?b=*", "http://a.test/a?b=1"));
    assert!(!matches("http://a.test/*", "http://a.test/x/y"));
    assert!(!matches("**/a", "http://a.test/a?b"));
    for bad in ["/api", "**/{a", "**/a}", "**/{a,{b}}"] {
        assert!(UrlGlob::new(bad).is_err(), "{bad}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn on_any_schedule_nothing_overtakes_a_parked_call(seed: u64) {
        let worker = "chrome.storage.local.set({ a: 1 }).then(() => console.log('set'));
            chrome.storage.local.get('a').then(({ a }) => console.log('got', a));
            chrome.storage.local.set({ a: 2 }).then(() => console.log('set'));";
        let (mut simulation, lines) = start(worker, Choices::seeded(Shuffle::new(seed)));
        let gate = simulation.hold("storage.local.get").unwrap();
        let texts = || lines.take().iter().map(|line| line.split_once(' ').unwrap().1.to_owned()).collect::<Vec<_>>();
        simulation.install();
        simulation.run_for(SECOND);
        prop_assert_eq!((simulation.parked(gate), texts()), (1, vec!["set".to_owned()]));
        simulation.release(gate);
        simulation.run_for(SECOND);
        prop_assert_eq!(texts(), ["got 1", "set"]);
    }
}

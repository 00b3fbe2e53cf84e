use crate::support::extension;
use extsim::driver::{Call, Driver, DriverError, Locator, Progress, Target};
use extsim::{Choices, Headers, Options, Shuffle, UserAction};
use proptest::prelude::*;
use serde_json::json;
use std::sync::mpsc;
use std::time::Duration;

const WORKER: &str = "
    chrome.runtime.onMessage.addListener((message, sender, respond) => {
        chrome.storage.local.get({ count: 0 })
            .then(({ count }) => chrome.storage.local.set({ count: count + 1 }).then(() => respond(count + 1)));
        return true;
    });";
const POPUP: &str = "onclick = async () => document.querySelector('p').append(await chrome.runtime.sendMessage(0))";

fn counter(options: Options) -> Driver {
    let page = "<button>Add</button><p></p><script src=popup.js></script>";
    let files = [("worker.js", WORKER), ("popup.html", page), ("popup.js", POPUP)];
    let manifest = json!({ "action": { "default_popup": "popup.html" }, "host_permissions": ["http://a.test/*"] });
    Driver::launch(extension(manifest, &files), options).unwrap()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_click_has_had_its_whole_effect_on_any_schedule(seed: u64) {
        let mut options = Options::default();
        options.choices = Choices::seeded(Shuffle::new(seed));
        let mut driver = counter(options);
        let popup = driver.open_popup().unwrap();
        for expected in ["1", "12"] {
            driver.click(&popup, &Locator::new().role("button")).unwrap();
            prop_assert_eq!(driver.text_content(&popup, &Locator::new().css("p")).unwrap(), expected);
            driver.act(UserAction::StopWorker).unwrap();
        }
        driver.close().unwrap();
    }
}

#[test]
fn a_call_stands_still_for_a_handler_and_is_resumed() {
    let mut driver = counter(Options::default());
    let (sender, routes) = mpsc::channel();
    driver.simulation_mut().route("**", move |route| drop(sender.send(route))).unwrap();
    let source = "new Promise((go) => setTimeout(go, 100)).then(() => fetch('http://a.test/')).then((it) => it.text())";
    let call = Call::Evaluate { target: Target::Worker, source: source.into(), arg: json!(null) };
    assert_eq!(driver.start(call, None), Ok(Progress::WaitingForHandler));
    assert_eq!(driver.resume(), Ok(Progress::WaitingForHandler));
    routes.try_recv().unwrap().fulfill(200, Headers::default(), *b"late");
    assert_eq!(driver.resume(), Ok(Progress::Done(json!("late"))));
    assert_eq!(driver.simulation().now().as_millis(), 100);
}

#[test]
fn a_timeout_ends_at_its_deadline_though_timers_go_on() {
    let mut driver = counter(Options::default());
    driver.timeout = Duration::from_secs(1);
    let error = driver.evaluate(Target::Worker, "new Promise(() => setInterval(() => {}, 300))").unwrap_err();
    assert!(matches!(error, DriverError::Timeout { .. }), "{error}");
    assert_eq!(driver.simulation().now().as_millis(), 1000);
}

#[test]
fn close_fails_on_the_errors_that_were_not_taken() {
    let mut driver = counter(Options::default());
    driver.evaluate(Target::Worker, "setInterval(() => null.x, 1000)").unwrap();
    driver.advance(Duration::from_secs(2)).unwrap();
    assert_eq!(driver.take_errors().len(), 2);
    driver.advance(Duration::from_secs(1)).unwrap();
    assert!(matches!(driver.close(), Err(DriverError::Unclean { errors, .. }) if errors.len() == 1));
}

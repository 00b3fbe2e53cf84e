use crate::support::{Fixture, run, url};
use extsim_web::LifecycleEvent;
use std::cell::Cell;
use std::rc::Rc;

/// Installs a worker, and gives what the embedder was told at once and a minute later, and the log.
fn install(source: &str) -> (Option<bool>, Option<bool>, Vec<String>) {
    let (worker, told) = (Fixture::worker(), Rc::new(Cell::new(None)));
    worker.run(source);
    let tell = told.clone();
    worker.guest.fire_lifecycle(LifecycleEvent::Install, move |fulfilled| tell.set(Some(fulfilled)));
    let (at_once, lines) = (told.get(), worker.settle());
    (at_once, told.get(), lines)
}

#[test]
fn an_event_that_nothing_extends_settles_at_once() {
    for source in ["", "oninstall = () => {}"] {
        assert_eq!(install(source), (Some(true), Some(true), vec![]));
    }
}

#[test]
fn wait_until_can_be_called_again_while_the_event_lasts() {
    let outcome = install(
        "
        const sleep = () => new Promise((resolve) => setTimeout(resolve, 10));
        oninstall = (event) => {
          const first = sleep();
          event.waitUntil(first);
          first.then(() => event.waitUntil(sleep().then(() => console.log(serviceWorker.state))));
        }",
    );
    assert_eq!(outcome, (None, Some(true), vec!["installing".into()]));
}

#[test]
fn a_rejected_wait_fails_the_event_and_is_reported() {
    let outcome = install("oninstall = (event) => event.waitUntil(Promise.reject('no'))");
    assert_eq!(outcome, (Some(false), Some(false), vec!["UnhandledRejection: no".into()]));
}

#[test]
fn a_module_worker_refuses_what_chromium_refuses() {
    for (source, error) in [
        ("importScripts('a.js')", "Module scripts don't support importScripts()."),
        ("await 0", "Top-level await is disallowed in service workers."),
        ("import 'lodash'", "Failed to resolve module specifier \"lodash\"."),
        ("import './gone.js'", "chrome-extension://test/gone.js: no such file"),
    ] {
        let worker = Fixture::worker().with_file("main.js", source);
        assert!(!worker.guest.run_module(&url("main.js")));
        let lines = worker.settle();
        assert!(matches!(&lines[..], [only] if only.contains("TypeError") && only.contains(error)), "{lines:?}");
    }
}

#[test]
fn a_module_that_runs_to_its_end_says_so() {
    let worker = Fixture::worker().with_file("main.js", "import a from '/lib/a.js'; console.log(a)");
    let worker = worker.with_file("lib/a.js", "export default import.meta.url");
    assert!(worker.guest.run_module(&url("main.js")));
    assert_eq!(worker.settle(), ["chrome-extension://test/lib/a.js"]);
}

#[test]
fn listening_for_an_event_that_is_never_fired_is_one_warning() {
    let lines =
        run("onfetch = () => {}; for (const type of ['fetch', 'install', 'mine']) addEventListener(type, () => {})");
    assert_eq!(lines, ["warning: extsim never fires the \"fetch\" event"]);
}

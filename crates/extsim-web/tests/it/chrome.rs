//! The `chrome` object against a browser that the test plays by hand.

use crate::support::{Fixture, WORKER_URL};
use extsim_browser::protocol::{ApiError, Downstream, Subject, Upstream};
use extsim_browser::{CallId, Grants};
use extsim_kernel::Event;
use extsim_package::Extension;
use extsim_web::chrome::{self, ContextKind, Link};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Default)]
struct Outbox(RefCell<Vec<Upstream>>);

impl Link for Outbox {
    fn send(&self, message: Upstream) {
        self.0.borrow_mut().push(message);
    }

    fn call_now(&self, name: &'static str, args: Vec<Value>) -> Result<Option<Value>, ApiError> {
        Ok(Some(json!([name, args])))
    }
}

struct Worker {
    fixture: Fixture,
    outbox: Rc<Outbox>,
}

fn grants(permissions: &[&str]) -> Grants {
    Grants { permissions: permissions.iter().map(|&name| name.into()).collect(), ..Grants::default() }
}

impl Worker {
    fn with(permissions: &[&str], source: &str) -> Worker {
        let (fixture, outbox) = (Fixture::worker(), Rc::new(Outbox::default()));
        let extension = Extension::from_manifest(json!({ "manifest_version": 3, "name": "Test", "version": "1" }));
        let (grants, link) = (grants(permissions), outbox.clone());
        fixture.guest.run(|ctx| chrome::install(ctx, ContextKind::ServiceWorker, extension, &grants, link)).unwrap();
        let source = format!("var seen = [], see = (...values) => void seen.push(...values);\n{source}");
        fixture.guest.run(|ctx| extsim_realm::run_script(ctx, WORKER_URL, &source).map(drop));
        Worker { fixture, outbox }
    }

    /// An expression's value as JSON, or the message of what it throws.
    fn eval(&self, expression: &str) -> Value {
        let source = format!("try {{ JSON.stringify([{expression}]) }} catch (it) {{ JSON.stringify([it.message]) }}");
        let text = self.fixture.guest.run(|ctx| extsim_realm::run_script(ctx, WORKER_URL, &source)?.get::<String>());
        serde_json::from_str::<Value>(&text.unwrap()).unwrap()[0].take()
    }

    fn deliver(&self, message: Downstream) {
        self.fixture.guest.run(|ctx| chrome::deliver(ctx, message)).unwrap();
    }

    fn reply(&self, id: u32, result: Result<Vec<Value>, ApiError>) {
        self.deliver(Downstream::Reply { id: CallId(id), name: "alarms.getAll", result });
    }

    fn ring(&self) {
        self.deliver(Downstream::Event { name: "alarms.onAlarm", args: vec![json!(7)], subject: Subject::default() });
    }

    fn sent(&self) -> Vec<&'static str> {
        self.outbox.0.take().iter().map(Upstream::operation).collect()
    }

    /// The line of each failure and each unsupported use.
    fn lines(&self) -> Vec<u32> {
        let line = |event: &Event| match event {
            Event::Error(failure) => Some(failure.location.as_ref()?.line),
            Event::Unsupported { location, .. } => Some(location.as_ref()?.line),
            _ => None,
        };
        self.fixture.host.events.borrow().iter().filter_map(line).collect()
    }
}

#[test]
fn replies_find_their_callbacks_and_promises_in_any_order() {
    let worker = Worker::with(&["alarms"], "chrome.alarms.getAll(see); browser.alarms.getAll().then(see)");
    worker.reply(1, Ok(vec![json!("second")]));
    worker.reply(0, Ok(vec![json!("first")]));
    assert_eq!(worker.eval("seen"), json!(["second", "first"]));
}

#[test]
fn a_failure_that_nobody_looks_at_is_reported_where_the_call_was_made() {
    let worker = Worker::with(
        &["alarms"],
        "chrome.alarms.getAll(() => see(chrome.runtime.lastError.message));
        chrome.alarms.getAll(() => {});
        chrome.alarms.getAll();",
    );
    (0..3).for_each(|id| worker.reply(id, Err("No.".into())));
    assert_eq!(worker.eval("seen"), json!(["No."]));
    assert_eq!(worker.lines(), [3, 4]);
    let expected = ["UncheckedLastError: Unchecked runtime.lastError: No.", "UnhandledRejection: Error: No."];
    assert_eq!(worker.fixture.settle(), expected);
}

#[test]
fn a_listener_that_throws_does_not_stop_the_next() {
    let source =
        "chrome.alarms.onAlarm.addListener(() => { throw Error('first') }); chrome.alarms.onAlarm.addListener(see)";
    let worker = Worker::with(&["alarms"], source);
    worker.ring();
    assert_eq!(worker.eval("seen"), json!([7]));
    assert_eq!(worker.fixture.settle(), ["UncaughtException: Error: first"]);
}

#[test]
fn the_browser_hears_of_the_first_listener_and_the_last() {
    let worker = Worker::with(&["alarms"], "var { onAlarm } = chrome.alarms, other = () => see('other')");
    worker.eval("onAlarm.addListener(see), onAlarm.addListener(other), onAlarm.removeListener(see)");
    assert_eq!(worker.sent(), ["add listener"]);
    worker.ring();
    assert_eq!(worker.eval("seen, onAlarm.removeListener(other)"), json!(["other"]));
    assert_eq!(worker.sent(), ["remove listener"]);
}

#[test]
fn a_function_that_is_not_simulated_checks_its_arguments_and_then_says_so() {
    let worker = Worker::with(
        &["debugger", "desktopCapture"],
        "chrome.debugger.getTargets().catch((error) => see(error.message))",
    );
    assert_eq!(worker.eval("seen"), json!(["extsim does not simulate chrome.debugger.getTargets"]));
    assert_eq!(
        worker.eval("chrome.desktopCapture.cancelChooseDesktopMedia(1)"),
        "extsim does not simulate chrome.desktopCapture.cancelChooseDesktopMedia"
    );
    assert_eq!(
        worker.eval("chrome.debugger.getTargets(1)"),
        "Error in invocation of debugger.getTargets(optional function callback): No matching signature."
    );
    assert_eq!(
        worker.fixture.settle(),
        ["unsupported: chrome.debugger.getTargets", "unsupported: chrome.desktopCapture.cancelChooseDesktopMedia"]
    );
    assert!(worker.sent().is_empty());
}

#[test]
fn a_use_that_the_model_does_not_simulate_never_reaches_the_callback() {
    let worker = Worker::with(&["alarms"], "chrome.alarms.getAll(() => see('called'));\nchrome.alarms.getAll()");
    (0..2).for_each(|id| worker.reply(id, Err(ApiError::Unsupported("this".into()))));
    assert_eq!((worker.eval("seen"), worker.lines()), (json!([]), vec![2, 3]));
    assert_eq!(worker.fixture.settle(), ["unsupported: this"; 2]);
}

#[test]
fn listening_to_an_event_that_never_comes_warns_once() {
    let worker =
        Worker::with(&["debugger"], "for (const it of [see, () => {}]) chrome.debugger.onDetach.addListener(it)");
    let warning = "warning: chrome.debugger.onDetach is not simulated, so its listeners will never run";
    assert_eq!(worker.fixture.settle(), [warning]);
}

#[test]
fn a_synchronous_function_answers_at_once() {
    let worker = Worker::with(&[], "");
    assert_eq!(worker.eval("chrome.i18n.getMessage('a', [1])"), json!(["i18n.getMessage", ["a", ["1"], null]]));
}

#[test]
fn namespaces_follow_permissions_unless_a_script_already_holds_them() {
    let worker = Worker::with(&[], "see(typeof chrome.alarms)");
    worker.deliver(Downstream::Grants(Arc::new(grants(&["alarms", "storage"]))));
    worker.eval("see(typeof chrome.storage)");
    worker.deliver(Downstream::Grants(Arc::new(grants(&[]))));
    worker.eval("see(typeof chrome.alarms, typeof chrome.storage)");
    assert_eq!(worker.eval("seen"), json!(["undefined", "object", "undefined", "object"]));
    assert_eq!(worker.eval("chrome.storage.local.get()"), "'storage.get' is not available in this context.");
}

#[test]
fn an_invalidated_context_can_neither_call_nor_hear() {
    let source = "chrome.alarms.onAlarm.addListener(see); chrome.alarms.getAll(see); see(chrome.runtime.id.length)";
    let worker = Worker::with(&["alarms"], source);
    worker.fixture.guest.run(chrome::invalidate).unwrap();
    worker.ring();
    worker.reply(0, Ok(vec![json!([])]));
    assert_eq!(worker.eval("[seen, typeof chrome.runtime.id]"), json!([[32], "undefined"]));
    assert_eq!(worker.eval("chrome.alarms.getAll()"), "Extension context invalidated.");
}

#[test]
fn values_keep_their_keys_and_bytes_in_both_directions() {
    let source = r"chrome.storage.session.set({ ['__proto__']: 1, bytes: new Uint8Array([1, 2, 3]).subarray(1) }, see)";
    let worker = Worker::with(&["storage"], source);
    let Some(Upstream::Call { args, .. }) = worker.outbox.0.take().pop() else { panic!("no call was sent") };
    worker.reply(0, Ok(args));
    let back = worker.eval("[Object.keys(seen[0]), [...new Uint8Array(seen[0].bytes)]]");
    assert_eq!(back, json!([["__proto__", "bytes"], [2, 3]]));
}

#[test]
fn a_huge_sparse_array_is_refused_and_a_getter_cannot_outlast_the_budget() {
    let worker = Worker::with(&["storage"], "");
    let refusal = worker.eval("chrome.storage.local.set({ a: new Array(2 ** 32 - 1) })");
    assert_eq!(refusal, "The arguments are larger than extsim's limit of 256 MiB.");
    worker.fixture.run("chrome.storage.local.set({ a: { get b() { for (;;); } } })");
    assert!(worker.fixture.guest.is_dead() && worker.sent().is_empty());
}

//! What a run reports about messages. The conformance suites cover what extensions see.

use crate::support::{Run, extension, run, verbose};
use extsim::Event;
use serde_json::{Value, json};

fn exchange_with(mut manifest: Value, worker: &str, content: &str) -> Run {
    manifest["content_scripts"] = json!([{ "matches": ["http://a.test/*"], "js": ["content.js"] }]);
    run(extension(manifest, &[("worker.js", worker), ("content.js", content)]), verbose(), &["http://a.test/"], 1)
}

fn exchange(worker: &str, content: &str) -> Run {
    exchange_with(json!({}), worker, content)
}

fn unsupported(run: &Run) -> Vec<&str> {
    let names = run.entries.iter().filter_map(|entry| match &entry.event {
        Event::Unsupported { name, .. } => Some(name.as_str()),
        _ => None,
    });
    names.collect()
}

#[test]
fn the_detailed_timeline_shows_a_message_and_its_answer() {
    let run = exchange(
        "chrome.runtime.onMessage.addListener((n, _, respond) => respond(n + 1))",
        "chrome.runtime.sendMessage(1)",
    );
    let events = run.entries.into_iter().map(|entry| entry.event);
    let expected = [
        Event::Call { name: "runtime.sendMessage", args: vec![json!(1)] },
        Event::Dispatch { name: "runtime.onMessage", args: vec![json!(1)] },
        Event::Call { name: "sendResponse", args: vec![json!(2)] },
        Event::Reply { name: "runtime.sendMessage", result: Some(json!(2)), error: None },
    ];
    assert_eq!(events.filter(|event| expected.contains(event)).collect::<Vec<_>>(), expected);
}

#[test]
fn a_port_that_nobody_accepts_fails_the_run() {
    let run = exchange("", "chrome.runtime.connect()");
    let expected = "Unchecked runtime.lastError: Could not establish connection. Receiving end does not exist.";
    assert_eq!(run.errors(), [expected]);
}

#[test]
fn what_is_unsupported_in_a_listener_is_no_failure_of_the_sender() {
    for listener in ["() => chrome.tabs.detectLanguage(() => {})", "async () => chrome.tabs.detectLanguage(() => {})"] {
        let run =
            exchange(&format!("chrome.runtime.onMessage.addListener({listener})"), "chrome.runtime.sendMessage(1)");
        assert_eq!(run.errors(), [""; 0]);
        assert_eq!(unsupported(&run), ["chrome.tabs.detectLanguage"; 2]);
    }
}

#[test]
fn a_message_that_should_be_cloned_is_unsupported() {
    let manifest = json!({ "message_serialization": "structured_clone" });
    let run = exchange_with(manifest, "", "chrome.runtime.sendMessage(new Map())");
    assert_eq!(unsupported(&run), ["message_serialization: structured_clone"]);
}

#[test]
fn a_dropped_send_response_leaves_the_sender_waiting() {
    let run = exchange(
        "chrome.runtime.onMessage.addListener(() => console.log('heard') ?? true)",
        "chrome.runtime.sendMessage(1).finally(() => console.log('settled'))",
    );
    assert_eq!(run.logged(), ["heard"]);
}

#[test]
fn a_listener_that_goes_past_a_limit_gives_no_answer() {
    let run = exchange(
        "chrome.runtime.onMessage.addListener(() => { for (const held = []; ; ) held.push(new ArrayBuffer(1 << 28)); })",
        "chrome.runtime.sendMessage(1).then((answer) => console.log(typeof answer))",
    );
    assert_eq!(run.logged(), ["undefined"]);
    assert_eq!(run.errors().len(), 1);
}

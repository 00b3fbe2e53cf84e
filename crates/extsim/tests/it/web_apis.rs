//! What recordings from Chromium cannot hold: virtual time, dialogs, and what is not simulated.

use crate::support::{Run, extension, run, run_worker, verbose};
use extsim::Event;
use extsim_browser::net::{CannedResponse, Headers};
use serde_json::json;
use std::time::Duration;

fn run_page(script: &str) -> Run {
    let files = [
        ("worker.js", "chrome.runtime.onInstalled.addListener(() => chrome.tabs.create({ url: 'page.html' }))"),
        ("page.html", "<script src=page.js></script>"),
        ("page.js", script),
    ];
    run(extension(json!({}), &files), verbose(), &[], 60)
}

#[test]
fn dialogs_are_shown_and_dismissed() {
    let run = run_page("console.log(alert('a'), confirm('b'), prompt('c', 'default'))");
    let shown = run.entries.iter().filter_map(|entry| match &entry.event {
        Event::Dialog { dialog, message } => Some(format!("{dialog} {message}")),
        _ => None,
    });
    assert_eq!(shown.collect::<Vec<_>>(), ["alert a", "confirm b", "prompt c"]);
    assert_eq!(run.logged(), ["undefined false null"]);
}

#[test]
fn a_stopped_worker_gives_up_its_lock() {
    let files = [
        (
            "worker.js",
            "chrome.runtime.onInstalled.addListener(() =>
               navigator.locks.request('a', () => new Promise(() => chrome.tabs.create({ url: 'page.html' }))) && 0)",
        ),
        ("page.html", "<script src=page.js></script>"),
        ("page.js", "navigator.locks.request('a', () => console.log('granted'))"),
    ];
    assert_eq!(run(extension(json!({}), &files), verbose(), &[], 60).timed(), [(30_000, "granted")]);
}

#[test]
fn a_posted_task_waits_in_virtual_time() {
    let run = run_worker("scheduler.postTask(() => console.log('ran'), { delay: 5000 })", 10);
    assert_eq!(run.timed(), [(5000, "ran")]);
}

#[test]
fn a_request_times_out_before_a_slow_response() {
    let mut options = verbose();
    let slow = CannedResponse::new("http://a.test/*", 200, Headers::default(), *b"late");
    options.network.add_response(slow.with_delay(Duration::from_secs(9)));
    let script = "const xhr = new XMLHttpRequest();
                  xhr.onload = xhr.ontimeout = (event) => console.log(event.type, xhr.status);
                  xhr.open('GET', 'http://a.test/slow'); xhr.timeout = 2000; xhr.send()";
    let manifest = json!({ "content_scripts": [{ "matches": ["http://a.test/*"], "js": ["page.js"] }] });
    let files = [("worker.js", ""), ("page.js", script)];
    assert_eq!(run(extension(manifest, &files), options, &["http://a.test/"], 60).timed(), [(11_000, "timeout 0")]);
}

#[test]
fn generated_keys_repeat_with_the_seed() {
    let script = "crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, true, ['encrypt'])
                    .then((key) => crypto.subtle.exportKey('jwk', key)).then((jwk) => console.log(jwk.k))";
    let key = |seed| {
        let mut options = verbose();
        options.seed = seed;
        run(extension(json!({}), &[("worker.js", script)]), options, &[], 1).logged().concat()
    };
    assert_eq!(key(1), key(1));
    assert_ne!(key(1), key(2));
}

#[test]
fn an_offscreen_document_copies_only_by_command() {
    let files = [
        (
            "worker.js",
            "chrome.offscreen.createDocument({ url: 'page.html', reasons: ['CLIPBOARD'], justification: 'Copy' })",
        ),
        ("page.html", "<p>text</p><script src=page.js></script>"),
        (
            "page.js",
            "getSelection().selectAllChildren(document.querySelector('p'));
             addEventListener('paste', (event) => console.log(event.clipboardData.getData('text')));
             console.log(document.execCommand('copy'), document.execCommand('paste'));
             navigator.clipboard.writeText('a').catch((error) => console.log(error.name))",
        ),
    ];
    let manifest = json!({ "permissions": ["clipboardRead", "offscreen"] });
    assert_eq!(run(extension(manifest, &files), verbose(), &[], 1).logged(), ["text", "true true", "NotAllowedError"]);
}

use crate::page::open;
use crate::support::{Fixture, run, url};
use extsim_package::World;
use extsim_realm::{Engine, Limits};
use extsim_web::{Page, Scope};

#[test]
fn each_use_of_a_missing_feature_is_reported_by_name() {
    for (source, name) in [
        ("speechSynthesis.speak()", "speechSynthesis.speak"),
        ("new (class extends WebSocket {})", "WebSocket"),
        (
            "var speechSynthesis = speechSynthesis; var status = 1; speechSynthesis.speak(status)",
            "speechSynthesis.speak",
        ),
        ("document.startViewTransition()", "document.startViewTransition"),
        ("document.xmlStandalone", "document.xmlStandalone"),
        ("WebAssembly.instantiate()", "WebAssembly.instantiate"),
        ("new Intl.DurationFormat()", "Intl.DurationFormat"),
        ("Notification.permission", "Notification.permission"),
        ("navigator.geolocation.getCurrentPosition()", "navigator.geolocation.getCurrentPosition"),
        ("new Date().toLocaleString([], { dayPeriod: 'long' })", "Date.prototype.toLocaleString with dayPeriod"),
        ("new Date().toTemporalInstant()", "Date.prototype.toTemporalInstant"),
        ("Intl.DateTimeFormat('th')", "Intl.DateTimeFormat with the calendar \"buddhist\""),
        ("Intl.DateTimeFormat().formatRange(0, 1)", "Intl.DateTimeFormat.prototype.formatRange"),
        ("const alias = RegExp; /(a)/.test('a') && alias.$1", "RegExp.$1"),
        ("var AudioContext = window.AudioContext || null; new AudioContext()", "AudioContext"),
        (
            "new Intl.Segmenter('ja', { granularity: 'word' }).segment('今日')",
            "Intl.Segmenter for words in a script without spaces",
        ),
        ("Intl.NumberFormat('en', { style: 'unit', unit: 'celsius' })", "Intl.NumberFormat with the unit \"celsius\""),
    ] {
        assert_eq!(open("").1[0].run(source), [format!("unsupported: {name}")], "{source}");
    }
}

#[test]
fn feature_tests_answer_as_in_chromium_and_report_nothing() {
    let lines = open("").1[0].run(
        "console.log(typeof speechSynthesis, typeof speechSynthesis.speak, 'body' in document, 'attachEvent' in document,
           typeof importScripts, {} instanceof Element, Node.TEXT_NODE, onclick, speechSynthesis instanceof SpeechSynthesis)",
    );
    assert_eq!(lines, ["object function true false undefined false 3 null true"]);
}

#[test]
fn only_a_secure_page_has_the_secure_features() {
    for (address, expected) in
        [("http://a.test/", "false false"), ("https://a.test/", "true true"), ("http://localhost/", "true true")]
    {
        let page =
            Fixture::new(&Engine::new(Limits::default()), Scope::window(&Page::new(url(address), ""), World::Main));
        assert_eq!(page.run("console.log('caches' in self, 'clipboard' in navigator)"), [expected], "{address}");
    }
}

#[test]
fn a_polyfill_replaces_a_missing_feature() {
    let lines = open("").1[0].run(
        "'use strict';
         innerWidth = 1; self.WebSocket = 2; Intl.Segmenter = 3; function alert() { return 4 } const screen = 5;
         console.log(innerWidth, WebSocket, Intl.Segmenter, alert(), screen)",
    );
    assert_eq!(lines, ["1 2 3 4 5"]);
}

#[test]
fn a_name_that_chromium_lacks_is_a_reference_error() {
    assert_eq!(run("document"), ["UncaughtException: ReferenceError: document is not defined"]);
}

#[test]
fn a_bare_scope_has_only_the_chosen_globals() {
    let bare = Fixture::new(&Engine::new(Limits::default()), Scope::bare(url("a.js"), &["console"]));
    let lines = bare.run("console.log(typeof setTimeout, typeof indexedDB, typeof addEventListener); throw 1");
    assert_eq!(lines, ["undefined undefined undefined", "UncaughtException: 1"]);
}

/// A member that is neither simulated nor refused would silently read as `undefined`.
#[test]
fn a_worker_has_every_name_that_was_recorded() {
    let table = serde_json::Value::from(include_str!("../../src/surface/chromium.txt"));
    let lines = run(&format!(
        r#"for (const line of {table}.split("\n").filter((line) => line.includes("<"))) {{
             const [head, ...members] = line.split(" ");
             const path = head.split("<")[0];
             const holder = path.split(".").reduce((object, name) => object?.[name], self);
             for (const [name, scopes = "w"] of holder ? members.map((member) => member.split("@")) : []) {{
               const key = name.match(/[\w$]+/)[0];
               if (scopes.includes("w") && !(key in holder)) console.log(`${{path}}.${{key}}`);
             }}
           }}"#
    ));
    assert_eq!(lines, [""; 0]);
}

use crate::project::{Project, Run};

fn run(worker: &str) -> Run {
    Project::with_worker(worker).run("ext --test-api --json")
}

#[test]
fn chrome_test_exists_only_when_asked_for() {
    let project = Project::with_worker("console.log(typeof chrome.test, typeof browser.test)");
    assert_eq!(project.run("ext --json").console(), ["undefined undefined"]);
    assert_eq!(project.run("ext --json --test-api").console(), ["object object"]);
}

#[test]
fn tests_run_in_turn_and_pass_in_each_of_the_ways() {
    let run = run("const { test } = chrome;
        test.runTests([
            function bySucceed() { test.assertEq({ a: [1], b: new Set([NaN]) }, { b: new Set([NaN]), a: [1] }); setTimeout(test.succeed, 900) },
            function byCallback() { chrome.storage.local.get(test.callbackPass((items) => test.assertEq({}, items))) },
            function byFailure() { chrome.tabs.get(987, test.callbackFail('No tab with id: 987.')) },
            function byEvent() { test.listenOnce(chrome.alarms.onAlarm, () => {}); chrome.alarms.create({ when: Date.now() }) },
            async function byRejection() { await test.assertPromiseRejects(chrome.tabs.get(987), /No tab/); test.succeed() },
        ]).then(() => browser.test.runTests([function byReturning() { browser.test.assertThrows(() => null.a, /null/) }]))");
    let names = ["bySucceed", "byCallback", "byFailure", "byEvent", "byRejection", "byReturning"];
    assert_eq!(run.exits(0).console(), names.map(|name| format!("[SUCCESS] {name}")));
}

#[test]
fn each_failure_is_reported_once_at_its_line_and_the_next_test_runs() {
    let run = run("chrome.test.runTests([
            function unequal() { chrome.test.assertEq([1], [2], 'lists'); console.log('not reached') },
            function later() { chrome.storage.local.get(() => chrome.test.assertTrue(1)) },
            function throws() { throw new Error('no') },
            function stuck() {},
            function last() { chrome.test.succeed() },
        ])")
    .exits(1);
    let messages = [
        "unequal: lists: [1] does not equal [2]",
        "later: expected true, got 1",
        "Error: no",
        "stuck: it did not finish within 25 s",
    ];
    assert_eq!(run.field("error", "message"), messages);
    assert_eq!(run.field("error", "line")[..3], [2, 3, 4]);
    assert_eq!(run.console(), ["[SUCCESS] last"]);
}

#[test]
fn an_assertion_that_is_caught_still_fails_the_run() {
    run("try { chrome.test.assertNe(1, 1) } catch {}").exits(1).prints("both values are 1");
}

#[test]
fn an_offscreen_document_may_give_the_reason_testing() {
    let manifest = r#"{"manifest_version": 3, "name": "Test", "version": "1", "permissions": ["offscreen"],
        "background": {"service_worker": "worker.js"}}"#;
    let worker = "chrome.offscreen.createDocument({ url: 'page.html', reasons: ['TESTING'], justification: 'test' })";
    let project = Project::with_worker(worker).file("ext/manifest.json", manifest).file("ext/page.html", "");
    project.run("ext --test-api").exits(0);
    project.run("ext").exits(1).prints("TESTING");
}

use crate::support::{Run, extension, run};
use extsim::{Coverage, Event, Location, Options};
use serde_json::{Value, json};

fn covered(files: &[(&str, &str)], open: &[&str], seconds: u64) -> (Run, Coverage) {
    let (mut options, coverage) = (Options::default(), Coverage::default());
    options.coverage = Some(coverage.clone());
    (run(extension(json!({ "host_permissions": ["<all_urls>"] }), files), options, open, seconds), coverage)
}

fn line_counts(coverage: &Coverage) -> String {
    let lcov = coverage.report().to_lcov();
    lcov.lines().filter_map(|line| line.strip_prefix("DA:").or(line.strip_prefix("SF:"))).collect::<Vec<_>>().join(" ")
}

fn locations(run: &Run) -> Vec<Location> {
    let errors = run.entries.iter().filter_map(|entry| match &entry.event {
        Event::Error(failure) => failure.location.clone(),
        _ => None,
    });
    errors.collect()
}

#[test]
fn counts_add_up_over_restarts_and_take_in_scripts_that_never_ran() {
    let worker = "chrome.alarms.onAlarm.addListener(() => {
          console.log('rang');
        });
        chrome.runtime.onInstalled.addListener(() => chrome.alarms.create({ periodInMinutes: 1 }));";
    let (_, coverage) = covered(&[("worker.js", worker), ("unused.js", "a();")], &[], 130);
    assert_eq!(line_counts(&coverage), "unused.js 1,0 worker.js 1,3 2,2 4,3");
}

#[test]
fn an_injected_function_runs_and_counts_in_either_world() {
    let worker = "function double(n) {
          return n * 2;
        }
        chrome.tabs.onUpdated.addListener(async (tabId, { status }) => {
          for (const world of status === 'complete' ? ['ISOLATED', 'MAIN'] : [])
            console.log((await chrome.scripting.executeScript({ target: { tabId }, world, func: double, args: [2] }))[0].result);
        });";
    let (run, coverage) = covered(&[("worker.js", worker)], &["http://a.test/"], 1);
    assert_eq!(run.logged(), ["4", "4"]);
    assert!(line_counts(&coverage).starts_with("worker.js 2,2 "));
}

#[test]
fn branches_and_functions_are_counted_as_istanbul_does() {
    let worker = "const pick = (a, b = 1) => (a ? b : a || b);
        function walk(n) { if (n) return; switch (n) { case 0: case 1: break; default: } }
        pick(1); pick(0, 2); pick(3); walk(0); walk(1);";
    let (_, coverage) = covered(&[("worker.js", worker)], &[], 0);
    let report: Value = serde_json::from_str(&coverage.report().to_istanbul()).unwrap();
    let file = &report["worker.js"];
    assert_eq!(file["b"], json!({ "0": [2], "1": [2, 1], "2": [1, 1], "3": [1, 1], "4": [1, 1, 0] }));
    assert_eq!(file["f"], json!({ "0": 3, "1": 2 }));
    assert_eq!((&file["fnMap"]["0"]["name"], &file["fnMap"]["1"]["name"]), (&json!("pick"), &json!("walk")));
}

#[test]
fn probes_change_neither_what_a_script_does_nor_where_it_fails() {
    let worker = r#"const named = () => {}, Shape = class {}; let text = 'é😀'
        function strict() { 'use strict'
          return this }
        outer: for (const a of [1, 2]) for (;;) if (a) if (a > 1) break outer; else continue outer
        do text += /a/.source
        while (false) class Fields { method = () => {}; size = 1
          static { text += 1 } }
        (({ callback = () => {} }) => console.log(callback.name))({})
        console.log(named.name, Shape.name, new Fields().method.name, strict(), text, null ?? (0 || "or"));
        setTimeout(() => { if (text) text.é.length; }); setTimeout(() => text && missing("😀"));
        setTimeout(() => { const a = 1, b = a.b.c; }); setTimeout(() => { throw new Error("é") });
        setTimeout(() => console.log(new Error("here").stack));"#;
    let files = [("worker.js", worker)];
    let plain = run(extension(json!({}), &files), Options::default(), &[], 1);
    let (probed, coverage) = covered(&files, &[], 1);
    assert_eq!(locations(&plain).len(), 4);
    assert_eq!((probed.logged(), locations(&probed)), (plain.logged(), locations(&plain)));
    assert!(coverage.report().statements().0 > 20);
}

#[test]
fn a_script_with_a_syntax_error_fails_as_it_would_without_coverage() {
    let (run, coverage) = covered(&[("worker.js", "if (")], &[], 0);
    assert!(run.errors()[0].starts_with("SyntaxError"));
    assert_eq!(coverage.report().statements(), (0, 0));
}

#[test]
fn a_map_leads_failures_and_counts_to_the_source() {
    let map = json!({ "version": 3, "sources": ["../src/a.ts"], "sourcesContent": ["\n\n  boom();\n"], "names": [], "mappings": "AAEE" });
    let files = [("worker.js", "boom();\r\n//# sourceMappingURL=maps/a.map\r\n"), ("maps/a.map", &*map.to_string())];
    let (run, coverage) = covered(&files, &[], 0);
    assert_eq!(locations(&run), [Location { url: "src/a.ts".into(), line: 3, column: 3 }]);
    assert_eq!(line_counts(&coverage), "src/a.ts 3,1");
}

#[test]
fn a_broken_map_gives_a_warning_and_leaves_the_place_in_the_script() {
    let run =
        run(extension(json!({}), &[("worker.js", "boom();"), ("worker.js.map", "{")]), Options::default(), &[], 0);
    let is_warning = |event: &Event| matches!(event, Event::Warning { message } if message.starts_with("The source map of worker.js"));
    assert_eq!(run.times_of(is_warning).len(), 1);
    assert!(locations(&run)[0].url.ends_with("/worker.js"));
}

use crate::project::{Project, Run};

fn check(project: &Project, flags: &str) -> Run {
    project.command(&format!("check ext {flags}"))
}

#[test]
fn an_extension_that_uses_only_what_is_simulated_passes_and_is_not_run() {
    let project =
        Project::with_worker("chrome.alarms.onAlarm.addListener(() => {}); browser.runtime.sendMessage(1); throw 1");
    check(&project, "").exits(0).prints("Passed: 0 warnings; 2 of the 2 chrome.* members");
}

#[test]
fn what_is_not_simulated_is_listed_once_with_its_first_place() {
    let project = Project::with_worker(
        "chrome.storage.local.get();\r\nchrome.debugger\r\n  ?.attach(); chrome.debugger.attach()",
    )
    .file("ext/lib/a.mjs", "browser.debugger.onDetach.addListener(f); chrome.debugger.nothing");
    check(&project, "").exits(3).prints("Not simulated\n  chrome.debugger.attach  worker.js:2\n");
    assert_eq!(
        check(&project, "--json").field("unsupported", "name"),
        ["chrome.debugger.attach", "chrome.debugger.onDetach"]
    );
}

#[test]
fn a_bundlers_name_for_chrome_counts_for_what_the_extension_may_use() {
    let project =
        Project::with_worker("e.default.debugger.attach(); $t.alarms.clear(); this.history.search(); a.b.csi");
    let run = check(&project, "--json").exits(3);
    assert_eq!(run.field("unsupported", "name"), ["chrome.debugger.attach"]);
    assert_eq!(run.field("summary", "simulated"), [1]);
    assert!(run.field("unavailable", "name").is_empty());
}

#[test]
fn what_lacks_its_permission_is_told_apart() {
    let run =
        check(&Project::with_worker("chrome.bookmarks.getTree(); chrome.tabCapture.capture()"), "--json").exits(0);
    assert_eq!(run.field("unavailable", "name"), ["chrome.bookmarks.getTree", "chrome.tabCapture.capture"]);
}

#[test]
fn manifest_problems_come_with_their_fix() {
    let manifest = r#"{"manifest_version": 3, "name": "Test", "version": "1", "permissions": ["storge"]}"#;
    let project = Project::with_worker("").file("ext/manifest.json", manifest);
    check(&project, "").exits(0).prints("warning: manifest.json:1:").prints("fix: ");
    check(&project.file("ext/manifest.json", manifest.replace(": 3", ": 2")), "").refuses_with("Manifest V");
}

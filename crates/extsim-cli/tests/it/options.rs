use crate::project::Project;

#[test]
fn help_has_examples() {
    Project::with_worker("").run("--help").exits(0).prints("Examples:");
}

#[test]
fn durations_take_units() {
    let project = Project::with_worker("");
    for (text, millis) in [("0", 0), ("500ms", 500), ("1.5s", 1500), ("1h30m", 5_400_000), ("7d", 604_800_000)] {
        assert_eq!(project.run(&format!("ext --json --for {text}")).field("summary", "time"), [millis]);
    }
}

#[test]
fn bad_options_are_refused_with_a_fix() {
    let project = Project::with_worker("");
    for (args, message) in [
        ("--for 30", "needs a unit, such as 30ms, 30s"),
        ("--for -1s", "cannot be negative"),
        ("--for 3months", "such as 90s"),
        ("--for 99999999999999999999d", "such as 90s"),
        ("--seed -1", "invalid value '-1' for '--seed"),
        ("--open a.test/page", "such as http://a.test/page"),
        ("--open localhost:3000", "such as http://localhost:3000"),
        ("--open file:///page.html", "--site"),
        ("--open ftp://a.test/", "the scheme is ftp"),
        ("--site http://a.test", "an origin and a folder"),
        ("--site http://a.test/app=ext", "write http://a.test"),
        ("--site http://*.test=ext", "not a pattern"),
        ("--site http://a.test=missing", "missing is not a folder"),
        ("--site http://a.test=ext --site http://A.test:80/=ext", "twice"),
        ("--config missing.json", "cannot read missing.json"),
        ("--shufle", "--shuffle"),
    ] {
        project.run(&format!("ext {args}")).refuses_with(message);
    }
}

#[test]
fn a_site_is_served_from_its_folder_and_any_other_page_is_blank() {
    let project = Project::with_worker("")
        .file("ext/content.js", "console.log(`${location.href} [${document.title}]`)")
        .file("site/index.html", "<title>Home</title>");
    let open = "ext --json --open http://a.test/";
    assert_eq!(project.run(&format!("{open} --site http://a.test=site")).console(), ["http://a.test/ [Home]"]);
    assert_eq!(project.run(open).console(), ["http://a.test/ []"]);
}

#[test]
fn verbose_adds_calls_and_the_workers_life() {
    let project = Project::with_worker("chrome.storage.local.set({ a: 1 })");
    assert!(!project.run("ext").stdout.contains("storage.local.set"));
    project.run("ext --verbose").prints(r#"storage.local.set({"a":1})"#).prints("the service worker stopped");
}

#[test]
fn the_popup_opens_over_the_loaded_tab_if_there_is_one() {
    let manifest = r#"{ "manifest_version": 3, "name": "Test", "version": "1.0", "permissions": ["tabs"],
        "action": { "default_popup": "popup.html" } }"#;
    let project = Project::with_worker("");
    project.run("ext --popup").exits(0);
    let project = project
        .file("ext/manifest.json", manifest)
        .file("ext/popup.html", "<script src=popup.js></script>")
        .file("ext/popup.js", "chrome.tabs.query({ active: true }).then(([tab]) => console.log(tab.url, tab.status))");
    assert_eq!(project.run("ext --json --popup --open http://a.test/").console(), ["http://a.test/ complete"]);
    assert!(project.run("ext --json").console().is_empty());
    let project = project.file("extsim.json", r#"{ "popup": true }"#);
    assert_eq!(project.run("ext --json").console(), ["about:blank complete"]);
}

#[test]
fn completions_name_the_commands_and_their_options() {
    let complete = |shell| Project::with_worker("").command(&format!("completions {shell}"));
    for shell in ["bash", "zsh", "fish", "powershell"] {
        complete(shell).exits(0).prints("replay").prints("shard");
    }
    complete("dos").refuses_with("possible values");
}

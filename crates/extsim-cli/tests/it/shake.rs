use crate::project::{Project, Run, extsim, repository};
use serde_json::{Value, json};
use std::fs;

const FORGETFUL: &str = "
    let clicks = 0;
    chrome.action.onClicked.addListener(async () => {
        const count = ++clicks;
        const { best = 0 } = await chrome.storage.session.get('best');
        console.assert(count >= best, `<b>\\x1b[2J]]> went back to ${count}`);
        await chrome.storage.session.set({ best: count + 1 });
    });";

fn clickable(worker: &str) -> Project {
    let manifest = json!({
        "manifest_version": 3, "name": "Test", "version": "1.0", "action": {},
        "background": { "service_worker": "worker.js" }, "permissions": ["storage"],
    });
    Project::with_worker(worker).file("ext/manifest.json", manifest.to_string())
}

/// Shakes the project, and gives the path of its one replay file.
fn saved(project: &Project) -> String {
    let run = project.command("shake ext --runs 40 --json").exits(1);
    let [Value::String(file)] = &run.field("failure", "replay")[..] else { panic!("{run:?}") };
    file.clone()
}

#[test]
fn a_failure_is_told_as_its_shortest_story_with_its_source_and_a_hint() {
    let run = clickable(FORGETFUL).command("shake ext --runs 40").exits(1);
    let run = run.prints("  1. click the action\n  2. the worker stops (idle for 30 s)\n  3. click the action\n\n");
    let run = run.prints("6 |         console.assert(").prints("Hint: Variables do not outlive the worker");
    assert!(!run.prints("Replay: extsim replay .extsim").stdout.contains('\x1b'));
}

#[test]
fn a_worker_that_is_kept_alive_is_not_waited_for() {
    let worker = "setInterval(chrome.runtime.getPlatformInfo, 10_000);
        chrome.action.onClicked.addListener(() => setTimeout(() => null.late, 1500));";
    clickable(worker).command("shake ext --runs 20").exits(1).prints("  1. click the action\n  2. wait 2s\n\n");
}

#[test]
fn a_failure_that_follows_an_unsupported_call_says_so() {
    let worker = "let canvas; try { canvas = new OffscreenCanvas(1, 1) } catch {}
        chrome.action.onClicked.addListener(() => canvas.width);";
    clickable(worker).command("shake ext --runs 10").exits(1).prints("Hint: Something that is not simulated");
}

#[test]
fn results_do_not_depend_on_the_number_of_jobs() {
    let project = clickable(FORGETFUL);
    let with = |jobs| {
        let run = project.command(&format!("shake ext --runs 60 --json --jobs {jobs}")).exits(1);
        let file = run.field("failure", "replay")[0].as_str().map(|file| project.path().join(file));
        (run.stdout, fs::read_to_string(file.unwrap()).unwrap())
    };
    assert_eq!(with(1), with(5));
}

#[test]
fn shards_share_out_the_same_runs() {
    let project = clickable(FORGETFUL);
    let counts = |flags: &str| {
        let run = project.command(&format!("shake ext --runs 61 --json {flags}"));
        ["summary", "failure"].map(|kind| run.field(kind, "runs").iter().filter_map(Value::as_u64).sum::<u64>())
    };
    let shards = ["1/3", "2/3", "3/3"].map(|shard| counts(&format!("--shard {shard}")));
    assert_eq!([0, 1].map(|field| shards.iter().map(|it| it[field]).sum::<u64>()), counts(""));
    for shard in ["0/3", "4/3", "1/0", "2"] {
        project.command(&format!("shake ext --shard {shard}")).refuses_with("write a shard as I/N");
    }
}

#[test]
fn kinds_can_be_turned_off_and_harsher_ones_on() {
    clickable(FORGETFUL).command("shake ext --runs 40 --without action").exits(0);
    let saver = clickable("chrome.action.onClicked.addListener(() => chrome.storage.local.set({ a: 1 }))");
    saver.command("shake ext --runs 40").exits(0);
    saver.command("shake ext --runs 40 --with full-disk").exits(1).prints("finds the storage full");
    let no_other_stop = "shake ext --runs 60 --without idle-stop,waits,restart,update,disable,latency";
    clickable(FORGETFUL).command(no_other_stop).exits(0);
    clickable(FORGETFUL).command(&format!("{no_other_stop} --with early-stop")).exits(1);
    saver.command("shake ext --without gravity").refuses_with("invalid value 'gravity'");
}

#[test]
fn accepted_errors_pass_and_unsupported_uses_are_incomplete() {
    let project = clickable(FORGETFUL).file("extsim.json", r#"{"accept": ["went back"]}"#);
    project.command("shake ext --runs 40").exits(0);
    let drawing = clickable("chrome.action.onClicked.addListener(() => new OffscreenCanvas(1, 1))");
    drawing.command("shake ext --runs 20").exits(3).prints("OffscreenCanvas");
}

#[test]
fn the_junit_report_is_xml_whatever_the_message_holds() {
    let project = clickable(FORGETFUL);
    project.command("shake ext --runs 40 --junit reports/shake.xml").exits(1);
    let text = fs::read_to_string(project.path().join("reports/shake.xml")).unwrap();
    let document = roxmltree::Document::parse(&text).unwrap();
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.attribute("message").unwrap().contains("<b>\\u{1b}[2J]]> went back"));
    assert!(failure.text().unwrap().starts_with("1. click the action\n"));
}

#[test]
fn a_report_is_printed_even_if_its_replay_cannot_be_saved() {
    let run = clickable(FORGETFUL).file("taken", "").command("shake ext --runs 40 --out taken");
    assert!(run.stderr.contains("cannot write taken"), "{}", run.stderr);
    run.exits(2).prints("1. click the action");
}

#[test]
fn a_replay_repeats_exactly_from_any_folder_and_wherever_the_file_or_the_project_has_moved() {
    let project = clickable(FORGETFUL);
    let file = saved(&project);
    let first = project.command(&format!("replay {file} --verbose")).exits(1).prints("The failure is reproduced");
    let from_below = Run::of(&mut extsim(&project.path().join("ext"), &format!("replay ../{file} --verbose")));
    assert_eq!(from_below.stdout, first.stdout);

    let text = fs::read_to_string(project.path().join(&file)).unwrap();
    let elsewhere = Project::with_worker("").file("a/b/moved.json", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(elsewhere.command("replay a/b/moved.json --verbose").stdout, first.stdout);
    let fixed_copy = clickable("chrome.action.onClicked.addListener(() => {})").file(&file, text);
    fixed_copy.command(&format!("replay {file}")).exits(0);
}

#[test]
fn after_an_edit_a_replay_says_whether_the_failure_is_gone_or_the_run_diverged() {
    let project = clickable(FORGETFUL);
    let replay = format!("replay {} --json", saved(&project));
    let outcome = |project: &Project, status| project.command(&replay).exits(status).field("replay", "outcome");

    let project = project.file("ext/worker.js", format!("// Moved down.\n{FORGETFUL}"));
    assert_eq!(outcome(&project, 1), ["reproduced"]);
    let project = project.file("ext/worker.js", "chrome.action.onClicked.addListener(() => {})");
    assert_eq!(outcome(&project, 0), ["gone"]);
    let project = project.file("ext/manifest.json", r#"{"manifest_version": 3, "name": "Test", "version": "1"}"#);
    assert_eq!(outcome(&project, 2), ["diverged"]);
    project.command(&replay).prints(r#"cannot click the action: the manifest has no \"action\""#);
}

#[test]
fn a_damaged_or_newer_file_is_refused_with_the_reason() {
    let project = clickable(FORGETFUL);
    let good = fs::read_to_string(project.path().join(saved(&project))).unwrap();
    let cases = [
        (good[..good.len() / 2].to_owned(), "is damaged"),
        (String::new(), "is damaged"),
        ("[]".into(), "is not a replay file"),
        (good.replace("\"version\": 1", "\"version\": 2"), "use a newer extsim"),
        (good.replace("\"version\": 1", "\"version\": -1"), "no valid version"),
        (good.replace("worker-stops", "fly"), "step 2 cannot be read"),
        (good.replace("\"options\": []", "\"options\": [\"--fly\"]"), "its options are wrong"),
        (good.replace("\"path\": \"ext\"", "\"path\": \"gone\""), "--on PATH"),
    ];
    for (text, reason) in cases {
        fs::write(project.path().join("bad.json"), text).unwrap();
        project.command("replay bad.json").refuses_with(reason);
    }
}

/// Never change these files: they stand for what users have stored.
#[test]
fn files_of_every_version_still_replay() {
    let samples = fs::read_dir(repository().join("crates/extsim-cli/tests/replays")).unwrap();
    let outcomes = samples.map(|sample| Run::of(extsim(&repository(), "replay --json").arg(sample.unwrap().path())));
    let outcomes: Vec<_> = outcomes.flat_map(|run| run.exits(1).field("replay", "outcome")).collect();
    assert!(!outcomes.is_empty() && outcomes.iter().all(|outcome| outcome == "reproduced"), "{outcomes:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_reports_what_was_found() {
    use std::process::{Command, Stdio};
    let project = clickable("throw new Error('broken')");
    let child = extsim(project.path(), "shake ext --runs 1000000000 --jobs 1").stdout(Stdio::piped()).spawn().unwrap();
    let catches_sigint = || {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
        u64::from_str_radix(caught.trim(), 16).unwrap() & 0b10 != 0
    };
    while !catches_sigint() {
        std::thread::yield_now();
    }
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.ends_with("of 1000000000 (interrupted)\n"), "{text}");
    assert_eq!(output.status.code(), Some(if text.contains(" 0 runs") { 130 } else { 1 }));
}

use crate::plugin::plugin;
use crate::project::{Project, Run, extsim, repository};
use serde_json::{Value, json};

const BACKEND: &str = "--backend rates=rates.json";

fn project(body: &str) -> Project {
    plugin(body).file("rates.json", r#"{ "eur": 2 }"#)
}

fn shake(project: &Project, more: &str) -> Run {
    project.command(&format!("shake p.mjs {BACKEND} --runs 30 --json {more}"))
}

/// The one failure that is found, which must replay.
fn failure(project: &Project, more: &str) -> Value {
    let failures: Vec<_> = shake(project, more).exits(1).lines().filter(|line| line["type"] == "failure").collect();
    let [failure] = &failures[..] else { panic!("{failures:#?}") };
    project.command(&format!("replay {}", failure["replay"].as_str().unwrap())).exits(1).prints("reproduced");
    failure.clone()
}

#[test]
fn a_crash_after_a_fault_is_shrunk_replayed_and_gone_once_fixed() {
    let buggy = project("on('quote', async () => (await c.backends.invoke('rates', null).catch(() => {})).eur);");
    let failure = failure(&buggy, "--without grants");
    assert_eq!(failure["story"], json!(["the next backend.rates is denied", "run the command \"quote\""]));
    assert_eq!(failure["line"], 2);

    let replay = format!("replay {}", failure["replay"].as_str().unwrap());
    assert_eq!(buggy.command(&replay).stdout, buggy.command(&replay).stdout);
    let source = std::fs::read_to_string(buggy.path().join("p.mjs")).unwrap();
    let fixed = buggy.file("p.mjs", source.replace(".catch(() => {})", ""));
    fixed.command(&replay).exits(0).prints("gone");
    let renamed = fixed.file("p.mjs", source.replace("'quote'", "'price'"));
    renamed.command(&replay).exits(2).prints("diverged").prints("no such command");
}

#[test]
fn inputs_come_from_the_parameters_and_are_shrunk() {
    let project = project(
        "const parameters = ['text', 'other'].map((name) => ({ name, label: name, type: 'string', required: name === 'text' }));
         c.registerCommand({ id: 'initial', title: 'I', parameters }, ({ text }) => text[0].toUpperCase());",
    );
    assert_eq!(failure(&project, "")["story"], json!([r#"run the command "initial" with {"text":""}"#]));
}

#[test]
fn a_lock_that_a_failed_call_keeps_is_a_hang() {
    let project = project(
        "let free = Promise.resolve();
         on('quote', async () => {
           const turn = free; let release; free = new Promise((it) => (release = it));
           await turn; const rates = await c.backends.invoke('rates', null); release(); return rates;
         });",
    );
    let failure = failure(&project, "");
    assert!(failure["message"].as_str().unwrap().contains("did not finish within 5000 ms"), "{failure}");
    assert_eq!(failure["story"].as_array().unwrap().len(), 3, "{failure}");
}

#[test]
fn a_timer_that_only_success_clears_is_a_leak() {
    let project = project(
        "on('quote', async () => {
           const spinner = setInterval(() => {}, 100), rates = await c.backends.invoke('rates', null);
           clearInterval(spinner); return rates;
         });",
    );
    assert_eq!(failure(&project, "")["kind"], "leak");
    shake(&project, "--without faults,grants").exits(0);
}

#[test]
fn proper_errors_are_no_failure() {
    let project = project(
        "let queue = Promise.resolve();
         async function quote(signal) {
           const spinner = setInterval(() => {}, 100);
           try {
             await new Promise((wake) => setTimeout(wake, 20));
             return await c.backends.invoke('rates', null, { signal });
           } finally { clearInterval(spinner); }
         }
         on('quote', (_, { signal }) => (queue = queue.catch(() => {}).then(() => quote(signal))));",
    );
    shake(&project, "").exits(0);
    for name in ["notes", "release", "todo"] {
        let example = repository().join(format!("examples/plugins/{name}.mjs"));
        Run::of(extsim(project.path(), "shake --runs 20 --with bad-answers").arg(example)).exits(0);
    }
}

#[test]
fn says_what_is_missing_or_wrong() {
    let project = project("on('quote', () => c.backends.invoke('rates', null));");
    assert!(project.command("shake p.mjs --runs 1").exits(0).stderr.contains("--backend rates=FILE.json"));
    shake(&project, "--command absent").refuses_with("--command absent: the plugin has no such command");
    shake(&project, "--open http://a.test/").refuses_with("--open is for an extension");
}

#[test]
fn two_activations_in_a_hurry_are_not_the_plugins_fault() {
    let project = project("");
    shake(&project, "--without faults,aborts,edits,waits").exits(0);
    let leaky = repository().join("examples/plugins/leaky.mjs");
    let run = Run::of(extsim(project.path(), "shake --runs 20 --json").arg(leaky)).exits(1);
    assert_eq!(run.field("failure", "kind"), ["leak"]);
}

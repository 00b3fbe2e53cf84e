use crate::project::{Project, Run, extsim, repository};
use serde_json::json;
use std::fs;

const WRITE: &str = "--grant workspace.read --grant workspace.write";
const DIAGNOSE: &str = "--grant document.read --grant diagnostics.publish";

fn example(args: &str) -> Run {
    Run::of(extsim(&repository().join("examples/plugins"), &format!("run {args}")).env("PATH", ""))
}

/// `p.mjs`, whose `activate` is `body`, on line 2. There `c` is the context, and `on(id, handler)` adds a command.
pub fn plugin(body: &str) -> Project {
    let manifest = "manifest({ id: 'p', name: 'P', capabilities: ['commands'], permissions: ['backend.invoke'] })";
    let source = format!(
        "import {{ manifest }} from './manifest.mjs'; export default {{ manifest: {manifest}, activate(c) {{ \
         const on = (id, run) => c.registerCommand({{ id, title: id }}, run);\n{body}\n}} }};"
    );
    let helper = fs::read(repository().join("examples/plugins/manifest.mjs")).unwrap();
    Project::with_worker("").file("manifest.mjs", helper).file("p.mjs", source)
}

#[test]
fn prints_a_documents_diagnostics() {
    let run = example(&format!("todo.mjs {DIAGNOSE} --document workspace/notes.md")).exits(0);
    run.prints("Todo 1.0.0").prints("warning: Finish this before you publish [todo]").prints("notes.md:2:1");
}

#[test]
fn saves_to_a_copy_of_the_workspace() {
    let notes = repository().join("examples/plugins/workspace/notes.md");
    let before = fs::read(&notes).unwrap();
    let append = r#"--command append={"path":"notes.md","line":"x"}"#;
    let run = example(&format!("notes.mjs {WRITE} --workspace workspace {append} {append} --json")).exits(0);
    assert_eq!(run.field("result", "value"), [json!({ "lines": 3 }), json!({ "lines": 4 })]);
    assert_eq!(fs::read(notes).unwrap(), before);
}

#[test]
fn runs_a_job_with_settings_a_secret_and_an_artifact() {
    let grants = "--grant settings.read --grant secrets.resolve --grant workspace.read";
    let publish = r#"--command publish={"path":"notes.md","key":"hunter2"}"#;
    let run = example(&format!("release.mjs {grants} --workspace workspace {publish} --verbose")).exits(0);
    assert!(!run.stdout.contains("hunter2"));
    let run = run.prints("1/2 Publishing to beta").prints("package: notes.md").prints("secrets.withSecret(");
    run.prints(r#"publish -> {"channel":"beta","signature":"#);
}

#[test]
fn a_missing_grant_or_port_says_which_option_to_add() {
    example("todo.mjs").exits(1).prints("Add --grant document.read --grant diagnostics.publish").prints("todo.mjs:");
    let append = r#"notes.mjs --command append={"path":"notes.md","line":"x"}"#;
    let run = example(&format!("{append} --grant workspace.read --workspace workspace"));
    run.exits(1).prints("Add --grant workspace.write\n");
    example(&format!("{append} {WRITE}")).exits(1).prints("Add --workspace DIR");
}

#[test]
fn files_with_a_byte_order_mark_and_crlf_give_the_same_result() {
    let todo = fs::read_to_string(repository().join("examples/plugins/todo.mjs")).unwrap();
    let outputs = [("", "\n"), ("\u{feff}", "\r\n")].map(|(mark, newline)| {
        let saved = |text: &str| format!("{mark}{}", text.replace('\r', "").replace('\n', newline));
        let project = plugin("on('x', () => c.backends.invoke('rates', null))")
            .file("rates.json", saved("{\n\"eur\": 2}\n"))
            .file("todo.mjs", saved(&todo))
            .file("a.md", saved("TODO\n TODO\n"));
        let rates = project.run("p.mjs --grant backend.invoke --backend rates=rates.json --command x").exits(0);
        let todos = project.run(&format!("todo.mjs {DIAGNOSE} --document a.md")).exits(0);
        rates.prints(r#"x -> {"eur":2}"#).stdout + &todos.prints("a.md:1:1").prints("a.md:2:2").stdout
    });
    assert_eq!(outputs[0], outputs[1]);
}

#[test]
fn an_exception_shows_its_source_and_the_run_goes_on() {
    let run = plugin("on('bad', () => { throw new RangeError('no') }); on('good', () => 1)");
    let run = run.run("p.mjs --command bad --command good").exits(1);
    run.prints("provider_failed: RangeError: no").prints("at p.mjs:2:").prints("2 | on('bad'").prints("good -> 1");
}

#[test]
fn a_failed_call_shows_the_line_that_made_it() {
    let append = r#"--command append={"path":"gone.md","line":"x"}"#;
    let run = example(&format!("notes.mjs {WRITE} --workspace workspace {append}")).exits(1);
    run.prints("capability_unavailable").prints("await workspace.readFile(");
}

#[test]
fn a_leaked_timer_fails_the_run() {
    let run = plugin("setInterval(() => console.log('tick'), 500)").run("p.mjs --for 1200ms --json").exits(1);
    assert_eq!(run.field("console", "time"), [500, 1000]);
    assert_eq!((run.field("error", "kind"), run.field("error", "line")), (vec![json!("leak")], vec![json!(2)]));
}

#[test]
fn limits_and_deadlines_end_as_budget_exceeded() {
    for body in [
        "on('x', () => { for (;;); })",
        "on('x', async () => { for (;;) await new Promise((go) => setTimeout(go)) })",
        "on('x', () => new Promise(() => {}))",
    ] {
        plugin(body).run("p.mjs --command x").exits(1).prints("command \"x\" failed with budget_exceeded");
    }
    plugin("setTimeout(() => new Uint8Array(1 << 30))").run("p.mjs --for 1s").exits(1).prints("Memory limit");
}

#[test]
fn only_a_job_may_take_more_than_five_seconds() {
    let project = plugin(
        "const nap = () => new Promise((go) => setTimeout(go, 60000, 1)); on('job', (_, { job }) => nap()); on('x', nap)",
    );
    assert_eq!(project.run("p.mjs --command job --json").exits(0).field("result", "time"), [60000]);
    project.run("p.mjs --command x").exits(1).prints("within 5000 ms");
}

#[test]
fn the_seed_decides_the_output() {
    let project = plugin("on('x', () => [Math.random(), crypto.randomUUID(), Date.now()])");
    let [one, again, other] = [1, 1, 2].map(|seed| project.run(&format!("p.mjs --command x --json --seed {seed}")));
    assert_eq!(one.stdout, again.stdout);
    assert_ne!(one.exits(0).stdout, other.stdout);
}

#[test]
fn a_module_that_cannot_run_fails() {
    let project = plugin("").file("fs.mjs", "import 'node:fs'").file("broken.mjs", "\nlet let");
    project.run("fs.mjs").exits(1).prints("node:fs is a Node built-in");
    project.run("broken.mjs").exits(1).prints("SyntaxError").prints("at broken.mjs:2:");
}

#[test]
fn bad_input_is_refused() {
    let project = plugin("on('x', () => 1)").file("a.ts", "").file("empty.mjs", "").file("bad.json", "{");
    let project = project.file("big/a", vec![0; 262_145]);
    for (args, message) in [
        ("gone.mjs", "cannot load the plugin gone.mjs"),
        ("a.ts", "TypeScript"),
        ("empty.mjs", "exports no plugin"),
        ("p.mjs --grant root", "workspace.read"),
        ("p.mjs --command x={", "not JSON"),
        ("p.mjs --backend a=bad.json", "bad.json is not JSON"),
        ("p.mjs --workspace gone", "cannot read gone"),
        ("p.mjs --workspace big", "larger than 262144 bytes"),
        ("p.mjs --document gone.md", "cannot read gone.md"),
        ("p.mjs --open http://a.test/", "--open is for an extension"),
        ("ext --command x", "--command is for a plugin"),
    ] {
        project.run(args).refuses_with(message);
    }
    project.run(&format!("p.mjs {}", "--command x ".repeat(33))).refuses_with("at most 32");
    assert!(project.run("p.mjs --command y").exits(2).stderr.contains("no such command (it has x)"));
}

use crate::project::{Project, Run, extsim};

/// The text that the caret of the first excerpt points at.
fn at_the_caret(run: &Run) -> String {
    let lines: Vec<_> = run.stdout.lines().collect();
    let row = lines.iter().position(|line| line.ends_with(" ^")).expect("an excerpt");
    lines[row - 1].chars().skip(lines[row].chars().count() - 1).collect()
}

#[test]
fn an_error_shows_its_file_line_and_source() {
    let run = Project::with_worker("// first\r\nsetTimeout(() => {\r\n\tmissing();\r\n});").run("ext").exits(1);
    assert_eq!(at_the_caret(&run), "missing();");
    run.prints("Uncaught ReferenceError: missing is not defined").prints("worker.js:3:2").prints("2 | setTimeout(");
}

#[test]
fn a_minified_line_is_cut_around_the_caret() {
    let filler = "'é';".repeat(5000);
    let run = Project::with_worker(&format!("{filler}setTimeout(()=>{{missing()}});{filler}")).run("ext");
    assert!(at_the_caret(&run).starts_with("missing()"), "{}", run.stdout);
    assert!(run.stdout.len() < 1000);
}

#[test]
fn the_summary_folds_what_repeats() {
    let source = "setInterval(() => missing(), 1000); setInterval(() => chrome.debugger.getTargets(), 2000);";
    let run = Project::with_worker(source).run("ext --for 4500ms").exits(1);
    assert_eq!(run.stdout.matches(" ^\n").count(), 1);
    run.prints("4× ReferenceError: missing is not defined")
        .prints("Not simulated\n  chrome.debugger.getTargets")
        .prints("Failed: 4 errors, 1 unsupported feature in 4s500ms of virtual time");
}

#[test]
fn lines_of_one_message_stay_in_their_column() {
    let run = Project::with_worker("console.log('first\\nsecond')").run("ext");
    let column = |word| run.stdout.lines().find_map(|line| line.find(word)).unwrap();
    assert_eq!(column("first"), column("second"));
}

#[test]
fn an_extensions_text_cannot_command_the_terminal() {
    let hostile = "\u{1b}[2J\u{9b}31m\u{7}\u{202e}";
    let project = Project::with_worker(&format!("console.log('{hostile}\\r!'); throw new Error('{hostile}');"));
    let manifest = serde_json::json!({
        "manifest_version": 3, "name": hostile, "version": "1", "background": { "service_worker": "worker.js" },
    });
    let project = project.file("ext/manifest.json", manifest.to_string());
    let project = project.file("bad.json", serde_json::json!({ hostile: 1 }).to_string());
    for args in ["run ext", "run ext --json", "run ext --config bad.json"] {
        let Run { stdout, stderr, .. } = Run::of(extsim(project.path(), args).env("CLICOLOR_FORCE", "1"));
        let output = stdout + &stderr;
        assert!(output.contains("[2J"), "{output}");
        assert!(!output.contains("\u{1b}[2J") && !output.contains(['\u{9b}', '\u{7}', '\r', '\u{202e}']), "{output:?}");
    }
    assert_eq!(project.run("ext --json").console(), [format!("{hostile}\r!")]);
}

#[test]
fn colour_is_only_for_a_terminal_that_wants_it() {
    let project = Project::with_worker("");
    let is_coloured = |variables: &[&str]| {
        let mut command = extsim(project.path(), "run ext");
        Run::of(command.envs(variables.iter().map(|name| (name, "1")))).stdout.contains('\u{1b}')
    };
    assert!(!is_coloured(&[]));
    assert!(is_coloured(&["CLICOLOR_FORCE"]));
    assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]));
}

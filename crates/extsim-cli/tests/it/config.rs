use crate::project::{Project, Run, extsim};

#[test]
fn the_nearest_file_is_used_and_named() {
    let project = Project::with_worker("").file("here/extsim.json", r#"{"for": "1s"}"#);
    let run = |project: &Project, args: &str| Run::of(&mut extsim(&project.path().join("here"), args));
    run(&project, "run ../ext").prints("using extsim.json").prints("in 1s");
    let project = project.file("extsim.json", r#"{"for": "2s"}"#);
    run(&project, "run ../ext/").prints("in 2s");
    let project = project.file("ext/extsim.json", r#"{"for": "3s"}"#);
    run(&project, "run ../ext/manifest.json").prints("in 3s");
    run(&project, "run ../ext --config extsim.json").prints("in 1s");
    assert!(project.run("ext --json").stderr.contains("extsim.json"));
}

#[test]
fn flags_win() {
    let config = r#"{"for": "2s", "seed": 5, "shuffle": true, "open": ["http://a.test/file"], "json": true}"#;
    let project = Project::with_worker("").file("extsim.json", config);
    assert_eq!(project.run("ext --open http://a.test/flag").field("navigation", "url"), ["http://a.test/flag"]);
    project.run("ext --json=false").prints("seed 5, shuffled").prints("http://a.test/file");
    project.run("ext --json=false --shuffle=false --seed 6 --for 4s").prints("(seed 6, using").prints("in 4s");
}

#[test]
fn paths_start_at_the_file() {
    let project = Project::with_worker("")
        .file("ext/content.js", "console.log(document.title)")
        .file("tests/site/index.html", "<title>Fixture</title>")
        .file("tests/run.json", r#"{"sites": {"http://a.test": "site"}, "open": ["http://a.test/"]}"#);
    assert_eq!(project.run("ext --json --config tests/run.json").console(), ["Fixture"]);
}

#[test]
fn a_file_as_editors_save_it_gives_the_same_run() {
    let saved = "\u{feff}// a comment\r\n{\r\n  /* another */ \"for\": \"2s\",\r\n}\r\n";
    let utf16: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [saved.as_bytes(), &utf16] {
        Project::with_worker("").file("extsim.json", bytes).run("ext").exits(0).prints("in 2s");
    }
}

#[test]
fn faults_are_refused_with_their_place() {
    for (config, message) in [
        ("/* one\ntwo */ {\n  \"sead\": 1}", "extsim.json:3:8: unknown key `sead`, expected one of"),
        ("{\"seed\": 1\n\"for\": \"1s\"}", "extsim.json:2:1: expected `,` or `}`"),
        ("", "extsim.json:1:"),
        ("[]", "an object"),
        (r#"{"for": 30}"#, "needs a unit"),
        (r#"{"seed": 1, "seed": 2}"#, "duplicate"),
        (r#"{"open": ["a.test"]}"#, "needs a scheme"),
        (r#"{"storage": {"locale": {}}}"#, "`locale`"),
        (r#"{"accept": [""]}"#, "every error"),
        (r#"{"responses": [{"url": "*", "body": ""}]}"#, "unknown key `body`"),
        (r#"{"responses": [{"url": "api.test"}]}"#, "starts with http://"),
        (r#"{"responses": [{"url": "*", "text": "", "json": null}]}"#, "only one of"),
        (r#"{"responses": [{"url": "*", "status": 99}]}"#, "200 to 599"),
        (r#"{"responses": [{"url": "*", "error": "timeout"}]}"#, "net::ERR_TIMED_OUT"),
        (r#"{"responses": [{"url": "*", "error": "ERR_FAILED", "status": 200}]}"#, "takes no status"),
        (r#"{"responses": [{"url": "*", "file": "none.txt"}]}"#, "responses[0]: cannot read none.txt"),
    ] {
        Project::with_worker("").file("extsim.json", config).run("ext").refuses_with(message);
    }
    Project::with_worker("").file("extsim.json", b"{\"accept\": [\"\xe9\"]}").run("ext").refuses_with("UTF-8");
}

#[test]
fn canned_responses_answer_fetch() {
    let worker = r#"(async () => {
        for (const path of ["json", "json?post", "text", "file", "down", "other"]) {
            const method = path.endsWith("post") ? "POST" : "GET";
            const describe = async (it) => `${it.status} ${it.headers.get("content-type")} ${await it.text()}`;
            console.log(await fetch(`https://api.test/${path}`, { method }).then(describe, String));
        }
    })()"#;
    let config = r#"{"responses": [
        {"url": "https://api.test/json", "method": "POST", "status": 201},
        {"url": "https://api.test/json", "json": {"a": 1}},
        {"url": "https://api.test/t*", "text": "no", "status": 503, "headers": {"Content-Type": "x/y"}, "delay": "2s"},
        {"url": "https://api.test/file", "file": "body.css"},
        {"url": "https://api.test/down", "error": "net::ERR_TIMED_OUT", "delay": "5s"}
    ]}"#;
    let project = Project::with_worker(worker).file("tests/c.json", config).file("tests/body.css", "p {}");
    let run = project.run("ext --json --config tests/c.json").exits(0);
    let (empty, failed) = ("201 text/plain; charset=utf-8 ", "TypeError: Failed to fetch");
    assert_eq!(
        run.console(),
        [r#"200 application/json {"a":1}"#, empty, "503 x/y no", "200 text/css p {}", failed, failed]
    );
    assert_eq!(run.field("console", "time"), [0, 0, 2000, 2000, 7000, 7000]);
}

#[test]
fn storage_starts_with_the_given_items() {
    let worker = "for (const area of ['local', 'sync']) chrome.storage[area].get().then((it) => console.log(it.token))";
    let config = r#"{"storage": {"local": {"token": "a"}, "sync": {"token": "b"}}}"#;
    assert_eq!(Project::with_worker(worker).file("extsim.json", config).run("ext --json").console(), ["a", "b"]);
}

#[test]
fn an_accepted_error_is_shown_but_not_counted() {
    let config = r#"{"accept": ["Failed to fetch", "long gone"]}"#;
    let project = Project::with_worker("fetch('https://api.test/')").file("extsim.json", config);
    project.run("ext").exits(0).prints("0 errors, 1 accepted error").prints("No error matched \"long gone\"");
    let run = project.run("ext --json").exits(0);
    assert_eq!(run.field("accepted", "message"), ["TypeError: Failed to fetch"]);
    assert!(run.field("error", "message").is_empty());
    project.file("ext/worker.js", "fetch('https://api.test/'); console.assert(false)").run("ext").exits(1);
}

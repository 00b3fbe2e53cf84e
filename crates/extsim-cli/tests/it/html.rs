use crate::project::Project;
use std::fs;

fn page(project: &Project) -> String {
    fs::read_to_string(project.path().join("out/run.html")).unwrap()
}

#[test]
fn draws_messages_writes_lives_and_the_failure() {
    let worker = "chrome.runtime.onMessage.addListener((n, sender, respond) => {\n\
                  chrome.storage.local.set({ n }); respond(n); console.assert(n < 2, 'too many'); });";
    let content = "chrome.runtime.sendMessage(1); setTimeout(() => chrome.runtime.sendMessage(2), 50_000);";
    let project = Project::with_worker(worker).file("ext/content.js", content);
    let run = project.run("ext --open http://a.test/ --html out/run.html").exits(1);
    assert_eq!(run.stdout, project.run("ext --open http://a.test/").stdout);

    let page = page(&project);
    let counts =
        ["class=\"arrow message\"", "class=\"arrow storage\"", "<rect class=\"life\"", "<circle class=\"error\""];
    assert_eq!(counts.map(|part| page.matches(part).count()), [4, 2, 2, 1]);
    for part in
        ["<span>tab 2 (isolated)</span>", "local.n: 1 -&gt; 2", "20s later", "worker.js:2:", "n &lt; 2", "<b>^</b>"]
    {
        assert!(page.contains(part), "{part} in\n{page}");
    }
    assert_eq!(fs::read_dir(project.path().join("out")).unwrap().count(), 1);
}

#[test]
fn the_extensions_text_stays_text() {
    const MARKUP: &str = "\"'></title></pre><marquee>&amp;";
    let manifest = serde_json::json!({
        "manifest_version": 3, "name": MARKUP, "version": "1", "permissions": ["storage"],
        "background": { "service_worker": "worker.js" },
    });
    let worker = format!(
        "const m = `{MARKUP}`; console.assert(0, m);\nconsole.log(m + '\\u202e'); chrome.storage.local.set({{ [m]: m }});"
    );
    let project = Project::with_worker(&worker).file("ext/manifest.json", manifest.to_string());
    project.run("ext --html out/run.html").exits(1);
    let page = page(&project);
    assert!(page.matches("&quot;&apos;&gt;&lt;/title&gt;&lt;/pre&gt;&lt;marquee&gt;&amp;amp;").count() >= 8, "{page}");
    assert!(!page.contains("<marquee") && !page.contains('\u{202e}'));
}

#[test]
fn a_long_run_shows_what_led_to_its_failure() {
    let log = "for (let i = 0; i < 6000; i++) console.log";
    let project = Project::with_worker(&format!("{log}('a' + i); console.assert(0, 'middle'); {log}('b' + i);"));
    project.run("ext --html out/run.html").exits(1);
    let page = page(&project);
    assert_eq!(
        [">a0<", ">a5999<", "middle", ">b0<", ">b5999<"].map(|it| page.contains(it)),
        [false, true, true, true, false]
    );
    assert_eq!(page.matches("entries are left out").count(), 2);
}

#[test]
fn a_page_that_cannot_be_written_is_an_error() {
    let run = Project::with_worker("").run("ext --html ext").exits(2);
    assert!(run.stderr.contains("cannot write ext"), "{}", run.stderr);
}

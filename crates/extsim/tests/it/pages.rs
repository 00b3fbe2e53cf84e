use crate::support::{Run, extension, run};
use extsim::{CannedResponse, Event, Headers, Options};
use serde_json::{Value, json};

fn visit(html: &str, content_scripts: Value, files: &[(&str, &str)]) -> Run {
    let mut options = Options::default();
    let mut headers = Headers::default();
    headers.append("content-type", "text/html");
    options.network.add_response(CannedResponse::new("http://a.test/", 200, headers, html.as_bytes().to_vec()));
    let files = [files, &[("worker.js", "")]].concat();
    run(extension(json!({ "content_scripts": content_scripts }), &files), options, &["http://a.test/"], 1)
}

#[test]
fn content_scripts_run_at_their_moments_among_the_pages_own() {
    let at = |moment: &str| json!({ "matches": ["http://a.test/*"], "js": [format!("{moment}.js")], "run_at": moment });
    let html = "<script>
        console.log('page');
        addEventListener('DOMContentLoaded', () => console.log('DOMContentLoaded'));
        </script>";
    let files = [
        ("document_idle.js", "console.log('idle')"),
        ("document_end.js", "console.log('end', document.readyState)"),
        ("document_start.js", "console.log('start', document.readyState)"),
    ];
    let run = visit(html, json!([at("document_idle"), at("document_end"), at("document_start")]), &files);
    assert_eq!(run.logged(), ["start loading", "page", "DOMContentLoaded", "end interactive", "idle"]);
}

#[test]
fn a_pages_own_error_is_not_the_extensions_failure() {
    let script = json!([{ "matches": ["http://a.test/*"], "js": ["main.js"], "world": "MAIN" }]);
    let run = visit("<script>throw new Error('theirs')</script>", script, &[("main.js", "throw new Error('ours')")]);
    assert_eq!(run.errors(), ["Error: ours"]);
    assert_eq!(run.times_of(|it| matches!(it, Event::PageError(failure) if failure.message == "Error: theirs")), [0]);
}

#[test]
fn a_site_that_is_not_served_is_a_blank_page_that_gets_content_scripts() {
    let more = json!({ "content_scripts": [{ "matches": ["https://*.example.com/*"], "js": ["content.js"] }] });
    let extension = extension(more, &[("worker.js", ""), ("content.js", "console.log(location.href)")]);
    let run = run(extension, Options::default(), &["https://www.example.com/a?b#c"], 1);
    assert_eq!(run.logged(), ["https://www.example.com/a?b#c"]);
}

#[test]
fn a_policy_in_a_header_stops_the_pages_scripts_but_no_content_script() {
    let html = "<script>console.log('inline')</script><script nonce=n>console.log('nonce'); eval('1')</script>";
    let mut headers = Headers::default();
    headers.append("content-type", "text/html");
    headers.append("content-security-policy", "img-src *; script-src 'nonce-n'");
    let mut options = Options::default();
    options.network.add_response(CannedResponse::new("http://a.test/", 200, headers, html.as_bytes().to_vec()));
    let more = json!({ "content_scripts": [{ "matches": ["<all_urls>"], "js": ["main.js"], "world": "MAIN" }] });
    let files = [("worker.js", ""), ("main.js", "console.log('ours')")];
    let run = run(extension(more, &files), options, &["http://a.test/"], 1);
    assert_eq!((run.logged(), run.errors()), (vec!["nonce", "ours"], vec![]));
    assert_eq!(run.times_of(|event| matches!(event, Event::PageError(_))).len(), 2);
}

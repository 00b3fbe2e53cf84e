//! What `chrome.scripting` does that a recording cannot show: the timeline, long waits and what is not simulated.

use crate::support::{Run, extension, run};
use extsim::{Event, Options};
use serde_json::json;

/// Runs `body` in the worker with a new tab's `tabId`, and logs what it gives or the message of what it throws.
fn with_tab(html: &str, body: &str, seconds: u64) -> Run {
    let worker = format!(
        r#"const loaded = () => new Promise((resolve) => chrome.tabs.onUpdated.addListener((_, {{ status }}) => {{
            if (status === "complete") resolve();
        }}));
        chrome.runtime.onInstalled.addListener(async () => {{
            const {{ id: tabId }} = await chrome.tabs.create({{ url: "http://a.test/" }});
            const inject = async (injection, target) =>
                (await chrome.scripting.executeScript({{ target: {{ tabId, ...target }}, ...injection }}))[0].result;
            console.log(await (async () => {{ {body} }})().then(JSON.stringify, (error) => error.message));
        }});"#
    );
    let manifest = json!({
        "host_permissions": ["http://a.test/*"],
        "content_scripts": [{ "matches": ["http://a.test/*"], "js": ["declared.js"] }],
    });
    let files =
        [("worker.js", &*worker), ("declared.js", "var declared = 1;"), ("dom.js", "document.startViewTransition();")];
    let site = tempfile::tempdir().unwrap();
    std::fs::write(site.path().join("index.html"), html).unwrap();
    let mut options = Options::default();
    options.network.add_site(&"http://a.test".parse().unwrap(), site.path()).unwrap();
    run(extension(manifest, &files), options, &[], seconds)
}

#[test]
fn a_throw_is_a_failure_and_a_rejection_is_a_warning() {
    let body = "return [await inject({ func: () => { throw Error('thrown'); } }),
        await inject({ func: async () => { throw Error('rejected'); } })];";
    let run = with_tab("", body, 1);
    assert_eq!(run.logged(), ["[null,null]"]);
    assert!(matches!(run.errors()[..], [error] if error.contains("thrown")));
    assert_eq!(run.times_of(|it| matches!(it, Event::Warning { message } if message.contains("rejected"))), [0]);
}

#[test]
fn a_script_that_stops_at_something_unsupported_has_no_result() {
    for injection in [
        "func: () => document.startViewTransition()",
        "func: async () => document.startViewTransition()",
        "files: ['dom.js', 'declared.js']",
    ] {
        let run = with_tab("", &format!("return inject({{ {injection} }});"), 1);
        assert!(matches!(run.logged()[..], [text] if text.starts_with("extsim does not simulate")), "{injection}");
        assert_eq!(run.errors(), [""; 0]);
    }
}

#[test]
fn an_injection_that_waited_runs_before_the_declared_scripts() {
    assert_eq!(with_tab("", "return inject({ func: () => typeof declared });", 1).logged(), ["\"undefined\""]);
}

#[test]
fn only_an_immediate_injection_sees_a_page_that_is_loading() {
    let body = "const func = () => document.readyState === 'complete';
        return Promise.all([inject({ func }), inject({ func, injectImmediately: true })]);";
    assert_eq!(with_tab("", body, 1).logged(), ["[true,false]"]);
}

#[test]
fn a_tab_whose_page_went_past_a_limit_still_answers() {
    let body = "await inject({ func: () => { for (;;); } }).catch((error) => console.log(error.message));
        return inject({ func: () => 1 });";
    assert_eq!(with_tab("", body, 1).logged(), ["Frame with ID 0 was removed."; 2]);
}

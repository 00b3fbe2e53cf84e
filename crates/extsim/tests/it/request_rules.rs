//! Rules and request events where no recording reaches: restarts, updates, slow servers and servers that redirect.

use crate::support::{Run, extension, run};
use extsim::{CannedResponse, Entry, Event, Extension, Headers, Options, Simulation, UserAction};
use serde_json::json;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

const BLOCK_ADS: &str = r#"[{ "id": 1, "action": { "type": "block" }, "condition": { "urlFilter": "/ad" } }]"#;

const LOG_EVENTS: &str = "
    for (const name of ['onBeforeRequest', 'onBeforeRedirect', 'onCompleted', 'onErrorOccurred']) {
        chrome.webRequest[name].addListener(
            (it) => console.log([name, it.requestId, it.url, it.statusCode ?? it.error ?? ''].join(' ').trim()),
            { urls: ['<all_urls>'] },
        );
    }";

fn blocker(worker: &str, rules: &str) -> Arc<Extension> {
    let manifest = json!({
        "permissions": ["declarativeNetRequest", "webRequest"],
        "host_permissions": ["<all_urls>"],
        "declarative_net_request": { "rule_resources": [
            { "id": "on", "enabled": true, "path": "rules.json" }, { "id": "off", "enabled": false, "path": "spare.json" },
        ] },
    });
    extension(manifest, &[("worker.js", worker), ("rules.json", rules), ("spare.json", "[]")])
}

/// `/slow` takes two seconds, and `/moved` redirects to `/ad`.
fn servers() -> Options {
    let mut options = Options::default();
    let slow = CannedResponse::new("http://a.test/slow", 200, Headers::default(), []);
    options.network.add_response(slow.with_delay(Duration::from_secs(2)));
    let location = Headers::from_iter([("location", "/ad")]);
    options.network.add_response(CannedResponse::new("http://a.test/moved", 302, location, []));
    options
}

fn hear(code: &str) -> Run {
    run(blocker(&format!("{LOG_EVENTS} setTimeout(async () => {{ {code} }}, 1000);"), BLOCK_ADS), servers(), &[], 10)
}

#[test]
fn the_end_of_a_request_is_told_when_its_response_arrives() {
    assert_eq!(
        hear("fetch('http://a.test/slow')").timed(),
        [(1000, "onBeforeRequest 1 http://a.test/slow"), (3000, "onCompleted 1 http://a.test/slow 200")],
    );
}

#[test]
fn rules_apply_again_after_a_server_redirects() {
    assert_eq!(
        hear("fetch('http://a.test/moved').catch(() => {})").logged(),
        [
            "onBeforeRequest 1 http://a.test/moved",
            "onBeforeRedirect 1 http://a.test/moved 302",
            "onBeforeRequest 1 http://a.test/ad",
            "onErrorOccurred 1 http://a.test/ad net::ERR_BLOCKED_BY_CLIENT",
        ],
    );
}

#[test]
fn a_navigation_that_another_replaces_is_aborted() {
    let code = "const { id } = await chrome.tabs.create({ url: 'http://a.test/slow' });
        setTimeout(() => chrome.tabs.update(id, { url: 'about:blank' }), 500);";
    assert_eq!(
        hear(code).timed(),
        [
            (1000, "onBeforeRequest 1 http://a.test/slow"),
            (1500, "onErrorOccurred 1 http://a.test/slow net::ERR_ABORTED")
        ],
    );
}

#[test]
fn a_faulty_static_rule_is_a_warning_once_its_file_is_needed() {
    let rules = BLOCK_ADS.replace("\"id\": 1", "\"id\": 0");
    let worker = "setTimeout(() => [1, 2].forEach(() => fetch('http://a.test/slow')), 1000)";
    let is_it = |event: &Event| matches!(event, Event::Warning { message } if message.starts_with("rules.json: Rule with id 0 has an invalid"));
    assert_eq!(run(blocker(worker, &rules), servers(), &[], 10).times_of(is_it), [1000]);
}

#[test]
fn what_outlasts_a_restart_and_an_update() {
    let worker = "
        const dnr = chrome.declarativeNetRequest;
        const addRules = [{ id: 1, action: { type: 'block' }, condition: {} }];
        const report = async () => console.log(JSON.stringify([
            (await dnr.getDynamicRules()).length, (await dnr.getSessionRules()).length,
            await dnr.getEnabledRulesets(), await dnr.getDisabledRuleIds({ rulesetId: 'on' }),
        ]));
        chrome.runtime.onStartup.addListener(report);
        chrome.runtime.onInstalled.addListener(async ({ reason }) => {
            if (reason === 'install') {
                await dnr.updateDynamicRules({ addRules });
                await dnr.updateSessionRules({ addRules });
                await dnr.updateEnabledRulesets({ enableRulesetIds: ['off'] });
                await dnr.updateStaticRules({ rulesetId: 'on', disableRuleIds: [1] });
            }
            report();
        });";
    let entries = Rc::new(RefCell::new(Vec::<Entry>::new()));
    let sink = entries.clone();
    let mut simulation = Simulation::new(blocker(worker, BLOCK_ADS), servers(), move |it| sink.borrow_mut().push(it));
    for action in [UserAction::Install, UserAction::Restart, UserAction::Update] {
        simulation.act(action).unwrap();
        simulation.run_for(Duration::from_secs(1));
    }
    assert_eq!(
        Run { entries: entries.take(), departures: Vec::new() }.logged(),
        [r#"[1,1,["off","on"],[1]]"#, r#"[1,0,["off","on"],[1]]"#, r#"[1,0,["on"],[]]"#],
    );
}

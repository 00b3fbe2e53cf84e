//! What no recording shows: the `Cookie` header that a server gets, and what outlives a worker.

use crate::support::{extension, run};
use extsim::{Event, Headers, InitialCookie, Options, Simulation, UserAction};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

const ALLOW_THIRD_PARTIES: &str = "chrome.privacy.websites.thirdPartyCookiesAllowed.set({ value: true })";

/// The `Cookie` header of each request to `https://app.test/`, when `https://other.test/` is open and shows `page`.
fn headers_sent(worker: &str, page: &'static str) -> Vec<String> {
    let mut options = Options::default();
    for line in
        ["strict=1; SameSite=Strict", "lax=1; SameSite=Lax", "plain=1; Max-Age=200", "none=1; SameSite=None; Secure"]
    {
        options.cookies.push(InitialCookie::new(&"https://app.test/".parse().unwrap(), line).unwrap());
    }
    let extension = extension(
        json!({ "permissions": ["privacy"], "host_permissions": ["https://app.test/*"] }),
        &[("worker.js", worker)],
    );
    let mut simulation = Simulation::new(extension, options, drop);
    let sent = Rc::new(RefCell::new(Vec::new()));
    let sink = sent.clone();
    let answer = move |route: extsim::Route| {
        let is_app = route.request().url.host_str() == Some("app.test");
        if is_app {
            sink.borrow_mut().push(route.request().headers.get("cookie").unwrap_or_default().replace("=1", ""));
        }
        let headers = Headers::from_iter([("content-type", "text/html")]);
        route.fulfill(200, headers, if is_app { "" } else { page }.as_bytes());
    };
    simulation.route("**", answer).unwrap();
    simulation.install();
    simulation.open_tab("https://other.test/".parse().unwrap());
    simulation.run_for(Duration::from_secs(400));
    sent.take()
}

#[test]
fn the_worker_sends_every_cookie_to_a_permitted_host_unless_it_omits_credentials() {
    let worker = "fetch('https://app.test/').then(() => fetch('https://app.test/', { credentials: 'omit' }))";
    assert_eq!(headers_sent(worker, ""), ["strict; lax; plain; none", ""]);
}

#[test]
fn same_site_decides_what_another_site_can_have_sent() {
    let pages = [
        ("<script>fetch('https://app.test/', { mode: 'no-cors' })</script>", ""),
        ("<script>fetch('https://app.test/', { mode: 'no-cors', credentials: 'include' })</script>", "none"),
        ("<iframe src=https://app.test/></iframe>", "none"),
        ("<script>location = 'https://app.test/'</script>", "lax; plain; none"),
        (
            "<form method=post action=https://app.test/></form><script>document.forms[0].submit()</script>",
            "plain; none",
        ),
        (
            "<form method=post action=https://app.test/></form><script>setTimeout(() => document.forms[0].submit(), 121e3)</script>",
            "none",
        ),
    ];
    for (page, expected) in pages {
        assert_eq!(headers_sent(ALLOW_THIRD_PARTIES, page), [expected], "{page}");
    }
}

#[test]
fn a_third_party_gets_no_cookies_by_default() {
    assert_eq!(headers_sent("", "<iframe src=https://app.test/></iframe>"), [""]);
}

#[test]
fn only_a_restart_ends_session_cookies() {
    let worker = "
        chrome.runtime.onInstalled.addListener(async ({ reason }) => {
            if (reason !== 'install') return;
            await chrome.contentSettings.cookies.set({ primaryPattern: 'http://b.test/*', setting: 'session_only' });
            for (const [name, host, expirationDate] of [['session', 'a'], ['lasting', 'a', 2e9], ['limited', 'b', 2e9]]) {
                await chrome.cookies.set({ url: `http://${host}.test/`, name, expirationDate });
            }
        });
        chrome.runtime.onStartup.addListener(() => {});
        chrome.cookies.getAll({}).then((all) => console.log(all.map((cookie) => cookie.name).join()));";
    let manifest = json!({ "permissions": ["contentSettings", "cookies"], "host_permissions": ["<all_urls>"] });
    let last = Rc::new(RefCell::new(String::new()));
    let sink = last.clone();
    let mut simulation =
        Simulation::new(extension(manifest, &[("worker.js", worker)]), Options::default(), move |entry| {
            if let Event::Console { text, .. } = entry.event {
                sink.replace(text);
            }
        });
    simulation.install();
    for (action, expected) in [(UserAction::Update, "session,lasting,limited"), (UserAction::Restart, "lasting")] {
        simulation.act(action).unwrap();
        simulation.run_for(Duration::from_secs(1));
        assert_eq!(last.take(), expected);
    }
}

#[test]
fn a_cookie_expires_on_virtual_time() {
    let page = "<script>setTimeout(() => location = 'https://app.test/', 201e3)</script>";
    assert_eq!(headers_sent("", page), ["lax; none"]);
}

#[test]
fn a_starting_cookie_that_chromium_would_refuse_is_an_error() {
    let read = |details| serde_json::from_value::<InitialCookie>(details).unwrap_err().to_string();
    assert!(
        read(json!({ "url": "http://a.test/", "name": "n", "secure": true })).contains("would refuse the cookie \"n\"")
    );
    assert!(read(json!({ "url": "a.test", "name": "n" })).contains("is not a URL"));
    assert!(read(json!({ "url": "http://a.test/", "expires": 1 })).contains("unknown field `expires`"));
}

#[test]
fn a_cache_outlives_its_worker() {
    let worker = "
        chrome.runtime.onInstalled.addListener(async () => {
            self.isFirst = true;
            await (await caches.open('notes')).put('https://a.test/', new Response('kept'));
            chrome.alarms.create({ delayInMinutes: 2 });
        });
        chrome.alarms.onAlarm.addListener(async () => {
            console.log(self.isFirst, await (await caches.match('https://a.test/')).text());
        });";
    let run = run(extension(json!({}), &[("worker.js", worker)]), Options::default(), &[], 200);
    assert_eq!(run.logged(), ["undefined kept"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_other_attribute_lets_a_cookie_name_a_foreign_domain(
        before in "(; (expires|max-age|path|samesite|domain)=[ -:<-~é]{0,30}){0,4}",
        domain in "\\.?(b\\.co\\.uk|co\\.uk|uk|xa\\.co\\.uk|sub\\.a\\.co\\.uk)",
    ) {
        let url = "https://a.co.uk/".parse().unwrap();
        let accepts = |domain: &str| InitialCookie::new(&url, &format!("n=1; Secure{before}; Domain={domain}")).is_ok();
        prop_assert!(accepts("a.co.uk") && !accepts(&domain));
    }
}

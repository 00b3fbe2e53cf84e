//! Tabs and windows under any calls. The conformance suites cover what each call does.

use extsim_browser::api::StyleOrigin;
use extsim_browser::protocol::{ApiError, DocumentReport, Downstream, Upstream, WorkerReport};
use extsim_browser::{
    Browser, CallId, DocumentId, Due, Effect, Input, MAX_TABS, Owner, Settings, UserAction, WakeupId,
};
use extsim_kernel::Time;
use extsim_package::Extension;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const EVENTS: &[&str] = &[
    "tabs.onActivated",
    "tabs.onAttached",
    "tabs.onCreated",
    "tabs.onDetached",
    "tabs.onMoved",
    "tabs.onRemoved",
    "windows.onCreated",
    "windows.onRemoved",
];

/// A window as an extension that only listens to events would know it.
#[derive(Debug, Default, PartialEq)]
struct Mirror {
    tabs: Vec<Value>,
    active: Value,
}

struct Bench {
    browser: Browser,
    loads: Vec<WakeupId>,
    mirrors: BTreeMap<String, Mirror>,
}

impl Bench {
    fn new() -> Bench {
        let manifest = json!({
            "manifest_version": 3, "name": "Bench", "version": "1", "background": { "service_worker": "worker.js" },
            "permissions": ["tabs"], "host_permissions": ["http://a.test/*"],
            "chrome_url_overrides": { "newtab": "new.html" },
        });
        let mut settings = Settings::default();
        let sites = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../conformance/sites");
        settings.network.add_site(&"http://a.test".parse().unwrap(), &sites.join("a.test")).unwrap();
        let browser = Browser::new(Extension::from_manifest(manifest), settings);
        let mut bench = Bench { browser, loads: Vec::new(), mirrors: BTreeMap::new() };
        bench.handle(Input::User(UserAction::Install));
        bench.send(Upstream::Worker(WorkerReport::Evaluated { succeeded: true }));
        for event in EVENTS {
            bench.send(Upstream::Listen { event, filter: None });
        }
        bench.mirrors = mirrors_of(&bench.windows());
        bench
    }

    /// Returns the reply, if the input is a call.
    fn handle(&mut self, input: Input) -> Option<Result<Vec<Value>, ApiError>> {
        let mut reply = None;
        for effect in self.browser.handle(Time::ZERO, input) {
            match effect {
                Effect::Send { message: Downstream::Reply { result, .. }, .. } => reply = Some(result),
                Effect::Send { message: Downstream::Event { name, args, .. }, .. } => self.follow(name, &args),
                Effect::Schedule { id, due: Due::Within(_), .. } => self.loads.push(id),
                _ => {}
            }
        }
        reply
    }

    fn send(&mut self, message: Upstream) -> Option<Result<Vec<Value>, ApiError>> {
        self.handle(Input::Message { from: Owner::Worker(1).main_world(), message })
    }

    fn call(&mut self, name: &'static str, args: Vec<Value>) -> Result<Vec<Value>, ApiError> {
        self.send(Upstream::Call { id: CallId(1), name, args }).expect("a reply")
    }

    fn commit_loads(&mut self) {
        for id in std::mem::take(&mut self.loads) {
            self.handle(Input::Wake(id));
        }
    }

    fn windows(&mut self) -> Vec<Value> {
        self.call("windows.getAll", vec![json!({ "populate": true })]).unwrap()[0].as_array().unwrap().clone()
    }

    fn mirror(&mut self, id: &Value) -> &mut Mirror {
        self.mirrors.get_mut(&id.to_string()).expect("an event names a window that was announced")
    }

    fn follow(&mut self, event: &str, args: &[Value]) {
        let (subject, info) = (&args[0], args.last().unwrap());
        let index = |name: &str| info[name].as_u64().unwrap() as usize;
        match event {
            "windows.onCreated" => assert!(self.mirrors.insert(info["id"].to_string(), Mirror::default()).is_none()),
            "windows.onRemoved" => assert!(self.mirrors.remove(&subject.to_string()).unwrap().tabs.is_empty()),
            "tabs.onCreated" => self.mirror(&info["windowId"]).tabs.insert(index("index"), info["id"].clone()),
            "tabs.onActivated" => self.mirror(&info["windowId"]).active = info["tabId"].clone(),
            "tabs.onRemoved" => self.mirror(&info["windowId"]).tabs.retain(|tab| tab != subject),
            "tabs.onAttached" => self.mirror(&info["newWindowId"]).tabs.insert(index("newPosition"), subject.clone()),
            "tabs.onDetached" => {
                assert_eq!(self.mirror(&info["oldWindowId"]).tabs.remove(index("oldPosition")), *subject)
            }
            _ => {
                let tabs = &mut self.mirror(&info["windowId"]).tabs;
                assert_eq!(tabs.remove(index("fromIndex")), *subject);
                tabs.insert(index("toIndex"), subject.clone());
            }
        }
    }
}

fn tabs_of(window: &Value) -> &[Value] {
    window["tabs"].as_array().unwrap()
}

fn mirrors_of(windows: &[Value]) -> BTreeMap<String, Mirror> {
    let mirror = |window: &Value| Mirror {
        tabs: tabs_of(window).iter().map(|tab| tab["id"].clone()).collect(),
        active: tabs_of(window).iter().find(|tab| tab["active"] == true).expect("an active tab")["id"].clone(),
    };
    windows.iter().map(|window| (window["id"].to_string(), mirror(window))).collect()
}

fn assert_consistent(windows: &[Value]) {
    let mut ids = BTreeSet::new();
    assert!(windows.iter().filter(|window| window["focused"] == true).count() <= 1);
    for window in windows {
        let tabs = tabs_of(window);
        assert_eq!(tabs.iter().filter(|tab| tab["active"] == true).count(), 1);
        assert!(tabs.is_sorted_by_key(|tab| tab["pinned"] == false));
        assert!(window["type"] == "normal" || tabs.len() == 1);
        for (index, tab) in tabs.iter().enumerate() {
            assert!(ids.insert(tab["id"].to_string()));
            assert_eq!((&tab["index"], &tab["windowId"]), (&json!(index), &window["id"]));
            assert!(tab["active"] == false || tab["highlighted"] == true);
            let is_opener = |other: &Value| other != tab && other["id"] == tab["openerTabId"];
            assert!(tab["openerTabId"].is_null() || tabs.iter().any(is_opener));
        }
    }
}

/// A call whose IDs are picked among those that exist, and one that does not.
fn pick_call(windows: &[Value], kind: usize, picks: [usize; 8]) -> (&'static str, Vec<Value>) {
    let choose = |slot: usize, options: &[Value]| options[picks[slot] % options.len()].clone();
    let ids = |items: Vec<&Value>| items.iter().map(|it| it["id"].clone()).chain([json!(999)]).collect::<Vec<_>>();
    let (tab_ids, window_ids) = (ids(windows.iter().flat_map(tabs_of).collect()), ids(windows.iter().collect()));
    let (tab, other, window) = (choose(0, &tab_ids), choose(1, &tab_ids), choose(2, &window_ids));
    let maybe = |slot, value: &Value| choose(slot, &[Value::Null, value.clone()]);
    let flag = |slot| choose(slot, &[Value::Null, json!(true), json!(false)]);
    let index = json!(picks[3] as i64 % 6 - 1);
    let url = choose(4, &[Value::Null, json!("http://a.test/"), json!("http://a.test/#part"), json!("about:blank")]);
    let properties = json!({
        "windowId": maybe(5, &window), "index": index, "url": url, "active": flag(5), "pinned": flag(6),
        "highlighted": flag(3), "openerTabId": maybe(7, &other),
    });
    let state = choose(5, &[Value::Null, json!("minimized"), json!("maximized")]);
    let window_properties = json!({
        "url": maybe(3, &json!(["one.html", "two.html"])), "tabId": maybe(4, &tab), "focused": flag(6), "state": state,
        "type": choose(7, &[json!("normal"), json!("popup")]),
    });
    match kind {
        0..=3 => ("tabs.create", vec![properties]),
        4 | 5 => ("tabs.update", vec![tab, properties]),
        6 | 7 => ("tabs.move", vec![json!([tab, other]), properties]),
        8 => ("tabs.duplicate", vec![tab]),
        9 => ("tabs.remove", vec![json!([tab, other])]),
        10 => ("tabs.highlight", vec![json!({ "windowId": window, "tabs": [index, picks[4] % 3] })]),
        11 => ("tabs.reload", vec![maybe(1, &tab)]),
        12 | 13 => ("windows.create", vec![window_properties]),
        14 => ("windows.update", vec![window, window_properties]),
        _ => ("windows.remove", vec![window]),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn the_strip_stays_consistent_and_its_events_tell_all(
        steps in prop::collection::vec((0..16usize, prop::array::uniform8(0..60usize), any::<bool>()), 0..40),
    ) {
        let mut bench = Bench::new();
        let mut windows = bench.windows();
        for (kind, picks, loads_commit) in steps {
            let (name, args) = pick_call(&windows, kind, picks);
            let _ = bench.call(name, args);
            if loads_commit {
                bench.commit_loads();
            }
            windows = bench.windows();
            assert_consistent(&windows);
            prop_assert_eq!(&bench.mirrors, &mirrors_of(&windows));
        }
    }
}

#[test]
fn tabs_past_the_limit_are_refused() {
    let mut bench = Bench::new();
    let urls = vec!["about:blank"; MAX_TABS];
    assert!(bench.call("windows.create", vec![json!({ "url": urls })]).is_err());
    assert_eq!(bench.windows().len(), 1);

    bench.call("windows.create", vec![json!({ "url": urls[1..] })]).unwrap();
    let refusal = bench.call("tabs.create", vec![json!({})]).unwrap_err();
    assert!(refusal.to_string().starts_with("extsim allows 500 open tabs."));
}

#[test]
fn a_tab_gets_a_new_window_when_none_is_open() {
    let mut bench = Bench::new();
    bench.call("tabs.remove", vec![json!(1)]).unwrap();
    assert_eq!(bench.call("windows.getCurrent", Vec::new()), Err("No current window".into()));

    let tab = bench.call("tabs.create", vec![json!({ "active": false })]).unwrap().remove(0);
    assert_eq!((&tab["active"], &bench.windows()[0]["focused"]), (&json!(true), &json!(true)));
}

#[test]
fn an_overridden_new_tab_page_keeps_its_address() {
    let mut bench = Bench::new();
    bench.call("tabs.create", vec![json!({})]).unwrap();
    let effects = bench.browser.handle(Time::ZERO, Input::Wake(bench.loads[0]));
    let opened = effects.into_iter().find_map(|effect| match effect {
        Effect::Send { message: Downstream::OpenDocument(source), .. } => Some(source.url),
        _ => None,
    });
    assert_eq!(opened, Some(bench.browser.extension().url("new.html")));
    assert_eq!(tabs_of(&bench.windows()[0])[1]["url"], "chrome://newtab/");
}

#[test]
fn the_forward_button_returns_to_a_page_that_went_back() {
    let mut bench = Bench::new();
    let url = |bench: &mut Bench| {
        bench.commit_loads();
        tabs_of(&bench.windows()[0])[0]["url"].clone()
    };
    bench.call("tabs.update", vec![json!(1), json!({ "url": "http://a.test/" })]).unwrap();
    assert_eq!(url(&mut bench), "http://a.test/");

    let from = Owner::Document(DocumentId(2)).main_world();
    bench.handle(Input::Message { from, message: Upstream::Document(DocumentReport::Traverse(-1)) });
    assert_eq!(url(&mut bench), "about:blank");

    bench.call("tabs.goForward", vec![json!(1)]).unwrap();
    assert_eq!(url(&mut bench), "http://a.test/");
}

#[test]
fn a_style_sheet_is_removed_by_its_text_and_origin() {
    let mut bench = Bench::new();
    bench.call("tabs.update", vec![json!(1), json!({ "url": "http://a.test/" })]).unwrap();
    bench.commit_loads();
    let sheet = |css, origin| vec![json!({ "target": { "tabId": 1 }, "css": css, "origin": origin })];
    for (css, origin) in [("a {}", "USER"), ("a {}", "AUTHOR"), ("b {}", "USER")] {
        bench.call("scripting.insertCSS", sheet(css, origin)).unwrap();
    }
    bench.call("scripting.removeCSS", sheet("a {}", "USER")).unwrap();
    let kept: Vec<_> = bench.browser.style_sheets(DocumentId(2)).iter().map(|it| (&*it.text, it.origin)).collect();
    assert_eq!(kept, [("a {}", StyleOrigin::Author), ("b {}", StyleOrigin::User)]);
}

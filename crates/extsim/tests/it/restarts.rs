//! The expected values are what Chromium gave for an extension that was installed from a `.crx`.

use crate::user_support::{NOTHING, User, build};
use extsim::UserAction::*;
use extsim::{Choices, Options, Refusal, Shuffle, TabId};
use proptest::prelude::*;
use serde_json::{Value, json};
use std::time::Duration;

const KEEPER: &str = "hear('runtime.onInstalled', 'runtime.onStartup', 'runtime.onEnabled');
    addEventListener('install', () => log('install'));
    const script = { js: ['empty.js'], matches: ['http://a.test/*'] };
    const commands = {
        set() {
            chrome.storage.local.set({ local: 1 });
            chrome.storage.session.set({ session: 1 });
            chrome.alarms.create('alarm', { delayInMinutes: 60 });
            chrome.alarms.create('brief', { delayInMinutes: 60, persistAcrossSessions: false });
            chrome.contextMenus.create({ id: 'item', title: 'Item' });
            chrome.action.setBadgeText({ text: 'badge' });
            chrome.scripting.registerContentScripts([{ id: 'script', ...script }, { id: 'short', persistAcrossSessions: false, ...script }]);
            chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true });
            chrome.sidePanel.setOptions({ path: 'page.html' });
            chrome.offscreen.createDocument({ url: 'page.html', reasons: ['BLOBS'], justification: 'Test' });
        },
        get: async () => log(...[
            await chrome.storage.local.getKeys(), await chrome.storage.session.getKeys(),
            (await chrome.alarms.getAll()).map((alarm) => alarm.name),
            await chrome.contextMenus.update('item', {}).then(() => 'menu', () => ''),
            await chrome.action.getBadgeText({}),
            (await chrome.scripting.getRegisteredContentScripts()).map((script) => script.id),
            (await chrome.sidePanel.getPanelBehavior()).openPanelOnActionClick && 'behavior',
            (await chrome.sidePanel.getOptions({})).path, await chrome.offscreen.hasDocument() && 'offscreen',
        ].flat().filter(Boolean)),
        reload: () => chrome.runtime.reload(),
    };
    chrome.commands.onCommand.addListener((name) => commands[name]());";

fn packed() -> Options {
    let mut options = Options::default();
    options.packed = true;
    options
}

fn press(name: &str) -> extsim::UserAction {
    PressCommand { name: name.into() }
}

/// What the actions log, and then what is left of all that the extension had set.
fn after(options: Options, actions: &[extsim::UserAction]) -> Vec<String> {
    let command = json!({ "description": "Test" });
    let manifest = json!({
        "action": {}, "commands": { "set": command, "get": command, "reload": command },
        "permissions": ["alarms", "contextMenus", "offscreen", "scripting", "sidePanel", "storage"],
    });
    let mut user = User::with(build(manifest, &[("worker.js", KEEPER), ("empty.js", ""), ("page.html", "")]), options);
    user.does(press("set"));
    actions.iter().cloned().chain([press("get")]).flat_map(|action| user.does(action)).collect()
}

#[test]
fn each_interruption_keeps_what_chromium_does() {
    let stored = "local alarm menu script behavior";
    let updated = ["install", r#"onInstalled {"previousVersion":"1.0","reason":"update"}"#, "local behavior"];
    let all = "local session alarm brief menu badge script short behavior page.html offscreen";
    assert_eq!(after(packed(), &[StopWorker]), [all]);
    assert_eq!(after(packed(), &[Restart]), ["onStartup", stored]);
    assert_eq!(after(packed(), &[Update]), updated);
    assert_eq!(after(packed(), &[Disable, Enable]), ["install", "onEnabled", stored]);
    assert_eq!(after(packed(), &[Disable, Restart, Enable]), ["install", "onEnabled", stored]);
    assert_eq!(after(packed(), &[press("reload")]), ["install", stored]);
    assert_eq!(after(Options::default(), &[press("reload")]), updated);
}

fn with_content_script() -> Value {
    json!({
        "action": { "default_popup": "page.html" }, "options_page": "page.html", "host_permissions": ["http://a.test/*"],
        "content_scripts": [{ "matches": ["http://a.test/*"], "js": ["content.js"] }],
    })
}

#[test]
fn an_update_orphans_content_scripts_and_new_ones_get_a_world_of_their_own() {
    let worker = "chrome.runtime.onConnect.addListener(() => {});
        chrome.runtime.onMessage.addListener(() => true);
        chrome.runtime.onInstalled.addListener(async ({ reason }) => {
            if (reason != 'update') return;
            await chrome.scripting.executeScript({ target: { tabId: 2 }, func: () => {
                console.log(typeof marker, !!chrome.runtime.id);
                chrome.runtime.onMessage.addListener((_, __, respond) => respond(document.body.dispatchEvent(new Event('ping'))));
            } });
            log(await chrome.tabs.sendMessage(2, 1));
        });";
    let content = "var marker = 1;
        chrome.runtime.connect().onDisconnect.addListener(() => log('disconnected', !!chrome.runtime.id));
        chrome.runtime.sendMessage(1).catch((error) => log(error.message.slice(0, 20)));
        document.body.addEventListener('ping', () => { log('orphan', !!chrome.runtime.id); chrome.runtime.getURL('') });";
    let mut user =
        User::of(with_content_script(), &[("worker.js", worker), ("content.js", content), ("page.html", "")]);
    user.opens("http://a.test/");
    user.does(OpenOptions);
    let mut lines = user.does(Update);
    assert!(lines.remove(4).contains("Extension context invalidated."));
    assert_eq!(lines, ["disconnected true", "A listener indicated", "undefined true", "orphan false", "true"]);
    assert_eq!(user.tabs().len(), 2);
}

#[test]
fn an_update_runs_the_new_build_and_forgets_the_old_listeners() {
    let mut user = User::of(json!({}), &[("worker.js", "hear('tabs.onRemoved')")]);
    let worker = [("worker.js", "log('new'); hear('runtime.onInstalled')")];
    assert!(matches!(
        user.simulation.update(build(json!({ "name": "Other" }), &worker)),
        Err(Refusal::AnotherExtension(_))
    ));
    user.simulation.update(build(json!({ "version": "2.0" }), &worker)).unwrap();
    assert_eq!(user.waits(60), ["new", r#"onInstalled {"previousVersion":"1.0","reason":"update"}"#]);
    user.opens("http://a.test/");
    assert_eq!(user.does(CloseTab { tab: TabId(2) }), NOTHING);
}

#[test]
fn a_restart_wakes_the_worker_only_for_an_event_and_gives_tabs_new_ids() {
    let content =
        "log(localStorage.seen ?? 'no', sessionStorage.seen ?? 'no'); localStorage.seen = sessionStorage.seen = 'yes'";
    let mut user =
        User::of(with_content_script(), &[("worker.js", "log('started')"), ("content.js", content), ("page.html", "")]);
    assert_eq!(user.opens("http://a.test/"), ["started", "no no"]);
    assert_eq!(user.does(RestartAndRestore), ["yes no"]);
    assert_eq!(user.tabs(), [(TabId(3), "about:blank".into()), (TabId(4), "http://a.test/".into())]);
    assert_eq!(user.does(Restart), NOTHING);
    assert_eq!(user.tabs(), [(TabId(5), "about:blank".into())]);
}

#[test]
fn a_disabled_extension_runs_nothing_and_then_gets_the_alarm_that_it_missed() {
    let worker = "chrome.runtime.onInstalled.addListener(() => chrome.alarms.create('due', { delayInMinutes: 1 }));
        chrome.alarms.onAlarm.addListener(({ name }) => log(name));";
    let mut user =
        User::of(with_content_script(), &[("worker.js", worker), ("content.js", "log('content')"), ("page.html", "")]);
    user.does(Disable);
    assert_eq!([user.opens("http://a.test/"), user.waits(120)].concat(), NOTHING);
    assert_eq!(user.cannot(ClickAction), Refusal::Disabled);
    assert_eq!(user.does(Enable), ["due"]);
}

#[test]
fn an_extension_that_keeps_reloading_itself_is_turned_off() {
    let mut user = User::with(build(json!({}), &[("worker.js", "chrome.runtime.reload()")]), packed());
    assert_eq!(user.waits(1), ["warning: The extension reloaded itself too frequently, so it was turned off."]);
}

#[test]
fn a_packed_extensions_alarm_waits_30_seconds() {
    let worker = "chrome.runtime.onInstalled.addListener(() => chrome.alarms.create({ when: Date.now(), periodInMinutes: 0.1 }));
        chrome.alarms.onAlarm.addListener(() => log(new Date().toISOString().slice(14, 19)));";
    assert_eq!(User::with(build(json!({}), &[("worker.js", worker)]), packed()).waits(70)[1..], ["00:30", "01:00"]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_careful_extension_survives_whatever_is_possible(
        seed: u64,
        steps in prop::collection::vec((any::<prop::sample::Index>(), prop::sample::select(&[0, 0, 20, 100, 40_000][..])), 25),
    ) {
        let worker = "chrome.runtime.onInstalled.addListener(() => chrome.contextMenus.create({ id: 'a', title: 'A' }));
            chrome.tabs.onUpdated.addListener(() => chrome.storage.local.set({ at: Date.now() }));
            chrome.runtime.onMessage.addListener((_, __, respond) => { chrome.storage.local.get().then(respond); return true });";
        let content = "setInterval(() => chrome.runtime.id && chrome.runtime.sendMessage(1).catch(() => {}), 9000)";
        let page = [("page.html", "<script src=page.js></script>"), ("page.js", "chrome.storage.local.get().then(() => chrome.tabs.query({}))")];
        let mut manifest = with_content_script();
        manifest["permissions"] = json!(["contextMenus", "storage"]);
        manifest["web_accessible_resources"] = json!([{ "resources": ["page.html"], "matches": ["http://a.test/*"] }]);
        let frame = "; document.body.append(Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('page.html') }))";
        let mut options = Options::default();
        options.choices = Choices::seeded(Shuffle::new(seed));
        let content = format!("{content}{frame}");
        let mut user = User::with(build(manifest, &[("worker.js", worker), ("content.js", &content), page[0], page[1]]), options);
        for (index, millis) in steps {
            let mut actions = user.simulation.possible_actions();
            actions.extend(vec![OpenTab { url: "http://a.test/".parse().unwrap() }; 3]);
            user.simulation.act(index.get(&actions).clone()).unwrap();
            user.simulation.run_for(Duration::from_millis(millis));
        }
        prop_assert_eq!(user.waits(60), NOTHING);
    }
}

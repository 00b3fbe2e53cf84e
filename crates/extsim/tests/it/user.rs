use crate::user_support::{NOTHING, User};
use extsim::UserAction::*;
use extsim::{IdleState, MenuTarget, Refusal, TabId, UserAction};
use serde_json::json;

fn item(id: &str) -> UserAction {
    ClickMenuItem { id: id.into(), on: MenuTarget::Page }
}

#[test]
fn actions_keep_their_stored_form() {
    let stored = json!([
        { "do": "click-action" },
        { "do": "click-menu-item", "id": "a" },
        { "do": "click-menu-item", "id": "a", "on": { "selection": "text" } },
        { "do": "navigate-tab", "tab": 2, "url": "http://a.test/" },
        { "do": "set-idle", "state": "locked" },
    ]);
    let actions = vec![
        ClickAction,
        item("a"),
        ClickMenuItem { id: "a".into(), on: MenuTarget::Selection("text".into()) },
        NavigateTab { tab: TabId(2), url: "http://a.test/".parse().unwrap() },
        SetIdle { state: IdleState::Locked },
    ];
    assert_eq!(json!(actions), stored);
    assert_eq!(serde_json::from_value::<Vec<UserAction>>(stored).unwrap(), actions);
}

#[test]
fn a_click_fires_the_event_until_there_is_a_popup_or_a_panel() {
    let worker = "chrome.action.onClicked.addListener((tab) => {
            log('clicked', tab.url);
            chrome.action.setPopup({ popup: 'page.html?popup' });
        });
        chrome.commands.onCommand.addListener(() => chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true }));
        hear('sidePanel.onClosed');";
    let manifest = json!({
        "action": {}, "permissions": ["activeTab", "sidePanel"], "side_panel": { "default_path": "page.html" },
        "commands": { "panel": { "description": "Use the panel" } },
    });
    let page = ("page.html", "<script src=page.js></script>");
    let mut user = User::of(manifest, &[("worker.js", worker), page, ("page.js", "log('page' + location.search)")]);
    user.opens("http://a.test/");
    assert_eq!(user.cannot(OpenPopup), Refusal::NoPopup);
    assert_eq!(user.does(ClickAction), ["clicked http://a.test/"]);
    assert_eq!(user.does(PressCommand { name: "_execute_action".into() }), ["page?popup"]);
    assert_eq!(user.does(ClickAction), NOTHING);
    assert_eq!(user.cannot(ClosePopup).to_string(), "no popup is open");
    user.does(PressCommand { name: "panel".into() });
    assert_eq!(user.does(ClickAction), ["page"]);
    assert_eq!(user.does(ClickAction), [r#"onClosed {"path":"/page.html","windowId":100001}"#]);
    assert_eq!(user.cannot(PressCommand { name: "other".into() }), Refusal::NoSuchCommand("other".into()));
}

#[test]
fn a_menu_offers_what_would_show_and_tracks_what_is_checked() {
    let worker = "for (const item of [
            { id: 'parent' }, { id: 'r1', type: 'radio', parentId: 'parent' }, { id: 'r2', type: 'radio', parentId: 'parent' },
            { id: 'box', type: 'checkbox' }, { id: 'off', enabled: false }, { id: 'under', parentId: 'off' },
            { id: 'elsewhere', documentUrlPatterns: ['http://b.test/*'] }, { id: 'line', type: 'separator' },
            { id: 'link', contexts: ['link'], targetUrlPatterns: ['*://*/*.pdf'] },
        ]) chrome.contextMenus.create({ title: 'Item', ...item });
        chrome.contextMenus.onClicked.addListener(({ menuItemId, parentMenuItemId, wasChecked, checked, linkUrl, pageUrl }, tab) =>
            log(menuItemId, { parentMenuItemId, wasChecked, checked, linkUrl }, pageUrl == tab.url && pageUrl));";
    let mut user = User::of(json!({ "permissions": ["contextMenus"] }), &[("worker.js", worker)]);
    user.opens("http://a.test/");
    let mut offered = user.simulation.possible_actions();
    offered.retain(|action| matches!(action, ClickMenuItem { .. }));
    assert_eq!(offered, ["r1", "r2", "box"].map(item));
    let radio =
        |id: &str| format!(r#"{id} {{"parentMenuItemId":"parent","wasChecked":false,"checked":true}} http://a.test/"#);
    assert_eq!([user.does(item("r2")), user.does(item("r1"))].concat(), ["r2", "r1"].map(radio));
    user.does(item("box"));
    assert_eq!(user.does(item("box")), [r#"box {"wasChecked":true,"checked":false} http://a.test/"#]);
    let link = |url: &str| ClickMenuItem { id: "link".into(), on: MenuTarget::Link(url.parse().unwrap()) };
    assert_eq!(user.does(link("http://b.test/a.pdf")), [r#"link {"linkUrl":"http://b.test/a.pdf"} http://a.test/"#]);
    assert!(user.cannot(link("http://b.test/")).to_string().contains("targetUrlPatterns"));
    assert_eq!(user.cannot(item("none")), Refusal::NoSuchMenuItem("none".into()));
}

#[test]
fn the_user_moves_through_tabs() {
    let manifest = json!({ "options_page": "options.html" });
    let mut user = User::of(manifest, &[("worker.js", ""), ("options.html", "")]);
    let (first, tab) = (TabId(1), TabId(2));
    assert_eq!(user.cannot(CloseTab { tab: first }), Refusal::LastTab);
    user.opens("http://a.test/1");
    assert_eq!(user.cannot(GoBack { tab }), Refusal::EndOfHistory);
    user.does(NavigateTab { tab, url: "http://a.test/2".parse().unwrap() });
    user.does(GoBack { tab });
    assert_eq!(user.tabs()[1].1, "http://a.test/1");
    user.does(GoForward { tab });
    assert_eq!(user.tabs()[1].1, "http://a.test/2");
    user.does(ActivateTab { tab: first });
    user.does(OpenOptions);
    user.does(CloseTab { tab });
    assert!(matches!(&user.simulation.tabs()[..], [only] if only.is_active && only.url.path() == "/options.html"));
    assert_eq!(user.cannot(ReloadTab { tab }), Refusal::NoSuchTab(tab));
}

/// Chromium gave these answers to a click on the action.
#[test]
fn a_workers_gesture_reaches_one_callback_and_no_promise() {
    let worker = "const test = (name) => chrome.permissions.request({}).then(() => log(name), () => log('no', name));
        chrome.action.onClicked.addListener(() => {
            test('listener');
            Promise.resolve().then(() => test('microtask'));
            chrome.tabs.query({}, () => { test('callback'); chrome.tabs.query({}, () => test('second callback')) });
            chrome.tabs.query({}).then(() => test('promise'));
        });";
    let mut lines = User::of(json!({ "action": {} }), &[("worker.js", worker)]).does(ClickAction);
    lines.sort();
    assert_eq!(lines, ["callback", "listener", "no microtask", "no promise", "no second callback"]);
}

#[test]
fn a_message_carries_its_senders_gesture() {
    let worker = "chrome.action.onClicked.addListener((tab) => chrome.tabs.sendMessage(tab.id, 'with'));
        chrome.runtime.onMessage.addListener((text, { tab }) => {
            chrome.sidePanel.open({ tabId: tab.id }).then(() => log(text, 'opened'), () => log(text, 'refused'));
        });";
    let content = "chrome.runtime.sendMessage('without');
        chrome.runtime.onMessage.addListener((text) => {
            chrome.runtime.sendMessage(text);
            setTimeout(() => chrome.runtime.sendMessage('late'), 5000);
        });";
    let manifest = json!({
        "action": {}, "permissions": ["sidePanel"], "side_panel": { "default_path": "panel.html" },
        "content_scripts": [{ "matches": ["http://a.test/*"], "js": ["content.js"] }],
    });
    let mut user = User::of(manifest, &[("worker.js", worker), ("content.js", content), ("panel.html", "")]);
    assert_eq!(user.opens("http://a.test/"), ["without refused"]);
    assert_eq!(user.does(ClickAction), ["with opened"]);
    assert_eq!(user.waits(5), ["late refused"]);
}

#[test]
fn only_a_permission_with_a_warning_needs_an_answer() {
    let worker = "hear('permissions.onAdded');
        chrome.commands.onCommand.addListener((name) => name == 'remove'
            ? chrome.permissions.remove({ permissions: ['notifications'] })
            : chrome.permissions.request({ permissions: [name] }).then((ok) => log(ok, typeof chrome[name]), (error) => log(error.message)));";
    let command = json!({ "description": "Ask" });
    let manifest = json!({
        "permissions": [], "optional_permissions": ["alarms", "notifications"],
        "commands": { "alarms": command, "notifications": command, "history": command, "remove": command },
    });
    let mut user = User::of(manifest, &[("worker.js", worker)]);
    let press = |name: &str| PressCommand { name: name.into() };
    let granted = |name| [format!(r#"onAdded {{"origins":[],"permissions":["{name}"]}}"#), "true object".into()];
    assert_eq!(user.does(press("history")), ["Only permissions specified in the manifest may be requested."]);
    assert_eq!(user.does(press("alarms")), granted("alarms"));
    user.cannot(AnswerPrompt { grant: true });
    assert_eq!(user.does(press("notifications")), NOTHING);
    assert_eq!(user.does(AnswerPrompt { grant: false }), ["false undefined"]);
    user.does(press("notifications"));
    assert_eq!(user.does(AnswerPrompt { grant: true }), granted("notifications"));
    user.does(press("remove"));
    assert_eq!(user.does(press("notifications")), granted("notifications"));
    user.does(Update);
    assert_eq!(user.does(press("notifications")), ["true object"]);
}

#[test]
fn active_tab_lasts_until_the_tab_leaves_its_origin() {
    let worker = "const test = async () => log(
            await chrome.scripting.executeScript({ target: { tabId: 2 }, func: () => {} }).then(() => true, () => false),
            await fetch('http://a.test/').then(() => true, () => false));
        chrome.action.onClicked.addListener(test);
        chrome.tabs.onUpdated.addListener((_, { status }) => status == 'complete' && test());";
    let mut user =
        User::of(json!({ "action": {}, "permissions": ["activeTab", "scripting"] }), &[("worker.js", worker)]);
    let go = |url: &str| NavigateTab { tab: TabId(2), url: url.parse().unwrap() };
    assert_eq!(user.opens("http://a.test/"), ["false false"]);
    assert_eq!(user.does(ClickAction), ["true true"]);
    assert_eq!(user.does(go("http://a.test/next")), ["true true"]);
    assert_eq!(user.does(go("http://b.test/")), ["false false"]);
}

#[test]
fn active_tab_is_not_granted_on_the_browsers_own_pages() {
    let worker = "chrome.action.onClicked.addListener(({ url, title }) => log(typeof url, typeof title));";
    let mut user = User::of(json!({ "action": {}, "permissions": ["activeTab"] }), &[("worker.js", worker)]);
    assert_eq!(user.does(ClickAction), ["undefined undefined"]);
    user.opens("chrome://version");
    assert_eq!(user.does(ClickAction), ["undefined undefined"]);
}

#[test]
fn the_user_clicks_and_closes_a_notification() {
    let worker = "hear('notifications.onClicked', 'notifications.onButtonClicked', 'notifications.onClosed');
        const iconUrl = 'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
        chrome.notifications.create('n', { type: 'basic', title: 'T', message: 'M', iconUrl, buttons: [{ title: 'B' }] });";
    let mut user = User::of(json!({ "permissions": ["notifications"] }), &[("worker.js", worker)]);
    let id = || "n".to_owned();
    assert_eq!(user.does(ClickNotification { id: id() }), ["onClicked n"]);
    assert_eq!(user.does(ClickNotificationButton { id: id(), index: 0 }), ["onButtonClicked n 0"]);
    assert_eq!(user.cannot(ClickNotificationButton { id: id(), index: 1 }), Refusal::NoSuchButton(1));
    assert_eq!(user.does(CloseNotification { id: id() }), ["onClosed n true"]);
    assert_eq!(user.cannot(ClickNotification { id: id() }), Refusal::NoSuchNotification(id()));
}

#[test]
fn the_omnibox_offers_the_suggestions_for_the_latest_text() {
    let worker = "hear('omnibox.onInputStarted', 'omnibox.onInputEntered', 'omnibox.onInputCancelled');
        chrome.omnibox.onInputChanged.addListener((text, suggest) =>
            setTimeout(suggest, text == 'a' ? 1500 : 0, [{ content: text + '!', description: 'More' }]));";
    let mut user = User::of(json!({ "omnibox": { "keyword": "go" } }), &[("worker.js", worker)]);
    let enter = |text: &str| EnterInOmnibox { text: text.into() };
    assert_eq!(user.does(TypeInOmnibox { text: "a".into() }), ["onInputStarted"]);
    assert_eq!(user.does(TypeInOmnibox { text: "ab".into() }), NOTHING);
    let mut offered = user.simulation.possible_actions();
    offered.retain(|action| matches!(action, EnterInOmnibox { .. }));
    assert_eq!(offered, ["ab", "ab!"].map(enter));
    assert_eq!(user.does(enter("ab!")), ["onInputEntered ab! currentTab"]);
    assert_eq!(user.cannot(CancelOmnibox), Refusal::NotTyping);
    user.does(TypeInOmnibox { text: "b".into() });
    assert_eq!(user.does(CancelOmnibox), ["onInputCancelled"]);
}

#[test]
fn any_input_ends_idleness() {
    let worker =
        "chrome.idle.onStateChanged.addListener(async (state) => log(state, await chrome.idle.queryState(60)));";
    let mut user = User::of(json!({ "permissions": ["idle"] }), &[("worker.js", worker)]);
    assert_eq!(user.does(SetIdle { state: IdleState::Locked }), ["locked locked"]);
    assert_eq!(user.does(StopWorker), NOTHING);
    assert_eq!(user.opens("http://a.test/"), ["active active"]);
}

#[test]
fn an_offline_machine_reaches_no_server() {
    let content = "for (const name of ['online', 'offline']) addEventListener(name, async () =>
        log(name, navigator.onLine, await fetch('/').then((response) => response.status, (error) => error.message)));";
    let manifest = json!({ "content_scripts": [{ "matches": ["http://a.test/*"], "js": ["content.js"] }] });
    let mut user = User::of(manifest, &[("worker.js", ""), ("content.js", content)]);
    user.opens("http://a.test/");
    assert_eq!(user.does(SetOffline { offline: true }).last().unwrap(), "offline false Failed to fetch");
    assert_eq!(user.does(SetOffline { offline: false }), ["online true 200"]);
}

#[test]
fn the_worker_is_idle_only_with_nothing_in_flight() {
    let worker = "chrome.action.onClicked.addListener(() => {});
        chrome.runtime.onMessage.addListener((_, __, respond) => { setTimeout(respond, 3000); return true });";
    let manifest =
        json!({ "action": {}, "content_scripts": [{ "matches": ["http://a.test/*"], "js": ["content.js"] }] });
    let mut user = User::of(manifest, &[("worker.js", worker), ("content.js", "chrome.runtime.sendMessage(1)")]);
    assert!(user.simulation.is_worker_idle());
    user.simulation.act(ClickAction).unwrap();
    assert!(!user.simulation.is_worker_idle());
    user.opens("http://a.test/");
    assert!(!user.simulation.is_worker_idle());
    user.waits(3);
    assert!(user.simulation.is_worker_idle());
    user.does(StopWorker);
    assert!(!user.simulation.is_worker_running());
    assert_eq!(user.cannot(StopWorker), Refusal::WorkerNotRunning);
}

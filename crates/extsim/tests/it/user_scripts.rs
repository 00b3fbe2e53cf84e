use crate::user_support::{NOTHING, User, build};
use extsim::{Options, UserAction};
use serde_json::json;

const WORKER: &str = "chrome.runtime.onInstalled.addListener(async ({ reason }) => {
        if (reason !== 'install' || !chrome.userScripts) return;
        await chrome.userScripts.configureWorld({ messaging: true });
        const code = `console.log('ran'); chrome.runtime.onMessage.addListener((_, __, respond) => respond('heard'));
            setTimeout(() => console.log(typeof chrome.runtime.id), 10000)`;
        await chrome.userScripts.register([{ id: 'a', matches: ['http://a.test/*'], js: [{ code }] }]);
    });
    chrome.action.onClicked.addListener((tab) => chrome.tabs.sendMessage(tab.id, 1).then(log));";

fn user(is_allowed: bool) -> User {
    let manifest = json!({ "action": {}, "permissions": ["userScripts"], "host_permissions": ["http://a.test/*"] });
    let mut options = Options::default();
    options.allow_user_scripts = is_allowed;
    User::with(build(manifest, &[("worker.js", WORKER)]), options)
}

#[test]
fn until_the_user_allows_them_there_is_no_namespace_and_a_warning_says_why() {
    let lines = user(false).opens("http://a.test/");
    assert!(matches!(&lines[..], [line] if line.contains("--allow-user-scripts")), "{lines:?}");
}

#[test]
fn a_script_outlasts_a_restart_and_hears_messages_to_its_tab() {
    let mut user = user(true);
    user.does(UserAction::Restart);
    assert_eq!(user.opens("http://a.test/"), ["ran"]);
    assert_eq!(user.does(UserAction::ClickAction), ["heard"]);
}

#[test]
fn an_update_orphans_a_running_script_and_forgets_it() {
    let mut user = user(true);
    user.opens("http://a.test/");
    user.does(UserAction::Update);
    assert_eq!(user.waits(10), ["undefined"]);
    assert_eq!(user.opens("http://a.test/"), NOTHING);
}

use crate::user_support::User;
use extsim::{Refusal, UserAction};
use serde_json::json;

/// The action starts disabled. A page shows its one field after five seconds.
fn with_rule(condition: &str) -> User {
    let manifest = json!({
        "action": { "default_state": "disabled" },
        "permissions": ["bookmarks", "declarativeContent"],
        "content_scripts": [{ "matches": ["http://a.test/*"], "js": ["content.js"] }],
    });
    let worker = format!(
        "const {{ onPageChanged, PageStateMatcher, ShowAction }} = chrome.declarativeContent;
        chrome.runtime.onInstalled.addListener(() => {{
            chrome.bookmarks.create({{ url: 'http://a.test/kept' }});
            onPageChanged.addRules([{{ conditions: [new PageStateMatcher({condition})], actions: [new ShowAction()] }}]);
        }});
        chrome.action.onClicked.addListener(() => log('clicked'));"
    );
    let content =
        "document.body.innerHTML = '<input hidden>'; setTimeout(() => document.body.firstChild.hidden = false, 5000)";
    User::of(manifest, &[("worker.js", &worker), ("content.js", content)])
}

#[test]
fn a_rule_lets_the_user_click_the_action_on_its_pages_alone_and_outlasts_a_restart() {
    for condition in ["{ pageUrl: { pathEquals: '/kept' } }", "{ isBookmarked: true }"] {
        let mut user = with_rule(condition);
        user.does(UserAction::Restart);
        user.opens("http://a.test/other");
        assert_eq!(user.cannot(UserAction::ClickAction), Refusal::ActionDisabled);
        user.opens("http://a.test/kept");
        assert_eq!(user.does(UserAction::ClickAction), ["clicked"]);
    }
}

#[test]
fn a_selector_counts_once_its_element_is_displayed() {
    let mut user = with_rule("{ css: ['input'] }");
    user.opens("http://a.test/");
    assert_eq!(user.cannot(UserAction::ClickAction), Refusal::ActionDisabled);
    user.waits(5);
    assert_eq!(user.does(UserAction::ClickAction), ["clicked"]);
}

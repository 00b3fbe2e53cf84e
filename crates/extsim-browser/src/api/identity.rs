//! `chrome.identity`, in a browser that nobody has signed in to.

use super::{Answer, Call, Change, Handler, Namespace, PendingReply, Reply};
use crate::frames::FrameId;
use crate::navigation::Milestone;
use crate::net::{CannedResponse, Headers};
use crate::protocol::ApiError;
use crate::strip::{NewTab, Window, WindowKind};
use crate::{Browser, Due, Place, WakeupId};
use serde_json::{Value, json};
use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;
use url::Url;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        // No token is ever given out, so the cache is always empty.
        ("identity.clearAllCachedAuthTokens", Handler::Async(|_, _| Ok(Answer::NOTHING))),
        ("identity.getAccounts", Handler::Async(|_, _| Ok(json!([]).into()))),
        ("identity.getAuthToken", Handler::Async(get_auth_token)),
        ("identity.getProfileUserInfo", Handler::Async(|_, _| Ok(json!({ "email": "", "id": "" }).into()))),
        ("identity.getRedirectURL", Handler::Sync(get_redirect_url)),
        ("identity.launchWebAuthFlow", Handler::Async(launch)),
        ("identity.removeCachedAuthToken", Handler::Async(|_, _| Ok(Answer::NOTHING))),
    ],
    events: &[],
    observe: Some(observe),
};

const MAX_TIMEOUT_MILLIS: u64 = 60_000;
const NOT_APPROVED: &str = "The user did not approve access.";
const NOT_LOADED: &str = "Authorization page could not be loaded.";
const NEEDS_THE_USER: &str = "User interaction required. Try setting `abortOnLoadForNonInteractive` and \
    `timeoutMsForNonInteractive` if multiple navigations are required, or if code is used for redirects in the \
    authorization page after it's loaded.";

#[derive(Default)]
struct Flows {
    /// An interactive flow is in a tab, and any other in [`Place::SignIn`].
    running: BTreeMap<Place, Flow>,
    /// Those that are not interactive take turns.
    waiting: VecDeque<Flow>,
    serves_redirect_url: bool,
}

struct Flow {
    url: Url,
    reply: PendingReply,
    ends_on_load: bool,
    has_loaded: bool,
    time_limit: Duration,
    timeout: Option<WakeupId>,
}

fn redirect_url(browser: &Browser) -> String {
    format!("https://{}.chromiumapp.org/", browser.extension.id())
}

fn get_redirect_url(browser: &Browser, call: &Call) -> Result<Option<Value>, ApiError> {
    let path = call.arg(0).as_str().unwrap_or_default();
    Ok(Some(json!(redirect_url(browser) + path.strip_prefix('/').unwrap_or(path))))
}

fn get_auth_token(browser: &mut Browser, call: &Call) -> Reply {
    let client = &browser.extension.manifest().json["oauth2"];
    match call.arg(0)["scopes"].as_array().or(client["scopes"].as_array()) {
        _ if client["client_id"].as_str().is_none_or(str::is_empty) => Err("Invalid OAuth2 Client ID.".into()),
        scopes if scopes.is_none_or(Vec::is_empty) => Err("Invalid OAuth2 scopes.".into()),
        _ if call.arg(0)["interactive"] == true => Err(call.unsupported("{interactive: true}")),
        _ => Err("The user is not signed in.".into()),
    }
}

fn launch(browser: &mut Browser, call: &Call) -> Reply {
    let details = call.arg(0);
    let url = details["url"].as_str().and_then(|url| Url::parse(url).ok());
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or("The auth url has an invalid scheme. Only http:// and https:// schemes are allowed.")?;
    let is_interactive = details["interactive"] == true;
    if is_interactive && browser.state::<Flows>().running.keys().any(|place| *place != Place::SignIn) {
        return Err("Only one web auth flow is allowed at a time.".into());
    }
    browser.check_room_for_tabs(usize::from(is_interactive))?;
    // A load that a server redirects shows its last URL only if something answers there.
    if !std::mem::replace(&mut browser.state::<Flows>().serves_redirect_url, true) {
        let landing = CannedResponse::new(&(redirect_url(browser) + "*"), 200, Headers::default(), []);
        browser.settings.network.add_response(landing);
    }

    let millis = details["timeoutMsForNonInteractive"].as_i64().map_or(u64::MAX, |millis| millis.max(0) as u64);
    let flow = Flow {
        url,
        reply: browser.defer(call),
        ends_on_load: !is_interactive && details["abortOnLoadForNonInteractive"] != false,
        has_loaded: false,
        time_limit: Duration::from_millis(millis.min(MAX_TIMEOUT_MILLIS)),
        timeout: None,
    };
    if is_interactive {
        let window = browser.open_window(Window { kind: WindowKind::Popup, ..Window::default() });
        let tab = browser.open_tab(NewTab { window: Some(window), ..NewTab::at(flow.url.clone()) })?;
        browser.state::<Flows>().running.insert(Place::Tab(tab), flow);
        browser.focus_window(window);
    } else {
        browser.state::<Flows>().waiting.push_back(flow);
        start_hidden_flow(browser);
    }
    Ok(Answer::Later)
}

fn start_hidden_flow(browser: &mut Browser) {
    if browser.has_frame(FrameId::top(Place::SignIn)) {
        return;
    }
    let Some(flow) = browser.state::<Flows>().waiting.pop_front() else { return };
    let timeout = browser.later(Due::At(browser.now + flow.time_limit), "identity", "timeout", |browser| {
        let has_loaded = browser.state::<Flows>().running.get(&Place::SignIn).is_some_and(|flow| flow.has_loaded);
        let message = if has_loaded { NEEDS_THE_USER } else { "Authorization page load timed out." };
        finish(browser, Place::SignIn, Err(message.into()));
    });
    let url = flow.url.clone();
    browser.state::<Flows>().running.insert(Place::SignIn, Flow { timeout: Some(timeout), ..flow });
    browser.open_view(Place::SignIn, None, url);
}

fn finish(browser: &mut Browser, place: Place, reply: Reply) {
    let Some(flow) = browser.state::<Flows>().running.remove(&place) else { return };
    flow.timeout.into_iter().for_each(|timeout| browser.cancel(timeout));
    browser.reply(flow.reply, reply);
    // Whoever announced the change may still be at work on the frame.
    browser.later(Due::At(browser.now), "identity", "close", move |browser| {
        browser.close_place(place);
        start_hidden_flow(browser);
    });
}

fn observe(browser: &mut Browser, change: &Change) {
    let Some(flows) = browser.peek::<Flows>() else { return };
    let landing = redirect_url(browser);
    match change {
        Change::NavigationStarted { frame, url } if frame.is_top() && url.as_str().starts_with(&landing) => {
            finish(browser, frame.place, Ok(json!(url).into()));
        }
        Change::Navigation { document, milestone } => {
            let Some(document) = browser.document(*document).filter(|it| it.frame_id().is_top()) else { return };
            let (place, url, has_failed) = (document.place, document.url.clone(), document.status >= 400);
            let Some(ends_on_load) = flows.running.get(&place).map(|flow| flow.ends_on_load) else { return };
            let is_leaving = browser.frame_mut(FrameId::top(place)).is_some_and(|(_, pending)| pending.is_some());
            match milestone {
                _ if url.as_str().starts_with(&landing) => finish(browser, place, Ok(json!(url).into())),
                _ if has_failed => finish(browser, place, Err(NOT_LOADED.into())),
                Milestone::Failed(_) => finish(browser, place, Err(NOT_LOADED.into())),
                Milestone::Loaded if ends_on_load && !is_leaving => finish(browser, place, Err(NEEDS_THE_USER.into())),
                Milestone::Loaded => {
                    _ = browser.state::<Flows>().running.entry(place).and_modify(|it| it.has_loaded = true)
                }
                _ => {}
            }
        }
        Change::TabRemoved { tab, .. } => finish(browser, Place::Tab(*tab), Err(NOT_APPROVED.into())),
        Change::Unloaded(_) => {
            for place in flows.running.keys().copied().collect::<Vec<_>>() {
                finish(browser, place, Err(NOT_APPROVED.into()));
            }
            browser.state::<Flows>().waiting.clear();
        }
        _ => {}
    }
}

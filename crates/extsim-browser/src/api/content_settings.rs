//! `chrome.contentSettings`: what each site may do, by rules over pairs of patterns.

use super::{Answer, Call, Change, Handler, Namespace, Reply};
use crate::Browser;
use crate::net::parse_url;
use crate::protocol::ApiError;
use extsim_package::{MatchPattern, Schemes};
use serde_json::json;
use url::Url;

const ALL_URLS: &str = "<all_urls>";
const NO_INCOGNITO: &str = "You do not have permission to access incognito preferences.";

/// Chromium keeps these only so that old code runs. Rules change nothing.
const RETIRED: [&str; 4] = ["fullscreen", "mouselock", "plugins", "unsandboxedPlugins"];

/// Each type has the same functions, and a setting for the sites that no rule covers.
macro_rules! types {
    ($($name:literal: $default:literal,)*) => {
        const DEFAULTS: &[(&str, &str)] = &[$(($name, $default)),*];

        pub(super) const NAMESPACE: Namespace = Namespace {
            functions: &[$(
                (concat!("contentSettings.", $name, ".clear"), Handler::Async(clear)),
                (concat!("contentSettings.", $name, ".get"), Handler::Async(get)),
                (concat!("contentSettings.", $name, ".getResourceIdentifiers"), Handler::Async(|_, _| Ok(Answer::NOTHING))),
                (concat!("contentSettings.", $name, ".set"), Handler::Async(set)),
            )*],
            events: &[],
            observe: Some(observe),
        };
    };
}

types! {
    "autoVerify": "allow",
    "automaticDownloads": "ask",
    "camera": "ask",
    "clipboard": "ask",
    "cookies": "allow",
    "fullscreen": "allow",
    "images": "allow",
    "javascript": "allow",
    "location": "ask",
    "microphone": "ask",
    "mouselock": "allow",
    "notifications": "ask",
    "plugins": "block",
    "popups": "block",
    "sound": "allow",
    "unsandboxedPlugins": "block",
}

struct Rule {
    kind: &'static str,
    /// For the site itself, and for the top frame that it is in. `None` covers every URL.
    patterns: [Option<MatchPattern>; 2],
    setting: String,
}

/// They last across a restart and an update.
#[derive(Default)]
struct Rules {
    all: Vec<Rule>,
    are_suspended: bool,
}

impl Browser {
    /// The setting of a type, such as `cookies`, for `url` inside the top frame `top`.
    pub(crate) fn content_setting(&self, kind: &str, url: &Url, top: &Url) -> &str {
        if matches!(kind, "cookies" | "images" | "javascript")
            && (self.is_extension_url(url) || url.scheme() == "chrome")
        {
            return "allow";
        }
        let covers = |rule: &&Rule| {
            let mut pairs = rule.patterns.iter().zip([url, top]);
            rule.kind == kind && pairs.all(|(pattern, url)| pattern.as_ref().is_none_or(|it| it.matches(url)))
        };
        let rules = self.peek::<Rules>().filter(|rules| !rules.are_suspended).into_iter().flat_map(|rules| &rules.all);
        let narrowness = |rule: &&Rule| rule.patterns.each_ref().map(|it| it.as_ref().map(MatchPattern::narrowness));
        let default = DEFAULTS.iter().find(|it| it.0 == kind).expect("the type is listed").1;
        rules.filter(covers).max_by_key(narrowness).map_or(default, |rule| &rule.setting)
    }
}

fn observe(browser: &mut Browser, change: &Change) {
    match change {
        Change::Unloaded(super::Interruption::Disable) => browser.state::<Rules>().are_suspended = true,
        Change::Reloaded(_) => browser.state::<Rules>().are_suspended = false,
        _ => {}
    }
}

fn kind_of(call: &Call) -> &'static str {
    call.name.split('.').nth(1).expect("a function is named after its type")
}

fn is_for_incognito(call: &Call) -> bool {
    call.arg(0)["scope"] == "incognito_session_only" || call.arg(0)["incognito"] == true
}

fn get(browser: &mut Browser, call: &Call) -> Reply {
    let read = |text: &str| parse_url(text, None).ok_or_else(|| format!("The URL \"{text}\" is invalid."));
    let url = read(call.arg(0)["primaryUrl"].as_str().unwrap_or_default())?;
    let top = call.arg(0)["secondaryUrl"].as_str().map(read).transpose()?;
    if is_for_incognito(call) {
        return Err(NO_INCOGNITO.into());
    }
    Ok(json!({ "setting": browser.content_setting(kind_of(call), &url, top.as_ref().unwrap_or(&url)) }).into())
}

fn read_pattern(text: &str) -> Result<Option<MatchPattern>, ApiError> {
    let pattern = MatchPattern::parse(text, Schemes::WEB_AND_FILE).map_err(|error| error.to_string())?;
    match text.strip_prefix("file:") {
        Some(path) if path.contains('*') => Err("Path wildcards in file URL patterns are not allowed.".into()),
        None if !pattern.has_any_path() => Err("Specific paths are not allowed.".into()),
        _ => Ok((!matches!(text, ALL_URLS | "*://*/*")).then_some(pattern)),
    }
}

fn set(browser: &mut Browser, call: &Call) -> Reply {
    let (kind, details) = (kind_of(call), call.arg(0));
    if RETIRED.contains(&kind) {
        return Ok(Answer::NOTHING);
    }
    let pattern = |name: &str| read_pattern(details[name].as_str().unwrap_or(ALL_URLS));
    let (patterns, setting) = (
        [pattern("primaryPattern")?, pattern("secondaryPattern")?],
        call.arg(0)["setting"].as_str().unwrap_or_default(),
    );
    let refusal = match (kind, &patterns) {
        ("camera" | "microphone", [None, None]) if setting == "allow" => {
            format!("'allow' is not supported as the default setting of {kind}.")
        }
        ("autoVerify", [Some(_), _] | [_, Some(_)]) => {
            "Site-specific settings are not allowed for this type. The URL pattern must be '<all_urls>'.".into()
        }
        (_, [site, top @ Some(_)]) if kind != "cookies" && site != top => {
            "Embedded patterns are not supported for this setting.".into()
        }
        _ if is_for_incognito(call) => NO_INCOGNITO.into(),
        _ => {
            let rules = &mut browser.state::<Rules>().all;
            rules.retain(|rule| (rule.kind, &rule.patterns) != (kind, &patterns));
            rules.push(Rule { kind, patterns, setting: setting.into() });
            return Ok(Answer::NOTHING);
        }
    };
    Err(refusal.into())
}

fn clear(browser: &mut Browser, call: &Call) -> Reply {
    if !is_for_incognito(call) {
        browser.state::<Rules>().all.retain(|rule| rule.kind != kind_of(call));
    }
    Ok(Answer::NOTHING)
}

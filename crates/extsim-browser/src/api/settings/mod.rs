//! The browser's settings that an extension can take control of: `chrome.privacy`, `proxy` and `fontSettings`.

pub(super) mod fonts;
mod proxy;

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::Browser;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Lists each `ChromeSetting` once, with the value that it has in a new profile.
macro_rules! chrome_settings {
    ($($name:literal: $default:tt,)*) => {
        pub(super) const NAMESPACE: Namespace = Namespace {
            functions: &[$(
                (concat!($name, ".clear"), Handler::Async(clear)),
                (concat!($name, ".get"), Handler::Async(get)),
                (concat!($name, ".set"), Handler::Async(set)),
            )*],
            events: &[$(concat!($name, ".onChange"),)*],
            observe: None,
        };

        /// The setting that a function belongs to.
        fn setting_of(call: &Call) -> Setting {
            let (key, default, event) = match call.name.rsplit_once('.') {
                $(Some(($name, _)) => ($name, json!($default), concat!($name, ".onChange")),)*
                _ => unreachable!("only a setting's functions have these handlers"),
            };
            Setting { key: key.into(), default, field: "value", event, subject: json!({}) }
        }
    };
}

chrome_settings! {
    "privacy.network.networkPredictionEnabled": true,
    "privacy.network.webRTCIPHandlingPolicy": "default",
    "privacy.services.alternateErrorPagesEnabled": true,
    "privacy.services.autofillAddressEnabled": true,
    "privacy.services.autofillCreditCardEnabled": true,
    "privacy.services.autofillEnabled": true,
    "privacy.services.autofillSettings": [],
    "privacy.services.passwordSavingEnabled": true,
    "privacy.services.safeBrowsingEnabled": true,
    "privacy.services.safeBrowsingExtendedReportingEnabled": false,
    "privacy.services.searchSuggestEnabled": true,
    "privacy.services.spellingServiceEnabled": false,
    "privacy.services.translationServiceEnabled": true,
    "privacy.websites.adMeasurementEnabled": false,
    "privacy.websites.doNotTrackEnabled": false,
    "privacy.websites.fledgeEnabled": false,
    "privacy.websites.hyperlinkAuditingEnabled": true,
    "privacy.websites.referrersEnabled": true,
    "privacy.websites.thirdPartyCookiesAllowed": ALLOWS_THIRD_PARTY_COOKIES,
    "privacy.websites.topicsEnabled": false,
    "proxy.settings": { "mode": "system" },
}

const ALLOWS_THIRD_PARTY_COOKIES: bool = false;
const NO_INCOGNITO: &str = "You do not have permission to access incognito preferences.";

/// The values that the extension has set, by key and scope.
#[derive(Default)]
struct Overrides(BTreeMap<(String, Scope), Value>);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Regular,
    /// Wins over the other.
    RegularOnly,
}

struct Setting {
    key: String,
    default: Value,
    /// What answers and events call the value.
    field: &'static str,
    event: &'static str,
    /// What its event says besides, in an object.
    subject: Value,
}

impl Browser {
    fn overridden_setting(&self, key: &str) -> Option<&Value> {
        let overrides = &self.peek::<Overrides>()?.0;
        [Scope::RegularOnly, Scope::Regular].iter().find_map(|scope| overrides.get(&(key.into(), *scope)))
    }

    pub(crate) fn allows_third_party_cookies(&self) -> bool {
        let own = self.overridden_setting("privacy.websites.thirdPartyCookiesAllowed").filter(|_| self.is_enabled());
        own.and_then(Value::as_bool).unwrap_or(ALLOWS_THIRD_PARTY_COOKIES)
    }
}

impl Setting {
    fn read(&self, browser: &Browser) -> Value {
        let own = browser.overridden_setting(&self.key);
        let level = if own.is_some() { "controlled_by_this_extension" } else { "controllable_by_this_extension" };
        json!({ "levelOfControl": level, self.field: own.unwrap_or(&self.default) })
    }

    /// `None` gives up control.
    fn write(&self, browser: &mut Browser, scope: Scope, value: Option<Value>) -> Reply {
        let before = self.read(browser);
        let (overrides, key) = (&mut browser.state::<Overrides>().0, (self.key.clone(), scope));
        match value {
            Some(value) => overrides.insert(key, value),
            None => overrides.remove(&key),
        };
        let mut details = self.read(browser);
        if details != before {
            self.subject.as_object().into_iter().flatten().for_each(|(key, value)| details[key] = value.clone());
            browser.emit(self.event, vec![details]);
        }
        Ok(Answer::NOTHING)
    }
}

/// `None` for a scope of incognito windows, which the extension is not allowed in.
fn scope_in(call: &Call) -> Option<Scope> {
    match call.arg(0)["scope"].as_str() {
        None | Some("regular") => Some(Scope::Regular),
        Some("regular_only") => Some(Scope::RegularOnly),
        Some(_) => None,
    }
}

fn get(browser: &mut Browser, call: &Call) -> Reply {
    if call.arg(0)["incognito"] == true {
        return Err(NO_INCOGNITO.into());
    }
    Ok(setting_of(call).read(browser).into())
}

fn set(browser: &mut Browser, call: &Call) -> Reply {
    let (setting, scope, value) = (setting_of(call), scope_in(call).ok_or(NO_INCOGNITO)?, &call.arg(0)["value"]);
    let value = match setting.key.trim_start_matches("privacy.websites.") {
        "proxy.settings" => proxy::normalized(value)?,
        "adMeasurementEnabled" | "fledgeEnabled" | "topicsEnabled" if *value == true => {
            return Err("Extensions aren’t allowed to enable Privacy Sandbox APIs.".into());
        }
        _ => value.clone(),
    };
    setting.write(browser, scope, Some(value))
}

fn clear(browser: &mut Browser, call: &Call) -> Reply {
    scope_in(call).map_or(Ok(Answer::NOTHING), |scope| setting_of(call).write(browser, scope, None))
}

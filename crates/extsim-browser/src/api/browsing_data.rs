//! `chrome.browsingData`. A kind of data that the simulated browser never stores has nothing to remove.

use super::{Answer, Call, Handler, Namespace, Reply};
use crate::Browser;
use crate::net::{origin_of, parse_url};
use crate::protocol::ApiError;
use crate::web::clearing::Store;
use crate::web::cookies::{Cause, Cookie, registrable_domain};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

const HOUR: f64 = 3_600_000.0;
const NOT_BY_ORIGIN: [&str; 3] = ["downloads", "formData", "history"];

/// Each kind, and whether a new profile's dialog has it ticked.
const KINDS: [(&str, bool); 12] = [
    ("cache", true),
    ("cacheStorage", true),
    ("cookies", true),
    ("downloads", true),
    ("fileSystems", true),
    ("formData", false),
    ("history", true),
    ("indexedDB", true),
    ("localStorage", true),
    ("passwords", false),
    ("pluginData", false),
    ("serviceWorkers", true),
];

macro_rules! removing {
    ($kind:literal) => {
        Handler::Async(|browser, call| remove(browser, call, &json!({ $kind: true })))
    };
}

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("browsingData.remove", Handler::Async(|browser, call| remove(browser, call, call.arg(1)))),
        ("browsingData.removeAppcache", removing!("appcache")),
        ("browsingData.removeCache", removing!("cache")),
        ("browsingData.removeCacheStorage", removing!("cacheStorage")),
        ("browsingData.removeCookies", removing!("cookies")),
        ("browsingData.removeDownloads", removing!("downloads")),
        ("browsingData.removeFileSystems", removing!("fileSystems")),
        ("browsingData.removeFormData", removing!("formData")),
        ("browsingData.removeHistory", removing!("history")),
        ("browsingData.removeIndexedDB", removing!("indexedDB")),
        ("browsingData.removeLocalStorage", removing!("localStorage")),
        ("browsingData.removePasswords", Handler::Async(|_, _| Err("Requested data type is deprecated.".into()))),
        ("browsingData.removePluginData", removing!("pluginData")),
        ("browsingData.removeServiceWorkers", removing!("serviceWorkers")),
        ("browsingData.removeWebSQL", removing!("webSQL")),
        ("browsingData.settings", Handler::Async(settings)),
    ],
    events: &[],
    observe: None,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Options {
    since: Option<f64>,
    origins: Option<Vec<String>>,
    exclude_origins: Option<Vec<String>>,
    origin_types: Option<Value>,
}

/// Whose data goes.
struct Choice {
    listed: Vec<Url>,
    spares_listed: bool,
    has_web: bool,
    has_extension: bool,
}

impl Choice {
    fn of(options: Options) -> Result<Choice, ApiError> {
        if options.origins.is_some() && options.exclude_origins.is_some() {
            return Err("Don't set both 'origins' and 'excludeOrigins' at the same time.".into());
        }
        let read = |text: String| {
            let url = parse_url(&text, None).filter(|url| origin_of(url) != "null");
            url.ok_or_else(|| format!("'{text}' is not a valid origin."))
        };
        let types = options.origin_types.unwrap_or_else(|| json!({ "unprotectedWeb": true }));
        Ok(Choice {
            spares_listed: options.origins.is_none(),
            listed: options
                .origins
                .or(options.exclude_origins)
                .into_iter()
                .flatten()
                .map(read)
                .collect::<Result<_, _>>()?,
            has_web: types["unprotectedWeb"] == true,
            has_extension: types["extension"] == true,
        })
    }

    fn has_origin(&self, origin: &str) -> bool {
        (if origin.starts_with("chrome-extension:") { self.has_extension } else { self.has_web })
            && self.listed.iter().any(|url| origin_of(url) == origin) != self.spares_listed
    }

    /// Cookies belong to no origin, so they go by registrable domain.
    fn has_cookie(&self, cookie: &Cookie) -> bool {
        let mut sites =
            self.listed.iter().filter_map(Url::host_str).map(|host| registrable_domain(host).unwrap_or(host));
        self.has_web && sites.any(|site| site == cookie.site()) != self.spares_listed
    }
}

fn remove(browser: &mut Browser, call: &Call, kinds: &Value) -> Reply {
    let options: Options = call.parse(0)?;
    let (since, choice) = (options.since.unwrap_or_default(), Choice::of(options)?);
    let is_wanted = |kind: &str| kinds[kind] == true;
    if !choice.listed.is_empty() && NOT_BY_ORIGIN.into_iter().any(is_wanted) {
        return Err("At least one data type doesn't support filtering by origin.".into());
    }
    if is_wanted("history") {
        browser.clear_history(since);
    }
    if is_wanted("downloads") {
        browser.clear_downloads(since);
    }
    if is_wanted("cookies") {
        browser.with_jar(|_, jar| jar.remove(Cause::Explicit, |it| it.created >= since && choice.has_cookie(it)));
    }
    for (kind, store) in
        [("cacheStorage", Store::Caches), ("indexedDB", Store::Databases), ("localStorage", Store::Areas)]
    {
        if is_wanted(kind) {
            browser.clear_store(store, since, |origin| choice.has_origin(origin));
        }
    }
    Ok(Answer::NOTHING)
}

fn settings(browser: &mut Browser, _: &Call) -> Reply {
    Ok(json!({
        "dataRemovalPermitted": KINDS.into_iter().map(|(kind, _)| (kind, true)).collect::<Value>(),
        "dataToRemove": KINDS.into_iter().collect::<Value>(),
        "options": {
            "originTypes": { "extension": false, "protectedWeb": false, "unprotectedWeb": true },
            "since": browser.date() - HOUR,
        },
    })
    .into())
}

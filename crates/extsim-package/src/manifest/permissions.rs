//! API permissions and host permissions. Chromium ignores the ones that it will not grant.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::json::Node;
use crate::pattern::{MatchPattern, Schemes};

const NEVER_OPTIONAL: [&str; 9] = [
    "debugger",
    "declarativeNetRequest",
    "fontSettings",
    "geolocation",
    "proxy",
    "tts",
    "ttsEngine",
    "unlimitedStorage",
    "webAuthenticationProxy",
];

/// The names under `key` that an extension can be granted. Match patterns belong under `hosts_key`.
pub(super) fn names(root: &Node<'_>, key: &'static str, hosts_key: &str) -> BTreeSet<String> {
    let granted = root.get(key).items().into_iter().filter_map(|item| {
        // A Chrome App's permission with details is an object with one key.
        let with_details = item.value.and_then(Value::as_object).filter(|fields| fields.len() == 1);
        let name =
            with_details.and_then(|fields| fields.keys().next()).map(String::as_str).or_else(|| item.string())?;
        let (reason, fix) = if name.parse::<MatchPattern>().is_ok() {
            ("it is a match pattern", format!("move it to \"{hosts_key}\""))
        } else if !extsim_schema::is_known_permission(name) {
            ("Chromium has no such permission", "correct its spelling, or remove it".into())
        } else if !extsim_schema::is_grantable_permission(name) {
            ("an ordinary Manifest V3 extension on Linux does not get it", "remove it".into())
        } else if key == "optional_permissions" && NEVER_OPTIONAL.contains(&name) {
            ("it cannot be optional", "move it to \"permissions\"".into())
        } else {
            return Some(name.to_owned());
        };
        item.warn(format!("\"{name}\" is ignored: {reason}"), fix);
        None
    });
    granted.collect()
}

pub(super) fn hosts(list: &Node<'_>) -> Vec<MatchPattern> {
    let patterns = list.strings().into_iter().filter_map(|(text, item)| {
        MatchPattern::parse(text, Schemes::HOST_PERMISSIONS)
            .map_err(|error| item.warn(format!("\"{text}\" is ignored: {error}"), error.fix(text)))
            .ok()
    });
    patterns.map(MatchPattern::with_any_path).collect()
}

//! The rules for keys that [`Manifest`](super::Manifest) only carries in its JSON.

use std::collections::BTreeSet;

use serde_json::Value;
use url::Url;

use super::references::{References, Use};
use crate::id;
use crate::json::Node;

/// The major version of the Chromium that is simulated.
const CHROMIUM_VERSION: u32 = 156;

const KNOWN_KEYS: &str = "$schema action author automation background browser_specific_settings \
    chrome_settings_overrides chrome_url_overrides commands content_scripts content_security_policy \
    cross_origin_embedder_policy cross_origin_opener_policy current_locale declarative_net_request default_locale \
    description devtools_page differential_fingerprint event_rules export externally_connectable file_browser_handlers \
    file_handlers file_system_provider_capabilities homepage_url host_permissions icons import incognito \
    input_components key manifest_version message_serialization mime_types_handler minimum_chrome_version name oauth2 \
    offline_enabled omnibox optional_host_permissions optional_permissions options_page options_ui permissions \
    protocol_handlers requirements sandbox short_name side_panel storage theme trial_tokens tts_engine update_url \
    version version_name web_accessible_resources";

/// Whether the rest of the manifest is worth reading: under another version, every other fault would be noise.
pub(crate) fn is_version_3(root: &Node<'_>) -> bool {
    let Some(root) = root.clone().object() else { return false };
    let node = root.get("manifest_version").required("3");
    match node.value.map(Value::as_u64) {
        Some(Some(3)) => return true,
        Some(Some(4..)) => {
            node.warn("this version is newer than Chromium knows, and is read as 3", "write 3");
            return true;
        }
        Some(Some(version)) => {
            let fix =
                "give the Manifest V3 build, or migrate: https://developer.chrome.com/docs/extensions/develop/migrate";
            node.error(format!("Chromium no longer runs Manifest V{version} extensions"), fix);
        }
        Some(None) => node.error("expected an integer", "write 3, with no quotes or decimal point"),
        None => {}
    }
    false
}

pub(super) fn version(node: &Node<'_>) -> Option<String> {
    let text = node.string()?;
    if major_version(text).is_none() {
        let fix = "write one to four integers with dots between, such as \"1.0.2\"; a label goes in \"version_name\"";
        node.error(format!("\"{text}\" is not a version"), fix);
    }
    Some(text.into())
}

fn major_version(text: &str) -> Option<u32> {
    let parts: Vec<u32> = text.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let is_plain = !text.contains('+') && text.starts_with(&parts[0].to_string()) && !text.starts_with("00");
    (parts.len() <= 4 && is_plain).then_some(parts[0])
}

pub(super) fn check<'a>(root: &Node<'a>, files: &mut References<'a>) {
    for (key, node) in root.entries() {
        match key {
            "description" | "version_name" => drop(node.string()),
            "short_name" => drop(node.nonempty_string()),
            "offline_enabled" => drop(node.flag()),
            "incognito" => drop(node.one_of(&[("spanning", ()), ("split", ()), ("not_allowed", ())])),
            "cross_origin_embedder_policy" | "cross_origin_opener_policy" => drop(node.object()),
            "icons" => files.icons(&node),
            "storage" => drop(files.file(&node.get("managed_schema"), Use::Schema)),
            "omnibox" => drop(node.object().and_then(|it| it.get("keyword").required("\"go\"").nonempty_string())),
            "oauth2" => drop(node.object().map(|it| it.get("scopes").required("[]").strings())),
            "homepage_url" => url(&node, |url| matches!(url.scheme(), "http" | "https")),
            "update_url" => url(&node, |url| url.fragment().is_none()),
            "minimum_chrome_version" => minimum_version(&node),
            "key" if node.string().is_some_and(|key| id::from_key(key).is_none()) => {
                node.error("this is not a public key in base64", "paste the whole key on one line, or remove it");
            }
            "browser_action" | "page_action" => node.warn("Manifest V3 ignores this key", "rename it to \"action\""),
            _ if !KNOWN_KEYS.split_whitespace().any(|known| known == key) => {
                node.warn("Chromium ignores this key", "correct its spelling, or remove it");
            }
            _ => {}
        }
    }
}

fn url(node: &Node<'_>, is_allowed: fn(&Url) -> bool) {
    if let Some(text) = node.string().filter(|text| !Url::parse(text).is_ok_and(|url| is_allowed(&url))) {
        node.error(format!("\"{text}\" is not allowed here"), "give a whole https:// address, or remove the key");
    }
}

fn minimum_version(node: &Node<'_>) {
    if let Some(major) = version(node).and_then(|text| major_version(&text)).filter(|it| *it > CHROMIUM_VERSION) {
        let message = format!("the extension needs Chromium {major}, and extsim simulates {CHROMIUM_VERSION}");
        node.error(message, format!("write \"{CHROMIUM_VERSION}\" or less"));
    }
}

pub(super) fn rule_sets<'a>(node: Node<'a>, permissions: &BTreeSet<String>, files: &mut References<'a>) {
    let Some(node) = node.object() else { return };
    if !permissions.contains("declarativeNetRequest") && !permissions.contains("declarativeNetRequestWithHostAccess") {
        node.error("this key needs a permission", "add \"declarativeNetRequest\" to \"permissions\"");
    }
    let mut ids = BTreeSet::new();
    for set in node.get("rule_resources").items().into_iter().filter_map(Node::object) {
        let id = set.get("id").required("\"rules\"");
        if id.nonempty_string().is_some_and(|id| id.starts_with('_') || !ids.insert(id)) {
            id.error("an ID must be unique, and cannot begin with _", "choose another");
        }
        set.get("enabled").required("true").flag();
        files.file(&set.get("path").required("\"rules.json\""), Use::Rules);
    }
}

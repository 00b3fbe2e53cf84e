//! manifest.json.

mod access;
mod commands;
mod content_script;

use std::collections::BTreeSet;

use serde_json::Value;
use url::Url;

use self::access::ExposedResources;
pub use self::access::ExternallyConnectable;
pub use self::commands::Command;
pub use self::content_script::{ContentScript, RunAt, World};
use crate::files::{decode_url_path, normalize};
use crate::json::Node;
use crate::pattern::{MatchPattern, Schemes};

pub(crate) const FILE: &str = "manifest.json";

const DEFAULT_POLICY: &str = "script-src 'self';";
const DEFAULT_SANDBOX_POLICY: &str = "sandbox allow-scripts allow-forms allow-popups allow-modals; \
    script-src 'self' 'unsafe-inline' 'unsafe-eval'; child-src 'self';";

/// What an extension declares. Keys that have no field here are in [`Manifest::json`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Manifest {
    /// The whole manifest, localized, as `runtime.getManifest()` returns it.
    pub json: Value,
    pub name: String,
    pub version: String,
    pub default_locale: Option<String>,
    pub background: Option<Background>,
    pub permissions: BTreeSet<String>,
    pub optional_permissions: BTreeSet<String>,
    pub host_permissions: Vec<MatchPattern>,
    pub optional_host_permissions: Vec<MatchPattern>,
    pub content_scripts: Vec<ContentScript>,
    pub externally_connectable: Option<ExternallyConnectable>,
    /// The policy of the extension's pages and worker: the manifest's, or Chromium's default.
    pub content_security_policy: String,
    /// The policy of the sandboxed pages: the manifest's, or Chromium's default.
    pub sandbox_content_security_policy: String,
    /// Paths, which may hold `*`. See [`Manifest::is_sandboxed`].
    pub sandbox_pages: Vec<String>,
    pub action: Option<Action>,
    pub options_page: Option<OptionsPage>,
    /// Sorted by name.
    pub commands: Vec<Command>,
    exposed_resources: Vec<ExposedResources>,
}

/// The extension's service worker.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Background {
    /// The script's path, with no leading `/`.
    pub service_worker: String,
    pub is_module: bool,
}

/// The extension's toolbar button.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    pub default_title: Option<String>,
    /// For [`Extension::url`](crate::Extension::url).
    pub default_popup: Option<String>,
    /// False if `default_state` is `disabled`.
    pub is_enabled: bool,
}

/// The page that `options_ui` or `options_page` names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionsPage {
    /// For [`Extension::url`](crate::Extension::url).
    pub page: String,
    pub open_in_tab: bool,
}

impl Manifest {
    /// Whether the manifest has a key, such as `action` or `background.service_worker`.
    pub fn has_key(&self, key: &str) -> bool {
        key.split('.').try_fold(&self.json, |value, key| value.get(key)).is_some()
    }

    /// Whether a document at `initiator`, outside the extension, may load the file at a URL's `path`.
    pub fn is_web_accessible(&self, path: &str, initiator: &Url) -> bool {
        normalize(&decode_url_path(path))
            .is_ok_and(|path| self.exposed_resources.iter().any(|entry| entry.exposes(&path, initiator)))
    }

    /// Whether the page at a URL's `path` runs in a sandbox, with no extension APIs.
    pub fn is_sandboxed(&self, path: &str) -> bool {
        access::is_listed(&self.sandbox_pages, &decode_url_path(path))
    }

    pub(crate) fn read(root: &Node<'_>) -> Self {
        let objects = |key| root.get(key).items().into_iter().filter_map(Node::object);
        let policy = |key, default| root.get("content_security_policy").get(key).string().unwrap_or(default).into();
        Self {
            json: root.value.cloned().unwrap_or_default(),
            name: text(&root.get("name").required("\"My extension\"")).unwrap_or_default(),
            version: text(&root.get("version").required("\"1.0\"")).unwrap_or_default(),
            default_locale: text(&root.get("default_locale")),
            background: root.get("background").object().and_then(|node| background(&node)),
            permissions: texts(&root.get("permissions")).into_iter().collect(),
            optional_permissions: texts(&root.get("optional_permissions")).into_iter().collect(),
            host_permissions: hosts(&root.get("host_permissions")),
            optional_host_permissions: hosts(&root.get("optional_host_permissions")),
            content_scripts: objects("content_scripts").map(|node| ContentScript::read(&node)).collect(),
            externally_connectable: root
                .get("externally_connectable")
                .object()
                .map(|node| ExternallyConnectable::read(&node)),
            content_security_policy: policy("extension_pages", DEFAULT_POLICY),
            sandbox_content_security_policy: policy("sandbox", DEFAULT_SANDBOX_POLICY),
            sandbox_pages: texts(&root.get("sandbox").get("pages")),
            action: root.get("action").object().map(|node| action(&node)),
            options_page: options_page(root),
            commands: commands::read(&root.get("commands")),
            exposed_resources: objects("web_accessible_resources").map(|node| ExposedResources::read(&node)).collect(),
        }
    }
}

fn background(node: &Node<'_>) -> Option<Background> {
    let service_worker = file_path(&node.get("service_worker"))?;
    let is_module = node.get("type").one_of(&[("classic", false), ("module", true)]).unwrap_or(false);
    Some(Background { service_worker, is_module })
}

fn action(node: &Node<'_>) -> Action {
    Action {
        default_title: text(&node.get("default_title")),
        default_popup: text(&node.get("default_popup")).filter(|popup| !popup.is_empty()),
        is_enabled: node.get("default_state").one_of(&[("enabled", true), ("disabled", false)]).unwrap_or(true),
    }
}

fn options_page(root: &Node<'_>) -> Option<OptionsPage> {
    let ui = root.get("options_ui");
    match text(&ui.get("page")) {
        Some(page) => Some(OptionsPage { page, open_in_tab: ui.get("open_in_tab").flag().unwrap_or(false) }),
        None => Some(OptionsPage { page: text(&root.get("options_page"))?, open_in_tab: true }),
    }
}

fn hosts(list: &Node<'_>) -> Vec<MatchPattern> {
    let patterns = list.strings().into_iter().filter_map(|(text, item)| {
        MatchPattern::parse(text, Schemes::HOST_PERMISSIONS)
            .map_err(|error| item.warn(format!("\"{text}\" is ignored: {error}"), error.fix(text)))
            .ok()
    });
    patterns.map(MatchPattern::with_any_path).collect()
}

fn pattern(node: &Node<'_>, schemes: Schemes) -> Option<MatchPattern> {
    let text = node.string()?;
    MatchPattern::parse(text, schemes)
        .map_err(|error| node.error(format!("\"{text}\" is not a valid match pattern: {error}"), error.fix(text)))
        .ok()
}

fn file_path(node: &Node<'_>) -> Option<String> {
    normalize(node.string()?).map_err(|error| node.error(error, "give a path inside the extension's folder")).ok()
}

fn text(node: &Node<'_>) -> Option<String> {
    node.string().map(String::from)
}

fn texts(list: &Node<'_>) -> Vec<String> {
    list.strings().into_iter().map(|(text, _)| text.into()).collect()
}

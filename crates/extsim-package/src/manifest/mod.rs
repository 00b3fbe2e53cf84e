//! manifest.json.

mod access;
mod checks;
mod commands;
mod content_script;
mod pages;
mod permissions;
mod policy;
mod references;

use std::collections::BTreeSet;

use serde_json::Value;
use url::Url;

use self::access::ExposedResources;
pub use self::access::ExternallyConnectable;
pub(crate) use self::checks::is_version_3;
pub use self::commands::Command;
pub use self::content_script::{ContentScript, RunAt, World};
pub use self::pages::{Action, OptionsPage};
pub(crate) use self::references::References;
use self::references::Use;
use crate::files::{decode_url_path, normalize};
use crate::json::Node;
use crate::pattern::{MatchPattern, Schemes};

pub(crate) const FILE: &str = "manifest.json";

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
    /// Without the names that Chromium ignores.
    pub permissions: BTreeSet<String>,
    pub optional_permissions: BTreeSet<String>,
    /// Each has the path `/*`, whatever the manifest says.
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

    pub(crate) fn read<'a>(root: &Node<'a>, files: &mut References<'a>) -> Self {
        let (content_security_policy, sandbox_content_security_policy) =
            policy::read(&root.get("content_security_policy"));
        let scripts = root.get("content_scripts").items().into_iter().filter_map(Node::object);
        let connectable = root.get("externally_connectable").object();
        let manifest = Self {
            json: root.value.cloned().unwrap_or_default(),
            name: root.get("name").required("\"My extension\"").nonempty_string().unwrap_or_default().into(),
            version: checks::version(&root.get("version").required("\"1.0\"")).unwrap_or_default(),
            default_locale: text(&root.get("default_locale")),
            background: background(&root.get("background"), files),
            permissions: permissions::names(root, "permissions", "host_permissions"),
            optional_permissions: permissions::names(root, "optional_permissions", "optional_host_permissions"),
            host_permissions: permissions::hosts(&root.get("host_permissions")),
            optional_host_permissions: permissions::hosts(&root.get("optional_host_permissions")),
            content_scripts: scripts.filter_map(|node| ContentScript::read(&node, files)).collect(),
            externally_connectable: connectable.map(|node| ExternallyConnectable::read(&node)),
            content_security_policy,
            sandbox_content_security_policy,
            sandbox_pages: texts(&root.get("sandbox").get("pages")),
            action: root.get("action").object().map(|node| pages::action(&node, files)),
            options_page: pages::options(root, files),
            commands: commands::read(&root.get("commands")),
            exposed_resources: ExposedResources::read_all(&root.get("web_accessible_resources")),
        };
        pages::check_others(root, files);
        checks::rule_sets(root.get("declarative_net_request"), &manifest.permissions, files);
        checks::check(root, files);
        manifest
    }
}

fn background<'a>(node: &Node<'a>, files: &mut References<'a>) -> Option<Background> {
    let worker = node.get("service_worker");
    if node.is_present() && !worker.is_present() {
        let fix = "write { \"service_worker\": \"background.js\" }";
        node.warn("nothing runs in the background: Manifest V3 has only service workers", fix);
    }
    let service_worker = files.url(&worker, Use::Worker)?;
    let is_module = node.get("type").one_of(&[("classic", false), ("module", true)]).unwrap_or(false);
    Some(Background { service_worker, is_module })
}

fn pattern(node: &Node<'_>, schemes: Schemes) -> Option<MatchPattern> {
    let text = node.string()?;
    MatchPattern::parse(text, schemes)
        .map_err(|error| node.error(format!("\"{text}\" is not a valid match pattern: {error}"), error.fix(text)))
        .ok()
}

fn text(node: &Node<'_>) -> Option<String> {
    node.string().map(String::from)
}

fn texts(list: &Node<'_>) -> Vec<String> {
    list.strings().into_iter().map(|(text, _)| text.into()).collect()
}

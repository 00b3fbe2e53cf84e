//! Who outside the extension may reach it: `web_accessible_resources` and `externally_connectable`.

use url::Url;

use super::pattern;
use crate::id;
use crate::json::Node;
use crate::pattern::{MatchPattern, Schemes, glob_matches};

/// The pages and extensions that may send messages to the extension.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExternallyConnectable {
    pub matches: Vec<MatchPattern>,
    /// Extension IDs, or `*`.
    pub ids: Vec<String>,
}

impl ExternallyConnectable {
    /// Whether a page at `url` may connect.
    pub fn matches(&self, url: &Url) -> bool {
        self.matches.iter().any(|pattern| pattern.matches(url))
    }

    pub(super) fn read(node: &Node<'_>) -> Self {
        let matches = node.get("matches").items().iter().filter_map(|item| pattern(item, Schemes::ALL)).collect();
        Self { matches, ids: ids(&node.get("ids")) }
    }
}

/// One entry of `web_accessible_resources`.
#[derive(Clone, Debug)]
pub(super) struct ExposedResources {
    resources: Vec<String>,
    matches: Vec<MatchPattern>,
    extension_ids: Vec<String>,
}

impl ExposedResources {
    pub fn read_all(list: &Node<'_>) -> Vec<Self> {
        let entries = list.items().into_iter().filter_map(|item| {
            let Some(path) = item.value.filter(|value| value.is_string()) else { return item.object() };
            let fix = format!("write {{ \"resources\": [{path}], \"matches\": [\"<all_urls>\"] }}");
            item.error("in Manifest V3 each entry is an object", fix);
            None
        });
        entries.map(|entry| Self::read(&entry)).collect()
    }

    fn read(node: &Node<'_>) -> Self {
        let resources = super::texts(&node.get("resources").required("[\"image.png\"]"));
        let matches = node.get("matches").items().into_iter().filter_map(|item| {
            let pattern = pattern(&item, Schemes::ALL)?;
            if !pattern.has_any_path() {
                let fix = format!("write \"{}\"", pattern.clone().with_any_path());
                item.error("resources are exposed to whole origins, so the path must be /*", fix);
            }
            Some(pattern)
        });
        let (matches, extension_ids) = (matches.collect(), ids(&node.get("extension_ids")));
        if extension_ids.len() > 1 && extension_ids.iter().any(|id| id == "*") {
            node.get("extension_ids").error("\"*\" must be the only entry", "remove the others");
        }
        let is_dynamic = node.get("use_dynamic_url").flag() == Some(true);
        if !is_dynamic && !node.get("extension_ids").is_present() {
            node.get("matches").required("[\"<all_urls>\"]");
        }
        Self { resources, matches, extension_ids }
    }

    pub fn exposes(&self, path: &str, initiator: &Url) -> bool {
        let is_listed_extension = initiator.scheme() == "chrome-extension"
            && self.extension_ids.iter().any(|id| id == "*" || Some(id.as_str()) == initiator.host_str());
        (is_listed_extension || self.matches.iter().any(|pattern| pattern.matches_origin(initiator)))
            && is_listed(&self.resources, path)
    }
}

/// Whether one of the manifest's paths with wildcards names `path`.
pub(super) fn is_listed(globs: &[String], path: &str) -> bool {
    globs.iter().any(|glob| glob_matches(glob.trim_start_matches('/'), path.trim_start_matches('/'), false))
}

fn ids(list: &Node<'_>) -> Vec<String> {
    let ids = list.strings().into_iter().map(|(id, item)| {
        if id != "*" && !id::is_valid(id) {
            item.error(format!("\"{id}\" is not an extension ID"), "give 32 letters from a to p, or \"*\"");
        }
        id.to_owned()
    });
    ids.collect()
}

//! `content_scripts`.

use serde::{Deserialize, Serialize};
use serde_json::json;
use url::Url;

use super::references::{PLAIN_PATH, References, Use, has_type, is_plain, is_source};
use super::{pattern, texts};
use crate::files::{FileError, normalize};
use crate::json::Node;
use crate::pattern::{MatchPattern, Schemes, glob_matches};

/// When a script enters a document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RunAt {
    DocumentStart,
    DocumentEnd,
    #[default]
    DocumentIdle,
}

/// The JavaScript world of a document in which a script runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum World {
    Main,
    #[default]
    Isolated,
    UserScript,
    /// The isolated world of an extension that has been unloaded this many times. Its orphans keep the earlier ones.
    #[serde(skip)]
    Renewed(u32),
    /// A world of `chrome.userScripts`, by a digest of its ID.
    #[serde(skip)]
    OfUserScripts(u64),
}

impl World {
    pub fn is_for_user_scripts(self) -> bool {
        matches!(self, World::UserScript | World::OfUserScripts(_))
    }
}

/// Scripts and style sheets, and the documents that get them. To register one at run time, fill in the default.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContentScript {
    pub matches: Vec<MatchPattern>,
    pub exclude_matches: Vec<MatchPattern>,
    pub include_globs: Vec<String>,
    pub exclude_globs: Vec<String>,
    /// Paths for [`Files::text`](crate::Files::text), with no leading `/`.
    pub js: Vec<String>,
    pub css: Vec<String>,
    pub run_at: RunAt,
    pub world: World,
    pub all_frames: bool,
    pub match_about_blank: bool,
    pub match_origin_as_fallback: bool,
}

impl ContentScript {
    /// Whether a document at `url` passes the patterns and the globs.
    pub fn matches(&self, url: &Url) -> bool {
        let passes_globs = self.include_globs.is_empty() || any_glob(&self.include_globs, url);
        any_pattern(&self.matches, url) && passes_globs && !self.excludes(url)
    }

    /// For a user script, a glob is an alternative to the patterns and does not narrow them.
    pub fn matches_as_user_script(&self, url: &Url) -> bool {
        (any_pattern(&self.matches, url) || any_glob(&self.include_globs, url)) && !self.excludes(url)
    }

    fn excludes(&self, url: &Url) -> bool {
        any_pattern(&self.exclude_matches, url) || any_glob(&self.exclude_globs, url)
    }

    /// `None` for an entry that Chromium ignores.
    pub(super) fn read<'a>(node: &Node<'a>, files: &mut References<'a>) -> Option<Self> {
        let flag = |key| node.get(key).flag().unwrap_or(false);
        let match_origin_as_fallback = flag("match_origin_as_fallback");
        let patterns = |list: Node<'_>| -> Vec<_> {
            list.items().iter().filter_map(|item| pattern(item, Schemes::CONTENT_SCRIPTS)).collect()
        };
        let (js, css) = (node.get("js").strings(), node.get("css").strings());
        let is_loadable = are_loadable(&js, &["js", "mjs"]) & are_loadable(&css, &["css", "scss"]);
        let mut paths = |list: &[(&str, Node<'a>)]| {
            list.iter().filter(|_| is_loadable).filter_map(|(_, item)| files.file(item, Use::ContentScript)).collect()
        };
        let times = [
            ("document_start", RunAt::DocumentStart),
            ("document_end", RunAt::DocumentEnd),
            ("document_idle", RunAt::DocumentIdle),
        ];
        let worlds = [("ISOLATED", World::Isolated), ("MAIN", World::Main), ("USER_SCRIPT", World::UserScript)];
        let script = Self {
            matches: patterns(node.get("matches").required("[\"https://example.com/*\"]")),
            exclude_matches: patterns(node.get("exclude_matches")),
            include_globs: texts(&node.get("include_globs")),
            exclude_globs: texts(&node.get("exclude_globs")),
            js: paths(&js),
            css: paths(&css),
            run_at: node.get("run_at").one_of(&times).unwrap_or_default(),
            world: node.get("world").one_of(&worlds).unwrap_or_default(),
            all_frames: flag("all_frames"),
            match_about_blank: flag("match_about_blank"),
            match_origin_as_fallback,
        };
        if match_origin_as_fallback && !script.matches.iter().all(MatchPattern::has_any_path) {
            let fix = "end each pattern's host with /*, or remove match_origin_as_fallback";
            node.get("matches").error("with match_origin_as_fallback, a pattern cannot have a path", fix);
        }
        if node.get("matches").value.is_some_and(|matches| *matches == json!([])) {
            node.get("matches").error("this cannot be empty", "add a pattern, such as \"https://example.com/*\"");
        }
        if ["js", "css"].iter().all(|key| node.get(key).value.is_none_or(|list| *list == json!([]))) {
            node.error("this entry has no script or style sheet", "add \"js\": [\"content.js\"], or remove the entry");
        }
        is_loadable.then_some(script)
    }
}

fn any_pattern(patterns: &[MatchPattern], url: &Url) -> bool {
    patterns.iter().any(|pattern| pattern.matches(url))
}

fn any_glob(globs: &[String], url: &Url) -> bool {
    globs.iter().any(|glob| glob_matches(glob, url.as_str(), true))
}

/// Chromium ignores a whole entry for one file that it will not load. Source code and a path that leaves the
/// extension pass here, so that they go on to be refused.
fn are_loadable(paths: &[(&str, Node<'_>)], types: &[&str; 2]) -> bool {
    let is_refused = |path| is_source(path) || matches!(normalize(path), Err(FileError::Outside(_)));
    let ignored = paths.iter().find(|(path, _)| !(is_plain(path) && has_type(path, types) || is_refused(path)));
    if let Some((path, item)) = ignored {
        let message = format!("the whole entry is ignored, because \"{path}\" is not a path to a .{} file", types[0]);
        item.warn(message, PLAIN_PATH);
    }
    ignored.is_none()
}

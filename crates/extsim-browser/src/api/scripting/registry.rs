//! The content scripts that the extension registers while it runs.

use super::files::{self, FileKind};
use crate::Browser;
use crate::api::{Answer, Call, Change, Interruption, Reply};
use crate::documents::Document;
use crate::protocol::ApiError;
use extsim_package::{ContentScript, MatchPattern, RunAt, Schemes, World};
use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use url::Url;

#[derive(Clone)]
struct Registered {
    script: ContentScript,
    is_persistent: bool,
}

/// By ID, in the order in which they were registered or last updated.
#[derive(Default)]
struct Registry(IndexMap<String, Registered>);

/// A `scripting.RegisteredContentScript`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Fields {
    id: String,
    matches: Option<Vec<String>>,
    exclude_matches: Option<Vec<String>>,
    js: Option<Vec<String>>,
    css: Option<Vec<String>>,
    all_frames: Option<bool>,
    match_origin_as_fallback: Option<bool>,
    run_at: Option<RunAt>,
    world: Option<World>,
    persist_across_sessions: Option<bool>,
}

impl Browser {
    /// What a new document gets: the manifest's scripts, then the registered ones by ID. A file that two of
    /// them list for the same moment runs once, and one of the wrong type is passed over.
    pub(crate) fn content_scripts_for(&self, document: &Document) -> Vec<ContentScript> {
        let url = document.scripted_url();
        if self.restriction_on(url).is_some() || !self.is_enabled() {
            return Vec::new();
        }
        let registry = self.peek::<Registry>().filter(|_| self.grants.has_host_access(url));
        let mut registered: Vec<_> = registry.into_iter().flat_map(|registry| &registry.0).collect();
        registered.sort_by_key(|(id, _)| *id);
        let all = self.extension.manifest().content_scripts.iter().chain(registered.iter().map(|(_, it)| &it.script));
        let mut scripts: Vec<_> = all.filter(|script| is_for(script, document)).cloned().collect();
        let mut seen = BTreeSet::new();
        for ContentScript { js, css, run_at, .. } in &mut scripts {
            js.retain(|path| FileKind::Script.fits(path) && seen.insert((*run_at, path.clone())));
            css.retain(|path| FileKind::StyleSheet.fits(path));
        }
        scripts
    }
}

pub(super) fn observe(browser: &mut Browser, change: &Change) {
    if let Change::Unloaded(cause) = *change {
        browser.state::<Registry>().0.retain(|_, it| it.is_persistent && cause != Interruption::Update);
    }
}

/// A document with no URL of its own can match by the page that it comes from, or by that page's origin.
fn is_for(script: &ContentScript, document: &Document) -> bool {
    let source = document.origin.source();
    let origin = || Url::parse(&crate::net::origin_of(source));
    match document.url.scheme() {
        _ if !script.all_frames && !document.frame_id().is_top() => false,
        "about" | "blob" | "data" if script.match_origin_as_fallback => origin().is_ok_and(|it| script.matches(&it)),
        "about" if script.match_about_blank => script.matches(source),
        _ => script.matches(&document.url),
    }
}

pub(super) fn register(browser: &mut Browser, call: &Call) -> Reply {
    let all: Vec<Fields> = call.parse(0)?;
    check_ids(all.iter().map(|it| &it.id), |id| browser.state::<Registry>().0.contains_key(id))?;
    store(browser, all, |_, fields| match fields.matches {
        Some(_) => Ok(Registered { script: ContentScript::default(), is_persistent: true }),
        None => Err(format!("Script with ID '{}' must specify 'matches'.", fields.id)),
    })
}

pub(super) fn update(browser: &mut Browser, call: &Call) -> Reply {
    let all: Vec<Fields> = call.parse(0)?;
    check_ids(all.iter().map(|it| &it.id), |_| false)?;
    store(browser, all, |registry, Fields { id, .. }| registry.0.get(id).cloned().ok_or_else(|| not_registered(id)))
}

pub(super) fn not_registered(id: &str) -> String {
    format!("Script with ID '{id}' does not exist or is not fully registered")
}

pub(super) fn unregister(browser: &mut Browser, call: &Call) -> Reply {
    remove(&mut browser.state::<Registry>().0, call)
}

/// Removes all that the call's filter names, or none.
pub(super) fn remove<T>(registry: &mut IndexMap<String, T>, call: &Call) -> Reply {
    let ids = filter_of(call)?;
    for id in &ids {
        check_id(id)?;
        if !registry.contains_key(id) {
            return Err(format!("Nonexistent script ID '{id}'").into());
        }
    }
    registry.retain(|id, _| !ids.is_empty() && !ids.contains(id));
    Ok(Answer::NOTHING)
}

pub(super) fn list(browser: &mut Browser, call: &Call) -> Reply {
    let ids = filter_of(call)?;
    let listed = browser.state::<Registry>().0.iter().filter(|(id, _)| ids.is_empty() || ids.contains(id));
    Ok(listed.map(|(id, registered)| to_json(id, registered)).collect::<Value>().into())
}

/// The IDs that a filter lists. None stands for all.
fn filter_of(call: &Call) -> Result<Vec<String>, ApiError> {
    #[derive(Deserialize)]
    struct Filter {
        ids: Option<Vec<String>>,
    }
    Ok(call.parse::<Option<Filter>>(0)?.and_then(|filter| filter.ids).unwrap_or_default())
}

fn check_id(id: &str) -> Result<(), String> {
    match id.chars().next() {
        None => Err("Script's ID must not be empty".into()),
        Some('_') => Err(format!("Script's ID '{id}' must not start with '_'")),
        Some(_) => Ok(()),
    }
}

pub(super) fn check_ids<'a>(
    ids: impl Iterator<Item = &'a String>,
    mut is_taken: impl FnMut(&str) -> bool,
) -> Result<(), String> {
    let mut seen = BTreeSet::new();
    for id in ids {
        check_id(id)?;
        if is_taken(id) || !seen.insert(id) {
            return Err(format!("Duplicate script ID '{id}'"));
        }
    }
    Ok(())
}

/// Applies each script's fields to what `base` gives for it, and keeps all of the scripts or none.
fn store(browser: &mut Browser, all: Vec<Fields>, base: fn(&Registry, &Fields) -> Result<Registered, String>) -> Reply {
    let mut scripts = Vec::new();
    for fields in all {
        let mut registered = base(browser.state(), &fields)?;
        fields.apply_to(&mut registered)?;
        scripts.push((fields.id, registered));
    }
    for (_, Registered { script, .. }) in &scripts {
        check_files(browser, FileKind::Script, script.js.iter())?;
        check_files(browser, FileKind::StyleSheet, script.css.iter())?;
    }
    let registry = &mut browser.state::<Registry>().0;
    for (id, registered) in scripts {
        registry.shift_remove(&id);
        registry.insert(id, registered);
    }
    Ok(Answer::NOTHING)
}

impl Fields {
    fn apply_to(&self, Registered { script, is_persistent }: &mut Registered) -> Result<(), String> {
        set_patterns(&self.id, &self.matches, &self.exclude_matches, script)?;
        for (given, paths) in [(&self.js, &mut script.js), (&self.css, &mut script.css)] {
            if let Some(given) = given {
                *paths = given.iter().map(|path| listed_path(path)).collect();
            }
        }
        script.all_frames = self.all_frames.unwrap_or(script.all_frames);
        script.match_origin_as_fallback = self.match_origin_as_fallback.unwrap_or(script.match_origin_as_fallback);
        script.run_at = self.run_at.unwrap_or(script.run_at);
        script.world = self.world.unwrap_or(script.world);
        *is_persistent = self.persist_across_sessions.unwrap_or(*is_persistent);

        if script.js.is_empty() && script.css.is_empty() {
            return Err(format!("Script with ID '{}' must specify at least one js or css file.", self.id));
        } else if script.match_origin_as_fallback && !script.matches.iter().all(MatchPattern::has_any_path) {
            return Err("The path component for scripts with 'match_origin_as_fallback' must be '*'.".into());
        }
        Ok(())
    }
}

/// Replaces the lists that are given.
pub(super) fn set_patterns(
    id: &str,
    matches: &Option<Vec<String>>,
    exclusions: &Option<Vec<String>>,
    script: &mut ContentScript,
) -> Result<(), String> {
    for (name, given, patterns) in
        [("matches", matches, &mut script.matches), ("exclude_matches", exclusions, &mut script.exclude_matches)]
    {
        let parse = |(index, text): (usize, &String)| {
            let pattern = MatchPattern::parse(text, Schemes::CONTENT_SCRIPTS);
            pattern.map_err(|error| format!("Script with ID '{id}' has invalid value for {name}[{index}]: {error}"))
        };
        if let Some(texts) = given {
            *patterns = texts.iter().enumerate().map(parse).collect::<Result<_, _>>()?;
        }
    }
    if script.matches.is_empty() {
        return Err(format!("Script with ID '{id}' must specify at least one match."));
    }
    Ok(())
}

/// Chromium accepts a path that leads outside the extension, and keeps it as an empty one.
fn listed_path(path: &str) -> String {
    if path.split('/').any(|segment| segment == "..") { String::new() } else { files::relative(path).into() }
}

pub(super) fn check_files<'a>(
    browser: &Browser,
    kind: FileKind,
    paths: impl Iterator<Item = &'a String>,
) -> Result<(), String> {
    let language = if let FileKind::Script = kind { "javascript" } else { "css" };
    for path in paths.filter(|path| kind.fits(path) && browser.settings.policy.reads_files) {
        if !browser.extension.files().exists(path) {
            return Err(format!("Could not load {language} '{path}' for script."));
        } else if files::load(browser, path).is_err() {
            return Err(format!("Could not load file '{path}' for content script. It isn't UTF-8 encoded."));
        }
    }
    Ok(())
}

pub(super) fn texts(patterns: &[MatchPattern]) -> Value {
    patterns.iter().map(ToString::to_string).collect()
}

fn to_json(id: &str, Registered { script, is_persistent }: &Registered) -> Value {
    without_empty_lists(json!({
        "allFrames": script.all_frames,
        "css": script.css,
        "excludeMatches": texts(&script.exclude_matches),
        "id": id,
        "js": script.js,
        "matchOriginAsFallback": script.match_origin_as_fallback,
        "matches": texts(&script.matches),
        "persistAcrossSessions": is_persistent,
        "runAt": script.run_at,
        "world": script.world,
    }))
}

pub(super) fn without_empty_lists(mut json: Value) -> Value {
    if let Some(fields) = json.as_object_mut() {
        fields.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
    }
    json
}

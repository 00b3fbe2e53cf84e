//! `chrome.permissions`.

use super::{Call, Handler, Namespace, Reply};
use crate::Browser;
use crate::protocol::ApiError;
use extsim_package::{Manifest, MatchPattern, Schemes};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("permissions.contains", Handler::Async(contains)),
        ("permissions.getAll", Handler::Async(get_all)),
        ("permissions.remove", Handler::Async(remove)),
        ("permissions.request", Handler::Async(request)),
    ],
    events: &["permissions.onRemoved"],
    observe: None,
};

/// The permissions that a call names.
struct Asked<'a> {
    names: Vec<&'a str>,
    origins: Vec<MatchPattern>,
}

impl<'a> Asked<'a> {
    fn by(call: &'a Call) -> Result<Asked<'a>, ApiError> {
        #[derive(Deserialize)]
        struct Given<'a> {
            #[serde(borrow)]
            permissions: Option<Vec<&'a str>>,
            origins: Option<Vec<&'a str>>,
        }
        let given: Given = call.parse(0)?;
        let names = given.permissions.unwrap_or_default();
        if let Some(name) = names.iter().find(|name| !extsim_schema::is_known_permission(name)) {
            return Err(format!("'{name}' is not a recognized permission.").into());
        }
        let origins = given.origins.into_iter().flatten().map(|origin| {
            // The browser's own pages can be asked about, though no extension is granted them.
            let schemes = if origin.starts_with("chrome:") { Schemes::ALL } else { Schemes::HOST_PERMISSIONS };
            MatchPattern::parse(origin, schemes)
                .map_err(|error| format!("Invalid value for origin pattern {origin}: {error}"))
        });
        Ok(Asked { names, origins: origins.collect::<Result<_, _>>()? })
    }
}

/// The patterns of the manifest's content scripts, which count as required permissions and keep their paths.
fn scripted(manifest: &Manifest) -> impl Iterator<Item = &MatchPattern> {
    manifest.content_scripts.iter().flat_map(|script| &script.matches)
}

fn covers<'a>(patterns: impl IntoIterator<Item = &'a MatchPattern>, origin: &MatchPattern) -> bool {
    patterns.into_iter().any(|pattern| pattern.contains(origin))
}

fn describe<'a>(names: &BTreeSet<String>, origins: impl IntoIterator<Item = &'a MatchPattern>) -> Value {
    let origins: BTreeSet<_> = origins.into_iter().map(MatchPattern::to_string).collect();
    json!({ "origins": origins, "permissions": names })
}

fn get_all(browser: &mut Browser, _: &Call) -> Reply {
    let origins = browser.grants.hosts.iter().chain(scripted(browser.extension.manifest()));
    Ok(describe(&browser.grants.permissions, origins).into())
}

fn contains(browser: &mut Browser, call: &Call) -> Reply {
    let (asked, grants, manifest) = (Asked::by(call)?, &browser.grants, browser.extension.manifest());
    let has_all = asked.names.iter().all(|name| grants.has_permission(name))
        && asked.origins.iter().all(|origin| covers(grants.hosts.iter().chain(scripted(manifest)), origin));
    Ok(json!(has_all).into())
}

/// Chromium checks for a gesture before anything else, and no [`UserAction`](crate::UserAction) gives one.
fn request(_: &mut Browser, _: &Call) -> Reply {
    Err("This function must be called during a user gesture".into())
}

fn remove(browser: &mut Browser, call: &Call) -> Reply {
    let (asked, manifest) = (Asked::by(call)?, browser.extension.manifest());
    // For each, whether it is required and whether it is optional.
    let names =
        asked.names.iter().map(|&it| (manifest.permissions.contains(it), manifest.optional_permissions.contains(it)));
    let origins = asked.origins.iter().map(|it| {
        let required = manifest.host_permissions.iter().chain(scripted(manifest));
        (covers(required, it), covers(&manifest.optional_host_permissions, it))
    });
    let listings: Vec<_> = names.chain(origins).collect();
    if listings.contains(&(false, false)) {
        return Err("Only permissions specified in the manifest may be requested.".into());
    }
    if listings.iter().any(|(is_required, _)| *is_required) {
        return Err("You cannot remove required permissions.".into());
    }

    let mut grants = (*browser.grants).clone();
    let names: BTreeSet<_> = asked.names.iter().filter_map(|&name| grants.permissions.take(name)).collect();
    let origins: Vec<_> = asked.origins.into_iter().map(MatchPattern::with_any_path).collect();
    let is_given_up = |host: &mut MatchPattern| covers(&origins, host) && !manifest.host_permissions.contains(host);
    let hosts: Vec<_> = grants.hosts.extract_if(.., is_given_up).collect();
    if !names.is_empty() || !hosts.is_empty() {
        browser.set_grants(grants);
        browser.emit("permissions.onRemoved", vec![describe(&names, &hosts)]);
    }
    Ok(json!(true).into())
}

//! `chrome.permissions`.

mod prompt;

use super::{Call, Handler, Namespace, Reply};
use crate::protocol::ApiError;
use crate::{Browser, Grants};
use extsim_package::{MatchPattern, Schemes};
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
    events: &["permissions.onAdded", "permissions.onRemoved"],
    observe: Some(prompt::observe),
};

/// The permissions that a call names.
struct Asked<'a> {
    names: Vec<&'a str>,
    origins: Vec<MatchPattern>,
}

impl<'a> Asked<'a> {
    fn by(browser: &Browser, call: &'a Call) -> Result<Asked<'a>, ApiError> {
        #[derive(Deserialize)]
        struct Given<'a> {
            #[serde(borrow)]
            permissions: Option<Vec<&'a str>>,
            origins: Option<Vec<&'a str>>,
        }
        let given: Given = call.parse(0)?;
        let names = given.permissions.unwrap_or_default();
        let policy = browser.settings.policy;
        let is_known = |name| {
            !policy.manifest_decides_grants
                || extsim_schema::is_known_permission(name)
                || browser.grants.has_permission(name)
        };
        if let Some(name) = names.iter().find(|name| !is_known(name)) {
            return Err(format!("'{name}' is not a recognized permission.").into());
        }
        let origins = given.origins.into_iter().flatten().map(|origin| {
            // The browser's own pages can be asked about, though no extension is granted them.
            let schemes = if origin.starts_with("chrome:") { Schemes::ALL } else { policy.permission_schemes };
            MatchPattern::parse(origin, schemes)
                .map_err(|error| format!("Invalid value for origin pattern {origin}: {error}"))
        });
        Ok(Asked { names, origins: origins.collect::<Result<_, _>>()? })
    }

    fn into_grants(self) -> Grants {
        Grants { permissions: self.names.into_iter().map(String::from).collect(), hosts: self.origins }
    }
}

/// The patterns of the manifest's content scripts, which count as required permissions and keep their paths.
fn scripted(browser: &Browser) -> impl Iterator<Item = &MatchPattern> {
    let scripts = browser.extension.manifest().content_scripts.iter();
    scripts.filter(|_| browser.settings.policy.manifest_decides_grants).flat_map(|script| &script.matches)
}

impl Browser {
    /// Adds to the grants, and tells the extension what is new.
    pub fn grant(&mut self, asked: Grants) {
        let mut grants = (*self.grants).clone();
        let names: BTreeSet<_> = asked.permissions.difference(&grants.permissions).cloned().collect();
        let mut hosts = Vec::new();
        for host in asked.hosts {
            if !grants.hosts.contains(&host) && !hosts.contains(&host) {
                hosts.push(host);
            }
        }
        grants.permissions.extend(names.clone());
        grants.hosts.extend(hosts.clone());
        self.regrant(grants, "permissions.onAdded", &names, &hosts);
    }

    /// Takes away exactly these entries, and tells the extension which of them it had.
    pub fn revoke(&mut self, asked: &Grants) {
        let mut grants = (*self.grants).clone();
        let names = asked.permissions.iter().filter_map(|name| grants.permissions.take(name)).collect();
        let hosts: Vec<_> = grants.hosts.extract_if(.., |host| asked.hosts.contains(host)).collect();
        self.regrant(grants, "permissions.onRemoved", &names, &hosts);
    }

    fn regrant(&mut self, grants: Grants, event: &'static str, names: &BTreeSet<String>, hosts: &[MatchPattern]) {
        if !names.is_empty() || !hosts.is_empty() {
            self.set_grants(grants);
            self.emit(event, vec![describe(names, hosts)]);
        }
    }
}

fn covers<'a>(patterns: impl IntoIterator<Item = &'a MatchPattern>, origin: &MatchPattern) -> bool {
    patterns.into_iter().any(|pattern| pattern.contains(origin))
}

fn describe<'a>(names: &BTreeSet<String>, origins: impl IntoIterator<Item = &'a MatchPattern>) -> Value {
    let origins: BTreeSet<_> = origins.into_iter().map(MatchPattern::to_string).collect();
    json!({ "origins": origins, "permissions": names })
}

fn get_all(browser: &mut Browser, _: &Call) -> Reply {
    let origins = browser.grants.hosts.iter().chain(scripted(browser));
    Ok(describe(&browser.grants.permissions, origins).into())
}

fn contains(browser: &mut Browser, call: &Call) -> Reply {
    let (asked, grants) = (Asked::by(browser, call)?, &browser.grants);
    let hosts: Vec<_> = grants.hosts.iter().cloned().map(MatchPattern::with_any_path).collect();
    let has_all = asked.names.iter().all(|name| grants.has_permission(name))
        && asked.origins.iter().all(|origin| covers(hosts.iter().chain(scripted(browser)), origin));
    Ok(json!(has_all).into())
}

/// Chromium checks for a gesture before anything else.
fn request(browser: &mut Browser, call: &Call) -> Reply {
    if !browser.settings.policy.manifest_decides_grants {
        browser.grant(Asked::by(browser, call)?.into_grants());
        return Ok(json!(true).into());
    } else if !browser.has_gesture(call.from) {
        return Err("This function must be called during a user gesture".into());
    }
    let asked = Asked::by(browser, call)?;
    includes_required(browser, &asked)?;
    let mut new = asked.into_grants();
    new.permissions.retain(|name| !browser.grants.has_permission(name));
    new.hosts.retain(|host| !covers(scripted(browser), host));
    new.hosts = new.hosts.into_iter().map(MatchPattern::with_any_path).collect();
    new.hosts.retain(|host| !covers(&browser.grants.hosts, host));
    prompt::ask(browser, call, new)
}

/// Fails if the manifest lists one of them neither as required nor as optional.
fn includes_required(browser: &Browser, asked: &Asked) -> Result<bool, ApiError> {
    let manifest = browser.extension.manifest();
    // For each, whether it is required and whether it is optional.
    let names =
        asked.names.iter().map(|&it| (manifest.permissions.contains(it), manifest.optional_permissions.contains(it)));
    let origins = asked.origins.iter().map(|it| {
        let required = manifest.host_permissions.iter().chain(scripted(browser));
        (covers(required, it), covers(&manifest.optional_host_permissions, it))
    });
    let listings: Vec<_> = names.chain(origins).collect();
    if listings.contains(&(false, false)) {
        return Err("Only permissions specified in the manifest may be requested.".into());
    }
    Ok(listings.iter().any(|(is_required, _)| *is_required))
}

fn remove(browser: &mut Browser, call: &Call) -> Reply {
    let (asked, manifest) = (Asked::by(browser, call)?, browser.extension.manifest());
    if !browser.settings.policy.manifest_decides_grants {
        browser.revoke(&asked.into_grants());
        return Ok(json!(true).into());
    }
    if includes_required(browser, &asked)? {
        return Err("You cannot remove required permissions.".into());
    }

    let origins: Vec<_> = asked.origins.iter().cloned().map(MatchPattern::with_any_path).collect();
    let is_given_up = |host: &&MatchPattern| covers(&origins, host) && !manifest.host_permissions.contains(host);
    let hosts = browser.grants.hosts.iter().filter(is_given_up).cloned().collect();
    browser.revoke(&Grants { hosts, ..asked.into_grants() });
    Ok(json!(true).into())
}

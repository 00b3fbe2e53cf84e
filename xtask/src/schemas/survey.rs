//! Records what exposes each member: one extension with every grant visits every kind of context, and one
//! extension for each single grant shows what that grant adds.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::{Schemas, browser};

const SCRIPT: &str = include_str!("survey.js");

/// The names of `extsim_schema::ContextKind`.
pub const CONTEXTS: [&str; 8] = ["worker", "page", "offscreen", "content", "web", "connectable", "user", "messaging"];

/// Names to try as permissions, beyond those of the namespaces.
const PERMISSION_CANDIDATES: &str = "accessibilityFeatures.modify accessibilityFeatures.read activeTab background \
    certificateProvider clipboardRead clipboardWrite declarativeNetRequestFeedback \
    declarativeNetRequestWithHostAccess documentScan downloads.open downloads.shelf downloads.ui \
    enterprise.deviceAttributes enterprise.login enterprise.networkingAttributes enterprise.platformKeys favicon \
    fileBrowserHandler fileSystemProvider geolocation identity.email input loginState nativeMessaging platformKeys \
    printing printingMetrics unlimitedStorage vpnProvider wallpaper webRequestAuthProvider webRequestBlocking webview";

/// Permissions that Chromium knows, but that stop an extension from loading when named alone.
const NEED_ARGUMENTS: [&str; 2] = ["socket", "usbDevices"];

pub struct Survey {
    /// With every grant: context, then dotted path, to what was found there.
    pub contexts: Vec<(&'static str, Map<String, Value>)>,
    /// The paths that a worker or a page has with no grant.
    pub baseline: Vec<String>,
    /// The same with one grant, which is a permission or `manifest:KEY`.
    pub grants: BTreeMap<String, Vec<String>>,
    pub known_permissions: Vec<String>,
    pub grantable_permissions: Vec<String>,
}

fn manifest_keys() -> Map<String, Value> {
    let keys = json!({
        "action": {},
        "commands": { "one": { "description": "one" } },
        "omnibox": { "keyword": "survey" },
        "oauth2": { "client_id": "survey", "scopes": [] },
        "side_panel": { "default_path": "page.html" },
        "externally_connectable": { "matches": ["http://connectable.test/*"] },
    });
    keys.as_object().cloned().unwrap_or_default()
}

pub fn record(chromium: &Path, schemas: &Schemas) -> Result<Survey> {
    let mut candidates: Vec<&str> = schemas.keys().map(String::as_str).collect();
    candidates.extend(PERMISSION_CANDIDATES.split_whitespace());
    candidates.sort_unstable();

    let mut everything = Run::new()?;
    let mut manifest = manifest_keys();
    let requested: Vec<_> = candidates.iter().filter(|name| !NEED_ARGUMENTS.contains(name)).collect();
    manifest.insert("permissions".into(), json!(requested));
    manifest.insert("content_scripts".into(), json!([{ "matches": ["http://content.test/*"], "js": ["content.js"] }]));
    manifest.insert("host_permissions".into(), json!(["http://content.test/*"]));
    let visit_the_rest = format!(
        "surveyPermissions({});
        chrome.offscreen.createDocument({{ url: 'offscreen.html', reasons: ['BLOBS'], justification: 'survey' }});
        await chrome.userScripts.configureWorld({{ worldId: 'messaging', messaging: true }});
        const inWorld = (id) => ({{ id, worldId: id, matches: ['http://content.test/*'], js: [{{ file: `${{id}}.js` }}] }});
        await chrome.userScripts.register(['user', 'messaging'].map(inWorld));
        for (const host of ['content', 'web', 'connectable']) chrome.tabs.create({{ url: `http://${{host}}.test/` }});",
        json!(candidates)
    );
    everything.add("all", manifest, &visit_the_rest)?;
    everything.expected = CONTEXTS.iter().map(|context| format!("all/{context}")).collect();
    everything.expected.push("permissions".into());
    let all = everything.finish(chromium)?;
    let names = |key: &str| serde_json::from_value::<Vec<String>>(all["permissions"][key].clone());
    let mut grantable_permissions = names("granted")?;
    grantable_permissions.sort();

    let contexts: Vec<_> = CONTEXTS.iter().map(|&context| (context, found(&all, "all", context))).collect();
    let mut grants = try_each_grant(chromium, &grantable_permissions, &[])?;
    let baseline = grants.remove("none").unwrap_or_default();

    // A member that needs one grant inside a namespace that needs another shows only when both are held.
    let privileged = contexts.iter().take(2).flat_map(|(_, found)| found.keys());
    let unexplained: Vec<_> = privileged.filter(|path| !grants.values().any(|paths| paths.contains(path))).collect();
    let holds_parent = |paths: &[String], path: &str| paths.iter().any(|it| path.split('.').next() == Some(it));
    let openers = unexplained.iter().filter_map(|path| grants.iter().find(|(_, paths)| holds_parent(paths, path)));
    let openers: Vec<_> = openers.map(|(grant, _)| grant.clone()).collect();
    for (grant, paths) in try_each_grant(chromium, &grantable_permissions, &openers)? {
        if let Some(known) = grants.get_mut(&grant) {
            known.extend(paths.into_iter().filter(|path| unexplained.contains(&path)));
        }
    }
    Ok(Survey { contexts, baseline, grants, known_permissions: names("known")?, grantable_permissions })
}

fn found(reports: &BTreeMap<String, Value>, extension: &str, context: &str) -> Map<String, Value> {
    reports[&format!("{extension}/{context}")].as_object().cloned().unwrap_or_default()
}

/// The paths that a worker or a page has with each grant, or `none`, on top of the permissions in `held`.
fn try_each_grant(chromium: &Path, permissions: &[String], held: &[String]) -> Result<BTreeMap<String, Vec<String>>> {
    let asking = |more: &[String]| Map::from_iter([("permissions".into(), json!([held, more].concat()))]);
    let mut manifests = vec![("none".to_owned(), asking(&[]))];
    manifests.extend(permissions.chunks(1).map(|one| (one[0].clone(), asking(one))));
    for (key, value) in manifest_keys() {
        manifests.push((format!("manifest:{key}"), asking(&[]).into_iter().chain([(key, value)]).collect()));
    }
    let mut run = Run::new()?;
    for (grant, manifest) in &manifests {
        run.add(grant, manifest.clone(), "")?;
    }
    let reports = run.finish(chromium)?;
    let paths = |grant: &str| {
        ["worker", "page"].iter().flat_map(|context| found(&reports, grant, context)).map(|(path, _)| path).collect()
    };
    Ok(manifests.iter().map(|(grant, _)| (grant.clone(), paths(grant))).collect())
}

/// The extensions for one start of Chromium.
struct Run {
    scratch: tempfile::TempDir,
    extensions: Vec<String>,
    expected: Vec<String>,
}

impl Run {
    fn new() -> Result<Self> {
        Ok(Self { scratch: tempfile::tempdir()?, extensions: Vec::new(), expected: Vec::new() })
    }

    fn add(&mut self, name: &str, mut manifest: Map<String, Value>, on_installed: &str) -> Result<()> {
        let folder = self.scratch.path().join(self.extensions.len().to_string());
        fs::create_dir(&folder)?;
        manifest.insert("manifest_version".into(), json!(3));
        manifest.insert("name".into(), json!(name));
        manifest.insert("version".into(), json!("1"));
        manifest.insert("background".into(), json!({ "service_worker": "worker.js" }));
        fs::write(folder.join("manifest.json"), Value::Object(manifest).to_string())?;
        let script = |context: &str| format!("{SCRIPT}\nsurvey('{name}', '{context}');\n");
        for context in ["page", "offscreen", "content", "user", "messaging"] {
            fs::write(folder.join(format!("{context}.js")), script(context))?;
            fs::write(folder.join(format!("{context}.html")), format!("<script src={context}.js></script>"))?;
        }
        let open = "chrome.tabs.create({ url: 'page.html', active: false });";
        let worker = format!("chrome.runtime.onInstalled.addListener(async () => {{ {open} {on_installed} }});");
        fs::write(folder.join("worker.js"), script("worker") + &worker)?;
        self.extensions.push(folder.display().to_string());
        self.expected.extend(["worker", "page"].map(|context| format!("{name}/{context}")));
        Ok(())
    }

    fn finish(self, chromium: &Path) -> Result<BTreeMap<String, Value>> {
        let page = format!(
            "<script>{SCRIPT}\nif (location.host !== 'content.test') survey('all', location.host.split('.')[0]);</script>"
        );
        browser::collect(chromium, &self.scratch.path().join("profile"), &self.extensions, page, &self.expected)
    }
}

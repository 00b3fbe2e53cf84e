//! `chrome.management`, in a browser that has no other extension and no app.

pub(super) mod warnings;

use super::{Answer, Call, Handler, Interruption, Namespace, Reply};
use crate::protocol::ApiError;
use crate::{Browser, Due};
use extsim_package::Extension;
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("management.get", Handler::Async(|browser, call| find(browser, call).map(|()| info(browser).into()))),
        ("management.getAll", Handler::Async(|browser, _| Ok(json!([info(browser)]).into()))),
        ("management.getPermissionWarningsById", Handler::Async(warnings_by_id)),
        ("management.getPermissionWarningsByManifest", Handler::Async(warnings_by_manifest)),
        ("management.getSelf", Handler::Async(|browser, _| Ok(info(browser).into()))),
        ("management.launchApp", Handler::Async(launch_app)),
        ("management.setEnabled", Handler::Async(set_enabled)),
        ("management.uninstall", Handler::Async(uninstall)),
    ],
    events: &[],
    observe: None,
};

fn find(browser: &Browser, call: &Call) -> Result<(), ApiError> {
    match call.parse::<&str>(0)? {
        id if id == browser.extension.id() => Ok(()),
        id => Err(format!("Failed to find extension with id {id}.").into()),
    }
}

/// An `ExtensionInfo`.
fn info(browser: &Browser) -> Value {
    let (extension, manifest) = (&browser.extension, browser.extension.manifest());
    let text = |key: &str| manifest.json[key].as_str().unwrap_or_default();
    let sizes = manifest.json["icons"].as_object().into_iter().flatten().filter_map(|(size, _)| size.parse().ok());
    let icon =
        |size: u32| json!({ "size": size, "url": format!("chrome://extension-icon/{}/{size}/0", extension.id()) });
    let icons: Vec<_> = sizes.collect::<BTreeSet<_>>().into_iter().map(icon).collect();
    let mut info = json!({
        "description": text("description"),
        "enabled": true,
        "homepageUrl": url::Url::parse(text("homepage_url")).map(String::from).unwrap_or_default(),
        "hostPermissions": browser.grants.hosts.iter().map(ToString::to_string).collect::<BTreeSet<_>>(),
        "icons": Some(icons).filter(|icons| !icons.is_empty()),
        "id": extension.id(),
        "installType": if browser.settings.is_packed { "normal" } else { "development" },
        "isApp": false,
        "mayDisable": true,
        "name": manifest.name,
        "offlineEnabled": manifest.json["offline_enabled"] == true,
        "optionsUrl": manifest.options_page.as_ref().map(|it| extension.url(&it.page).to_string()).unwrap_or_default(),
        "permissions": browser.grants.permissions,
        "shortName": manifest.json["short_name"].as_str().unwrap_or(&manifest.name),
        "type": "extension",
        "updateUrl": manifest.json["update_url"],
        "version": manifest.version,
        "versionName": text("version_name"),
    });
    super::drop_nulls(&mut info);
    info
}

fn warnings_by_id(browser: &mut Browser, call: &Call) -> Reply {
    find(browser, call)?;
    Ok(json!(warnings::of(browser.extension.manifest(), &browser.grants)).into())
}

fn warnings_by_manifest(_: &mut Browser, call: &Call) -> Reply {
    let json: Value = serde_json::from_str(call.parse(0)?).map_err(|error| error.to_string())?;
    if !json.is_object() {
        return Err("Failed to parse manifest.".into());
    }
    if !json["name"].is_string() || !json["version"].is_string() {
        return Err("Failed to create extension from manifest.".into());
    }
    let extension = Extension::from_manifest(json);
    Ok(json!(warnings::of(extension.manifest(), &crate::Grants::required_by(extension.manifest()))).into())
}

fn launch_app(browser: &mut Browser, call: &Call) -> Reply {
    find(browser, call)?;
    Err(format!("Extension {} is not an App.", browser.extension.id()).into())
}

fn set_enabled(browser: &mut Browser, call: &Call) -> Reply {
    find(browser, call)?;
    if *call.arg(1) == false {
        browser.later(Due::At(browser.now), "management", "disable", |browser| {
            if browser.is_enabled() {
                browser.unload(Interruption::Disable);
            }
        });
    }
    Ok(Answer::NOTHING)
}

fn uninstall(browser: &mut Browser, call: &Call) -> Reply {
    find(browser, call)?;
    Err(call.unsupported("runtime.id"))
}

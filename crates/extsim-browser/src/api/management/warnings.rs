//! What Chromium tells the user about an extension's permissions.

use crate::Grants;
use extsim_package::{Manifest, MatchPattern};
use std::collections::BTreeSet;

/// These stand among the permissions for what the manifest says elsewhere.
const ALL_HOSTS: &str = "<all hosts>";
const SOME_HOSTS: &str = "<some hosts>";
const NEW_TAB_PAGE: &str = "<new tab page>";

const REACHES_ALL_HOSTS: [&str; 5] = ["debugger", "pageCapture", "proxy", "tabCapture", "webAuthenticationProxy"];
const SEES_VISITS: &[&str] = &["declarativeNetRequestFeedback", "favicon", "tabs", "topSites", "webNavigation"];
const READS_HISTORY: &str = "Read your browsing history";

/// In Chromium's order: the permissions that a warning needs, the others that it covers too, and its text.
#[rustfmt::skip]
const RULES: &[(&[&str], &[&str], &str)] = &[
    (&["debugger"], &[], "Access the page debugger backend"),
    (
        &[ALL_HOSTS],
        &[SOME_HOSTS, "declarativeNetRequest", "declarativeNetRequestFeedback", "favicon", "tabs", "topSites", "webNavigation"],
        "Read and change all your data on all websites",
    ),
    (&[SOME_HOSTS], &[], "Read and change your data on "),
    (&[NEW_TAB_PAGE], &[], "Replace the page you see when opening a new tab"),
    (&["geolocation"], &[], "Detect your physical location"),
    (&["history"], SEES_VISITS, "Read and change your browsing history on all your signed-in devices"),
    (&["tabs", "sessions"], SEES_VISITS, "Read your browsing history on all your signed-in devices"),
    (&["tabs"], SEES_VISITS, READS_HISTORY),
    (&["webNavigation"], SEES_VISITS, READS_HISTORY),
    (&["declarativeNetRequestFeedback"], SEES_VISITS, READS_HISTORY),
    (&["favicon"], &[], "Read the icons of the websites you visit"),
    (&["topSites"], &[], "Read a list of your most frequently visited websites"),
    (&["declarativeNetRequest"], &[], "Block content on any page"),
    (&["notifications"], &[], "Display notifications"),
    (&["accessibilityFeatures.modify", "accessibilityFeatures.read"], &[], "Read and change your accessibility settings"),
    (&["accessibilityFeatures.modify"], &[], "Change your accessibility settings"),
    (&["accessibilityFeatures.read"], &[], "Read your accessibility settings"),
    (&["bookmarks"], &[], "Read and change your bookmarks"),
    (&["readingList"], &[], "Read and change entries in the reading list"),
    (&["clipboardRead", "clipboardWrite"], &[], "Read and modify data you copy and paste"),
    (&["clipboardRead"], &[], "Read data you copy and paste"),
    (&["clipboardWrite"], &[], "Modify data you copy and paste"),
    (&["desktopCapture"], &[], "Capture content of your screen"),
    (&["downloads"], &[], "Manage your downloads"),
    (&["downloads.open"], &[], "Open downloaded files"),
    (&["identity.email"], &[], "Know your email address"),
    (&["system.storage"], &[], "Identify and eject storage devices"),
    (
        &["contentSettings"],
        &[],
        "Change and grant access to features such as geolocation, microphone, camera, cookies, etc., for all your \
         websites and extensions, including this extension.",
    ),
    (&["management"], &[], "Manage your apps, extensions, and themes"),
    (&["nativeMessaging"], &[], "Communicate with cooperating native applications"),
    (&["privacy"], &[], "Change your privacy-related settings"),
    (&["tabGroups"], &[], "View and manage your tab groups"),
    (&["ttsEngine"], &[], "Read all text spoken using synthesized speech"),
];

pub(crate) fn of(manifest: &Manifest, grants: &Grants) -> Vec<String> {
    let scripted = manifest.content_scripts.iter().flat_map(|script| &script.matches);
    let hosts: BTreeSet<_> = grants.hosts.iter().chain(scripted).filter_map(host_of).collect();
    let has_all_hosts = hosts.contains("*") || REACHES_ALL_HOSTS.iter().any(|name| grants.has_permission(name));
    let has_new_tab_page = manifest.json["chrome_url_overrides"]["newtab"].is_string();
    let implied = [(ALL_HOSTS, has_all_hosts), (SOME_HOSTS, !hosts.is_empty()), (NEW_TAB_PAGE, has_new_tab_page)];
    let mut left: BTreeSet<_> = grants.permissions.iter().map(String::as_str).collect();
    left.extend(implied.iter().filter(|it| it.1).map(|it| it.0));

    let mut warnings = Vec::new();
    for &(needs, covers, text) in RULES {
        if needs.iter().all(|name| left.contains(name)) {
            left.retain(|name| !needs.contains(name) && !covers.contains(name));
            warnings.push(if needs == [SOME_HOSTS] { text.to_owned() + &listed(&hosts) } else { text.into() });
        }
    }
    warnings
}

/// Such as `a.test`, `*.a.test` or `*`.
fn host_of(pattern: &MatchPattern) -> Option<String> {
    let text = pattern.to_string();
    let host = text.split_once("://").map_or(Some("*"), |(_, rest)| rest.split(['/', ':']).next());
    host.filter(|host| !host.is_empty()).map(String::from)
}

fn listed(hosts: &BTreeSet<String>) -> String {
    let name = |host: &String| host.strip_prefix("*.").map_or(host.clone(), |domain| format!("all {domain} sites"));
    match &hosts.iter().map(name).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        [first, second] => format!("{first} and {second}"),
        [first, second, third] => format!("{first}, {second}, and {third}"),
        _ => "a number of websites".into(),
    }
}

//! The keys that name pages of the extension.

use serde_json::Value;

use super::references::{References, Use, url_file};
use super::text;
use crate::json::Node;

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

pub(super) fn action<'a>(node: &Node<'a>, files: &mut References<'a>) -> Action {
    match node.get("default_icon") {
        icons if icons.value.is_some_and(Value::is_object) => files.icons(&icons),
        icon => files.icon(&icon),
    }
    Action {
        default_title: text(&node.get("default_title")),
        default_popup: page(&node.get("default_popup"), Use::LatePage, files),
        is_enabled: node.get("default_state").one_of(&[("enabled", true), ("disabled", false)]).unwrap_or(true),
    }
}

pub(super) fn options<'a>(root: &Node<'a>, files: &mut References<'a>) -> Option<OptionsPage> {
    let ui = root.get("options_ui");
    if ui.get("chrome_style").is_present() {
        ui.get("chrome_style").error("Manifest V3 does not allow this key", "remove it");
    }
    let has_page = ui.get("page").value.and_then(Value::as_str).and_then(url_file).is_some();
    match ui.get("open_in_tab").value.map_or(Some(false), Value::as_bool) {
        Some(open_in_tab) if has_page => {
            return Some(OptionsPage { page: page(&ui.get("page"), Use::Page, files)?, open_in_tab });
        }
        _ if ui.is_present() => {
            ui.warn("this is ignored", "write { \"page\": \"options.html\", \"open_in_tab\": true }");
        }
        _ => {}
    }
    Some(OptionsPage { page: page(&root.get("options_page"), Use::Page, files)?, open_in_tab: true })
}

/// Checks the pages that [`Manifest`](super::Manifest) has no field for.
pub(super) fn check_others<'a>(root: &Node<'a>, files: &mut References<'a>) {
    files.url(&root.get("devtools_page"), Use::LatePage);
    if let Some(panel) = root.get("side_panel").object() {
        files.url(&panel.get("default_path").required("\"panel.html\""), Use::Page);
    }
    if let Some(overrides) = root.get("chrome_url_overrides").object() {
        let pages = ["bookmarks", "history", "newtab"].map(|name| files.url(&overrides.get(name), Use::Page));
        if pages.iter().flatten().count() > 1 {
            overrides.error("an extension can override only one page", "keep one of them");
        }
    }
}

/// A page as the manifest writes it, with its query. An empty one is none.
fn page<'a>(node: &Node<'a>, usage: Use, files: &mut References<'a>) -> Option<String> {
    let page = text(node).filter(|page| !page.is_empty())?;
    files.url(node, usage).map(|_| page)
}

//! The pages that the browser itself provides. Each is a title and nothing more.

use url::Url;

pub(crate) const NEW_TAB_URL: &str = "chrome://newtab/";

const TITLES: &[(&str, &str)] = &[
    ("bookmarks", "Bookmarks"),
    ("downloads", "Download history"),
    ("extensions", "Extensions"),
    ("flags", "Experiments"),
    ("history", "History"),
    ("new-tab-page", "New Tab"),
    ("newtab", "New Tab"),
    ("settings", "Settings"),
    ("version", "About Version"),
];

/// The title of a `chrome://` page, if there is such a page.
pub(super) fn title_of(url: &Url) -> Option<&'static str> {
    let host = url.host_str().filter(|_| url.scheme() == "chrome")?;
    TITLES.iter().find(|(name, _)| *name == host).map(|(_, title)| *title)
}

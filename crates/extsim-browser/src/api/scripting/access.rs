//! Which pages the extension may script.

use crate::{Browser, Place};
use url::Url;

const WEB_STORE_DOMAINS: &[&str] = &["chrome.google.com", "chromewebstore.google.com"];

impl Browser {
    /// Why no permission opens a page to the extension.
    pub(crate) fn restriction_on(&self, url: &Url) -> Option<&'static str> {
        let is_within = |domain: &&str| {
            let front = url.host_str().and_then(|host| host.strip_suffix(domain));
            front.is_some_and(|front| front.is_empty() || front.ends_with('.'))
        };
        match url.scheme() {
            "chrome" => Some("Cannot access a chrome:// URL"),
            "chrome-extension" if !self.is_extension_url(url) => {
                Some("Cannot access a chrome-extension:// URL of different extension")
            }
            _ => WEB_STORE_DOMAINS.iter().any(is_within).then_some("The extensions gallery cannot be scripted."),
        }
    }

    /// The error names the URL only to an extension that may see URLs.
    pub(super) fn check_page_access(&self, place: Place, url: &Url) -> Result<(), String> {
        if !self.settings.policy.checks_access {
            Ok(())
        } else if let Some(restriction) = self.restriction_on(url) {
            Err(restriction.into())
        } else if self.grants.has_host_access(url) || self.active_tab_opens(place, url) {
            Ok(())
        } else if self.grants.has_permission("tabs") {
            Err(format!(
                "Cannot access contents of url \"{url}\". Extension manifest must request permission to access this host."
            ))
        } else {
            Err("Cannot access contents of the page. Extension manifest must request permission to access the \
                 respective host."
                .into())
        }
    }
}

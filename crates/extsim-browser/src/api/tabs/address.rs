//! Which URL an extension means when it asks to open some text, and whether it may.

use crate::Browser;
use crate::navigation::NEW_TAB_URL;
use crate::protocol::ApiError;
use url::{ParseError, Position, Url};

/// The `chrome://` pages that end or hang a process.
const FATAL_HOSTS: &[&str] = &[
    "badcastcrash",
    "crash",
    "crashdump",
    "gpuclean",
    "gpucrash",
    "gpuhang",
    "hang",
    "inducebrowsercrashforrealz",
    "kill",
    "memory-exhaust",
    "quit",
    "restart",
    "shorthang",
];

impl Browser {
    /// A relative URL is one of the extension's own.
    pub(crate) fn address(&self, text: &str) -> Result<Url, ApiError> {
        let parsed = match Url::parse(text) {
            Err(ParseError::RelativeUrlWithoutBase) => self.extension.url("").join(text),
            parsed => parsed,
        };
        let url = parsed.and_then(fix_up).map_err(|_| format!("Invalid url: \"{text}\"."))?;
        match (url.scheme(), url.host_str()) {
            ("javascript", _) => Err("JavaScript URLs are not allowed in API based extension navigations. Use \
                                      chrome.scripting.executeScript instead."
                .into()),
            ("chrome", Some(host)) if FATAL_HOSTS.contains(&host) => {
                Err("I'm sorry. I'm afraid I can't do that.".into())
            }
            (scheme @ ("devtools" | "chrome-untrusted"), _) => {
                Err(format!("Cannot navigate to a {scheme}:// page.").into())
            }
            ("file", _) => Err(ApiError::Unsupported("opening a file: URL".into())),
            _ => Ok(url),
        }
    }

    pub(crate) fn address_or_new_tab(&self, text: Option<&str>) -> Result<Url, ApiError> {
        self.address(text.unwrap_or(NEW_TAB_URL))
    }
}

/// Reads a URL as the address bar does: `about:version` is a `chrome://` page, and `localhost:3000` has a port.
fn fix_up(mut url: Url) -> Result<Url, ParseError> {
    if url.cannot_be_a_base() {
        let first_segment = url.path().split('/').next().unwrap_or_default();
        if url.scheme() == "about" && !matches!(first_segment, "blank" | "srcdoc") {
            url = Url::parse(&format!("chrome://{}", &url[Position::BeforePath..]))?;
        } else if first_segment.parse::<u16>().is_ok() {
            url = Url::parse(&format!("http://{url}"))?;
        }
    }
    if url.scheme().starts_with("chrome") && url.path().is_empty() {
        url.set_path("/");
    }
    Ok(url)
}

//! The URLs that options name.

use serde::Deserialize;
use std::str::FromStr;
use url::Url;

/// The origin of a site, as a URL whose path is `/`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Origin(pub Url);

/// Something that a tab can show.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct PageUrl(pub Url);

impl FromStr for Origin {
    type Err = String;

    fn from_str(text: &str) -> Result<Origin, String> {
        let url = parse(text, &["http", "https"])?;
        if text.contains('*') {
            return Err("a site is one origin, such as http://a.test, and not a pattern".into());
        }
        let origin = url.origin().ascii_serialization();
        if url.as_str().strip_suffix('/') != Some(&origin) {
            return Err(format!("an origin is only a scheme, a host and a port: write {origin}"));
        }
        Ok(Origin(url))
    }
}

impl FromStr for PageUrl {
    type Err = String;

    fn from_str(text: &str) -> Result<PageUrl, String> {
        let schemes: &[_] = if text == "about:blank" { &["about"] } else { &["http", "https", "chrome-extension"] };
        parse(text, schemes).map(PageUrl)
    }
}

impl TryFrom<String> for Origin {
    type Error = String;

    fn try_from(text: String) -> Result<Origin, String> {
        text.parse()
    }
}

impl TryFrom<String> for PageUrl {
    type Error = String;

    fn try_from(text: String) -> Result<PageUrl, String> {
        text.parse()
    }
}

fn parse(text: &str, schemes: &[&str]) -> Result<Url, String> {
    match Url::parse(text) {
        Ok(url) if schemes.contains(&url.scheme()) => Ok(url),
        Ok(url) if url.scheme() == "file" => Err("serve files as a site: --site http://a.test=DIR".into()),
        // `localhost:3000` parses too, with `localhost` as its scheme.
        _ if !text.contains("://") && Url::parse(&format!("http://{text}")).is_ok() => {
            Err(format!("a URL needs a scheme, such as http://{text}"))
        }
        Ok(url) => Err(format!("the scheme is {}, but must be one of {}", url.scheme(), schemes.join(", "))),
        Err(error) => Err(format!("this is not a URL ({error})")),
    }
}

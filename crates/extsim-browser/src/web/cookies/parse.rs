//! The two ways to write a cookie: a `Set-Cookie` line, and the details of `chrome.cookies.set`.
//!
//! The crates that parse the line refuse nameless cookies and read fewer dates than Chromium does.

use super::access::{Access, Partition, site_of};
use super::cookie::{Draft, Expiry, MAX_ATTRIBUTE, SameSite, folder_of};
use crate::net::parse_url;
use serde::Deserialize;
use std::num::IntErrorKind;
use url::Url;

const MONTHS: [&str; 12] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

impl Draft {
    pub(super) fn of_line(line: &str) -> Draft {
        fn trim(text: &str) -> &str {
            text.trim_matches([' ', '\t'])
        }
        let (pair, attributes) = line.split_once(';').unwrap_or((line, ""));
        let (name, value) = pair.split_once('=').unwrap_or(("", pair));
        let mut draft = Draft { name: trim(name).into(), value: trim(value).into(), ..Draft::default() };
        let (mut age, mut end) = (None, None);
        for (name, value) in attributes.split(';').map(|it| it.split_once('=').unwrap_or((it, ""))) {
            let value = trim(value);
            match trim(name).to_ascii_lowercase().as_str() {
                _ if value.len() > MAX_ATTRIBUTE => {}
                "domain" => draft.domain = value.into(),
                "expires" => end = parse_date(value),
                "httponly" => draft.is_http_only = true,
                "max-age" => age = parse_age(value),
                "partitioned" => draft.is_partitioned = true,
                "path" => draft.path = value.starts_with('/').then(|| value.into()),
                "samesite" => draft.same_site = parse_same_site(value),
                "secure" => draft.is_secure = true,
                _ => {}
            }
        }
        Draft { expiry: age.map(Expiry::After).or(end.map(Expiry::At)), ..draft }
    }
}

fn parse_same_site(text: &str) -> SameSite {
    match text.to_ascii_lowercase().as_str() {
        "none" => SameSite::NoRestriction,
        "lax" => SameSite::Lax,
        "strict" => SameSite::Strict,
        _ => SameSite::Unspecified,
    }
}

fn parse_age(text: &str) -> Option<f64> {
    match text.parse::<i64>().map_err(|error| *error.kind()) {
        Ok(seconds) => Some(seconds as f64 * 1000.0),
        Err(IntErrorKind::PosOverflow) => Some(f64::MAX),
        Err(IntErrorKind::NegOverflow) => Some(0.0),
        Err(_) => None,
    }
}

/// Takes the first word of each shape, in any order, and no time zone.
fn parse_date(text: &str) -> Option<f64> {
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for word in text.split(|c: char| !c.is_ascii_alphanumeric() && c != ':') {
        if word.starts_with(|c: char| c.is_ascii_alphabetic()) {
            month = month.or(MONTHS.iter().position(|name| word.to_ascii_lowercase().starts_with(name)));
        } else if word.contains(':') {
            let parts: Option<Vec<i8>> = word.split(':').map(|part| part.parse().ok()).collect();
            time = time.or(parts.and_then(|parts| <[i8; 3]>::try_from(parts).ok()));
        } else if day.is_none() && word.len() <= 2 {
            day = word.parse().ok();
        } else {
            year = year.or(word.parse::<i16>().ok());
        }
    }
    let ([hour, minute, second], year) = (time?, year?);
    let century = match year {
        0..70 => 2000,
        70..100 => 1900,
        _ => 0,
    };
    let date = jiff::civil::DateTime::new(century + year, month? as i8 + 1, day?, hour, minute, second, 0).ok()?;
    Some(date.duration_since(jiff::civil::date(1970, 1, 1).into()).as_millis_f64())
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, expecting = "a cookie, which is an object with a url")]
pub(crate) struct Details {
    pub url: String,
    pub name: Option<String>,
    value: Option<String>,
    domain: Option<String>,
    path: Option<String>,
    secure: Option<bool>,
    http_only: Option<bool>,
    same_site: Option<SameSite>,
    expiration_date: Option<f64>,
    partition_key: Option<PartitionKey>,
    #[serde(rename = "storeId")]
    _store: Option<String>,
}

impl Details {
    pub fn read(self, url: Url) -> Result<(Draft, Access), &'static str> {
        let key = self.partition_key.unwrap_or_default();
        if key.top_level_site.is_none() && key.has_cross_site_ancestor.is_some() {
            return Err(
                "CookiePartitionKey.topLevelSite is not present when CookiePartitionKey.hasCrossSiteAncestor is present.",
            );
        }
        let partition = key.partition_for(&url)?;
        if partition.as_ref().is_some_and(|it| !it.has_cross_site_ancestor && it.top_level_site != site_of(&url)) {
            return Err(
                "partitionKey has a first party value for hasCrossSiteAncestor when the url and the topLevelSite are not first party.",
            );
        }
        let escaped = |path: String| {
            let mut url = url.clone();
            url.set_path(&path);
            if path.starts_with('/') { url.path().into() } else { path }
        };
        let draft = Draft {
            name: self.name.unwrap_or_default(),
            value: self.value.unwrap_or_default(),
            domain: self.domain.unwrap_or_default(),
            path: self.path.filter(|path| !path.is_empty()).map(escaped).or_else(|| Some(folder_of(&url).into())),
            expiry: self.expiration_date.map(|seconds| Expiry::At(seconds * 1000.0)),
            is_secure: self.secure == Some(true),
            is_http_only: self.http_only == Some(true),
            is_partitioned: partition.is_some(),
            same_site: self.same_site.unwrap_or_default(),
        };
        Ok((draft, Access::unrestricted(url, partition)))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct PartitionKey {
    pub top_level_site: Option<String>,
    pub has_cross_site_ancestor: Option<bool>,
}

impl PartitionKey {
    /// The site that it names. An empty one stands for the cookies that are in no partition.
    pub fn site(&self) -> Result<Option<String>, &'static str> {
        match self.top_level_site.as_deref() {
            None if self.has_cross_site_ancestor.is_some() => {
                Err("CookiePartitionKey.topLevelSite unexpectedly not present.")
            }
            None | Some("") => Ok(None),
            Some(text) => match parse_url(text, None).filter(Url::has_host) {
                Some(url) => Ok(Some(site_of(&url))),
                None => Err("Invalid value for CookiePartitionKey.topLevelSite."),
            },
        }
    }

    pub fn partition_for(&self, url: &Url) -> Result<Option<Partition>, &'static str> {
        Ok(self.site()?.map(|top_level_site| Partition {
            has_cross_site_ancestor: self.has_cross_site_ancestor.unwrap_or(top_level_site != site_of(url)),
            top_level_site,
        }))
    }
}

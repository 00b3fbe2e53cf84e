//! A canned network response, as the config file writes it.

use anyhow::{Context, Result};
use extsim::Length;
use extsim::{CannedResponse, Headers, NetError};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Deserialize)]
#[serde(try_from = "Written")]
pub struct Response(Written);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a response, which is an object with a url")]
struct Written {
    url: String,
    method: Option<String>,
    status: Option<u16>,
    #[serde(default)]
    headers: BTreeMap<String, Values>,
    text: Option<String>,
    #[serde(default, deserialize_with = "even_null")]
    json: Option<Value>,
    file: Option<PathBuf>,
    delay: Option<Length>,
    error: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a header's value is a string, or a list of strings to repeat the header")]
enum Values {
    One(String),
    Many(Vec<String>),
}

fn even_null<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}

impl TryFrom<Written> for Response {
    type Error = String;

    fn try_from(written: Written) -> Result<Response, String> {
        let Written { url, status, headers, text, json, file, error, .. } = &written;
        let bodies = [text.is_some(), json.is_some(), file.is_some()].into_iter().filter(|given| *given).count();
        let fault = if !["http://", "https://", "*"].iter().any(|start| url.starts_with(start)) {
            "needs a url that starts with http://, https:// or *"
        } else if bodies > 1 {
            "takes only one of text, json and file"
        } else if status.is_some_and(|status| !(200..=599).contains(&status)) {
            "needs a status from 200 to 599"
        } else if error.is_some() && (bodies > 0 || status.is_some() || !headers.is_empty()) {
            "has an error, so it takes no status, headers or body"
        } else if error.as_ref().is_some_and(|name| NetError::named(name).is_none()) {
            "needs an error named as in Chromium, such as net::ERR_TIMED_OUT"
        } else {
            return Ok(Response(written));
        };
        Err(format!("the response for {url} {fault}"))
    }
}

impl Response {
    /// Reads the body, if it is a file, from the folder `base`.
    pub fn load(self, base: &Path) -> Result<CannedResponse> {
        let Written { url, method, status, headers, text, json, file, delay, error } = self.0;
        let (content_type, body) = if let Some(file) = file {
            let file = base.join(file);
            let body = fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
            (extsim::type_of_file(&file.to_string_lossy()), body)
        } else if let Some(json) = json {
            ("application/json", json.to_string().into_bytes())
        } else {
            ("text/plain; charset=utf-8", text.unwrap_or_default().into_bytes())
        };
        let mut headers = Headers::from_iter(headers.iter().flat_map(|(name, values)| {
            let values = match values {
                Values::One(value) => std::slice::from_ref(value),
                Values::Many(values) => values,
            };
            values.iter().map(move |value| (name, value))
        }));
        if !headers.contains("content-type") {
            headers.set("content-type", content_type);
        }

        let mut response = match error.as_deref().and_then(NetError::named) {
            Some(error) => CannedResponse::failing(&url, error),
            None => CannedResponse::new(&url, status.unwrap_or(200), headers, body),
        };
        if let Some(method) = method {
            response = response.with_method(&method);
        }
        Ok(response.with_delay(delay.map(|delay| delay.0).unwrap_or_default()))
    }
}

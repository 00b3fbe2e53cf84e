//! The functions that try a rule or a request out.

use super::{Decision, Match};
use crate::Browser;
use crate::api::{Call, Reply};
use crate::net::{Headers, parse_url};
use crate::protocol::ApiError;
use crate::rules::{Method, Query, Regex, RegexError, ResourceType, is_header_name};
use serde::Deserialize;
use serde_json::{Map, Value, json};

pub(super) fn is_regex_supported(_: &mut Browser, call: &Call) -> Reply {
    let options = call.arg(0);
    let text = options["regex"].as_str().unwrap_or_default();
    Ok(match Regex::new(text, options["isCaseSensitive"] != false, options["requireCapturing"] == true) {
        Ok(_) => json!({ "isSupported": true }),
        Err(RegexError::Syntax) => json!({ "isSupported": false, "reason": "syntaxError" }),
        Err(RegexError::TooLarge) => json!({ "isSupported": false, "reason": "memoryLimitExceeded" }),
    }
    .into())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TestRequest {
    url: String,
    initiator: Option<String>,
    top_url: Option<String>,
    method: Option<Method>,
    r#type: ResourceType,
    tab_id: Option<i32>,
    response_headers: Option<Map<String, Value>>,
}

pub(super) fn test_match_outcome(browser: &mut Browser, call: &Call) -> Reply {
    let request: TestRequest = call.parse(0)?;
    let parse = |text: &str, name: &str| parse_url(text, None).ok_or_else(|| format!("Invalid test request {name}."));
    let url = parse(&request.url, "URL")?;
    let initiator = request.initiator.map(|text| parse(&text, "initiator")).transpose()?;
    let top = request.top_url.map(|text| parse(&text, "top URL")).transpose()?;
    let mut query = Query::new(&url, request.r#type, initiator.as_ref());
    query.top = top.as_ref().and_then(|url| url.host_str()).or(query.top);
    (query.method, query.tab) = (request.method.unwrap_or_default(), request.tab_id.unwrap_or(-1));
    if query.tab < -1 {
        return Err("Invalid test request tab ID.".into());
    }
    let headers = test_headers(request.response_headers.unwrap_or_default())?;

    let has_access = browser.may_see_request(None, &url, request.r#type, initiator.as_ref());
    let decision = browser.request_policy(None).map_or(Decision::NOTHING, |policy| {
        match policy.before_request(&query, has_access) {
            passed @ Decision::Pass { .. } => policy.after_headers(&passed, &query, &headers, has_access),
            stopped => stopped,
        }
    });
    Ok(json!({ "matchedRules": decision.matches().iter().map(Match::to_json).collect::<Value>() }).into())
}

fn test_headers(given: Map<String, Value>) -> Result<Headers, ApiError> {
    let mut headers = Headers::default();
    for (name, values) in &given {
        if !is_header_name(name) {
            return Err(format!("Invalid header name \"{name}\".").into());
        }
        let list =
            values.as_array().ok_or_else(|| format!("Values for header \"{name}\" must be specified as a list."));
        for value in list? {
            // Chromium holds a value to the rules of a name.
            let value = value.as_str().filter(|value| is_header_name(value));
            headers.append(name, value.ok_or_else(|| format!("Invalid header value for header \"{name}\"."))?);
        }
    }
    Ok(headers)
}

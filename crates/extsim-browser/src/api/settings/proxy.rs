//! What `proxy.settings` accepts, and how it reads back.

use crate::protocol::ApiError;
use serde_json::{Value, json};

const BY_SCHEME: [&str; 4] = ["proxyForHttp", "proxyForHttps", "proxyForFtp", "fallbackProxy"];
const ONLY_ASCII: &str = "supports only ASCII URLs (encode URLs in Punycode format).";

/// Every part is checked, though only those of the mode are kept.
pub(super) fn normalized(config: &Value) -> Result<Value, ApiError> {
    let (script, rules) = (script(&config["pacScript"])?, rules(&config["rules"])?);
    Ok(match config["mode"].as_str().unwrap_or_default() {
        mode @ "pac_script" => {
            let missing =
                "Proxy mode 'pac_script' requires a 'pacScript' field with either a 'url' field or a 'data' field.";
            json!({ "mode": mode, "pacScript": script.ok_or(missing)? })
        }
        mode @ "fixed_servers" => {
            json!({ "mode": mode, "rules": rules.ok_or("Proxy mode 'fixed_servers' requires a 'rules' field.")? })
        }
        mode => json!({ "mode": mode }),
    })
}

fn script(script: &Value) -> Result<Option<Value>, ApiError> {
    let [url, data] = ["url", "data"].map(|key| script[key].as_str().unwrap_or_default());
    let is_mandatory = script["mandatory"] == true;
    match (url, data) {
        _ if !url.is_ascii() => Err(format!("'pacScript.url' {ONLY_ASCII}").into()),
        _ if !data.is_ascii() => {
            Err("'pacScript.data' supports only ASCII code(encode URLs in Punycode format).".into())
        }
        ("", "") => Ok(None),
        ("", _) => Ok(Some(json!({ "data": data, "mandatory": is_mandatory }))),
        _ => Ok(Some(json!({ "mandatory": is_mandatory, "url": url }))),
    }
}

fn rules(given: &Value) -> Result<Option<Value>, ApiError> {
    let mut rules = json!({});
    for key in ["singleProxy"].into_iter().chain(BY_SCHEME).filter(|key| given[key].is_object()) {
        if rules["singleProxy"].is_object() {
            return Err(format!("Proxy rule for singleProxy and {key} cannot be set at the same time.").into());
        }
        rules[key] = server(&given[key])?;
    }
    let has_servers = rules != json!({});
    let bypassed = given["bypassList"].as_array().into_iter().flatten().filter_map(Value::as_str);
    // Chromium stores the list as one text, with commas.
    let bypassed: Vec<_> = bypassed.flat_map(|entry| entry.split([',', ';'])).filter(|it| !it.is_empty()).collect();
    if bypassed.iter().any(|entry| !entry.is_ascii()) {
        return Err(format!("'rules.bypassList' {ONLY_ASCII}").into());
    }
    if !bypassed.is_empty() {
        rules["bypassList"] = json!(bypassed);
    }
    rules.sort_all_objects();
    Ok(has_servers.then_some(rules))
}

fn server(server: &Value) -> Result<Value, ApiError> {
    let host = server["host"].as_str().unwrap_or_default();
    if host.is_empty() {
        return Err("Invalid 'rules.???.host' entry. Hostname cannot be empty.".into());
    }
    if !host.is_ascii() {
        return Err(format!("Invalid 'rules.???.host' entry '{host}'. 'host' field {ONLY_ASCII}").into());
    }
    let (scheme, port) = match server["scheme"].as_str() {
        Some("https") => ("https", 443),
        Some(socks @ ("socks4" | "socks5")) => (socks, 1080),
        _ => ("http", 80),
    };
    Ok(json!({ "host": host.to_ascii_lowercase(), "port": server["port"].as_i64().unwrap_or(port), "scheme": scheme }))
}

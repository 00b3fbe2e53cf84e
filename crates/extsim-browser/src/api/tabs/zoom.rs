//! Zoom in Chromium's default mode, where the tabs of one host share a factor.

use crate::api::{Answer, Call, Reply};
use crate::strip::Tab;
use crate::{Browser, TabId};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const DEFAULT_FACTOR: f64 = 1.0;

#[derive(Default)]
struct Factors(BTreeMap<String, f64>);

fn host_of(tab: &Tab) -> &str {
    tab.url().map_or("", |url| url.host_str().unwrap_or(url.as_str()))
}

fn factor_of(browser: &Browser, id: TabId) -> f64 {
    let factor = browser.peek::<Factors>().and_then(|factors| factors.0.get(host_of(&browser.strip.tabs[&id])));
    factor.copied().unwrap_or(DEFAULT_FACTOR)
}

fn settings() -> Value {
    json!({ "mode": "automatic", "scope": "per-origin" })
}

pub(super) fn get(browser: &mut Browser, call: &Call) -> Reply {
    Ok(json!(factor_of(browser, browser.tab_or_active(call.parse(0)?, call.from)?)).into())
}

pub(super) fn set(browser: &mut Browser, call: &Call) -> Reply {
    let id = browser.tab_or_active(call.parse(0)?, call.from)?;
    let tab = browser.tab(id)?;
    if let Some(refusal) = tab.url().and_then(|url| browser.restriction_on(url)) {
        return Err(refusal.into());
    }
    let old = factor_of(browser, id);
    let new = Some(call.parse::<f64>(1)?).filter(|factor| *factor > 0.0).unwrap_or(DEFAULT_FACTOR);
    let host = host_of(tab).to_owned();
    let affected: Vec<_> = browser.strip.tabs.iter().filter(|(_, tab)| host_of(tab) == host).map(|it| *it.0).collect();
    browser.state::<Factors>().0.insert(host, new);
    for id in affected {
        let change = json!({ "newZoomFactor": new, "oldZoomFactor": old, "tabId": id, "zoomSettings": settings() });
        browser.emit("tabs.onZoomChange", vec![change]);
    }
    Ok(Answer::NOTHING)
}

pub(super) fn get_settings(browser: &mut Browser, call: &Call) -> Reply {
    browser.tab_or_active(call.parse(0)?, call.from)?;
    let mut settings = settings();
    settings["defaultZoomFactor"] = DEFAULT_FACTOR.into();
    settings.sort_all_objects();
    Ok(settings.into())
}

pub(super) fn set_settings(browser: &mut Browser, call: &Call) -> Reply {
    browser.tab_or_active(call.parse(0)?, call.from)?;
    for field in ["mode", "scope"] {
        let wanted = &call.arg(1)[field];
        if !wanted.is_null() && *wanted != settings()[field] {
            return Err(call.unsupported(&format!("{{{field}: {wanted}}}")));
        }
    }
    Ok(Answer::NOTHING)
}

//! `chrome.fontSettings`.

use super::{Scope, Setting};
use crate::Browser;
use crate::api::{Call, Handler, Namespace, Reply};
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub(in crate::api) const NAMESPACE: Namespace = Namespace {
    functions: &[
        ("fontSettings.clearDefaultFixedFontSize", Handler::Async(clear)),
        ("fontSettings.clearDefaultFontSize", Handler::Async(clear)),
        ("fontSettings.clearFont", Handler::Async(clear)),
        ("fontSettings.clearMinimumFontSize", Handler::Async(clear)),
        ("fontSettings.getDefaultFixedFontSize", Handler::Async(get)),
        ("fontSettings.getDefaultFontSize", Handler::Async(get)),
        ("fontSettings.getFont", Handler::Async(get)),
        ("fontSettings.getFontList", Handler::Async(get_font_list)),
        ("fontSettings.getMinimumFontSize", Handler::Async(get)),
        ("fontSettings.setDefaultFixedFontSize", Handler::Async(set)),
        ("fontSettings.setDefaultFontSize", Handler::Async(set)),
        ("fontSettings.setFont", Handler::Async(set)),
        ("fontSettings.setMinimumFontSize", Handler::Async(set)),
    ],
    events: &[SIZES[0].0, SIZES[1].0, SIZES[2].0, ON_FONT_CHANGED],
    observe: None,
};

const ON_FONT_CHANGED: &str = "fontSettings.onFontChanged";
/// The script that stands for all that have no font of their own.
const COMMON_SCRIPT: &str = "Zyyy";
const MAX_FONT_ID_BYTES: usize = 256;

/// The event of each size, how its functions end, and its default.
const SIZES: [(&str, &str, i32); 3] = [
    ("fontSettings.onDefaultFixedFontSizeChanged", "DefaultFixedFontSize", 13),
    ("fontSettings.onDefaultFontSizeChanged", "DefaultFontSize", 16),
    ("fontSettings.onMinimumFontSizeChanged", "MinimumFontSize", 0),
];

/// Chromium's choices on Linux, by script and generic family. The machine has these fonts and no others.
const DEFAULT_FONTS: &[(&str, &str, &str)] = &[
    (COMMON_SCRIPT, "cursive", "Comic Sans MS"),
    (COMMON_SCRIPT, "fantasy", "Impact"),
    (COMMON_SCRIPT, "fixed", "Monospace"),
    (COMMON_SCRIPT, "math", "Latin Modern Math"),
    (COMMON_SCRIPT, "sansserif", "Arial"),
    (COMMON_SCRIPT, "serif", "Times New Roman"),
    (COMMON_SCRIPT, "standard", "Times New Roman"),
    ("Deva", "standard", "Noto Sans Devanagari"),
    ("Hang", "standard", "Times New Roman"),
    ("Hans", "standard", "Times New Roman"),
    ("Jpan", "standard", "Times New Roman"),
];

fn setting_of(call: &Call) -> Setting {
    if let Some(&(event, name, default)) = SIZES.iter().find(|(_, name, _)| call.name.ends_with(name)) {
        return Setting { key: name.into(), default: json!(default), field: "pixelSize", event, subject: json!({}) };
    }
    let script = call.arg(0)["script"].as_str().unwrap_or(COMMON_SCRIPT);
    let family = call.arg(0)["genericFamily"].as_str().unwrap_or_default();
    Setting {
        key: format!("{family} font for {script}"),
        default: json!(DEFAULT_FONTS.iter().find(|it| (it.0, it.1) == (script, family)).map_or("", |it| it.2)),
        field: "fontId",
        event: ON_FONT_CHANGED,
        subject: json!({ "genericFamily": family, "script": script }),
    }
}

fn get(browser: &mut Browser, call: &Call) -> Reply {
    Ok(setting_of(call).read(browser).into())
}

fn set(browser: &mut Browser, call: &Call) -> Reply {
    let setting = setting_of(call);
    let value = &call.arg(0)[setting.field];
    let is_refused = |it: char| it.is_ascii() && !it.is_ascii_alphanumeric() && !" +-._".contains(it);
    if value.as_str().is_some_and(|id| id.len() > MAX_FONT_ID_BYTES || id.contains(is_refused)) {
        return Err("Invalid font ID.".into());
    }
    setting.write(browser, Scope::Regular, Some(value.clone()))
}

fn clear(browser: &mut Browser, call: &Call) -> Reply {
    setting_of(call).write(browser, Scope::Regular, None)
}

fn get_font_list(_: &mut Browser, _: &Call) -> Reply {
    let names: BTreeSet<_> = DEFAULT_FONTS.iter().map(|(.., name)| name).collect();
    Ok(names.into_iter().map(|name| json!({ "displayName": name, "fontId": name })).collect::<Value>().into())
}

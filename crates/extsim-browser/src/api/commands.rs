//! `chrome.commands`.

use super::{Call, Handler, Namespace, Reply};
use crate::user::{Plan, plan};
use crate::{Browser, Refusal};
use serde_json::{Value, json};

pub(super) const NAMESPACE: Namespace = Namespace {
    functions: &[("commands.getAll", Handler::Async(get_all))],
    events: &["commands.onCommand"],
    observe: None,
};

/// The shortcuts that Chromium keeps for itself on Linux, by their modifiers. A command that suggests one gets none.
const RESERVED: [(&str, &str); 4] = [
    ("Ctrl+", "D E F G H J K L N O P R S T U W 0 1 2 3 4 5 6 7 8 9 PageUp PageDown"),
    ("Ctrl+Shift+", "A B C D G I J L M N O P R T W PageUp PageDown Delete"),
    ("Alt+", "D E F 1 2 3 4 5 6 7 8 9 Home Left Right"),
    ("Alt+Shift+", "A B C N P R T W X Z"),
];

impl Browser {
    /// A command needs no suggested key, since the user can give it one.
    pub(crate) fn plan_command(&self, name: String) -> Result<Plan, Refusal> {
        // The other names with this prefix are for the actions of Manifest V2.
        let is_declared = self.extension.manifest().commands.iter().any(|it| it.name == name);
        if name == "_execute_action" {
            return self.plan_action_click();
        } else if !is_declared || name.starts_with("_execute_") {
            return Err(Refusal::NoSuchCommand(name));
        }
        let tab = self.active_tab()?;
        plan(move |browser| {
            browser.grant_active_tab(tab);
            browser.emit_for_user("commands.onCommand", vec![name.into(), browser.tab_json(tab)]);
        })
    }
}

fn get_all(browser: &mut Browser, _: &Call) -> Reply {
    let manifest = browser.extension.manifest();
    let mut commands = Vec::new();
    // The toolbar button is always a command, and comes first.
    if manifest.action.is_some() && !manifest.commands.iter().any(|command| command.name == "_execute_action") {
        commands.push(json!({ "description": "", "name": "_execute_action", "shortcut": "" }));
    }
    let mut declared: Vec<_> = manifest.commands.iter().collect();
    declared.sort_by_key(|command| command.name != "_execute_action");
    commands.extend(declared.into_iter().map(|command| {
        json!({
            "description": command.description,
            "name": command.name,
            "shortcut": command.suggested_key.as_deref().and_then(shortcut).unwrap_or_default(),
        })
    }));
    Ok(Value::Array(commands).into())
}

/// The shortcut as Chromium shows it, if it can be had.
fn shortcut(suggestion: &str) -> Option<String> {
    const MODIFIERS: [&str; 3] = ["Ctrl", "Alt", "Shift"];
    let parts: Vec<_> = suggestion.split('+').map(str::trim).collect();
    let modifiers: String = MODIFIERS.iter().filter(|name| parts.contains(name)).flat_map(|name| [name, "+"]).collect();
    let key = *parts.iter().find(|part| !MODIFIERS.contains(part))?;
    if RESERVED.iter().any(|(held, keys)| *held == modifiers && keys.split(' ').any(|reserved| reserved == key)) {
        return None;
    }
    let key = match key {
        "Up" | "Down" | "Left" | "Right" => &format!("{key} Arrow"),
        "PageUp" => "Page Up",
        "PageDown" => "Page Down",
        "Insert" => "Ins",
        "Delete" => "Del",
        "MediaNextTrack" => "Media Next Track",
        "MediaPlayPause" => "Media Play/Pause",
        "MediaPrevTrack" => "Media Previous Track",
        "MediaStop" => "Media Stop",
        key => key,
    };
    Some(modifiers + key)
}

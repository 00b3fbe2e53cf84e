//! `commands`: keyboard shortcuts.

use serde_json::Value;

use crate::json::Node;

const MAX_SHORTCUTS: usize = 4;
const ACTION_COMMANDS: [&str; 3] = ["_execute_action", "_execute_browser_action", "_execute_page_action"];
const PLATFORMS: [&str; 5] = ["default", "chromeos", "linux", "mac", "windows"];
const MEDIA_KEYS: [&str; 4] = ["MediaNextTrack", "MediaPlayPause", "MediaPrevTrack", "MediaStop"];
const NAMED_KEYS: &str = "Comma Period Home End PageUp PageDown Space Insert Delete Up Down Left Right Tab";

/// A command that the user can give with a keyboard shortcut.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command {
    pub name: String,
    /// Empty for `_execute_action`.
    pub description: String,
    /// The shortcut on Linux, as the manifest writes it.
    pub suggested_key: Option<String>,
    pub is_global: bool,
}

pub(super) fn read(node: &Node<'_>) -> Vec<Command> {
    let commands = node.entries().into_iter().filter_map(|(name, node)| {
        let node = node.object()?;
        let description = (!ACTION_COMMANDS.contains(&name)).then(|| node.get("description").required("\"...\""));
        Some(Command {
            name: name.into(),
            description: description.and_then(|it| it.nonempty_string()).unwrap_or_default().into(),
            suggested_key: suggested_key(&node.get("suggested_key")).map(String::from),
            is_global: node.get("global").value == Some(&Value::Bool(true)),
        })
    });
    let commands: Vec<_> = commands.collect();
    let shortcuts = commands.iter().filter_map(|command| command.suggested_key.as_deref());
    if shortcuts.filter(|shortcut| !MEDIA_KEYS.contains(shortcut)).count() > MAX_SHORTCUTS {
        let fix = "remove \"suggested_key\" from the others, whose shortcuts users can still set";
        node.error(format!("at most {MAX_SHORTCUTS} commands can suggest a shortcut"), fix);
    }
    commands
}

fn suggested_key<'a>(node: &Node<'a>) -> Option<&'a str> {
    if !node.value?.is_object() {
        return node.value?.as_str().filter(|text| !text.is_empty()).and_then(|_| shortcut(node, "default"));
    }
    for (platform, node) in node.entries() {
        if !PLATFORMS.contains(&platform) {
            node.error("this is not a platform", format!("write one of {}", PLATFORMS.join(", ")));
        }
        shortcut(&node, platform);
    }
    let linux = node.get("linux");
    if linux.is_present() { linux } else { node.get("default").required("\"Ctrl+Shift+Y\"") }.value?.as_str()
}

fn shortcut<'a>(node: &Node<'a>, platform: &str) -> Option<&'a str> {
    let text = node.string()?;
    if !MEDIA_KEYS.contains(&text) && !is_chord(text, platform) {
        let fix = format!(
            "write Ctrl or Alt (not both), Shift if you like, and one of A-Z, 0-9, {}; Command is for \"mac\" only",
            NAMED_KEYS.replace(' ', ", ")
        );
        node.error(format!("\"{text}\" is not a shortcut that Chromium accepts"), fix);
    }
    Some(text)
}

fn is_chord(text: &str, platform: &str) -> bool {
    let (mut has_control, mut has_alt, mut has_search, mut keys) = (false, false, false, 0);
    for part in text.split('+').map(str::trim) {
        match (part, platform) {
            ("Ctrl", _) | ("Command" | "MacCtrl", "mac") => has_control = true,
            ("Alt", _) | ("Option", "mac") => has_alt = true,
            ("Search", "chromeos") => has_search = true,
            ("Shift", _) => {}
            _ if matches!(part.as_bytes(), [b'A'..=b'Z' | b'0'..=b'9']) => keys += 1,
            _ if NAMED_KEYS.split(' ').any(|name| name == part) => keys += 1,
            _ => return false,
        }
    }
    keys == 1 && text.split('+').count() <= 3 && (has_control || has_alt || has_search) && !(has_control && has_alt)
}

//! `commands`: keyboard shortcuts.

use serde_json::Value;

use crate::json::Node;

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

pub(super) fn read(commands: &Node<'_>) -> Vec<Command> {
    let commands = commands.entries().into_iter().filter_map(|(name, node)| {
        let node = node.object()?;
        let keys = node.get("suggested_key").value;
        let key = keys.map(|keys| keys.get("linux").or(keys.get("default")).unwrap_or(keys)).and_then(Value::as_str);
        let description =
            if name.starts_with("_execute_") { None } else { node.get("description").required("\"...\"").string() };
        Some(Command {
            name: name.into(),
            description: description.unwrap_or_default().into(),
            suggested_key: key.map(String::from),
            is_global: node.get("global").value == Some(&Value::Bool(true)),
        })
    });
    commands.collect()
}

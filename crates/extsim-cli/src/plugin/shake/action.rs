//! The steps of a plugin's story. Replay files store them, and `js/src/plugin/isolate/drive-story.js` performs them.

use extsim::Length;
use extsim::shake::Step;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::fmt;
use std::time::Duration;

const ROUND_TIMES_MS: [u32; 5] = [1, 10, 100, 1000, 10_000];
/// Longer inputs and texts are cut in the story's lines.
const SHOWN_LENGTH: usize = 120;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PluginStep {
    #[serde(flatten)]
    pub action: Action,
    /// It comes before the plugin has had a turn since the last step.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub at_once: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case")]
pub enum Action {
    Command {
        command: String,
        input: Value,
    },
    Diagnose,
    EditDocument {
        text: String,
    },
    EditFile {
        path: String,
        text: String,
    },
    DeleteFile {
        path: String,
    },
    /// Strikes the next call of the operation.
    Fault {
        operation: String,
        #[serde(flatten)]
        fault: Fault,
    },
    /// Cancels all commands and requests that are running.
    Abort,
    Revoke {
        grant: String,
    },
    Reactivate,
    Wait {
        ms: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Fault {
    Deny,
    Disconnect,
    Exhaust,
    Drop,
    Corrupt,
    Delay { delay_ms: u32 },
}

impl Step for PluginStep {
    fn simpler(&self) -> Vec<PluginStep> {
        let shorter = |ms: u32| ROUND_TIMES_MS.into_iter().take_while(move |round| *round < ms);
        let actions: Vec<_> = match &self.action {
            Action::Command { command, input } => {
                let with_input = |input| Action::Command { command: command.clone(), input };
                plainer_values(input).into_iter().map(with_input).collect()
            }
            Action::Fault { operation, fault } => {
                let delays = if let Fault::Delay { delay_ms } = *fault { delay_ms } else { 0 };
                let deny = (*fault != Fault::Deny).then_some(Fault::Deny);
                let faults = deny.into_iter().chain(shorter(delays).map(|delay_ms| Fault::Delay { delay_ms }));
                faults.map(|fault| Action::Fault { operation: operation.clone(), fault }).collect()
            }
            Action::Wait { ms } => shorter(*ms).map(|ms| Action::Wait { ms }).collect(),
            _ => Vec::new(),
        };
        let unhurried = self.at_once.then(|| PluginStep { at_once: false, ..self.clone() });
        unhurried
            .into_iter()
            .chain(actions.into_iter().map(|action| PluginStep { action, at_once: self.at_once }))
            .collect()
    }

    fn joined_with(&self, next: &PluginStep) -> Option<PluginStep> {
        let (Action::Wait { ms }, Action::Wait { ms: more }) = (&self.action, &next.action) else { return None };
        Some(PluginStep { action: Action::Wait { ms: ms.saturating_add(*more) }, at_once: self.at_once })
    }
}

/// The value with one part left out or made plain. One that no longer fits its command is skipped when it is tried.
fn plainer_values(value: &Value) -> Vec<Value> {
    let mut values: Vec<Value> = match value {
        Value::Null => Vec::new(),
        Value::Bool(_) => vec![false.into()],
        Value::Number(number) => {
            [0, 1].into_iter().take_while(|it| number.as_u64() != Some(*it)).map(Value::from).collect()
        }
        Value::String(text) => ["", "a"].into_iter().take_while(|it| it != text).map(Value::from).collect(),
        Value::Array(items) => {
            let with = |index: usize, item: Option<Value>| {
                Value::Array([&items[..index], item.as_slice(), &items[index + 1..]].concat())
            };
            let edits = |(index, item)| edits_of(item).map(move |item| with(index, item));
            items.iter().enumerate().flat_map(edits).collect()
        }
        Value::Object(fields) => {
            let with = |name: &String, field: Option<Value>| {
                let mut fields = fields.clone();
                match field {
                    Some(field) => fields.insert(name.clone(), field),
                    None => fields.shift_remove(name),
                };
                Value::Object(fields)
            };
            fields.iter().flat_map(|(name, field)| edits_of(field).map(move |field| with(name, field))).collect()
        }
    };
    values.retain(|other| other != value);
    values
}

/// `None` leaves the part out.
fn edits_of(part: &Value) -> impl Iterator<Item = Option<Value>> + use<> {
    std::iter::once(None).chain(plainer_values(part).into_iter().map(Some))
}

impl fmt::Display for PluginStep {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let length = |ms: &u32| Length(Duration::from_millis((*ms).into()));
        f.write_str(if self.at_once { "at once, " } else { "" })?;
        match &self.action {
            Action::Command { command, input: Value::Null } => write!(f, "run the command \"{command}\""),
            Action::Command { command, input } => write!(f, "run the command \"{command}\" with {}", shown(input)),
            Action::Diagnose => write!(f, "ask for diagnostics"),
            Action::EditDocument { text } => write!(f, "change the document to {}", shown(&text.as_str().into())),
            Action::EditFile { path, text } => write!(f, "change {path} to {}", shown(&text.as_str().into())),
            Action::DeleteFile { path } => write!(f, "delete {path}"),
            Action::Fault { operation, fault } => {
                write!(f, "the next {operation} ")?;
                match fault {
                    Fault::Deny => write!(f, "is denied"),
                    Fault::Disconnect => write!(f, "finds its port disconnected"),
                    Fault::Exhaust => write!(f, "is over its budget"),
                    Fault::Drop => write!(f, "is never answered"),
                    Fault::Corrupt => write!(f, "is answered with null"),
                    Fault::Delay { delay_ms } => write!(f, "takes {}", length(delay_ms)),
                }
            }
            Action::Abort => write!(f, "cancel what is running"),
            Action::Revoke { grant } => write!(f, "take away the grant {grant}"),
            Action::Reactivate => write!(f, "activate the plugin afresh"),
            Action::Wait { ms } => write!(f, "wait {}", length(ms)),
        }
    }
}

fn shown(value: &Value) -> String {
    let mut text = value.to_string();
    if let Some((end, _)) = text.char_indices().nth(SHOWN_LENGTH) {
        text.replace_range(end.., "…");
    }
    text
}

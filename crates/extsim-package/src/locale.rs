//! The messages under `_locales`.

use std::cell::RefCell;
use std::collections::BTreeMap;

use crate::files::Files;
use crate::json::{Document, Node};
use crate::problem::Findings;

const RIGHT_TO_LEFT: [&str; 8] = ["ar", "ckb", "fa", "he", "iw", "ps", "sd", "ur"];

/// An extension's messages in one language, with their named placeholders filled in.
#[derive(Clone, Debug, Default)]
pub struct Messages {
    /// By lower-case name.
    texts: BTreeMap<String, String>,
}

impl Messages {
    /// The message called `name`, in any letter case, with `$1` to `$9` still in it.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.texts.get(&name.to_ascii_lowercase()).map(String::as_str)
    }

    /// Replaces each `__MSG_name__`, as Chromium does in style sheets. It stops at the first undefined one.
    pub fn localize(&self, text: &str) -> String {
        self.replace_in(text).0
    }

    pub(crate) fn replace_in<'t>(&self, text: &'t str) -> (String, Option<&'t str>) {
        replace_variables(text, "__MSG_", "__", &self.texts)
    }

    /// Merges the messages of `locale` (such as `en_US`), of its language and of the extension's default locale.
    pub(crate) fn load(files: &Files, id: &str, default: Option<&str>, locale: &str, to: &RefCell<Findings>) -> Self {
        let mut messages = Self::default();
        let language = locale.split('_').next().unwrap_or_default();
        if let Some(default) = default {
            let mut chain: Vec<_> = [locale, language].into_iter().take_while(|name| *name != default).collect();
            chain.push(default);
            chain.dedup();
            for file in chain.into_iter().rev().map(messages_file).filter(|file| files.exists(file)) {
                match Document::read(files, &file) {
                    Ok(document) => messages.add(&document.root(to)),
                    Err(problem) => to.borrow_mut().errors.push(problem),
                }
            }
            let sides = if RIGHT_TO_LEFT.contains(&language) {
                ["rtl", "ltr", "right", "left"]
            } else {
                ["ltr", "rtl", "left", "right"]
            };
            let names = ["@@bidi_dir", "@@bidi_reversed_dir", "@@bidi_start_edge", "@@bidi_end_edge"];
            messages.texts.extend(names.into_iter().zip(sides).map(|(name, side)| (name.into(), side.into())));
            messages.texts.insert("@@ui_locale".into(), locale.into());
        }
        messages.texts.insert("@@extension_id".into(), id.into());
        messages
    }

    fn add(&mut self, catalog: &Node<'_>) {
        for (name, entry) in named_entries(catalog) {
            let placeholders = named_entries(&entry.get("placeholders"))
                .into_iter()
                .filter_map(|(name, entry)| Some((name, entry.get("content").required("\"$1\"").string()?.to_owned())));
            let placeholders = placeholders.collect();
            let message = entry.get("message").required("\"...\"");
            let (text, undefined) = replace_variables(message.string().unwrap_or_default(), "$", "$", &placeholders);
            if let Some(name) = undefined {
                let fix = format!("add \"placeholders\": {{ \"{name}\": {{ \"content\": \"$1\" }} }} beside it");
                message.error(format!("${name}$ is used but not defined"), fix);
            }
            self.texts.insert(name, text);
        }
    }
}

pub(crate) fn messages_file(locale: &str) -> String {
    format!("_locales/{locale}/messages.json")
}

/// The objects inside `parent`, by lower-case name.
fn named_entries<'a>(parent: &Node<'a>) -> Vec<(String, Node<'a>)> {
    let entries = parent.entries().into_iter().filter_map(|(name, entry)| {
        if !is_name(name) {
            entry.error(format!("\"{name}\" is not a valid name"), "use only A-Z, a-z, 0-9 and _");
        }
        Some((name.to_ascii_lowercase(), entry.object()?))
    });
    entries.collect()
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'@'))
}

/// Replaces the names between `open` and `close`, up to the first undefined one, which is returned.
fn replace_variables<'t>(
    text: &'t str,
    open: &str,
    close: &str,
    values: &BTreeMap<String, String>,
) -> (String, Option<&'t str>) {
    let (mut done, mut rest) = (String::new(), text);
    while let Some((front, back)) = rest.split_once(open) {
        let Some((name, after)) = back.split_once(close) else { break };
        if !is_name(name) {
            done.extend([front, open]);
            rest = back;
        } else if let Some(value) = values.get(&name.to_ascii_lowercase()) {
            done.extend([front, value]);
            rest = after;
        } else {
            return (done + rest, Some(name));
        }
    }
    (done + rest, None)
}

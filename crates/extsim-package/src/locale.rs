//! The messages under `_locales`.

use std::cell::RefCell;
use std::collections::BTreeMap;

use serde_json::Value;

use crate::files::Files;
use crate::json::{Document, Node};
use crate::language::Language;
use crate::problem::{Findings, Problem};

/// How much text the replacements in one file may add. Without a limit, a small file could grow to terabytes.
const MAX_ADDED_BYTES: usize = 64 << 20;
/// The manifest's values in which `__MSG_name__` is replaced, beside the descriptions of commands.
const LOCALIZED: [&[&str]; 5] =
    [&["name"], &["short_name"], &["description"], &["action", "default_title"], &["omnibox", "keyword"]];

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
        Replacer::new("__MSG_", "__").replace(text, &self.texts).0
    }

    /// Reads the messages of the browser's language over those of the default locale, and localizes `manifest`.
    pub(crate) fn load(
        files: &Files,
        id: &str,
        language: &Language,
        manifest: &mut Document,
        findings: &RefCell<Findings>,
    ) -> Self {
        let mut messages = Self::default();
        if let Some(default) = manifest.value["default_locale"].as_str() {
            let folders = language.folders();
            let preferred = folders.iter().map(String::as_str).take_while(|locale| *locale != default);
            let chain: Vec<_> = preferred.chain([default]).collect();
            for locale in chain.iter().rev().filter(|locale| is_locale(locale) && files.exists(&messages_file(locale)))
            {
                messages.read(files, locale, findings);
            }
            check_unread(files, &chain, findings);
            messages.texts.extend(language.predefined_messages().map(|(name, text)| (name.into(), text)));
            messages.localize_manifest(manifest, findings);
        }
        messages.texts.insert("@@extension_id".into(), id.into());
        messages
    }

    fn read(&mut self, files: &Files, locale: &str, findings: &RefCell<Findings>) {
        match Document::read(files, &messages_file(locale)) {
            Ok(document) => self.add(&document.root(findings)),
            Err(problem) => findings.borrow_mut().errors.push(problem),
        }
    }

    fn localize_manifest(&self, manifest: &mut Document, findings: &RefCell<Findings>) {
        let root = manifest.root(findings);
        let commands = manifest.value["commands"].as_object().into_iter().flatten();
        let descriptions = commands.map(|(name, _)| vec!["commands", name.as_str(), "description"]);
        let (mut localized, mut replacer) = (manifest.value.clone(), Replacer::new("__MSG_", "__"));
        // A message may be undefined only because its file could not be read.
        let is_complete = findings.borrow().errors.is_empty();
        for path in LOCALIZED.into_iter().map(<[_]>::to_vec).chain(descriptions) {
            let Some(Value::String(text)) = path.iter().try_fold(&mut localized, |value, key| value.get_mut(key))
            else {
                continue;
            };
            let (replaced, undefined) = replacer.replace(text, &self.texts);
            if let Some(name) = undefined.filter(|_| is_complete) {
                let file = messages_file(manifest.value["default_locale"].as_str().unwrap_or_default());
                let fix = format!("add \"{name}\": {{ \"message\": \"...\" }} to {file}");
                let node = path.iter().fold(root.clone(), |node, key| node.get(key));
                node.error(format!("__MSG_{name}__ is used but not defined"), fix);
            }
            *text = replaced;
        }
        replacer.check(&root);
        localized["current_locale"] = self.get("@@ui_locale").into();
        localized.sort_all_objects();
        manifest.value = localized;
    }

    fn add(&mut self, catalog: &Node<'_>) {
        let mut replacer = Replacer::new("$", "$");
        let predefined = Language::default().predefined_messages();
        for (name, entry) in named_entries(catalog) {
            if predefined.iter().any(|(reserved, _)| *reserved == name) {
                entry.error("Chromium defines this message itself", "remove it");
            }
            let placeholders = named_entries(&entry.get("placeholders"))
                .into_iter()
                .filter_map(|(name, entry)| Some((name, entry.get("content").required("\"$1\"").string()?.to_owned())));
            let placeholders = placeholders.collect();
            let message = entry.get("message").required("\"...\"");
            let (text, undefined) = replacer.replace(message.string().unwrap_or_default(), &placeholders);
            if let Some(name) = undefined {
                let fix = format!("add \"placeholders\": {{ \"{name}\": {{ \"content\": \"$1\" }} }} beside it");
                message.error(format!("${name}$ is used but not defined"), fix);
            }
            self.texts.insert(name, text);
        }
        replacer.check(catalog);
    }
}

/// Checks that `default_locale` and the `_locales` folder agree.
pub(crate) fn check_default(files: &Files, root: &Node<'_>) {
    let node = root.get("default_locale");
    match node.value.map(Value::as_str) {
        None if !files.list("_locales").is_empty() => {
            node.error("this key is required when there is a _locales folder", "add \"default_locale\": \"en\"");
        }
        Some(Some(name)) if !is_locale(name) => {
            node.error(format!("\"{name}\" is not a locale"), "name it, and its folder, like en, pt_BR or es_419");
        }
        Some(Some(name)) if !files.exists(&messages_file(name)) => {
            let fix = "add that file, or name a folder of _locales; without one, remove this key";
            node.error(format!("{} does not exist", messages_file(name)), fix);
        }
        _ => {}
    }
}

/// Chromium refuses an unpacked extension for a fault in any of its locales, even one that it does not use.
fn check_unread(files: &Files, chain: &[&str], findings: &RefCell<Findings>) {
    for name in files.list("_locales") {
        let folder = format!("_locales/{name}");
        if !is_locale(&name) && files.exists(&messages_file(&name)) {
            let problem =
                Problem::new(folder, "this is ignored: it is not a locale", "name it like en, pt_BR or es_419");
            findings.borrow_mut().warnings.push(problem);
        } else if is_locale(&name) && !chain.contains(&name.as_str()) && !files.exists(&folder) {
            Messages::default().read(files, &name, findings);
        }
    }
}

/// Whether `name` has the form of a locale: a language, and perhaps a script and a region.
pub(crate) fn is_locale(name: &str) -> bool {
    let mut parts = name.split('_');
    let language = parts.next().unwrap_or_default();
    matches!(language.len(), 2 | 3)
        && language.bytes().all(|letter| letter.is_ascii_lowercase())
        && parts.all(|part| {
            matches!(part.as_bytes(), [b'A'..=b'Z', b'A'..=b'Z'] | [b'A'..=b'Z', _, _, _] | [b'0'..=b'9', _, _])
        })
}

fn messages_file(locale: &str) -> String {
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

/// Replaces the names between two marks, throughout one file.
struct Replacer {
    open: &'static str,
    close: &'static str,
    added_bytes: usize,
}

impl Replacer {
    fn new(open: &'static str, close: &'static str) -> Self {
        Self { open, close, added_bytes: 0 }
    }

    /// Stops at the first undefined name, which is returned.
    fn replace<'t>(&mut self, text: &'t str, values: &BTreeMap<String, String>) -> (String, Option<&'t str>) {
        let (mut done, mut rest) = (String::new(), text);
        while self.added_bytes <= MAX_ADDED_BYTES
            && let Some((front, back)) = rest.split_once(self.open)
            && let Some((name, after)) = back.split_once(self.close)
        {
            if !is_name(name) {
                done.extend([front, self.open]);
                rest = back;
            } else if let Some(value) = values.get(&name.to_ascii_lowercase()) {
                self.added_bytes += value.len();
                done.extend([front, value]);
                rest = after;
            } else {
                return (done + rest, Some(name));
            }
        }
        (done + rest, None)
    }

    fn check(&self, root: &Node<'_>) {
        if self.added_bytes > MAX_ADDED_BYTES {
            let message = format!("its replacements add more than the limit of {} MiB", MAX_ADDED_BYTES >> 20);
            root.error(message, "shorten the text that is repeated");
        }
    }
}

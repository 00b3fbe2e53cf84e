//! Ids, keys, hashes, UUIDs and paths.

use super::{Field, Text};
use crate::Result;

const MAX_NAME: usize = 128;
const MAX_PATH: usize = 1024;

const PRIVATE_SUFFIXES: [&str; 6] = [".", " ", ".pem", ".key", ".p12", ".pfx"];
const PRIVATE_PREFIXES: [&str; 2] = [".env.", ".dds-write-"];
const PRIVATE_NAMES: &str = ".git .git-credentials .hg .svn .env .npmrc .pypirc .netrc _netrc .aws .azure .ssh .gnupg \
    .kube .docker id_rsa id_dsa id_ecdsa id_ecdsa_sk id_ed25519 id_ed25519_sk";

pub fn is_id(text: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|b| b.is_ascii_lowercase() || b.is_ascii_digit());
    text.len() <= MAX_NAME
        && text.starts_with(|c: char| c.is_ascii_lowercase())
        && text.split(['.', '_', '-']).all(is_word)
}

pub fn is_key(text: &str) -> bool {
    text.len() <= MAX_NAME
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|b| b.is_ascii_alphanumeric() || b"_.-".contains(&b))
        && !matches!(text, "constructor" | "prototype")
}

fn is_hex(text: &str) -> bool {
    text.bytes().all(|b| matches!(b, b'0'..=b'9' | b'a'..=b'f'))
}

pub fn is_hash(text: &str) -> bool {
    text.len() == 64 && is_hex(text)
}

pub fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && text.split('-').all(is_hex)
}

/// Why this is not a path, if it is not.
pub fn path_problem(path: &str) -> Option<&'static str> {
    if !(1..=MAX_PATH).contains(&path.chars().count()) {
        Some("it must be 1 to 1024 characters long")
    } else if path.contains(|c: char| c == '\\' || c == ':' || c.is_ascii_control()) {
        Some("it has a backslash, a colon or a control character")
    } else if path.split('/').any(|segment| matches!(segment, "" | "." | "..")) {
        Some("it has an empty, \".\" or \"..\" segment")
    } else {
        None
    }
}

/// Why this is not a portable path, if it is not.
pub fn portable_path_problem(path: &str) -> Option<&'static str> {
    path_problem(path).or_else(|| path.to_lowercase().split('/').find_map(segment_problem))
}

fn segment_problem(segment: &str) -> Option<&'static str> {
    if segment.contains(['*', '?', '"', '<', '>', '|']) {
        Some("it has one of *?\"<>|")
    } else if is_windows_device(segment) {
        Some("it has a Windows device name")
    } else if PRIVATE_SUFFIXES.iter().any(|suffix| segment.ends_with(suffix))
        || PRIVATE_PREFIXES.iter().any(|prefix| segment.starts_with(prefix))
        || PRIVATE_NAMES.split(' ').any(|name| name == segment)
    {
        Some("a segment ends in a dot or a space, or is a name kept for credentials or version control")
    } else {
        None
    }
}

fn is_windows_device(segment: &str) -> bool {
    let stem = segment.split('.').next().unwrap_or(segment);
    let number = stem.strip_prefix("com").or_else(|| stem.strip_prefix("lpt"));
    matches!(stem, "con" | "prn" | "aux" | "nul" | "conin$" | "conout$")
        || number.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number))
}

impl<'a> Field<'a> {
    fn name(&self, is_valid: fn(&str) -> bool, what: &str) -> Result<&'a str> {
        let text = self.string()?;
        if is_valid(text) { Ok(text) } else { Err(self.invalid(format!("is {text:?}, and must be {what}"))) }
    }

    pub fn id(&self) -> Result<&'a str> {
        self.name(is_id, "an id: up to 128 lower-case letters and digits, a letter first, joined by single . _ or -")
    }

    pub fn key(&self) -> Result<&'a str> {
        self.name(
            is_key,
            "a key: up to 128 letters, digits, . _ or -, a letter first, and not constructor or prototype",
        )
    }

    pub fn hash(&self) -> Result<&'a str> {
        self.name(is_hash, "a SHA-256 hash in lower-case hex")
    }

    pub fn uuid(&self) -> Result<&'a str> {
        self.name(is_uuid, "a lower-case UUID")
    }

    pub fn path(&self) -> Result<&'a Text> {
        self.checked_path(path_problem, "a relative path")
    }

    /// A path, or `""` for the root.
    pub fn path_or_root(&self) -> Result<&'a Text> {
        if self.value.as_str() == Some("") { self.string() } else { self.path() }
    }

    pub fn portable_path(&self) -> Result<&'a Text> {
        self.checked_path(portable_path_problem, "a portable path")
    }

    fn checked_path(&self, problem: fn(&str) -> Option<&'static str>, what: &str) -> Result<&'a Text> {
        let path = self.string()?;
        problem(path)
            .map_or(Ok(path), |problem| Err(self.invalid(format!("is {path:?}, which is not {what}: {problem}"))))
    }
}

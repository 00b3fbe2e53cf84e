//! Extension IDs: the first 16 bytes of a hash, written with the letters `a` to `p`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;
use sha2::{Digest, Sha256};

pub(crate) fn from_hash(hash: &[u8]) -> String {
    hash.iter().take(16).flat_map(|byte| [byte >> 4, byte & 0xf]).map(|digit| char::from(b'a' + digit)).collect()
}

/// The ID for a manifest's `key`: base64, with or without its PEM lines.
pub(crate) fn from_key(key: &str) -> Option<String> {
    let encoded = match key.strip_prefix("-----BEGIN") {
        Some(pem) => pem.split_once("KEY-----")?.1.rsplit_once("-----END")?.0.split_whitespace().collect(),
        None => key.to_owned(),
    };
    let key = STANDARD.decode(encoded).ok().filter(|key| !key.is_empty())?;
    Some(from_hash(&Sha256::digest(key)))
}

/// The ID for a manifest. With no key, Chromium hashes the folder's path, which differs between machines; this hashes
/// the name.
pub(crate) fn of(manifest: &Value) -> String {
    let from_name = || from_hash(&Sha256::digest(manifest["name"].as_str().unwrap_or_default()));
    manifest["key"].as_str().and_then(from_key).unwrap_or_else(from_name)
}

/// Whether the text has the form of an extension's ID.
pub fn is_valid(id: &str) -> bool {
    id.len() == 32 && id.bytes().all(|letter| matches!(letter.to_ascii_lowercase(), b'a'..=b'p'))
}

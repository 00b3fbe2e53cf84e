use std::io::{Cursor, Write};
use std::sync::Arc;

use extsim_package::{Extension, FileError, LoadError};
use proptest::prelude::*;
use serde_json::json;
use tempfile::NamedTempFile;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{assert_refused, manifest_with};

/// An archive of an extension under `prefix`, with empty files at `others`.
fn zip(prefix: &str, others: &[&str]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let manifest = manifest_with(json!({ "background": { "service_worker": "js/worker.js" } }));
    let separator = if prefix.ends_with('\\') { '\\' } else { '/' };
    let own = [(format!("{prefix}manifest.json"), &*manifest), (format!("{prefix}js{separator}worker.js"), "work()")];
    for (name, text) in own.into_iter().chain(others.iter().map(|name| (name.to_string(), ""))) {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn crx(version: u8) -> Vec<u8> {
    let proof = [0x12, 2, 0x0a, 0];
    let signed_data = [0x82, 0xf1, 0x04, 18, 0x0a, 16];
    let header = [&proof[..], &signed_data, &[0x01; 8], &[0xef; 8]].concat();
    [b"Cr24", &[version, 0, 0, 0][..], &[header.len() as u8, 0, 0, 0], &header, &zip("", &[])].concat()
}

/// Changes the size that the archive's directory states for its last file.
fn with_stated_size(mut zip: Vec<u8>, size: u32) -> Vec<u8> {
    let record = zip.windows(4).rposition(|window| window == b"PK\x01\x02").unwrap();
    zip[record + 24..record + 28].copy_from_slice(&size.to_le_bytes());
    zip
}

fn saved(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

fn load(bytes: &[u8]) -> Result<Arc<Extension>, LoadError> {
    Extension::load(saved(bytes).path())
}

#[test]
fn loads_a_zip_as_each_system_makes_it() {
    for bytes in [zip("", &[]), zip("./", &[]), zip("dist\\", &[]), zip("dist/", &["__MACOSX/dist/._a", ".DS_Store"])] {
        assert_eq!(&*load(&bytes).unwrap().files().text("js/worker.js").unwrap(), "work()");
    }
}

#[test]
fn a_crx_has_the_id_in_its_header() {
    assert_eq!(load(&crx(3)).unwrap().id(), "ababababababababopopopopopopopop");
}

#[test]
fn refuses_what_is_not_a_sound_archive() {
    assert_refused(saved(&crx(2)).path(), "not that of a CRX3 file");
    assert_refused(saved(&zip("", &[])[..100]).path(), "the archive is damaged");
    assert_refused(saved(b"{}").path(), "this file is not an extension");
    assert_refused(saved(&zip("a/", &["b/c"])).path(), "there is no manifest.json here");
}

#[test]
fn refuses_an_entry_that_leads_outside() {
    for name in ["../evil.js", "a/../../evil.js", "..\\evil.js"] {
        assert_refused(saved(&zip("", &[name])).path(), "leads outside the archive");
    }
}

#[test]
fn refuses_an_archive_past_a_limit() {
    assert_refused(saved(&with_stated_size(zip("", &[]), 3 << 30)).path(), "more than the limit of 2 GiB");
    let big = saved(b"PK");
    big.as_file().set_len((512 << 20) + 1).unwrap();
    assert_refused(big.path(), "larger than the limit of 512 MiB");
}

#[test]
fn an_entry_cannot_expand_past_its_stated_size() {
    let extension = load(&with_stated_size(zip("", &[]), 2)).unwrap();
    assert!(matches!(extension.files().read("js/worker.js"), Err(FileError::Unreadable { .. })));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn damage_never_yields_other_code(at: prop::sample::Index, byte: u8) {
        let mut bytes = crx(3);
        *at.get_mut(&mut bytes) = byte;
        if let Some(code) = load(&bytes).ok().and_then(|extension| extension.files().text("js/worker.js").ok()) {
            prop_assert_eq!(&*code, "work()");
        }
    }
}

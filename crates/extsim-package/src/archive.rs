//! Extensions packed as a .zip or a .crx. Nothing is ever unpacked to disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Cursor};
use std::path::Path;
use std::sync::Mutex;

use zip::ZipArchive;

use crate::files::{FileError, lock, normalize, read_sized};
use crate::problem::Problem;

const MAX_ARCHIVE_BYTES: u64 = 512 << 20;
const MAX_EXPANDED_BYTES: u64 = 2 << 30;
const MAX_ENTRIES: usize = 100_000;

const CRX_MAGIC: &[u8] = b"Cr24";
const PACK_AGAIN: &str = "pack or download it again, or give the unpacked folder";

pub(crate) struct Archive {
    zip: Mutex<ZipArchive<Cursor<Vec<u8>>>>,
    entries: BTreeMap<String, Entry>,
    /// The start of the hash of the key that a .crx was signed with.
    pub crx_id: Option<Vec<u8>>,
    /// The folder that holds every file, with its `/`, or empty.
    pub top_folder: String,
}

struct Entry {
    index: usize,
    size: u64,
}

impl Archive {
    pub fn open(path: &Path) -> Result<Self, Problem> {
        let refuse = |message: String, fix: &str| Problem::new(path.display(), message, fix);
        let over_limit = |what: String| refuse(format!("the archive {what}"), "give the unpacked folder instead");
        let unreadable = |error: io::Error| refuse(format!("cannot be read: {error}"), "check the file's permissions");
        let damaged = |error| refuse(format!("the archive is damaged ({error})"), PACK_AGAIN);

        let size = path.metadata().map_err(unreadable)?.len();
        if size > MAX_ARCHIVE_BYTES {
            return Err(over_limit(format!("is larger than the limit of {} MiB", MAX_ARCHIVE_BYTES >> 20)));
        }
        let mut bytes = File::open(path).and_then(|file| read_sized(file, size)).map_err(unreadable)?;
        let mut crx_id = None;
        if bytes.starts_with(CRX_MAGIC) {
            let (id, zip_start) =
                crx_header(&bytes).ok_or_else(|| refuse("its header is not that of a CRX3 file".into(), PACK_AGAIN))?;
            crx_id = Some(id.to_vec());
            bytes.drain(..zip_start);
        } else if !bytes.starts_with(b"PK") {
            let fix = "give an extension's folder, its manifest.json, a .zip or a .crx";
            return Err(refuse("this file is not an extension".into(), fix));
        }

        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        if zip.len() > MAX_ENTRIES {
            return Err(over_limit(format!("has more than the limit of {MAX_ENTRIES} entries")));
        }
        let mut entries = BTreeMap::new();
        let mut expanded = 0u64;
        for index in 0..zip.len() {
            let file = zip.by_index_raw(index).map_err(damaged)?;
            expanded = expanded.saturating_add(file.size());
            // Windows PowerShell's Compress-Archive separates folders with backslashes.
            let name = file.name().map_err(damaged)?.replace('\\', "/");
            match normalize(&name) {
                Err(FileError::Outside(_)) => {
                    return Err(refuse(format!("the entry {name} leads outside the archive"), PACK_AGAIN));
                }
                // macOS adds __MACOSX beside the folder that it compresses.
                Ok(path) if !name.ends_with('/') && !file.is_symlink() && !path.starts_with("__MACOSX/") => {
                    entries.insert(path, Entry { index, size: file.size() });
                }
                _ => {}
            }
        }
        if expanded > MAX_EXPANDED_BYTES {
            return Err(over_limit(format!("expands to more than the limit of {} GiB", MAX_EXPANDED_BYTES >> 30)));
        }
        let top_folder = top_folder(&entries).unwrap_or_default();
        let entries =
            entries.into_iter().filter_map(|(path, entry)| Some((path.strip_prefix(&top_folder)?.into(), entry)));
        Ok(Self { zip: Mutex::new(zip), entries: entries.collect(), crx_id, top_folder })
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.entries.keys()
    }

    pub fn size(&self, path: &str) -> Option<u64> {
        self.entries.get(path).map(|entry| entry.size)
    }

    pub fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        let entry = self.entries.get(path).ok_or(io::ErrorKind::NotFound)?;
        read_sized(lock(&self.zip).by_index(entry.index)?, entry.size)
    }
}

/// The single folder in which everything sits, apart from hidden files such as `.DS_Store`.
fn top_folder(entries: &BTreeMap<String, Entry>) -> Option<String> {
    let mut visible = entries.keys().filter(|path| path.contains('/') || !path.starts_with('.'));
    let folder = format!("{}/", visible.next()?.split_once('/')?.0);
    visible.all(|path| path.starts_with(&folder)).then_some(folder)
}

/// The ID that a CRX3 header declares, and where the zip begins. Signatures are not checked.
fn crx_header(bytes: &[u8]) -> Option<(&[u8], usize)> {
    const SIGNED_HEADER_DATA: u64 = 10_000;
    const CRX_ID: u64 = 1;
    let word = |at: usize| Some(u32::from_le_bytes(bytes.get(at..at + 4)?.try_into().ok()?) as usize);
    let zip_start = word(8)?.checked_add(12)?;
    let id = protobuf_field(protobuf_field(bytes.get(12..zip_start)?, SIGNED_HEADER_DATA)?, CRX_ID)?;
    (word(4)? == 3 && id.len() == 16).then_some((id, zip_start))
}

/// A field of a message whose fields are all length-delimited, as a CRX3 header's are.
fn protobuf_field(mut message: &[u8], number: u64) -> Option<&[u8]> {
    loop {
        let tag = varint(&mut message)?;
        let length = varint(&mut message)?.try_into().ok()?;
        let field = message.split_off(..length)?;
        if tag >> 3 == number {
            return Some(field);
        }
    }
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().take(9).position(|byte| byte & 0x80 == 0)?;
    Some(bytes.split_off(..=last)?.iter().rev().fold(0, |value, byte| value << 7 | u64::from(byte & 0x7f)))
}

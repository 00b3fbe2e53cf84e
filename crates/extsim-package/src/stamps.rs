//! Tells whether files have changed since they were read, without reading them again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};

use crate::files::lock;

/// A file that is younger may be written again and keep its time, since some file systems count in seconds.
const MIN_AGE: Duration = Duration::from_secs(2);

#[derive(PartialEq)]
enum Stamp {
    Missing,
    Present { size: u64, modified: SystemTime, created: Option<SystemTime> },
    TooYoung,
}

impl Stamp {
    fn of(path: &Path) -> Stamp {
        let Ok(metadata) = path.metadata() else { return Stamp::Missing };
        match metadata.modified() {
            Ok(modified) if modified.elapsed().is_ok_and(|age| age >= MIN_AGE) => {
                Stamp::Present { size: metadata.len(), modified, created: metadata.created().ok() }
            }
            _ => Stamp::TooYoung,
        }
    }
}

/// How each path looked when it was first asked for.
#[derive(Default)]
pub(crate) struct Stamps(Mutex<BTreeMap<PathBuf, Stamp>>);

impl Stamps {
    pub fn note(&self, path: PathBuf) {
        lock(&self.0).entry(path).or_insert_with_key(|path| Stamp::of(path));
    }

    pub fn are_current(&self) -> bool {
        lock(&self.0).iter().all(|(path, stamp)| *stamp != Stamp::TooYoung && *stamp == Stamp::of(path))
    }
}

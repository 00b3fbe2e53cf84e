//! Clearing what origins have stored, as the user does in the browser's settings.

use super::StorageKey;
use super::caches::Caches;
use crate::{Browser, Owner};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Store {
    /// `localStorage` and `sessionStorage`.
    Areas,
    Caches,
    Databases,
}

/// The date on which each origin last wrote to each store.
#[derive(Default)]
struct Writes(BTreeMap<(Store, StorageKey), f64>);

impl Browser {
    pub(super) fn note_write(&mut self, owner: Owner, store: Store) {
        let date = self.date();
        if let Some(key) = self.storage_key(owner) {
            self.state::<Writes>().0.insert((store, key), date);
        }
    }

    /// Empties a store for each chosen origin that has written to it since a date. What it wrote before goes too.
    pub(crate) fn clear_store(&mut self, store: Store, since: f64, is_chosen: impl Fn(&str) -> bool) {
        let is_doomed = |(kind, key): &(Store, StorageKey), date: &mut f64| {
            *kind == store && *date >= since && is_chosen(&key.origin)
        };
        let doomed: Vec<_> = self.state::<Writes>().0.extract_if(.., is_doomed).collect();
        for ((_, key), _) in doomed {
            match store {
                Store::Caches => drop(self.state::<Caches>().0.remove(&key)),
                Store::Databases => self.destroy_databases(&key),
                Store::Areas => self.clear_areas(&key),
            }
        }
    }
}

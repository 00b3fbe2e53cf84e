//! What a database is made of. Each connection has a copy, which it changes in step with the browser's.

use super::{Key, KeyPath, Stored};
use std::collections::BTreeMap;

/// Names a store or an index, whatever it is renamed to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PartId(u32);

#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// Zero until the first upgrade.
    pub version: u64,
    pub stores: BTreeMap<PartId, StoreSchema>,
    last_id: PartId,
}

#[derive(Clone, Debug)]
pub struct StoreSchema {
    pub name: String,
    pub key_path: Option<KeyPath>,
    pub auto_increment: bool,
    pub indexes: BTreeMap<PartId, IndexSchema>,
}

#[derive(Clone, Debug)]
pub struct IndexSchema {
    pub name: String,
    pub key_path: KeyPath,
    pub unique: bool,
    pub multi_entry: bool,
}

/// A store, or one of its indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Source {
    pub store: PartId,
    pub index: Option<PartId>,
}

#[derive(Clone, Debug)]
pub enum Alteration {
    CreateStore(StoreSchema),
    CreateIndex(PartId, IndexSchema),
    Rename(Source, String),
    Delete(Source),
}

impl Schema {
    /// Gives the part that it is about.
    pub fn alter(&mut self, alteration: Alteration) -> Source {
        self.last_id.0 += 1;
        let id = self.last_id;
        match alteration {
            Alteration::CreateStore(store) => {
                self.stores.insert(id, store);
                Source { store: id, index: None }
            }
            Alteration::CreateIndex(store, index) => {
                self.stores.entry(store).and_modify(|store| drop(store.indexes.insert(id, index)));
                Source { store, index: Some(id) }
            }
            Alteration::Rename(source, name) => {
                match (self.stores.get_mut(&source.store), source.index) {
                    (Some(store), Some(index)) => drop(store.indexes.entry(index).and_modify(|it| it.name = name)),
                    (Some(store), None) => store.name = name,
                    (None, _) => {}
                }
                source
            }
            Alteration::Delete(source) => {
                match source.index {
                    Some(index) => drop(self.stores.get_mut(&source.store).map(|it| it.indexes.remove(&index))),
                    None => drop(self.stores.remove(&source.store)),
                }
                source
            }
        }
    }

    pub fn store_named(&self, name: &str) -> Option<PartId> {
        self.stores.iter().find(|it| it.1.name == name).map(|it| *it.0)
    }

    pub fn has(&self, Source { store, index }: Source) -> bool {
        self.stores.get(&store).is_some_and(|store| index.is_none_or(|index| store.indexes.contains_key(&index)))
    }
}

impl StoreSchema {
    pub fn index_named(&self, name: &str) -> Option<PartId> {
        self.indexes.iter().find(|it| it.1.name == name).map(|it| *it.0)
    }
}

impl IndexSchema {
    pub(super) fn keys_in(&self, value: &dyn Stored) -> Vec<Key> {
        let items = match &self.key_path {
            KeyPath::One(path) if self.multi_entry => value.item_keys_at(path),
            _ => None,
        };
        items.unwrap_or_else(|| self.key_path.key_in(value).into_iter().collect())
    }
}

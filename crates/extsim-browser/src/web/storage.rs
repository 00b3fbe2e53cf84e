//! `localStorage` and `sessionStorage`.

use super::clearing::Store;
use super::{Notice, StorageKey};
use crate::documents::Place;
use crate::{Browser, Owner};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The code units that the keys and values of one area may have together.
const QUOTA: usize = 5 << 20;

/// UTF-16 that need not be well formed, since libraries that compress write any code unit.
pub type Text = Arc<[u16]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Local,
    Session,
}

#[derive(Clone, Debug)]
pub enum Edit {
    Set(Text, Text),
    Remove(Text),
    Clear,
}

/// What a `storage` event tells. Clearing an area gives one with no key.
#[derive(Clone, Debug)]
pub struct Change {
    pub kind: Kind,
    pub key: Option<Text>,
    pub old: Option<Text>,
    pub new: Option<Text>,
    /// Of the document that made the change.
    pub url: String,
}

#[derive(Debug, PartialEq, Eq)]
pub struct OverQuota;

#[derive(Clone, Default)]
pub struct Area {
    items: BTreeMap<Text, Text>,
    size: usize,
}

impl Area {
    pub fn items(&self) -> &BTreeMap<Text, Text> {
        &self.items
    }

    /// Gives the old value, or `None` if nothing changed.
    fn apply(&mut self, edit: &Edit) -> Result<Option<Option<Text>>, OverQuota> {
        match edit {
            Edit::Set(key, value) => {
                let old = self.items.get(key);
                if old == Some(value) {
                    return Ok(None);
                }
                let size = self.size - old.map_or(0, |old| key.len() + old.len()) + key.len() + value.len();
                if size > QUOTA {
                    return Err(OverQuota);
                }
                self.size = size;
                Ok(Some(self.items.insert(key.clone(), value.clone())))
            }
            Edit::Remove(key) => Ok(self.items.remove(key).inspect(|old| self.size -= key.len() + old.len()).map(Some)),
            Edit::Clear => Ok((!std::mem::take(self).items.is_empty()).then_some(None)),
        }
    }
}

/// Lasts across a restart.
#[derive(Default)]
struct Local(BTreeMap<StorageKey, Area>);

/// Each ends with the tab, the popup or the panel that it belongs to.
#[derive(Default)]
struct Sessions(Vec<(Place, BTreeMap<StorageKey, Area>)>);

impl Browser {
    /// `None` unless the owner is a document with an origin.
    pub fn storage_area(&mut self, owner: Owner, kind: Kind) -> Option<&mut Area> {
        let (key, place) = (self.storage_key(owner)?, self.document(owner.main_world().document()?)?.place);
        let areas = match kind {
            Kind::Local => &mut self.state::<Local>().0,
            Kind::Session => {
                let sessions = &mut self.state::<Sessions>().0;
                let index = sessions.iter().position(|session| session.0 == place).unwrap_or_else(|| {
                    sessions.push((place, BTreeMap::new()));
                    sessions.len() - 1
                });
                &mut sessions[index].1
            }
        };
        Some(areas.entry(key).or_default())
    }

    /// Changes an area, and tells the other documents that share it.
    pub fn edit_storage(&mut self, owner: Owner, kind: Kind, edit: Edit) -> Result<(), OverQuota> {
        let Some(old) = self.storage_area(owner, kind).map_or(Ok(None), |area| area.apply(&edit))? else {
            return Ok(());
        };
        self.note_write(owner, Store::Areas);
        let Some(source) = owner.main_world().document().and_then(|id| self.document(id)) else { return Ok(()) };
        let (key, new) = match edit {
            Edit::Set(key, value) => (Some(key), Some(value)),
            Edit::Remove(key) => (Some(key), None),
            Edit::Clear => (None, None),
        };
        let (change, shared) = (Change { kind, key, old, new, url: source.url.to_string() }, self.storage_key(owner));
        let near = self.documents().filter(|it| kind == Kind::Local || it.place == source.place).map(|it| it.owner());
        for other in near.filter(|it| *it != owner && self.storage_key(*it) == shared).collect::<Vec<_>>() {
            self.send_notice(other.main_world(), Notice::Storage(change.clone()));
        }
        Ok(())
    }

    pub(super) fn clear_areas(&mut self, key: &StorageKey) {
        self.state::<Local>().0.remove(key);
        for (_, areas) in &mut self.state::<Sessions>().0 {
            areas.remove(key);
        }
    }

    pub(super) fn end_storage_sessions(&mut self) {
        let mut sessions = std::mem::take(&mut self.state::<Sessions>().0);
        sessions.retain(|(place, _)| match place {
            Place::Tab(tab) => self.strip.tabs.contains_key(tab),
            place => self.documents().any(|document| document.place == *place),
        });
        self.state::<Sessions>().0 = sessions;
    }
}

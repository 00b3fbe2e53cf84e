//! One storage area: its items and its quotas.

use super::rate::WriteRate;
use super::size;
use crate::{Policy, Quota};
use extsim_schema::binary;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Local,
    Managed,
    Session,
    Sync,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Local, Kind::Managed, Kind::Session, Kind::Sync];

    pub fn name(self) -> &'static str {
        match self {
            Kind::Local => "local",
            Kind::Managed => "managed",
            Kind::Session => "session",
            Kind::Sync => "sync",
        }
    }

    pub fn quota(self, policy: &Policy, has_unlimited_storage: bool) -> Quota {
        match self {
            Kind::Local if has_unlimited_storage && policy.local_quota == Policy::CHROMIUM.local_quota => Quota::NONE,
            Kind::Local => policy.local_quota,
            Kind::Managed => Quota::NONE,
            Kind::Session => policy.session_quota,
            Kind::Sync => policy.sync_quota,
        }
    }

    pub fn event(self) -> &'static str {
        match self {
            Kind::Local => "storage.local.onChanged",
            Kind::Managed => "storage.managed.onChanged",
            Kind::Session => "storage.session.onChanged",
            Kind::Sync => "storage.sync.onChanged",
        }
    }
}

/// A `StorageChange` for each key whose value changed.
pub(super) type Changes = BTreeMap<String, Value>;

pub(super) struct Area {
    pub kind: Kind,
    /// Whether content scripts may use it too.
    pub is_open_to_all: bool,
    /// Each function has its own allowance.
    pub write_rates: BTreeMap<&'static str, WriteRate>,
    items: BTreeMap<String, Item>,
    bytes: usize,
}

struct Item {
    value: Value,
    bytes: usize,
}

impl Area {
    pub fn new(kind: Kind) -> Area {
        let is_open_to_all = kind != Kind::Session;
        Area { kind, is_open_to_all, write_rates: BTreeMap::new(), items: BTreeMap::new(), bytes: 0 }
    }

    /// Drops what Chromium holds only in memory. It stores every area's access level.
    pub fn unload(&mut self) {
        self.write_rates.clear();
        if self.kind == Kind::Session {
            (self.items, self.bytes) = Default::default();
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.items.keys().map(String::as_str)
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.items.get(key).map(|item| &item.value)
    }

    pub fn size_of(&self, key: &str) -> usize {
        self.items.get(key).map_or(0, |item| item.bytes)
    }

    /// Writes items whatever the quotas say.
    pub fn preload(&mut self, items: Map<String, Value>) {
        self.insert(self.measure(items));
    }

    /// Writes all of the items or, with Chromium's message, none.
    pub fn set(&mut self, items: Map<String, Value>, quota: Quota) -> Result<Changes, &'static str> {
        if self.kind != Kind::Session && items.values().any(binary::is_within) {
            return Err("Cannot serialize value to JSON");
        }
        let items = self.measure(items);
        let bytes = items.iter().fold(self.bytes, |total, (key, item)| total + item.bytes - self.size_of(key));
        let count = self.items.len() + items.iter().filter(|(key, _)| !self.items.contains_key(key)).count();
        match self.kind {
            _ if items.iter().any(|(_, item)| item.bytes > quota.bytes_per_item) => {
                Err("Resource::kQuotaBytesPerItem quota exceeded")
            }
            Kind::Session if bytes >= quota.bytes => {
                Err("Session storage quota bytes exceeded. Values were not stored.")
            }
            _ if bytes > quota.bytes => Err("Resource::kQuotaBytes quota exceeded"),
            _ if count > quota.items => Err("Resource::kMaxItems quota exceeded"),
            _ => Ok(self.insert(items)),
        }
    }

    pub fn remove(&mut self, keys: Vec<String>) -> Changes {
        keys.into_iter().filter_map(|key| self.take(&key).map(|old| (key, change(None, Some(old))))).collect()
    }

    fn measure(&self, items: Map<String, Value>) -> Vec<(String, Item)> {
        let size = if self.kind == Kind::Session { size::in_memory } else { size::on_disk };
        let measured = items.into_iter().map(|(key, mut value)| {
            value.sort_all_objects();
            let bytes = size(&key, &value);
            (key, Item { value, bytes })
        });
        measured.collect()
    }

    fn insert(&mut self, items: Vec<(String, Item)>) -> Changes {
        let mut changes = Changes::new();
        for (key, item) in items {
            let old = self.take(&key);
            if old.as_ref() != Some(&item.value) {
                changes.insert(key.clone(), change(Some(item.value.clone()), old));
            }
            self.bytes += item.bytes;
            self.items.insert(key, item);
        }
        changes
    }

    fn take(&mut self, key: &str) -> Option<Value> {
        let item = self.items.remove(key)?;
        self.bytes -= item.bytes;
        Some(item.value)
    }
}

fn change(new: Option<Value>, old: Option<Value>) -> Value {
    [("newValue", new), ("oldValue", old)].into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
}

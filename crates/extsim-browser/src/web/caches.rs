//! The Cache API, and how much an origin has stored.

use super::StorageKey;
use super::clearing::Store;
use crate::net::{Headers, ResponseHead};
use crate::{Browser, Owner};
use indexmap::IndexMap;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use url::{Position, Url};

/// A request, as far as a cache looks at it.
#[derive(Clone, Debug)]
pub struct Key {
    pub url: Url,
    pub method: String,
    pub headers: Headers,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Key,
    pub head: ResponseHead,
    pub headers: Headers,
    pub body: Option<Arc<[u8]>>,
}

#[derive(Clone, Debug, Default)]
pub struct Query {
    /// `None` finds every entry.
    pub key: Option<Key>,
    pub ignores_method: bool,
    pub ignores_search: bool,
    pub ignores_vary: bool,
}

/// Clones share their entries. A cache that has been deleted goes on working for those who hold it.
#[derive(Clone, Default)]
pub struct Cache(Rc<RefCell<Vec<Entry>>>);

/// Lasts across a restart.
#[derive(Default)]
pub(super) struct Caches(pub BTreeMap<StorageKey, IndexMap<String, Cache>>);

/// In bytes.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub caches: usize,
    pub databases: usize,
}

impl Key {
    /// Why nothing can be stored under it, if so.
    pub fn fault(&self) -> Option<String> {
        match (self.url.scheme(), self.method.as_str()) {
            ("http" | "https", "GET") => None,
            ("http" | "https", method) => Some(format!("Request method '{method}' is unsupported")),
            (scheme, _) => Some(format!("Request scheme '{scheme}' is unsupported")),
        }
    }
}

impl Entry {
    /// Why its response cannot be stored, if so.
    pub fn fault(&self) -> Option<&'static str> {
        if self.varies_by().any(|name| name == "*") {
            return Some("Vary header contains *");
        }
        (self.head.status == 206).then_some("Partial response (status code 206) is unsupported")
    }

    fn varies_by(&self) -> impl Iterator<Item = &str> {
        self.headers.values("vary").flat_map(|list| list.split(',')).map(str::trim)
    }

    fn size(&self) -> usize {
        let headers = self.key.headers.iter().chain(self.headers.iter()).map(|(name, value)| name.len() + value.len());
        self.key.url.as_str().len() + headers.sum::<usize>() + self.body.as_ref().map_or(0, |body| body.len())
    }
}

impl Query {
    fn of(entry: &Entry) -> Query {
        Query { key: Some(entry.key.clone()), ..Query::default() }
    }

    fn finds(&self, entry: &Entry) -> bool {
        let Some(key) = &self.key else { return true };
        let end = if self.ignores_search { Position::AfterPath } else { Position::AfterQuery };
        (self.ignores_method || key.method == "GET")
            && key.url[..end] == entry.key.url[..end]
            && (self.ignores_vary || entry.varies_by().all(|name| key.headers.get(name) == entry.key.headers.get(name)))
    }
}

impl Cache {
    /// Oldest first.
    pub fn find(&self, query: &Query) -> Vec<Entry> {
        self.0.borrow().iter().filter(|entry| query.finds(entry)).cloned().collect()
    }

    /// Says whether there was anything to delete.
    pub fn delete(&self, query: &Query) -> bool {
        self.0.borrow_mut().extract_if(.., |entry| query.finds(entry)).count() > 0
    }
}

impl Browser {
    /// The caches of the owner's origin by name, oldest first. `None` for an opaque origin.
    pub fn caches(&mut self, owner: Owner) -> Option<&mut IndexMap<String, Cache>> {
        let key = self.storage_key(owner)?;
        Some(self.state::<Caches>().0.entry(key).or_default())
    }

    /// Makes the cache if there is none of this name.
    pub fn open_cache(&mut self, owner: Owner, name: String) -> Cache {
        if self.caches(owner).is_some_and(|all| !all.contains_key(&name)) {
            self.note_write(owner, Store::Caches);
        }
        self.caches(owner).map(|all| all.entry(name).or_default().clone()).unwrap_or_default()
    }

    /// Stores all of the entries, or none and gives the URL that two of them share.
    pub fn put_in_cache(&mut self, owner: Owner, cache: &Cache, entries: Vec<Entry>) -> Result<(), String> {
        let batch = Cache::default();
        for entry in entries {
            if batch.delete(&Query::of(&entry)) {
                return Err(entry.key.url.into());
            }
            batch.0.borrow_mut().push(entry);
        }
        for entry in batch.0.take() {
            // Chromium keeps one response for a URL, whatever it varies by.
            cache.delete(&Query { ignores_vary: true, ..Query::of(&entry) });
            cache.0.borrow_mut().push(entry);
        }
        self.note_write(owner, Store::Caches);
        Ok(())
    }

    pub fn storage_usage(&mut self, owner: Owner) -> Usage {
        let caches = self.caches(owner).into_iter().flat_map(|caches| caches.values());
        let caches = caches.map(|cache| cache.0.borrow().iter().map(Entry::size).sum::<usize>()).sum();
        Usage { caches, databases: self.database_usage(owner) }
    }
}

//! IndexedDB. A context sends [`Command`]s about a database, and hears [`Report`]s.
//!
//! The context numbers its requests to open or delete, and its transactions. The connection that a request opens, and
//! the upgrade that it runs, have the number of the request.

mod key;
mod records;
mod schema;
mod traffic;

pub use key::{Key, KeyPath, KeyRange, NoKey, Number, Stored, key_of};
pub use records::{Answer, Direction, Operation, Query, Row};
pub use schema::{Alteration, IndexSchema, PartId, Schema, Source, StoreSchema};

use super::clearing::Store;
use super::{Notice, StorageKey};
use crate::{Browser, ContextId, Owner};
use records::Database;
use std::collections::{BTreeMap, BTreeSet};
use traffic::{Traffic, Turn};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    ReadOnly,
    ReadWrite,
    VersionChange,
}

#[derive(Clone, Debug)]
pub enum Command {
    Open(Option<u64>),
    Delete,
    /// The connection has heard of a new version, and stays open.
    Stay,
    /// The connection closes. Its transactions have finished.
    Close,
    Begin(Mode, BTreeSet<PartId>),
    Run(Operation),
    /// With the number of failed requests that the script has dealt with. One more aborts the transaction.
    Commit(usize),
    Abort,
}

#[derive(Clone, Debug)]
pub enum Report {
    Blocked(Versions),
    /// The upgrade has begun, and this is the schema before it.
    Upgrade(Schema, u64),
    Opened(Schema),
    Deleted(Versions),
    Refused(Failure),
    /// For a connection: another request needs it to close.
    VersionChange(Versions),
    /// For a connection: the browser has closed it.
    Severed,
    /// For a transaction's oldest request that has had no answer.
    Answer(Result<Answer, Failure>),
    Committed,
    /// With the cause, unless the context asked for it.
    Aborted(Option<Failure>),
}

#[derive(Clone, Copy, Debug)]
pub struct Versions {
    pub old: u64,
    /// `None` when the database is deleted.
    pub new: Option<u64>,
}

/// What becomes a `DOMException`.
#[derive(Clone, Debug)]
pub struct Failure {
    pub name: &'static str,
    pub message: String,
}

impl Failure {
    pub fn new(name: &'static str, message: &str) -> Failure {
        Failure { name, message: message.into() }
    }
}

impl Command {
    /// What the scheduler calls this hop. Replays refer to it.
    pub fn operation(&self) -> &'static str {
        match self {
            Command::Open(_) => "indexedDB.open",
            Command::Delete => "indexedDB.deleteDatabase",
            Command::Stay => "indexedDB versionchange",
            Command::Close => "indexedDB close",
            Command::Begin(..) => "indexedDB transaction",
            Command::Run(_) => "indexedDB request",
            Command::Commit(_) => "indexedDB commit",
            Command::Abort => "indexedDB abort",
        }
    }
}

type Address = (StorageKey, String);

/// Lasts across a restart. A transaction writes here at once, and is undone if its context closes first.
#[derive(Default)]
struct Databases(BTreeMap<Address, Database>);

#[derive(Default)]
struct InUse(BTreeMap<Address, Traffic>);

impl Browser {
    pub fn command_database(&mut self, caller: ContextId, name: String, number: u32, command: Command) {
        if matches!(command, Command::Open(_) | Command::Begin(Mode::ReadWrite, _)) {
            self.note_write(caller.owner, Store::Databases);
        }
        if let Some(key) = self.storage_key(caller.owner) {
            self.take_turn((key, name), |turn| turn.obey((caller, number), command));
        }
    }

    /// The name and the committed version of each database.
    pub fn databases(&self, owner: Owner) -> Vec<(String, u64)> {
        let committed = |(address, database): (&Address, &Database)| {
            let upgraded_from = self.peek::<InUse>().and_then(|in_use| in_use.0.get(address)?.upgraded_from());
            (address.1.clone(), upgraded_from.unwrap_or(database.schema.version))
        };
        self.databases_of(owner).map(committed).filter(|it| it.1 > 0).collect()
    }

    pub(super) fn database_usage(&self, owner: Owner) -> usize {
        self.databases_of(owner).map(|it| it.1.size()).sum()
    }

    fn databases_of(&self, owner: Owner) -> impl Iterator<Item = (&Address, &Database)> {
        let key = self.storage_key(owner);
        self.peek::<Databases>().into_iter().flat_map(|all| &all.0).filter(move |it| Some(&it.0.0) == key.as_ref())
    }

    pub(super) fn leave_databases(&mut self, owner: Owner) {
        for address in self.state::<InUse>().0.keys().cloned().collect::<Vec<_>>() {
            self.take_turn(address, |turn| turn.forget(owner));
        }
    }

    pub(super) fn destroy_databases(&mut self, key: &StorageKey) {
        let addresses: Vec<_> = self.state::<Databases>().0.keys().filter(|it| it.0 == *key).cloned().collect();
        addresses.into_iter().for_each(|address| self.take_turn(address, Turn::destroy));
    }

    fn take_turn(&mut self, address: Address, work: impl FnOnce(&mut Turn)) {
        let database = self.state::<Databases>().0.remove(&address).unwrap_or_default();
        let traffic = self.state::<InUse>().0.remove(&address).unwrap_or_default();
        let mut turn = Turn { database, traffic, reports: Vec::new() };
        work(&mut turn);
        turn.advance();
        if turn.database.schema.version > 0 {
            self.state::<Databases>().0.insert(address.clone(), turn.database);
        }
        if !turn.traffic.is_idle() {
            self.state::<InUse>().0.insert(address, turn.traffic);
        }
        for ((to, number), report) in turn.reports {
            self.send_notice(to, Notice::Database(number, report));
        }
    }
}

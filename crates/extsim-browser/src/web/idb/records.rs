//! The records and indexes of a database, and how a change to them is undone.

use super::{Alteration, Failure, Key, KeyPath, KeyRange, Number, PartId, Schema, Source, Stored, key_of};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::rc::Rc;

const MAX_GENERATED_KEY: u64 = 1 << 53;

#[derive(Clone, Debug)]
pub enum Operation {
    /// With no key, the store generates one.
    Put {
        store: PartId,
        key: Option<Key>,
        value: Rc<dyn Stored>,
        overwrite: bool,
    },
    Delete(PartId, KeyRange),
    Read(Query),
    Count(Query),
    /// It has no answer. If it fails, the transaction is aborted.
    Alter(Alteration),
}

#[derive(Clone, Debug)]
pub enum Answer {
    Nothing,
    Key(Key),
    Count(usize),
    Rows(Vec<Row>),
}

#[derive(Clone, Debug)]
pub struct Row {
    pub key: Key,
    pub primary_key: Key,
    pub value: Rc<dyn Stored>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Direction {
    pub is_reverse: bool,
    /// Of the rows that share a key, only the one with the lowest primary key counts.
    pub is_unique: bool,
}

/// Every read is one of these. A cursor narrows its query as it moves, so the browser keeps nothing for it.
#[derive(Clone, Debug)]
pub struct Query {
    pub source: Source,
    pub range: KeyRange,
    pub direction: Direction,
    /// Where to start among the rows that have the key at which the range starts.
    first_primary_key: Bound<Key>,
    pub skip: usize,
    pub limit: usize,
}

impl Query {
    pub fn new(source: Source, range: KeyRange, direction: Direction, limit: usize) -> Query {
        Query { source, range, direction, first_primary_key: Bound::Unbounded, skip: 0, limit }
    }

    /// The rest of it, from a key that is past its start.
    pub fn starting_at(&self, key: Bound<Key>, first_primary_key: Bound<Key>) -> Query {
        let mut rest = Query { first_primary_key, ..self.clone() };
        *(if self.direction.is_reverse { &mut rest.range.upper } else { &mut rest.range.lower }) = key;
        rest
    }

    pub fn after(&self, row: &Row) -> Query {
        if self.source.index.is_none() || self.direction.is_unique {
            return self.starting_at(Bound::Excluded(row.key.clone()), Bound::Unbounded);
        }
        self.starting_at(Bound::Included(row.key.clone()), Bound::Excluded(row.primary_key.clone()))
    }
}

#[derive(Clone, Default)]
struct Store {
    records: BTreeMap<Key, Rc<dyn Stored>>,
    /// For each index, the primary keys under each of its keys.
    indexes: BTreeMap<PartId, BTreeMap<Key, BTreeSet<Key>>>,
    last_generated: u64,
}

#[derive(Clone, Default)]
pub(super) struct Database {
    pub schema: Schema,
    stores: BTreeMap<PartId, Store>,
}

pub(super) enum Undo {
    Record(PartId, Key, Option<Rc<dyn Stored>>),
    Generator(PartId, u64),
    /// What there was before an upgrade.
    All(Database),
}

type Keys<'a> = Box<dyn Iterator<Item = (&'a Key, &'a Key)> + 'a>;

fn directed<'a, T>(items: impl DoubleEndedIterator<Item = T> + 'a, reverse: bool) -> Box<dyn Iterator<Item = T> + 'a> {
    if reverse { Box::new(items.rev()) } else { Box::new(items) }
}

impl Database {
    pub fn run(&mut self, operation: Operation, undo: &mut Vec<Undo>) -> Result<Answer, Failure> {
        match operation {
            Operation::Put { store, key, value, overwrite } => self.put(store, key, value, overwrite, undo),
            Operation::Delete(store, range) => {
                let query = Query::new(Source { store, index: None }, range, Direction::default(), usize::MAX);
                for key in self.scan(&query).map(|(key, _)| key.clone()).collect::<Vec<_>>() {
                    undo.push(self.replace(store, key, None));
                }
                Ok(Answer::Nothing)
            }
            Operation::Count(query) => Ok(Answer::Count(self.scan(&query).count())),
            Operation::Read(query) => {
                let rows = self.scan(&query).skip(query.skip).take(query.limit).map(|(key, primary_key)| Row {
                    key: key.clone(),
                    primary_key: primary_key.clone(),
                    value: self.stores[&query.source.store].records[primary_key].clone(),
                });
                Ok(Answer::Rows(rows.collect()))
            }
            Operation::Alter(alteration) => self.alter(alteration).map(|()| Answer::Nothing),
        }
    }

    pub fn roll_back(&mut self, mut undo: Vec<Undo>) {
        if let Some(Undo::All(_)) = undo.first() {
            undo.truncate(1);
        }
        for step in undo.into_iter().rev() {
            match step {
                Undo::Record(store, key, value) => drop(self.replace(store, key, value)),
                Undo::Generator(store, last) => self.stores.entry(store).or_default().last_generated = last,
                Undo::All(database) => *self = database,
            }
        }
    }

    pub fn size(&self) -> usize {
        self.stores.values().flat_map(|store| store.records.values()).map(|value| value.size()).sum()
    }

    /// The key and the primary key of each row.
    fn scan<'a>(&'a self, query: &'a Query) -> Keys<'a> {
        let Query { source, range, direction: Direction { is_reverse, is_unique }, .. } = query;
        let bounds = (range.lower.as_ref(), range.upper.as_ref());
        let Some(store) = self.stores.get(&source.store).filter(|_| !range.is_empty()) else {
            return Box::new(std::iter::empty());
        };
        let Some(index) = source.index else {
            return directed(store.records.range(bounds).map(|(key, _)| (key, key)), *is_reverse);
        };
        let start = key_of(if *is_reverse { &range.upper } else { &range.lower });
        let entries = directed(store.indexes.get(&index).into_iter().flat_map(move |it| it.range(bounds)), *is_reverse);
        Box::new(entries.flat_map(move |(key, primary_keys)| {
            let first = if Some(key) == start { query.first_primary_key.as_ref() } else { Bound::Unbounded };
            let bounds = if *is_reverse { (Bound::Unbounded, first) } else { (first, Bound::Unbounded) };
            let rows = directed(primary_keys.range(bounds), *is_reverse && !is_unique);
            rows.take(if *is_unique { 1 } else { usize::MAX }).map(move |primary_key| (key, primary_key))
        }))
    }

    fn put(
        &mut self,
        id: PartId,
        key: Option<Key>,
        mut value: Rc<dyn Stored>,
        overwrite: bool,
        undo: &mut Vec<Undo>,
    ) -> Result<Answer, Failure> {
        let schema = self.schema.stores.get(&id).ok_or_else(|| constraint("The object store has been deleted."))?;
        let store = self.stores.entry(id).or_default();
        let key = match key {
            Some(key) => key,
            None if store.last_generated >= MAX_GENERATED_KEY => {
                return Err(constraint("Maximum key generator value reached."));
            }
            None => {
                let number = (store.last_generated + 1) as f64;
                if let Some(KeyPath::One(path)) = &schema.key_path {
                    value = value.with_key_at(path, number);
                }
                Key::Number(Number::new(number).expect("an integer is a number"))
            }
        };
        if !overwrite && store.records.contains_key(&key) {
            return Err(constraint("Key already exists in the object store."));
        }
        for (index_id, index) in schema.indexes.iter().filter(|it| it.1.unique) {
            let holders = |index_key: &Key| store.indexes.get(index_id)?.get(index_key);
            if index.keys_in(&*value).iter().filter_map(holders).any(|holders| !holders.contains(&key)) {
                return Err(not_unique(&index.name));
            }
        }
        if let (true, Key::Number(number)) = (schema.auto_increment, &key) {
            undo.push(Undo::Generator(id, store.last_generated));
            store.last_generated = store.last_generated.max((number.get() as u64).min(MAX_GENERATED_KEY));
        }
        undo.push(self.replace(id, key.clone(), Some(value)));
        Ok(Answer::Key(key))
    }

    /// The one place where a record changes, and its index entries with it.
    fn replace(&mut self, id: PartId, key: Key, new: Option<Rc<dyn Stored>>) -> Undo {
        let store = self.stores.entry(id).or_default();
        let old = match &new {
            Some(value) => store.records.insert(key.clone(), value.clone()),
            None => store.records.remove(&key),
        };
        for (index_id, index) in self.schema.stores.get(&id).into_iter().flat_map(|it| &it.indexes) {
            let entries = store.indexes.entry(*index_id).or_default();
            for index_key in old.iter().flat_map(|value| index.keys_in(&**value)) {
                if entries.get_mut(&index_key).is_some_and(|holders| holders.remove(&key) && holders.is_empty()) {
                    entries.remove(&index_key);
                }
            }
            for index_key in new.iter().flat_map(|value| index.keys_in(&**value)) {
                entries.entry(index_key).or_default().insert(key.clone());
            }
        }
        Undo::Record(id, key, old)
    }

    fn alter(&mut self, alteration: Alteration) -> Result<(), Failure> {
        let source = self.schema.alter(alteration.clone());
        let store = self.stores.entry(source.store).or_default();
        match (alteration, source.index) {
            (Alteration::Delete(_), None) => drop(self.stores.remove(&source.store)),
            (Alteration::Delete(_), Some(index)) => drop(store.indexes.remove(&index)),
            (Alteration::CreateIndex(_, index), Some(id)) => {
                let entries = store.indexes.entry(id).or_default();
                for (key, value) in &store.records {
                    for index_key in index.keys_in(&**value) {
                        entries.entry(index_key).or_default().insert(key.clone());
                    }
                }
                if index.unique && entries.values().any(|holders| holders.len() > 1) {
                    return Err(not_unique(&index.name));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn constraint(message: &str) -> Failure {
    Failure::new("ConstraintError", message)
}

fn not_unique(index: &str) -> Failure {
    constraint(&format!(
        "Unable to add key to index '{index}': at least one key does not satisfy the uniqueness requirements."
    ))
}

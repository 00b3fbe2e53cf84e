//! Finds updates to `chrome.storage` that overwrite each other.
//!
//! A task inherits the reads of the task that it continues: the one that made the call, set the timer or began the
//! fetch. So each write knows which read of its key it follows. If another write came between the two,
//! [`evidence`] decides whether anything was lost.

mod evidence;

use crate::{Event, HazardKind};
use evidence::Race;
use extsim_browser::channel::{Notice, PortId, Purpose, Request};
use extsim_browser::protocol::{Downstream, Upstream};
use extsim_browser::{CallId, ContextId};
use extsim_web::chrome::Provenance;
use serde_json::{Map, Value};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

/// How many reads a task or a context remembers. It bounds the cost of an endless chain of calls.
const REMEMBERED_READS: usize = 8;

/// One `get`.
struct Read {
    area: &'static str,
    /// The argument, which names the keys.
    keys: Value,
    /// How many writes the browser had applied when it answered.
    writes_before: Cell<u64>,
    /// Set when the answer reaches the script.
    items: OnceCell<Value>,
}

impl Read {
    fn covers(&self, area: &str, key: &str) -> bool {
        self.area == area && self.items.get().is_some() && names(&self.keys, key)
    }

    fn value(&self, key: &str) -> Option<&Value> {
        self.items.get()?.get(key)
    }
}

/// Whether the argument of a `get` or a `remove` names a key. Null names them all.
fn names(keys: &Value, key: &str) -> bool {
    match keys {
        Value::String(only) => only == key,
        Value::Array(keys) => keys.iter().any(|it| it == key),
        Value::Object(defaults) => defaults.contains_key(key),
        _ => true,
    }
}

fn count_numbers(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(count_numbers).sum(),
        Value::Object(fields) => fields.values().map(count_numbers).sum(),
        other => other.is_number().into(),
    }
}

/// Oldest first.
#[derive(Clone, Default)]
struct Reads(Vec<Rc<Read>>);

impl Reads {
    fn push(&mut self, read: Rc<Read>) {
        self.0.retain(|other| !Rc::ptr_eq(other, &read));
        if self.0.len() == REMEMBERED_READS {
            self.0.remove(0);
        }
        self.0.push(read);
    }

    fn latest(&self, area: &str, key: &str) -> Option<&Rc<Read>> {
        self.0.iter().rev().find(|read| read.covers(area, key))
    }
}

/// The reads that a task has inherited or begun. All that it starts shares them, as the branches of a `Promise.all` do.
#[derive(Clone, Default)]
pub struct Lineage(Rc<RefCell<Reads>>);

/// What a context waits for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Awaited {
    Call(CallId),
    Answer(PortId),
}

enum Access {
    None,
    Read(Rc<Read>),
    Write(Write),
    Removal { area: &'static str, keys: Value },
}

struct Write {
    area: &'static str,
    context: Arc<str>,
    /// Each with the read that it follows.
    items: Vec<(String, Value, Option<Rc<Read>>)>,
    provenance: Provenance,
}

/// The last write of a key.
struct Stored {
    value: Value,
    read: Option<Rc<Read>>,
    number: u64,
}

#[derive(Default)]
pub struct LostUpdates {
    /// Of the running task. It is made on first need.
    current: Option<Lineage>,
    /// Of the `set` that is about to be sent.
    provenance: Provenance,
    pending: BTreeMap<(ContextId, Awaited), (Lineage, Access)>,
    /// What each context has been told, by answers and by `onChanged`. It may have kept that in a variable.
    heard: BTreeMap<ContextId, Reads>,
    stored: BTreeMap<(&'static str, String), Stored>,
    writes: u64,
}

/// Splits `storage.local.get` into its area and its member.
fn storage_member(name: &'static str) -> Option<(&'static str, &'static str)> {
    name.strip_prefix("storage.")?.split_once('.')
}

impl LostUpdates {
    pub fn forget_lineage(&mut self) {
        self.current = None;
    }

    /// For work that continues the running task. Give it to [`LostUpdates::resume`] when that begins.
    pub fn lineage(&mut self) -> Lineage {
        self.current.get_or_insert_default().clone()
    }

    pub fn resume(&mut self, parent: &Lineage) {
        self.current = Some(Lineage(Rc::new(parent.0.as_ref().clone())));
    }

    pub fn follows_a_read(&self) -> bool {
        self.current.as_ref().is_some_and(|lineage| !lineage.0.borrow().0.is_empty())
    }

    pub fn expect_write(&mut self, provenance: Provenance) {
        self.provenance = provenance;
    }

    /// A script sends something to the browser.
    pub fn on_sent(&mut self, from: ContextId, label: &Arc<str>, message: &Upstream) {
        let (awaited, access) = match message {
            Upstream::Call { id, name, args } => (Awaited::Call(*id), self.access(from, label, name, args.first())),
            Upstream::Channel(port, Request::Open(_, Purpose::Message(_))) => (Awaited::Answer(*port), Access::None),
            _ => return,
        };
        let lineage = self.lineage();
        self.pending.insert((from, awaited), (lineage, access));
    }

    fn access(&mut self, from: ContextId, label: &Arc<str>, name: &'static str, argument: Option<&Value>) -> Access {
        let Some((area, member)) = storage_member(name) else { return Access::None };
        let (argument, lineage) = (argument.cloned().unwrap_or_default(), self.lineage());
        match (member, argument) {
            ("get", keys) => {
                let read = Rc::new(Read { area, keys, writes_before: Cell::new(0), items: OnceCell::new() });
                lineage.0.borrow_mut().push(read.clone());
                Access::Read(read)
            }
            ("set", Value::Object(items)) => {
                let (reads, heard) = (lineage.0.borrow(), self.heard.entry(from).or_default());
                let items = items.into_iter().map(|(key, value)| {
                    let news = heard.latest(area, &key);
                    let is_newest = |read: &&Rc<Read>| news.is_none_or(|news| news.value(&key) == read.value(&key));
                    let read = reads.latest(area, &key).filter(is_newest).cloned();
                    (key, value, read)
                });
                let provenance = std::mem::take(&mut self.provenance);
                Access::Write(Write { area, context: label.clone(), items: items.collect(), provenance })
            }
            ("remove" | "clear", keys) => Access::Removal { area, keys },
            _ => Access::None,
        }
    }

    /// The browser answers a call, which is the moment when it has taken effect. Gives each loss with its context.
    pub fn on_answered(&mut self, to: ContextId, message: &Downstream) -> Vec<(Arc<str>, Event)> {
        let Downstream::Reply { id, result: Ok(_), .. } = message else { return Vec::new() };
        let Some((_, access)) = self.pending.get_mut(&(to, Awaited::Call(*id))) else { return Vec::new() };
        if let Access::Read(read) = access {
            read.writes_before.set(self.writes);
            return Vec::new();
        }
        match std::mem::replace(access, Access::None) {
            Access::Write(write) => return self.apply(write),
            Access::Removal { area, keys } => self.stored.retain(|it, _| it.0 != area || !names(&keys, &it.1)),
            Access::None | Access::Read(_) => {}
        }
        Vec::new()
    }

    fn apply(&mut self, Write { area, context, items, provenance }: Write) -> Vec<(Arc<str>, Event)> {
        self.writes += 1;
        let mut losses = Vec::new();
        for (key, value, read) in items {
            let (slot, mine) = ((area, key), Stored { value, read, number: self.writes });
            if self.stored.get(&slot).is_some_and(|theirs| overwrites(&slot.1, &mine, theirs, &provenance)) {
                let message = format!(
                    "An update of \"{}\" in storage.{area} was lost: it was read, then written by another operation, \
                     then overwritten with a value made from the stale read",
                    without_ids(&slot.1),
                );
                let hazard = Event::hazard(HazardKind::LostUpdate, &message, provenance.location.as_ref());
                losses.push((context.clone(), hazard));
            }
            self.stored.insert(slot, mine);
        }
        losses
    }

    /// A message from the browser starts a task.
    pub fn on_delivered(&mut self, to: ContextId, message: &Downstream) {
        let (awaited, answer) = match message {
            Downstream::Reply { id, result, .. } => {
                (Awaited::Call(*id), result.as_ref().ok().and_then(|it| it.first()))
            }
            Downstream::Channel(port, Notice::Answer { .. }) => (Awaited::Answer(*port), None),
            Downstream::Event { name, args, .. } if name.starts_with("storage.") => return self.hear(to, name, args),
            _ => return,
        };
        let Some((parent, access)) = self.pending.remove(&(to, awaited)) else { return };
        self.resume(&parent);
        if let (Access::Read(read), Some(items)) = (access, answer) {
            read.items.get_or_init(|| items.clone());
            self.heard.entry(to).or_default().push(read.clone());
            self.lineage().0.borrow_mut().push(read);
        }
    }

    fn hear(&mut self, to: ContextId, event: &'static str, args: &[Value]) {
        let named = || ["local", "session", "sync"].into_iter().find(|area| args.get(1).is_some_and(|it| it == area));
        let area = storage_member(event).map(|it| it.0).or_else(named);
        let Some((area, Value::Object(changes))) = area.zip(args.first()) else { return };
        let items: Map<_, _> = changes.iter().map(|(key, change)| (key.clone(), change["newValue"].clone())).collect();
        let (keys, items) = (changes.keys().cloned().collect(), Value::Object(items).into());
        self.heard.entry(to).or_default().push(Rc::new(Read { area, keys, writes_before: Cell::new(0), items }));
    }
}

fn overwrites(key: &str, mine: &Stored, theirs: &Stored, provenance: &Provenance) -> bool {
    let Some(read) = mine.read.as_ref().filter(|read| theirs.number > read.writes_before.get()) else { return false };
    // Two writes that follow one read are steps of one operation, or share a copy in memory.
    if theirs.read.as_ref().is_some_and(|other| Rc::ptr_eq(other, read)) {
        return false;
    }
    let race = Race {
        base: read.value(key),
        mine: Some(&mine.value),
        theirs: Some(&theirs.value),
        their_base: theirs.read.as_ref().map(|read| read.value(key)),
        computed: &provenance.computed,
        read_one_number: read.items.get().map(count_numbers) == Some(1),
    };
    race.loses_an_update()
}

/// `tab:12` as `tab:*`, so that one mistake gives one message.
fn without_ids(key: &str) -> String {
    let parts = key.split_inclusive(|it: char| !it.is_ascii_alphanumeric()).map(|part| {
        let word = part.trim_end_matches(|it: char| !it.is_ascii_alphanumeric());
        let is_id = word.bytes().all(|it| it.is_ascii_hexdigit()) && word.bytes().any(|it| it.is_ascii_digit());
        if is_id { part.replacen(word, "*", 1) } else { part.into() }
    });
    parts.collect()
}

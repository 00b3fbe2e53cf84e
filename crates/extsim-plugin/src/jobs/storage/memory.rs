//! `createMemoryJobStore`: records with revisions, and a snapshot that stands in for a restart.

use super::record::{Identity, Record};
use crate::constants::JOB_STORE_LIMITS as LIMITS;
use crate::data::{Field, MAX_SAFE_INTEGER, Value, sha256};
use crate::model::{Args, Context, Id, State, unknown};
use crate::{Code, Error, Result, object};
use std::collections::{BTreeMap, BTreeSet};

struct MemoryStore {
    identity: Identity,
    /// In the order of their first writes.
    records: Vec<Record>,
    /// What `get` gives for each job that was marked.
    unavailable: BTreeMap<String, Error>,
    pins: BTreeSet<Id>,
    /// Checked, and waiting for any fault. A committed write is `None` until its caller has been answered.
    writes: BTreeMap<Id, Option<(Record, u64)>>,
    disposed: bool,
}

pub fn dispatch(name: &str, state: &mut State, args: &Args, cx: &mut Context) -> Result<Value> {
    if name == "new" {
        let store = MemoryStore::new(&args.get(0, "options"))?;
        let answer = object! { "identity": store.identity.to_value(), "limits": LIMITS.to_value() };
        return state.set(store).and(Ok(answer));
    }
    let store = state.get::<MemoryStore>()?;
    let job_id = || args.get(0, "jobId").uuid();
    match name {
        "inspect" => Ok(object! {
            "records": store.records.len(), "bytes": store.bytes(), "pins": store.pins.len(),
            "pending": store.writes.len(),
        }),
        "unpin" => Ok(store.pins.remove(&args.id(0)?).into()),
        "endWrite" => Ok(store.writes.remove(&args.id(0)?).is_some().into()),
        "dispose" => {
            store.disposed = true;
            store.records.clear();
            store.pins.clear();
            Ok(Value::Undefined)
        }
        _ if store.disposed => Err(Code::Disposed.error("the job store is disposed")),
        "has" => Ok((store.position(job_id()?).is_some() || store.unavailable.contains_key(job_id()?)).into()),
        "get" => match store.unavailable.get(job_id()?) {
            Some(error) => Err(error.clone()),
            None => Ok(Value::nullable(store.position(job_id()?).map(|index| &store.records[index].value))),
        },
        "entries" => Ok(store.entries()),
        "beginWrite" => {
            let record = Record::parse(&args.get(0, "record"))?;
            let expected = args.get(1, "expectedRevision").integer(0..=MAX_SAFE_INTEGER)?;
            if store.writes.len() >= LIMITS.pending_writes {
                return Err(Error::budget(format!("{} writes are pending, which is the limit", store.writes.len())));
            }
            let id = cx.next_id();
            store.writes.insert(id, Some((record, expected)));
            Ok(id.into())
        }
        "commit" => {
            let write = store.writes.get_mut(&args.id(0)?).and_then(Option::take);
            let (record, expected) = write.ok_or_else(|| Code::Conflict.error("the write has ended already"))?;
            store.commit(record, expected)
        }
        "pin" => {
            let id = job_id().map(|_| cx.next_id())?;
            store.pins.insert(id);
            Ok(id.into())
        }
        "flush" if store.writes.is_empty() => Ok(Value::Undefined),
        "flush" => Err(Code::Conflict.error("the job store cannot flush while a write is pending")),
        "markUnavailable" => {
            let (id, reason) = (job_id()?, args.get(1, "reason").one_of(&["corrupt", "unsupported"])?);
            let code = if reason == "corrupt" { Code::Conflict } else { Code::VersionMismatch };
            store.unavailable.insert(id.to_owned(), code.error(format!("the record of job {id} is {reason}")));
            Ok(Value::Undefined)
        }
        "snapshot" => {
            let body =
                object! { "schemaVersion": 1, "identity": store.identity.to_value(), "records": store.entries() };
            let hash = sha256(body.to_json());
            Ok(body.with("sha256", hash))
        }
        _ => Err(unknown(name)),
    }
}

impl MemoryStore {
    fn new(options: &Field) -> Result<MemoryStore> {
        let options = options.shape(&["identity", "snapshot", "faults"])?;
        options.maybe("faults", |faults| faults.open_shape()?.get("invoke").function())?;
        let mut store = MemoryStore {
            identity: Identity::parse(&options.get("identity"))?,
            records: Vec::new(),
            unavailable: BTreeMap::new(),
            pins: BTreeSet::new(),
            writes: BTreeMap::new(),
            disposed: false,
        };
        options.maybe("snapshot", |snapshot| store.restore(snapshot))?;
        Ok(store)
    }

    fn restore(&mut self, field: &Field) -> Result<()> {
        let snapshot = field.shape(&["schemaVersion", "identity", "records", "sha256"])?;
        snapshot.get("schemaVersion").integer(1..=1)?;
        let records = snapshot.get("records").array_within(LIMITS.records)?;
        let [version, identity, list] = ["schemaVersion", "identity", "records"].map(|key| field.value.get(key));
        let body = object! { "schemaVersion": version, "identity": identity, "records": list };
        if snapshot.get("sha256").string()?.as_str() != sha256(body.to_json()) {
            let causes = "it was changed, or saved by a tool that reorders keys";
            return Err(Code::Conflict.error(format!("{field} does not match its sha256: {causes}")));
        }
        self.identity.expect(&Identity::parse(&snapshot.get("identity"))?, "the snapshot")?;
        for field in records {
            let record = Record::parse(&field)?;
            self.identity.expect(&record.identity, &field.to_string())?;
            if self.position(&record.job_id).is_some() {
                return Err(Code::Conflict.error(format!("{field} repeats job {}", record.job_id)));
            }
            self.put(record)?;
        }
        Ok(())
    }

    fn position(&self, job_id: &str) -> Option<usize> {
        self.records.iter().position(|record| record.job_id == job_id)
    }

    fn bytes(&self) -> usize {
        self.records.iter().map(|record| record.bytes).sum()
    }

    fn entries(&self) -> Value {
        let available = self.records.iter().filter(|record| !self.unavailable.contains_key(&record.job_id));
        Value::array(available.map(|record| &record.value))
    }

    fn commit(&mut self, record: Record, expected: u64) -> Result<Value> {
        self.identity.expect(&record.identity, "the record")?;
        let stored = self.position(&record.job_id).map_or(0, |index| self.records[index].revision);
        let problem = if let Some(error) = self.unavailable.get(&record.job_id) {
            error.message.clone()
        } else if stored != expected {
            format!("the stored revision is {stored}, not the expected {expected}")
        } else if record.revision != expected + 1 {
            format!("record.revision is {}, and must be {}", record.revision, expected + 1)
        } else {
            let value = record.value.clone();
            return self.put(record).and(Ok(value));
        };
        Err(Code::Conflict.error(format!("cannot write job {}: {problem}", record.job_id)))
    }

    fn put(&mut self, record: Record) -> Result<()> {
        let position = self.position(&record.job_id);
        let bytes = self.bytes() + record.bytes - position.map_or(0, |index| self.records[index].bytes);
        if bytes > LIMITS.store_bytes {
            let limit = LIMITS.store_bytes;
            return Err(Error::budget(format!("the job store would hold {bytes} bytes, and the limit is {limit}")));
        }
        match position {
            Some(index) => self.records[index] = record,
            None if self.records.len() < LIMITS.records => self.records.push(record),
            None => {
                return Err(Error::budget(format!("the job store has {} records, which is the limit", LIMITS.records)));
            }
        }
        Ok(())
    }
}

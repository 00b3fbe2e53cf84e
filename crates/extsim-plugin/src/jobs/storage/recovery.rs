//! Who may see a stored job, and what its record says became of it.

use super::record::Record;
use super::{Storage, no_store};
use crate::constants::PROTOCOL_VERSION;
use crate::data::{Field, Value};
use crate::host::{Activation, Host};
use crate::jobs::job::Job;
use crate::model::{Args, Thrower};
use crate::{Code, Result, object};

pub const DISPOSITIONS: [&str; 7] =
    ["completed", "live", "interrupted", "expired", "missing", "corrupt", "unsupported"];

/// A plugin that may read the store.
pub struct Reader<'a> {
    pub host: &'a Host,
    pub storage: &'a Storage,
    pub plugin: &'a Activation,
}

impl Host {
    /// The first argument is the plugin's ID.
    pub(super) fn reader(&self, args: &Args) -> Result<Reader<'_>> {
        let storage = self.jobs.storage.as_ref().ok_or_else(no_store)?;
        let plugin = self.active_plugin(&args.get(0, "pluginId"))?;
        plugin.require_grant("workspace.read", "reading stored jobs")?;
        Ok(Reader { host: self, storage, plugin })
    }
}

impl Reader<'_> {
    /// The record, or the disposition of one that cannot be read.
    pub fn parse(&self, value: &Value) -> Result<Record, &'static str> {
        if value.is_null() {
            return Err("missing");
        }
        if value.get("schemaVersion").as_f64().is_some_and(|version| version != 1.0) {
            return Err("unsupported");
        }
        let record = Record::parse(&Field::new("record", value)).ok();
        record.filter(|record| record.identity == self.storage.identity).ok_or("corrupt")
    }

    pub fn allow(&self, record: &Record) -> Result<()> {
        let (job_id, plugin_id) = (&record.job_id, self.plugin.id());
        if record.plugin_id != plugin_id {
            return Err(Code::Conflict.error(format!("job {job_id} does not belong to plugin {plugin_id:?}")));
        }
        if self.storage.plugin_hashes.get(plugin_id) != Some(&record.plugin_hash) {
            let problem = format!("the hash of plugin {plugin_id:?} in pluginArtifacts is not {}", record.plugin_hash);
            return Err(Code::Conflict.error(format!("job {job_id} was run by other code: {problem}")));
        }
        let purpose = format!("job {job_id}, because it ran with that grant");
        record.grants.iter().try_for_each(|grant| self.plugin.require_grant(grant, &purpose))?;
        let (plugin_id, command_id) = (plugin_id.into(), record.command_id.as_str().into());
        self.host.command(&Field::new("pluginId", &plugin_id), &Field::new("commandId", &command_id)).map(drop)
    }

    pub fn disposition(&self, record: &Record, now: u64) -> &'static str {
        if !record.settled && self.host.jobs.by_id(&record.job_id).is_some_and(Job::is_busy) {
            "live"
        } else if now >= record.expires_at {
            "expired"
        } else if record.settled {
            "completed"
        } else {
            "interrupted"
        }
    }

    /// After the plugin's ID come the job's, and `{record}` or `{thrown}` from `store.get`.
    fn find(&self, args: &Args, now: u64) -> Result<(&'static str, Option<Record>)> {
        let (job_id, found) = (args.get(1, "jobId").uuid()?, args.get(2, "found").value);
        if !found.get("thrown").is_undefined() {
            let error = Thrower::Port.map(found.get("thrown"), "store.get");
            return match error.code {
                Code::Conflict => Ok(("corrupt", None)),
                Code::VersionMismatch => Ok(("unsupported", None)),
                _ => Err(error),
            };
        }
        let record = match self.parse(found.get("record")) {
            Ok(record) if record.job_id == job_id => record,
            other => return Ok((other.err().unwrap_or("corrupt"), None)),
        };
        self.allow(&record)?;
        let disposition = self.disposition(&record, now);
        Ok((disposition, Some(record).filter(|_| disposition != "expired")))
    }

    pub fn recover(&self, args: &Args, now: u64) -> Result<Value> {
        let (disposition, record) = self.find(args, now)?;
        Ok(object! {
            "protocolVersion": PROTOCOL_VERSION,
            "jobId": args.get(1, "jobId").value,
            "scope": &self.host.scope,
            "storeId": &self.storage.identity.store_id,
            "disposition": disposition,
            "unrecordedTail": if disposition == "completed" { "none" } else { "unknown" },
            "record": Value::nullable(record.map(|record| record.value)),
        })
    }

    /// The last argument is the retry's options.
    pub fn command_to_retry(&self, args: &Args, now: u64) -> Result<Value> {
        let job_id = args.get(1, "oldJobId").uuid()?;
        let problem = match self.find(args, now)? {
            _ if args.get(3, "options").value.get("jobId").as_str() == Some(job_id) => "under its own ID".into(),
            ("completed" | "interrupted", Some(record)) => return Ok(record.command_id.into()),
            (disposition, _) => format!("while it is {disposition}: it must be completed or interrupted"),
        };
        Err(Code::Conflict.error(format!("job {job_id} cannot be retried {problem}")))
    }
}

//! The stored form of a job. Stores keep it, so version 1 must stay readable.

use crate::constants::{JOB_LIMITS, JOB_STORE_LIMITS, PERMISSIONS};
use crate::data::{Field, MAX_SAFE_INTEGER, Shape, Text, Value};
use crate::jobs::artifact::Artifact;
use crate::jobs::events::{self, LOG_LEVELS};
use crate::jobs::job::STATES;
use crate::{Code, Result, object};

const IDENTITY_FIELDS: [&str; 4] = ["schemaVersion", "storeId", "workspaceId", "workspaceIdentity"];

#[rustfmt::skip]
const RECORD_FIELDS: [&str; 12] = [
    "pluginArtifactSha256", "requestSha256", "revision", "savedAt", "expiresAt", "settled", "contentPolicy", "grants",
    "snapshot", "events", "binaryArtifacts", "attemptOf",
];

#[rustfmt::skip]
const SNAPSHOT_FIELDS: [&str; 14] = [
    "protocolVersion", "jobId", "scope", "pluginId", "commandId", "state", "startedAt", "updatedAt", "timeoutMs",
    "progress", "artifacts", "lastSequence", "result", "error",
];

/// Which store this is, and for which workspace.
#[derive(Clone, PartialEq)]
pub struct Identity {
    pub store_id: String,
    pub workspace_id: Text,
    pub workspace_identity: String,
}

impl Identity {
    pub fn parse(field: &Field) -> Result<Identity> {
        Identity::read(&field.shape(&IDENTITY_FIELDS)?)
    }

    fn read(shape: &Shape) -> Result<Identity> {
        shape.get("schemaVersion").integer(1..=1)?;
        Ok(Identity {
            store_id: shape.get("storeId").uuid()?.to_owned(),
            workspace_id: crate::settings::workspace_id(&shape.get("workspaceId"))?.clone(),
            workspace_identity: shape.get("workspaceIdentity").hash()?.to_owned(),
        })
    }

    pub fn to_value(&self) -> Value {
        object! {
            "schemaVersion": 1,
            "storeId": &self.store_id,
            "workspaceId": &self.workspace_id,
            "workspaceIdentity": &self.workspace_identity,
        }
    }

    /// `conflict`, naming the first field in which the identity of `what` differs.
    pub fn expect(&self, found: &Identity, what: &str) -> Result<()> {
        let (wanted, found) = (self.to_value(), found.to_value());
        match IDENTITY_FIELDS.into_iter().find(|key| wanted.get(key) != found.get(key)) {
            None => Ok(()),
            Some(key) => {
                let (wanted, found) = (wanted.get(key).to_json(), found.get(key).to_json());
                Err(Code::Conflict.error(format!("{what} has the {key} {found}, and must have {wanted}")))
            }
        }
    }
}

/// A checked record, with the fields that the rules look at.
pub struct Record {
    pub value: Value,
    pub bytes: usize,
    pub identity: Identity,
    pub job_id: String,
    pub plugin_id: String,
    pub command_id: String,
    pub plugin_hash: String,
    pub grants: Vec<&'static str>,
    pub revision: u64,
    pub started_at: u64,
    pub expires_at: u64,
    pub settled: bool,
    pub artifact_count: usize,
}

pub fn time(field: &Field) -> Result<u64> {
    field.integer(0..=MAX_SAFE_INTEGER)
}

impl Record {
    pub fn parse(field: &Field) -> Result<Record> {
        let shape = field.shape(&[&IDENTITY_FIELDS[..], &RECORD_FIELDS].concat())?;
        let identity = Identity::read(&shape)?;
        field.fits(JOB_STORE_LIMITS.record_bytes)?;
        shape.get("requestSha256").hash()?;
        time(&shape.get("savedAt"))?;
        shape.get("contentPolicy").one_of(&["metadata-only", "host-redacted"])?;
        shape.maybe("attemptOf", Field::uuid)?;

        let snapshot = shape.get("snapshot").shape(&SNAPSHOT_FIELDS)?;
        let state = check_snapshot(&snapshot)?;
        check_events(&shape.get("events"), snapshot.get("lastSequence").integer(0..=MAX_SAFE_INTEGER)?)?;
        let settled = shape.get("settled").boolean()?;
        shape.get("settled").ensure(!settled || state != "running", "must be false while the job is running")?;

        let mut artifact_count = 0;
        for list in [snapshot.get("artifacts"), shape.get("binaryArtifacts")] {
            artifact_count += list.unique(0..=JOB_LIMITS.artifacts, |item| Ok(Artifact::parse(item)?.id))?.len();
        }
        Ok(Record {
            value: field.copy(),
            bytes: field.value.json_bytes(),
            identity,
            job_id: snapshot.get("jobId").uuid()?.to_owned(),
            plugin_id: snapshot.get("pluginId").id()?.to_owned(),
            command_id: snapshot.get("commandId").id()?.to_owned(),
            plugin_hash: shape.get("pluginArtifactSha256").hash()?.to_owned(),
            grants: shape.get("grants").unique(0..=PERMISSIONS.len(), |grant| grant.one_of(PERMISSIONS))?,
            revision: shape.get("revision").integer(1..=MAX_SAFE_INTEGER)?,
            started_at: time(&snapshot.get("startedAt"))?,
            expires_at: time(&shape.get("expiresAt"))?,
            settled,
            artifact_count,
        })
    }
}

/// Returns the state.
fn check_snapshot(snapshot: &Shape) -> Result<&'static str> {
    snapshot.get("protocolVersion").integer(1..=1)?;
    let scope = snapshot.get("scope").shape(&["projectId", "sessionId"])?;
    scope.get("projectId").string()?;
    scope.get("sessionId").string()?;
    time(&snapshot.get("updatedAt"))?;
    snapshot.get("timeoutMs").integer(1..=JOB_LIMITS.max_timeout_ms)?;
    snapshot.get("progress").nullable().as_ref().map(events::progress).transpose()?;

    let state = snapshot.get("state").one_of(&STATES)?;
    let (result, error) = (snapshot.get("result"), snapshot.get("error"));
    let absent =
        |field: &Field| field.ensure(field.value.is_undefined(), format!("does not go with the state {state}"));
    match state {
        "running" => absent(&result).and(absent(&error))?,
        "succeeded" => result.json().and(absent(&error))?,
        _ => {
            absent(&result)?;
            error.shape(&["code"])?.get("code").one_of(&Code::NAMES.map(|(_, name)| name))?;
        }
    }
    Ok(state)
}

fn check_events(list: &Field, last_sequence: u64) -> Result<()> {
    let mut previous = 0;
    for event in list.array(0..=JOB_LIMITS.events)? {
        let event = event.shape(&["sequence", "at", "kind", "data"])?;
        previous = event.get("sequence").integer(previous + 1..=last_sequence)?;
        time(&event.get("at"))?;
        let data = event.get("data");
        match event.get("kind").one_of(&["state", "progress", "log", "artifact"])? {
            "state" => drop(data.shape(&["state"])?.get("state").one_of(&STATES)?),
            "progress" => drop(events::progress(&data)?),
            "artifact" => drop(Artifact::parse(&data)?),
            _ => {
                let log = data.shape(&["level", "message"])?;
                log.get("level").one_of(&LOG_LEVELS)?;
                events::message(&log.get("message"))?;
            }
        }
    }
    Ok(())
}

//! The stored form of a trace. Version 1 must open in every later release.

use crate::constants::{TEST_LIMITS, TRACE_OPERATIONS};
use crate::data::{Field, MAX_SAFE_INTEGER, Value};
use crate::{Code, Result, object};
use schemars::JsonSchema;

const SCHEMA_VERSION: u32 = 1;
const HASH: &str = "^[0-9a-f]{64}$";
const FIXTURE_ID: &str = "^[a-z][a-z0-9-]{0,63}$";

/// The order in which a test used its fixtures, as a chain of hashes. It holds no payloads.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(rename_all = "camelCase", deny_unknown_fields)]
pub struct Trace {
    #[schemars(flatten)]
    pub(super) header: Header,
    #[schemars(length(max = TEST_LIMITS.trace_events))]
    pub(super) events: Vec<Event>,
    /// The hash of `{header, events}`, where the header is this object's first four fields.
    #[schemars(pattern(HASH))]
    digest: String,
}

#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub(super) struct Header {
    #[schemars(extend("const" = SCHEMA_VERSION))]
    schema_version: u32,
    #[schemars(range(max = u32::MAX))]
    pub seed: u32,
    #[schemars(range(min = 1, max = MAX_SAFE_INTEGER))]
    pub fixture_version: u64,
    /// The hash of every fixture's `{id, operation, inputSha256, outputSha256}`, sorted by ID.
    #[schemars(pattern(HASH))]
    pub fixture_digest: String,
}

/// One use of a fixture.
#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Event {
    /// Counts from 1.
    #[schemars(range(min = 1, max = TEST_LIMITS.trace_events))]
    sequence: usize,
    /// Milliseconds, never less than the previous event's.
    #[schemars(range(min = 0))]
    pub at: f64,
    #[schemars(flatten)]
    pub fixture: Fingerprint,
    /// The previous event's `sha256`, or the hash of the header.
    #[schemars(pattern(HASH))]
    previous_sha256: String,
    /// The hash of this event without this field.
    #[schemars(pattern(HASH))]
    sha256: String,
}

#[derive(Clone, Debug, PartialEq, JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub(super) struct Fingerprint {
    #[schemars(pattern(FIXTURE_ID))]
    pub fixture_id: String,
    #[schemars(extend("enum" = TRACE_OPERATIONS))]
    pub operation: String,
    #[schemars(pattern(HASH))]
    pub input_sha256: String,
    #[schemars(pattern(HASH))]
    pub output_sha256: String,
}

pub(super) fn fixture_id(field: &Field) -> Result<String> {
    let id = field.text(1..=64)?;
    let is_valid = id.starts_with(|first: char| first.is_ascii_lowercase())
        && id.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
    field.ensure(is_valid, format!("is {id:?}, and must match {FIXTURE_ID}"))?;
    Ok(id.to_string())
}

pub(super) fn time(field: &Field) -> Result<f64> {
    let time = field.number()?;
    field.ensure((0.0..=MAX_SAFE_INTEGER as f64).contains(&time), format!("must be from 0 to {MAX_SAFE_INTEGER}"))?;
    Ok(time)
}

fn intact(field: &Field, holds: bool, problem: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Code::Conflict.error(format!("{field} {problem}"))) }
}

impl Header {
    pub fn new(seed: &Field, fixture_version: &Field, fixture_digest: String) -> Result<Header> {
        let (seed, fixture_version) = (seed.integer(0..=u32::MAX)?, fixture_version.integer(1..=MAX_SAFE_INTEGER)?);
        Ok(Header { schema_version: SCHEMA_VERSION, seed, fixture_version, fixture_digest })
    }

    pub fn to_value(&self) -> Value {
        object! {
            "schemaVersion": self.schema_version,
            "seed": self.seed,
            "fixtureVersion": self.fixture_version,
            "fixtureDigest": &self.fixture_digest,
        }
    }
}

impl Fingerprint {
    pub fn to_value(&self, id_key: &str) -> Value {
        Value::object([
            (id_key, (&self.fixture_id).into()),
            ("operation", (&self.operation).into()),
            ("inputSha256", (&self.input_sha256).into()),
            ("outputSha256", (&self.output_sha256).into()),
        ])
    }
}

impl Event {
    /// The event that continues the chain.
    pub fn after(header: &Header, earlier: &[Event], at: f64, fixture: Fingerprint) -> Event {
        let previous_sha256 = earlier.last().map_or_else(|| header.to_value().canonical_hash(), |it| it.sha256.clone());
        let event = Event { sequence: earlier.len() + 1, at, fixture, previous_sha256, sha256: String::new() };
        Event { sha256: event.to_value().with("sha256", ()).canonical_hash(), ..event }
    }

    fn parse(field: &Field, header: &Header, earlier: &[Event]) -> Result<Event> {
        let shape = field.shape(&[
            "sequence",
            "at",
            "fixtureId",
            "operation",
            "inputSha256",
            "outputSha256",
            "previousSha256",
            "sha256",
        ])?;
        let [sequence, at, operation, previous, own] =
            ["sequence", "at", "operation", "previousSha256", "sha256"].map(|key| shape.get(key));
        let fixture = Fingerprint {
            fixture_id: fixture_id(&shape.get("fixtureId"))?,
            operation: operation.string()?.to_string(),
            input_sha256: shape.get("inputSha256").hash()?.into(),
            output_sha256: shape.get("outputSha256").hash()?.into(),
        };
        let event = Event::after(header, earlier, time(&at)?, fixture);
        intact(&sequence, sequence.number()? == event.sequence as f64, "is out of sequence")?;
        intact(&at, earlier.last().is_none_or(|last| last.at <= event.at), "is before the previous event")?;
        intact(&operation, TRACE_OPERATIONS.contains(&&*event.fixture.operation), "is not one of TRACE_OPERATIONS")?;
        intact(&previous, previous.hash()? == event.previous_sha256, "does not match what comes before it")?;
        intact(&own, own.hash()? == event.sha256, "does not match the event: it was changed after recording")?;
        Ok(event)
    }

    pub fn to_value(&self) -> Value {
        object! { "sequence": self.sequence, "at": self.at }
            .merge(self.fixture.to_value("fixtureId"))
            .merge(object! { "previousSha256": &self.previous_sha256, "sha256": &self.sha256 })
    }
}

impl Trace {
    pub(super) fn seal(header: Header, events: Vec<Event>) -> Trace {
        let body = object! { "header": header.to_value(), "events": Value::array(events.iter().map(Event::to_value)) };
        Trace { digest: body.canonical_hash(), header, events }
    }

    /// Checks the shape, the limits and the whole chain.
    pub fn parse(value: &Value) -> Result<Trace> {
        let field = Field::new("trace", value);
        // Another version may have other fields, so this comes before the shape.
        let version = field.open_shape()?.get("schemaVersion").number()?;
        if version != f64::from(SCHEMA_VERSION) {
            let problem = format!("trace.schemaVersion is {version}, and this release reads {SCHEMA_VERSION}");
            return Err(Code::VersionMismatch.error(problem));
        }
        let shape = field.shape(&["schemaVersion", "seed", "fixtureVersion", "fixtureDigest", "events", "digest"])?;
        field.fits(TEST_LIMITS.trace_bytes)?;
        let fixture_digest = shape.get("fixtureDigest").hash()?.into();
        let header = Header::new(&shape.get("seed"), &shape.get("fixtureVersion"), fixture_digest)?;
        let mut events = Vec::new();
        for event in shape.get("events").array(0..=TEST_LIMITS.trace_events)? {
            events.push(Event::parse(&event, &header, &events)?);
        }
        let (trace, digest) = (Trace::seal(header, events), shape.get("digest"));
        intact(&digest, digest.hash()? == trace.digest, "does not match the trace: it was changed after recording")?;
        Ok(trace)
    }

    pub fn to_value(&self) -> Value {
        let events = Value::array(self.events.iter().map(Event::to_value));
        self.header.to_value().with("events", events).with("digest", &self.digest)
    }
}

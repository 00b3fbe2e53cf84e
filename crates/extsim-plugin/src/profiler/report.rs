//! What the profiler exports, and the checks that its input and a stored report share.

use crate::constants::{DIAGNOSTIC_LIMITS, DIAGNOSTIC_OPERATIONS, DIAGNOSTIC_RESOURCES};
use crate::data::{Field, MAX_SAFE_INTEGER, Value};
use crate::{Code, Result};

const STATUSES: &[&str] = &["ok", "error", "cancelled", "disposed"];

pub(super) fn sample_every(field: &Field) -> Result<usize> {
    field.integer(1..=DIAGNOSTIC_LIMITS.sample_every)
}

pub(super) fn retention_ms(field: &Field) -> Result<usize> {
    field.integer(1..=DIAGNOSTIC_LIMITS.retention_ms)
}

pub(super) fn capacity(field: &Field) -> Result<usize> {
    field.integer(1..=DIAGNOSTIC_LIMITS.events)
}

pub(super) fn status(field: &Field) -> Result<&'static str> {
    field.one_of(STATUSES)
}

pub(super) fn error_code(field: &Field) -> Result<&'static str> {
    field.one_of(&Code::NAMES.map(|(_, name)| name))
}

pub(super) fn milliseconds(field: &Field) -> Result<f64> {
    let time = field.number()?;
    field.ensure(time >= 0.0, "must not be negative")?;
    Ok(time)
}

fn count(field: &Field) -> Result<usize> {
    field.integer(0..=DIAGNOSTIC_LIMITS.count)
}

/// Null stands for a metric that was not given.
pub(super) fn metric(field: &Field) -> Result<Option<usize>> {
    field.clone().nullable().as_ref().map(count).transpose()
}

pub(super) fn resources(field: &Field) -> Result<Value> {
    field.shape(DIAGNOSTIC_RESOURCES)?;
    for (_, resource) in field.entries()? {
        resource.optional().as_ref().map(count).transpose()?;
    }
    Ok(field.copy())
}

/// The number in `d1`, `d2`, ….
pub(super) fn span_id(field: &Field) -> Result<u64> {
    let id = field.string()?;
    let number = id.strip_prefix('d').and_then(|digits| digits.parse().ok());
    let number = number.filter(|number| *number > 0 && **id == format!("d{number}"));
    number.ok_or_else(|| field.invalid(format!("is {id:?}, and must be a span's ID, such as \"d1\"")))
}

/// Checks a report, and gives its copy.
pub fn parse_report(value: &Value) -> Result<Value> {
    let field = Field::new("report", value);
    let report = field.shape(&[
        "schemaVersion",
        "enabled",
        "sampleEvery",
        "retentionMs",
        "capacity",
        "attempted",
        "sampled",
        "dropped",
        "pending",
        "events",
    ])?;
    field.fits(DIAGNOSTIC_LIMITS.export_bytes)?;
    report.get("schemaVersion").integer(1..=1)?;
    report.get("enabled").boolean()?;
    sample_every(&report.get("sampleEvery"))?;
    retention_ms(&report.get("retentionMs"))?;
    for counter in ["attempted", "sampled", "dropped"] {
        report.get(counter).integer(0..=MAX_SAFE_INTEGER)?;
    }
    report.get("pending").integer(0..=DIAGNOSTIC_LIMITS.pending)?;
    report.get("events").unique(0..=capacity(&report.get("capacity"))?, check_event)?;
    Ok(field.copy())
}

/// Gives the event's ID.
fn check_event(field: &Field) -> Result<u64> {
    let event = field.shape(&[
        "id",
        "parentId",
        "operation",
        "startedAt",
        "durationMs",
        "status",
        "inputBytes",
        "outputBytes",
        "queueDepth",
        "resources",
        "errorCode",
    ])?;
    event.get("parentId").nullable().as_ref().map(span_id).transpose()?;
    event.get("operation").one_of(DIAGNOSTIC_OPERATIONS)?;
    milliseconds(&event.get("startedAt"))?;
    milliseconds(&event.get("durationMs"))?;
    status(&event.get("status"))?;
    for key in ["inputBytes", "outputBytes", "queueDepth"] {
        metric(&event.get(key))?;
    }
    resources(&event.get("resources"))?;
    event.maybe("errorCode", error_code)?;
    span_id(&event.get("id"))
}

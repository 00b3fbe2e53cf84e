//! `listJobHistory`: pages of a list that is fixed when the first page is asked for.

use super::no_store;
use super::record::{Record, time};
use super::recovery::{DISPOSITIONS, Reader};
use crate::constants::PROTOCOL_VERSION;
use crate::data::{Field, Shape, Value, names};
use crate::host::Host;
use crate::jobs::job::STATES;
use crate::model::{Args, Context, Id};
use crate::{Code, Error, Result, object};
use std::cmp::Reverse;
use std::ops::RangeInclusive;

const DEFAULT_LIMIT: usize = 16;
const MAX_LIMIT: usize = 32;
const MAX_QUERIES: usize = 8;
const QUERY_TTL_MS: u64 = 60_000;

/// A list that has more than one page, and so has cursors.
pub struct Query {
    filters: Filters,
    as_of: u64,
    items: Vec<Value>,
}

#[derive(PartialEq)]
struct Filters {
    /// Grants are fixed for an activation, so a cursor that is tied to one never shows more than is allowed.
    activation: Id,
    /// The fields that an item must equal.
    fields: Value,
    started: RangeInclusive<u64>,
}

impl Filters {
    fn parse(query: &Shape, activation: Id) -> Result<Filters> {
        let from = query.maybe("from", time)?.unwrap_or(0);
        let to = query.maybe("to", time)?.unwrap_or(u64::MAX);
        query.get("from").ensure(from <= to, "must not be later than to")?;
        let fields = object! {
            "state": query.maybe("state", |state| state.one_of(&STATES))?,
            "disposition": query.maybe("disposition", |disposition| disposition.one_of(&DISPOSITIONS))?,
            "commandId": query.maybe("commandId", Field::id)?,
            "attemptOf": query.maybe("attemptOf", Field::uuid)?,
        };
        Ok(Filters { activation, fields, started: from..=to })
    }

    fn select(&self, reader: &Reader, entries: &[Field], now: u64) -> Vec<Value> {
        let records = entries.iter().filter_map(|entry| reader.parse(entry.value).ok());
        let mut records: Vec<_> = records
            .filter(|record| self.started.contains(&record.started_at) && reader.allow(record).is_ok())
            .collect();
        records.sort_by_cached_key(|record| (Reverse(record.started_at), record.job_id.clone()));
        let items = records.iter().map(|record| item(record, reader.disposition(record, now)));
        let wanted = self.fields.as_object().into_iter().flat_map(|fields| fields.iter());
        items.filter(|item| wanted.clone().all(|(key, value)| item.get(key) == value)).collect()
    }
}

fn item(record: &Record, disposition: &'static str) -> Value {
    let snapshot = record.value.get("snapshot");
    let availability = match (disposition, record.artifact_count) {
        ("expired", _) => "expired",
        (_, 0) => "none",
        _ => "source-references",
    };
    object! {
        "jobId": &record.job_id,
        "commandId": &record.command_id,
        "state": snapshot.get("state"),
        "disposition": disposition,
        "startedAt": record.started_at,
        "updatedAt": snapshot.get("updatedAt"),
        "expiresAt": record.expires_at,
        "revision": record.revision,
        "attemptOf": Value::nullable(record.value.get("attemptOf").as_str()),
        "contentPolicy": record.value.get("contentPolicy"),
        "artifactCount": record.artifact_count,
        "snapshotCount": 0,
        "resultAvailability": availability,
    }
}

fn cursor<'a>(field: &Field<'a>) -> Result<(&'a str, usize)> {
    let (uuid, offset) = field.string()?.split_once(':').unwrap_or_default();
    let number = offset.parse().ok().filter(|number: &usize| number.to_string() == offset && names::is_uuid(uuid));
    number.map(|offset| (uuid, offset)).ok_or_else(|| field.invalid("must be the nextCursor of an earlier page"))
}

/// The arguments are the plugin's ID, the query and `store.entries()`. Answers undefined if it needs those entries.
pub fn list(host: &mut Host, args: &Args, cx: &mut Context) -> Result<Value> {
    let now = cx.now();
    if let Some(storage) = &mut host.jobs.storage {
        storage.queries.retain(|_, query| now < query.as_of + QUERY_TTL_MS);
    }
    let reader = host.reader(args)?;
    let keys = ["limit", "state", "disposition", "commandId", "from", "to", "attemptOf", "cursor"];
    let query = args.get(1, "query").options(&keys)?;
    let limit = query.maybe("limit", |limit| limit.integer(1..=MAX_LIMIT))?.unwrap_or(DEFAULT_LIMIT);
    let filters = Filters::parse(&query, reader.plugin.activation)?;
    let head = object! {
        "protocolVersion": PROTOCOL_VERSION,
        "scope": &host.scope,
        "storeId": &reader.storage.identity.store_id,
        "pluginId": reader.plugin.id(),
        "pluginArtifactSha256": reader.storage.plugin_hash(reader.plugin.id())?,
    };

    if let Some((uuid, offset)) = query.maybe("cursor", cursor)? {
        let Some(open) = reader.storage.queries.get(uuid) else {
            return Err(Code::Conflict.error(format!("query.cursor is unknown, or older than {QUERY_TTL_MS} ms")));
        };
        if open.filters != filters {
            return Err(Code::Conflict.error("query.cursor is for other filters, or another activation"));
        }
        query.get("cursor").ensure(offset <= open.items.len(), "points past the end of the list")?;
        return Ok(head.merge(open.page(uuid, offset, limit)));
    }

    let Some(entries) = args.get(2, "store.entries()").optional() else { return Ok(Value::Undefined) };
    let items = filters.select(&reader, &entries.array(0..=usize::MAX)?, now);
    let has_cursors = items.len() > limit;
    if has_cursors && reader.storage.queries.len() >= MAX_QUERIES {
        let problem = format!("{MAX_QUERIES} history queries have open cursors, which is the limit");
        return Err(Error::budget(format!("{problem}, and each lasts {QUERY_TTL_MS} ms")));
    }
    let (uuid, query) = (cx.uuid()?, Query { filters, as_of: now, items });
    let page = head.merge(query.page(&uuid, 0, limit));
    if has_cursors {
        host.jobs.storage.as_mut().ok_or_else(no_store)?.queries.insert(uuid, query);
    }
    Ok(page)
}

impl Query {
    fn page(&self, uuid: &str, offset: usize, limit: usize) -> Value {
        let end = self.items.len().min(offset + limit);
        object! {
            "asOf": self.as_of,
            "expiresAt": self.as_of + QUERY_TTL_MS,
            "items": Value::array(&self.items[offset..end]),
            "nextCursor": Value::nullable((end < self.items.len()).then(|| format!("{uuid}:{end}"))),
        }
    }
}

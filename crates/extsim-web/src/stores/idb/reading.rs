//! The reads that stores and indexes share, and what a request makes of its answer.

use super::keys::{from_key, from_stored, may_be_key, required_range, to_choice, to_count, to_range};
use super::request::Request;
use super::store::{readable, request};
use super::{cursor, payload};
use crate::idl::Arg;
use extsim_browser::web::idb::{Answer, Direction, KeyRange, Operation, Query, Row};
use extsim_realm::{Call, Host, Interface, Member};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::rc::Rc;

pub const DIRECTIONS: [&str; 4] = ["next", "nextunique", "prev", "prevunique"];

/// The slots of a record or a cursor that hold its key, its primary key and its value.
pub const ROW: [usize; 3] = [2, 3, 4];

pub const MEMBERS: &[Member] = &[
    Member::method("count", 0, |call| {
        let query = Query::new(readable(call)?.source, to_range(call, &call.arg(0))?, Direction::default(), usize::MAX);
        request(call, Shape::Plain, Operation::Count(query)).map(Host::into_value)
    }),
    Member::method("get", 1, |call| first(call, Part::Value)),
    Member::method("getAll", 0, |call| all(call, Part::Value)),
    Member::method("getAllKeys", 0, |call| all(call, Part::PrimaryKey)),
    Member::method("getAllRecords", 0, |call| all(call, Part::Record)),
    Member::method("getKey", 1, |call| first(call, Part::PrimaryKey)),
    Member::method("openCursor", 0, |call| open_cursor(call, &cursor::CURSOR_WITH_VALUE)),
    Member::method("openKeyCursor", 0, |call| open_cursor(call, &cursor::CURSOR)),
];

pub(crate) static RECORD: Interface = Interface::new("IDBRecord").members(&[
    Member::getter("key", |call| Ok(call.host()?.slot(ROW[0]))),
    Member::getter("primaryKey", |call| Ok(call.host()?.slot(ROW[1]))),
    Member::getter("value", |call| Ok(call.host()?.slot(ROW[2]))),
]);

/// What a request's result is.
#[derive(Clone, Copy)]
pub enum Shape {
    /// A key, a count or nothing.
    Plain,
    First(Part),
    All(Part),
    Cursor,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    PrimaryKey,
    Value,
    Record,
}

fn to_direction(arg: &Arg) -> Result<Direction> {
    let index = to_choice(arg, "IDBCursorDirection", &DIRECTIONS)?;
    Ok(Direction { is_reverse: index >= 2, is_unique: index % 2 == 1 })
}

fn first<'js>(call: &Call<'js>, part: Part) -> Result<Value<'js>> {
    let query = Query::new(readable(call)?.source, required_range(call)?, Direction::default(), 1);
    request(call, Shape::First(part), Operation::Read(query)).map(Host::into_value)
}

fn all<'js>(call: &Call<'js>, part: Part) -> Result<Value<'js>> {
    let (first, second) = (Arg::of(call, 0), Arg::of(call, 1));
    let is_query = !first.value.is_object() || may_be_key(&first.value)? || first.payload::<KeyRange>().is_some();
    let (count, direction, range) = if is_query && part != Part::Record {
        (Some(second).filter(|it| !it.value.is_undefined()), None, Some(first.value))
    } else {
        let options = first.dictionary("IDBGetAllOptions")?;
        (options.get("count")?, options.get("direction")?, options.value("query")?)
    };
    let limit = count.as_ref().map(to_count).transpose()?.filter(|count| *count > 0).unwrap_or(usize::MAX);
    let (direction, source) = (direction.as_ref().map(to_direction).transpose()?, readable(call)?.source);
    let range = range.map_or(Ok(KeyRange::ALL), |range| to_range(call, &range))?;
    let query = Query::new(source, range, direction.unwrap_or_default(), limit);
    request(call, Shape::All(part), Operation::Read(query)).map(Host::into_value)
}

fn open_cursor<'js>(call: &Call<'js>, interface: &'static Interface) -> Result<Value<'js>> {
    let (direction, handle) = (to_direction(&Arg::of(call, 1))?, readable(call)?);
    let query = Query::new(handle.source, to_range(call, &call.arg(0))?, direction, 1);
    let request = request(call, Shape::Cursor, Operation::Read(query.clone()))?;
    cursor::attach(&request, interface, handle, query).map(|()| request.into_value())
}

/// Puts a row in the slots of a record or a cursor.
pub fn show(object: &Host<'_>, row: &Row, with_value: bool) -> Result<()> {
    let ctx = object.object().ctx();
    object.set_slot(ROW[0], from_key(ctx, &row.key)?);
    object.set_slot(ROW[1], from_key(ctx, &row.primary_key)?);
    if with_value {
        object.set_slot(ROW[2], from_stored(ctx, &*row.value)?);
    }
    Ok(())
}

fn part_of<'js>(ctx: &Ctx<'js>, row: &Row, part: Part) -> Result<Value<'js>> {
    match part {
        Part::PrimaryKey => from_key(ctx, &row.primary_key),
        Part::Value => from_stored(ctx, &*row.value),
        Part::Record => {
            let record = RECORD.create(ctx, Rc::new(()))?;
            show(&record, row, true).map(|()| record.into_value())
        }
    }
}

pub fn result_of<'js>(request: &Host<'js>, answer: Answer) -> Result<Value<'js>> {
    let ctx = request.object().ctx();
    match (answer, payload::<Request>(request).shape) {
        (Answer::Key(key), _) => from_key(ctx, &key),
        (Answer::Count(count), _) => count.into_js(ctx),
        (Answer::Rows(rows), Shape::First(part)) => {
            rows.first().map(|row| part_of(ctx, row, part)).transpose()?.into_js(ctx)
        }
        (Answer::Rows(rows), Shape::All(part)) => {
            rows.iter().map(|row| part_of(ctx, row, part)).collect::<Result<Vec<_>>>()?.into_js(ctx)
        }
        (Answer::Rows(mut rows), Shape::Cursor) => cursor::arrive(request, rows.pop()),
        (Answer::Nothing, _) | (_, Shape::Plain) => Ok(Value::new_undefined(ctx.clone())),
    }
}

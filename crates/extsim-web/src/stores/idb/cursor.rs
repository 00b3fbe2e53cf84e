//! `IDBCursor` and `IDBCursorWithValue`.

use super::keys::{to_count, to_key};
use super::reading::{DIRECTIONS, ROW, Shape, show};
use super::store::Handle;
use super::{OWNER, owner, payload, refuse, request, require, slot_or_null, transaction};
use crate::clone::Serialized;
use crate::idl::Arg;
use extsim_browser::web::idb::{KeyRange, Mode, Operation, Query, Row};
use extsim_realm::{Call, Host, Interface, Member};
use rquickjs::{Result, Value};
use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::Bound;
use std::rc::Rc;

pub(crate) static CURSOR: Interface = Interface::new("IDBCursor").members(&[
    Member::getter("source", |call| Ok(owner(&call.host()?).slot(request::SOURCE))),
    Member::getter("direction", |call| {
        let direction = this(call)?.query.direction;
        call.returns(DIRECTIONS[2 * usize::from(direction.is_reverse) + usize::from(direction.is_unique)])
    }),
    Member::getter("key", |call| Ok(call.host()?.slot(ROW[0]))),
    Member::getter("primaryKey", |call| Ok(call.host()?.slot(ROW[1]))),
    Member::getter("request", |call| slot_or_null(call, OWNER)),
    Member::method("advance", 1, advance),
    Member::method("continue", 0, proceed),
    Member::method("continuePrimaryKey", 2, proceed_to_primary_key),
    Member::method("delete", 0, |call| {
        let (cursor, row) = writable(call, "deleted")?;
        write(call, Operation::Delete(cursor.query.source.store, KeyRange::only(row.primary_key)))
    }),
    Member::method("update", 1, update),
]);

pub(crate) static CURSOR_WITH_VALUE: Interface = Interface::new("IDBCursorWithValue")
    .parent(&CURSOR)
    .members(&[Member::getter("value", |call| Ok(call.host()?.slot(ROW[2])))]);

struct Cursor {
    handle: Rc<Handle>,
    query: Query,
    /// `None` while it moves, and past its end.
    row: RefCell<Option<Row>>,
}

impl Cursor {
    fn row(&self, call: &Call<'_>) -> Result<Row> {
        let deleted = "The cursor's source or effective object store has been deleted.";
        require(call, self.handle.exists(), "InvalidStateError", deleted)?;
        let moving = || refuse(call, "InvalidStateError", "The cursor is being iterated or has iterated past its end.");
        self.row.borrow().clone().ok_or_else(moving)
    }

    /// `order` is that of where it is asked to go, to where it is.
    fn check_ahead(&self, call: &Call<'_>, order: Ordering) -> Result<()> {
        let (ahead, behind) =
            if self.query.direction.is_reverse { (Ordering::Less, "greater") } else { (Ordering::Greater, "less") };
        let detail = format!("The parameter is {behind} than or equal to this cursor's position.");
        require(call, order == ahead, "DataError", &detail)
    }

    fn go<'js>(&self, call: &Call<'js>, query: Query) -> Result<Value<'js>> {
        self.row.take();
        self.handle.transaction.run(&owner(&call.host()?), Operation::Read(query));
        call.undefined()
    }
}

fn this(call: &Call<'_>) -> Result<Rc<Cursor>> {
    call.this_as()
}

fn active(call: &Call<'_>) -> Result<Rc<Cursor>> {
    let cursor = this(call)?;
    cursor.handle.transaction.check_active(call).map(|()| cursor)
}

pub fn attach(request: &Host<'_>, interface: &'static Interface, handle: Rc<Handle>, query: Query) -> Result<()> {
    let cursor = interface.create(request.object().ctx(), Rc::new(Cursor { handle, query, row: None.into() }))?;
    cursor.set_slot(OWNER, request.clone());
    request.set_slot(request::CURSOR, cursor);
    Ok(())
}

/// Moves a request's cursor to a row, and gives the request's result.
pub fn arrive<'js>(request: &Host<'js>, row: Option<Row>) -> Result<Value<'js>> {
    let cursor = Host::of(&request.slot(request::CURSOR)).expect("the request has opened a cursor");
    let Some(row) = row else { return Ok(Value::new_null(request.object().ctx().clone())) };
    show(&cursor, &row, cursor.is(&CURSOR_WITH_VALUE))?;
    payload::<Cursor>(&cursor).row.replace(Some(row));
    Ok(cursor.into_value())
}

fn advance<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let zero = || call.type_error("A count argument with value 0 (zero) was supplied, must be greater than 0.");
    let (skip, cursor) = (to_count(&Arg::of(call, 0))?.checked_sub(1).ok_or_else(zero)?, active(call)?);
    let mut query = cursor.query.after(&cursor.row(call)?);
    query.skip = skip;
    cursor.go(call, query)
}

fn proceed<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let cursor = active(call)?;
    let row = cursor.row(call)?;
    if call.arg(0).type_of().is_void() {
        return cursor.go(call, cursor.query.after(&row));
    }
    let key = to_key(call, &call.arg(0))?;
    cursor.check_ahead(call, key.cmp(&row.key))?;
    cursor.go(call, cursor.query.starting_at(Bound::Included(key), Bound::Unbounded))
}

fn proceed_to_primary_key<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let cursor = active(call)?;
    let Query { source, direction, .. } = cursor.query;
    require(call, source.index.is_some(), "InvalidAccessError", "The cursor's source is not an index.")?;
    require(call, !direction.is_unique, "InvalidAccessError", "The cursor's direction is not 'next' or 'prev'.")?;
    let (row, key, primary_key) = (cursor.row(call)?, to_key(call, &call.arg(0))?, to_key(call, &call.arg(1))?);
    cursor.check_ahead(call, (&key, &primary_key).cmp(&(&row.key, &row.primary_key)))?;
    cursor.go(call, cursor.query.starting_at(Bound::Included(key), Bound::Included(primary_key)))
}

fn writable(call: &Call<'_>, change: &str) -> Result<(Rc<Cursor>, Row)> {
    let cursor = active(call)?;
    let detail = format!("The record may not be {change} inside a read-only transaction.");
    require(call, cursor.handle.transaction.mode != Mode::ReadOnly, "ReadOnlyError", &detail)?;
    let row = cursor.row(call)?;
    require(call, call.host()?.is(&CURSOR_WITH_VALUE), "InvalidStateError", "The cursor is a key cursor.")?;
    Ok((cursor, row))
}

fn write<'js>(call: &Call<'js>, operation: Operation) -> Result<Value<'js>> {
    transaction::request(&owner(&owner(&call.host()?)), call.host()?, Shape::Plain, operation).map(Host::into_value)
}

fn update<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (cursor, Row { primary_key, .. }) = writable(call, "updated")?;
    let value = cursor.handle.transaction.while_inactive(|| Serialized::new(call, &call.arg(0), &[]))?;
    let path = cursor.handle.store().key_path.clone();
    let moved = "The effective object store of this cursor uses in-line keys and evaluating the key path of the value \
                 parameter results in a different value than the cursor's effective key.";
    require(call, path.is_none_or(|path| path.key_in(&value).as_ref() == Ok(&primary_key)), "DataError", moved)?;
    let store = active(call)?.query.source.store;
    write(call, Operation::Put { store, key: Some(primary_key), value: Rc::new(value), overwrite: true })
}

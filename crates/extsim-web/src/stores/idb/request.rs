//! `IDBRequest` and `IDBOpenDBRequest`.

use super::reading::Shape;
use super::{ERROR, Line, OWNER, handler, payload, require, slot_or_null};
use crate::event::{EVENT_TARGET, NewEvent};
use extsim_realm::{Call, Host, Interface, Member};
use rquickjs::{Result, Value};
use std::cell::Cell;

pub const SOURCE: usize = 3;
pub const RESULT: usize = 4;
pub const CURSOR: usize = 5;

pub(crate) static REQUEST: Interface = Interface::new("IDBRequest").parent(&EVENT_TARGET).members(&[
    Member::getter("result", |call| Ok(finished(call)?.slot(RESULT))),
    Member::getter("error", |call| finished(call).and_then(|_| slot_or_null(call, ERROR))),
    Member::getter("source", |call| slot_or_null(call, SOURCE)),
    Member::getter("transaction", |call| slot_or_null(call, OWNER)),
    Member::getter("readyState", |call| {
        call.returns(if call.this_as::<Request>()?.is_done.get() { "done" } else { "pending" })
    }),
    handler!("success"),
    handler!("error"),
]);

pub(crate) static OPEN_REQUEST: Interface =
    Interface::new("IDBOpenDBRequest").parent(&REQUEST).members(&[handler!("blocked"), handler!("upgradeneeded")]);

pub struct Request {
    pub is_done: Cell<bool>,
    pub shape: Shape,
    /// Only a request to open or delete has one of its own.
    pub(super) line: Option<Line>,
}

impl Request {
    pub fn new(shape: Shape) -> Request {
        Request { is_done: Cell::new(false), shape, line: None }
    }

    pub(super) fn to_open(line: Line) -> Request {
        Request { line: Some(line), ..Request::new(Shape::Plain) }
    }
}

fn finished<'js>(call: &Call<'js>) -> Result<Host<'js>> {
    require(call, call.this_as::<Request>()?.is_done.get(), "InvalidStateError", "The request has not finished.")?;
    call.host()
}

/// Gives a request its result or its error, and returns the event that tells of it.
pub fn settle<'js>(request: &Host<'js>, outcome: std::result::Result<Value<'js>, Value<'js>>) -> NewEvent {
    let nothing = Value::new_undefined(request.object().ctx().clone());
    let (result, error, event) = match outcome {
        Ok(result) => (result, nothing, NewEvent::new("success")),
        Err(error) => (nothing, error, NewEvent::new("error").bubbles().cancelable()),
    };
    payload::<Request>(request).is_done.set(true);
    request.set_slot(RESULT, result);
    request.set_slot(ERROR, error);
    event
}

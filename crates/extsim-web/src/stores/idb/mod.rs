//! IndexedDB's objects. They check a call, send it to the browser, and turn what comes back into events.

mod connection;
mod cursor;
mod factory;
mod keys;
mod reading;
mod request;
mod store;
mod transaction;

pub(crate) use connection::DATABASE;
pub(crate) use cursor::{CURSOR, CURSOR_WITH_VALUE};
pub(crate) use factory::{FACTORY, VERSION_CHANGE_EVENT};
pub(crate) use keys::KEY_RANGE;
pub(crate) use reading::RECORD;
pub(crate) use request::{OPEN_REQUEST, REQUEST};
pub(crate) use store::{INDEX, OBJECT_STORE};
pub(crate) use transaction::TRANSACTION;

use crate::{dom_exception, new_dom_exception};
use extsim_browser::web::idb::{Command, Failure, Report};
use extsim_realm::{Call, Host, Kept, state};
use rquickjs::{Ctx, Error, Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// The slot of what an object belongs to: a request's transaction, a transaction's database, and so on.
const OWNER: usize = 1;
const ERROR: usize = 2;

/// An `on…` attribute.
macro_rules! handler {
    ($kind:literal) => {
        extsim_realm::Member::accessor(
            concat!("on", $kind),
            |call| crate::event::get_handler(call, $kind),
            |call| crate::event::set_handler(call, $kind),
        )
    };
}
use handler;

/// Objects that the browser may yet report on, by their numbers.
#[derive(Default)]
struct Numbered(RefCell<BTreeMap<u32, Kept>>);

impl Numbered {
    fn add(&self, number: u32, object: &Host<'_>) {
        self.0.borrow_mut().insert(number, Kept::new(object.object().ctx(), object.clone()));
    }

    fn get<'js>(&self, ctx: &Ctx<'js>, number: u32) -> Option<Host<'js>> {
        Host::of(&self.0.borrow().get(&number)?.value(ctx).ok()?)
    }

    fn remove(&self, number: u32) {
        self.0.borrow_mut().remove(&number);
    }
}

#[derive(Default)]
struct Live {
    last_number: Cell<u32>,
    open_requests: Numbered,
    connections: Numbered,
    transactions: Numbered,
}

/// Sends the commands of one request, connection or transaction. It works without a realm.
#[derive(Clone)]
struct Line {
    host: Rc<dyn crate::Host>,
    database: String,
    number: u32,
}

impl Line {
    fn new(ctx: &Ctx<'_>, database: String) -> Line {
        let live = state::<Live>(ctx);
        live.last_number.update(|last| last + 1);
        Line { host: crate::host(ctx), database, number: live.last_number.get() }
    }

    fn send(&self, command: Command) {
        let (name, number) = (self.database.clone(), self.number);
        crate::browser::tell_through(&*self.host, command.operation(), move |browser, caller| {
            browser.command_database(caller, name, number, command);
        });
    }
}

pub(crate) fn deliver(ctx: &Ctx<'_>, number: u32, report: Report) -> Result<()> {
    let live = state::<Live>(ctx);
    let (objects, hear): (_, fn(&Host<'_>, Report) -> Result<()>) = match report {
        Report::Answer(_) | Report::Committed | Report::Aborted(_) => (&live.transactions, transaction::hear),
        Report::VersionChange(_) | Report::Severed => (&live.connections, connection::hear),
        _ => (&live.open_requests, factory::hear),
    };
    objects.get(ctx, number).map_or(Ok(()), |object| hear(&object, report))
}

/// Where an event goes on to: from a request to its transaction, and from there to the database.
pub(crate) fn event_parent<'js>(target: &Host<'js>) -> Option<Host<'js>> {
    let has_one = target.is(&TRANSACTION) || target.is(&REQUEST) && !target.is(&OPEN_REQUEST);
    has_one.then(|| Host::of(&target.slot(OWNER))).flatten()
}

fn payload<T: 'static>(object: &Host<'_>) -> Rc<T> {
    object.payload().expect("each interface has one type of payload")
}

fn owner<'js>(object: &Host<'js>) -> Host<'js> {
    Host::of(&object.slot(OWNER)).expect("it is made with its owner")
}

fn slot_or_null<'js>(call: &Call<'js>, slot: usize) -> Result<Value<'js>> {
    Some(call.host()?.slot(slot)).filter(Value::is_object).map_or_else(|| call.null(), Ok)
}

fn refuse(call: &Call<'_>, name: &str, detail: &str) -> Error {
    dom_exception(call.ctx(), name, &call.failed(detail))
}

/// Throws the `DOMException` of this name, unless all is well.
fn require(call: &Call<'_>, is_well: bool, name: &str, detail: &str) -> Result<()> {
    if is_well { Ok(()) } else { Err(refuse(call, name, detail)) }
}

fn exception<'js>(ctx: &Ctx<'js>, failure: &Failure) -> Result<Value<'js>> {
    new_dom_exception(ctx, failure.name, &failure.message)
}

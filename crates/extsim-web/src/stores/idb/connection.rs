//! `IDBDatabase`.

use super::factory::version_event;
use super::keys::{to_choice, to_key_path};
use super::transaction::{self, Transaction};
use super::{Line, Live, handler, payload, refuse, require, store};
use crate::event::{EVENT_TARGET, NewEvent};
use crate::idl::Arg;
use crate::stores::string_list;
use extsim_browser::web::idb::{Alteration, Command, KeyPath, Mode, Report, Schema, Source, StoreSchema};
use extsim_realm::{Call, Host, Interface, Member, state};
use rquickjs::{Ctx, Result, Value};
use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub const NOT_UPGRADING: &str = "The database is not running a version change transaction.";
pub const NO_SUCH_STORE: &str = "The specified object store was not found.";
pub const STORE_NAME_TAKEN: &str = "An object store with the specified name already exists.";

pub(crate) static DATABASE: Interface = Interface::new("IDBDatabase").parent(&EVENT_TARGET).members(&[
    Member::getter("name", |call| call.returns(&this(call)?.line.database)),
    Member::getter("version", |call| call.returns(this(call)?.schema.borrow().version as f64)),
    Member::getter("objectStoreNames", |call| {
        string_list(call.ctx(), this(call)?.schema.borrow().stores.values().map(|store| &store.name))
    }),
    handler!("abort"),
    handler!("close"),
    handler!("error"),
    handler!("versionchange"),
    Member::method("close", 0, |call| {
        close(&call.host()?);
        call.undefined()
    }),
    Member::method("createObjectStore", 1, create_store),
    Member::method("deleteObjectStore", 1, delete_store),
    Member::method("transaction", 1, begin),
]);

pub struct Connection {
    pub(super) line: Line,
    pub schema: RefCell<Schema>,
    pub is_closing: Cell<bool>,
    /// How many of its transactions have not finished.
    pub transactions: Cell<usize>,
}

fn this(call: &Call<'_>) -> Result<Rc<Connection>> {
    call.this_as()
}

pub(super) fn create<'js>(ctx: &Ctx<'js>, line: Line, schema: Schema) -> Result<Host<'js>> {
    let number = line.number;
    let connection = Connection { line, schema: schema.into(), is_closing: false.into(), transactions: 0.into() };
    DATABASE.create(ctx, Rc::new(connection)).inspect(|it| state::<Live>(ctx).connections.add(number, it))
}

/// It takes no more transactions, and closes once those that it has are over.
pub fn close(database: &Host<'_>) {
    let (ctx, connection) = (database.object().ctx(), payload::<Connection>(database));
    let live = state::<Live>(ctx);
    connection.is_closing.set(true);
    if connection.transactions.get() == 0 && live.connections.get(ctx, connection.line.number).is_some() {
        live.connections.remove(connection.line.number);
        connection.line.send(Command::Close);
    }
}

pub fn hear(database: &Host<'_>, report: Report) -> Result<()> {
    let Report::VersionChange(versions) = report else {
        close(database);
        return NewEvent::new("close").fire(database.object().ctx(), database).map(drop);
    };
    let connection = payload::<Connection>(database);
    let was_closing = connection.is_closing.get();
    if !was_closing {
        version_event("versionchange", versions).fire(database.object().ctx(), database)?;
    }
    if was_closing || !connection.is_closing.get() {
        connection.line.send(Command::Stay);
    }
    Ok(())
}

fn running_upgrade<'js>(call: &Call<'js>) -> Result<Option<Host<'js>>> {
    Ok(state::<Live>(call.ctx()).transactions.get(call.ctx(), this(call)?.line.number))
}

fn active_upgrade<'js>(call: &Call<'js>) -> Result<Host<'js>> {
    let upgrade = running_upgrade(call)?.ok_or_else(|| refuse(call, "InvalidStateError", NOT_UPGRADING))?;
    payload::<Transaction>(&upgrade).check_active(call).map(|()| upgrade)
}

fn create_store<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (name, options) = (call.string(0)?, Arg::of(call, 1).dictionary("IDBObjectStoreParameters")?);
    let auto_increment = options.flag("autoIncrement")?;
    let key_path = options.get("keyPath")?.filter(|it| !it.value.is_null()).map(|it| to_key_path(&it)).transpose()?;
    let upgrade = active_upgrade(call)?;
    let is_valid = key_path.as_ref().is_none_or(KeyPath::is_valid);
    require(call, is_valid, "SyntaxError", "The keyPath option is not a valid key path.")?;
    let is_free = this(call)?.schema.borrow().store_named(&name).is_none();
    require(call, is_free, "ConstraintError", STORE_NAME_TAKEN)?;
    let has_room = key_path.as_ref().is_none_or(|path| matches!(path, KeyPath::One(path) if !path.is_empty()));
    let no_room = "The autoIncrement option was set but the keyPath option was empty or an array.";
    require(call, has_room || !auto_increment, "InvalidAccessError", no_room)?;
    let store = StoreSchema { name, key_path, auto_increment, indexes: Default::default() };
    store::handle(&upgrade, payload::<Transaction>(&upgrade).alter(Alteration::CreateStore(store)))
}

fn delete_store<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (name, upgrade) = (call.string(0)?, active_upgrade(call)?);
    let store = this(call)?.schema.borrow().store_named(&name);
    let store = store.ok_or_else(|| refuse(call, "NotFoundError", NO_SUCH_STORE))?;
    payload::<Transaction>(&upgrade).alter(Alteration::Delete(Source { store, index: None }));
    call.undefined()
}

fn begin<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let names = match to_key_path(&Arg::of(call, 0))? {
        KeyPath::One(name) => vec![name],
        KeyPath::Many(names) => names,
    };
    let mode = transaction::MODES[to_choice(&Arg::of(call, 1), "IDBTransactionMode", &transaction::MODE_NAMES)?];
    let options = Arg::of(call, 2).dictionary("IDBTransactionOptions")?;
    let durability = options.one_of("durability", "IDBTransactionDurability", &["default", "strict", "relaxed"])?;
    let connection = this(call)?;
    require(call, running_upgrade(call)?.is_none(), "InvalidStateError", "A version change transaction is running.")?;
    require(call, !connection.is_closing.get(), "InvalidStateError", "The database connection is closing.")?;
    require(call, !names.is_empty(), "InvalidAccessError", "The storeNames parameter was empty.")?;
    let scope = names.iter().map(|name| connection.schema.borrow().store_named(name)).collect::<Option<_>>();
    let scope =
        scope.ok_or_else(|| refuse(call, "NotFoundError", "One of the specified object stores was not found."))?;
    if mode == Mode::VersionChange {
        return Err(call.type_error("The mode provided ('versionchange') is not one of 'readonly' or 'readwrite'."));
    }
    transaction::begin(&call.host()?, mode, scope, durability.unwrap_or("default")).map(Host::into_value)
}

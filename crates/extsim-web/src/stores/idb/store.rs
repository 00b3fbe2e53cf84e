//! `IDBObjectStore` and `IDBIndex`: their descriptions, writes, and the changes of an upgrade.

use super::connection::{NOT_UPGRADING, STORE_NAME_TAKEN};
use super::keys::{required_range, to_key, to_key_path};
use super::reading::{self, Shape};
use super::transaction::{self, FINISHED, Transaction};
use super::{OWNER, owner, payload, refuse, require, slot_or_null};
use crate::clone::Serialized;
use crate::idl::Arg;
use crate::stores::string_list;
use extsim_browser::web::idb::{
    Alteration, IndexSchema, KeyPath, KeyRange, Mode, NoKey, Operation, Source, StoreSchema,
};
use extsim_realm::{Call, Host, Interface, Member};
use rquickjs::{Object, Result, Value};
use std::cell::{Ref, RefCell};
use std::rc::Rc;

/// The slot of a transaction that holds its stores and indexes, so that each is made once.
const HANDLES: usize = 3;
const KEY_PATH: usize = 2;

const INDEX_NAME_TAKEN: &str = "An index with the specified name already exists.";

pub(crate) static OBJECT_STORE: Interface = Interface::new("IDBObjectStore")
    .members(&[
        Member::accessor("name", |call| call.returns(&this(call)?.store().name), rename),
        Member::getter("keyPath", |call| key_path(call, this(call)?.store().key_path.clone())),
        Member::getter("indexNames", |call| {
            let handle = this(call)?;
            string_list(call.ctx(), handle.store().indexes.values().filter(|_| handle.exists()).map(|it| &it.name))
        }),
        Member::getter("transaction", |call| slot_or_null(call, OWNER)),
        Member::getter("autoIncrement", |call| call.returns(this(call)?.store().auto_increment)),
        Member::method("add", 1, |call| put(call, false)),
        Member::method("clear", 0, |call| delete(call, |_| Ok(KeyRange::ALL))),
        Member::method("createIndex", 2, create_index),
        Member::method("delete", 1, |call| delete(call, required_range)),
        Member::method("deleteIndex", 1, |call| {
            upgrading(call)?.transaction.alter(Alteration::Delete(named_index(call)?));
            call.undefined()
        }),
        Member::method("index", 1, |call| {
            require(call, existing(call)?.transaction.is_open(), "InvalidStateError", FINISHED)?;
            handle(&owner(&call.host()?), named_index(call)?)
        }),
        Member::method("put", 1, |call| put(call, true)),
    ])
    .mixins(&[reading::MEMBERS]);

pub(crate) static INDEX: Interface = Interface::new("IDBIndex")
    .members(&[
        Member::accessor("name", |call| call.returns(index(call)?.name), rename),
        Member::getter("objectStore", |call| {
            handle(&owner(&call.host()?), Source { index: None, ..this(call)?.source })
        }),
        Member::getter("keyPath", |call| key_path(call, Some(index(call)?.key_path))),
        Member::getter("multiEntry", |call| call.returns(index(call)?.multi_entry)),
        Member::getter("unique", |call| call.returns(index(call)?.unique)),
    ])
    .mixins(&[reading::MEMBERS]);

/// A store or an index, in one transaction.
pub struct Handle {
    pub transaction: Rc<Transaction>,
    pub source: Source,
    /// What it says of itself once it is deleted.
    last_known: RefCell<StoreSchema>,
}

impl Handle {
    pub fn exists(&self) -> bool {
        self.transaction.connection.schema.borrow().has(self.source)
    }

    pub fn store(&self) -> Ref<'_, StoreSchema> {
        if self.exists() {
            Ref::map(self.transaction.connection.schema.borrow(), |schema| &schema.stores[&self.source.store])
        } else {
            self.last_known.borrow()
        }
    }
}

pub fn handle<'js>(transaction: &Host<'js>, source: Source) -> Result<Value<'js>> {
    let (ctx, name) = (transaction.object().ctx(), format!("{source:?}"));
    if transaction.slot(HANDLES).is_undefined() {
        transaction.set_slot(HANDLES, Object::new_proto(ctx.clone(), None)?);
    }
    let handles: Object = transaction.slot(HANDLES).get()?;
    if !handles.contains_key(&name)? {
        let data = payload::<Transaction>(transaction);
        let last_known = data.connection.schema.borrow().stores[&source.store].clone().into();
        let interface = if source.index.is_some() { &INDEX } else { &OBJECT_STORE };
        let made = interface.create(ctx, Rc::new(Handle { transaction: data, source, last_known }))?;
        made.set_slot(OWNER, transaction.clone());
        handles.set(&name, made.into_value())?;
    }
    handles.get(name)
}

fn this(call: &Call<'_>) -> Result<Rc<Handle>> {
    call.this_as()
}

fn index(call: &Call<'_>) -> Result<IndexSchema> {
    let handle = this(call)?;
    Ok(handle.store().indexes[&handle.source.index.expect("it is an index")].clone())
}

fn existing(call: &Call<'_>) -> Result<Rc<Handle>> {
    let handle = this(call)?;
    let detail = match handle.source.index {
        Some(_) => "The index or its object store has been deleted.",
        None => "The object store has been deleted.",
    };
    require(call, handle.exists(), "InvalidStateError", detail).map(|()| handle)
}

pub fn readable(call: &Call<'_>) -> Result<Rc<Handle>> {
    let handle = existing(call)?;
    handle.transaction.check_active(call).map(|()| handle)
}

fn writable(call: &Call<'_>) -> Result<Rc<Handle>> {
    let handle = readable(call)?;
    let may_write = handle.transaction.mode != Mode::ReadOnly;
    require(call, may_write, "ReadOnlyError", "The transaction is read-only.").map(|()| handle)
}

fn upgrading(call: &Call<'_>) -> Result<Rc<Handle>> {
    require(call, this(call)?.transaction.mode == Mode::VersionChange, "InvalidStateError", NOT_UPGRADING)?;
    readable(call)
}

/// Makes a request of the store or the index that `call` is on.
pub fn request<'js>(call: &Call<'js>, shape: Shape, operation: Operation) -> Result<Host<'js>> {
    transaction::request(&owner(&call.host()?), call.host()?, shape, operation)
}

fn key_path<'js>(call: &Call<'js>, path: Option<KeyPath>) -> Result<Value<'js>> {
    let object = call.host()?;
    match path {
        None => return call.null(),
        Some(KeyPath::One(path)) => return call.returns(path),
        Some(KeyPath::Many(_)) if object.slot(KEY_PATH).is_object() => {}
        Some(KeyPath::Many(paths)) => object.set_slot(KEY_PATH, call.returns(paths)?),
    }
    Ok(object.slot(KEY_PATH))
}

fn put<'js>(call: &Call<'js>, overwrite: bool) -> Result<Value<'js>> {
    let handle = writable(call)?;
    let (path, generates) = (handle.store().key_path.clone(), handle.store().auto_increment);
    let value = handle.transaction.while_inactive(|| Serialized::new(call, &call.arg(0), &[]))?;
    let key = match (&path, call.optional(1)) {
        (None, Some(key)) => Ok(Some(to_key(call, key)?)),
        (None, None) if generates => Ok(None),
        (None, None) => Err(
            "The object store uses out-of-line keys and has no key generator and the key parameter was not provided.",
        ),
        (Some(_), Some(_)) => Err("The object store uses in-line keys and the key parameter was provided."),
        (Some(path), None) => match (path.key_in(&value), path) {
            (Ok(key), _) => Ok(Some(key)),
            (Err(NoKey::Missing), KeyPath::One(path)) if generates && value.has_room_at(path) => Ok(None),
            (Err(NoKey::Missing), _) if generates => Err("A generated key could not be inserted into the value."),
            (Err(NoKey::Missing), _) => Err("Evaluating the object store's key path did not yield a value."),
            (Err(NoKey::Invalid), _) => {
                Err("Evaluating the object store's key path yielded a value that is not a valid key.")
            }
        },
    };
    let key = key.map_err(|detail| refuse(call, "DataError", detail))?;
    handle.transaction.check_active(call)?;
    let operation = Operation::Put { store: handle.source.store, key, value: Rc::new(value), overwrite };
    request(call, Shape::Plain, operation).map(Host::into_value)
}

fn delete<'js>(call: &Call<'js>, range: fn(&Call<'js>) -> Result<KeyRange>) -> Result<Value<'js>> {
    request(call, Shape::Plain, Operation::Delete(writable(call)?.source.store, range(call)?)).map(Host::into_value)
}

fn named_index(call: &Call<'_>) -> Result<Source> {
    let (handle, name) = (this(call)?, call.string(0)?);
    let source = Source { index: handle.store().index_named(&name), ..handle.source };
    require(call, source.index.is_some(), "NotFoundError", "The specified index was not found.").map(|()| source)
}

fn create_index<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (name, key_path) = (call.string(0)?, to_key_path(&Arg::of(call, 1))?);
    let options = Arg::of(call, 2).dictionary("IDBIndexParameters")?;
    let (multi_entry, unique, store) = (options.flag("multiEntry")?, options.flag("unique")?, upgrading(call)?);
    require(call, store.store().index_named(&name).is_none(), "ConstraintError", INDEX_NAME_TAKEN)?;
    require(call, key_path.is_valid(), "SyntaxError", "The keyPath argument contains an invalid key path.")?;
    let both = "The keyPath argument was an array and the multiEntry option is true.";
    require(call, !multi_entry || matches!(key_path, KeyPath::One(_)), "InvalidAccessError", both)?;
    let index = IndexSchema { name, key_path, unique, multi_entry };
    handle(&owner(&call.host()?), store.transaction.alter(Alteration::CreateIndex(store.source.store, index)))
}

fn rename<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (name, handle) = (call.string(0)?, upgrading(call)?);
    let Source { store, index } = handle.source;
    let (holder, taken) = match index {
        Some(_) => (handle.store().index_named(&name), INDEX_NAME_TAKEN),
        None => (handle.transaction.connection.schema.borrow().store_named(&name), STORE_NAME_TAKEN),
    };
    require(call, holder.is_none_or(|holder| holder == index.unwrap_or(store)), "ConstraintError", taken)?;
    handle.transaction.alter(Alteration::Rename(handle.source, name));
    let renamed = handle.store().clone();
    handle.last_known.replace(renamed);
    call.undefined()
}

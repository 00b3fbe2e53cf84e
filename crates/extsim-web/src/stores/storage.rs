//! `localStorage`, `sessionStorage` and the `storage` event.

use crate::browser::call_now;
use crate::dom_exception;
use crate::event::{NewEvent, STORAGE_EVENT};
use crate::units::{from_units, to_units};
use extsim_browser::web::storage::{Change, Edit, Kind, Text};
use extsim_realm::{Call, Interface, Kept, Member, Properties, state};
use rquickjs::{Ctx, Result, Value};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) static STORAGE: Interface = Interface::new("Storage")
    .members(&[
        Member::getter("length", |call| call.returns(read(call, BTreeMap::len)?)),
        Member::method("clear", 0, |call| edit(call, Edit::Clear)),
        Member::method("getItem", 1, |call| text_or_null(call.ctx(), item(call)?.as_ref())),
        Member::method("key", 1, |call| {
            let index = call.int32(0)? as u32 as usize;
            text_or_null(call.ctx(), read(call, |items| items.keys().nth(index).cloned())?.as_ref())
        }),
        Member::method("removeItem", 1, remove),
        Member::method("setItem", 2, set),
    ])
    .properties(&Properties {
        get: |call| item(call)?.map_or_else(|| call.undefined(), |text| from_units(call.ctx(), &text)),
        keys: |call| {
            let keys = read(call, |items| items.keys().cloned().collect::<Vec<_>>())?;
            call.returns(keys.iter().map(|key| from_units(call.ctx(), key)).collect::<Result<Vec<_>>>()?)
        },
        set: Some(|call| set(call).and_then(|_| call.returns(true))),
        delete: Some(remove),
        has_names: true,
        names_are_enumerable: true,
        names_hide_members: false,
    });

pub(crate) const OF_WINDOW: &[Member] = &[
    Member::getter("localStorage", |call| global(call, Kind::Local)),
    Member::getter("sessionStorage", |call| global(call, Kind::Session)),
];

/// A realm's object for each [`Kind`].
#[derive(Default)]
struct Objects([OnceCell<Kept>; 2]);

fn name(kind: Kind) -> &'static str {
    if kind == Kind::Local { "localStorage" } else { "sessionStorage" }
}

fn global<'js>(call: &Call<'js>, kind: Kind) -> Result<Value<'js>> {
    if !call_now(call.ctx(), name(kind), |browser, caller| browser.storage_key(caller.owner).is_some())? {
        return Err(dom_exception(call.ctx(), "SecurityError", &call.failed("Access is denied for this document.")));
    }
    object(call.ctx(), kind)
}

fn object<'js>(ctx: &Ctx<'js>, kind: Kind) -> Result<Value<'js>> {
    let objects = state::<Objects>(ctx);
    if let Some(known) = objects.0[kind as usize].get() {
        return known.value(ctx);
    }
    let storage = STORAGE.create(ctx, Rc::new(kind))?;
    objects.0[kind as usize].get_or_init(|| Kept::new(ctx, storage)).value(ctx)
}

fn read<T: Default>(call: &Call<'_>, look: impl FnOnce(&BTreeMap<Text, Text>) -> T) -> Result<T> {
    let kind = *call.this_as::<Kind>()?;
    call_now(call.ctx(), name(kind), |browser, caller| {
        browser.storage_area(caller.owner, kind).map(|area| look(area.items())).unwrap_or_default()
    })
}

fn item(call: &Call<'_>) -> Result<Option<Text>> {
    let key = to_units(&call.arg(0))?;
    read(call, |items| items.get(&key).cloned())
}

fn set<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    edit(call, Edit::Set(to_units(&call.arg(0))?, to_units(&call.arg(1))?))
}

fn remove<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    edit(call, Edit::Remove(to_units(&call.arg(0))?))
}

fn edit<'js>(call: &Call<'js>, edit: Edit) -> Result<Value<'js>> {
    let kind = *call.this_as::<Kind>()?;
    if call_now(call.ctx(), name(kind), |browser, caller| browser.edit_storage(caller.owner, kind, edit))?.is_err() {
        let detail = format!("Setting the value of '{}' exceeded the quota.", call.string(0)?);
        return Err(dom_exception(call.ctx(), "QuotaExceededError", &call.failed(&detail)));
    }
    call.undefined()
}

fn text_or_null<'js>(ctx: &Ctx<'js>, text: Option<&Text>) -> Result<Value<'js>> {
    text.map_or_else(|| Ok(Value::new_null(ctx.clone())), |text| from_units(ctx, text))
}

pub(crate) fn storage_event(Change { kind, key, old, new, url }: Change) -> NewEvent {
    let event = NewEvent::of(&STORAGE_EVENT, "storage").with("url", url);
    [("key", key), ("oldValue", old), ("newValue", new)]
        .into_iter()
        .fold(event, |event, (name, text)| event.with_lazy(name, move |ctx| text_or_null(ctx, text.as_ref())))
        .with_lazy("storageArea", move |ctx| object(ctx, kind))
}

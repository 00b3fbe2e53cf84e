//! `navigator.locks`. The queues are in the browser model.

use crate::abort::{abort_reason, on_abort, to_signal};
use crate::browser::{ask, tell};
use crate::idl::Arg;
use crate::promise::Pending;
use crate::{dom_exception, on_awaited};
use extsim_browser::web::locks::{Lock, LockId, LockMode, Patience, Verdict};
use extsim_browser::{ContextId, Owner};
use extsim_realm::{Call, Interface, Kept, Member, state};
use rquickjs::{Ctx, Function, IntoJs, Object, Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

pub(crate) static LOCK_MANAGER: Interface = Interface::new("LockManager")
    .members(&[Member::method("query", 0, query).promise(), Member::method("request", 2, request).promise()]);

pub(crate) static LOCK: Interface = Interface::new("Lock").members(&[
    Member::getter("name", |call| call.returns(&call.this_as::<Wanted>()?.name)),
    Member::getter("mode", |call| call.returns(mode_name(call.this_as::<Wanted>()?.mode))),
]);

struct Wanted {
    name: String,
    mode: LockMode,
}

#[derive(Default)]
struct Requests {
    made: Cell<u32>,
    /// The promise of each request that is not over.
    promises: RefCell<BTreeMap<LockId, Pending>>,
    /// The callback of each request that has no answer yet.
    waiting: RefCell<BTreeMap<LockId, (Wanted, Kept)>>,
}

fn mode_name(mode: LockMode) -> &'static str {
    if mode == LockMode::Shared { "shared" } else { "exclusive" }
}

fn settle<'js>(ctx: &Ctx<'js>, id: LockId, outcome: impl FnOnce() -> Result<Value<'js>>) -> Result<()> {
    let pending = state::<Requests>(ctx).promises.borrow_mut().remove(&id);
    pending.map_or(Ok(()), |pending| pending.settle(ctx, outcome()))
}

fn release<'js>(ctx: &Ctx<'js>, id: LockId, outcome: std::result::Result<Value<'js>, Value<'js>>) -> Result<()> {
    tell(ctx, "release lock", move |browser, caller| browser.release_lock(caller, id))?;
    settle(ctx, id, || outcome.map_err(|reason| ctx.throw(reason)))
}

fn request<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, name, has_options) = (call.ctx(), call.string(0)?, call.args().len() > 2);
    let options = Arg::of(call, if has_options { 1 } else { 2 }).dictionary("LockOptions")?;
    let if_available = options.flag("ifAvailable")?;
    let is_shared = options.one_of("mode", "LockMode", &["shared", "exclusive"])? == Some("shared");
    let (signal, steal) = (options.get("signal")?.as_ref().map(to_signal).transpose()?, options.flag("steal")?);
    let callback = call.callback(if has_options { 2 } else { 1 })?;
    let conflicts = [
        (name.starts_with('-'), "Names cannot start with '-'."),
        (steal && if_available, "The 'steal' and 'ifAvailable' options cannot be used together."),
        (steal && is_shared, "The 'steal' option may only be used with 'exclusive' locks."),
        (signal.is_some() && if_available, "The 'signal' and 'ifAvailable' options cannot be used together."),
        (signal.is_some() && steal, "The 'signal' and 'steal' options cannot be used together."),
    ];
    if let Some((_, detail)) = conflicts.iter().find(|(applies, _)| *applies) {
        return Err(dom_exception(ctx, "NotSupportedError", &call.failed(detail)));
    }
    if let Some(reason) = signal.as_ref().and_then(abort_reason) {
        return Err(ctx.throw(reason));
    }
    let mode = if is_shared { LockMode::Shared } else { LockMode::Exclusive };
    let patience = match (steal, if_available) {
        (true, _) => Patience::Steal,
        (_, true) => Patience::GiveUp,
        _ => Patience::Wait,
    };
    let (requests, wanted) = (state::<Requests>(ctx), Wanted { name: name.clone(), mode });
    let id = LockId(requests.made.replace(requests.made.get() + 1));
    tell(ctx, "locks.request", move |browser, caller| browser.request_lock(caller, id, name, mode, patience))?;
    let (promise, pending) = Pending::new(ctx)?;
    requests.promises.borrow_mut().insert(id, pending);
    requests.waiting.borrow_mut().insert(id, (wanted, Kept::new(ctx, callback)));
    if let Some(signal) = signal {
        on_abort(&signal, move |ctx, reason| {
            let abandoned = state::<Requests>(ctx).waiting.borrow_mut().remove(&id);
            abandoned.map_or(Ok(()), |_| release(ctx, id, Err(reason)))
        });
    }
    Ok(promise)
}

/// Runs a request's callback, and holds the lock until its promise has settled.
fn on_answer(ctx: &Ctx<'_>, id: LockId, is_granted: bool) -> Result<()> {
    let Some((wanted, callback)) = state::<Requests>(ctx).waiting.borrow_mut().remove(&id) else { return Ok(()) };
    let lock = if is_granted { LOCK.create(ctx, Rc::new(wanted))?.into_value() } else { Value::new_null(ctx.clone()) };
    match callback.get::<Function>(ctx)?.call::<_, Value>((lock,)) {
        Ok(result) => on_awaited(result, move |ctx, outcome| {
            release(ctx, id, outcome).unwrap_or_else(|error| crate::report_exception(ctx, error));
        }),
        Err(_) => release(ctx, id, Err(ctx.catch())),
    }
}

pub(crate) fn on_verdict(ctx: &Ctx<'_>, id: LockId, verdict: Verdict) -> Result<()> {
    if verdict != Verdict::Stolen {
        return on_answer(ctx, id, verdict == Verdict::Granted);
    }
    settle(ctx, id, || Err(dom_exception(ctx, "AbortError", "Lock broken by another request with the 'steal' option.")))
}

fn query<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    ask(call.ctx(), "locks.query", |browser, caller| browser.query_locks(caller), snapshot)
}

fn snapshot<'js>(ctx: &Ctx<'js>, locks: Vec<Lock>) -> Result<Value<'js>> {
    let describe = |lock: &Lock| -> Result<Object<'js>> {
        let info = Object::new(ctx.clone())?;
        info.set("clientId", client_id(lock.context))?;
        info.set("mode", mode_name(lock.mode))?;
        info.set("name", &lock.name)?;
        Ok(info)
    };
    let snapshot = Object::new(ctx.clone())?;
    for (key, is_held) in [("held", true), ("pending", false)] {
        let list = locks.iter().filter(|lock| lock.is_held == is_held).map(describe);
        snapshot.set(key, list.collect::<Result<Vec<_>>>()?)?;
    }
    snapshot.into_js(ctx)
}

/// Opaque, and the same for all the worlds of a document.
fn client_id(context: ContextId) -> String {
    match context.owner {
        Owner::Document(id) => id.to_string(),
        Owner::Worker(number) | Owner::Seeded(number) => format!("{number:032X}"),
    }
}

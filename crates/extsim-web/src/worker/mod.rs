//! The global scope of a service worker.

mod lifecycle;

pub use lifecycle::{EXTENDABLE_EVENT, INSTALL_EVENT, LifecycleEvent, Stage};

use crate::event::EVENT_TARGET;
use crate::exception::{dom_exception, new_dom_exception};
use crate::host::{ScriptPurpose, TaskSource, host, queue_task};
use crate::scope::Scope;
use crate::singleton::singleton;
use crate::{modules, surface};
use extsim_browser::net::parse_url;
use extsim_realm::{Call, Interface, Kept, Member};
use lifecycle::stage;
use rquickjs::{Ctx, Function, Result, Value};
use std::time::Duration;

pub static WORKER_GLOBAL_SCOPE: Interface =
    Interface::new("WorkerGlobalScope").parent(&EVENT_TARGET).finish(surface::complete_global);

pub static GLOBAL_SCOPE: Interface = Interface::new("ServiceWorkerGlobalScope").parent(&WORKER_GLOBAL_SCOPE);

pub static SERVICE_WORKER: Interface = Interface::new("ServiceWorker")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::getter("scriptURL", |call| call.returns(Scope::of(call.ctx()).url().as_str())),
        Member::getter("state", |call| call.returns(stage(call.ctx()).name())),
    ])
    .finish(surface::complete);

pub static REGISTRATION: Interface = Interface::new("ServiceWorkerRegistration")
    .parent(&EVENT_TARGET)
    .members(&[
        Member::getter("installing", |call| worker_if(call, &[Stage::Installing])),
        Member::getter("waiting", |call| worker_if(call, &[Stage::Installed])),
        Member::getter("active", |call| worker_if(call, &Stage::ACTIVE)),
        Member::getter("scope", |call| call.returns(Scope::of(call.ctx()).url().join("/").ok().map(String::from))),
    ])
    .finish(surface::complete);

pub static CLIENTS: Interface =
    Interface::new("Clients").members(&[Member::method("claim", 0, claim).promise()]).finish(surface::complete);

fn worker_if<'js>(call: &Call<'js>, stages: &[Stage]) -> Result<Value<'js>> {
    if stages.contains(&stage(call.ctx())) { singleton(call.ctx(), &SERVICE_WORKER) } else { call.null() }
}

/// A promise that a later task settles, as the browser's answer would.
fn answer<'js>(ctx: &Ctx<'js>, refusal: Option<Value<'js>>) -> Result<Value<'js>> {
    let (promise, resolve, reject) = ctx.promise()?;
    let settle = Kept::new(ctx, if refusal.is_some() { reject } else { resolve });
    let value = Kept::new(ctx, refusal.unwrap_or_else(|| Value::new_undefined(ctx.clone())));
    queue_task(ctx, TaskSource::Scope, Duration::ZERO, move |ctx| {
        settle.get::<Function>(ctx)?.call((value.value(ctx)?,))
    });
    Ok(promise.into_value())
}

/// An extension's worker never waits for an older one, so there is nothing to skip.
pub fn skip_waiting<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    answer(call.ctx(), None)
}

fn claim<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let refusal = || new_dom_exception(call.ctx(), "InvalidStateError", "Only the active worker can claim clients.");
    answer(call.ctx(), (!Stage::ACTIVE.contains(&stage(call.ctx()))).then(refusal).transpose()?)
}

pub fn import_scripts<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let ctx = call.ctx();
    if modules::any_started(ctx) {
        return Err(call.type_error("Module scripts don't support importScripts()."));
    }
    let resolve = |index| {
        let text = call.string(index)?;
        let invalid = || dom_exception(ctx, "SyntaxError", &call.failed(&format!("The URL '{text}' is invalid.")));
        parse_url(&text, Some(Scope::of(ctx).url())).ok_or_else(invalid)
    };
    for url in (0..call.args().len()).map(resolve).collect::<Result<Vec<_>>>()? {
        let source = host(ctx).read_script(&url, ScriptPurpose::ImportScripts).map_err(|_| {
            dom_exception(ctx, "NetworkError", &call.failed(&format!("The script at '{url}' failed to load.")))
        })?;
        surface::run_script(ctx, url.as_str(), &source)?;
    }
    call.undefined()
}

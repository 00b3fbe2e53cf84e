//! Messages and ports, as scripts see them. Who receives what is up to the browser's model.

mod one_time;
mod port;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use extsim_browser::channel::{Notice, Payload, PortId, Purpose, Request, Target, UNSERIALIZABLE};
use extsim_browser::protocol::Upstream;
use extsim_realm::{ErrorKind, Kept, state, throw, to_string};
use extsim_schema::{ContextKind, Function};
use rquickjs::{Ctx, Result, Value};
use serde_json::Value as Json;

use super::Bindings;
use super::calls::Waiter;
use super::events::Emitter;
use super::value::to_js;
use crate::idl::charge_bytes;
use crate::unsupported;
pub(super) use one_time::send_message;
pub(super) use port::connect;

/// A realm's ends of the channels that are open.
#[derive(Default)]
struct Channels {
    opened: Cell<u32>,
    unanswered: RefCell<BTreeMap<PortId, Waiter>>,
    /// An open port lives on with no reference from a script, as in Chromium.
    ports: RefCell<BTreeMap<PortId, Kept>>,
}

pub(super) fn deliver(ctx: &Ctx<'_>, id: PortId, notice: Notice) -> Result<()> {
    match notice {
        Notice::Offer { event, sender, purpose } => {
            let Some(event) = Emitter::find(ctx, event)?.inspect(Emitter::note_arrival).filter(Emitter::has_listeners)
            else {
                return request(ctx, id, Request::Leave);
            };
            request(ctx, id, Request::Accept)?;
            match purpose {
                Purpose::Message(message) => one_time::receive(ctx, id, &event, &message, to_js(ctx, &sender)?),
                Purpose::Port { name } => port::accept(ctx, id, &event, &name, to_js(ctx, &sender)?),
            }
        }
        Notice::Answer { result, .. } => one_time::settle(ctx, id, result),
        Notice::Message(message) => port::receive(ctx, id, &message),
        Notice::Disconnected { error } => port::close(ctx, id, error),
    }
}

fn request(ctx: &Ctx<'_>, id: PortId, request: Request) -> Result<()> {
    Bindings::of(ctx)?.send_for_script(ctx, Upstream::Channel(id, request));
    Ok(())
}

fn open(ctx: &Ctx<'_>, target: Target, purpose: Purpose) -> Result<PortId> {
    let opened = &state::<Channels>(ctx).opened;
    let id = PortId::Opened(opened.replace(opened.get().wrapping_add(1)));
    request(ctx, id, Request::Open(target, purpose))?;
    Ok(id)
}

/// Where a call leads. Its `options` may narrow a tab down to one frame.
fn target(ctx: &Ctx<'_>, function: &Function, receiver: &Json, options: Option<&Json>) -> Result<Target> {
    match function.path() {
        "tabs.connect" | "tabs.sendMessage" => Ok(Target::tab(receiver, options.unwrap_or(&Json::Null))),
        "runtime.connectNative" | "runtime.sendNativeMessage" => {
            Ok(Target::NativeHost(receiver.as_str().unwrap_or_default().into()))
        }
        name => {
            let bindings = Bindings::of(ctx)?;
            let is_web_page = bindings.exposure().context() == ContextKind::ConnectablePage;
            let own_id = (!is_web_page).then(|| bindings.extension.id());
            Target::extension(name, receiver.as_str(), own_id).map_err(|problem| refuse(ctx, function, &problem))
        }
    }
}

fn refuse(ctx: &Ctx<'_>, function: &Function, problem: &str) -> rquickjs::Error {
    throw(ctx, ErrorKind::Type, &function.invocation_error(problem))
}

/// The inner error is Chromium's reason for refusing the value, which each caller throws in its own way.
fn encode<'js>(ctx: &Ctx<'js>, value: Value<'js>) -> Result<std::result::Result<Payload, &'static str>> {
    if Bindings::of(ctx)?.extension.manifest().json["message_serialization"] == "structured_clone" {
        return Err(unsupported(ctx, "message_serialization: structured_clone"));
    }
    let value = if value.is_undefined() { Value::new_null(ctx.clone()) } else { value };
    let json = ctx.json_stringify(value).unwrap_or_else(|_| {
        ctx.catch();
        None
    });
    let payload = match json {
        Some(json) => Payload::new(&to_string(json.as_value())?),
        None => Err(UNSERIALIZABLE),
    };
    charge_bytes(ctx, payload.as_ref().map_or(0, |payload| payload.json().len()))?;
    Ok(payload)
}

fn decode<'js>(ctx: &Ctx<'js>, message: &Payload) -> Result<Value<'js>> {
    ctx.json_parse(message.json())
}

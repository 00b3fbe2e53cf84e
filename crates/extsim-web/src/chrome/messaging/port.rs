//! `connect` and the `Port` objects.

use std::rc::Rc;

use extsim_browser::channel::{DISCONNECTED_PORT, Payload, PortId, Purpose, Request};
use extsim_browser::protocol::Subject;
use extsim_kernel::Location;
use extsim_realm::{Attributes, Call, ErrorKind, Host, Interface, Kept};
use extsim_realm::{caller_location, define, function, state, throw};
use extsim_schema::Function;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::{Bindings, Channels, Emitter, decode, encode, open, request, target};
use crate::chrome::calls::with_last_error;
use crate::chrome::objects::illegal_invocation;
use crate::chrome::value::Guest;

/// Scripts never see its prototype: a port looks like a plain object.
static PORT: Interface = Interface::new("Port");

/// The slots that hold the events, whatever a script assigns to the properties.
const ON_MESSAGE: usize = 0;
const ON_DISCONNECT: usize = 1;

struct Port {
    id: PortId,
    /// Where it was opened, which is where an unchecked `lastError` is reported.
    location: Option<Location>,
}

/// Each of these functions takes the receiver and perhaps options.
pub fn connect<'js>(
    ctx: &Ctx<'js>,
    function: &'static Function,
    call: extsim_schema::Call<Guest<'js>>,
) -> Result<Value<'js>> {
    let options = call.args.get(1);
    let name = options.and_then(|options| options["name"].as_str()).unwrap_or_default();
    let id = open(ctx, target(ctx, function, &call.args[0], options)?, Purpose::Port { name: name.into() })?;
    new_port(ctx, id, name, Value::new_undefined(ctx.clone()))
}

pub(super) fn accept<'js>(
    ctx: &Ctx<'js>,
    id: PortId,
    event: &Emitter<'js>,
    name: &str,
    sender: Value<'js>,
) -> Result<()> {
    event.dispatch(&[new_port(ctx, id, name, sender)?], &Subject::default()).map(drop)
}

pub(super) fn receive(ctx: &Ctx<'_>, id: PortId, message: &Payload) -> Result<()> {
    let port = state::<Channels>(ctx).ports.borrow().get(&id).cloned();
    let Some(port) = host_of(ctx, port)? else { return Ok(()) };
    fire(&port, ON_MESSAGE, &[decode(ctx, message)?, port.object().clone().into_value()])
}

/// The other side has gone.
pub(super) fn close(ctx: &Ctx<'_>, id: PortId, error: Option<&str>) -> Result<()> {
    let port = state::<Channels>(ctx).ports.borrow_mut().remove(&id);
    let Some(port) = host_of(ctx, port)? else { return Ok(()) };
    let announce = || fire(&port, ON_DISCONNECT, &[port.object().clone().into_value()]);
    match error {
        Some(error) => {
            with_last_error(ctx, error, port.payload::<Port>().and_then(|it| it.location.clone()), announce)?
        }
        None => announce()?,
    }
    forget_listeners(&port);
    Ok(())
}

fn new_port<'js>(ctx: &Ctx<'js>, id: PortId, name: &str, sender: Value<'js>) -> Result<Value<'js>> {
    let port = PORT.create(ctx, Rc::new(Port { id, location: caller_location(ctx) }))?;
    port.object().set_prototype(Object::new(ctx.clone())?.get_prototype().as_ref())?;
    for slot in [ON_MESSAGE, ON_DISCONNECT] {
        port.set_slot(slot, Emitter::anonymous(ctx)?.into_value());
    }
    let properties = [
        ("sender", sender),
        ("onMessage", port.slot(ON_MESSAGE)),
        ("onDisconnect", port.slot(ON_DISCONNECT)),
        ("name", name.into_js(ctx)?),
        ("disconnect", function(ctx, "disconnect", 0, disconnect)?.into_value()),
        ("postMessage", function(ctx, "postMessage", 0, post_message)?.into_value()),
    ];
    for (key, value) in properties {
        define(port.object(), key, value, Attributes::PLAIN)?;
    }
    state::<Channels>(ctx).ports.borrow_mut().insert(id, Kept::new(ctx, port.object().clone()));
    Ok(port.into_value())
}

fn post_message<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, (_, id)) = (call.ctx(), this_port(call)?);
    if !state::<Channels>(ctx).ports.borrow().contains_key(&id) || !Bindings::of(ctx)?.is_valid() {
        return Err(throw(ctx, ErrorKind::Error, DISCONNECTED_PORT));
    }
    if call.args().is_empty() {
        return Err(call.type_error("Insufficient number of arguments."));
    }
    let message = encode(ctx, call.arg(0))?.map_err(|problem| throw(ctx, ErrorKind::Error, problem))?;
    request(ctx, id, Request::Post(message))?;
    call.undefined()
}

fn disconnect<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, (port, id)) = (call.ctx(), this_port(call)?);
    let was_open = state::<Channels>(ctx).ports.borrow_mut().remove(&id).is_some();
    if was_open {
        forget_listeners(&port);
        request(ctx, id, Request::Disconnect)?;
    }
    call.undefined()
}

fn this_port<'js>(call: &Call<'js>) -> Result<(Host<'js>, PortId)> {
    let this = Host::of(call.this()).and_then(|host| host.payload::<Port>().map(|port| (host, port.id)));
    this.ok_or_else(|| illegal_invocation(call.ctx(), "Port"))
}

fn host_of<'js>(ctx: &Ctx<'js>, port: Option<Kept>) -> Result<Option<Host<'js>>> {
    Ok(port.map(|port| port.value(ctx)).transpose()?.as_ref().and_then(Host::of))
}

fn fire<'js>(port: &Host<'js>, slot: usize, args: &[Value<'js>]) -> Result<()> {
    Emitter::of(&port.slot(slot)).map_or(Ok(()), |event| event.dispatch(args, &Subject::default()).map(drop))
}

fn forget_listeners(port: &Host<'_>) {
    for slot in [ON_MESSAGE, ON_DISCONNECT] {
        Emitter::of(&port.slot(slot)).inspect(Emitter::clear);
    }
}

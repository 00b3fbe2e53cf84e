//! `BroadcastChannel`. The sender's own realm hears a message first hand, and the others through the browser.

use super::ON_MESSAGE_ERROR;
use crate::browser::tell;
use crate::clone::Serialized;
use crate::event::{EVENT_TARGET, get_handler, set_handler};
use crate::{Scope, TaskSource, dom_exception, queue_task};
use extsim_realm::{Call, Host, Interface, Kept, Member, state};
use rquickjs::{Ctx, Result, Value};
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

pub(crate) static BROADCAST_CHANNEL: Interface =
    Interface::new("BroadcastChannel").parent(&EVENT_TARGET).constructor(1, construct).members(&[
        Member::getter("name", |call| call.returns(&call.this_as::<Channel>()?.name)),
        Member::accessor("onmessage", |call| get_handler(call, "message"), |call| set_handler(call, "message")),
        ON_MESSAGE_ERROR,
        Member::method("close", 0, close),
        Member::method("postMessage", 1, post_message),
    ]);

struct Channel {
    name: String,
    is_closed: Cell<bool>,
}

/// A realm's open channels, oldest first.
#[derive(Default)]
struct Open(RefCell<Vec<(Rc<Channel>, Kept)>>);

fn open_channels(ctx: &Ctx<'_>, name: &str) -> Vec<(Rc<Channel>, Kept)> {
    state::<Open>(ctx).0.borrow().iter().filter(|(channel, _)| channel.name == name).cloned().collect()
}

fn construct<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let ctx = call.ctx();
    let name = call.string(0)?;
    if open_channels(ctx, &name).is_empty() {
        let name = name.clone();
        tell(ctx, "BroadcastChannel", |browser, caller| browser.subscribe(caller, name))?;
    }
    let channel = Rc::new(Channel { name, is_closed: false.into() });
    let object = call.construct(channel.clone())?;
    state::<Open>(ctx).0.borrow_mut().push((channel, Kept::new(ctx, object.clone())));
    Ok(object)
}

fn close<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, channel) = (call.ctx(), call.this_as::<Channel>()?);
    state::<Open>(ctx).0.borrow_mut().retain(|(open, _)| !Rc::ptr_eq(open, &channel));
    if !channel.is_closed.replace(true) && open_channels(ctx, &channel.name).is_empty() {
        let name = channel.name.clone();
        tell(ctx, "BroadcastChannel.close", move |browser, caller| browser.unsubscribe(caller, &name))?;
    }
    call.undefined()
}

fn post_message<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, sender) = (call.ctx(), call.this_as::<Channel>()?);
    if sender.is_closed.get() {
        return Err(dom_exception(ctx, "InvalidStateError", &call.failed("Channel is closed")));
    }
    let message = Rc::new(Serialized::new(call, &call.arg(0), &[])?);
    let others = open_channels(ctx, &sender.name).into_iter().filter(|(channel, _)| !Rc::ptr_eq(channel, &sender));
    for (channel, object) in others {
        let message = message.clone();
        queue_task(ctx, TaskSource::Port, Duration::ZERO, move |ctx| fire(ctx, &channel, &object, &message));
    }
    tell(ctx, "BroadcastChannel.postMessage", move |browser, caller| browser.broadcast(caller, &sender.name, message))?;
    call.undefined()
}

pub(crate) fn receive_broadcast(ctx: &Ctx<'_>, name: &str, message: Rc<dyn Any>) -> Result<()> {
    let message = message.downcast().expect("a broadcast is a serialized value");
    open_channels(ctx, name).iter().try_for_each(|(channel, object)| fire(ctx, channel, object, &message))
}

fn fire(ctx: &Ctx<'_>, channel: &Channel, object: &Kept, message: &Rc<Serialized>) -> Result<()> {
    let Some(target) = Host::of(&object.value(ctx)?).filter(|_| !channel.is_closed.get()) else { return Ok(()) };
    message.event().with("origin", Scope::of(ctx).origin()).fire(ctx, &target).map(drop)
}

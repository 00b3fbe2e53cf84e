//! Message ports. The pipe between two of them belongs to no realm, so either end may move to another.

use super::ON_MESSAGE_ERROR;
use crate::clone::{Serialized, transfer_list};
use crate::event::{EVENT_TARGET, get_handler, set_handler};
use crate::{GuestTask, TaskSource, host};
use extsim_realm::{Call, Host as Instance, Interface, Kept, Member, RealmId, WeakHost, realm_id};
use rquickjs::{Ctx, Result, Value};
use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::Duration;

pub(crate) static MESSAGE_CHANNEL: Interface = Interface::new("MessageChannel")
    .constructor(0, |call| {
        let (channel, pipe) = (call.construct_host(Rc::new(()))?, Rc::new(Pipe::default()));
        for side in 0..2 {
            channel.set_slot(side, Port { pipe: pipe.clone(), side }.object(call.ctx())?);
        }
        Ok(channel.into_value())
    })
    .members(&[
        Member::getter("port1", |call| Ok(call.host()?.slot(0))),
        Member::getter("port2", |call| Ok(call.host()?.slot(1))),
    ]);

pub(crate) static MESSAGE_PORT: Interface = Interface::new("MessagePort").parent(&EVENT_TARGET).members(&[
    Member::accessor(
        "onmessage",
        |call| get_handler(call, "message"),
        |call| set_handler(call, "message").and_then(|_| start(call)),
    ),
    ON_MESSAGE_ERROR,
    Member::method("close", 0, close),
    Member::method("postMessage", 1, post_message),
    Member::method("start", 0, start),
]);

#[derive(Default)]
struct Pipe {
    ends: [RefCell<End>; 2],
    is_closed: Cell<bool>,
}

#[derive(Default)]
struct End {
    inbox: VecDeque<Serialized>,
    /// How often it has been transferred. A task or an object from before that is stale.
    moves: u32,
    /// Its object in each world of the page that has it.
    objects: Vec<(RealmId, WeakHost)>,
    /// Those of them that were started.
    receivers: Vec<Receiver>,
}

#[derive(Clone)]
struct Receiver {
    host: Weak<dyn crate::Host>,
    object: Kept,
}

impl Receiver {
    fn queue(&self, task: GuestTask) {
        if let Some(host) = self.host.upgrade() {
            host.queue(TaskSource::Port, Duration::ZERO, task);
        }
    }
}

/// One end of a pipe.
#[derive(Clone)]
pub(crate) struct Port {
    pipe: Rc<Pipe>,
    side: usize,
}

impl std::fmt::Debug for Port {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("Port")
    }
}

/// The payload of a `MessagePort`.
pub(crate) struct PortHandle {
    port: Port,
    moves: u32,
    is_started: Cell<bool>,
}

impl PortHandle {
    /// `None` once it has been transferred.
    pub fn port(&self) -> Option<&Port> {
        (self.port.end().borrow().moves == self.moves).then_some(&self.port)
    }
}

impl Port {
    fn end(&self) -> &RefCell<End> {
        &self.pipe.ends[self.side]
    }

    /// Takes it from the realm that has it. Messages wait until it is started again.
    pub fn detach(&self) {
        let mut end = self.end().borrow_mut();
        end.moves += 1;
        end.objects.clear();
        end.receivers.clear();
    }

    /// Its one object in this realm.
    pub fn object<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let (realm, moves) = (realm_id(ctx), self.end().borrow().moves);
        let known = self.end().borrow().objects.iter().filter(|it| it.0 == realm).find_map(|it| it.1.upgrade(ctx));
        if let Some(object) = known {
            return Ok(object.into_value());
        }
        let object =
            MESSAGE_PORT.create(ctx, Rc::new(PortHandle { port: self.clone(), moves, is_started: false.into() }))?;
        self.end().borrow_mut().objects.push((realm, object.downgrade()));
        Ok(object.into_value())
    }

    /// Queues a task that takes one message from the inbox, if the port is started.
    fn queue_delivery(&self) {
        let (port, end) = (self.clone(), self.end().borrow());
        let moves = end.moves;
        if let Some(receiver) = end.receivers.first() {
            receiver.queue(Box::new(move |ctx| port.deliver(ctx, moves)));
        }
    }

    fn deliver(&self, ctx: &Ctx<'_>, moves: u32) -> Result<()> {
        let receivers = self.end().borrow().receivers.clone();
        let is_current = self.end().borrow().moves == moves;
        let Some((first, others)) = receivers.split_first().filter(|_| is_current) else { return Ok(()) };
        let Some(message) = self.end().borrow_mut().inbox.pop_front().map(Rc::new) else { return Ok(()) };
        for other in others {
            let (object, message) = (other.object.clone(), message.clone());
            other.queue(Box::new(move |ctx| fire(ctx, &object, &message)));
        }
        fire(ctx, &first.object, &message)
    }
}

fn fire(ctx: &Ctx<'_>, port: &Kept, message: &Rc<Serialized>) -> Result<()> {
    let port = Instance::of(&port.value(ctx)?).expect("it is a MessagePort");
    message.event().fire(ctx, &port).map(drop)
}

fn start<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, handle) = (call.ctx(), call.this_as::<PortHandle>()?);
    if let Some(port) = handle.port().filter(|_| !handle.is_started.replace(true)) {
        let receiver = Receiver { host: Rc::downgrade(&host(ctx)), object: Kept::new(ctx, call.host()?) };
        port.end().borrow_mut().receivers.push(receiver);
        let waiting = port.end().borrow().inbox.len();
        (0..waiting).for_each(|_| port.queue_delivery());
    }
    call.undefined()
}

/// What it has already sent still arrives.
fn close<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    if let Some(port) = call.this_as::<PortHandle>()?.port() {
        port.pipe.is_closed.set(true);
        let mut end = port.end().borrow_mut();
        end.inbox.clear();
        end.receivers.clear();
    }
    call.undefined()
}

fn post_message<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (handle, transfer) = (call.this_as::<PortHandle>()?, transfer_list(call, 1)?);
    if let Some(index) = transfer.iter().position(|object| object.as_value() == call.this()) {
        let detail = format!("Port at index {index} contains the source port.");
        return Err(crate::dom_exception(call.ctx(), "DataCloneError", &call.failed(&detail)));
    }
    let message = Serialized::new(call, &call.arg(0), &transfer)?;
    if let Some(port) = handle.port().filter(|port| !port.pipe.is_closed.get()) {
        let peer = Port { pipe: port.pipe.clone(), side: 1 - port.side };
        peer.end().borrow_mut().inbox.push_back(message);
        peer.queue_delivery();
    }
    call.undefined()
}

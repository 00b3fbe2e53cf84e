//! `structuredClone`, in the two halves that messages and databases use apart.

mod deserialize;
mod keys;
mod serialize;

use crate::channels::Port;
use crate::event::{MESSAGE_EVENT, NewEvent};
use crate::fetch::Blob;
use crate::idl::Arg;
use extsim_realm::{Call, Snapshot, original};
use rquickjs::atom::PredefinedAtom;
use rquickjs::{Function, Object, Result, Value};
use std::rc::Rc;

/// A value that belongs to no realm. Its objects are a flat list, so that it can have cycles, and so that neither
/// restoring nor dropping it recurses.
#[derive(Clone, Debug)]
pub(crate) struct Serialized {
    root: Item,
    objects: Vec<Node>,
    /// The ports that were transferred with it.
    ports: Vec<Port>,
}

#[derive(Clone, Debug)]
enum Item {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(String),
    /// A string that UTF-8 may not hold.
    Units(std::sync::Arc<[u16]>),
    /// A `BigInt`.
    Exact(Snapshot),
    /// An index in [`Serialized::objects`].
    Object(usize),
}

#[derive(Clone, Debug)]
struct Node {
    shape: Shape,
    /// Keys and values in turn: its properties, or the entries of a map or a set.
    entries: Vec<Item>,
}

#[derive(Clone, Debug)]
enum Shape {
    Object,
    Array {
        length: u32,
    },
    Map,
    Set,
    Date(f64),
    Buffer(std::sync::Arc<[u8]>),
    /// A boxed primitive, a `RegExp` or a resizable `ArrayBuffer`.
    Leaf(Snapshot),
    /// Its buffer comes before it in the list.
    View {
        class: String,
        buffer: usize,
        offset: u32,
        byte_length: u32,
        length: u32,
    },
    Error {
        class: &'static str,
    },
    DomException {
        name: String,
        message: String,
    },
    Blob(Blob),
    Key(Box<crate::subtle::Key>),
    Port(Port),
}

impl Serialized {
    /// A `message` event with its `data` and `ports`.
    pub fn event(self: &Rc<Self>) -> NewEvent {
        let (message, ports) = (self.clone(), self.ports.clone());
        let event = NewEvent::of(&MESSAGE_EVENT, "message").with_lazy("data", move |ctx| message.restore(ctx));
        event.with_lazy("ports", move |ctx| {
            let ports = ports.iter().map(|port| port.object(ctx)).collect::<Result<Vec<_>>>()?;
            original::<Function>(ctx, "Object.freeze")?.call((ports,))
        })
    }
}

pub(crate) fn structured_clone<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let transfer = objects(Arg::of(call, 1).dictionary("StructuredSerializeOptions")?.get("transfer")?)?;
    Serialized::new(call, &call.arg(0), &transfer)?.restore(call.ctx())
}

/// The argument of `postMessage` that is a list of what to transfer, or options that hold one.
pub(crate) fn transfer_list<'js>(call: &Call<'js>, index: usize) -> Result<Vec<Object<'js>>> {
    let arg = Arg::of(call, index);
    let is_list = arg.value.as_object().map_or(Ok(false), |it| it.contains_key(PredefinedAtom::SymbolIterator))?;
    objects(if is_list { Some(arg) } else { arg.dictionary("PostMessageOptions")?.get("transfer")? })
}

/// A list of what to transfer.
pub(crate) fn objects<'js>(list: Option<Arg<'_, 'js>>) -> Result<Vec<Object<'js>>> {
    let object = |arg: &Arg<'_, 'js>| {
        arg.value.as_object().cloned().ok_or_else(|| arg.type_error("Failed to convert value to 'object'."))
    };
    list.map_or(Ok(Vec::new()), |list| list.sequence())?.iter().map(object).collect()
}

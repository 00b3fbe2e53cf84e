//! `structuredClone`, in the two halves that messages and databases use apart.

mod deserialize;
mod serialize;

use crate::fetch::Blob;
use crate::idl::Arg;
use extsim_realm::{Call, Snapshot};
use rquickjs::{Result, Value};

/// A value that belongs to no realm. Its objects are a flat list, so that it can have cycles, and so that neither
/// restoring nor dropping it recurses.
#[derive(Clone, Debug)]
pub(crate) struct Serialized {
    root: Item,
    objects: Vec<Node>,
}

#[derive(Clone, Debug)]
enum Item {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    String(String),
    /// A `BigInt`, or a string that UTF-8 may not hold.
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
    /// A boxed primitive, a `Date`, a `RegExp` or an `ArrayBuffer`.
    Leaf(Snapshot),
    /// Its buffer comes before it in the list.
    View {
        class: String,
        buffer: usize,
        offset: u32,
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
}

pub(crate) fn structured_clone<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let transfer = Arg::of(call, 1).dictionary("StructuredSerializeOptions")?.get("transfer")?;
    let transfer = transfer.map_or(Ok(Vec::new()), |list| list.sequence())?;
    let object = |arg: &Arg<'_, 'js>| {
        arg.value.as_object().cloned().ok_or_else(|| arg.type_error("Failed to convert value to 'object'."))
    };
    let transfer = transfer.iter().map(object).collect::<Result<Vec<_>>>()?;
    Serialized::new(call, &call.arg(0), &transfer)?.restore(call.ctx())
}

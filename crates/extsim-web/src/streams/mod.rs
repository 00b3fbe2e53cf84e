//! Streams. They are promise plumbing, so they are written in JavaScript, which a realm loads on first use.

mod codec;

use crate::abort::{ABORT_CONTROLLER, ABORT_SIGNAL, abort_reason, on_abort};
use crate::encoding::{TEXT_DECODER, TEXT_ENCODER};
use crate::idl::{Arg, charge_bytes};
use crate::{on_awaited, report_exception, unsupported};
use extsim_realm::{
    Attributes, Call, Chunk, Interface, Kept, Member, buffer_bytes, define_lazy, define_members, set_state, try_state,
};
use rquickjs::{Ctx, FromJs, Function, Object, Result, TypedArray, Value};
use std::cell::Cell;
use std::rc::Rc;
use std::sync::Arc;

static SCRIPT: Chunk = Chunk::new(
    "streams.js",
    concat!(
        "(streamNatives) => { 'use strict';",
        include_str!("shared.js"),
        include_str!("readable.js"),
        include_str!("writable.js"),
        include_str!("consume.js"),
        include_str!("transform.js"),
        include_str!("exports.js"),
        "return { ...streamClasses, ...bodyStreams } }",
    ),
);

const CLASSES: &[&str] = &[
    "ByteLengthQueuingStrategy",
    "CompressionStream",
    "CountQueuingStrategy",
    "DecompressionStream",
    "ReadableByteStreamController",
    "ReadableStream",
    "ReadableStreamDefaultController",
    "ReadableStreamDefaultReader",
    "TextDecoderStream",
    "TextEncoderStream",
    "TransformStream",
    "TransformStreamDefaultController",
    "WritableStream",
    "WritableStreamDefaultController",
    "WritableStreamDefaultWriter",
];

/// Never exposed: they only mark the script's objects as the platform's.
static BRANDS: [Interface; 3] =
    [Interface::new("ReadableStream"), Interface::new("TransformStream"), Interface::new("WritableStream")];

const NATIVES: &[Member] = &[
    Member::method("brand", 2, brand),
    Member::method("codec", 2, codec::create),
    Member::method("isSignal", 1, |call| call.returns(Arg::of(call, 0).instance(&ABORT_SIGNAL).is_some())),
    Member::method("onAbort", 2, when_aborted),
    Member::method("unsupported", 1, |call| Err(unsupported(call.ctx(), &call.string(0)?))),
];

struct Exports(Kept);

pub(crate) fn install(ctx: &Ctx<'_>) -> Result<()> {
    let globals = ctx.globals();
    CLASSES.iter().try_for_each(|name| define_lazy(&globals, name, Attributes::HIDDEN, |ctx| export(ctx, name)))
}

fn export<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, name: &str) -> Result<T> {
    if let Some(exports) = try_state::<Exports>(ctx) {
        return exports.0.get::<Object>(ctx)?.get(name);
    }
    let natives = Object::new(ctx.clone())?;
    define_members(&natives, "ReadableStream", NATIVES)?;
    for interface in [&ABORT_CONTROLLER, &TEXT_DECODER, &TEXT_ENCODER] {
        natives.set(interface.name(), interface.class(ctx)?)?;
    }
    let exports: Object = SCRIPT.load(ctx)?.get::<Function>()?.call((natives,))?;
    set_state(ctx, Exports(Kept::new(ctx, exports.clone())));
    exports.get(name)
}

fn brand<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (stream, name) = (call.arg(0).get::<Object>()?, call.string(1)?);
    let prototype = stream.get_prototype();
    BRANDS.iter().find(|brand| brand.name() == name).expect("it is a kind of stream").adopt(&stream, Rc::new(()))?;
    stream.set_prototype(prototype.as_ref())?;
    call.undefined()
}

fn when_aborted<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (signal, hook) = (call.instance(0, &ABORT_SIGNAL)?, call.callback(1)?);
    if let Some(reason) = abort_reason(&signal) {
        return hook.call((reason,));
    }
    let hook = Kept::new(call.ctx(), hook);
    on_abort(&signal, move |ctx, reason| hook.get::<Function>(ctx)?.call::<_, Value>((reason,)).map(drop));
    call.undefined()
}

/// A `ReadableStream` that is, or may become, a body.
#[derive(Clone)]
pub(crate) struct Stream(Kept);

impl Stream {
    pub fn of(arg: &Arg) -> Option<Stream> {
        arg.instance(&BRANDS[0]).map(|stream| Stream(Kept::new(arg.value.ctx(), stream)))
    }

    /// Aborting `signal`, if that is one, spoils it.
    pub fn of_bytes<'js>(bytes: &[u8], signal: Value<'js>) -> Result<Stream> {
        let ctx = signal.ctx().clone();
        let bytes = TypedArray::<u8>::new_copy(ctx.clone(), bytes)?;
        Ok(Stream(Kept::new(&ctx, export::<Function>(&ctx, "ofBytes")?.call::<_, Value>((bytes, signal))?)))
    }

    pub fn value<'js>(&self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        self.0.value(ctx)
    }

    fn ask<'js, T: FromJs<'js>>(&self, ctx: &Ctx<'js>, name: &str) -> Result<T> {
        export::<Function>(ctx, name)?.call((self.value(ctx)?,))
    }

    pub fn is_disturbed(&self, ctx: &Ctx<'_>) -> Result<bool> {
        self.ask(ctx, "isDisturbed")
    }

    pub fn is_locked(&self, ctx: &Ctx<'_>) -> Result<bool> {
        self.ask(ctx, "isLocked")
    }

    pub fn tee(&self, ctx: &Ctx<'_>) -> Result<[Stream; 2]> {
        let branches: Vec<Value> = self.ask(ctx, "tee")?;
        Ok([0, 1].map(|index| Stream(Kept::new(ctx, branches[index].clone()))))
    }

    /// Uses it up, and gives another with its chunks.
    pub fn take_over(&self, ctx: &Ctx<'_>) -> Result<Stream> {
        Ok(Stream(Kept::new(ctx, self.ask::<Value>(ctx, "takeOver")?)))
    }

    /// Calls `done` with all its bytes, or with the exception that it failed with.
    pub fn read_all(
        &self,
        ctx: &Ctx<'_>,
        done: impl for<'js> FnOnce(&Ctx<'js>, Result<Arc<[u8]>>) -> Result<()> + 'static,
    ) -> Result<()> {
        let done = Cell::new(Some(done));
        on_awaited(self.ask(ctx, "readAll")?, move |ctx, chunks| {
            let Some(done) = done.take() else { return };
            let bytes = chunks.map_err(|reason| ctx.throw(reason)).and_then(|chunks| join(&chunks));
            done(ctx, bytes).unwrap_or_else(|error| report_exception(ctx, error));
        })
    }
}

fn join(chunks: &Value<'_>) -> Result<Arc<[u8]>> {
    let bytes: Arc<[u8]> = chunks.get::<Vec<Value>>()?.iter().filter_map(buffer_bytes).flatten().collect();
    charge_bytes(chunks.ctx(), bytes.len())?;
    Ok(bytes)
}

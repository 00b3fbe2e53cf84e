//! `FileReader`.

use super::blob::{BLOB, Blob};
use super::progress::{HANDLERS, Progress, charset, decode};
use crate::event::EVENT_TARGET;
use crate::idl::charge_bytes;
use crate::{TaskSource, dom_exception, new_dom_exception, queue_task};
use base64::prelude::{BASE64_STANDARD, Engine};
use encoding_rs::Encoding;
use extsim_realm::{Call, Host, Interface, Kept, Member};
use rquickjs::{ArrayBuffer, Ctx, IntoJs, Result, Value};
use std::cell::Cell;
use std::rc::Rc;
use std::time::Duration;

const LOADING: u8 = 1;
const DONE: u8 = 2;

// Slot 0 is its listeners.
const RESULT: usize = 1;
const ERROR: usize = 2;

pub(crate) static FILE_READER: Interface = Interface::new("FileReader")
    .parent(&EVENT_TARGET)
    .constructor(0, |call| {
        let reader = call.construct_host(Rc::new(Reader::default()))?;
        reset(call, &reader).map(|()| reader.into_value())
    })
    .members(&[
        Member::constant("EMPTY", 0.0),
        Member::constant("LOADING", LOADING as f64),
        Member::constant("DONE", DONE as f64),
        Member::getter("readyState", |call| call.returns(call.this_as::<Reader>()?.state.get())),
        Member::getter("result", |call| Ok(call.host()?.slot(RESULT))),
        Member::getter("error", |call| Ok(call.host()?.slot(ERROR))),
        Member::method("abort", 0, abort),
        Member::method("readAsArrayBuffer", 1, |call| read(call, Format::ArrayBuffer)),
        Member::method("readAsBinaryString", 1, |call| read(call, Format::BinaryString)),
        Member::method("readAsDataURL", 1, |call| read(call, Format::DataUrl)),
        Member::method("readAsText", 1, |call| {
            read(call, Format::Text(call.optional_string(1)?.and_then(|label| Encoding::for_label(label.as_bytes()))))
        }),
    ])
    .mixins(&[HANDLERS]);

#[derive(Default)]
struct Reader {
    state: Cell<u8>,
    /// Counts its reads, so that one that was aborted knows.
    reads: Cell<u32>,
}

#[derive(Clone, Copy)]
enum Format {
    ArrayBuffer,
    BinaryString,
    DataUrl,
    Text(Option<&'static Encoding>),
}

impl Format {
    fn apply<'js>(self, ctx: &Ctx<'js>, Blob { bytes, mime_type, .. }: &Blob) -> Result<Value<'js>> {
        charge_bytes(ctx, bytes.len())?;
        match self {
            Format::ArrayBuffer => ArrayBuffer::new_copy(ctx.clone(), bytes)?.into_js(ctx),
            Format::BinaryString => bytes.iter().map(|&byte| char::from(byte)).collect::<String>().into_js(ctx),
            Format::DataUrl => {
                let mime_type = if mime_type.is_empty() { "application/octet-stream" } else { mime_type };
                format!("data:{mime_type};base64,{}", BASE64_STANDARD.encode(bytes)).into_js(ctx)
            }
            Format::Text(encoding) => decode(bytes, encoding.or_else(|| charset(mime_type))).into_js(ctx),
        }
    }
}

fn reset<'js>(call: &Call<'js>, reader: &Host<'js>) -> Result<()> {
    reader.set_slot(RESULT, call.null()?);
    reader.set_slot(ERROR, call.null()?);
    Ok(())
}

fn read<'js>(call: &Call<'js>, format: Format) -> Result<Value<'js>> {
    let (ctx, reader) = (call.ctx(), call.this_as::<Reader>()?);
    let blob = call.instance(0, &BLOB)?.payload::<Blob>().expect("it is a Blob");
    if reader.state.replace(LOADING) == LOADING {
        return Err(dom_exception(ctx, "InvalidStateError", &call.failed("The object is already busy reading Blobs.")));
    }
    reset(call, &call.host()?)?;
    reader.reads.update(|reads| reads + 1);
    let (object, this_read, size) = (Kept::new(ctx, call.host()?), reader.reads.get(), blob.bytes.len());
    queue_task(ctx, TaskSource::Network, Duration::ZERO, move |ctx| {
        let object = Host::of(&object.value(ctx)?).expect("it is a FileReader");
        let goes_on = || reader.reads.get() == this_read && reader.state.get() == LOADING;
        let whole = Progress { loaded: size, total: Some(size) };
        if goes_on() {
            Progress { loaded: 0, ..whole }.fire(&object, "loadstart")?;
        }
        if goes_on() && size > 0 {
            whole.fire(&object, "progress")?;
        }
        if !goes_on() {
            return Ok(());
        }
        object.set_slot(RESULT, format.apply(ctx, &blob)?);
        finish(&object, &reader, whole, "load")
    });
    call.undefined()
}

fn finish(object: &Host<'_>, reader: &Reader, progress: Progress, kind: &str) -> Result<()> {
    reader.state.set(DONE);
    progress.fire(object, kind)?;
    // A listener may have begun the next read.
    if reader.state.get() == LOADING { Ok(()) } else { progress.fire(object, "loadend") }
}

fn abort<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (object, reader) = (call.host()?, call.this_as::<Reader>()?);
    if reader.state.get() == LOADING {
        let message = "An ongoing operation was aborted, typically with a call to abort().";
        object.set_slot(ERROR, new_dom_exception(call.ctx(), "AbortError", message)?);
        finish(&object, &reader, Progress::default(), "abort")?;
    }
    call.undefined()
}

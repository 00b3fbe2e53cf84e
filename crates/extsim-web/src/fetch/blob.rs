//! `Blob` and `File`.

use super::read::{Format, read_later};
use crate::idl::{Arg, Dictionary, charge_bytes};
use crate::streams::Stream;
use crate::{host, surface};
use extsim_realm::{Call, Host, Interface, Member, buffer_bytes, new_date, to_number};
use rquickjs::{Ctx, IntoJs, Result, Value};
use std::rc::Rc;
use std::sync::Arc;

pub(crate) static BLOB: Interface = Interface::new("Blob")
    .constructor(0, construct_blob)
    .members(&[
        Member::getter("size", |call| call.returns(this(call)?.bytes.len())),
        Member::getter("type", |call| call.returns(&this(call)?.mime_type)),
        Member::method("arrayBuffer", 0, |call| read(call, Format::ArrayBuffer)).promise(),
        Member::method("slice", 0, slice),
        Member::method("stream", 0, |call| Stream::of_bytes(&this(call)?.bytes, call.undefined()?)?.value(call.ctx())),
        Member::method("text", 0, |call| read(call, Format::Text)).promise(),
        Member::method("bytes", 0, |call| read(call, Format::Bytes)).promise(),
    ])
    .finish(surface::complete);

pub(crate) static FILE: Interface = Interface::new("File").parent(&BLOB).constructor(2, construct_file).members(&[
    Member::getter("name", |call| call.returns(details(call)?.name)),
    Member::getter("lastModified", |call| call.returns(details(call)?.last_modified)),
    Member::getter("lastModifiedDate", |call| new_date(call.ctx(), details(call)?.last_modified)),
    Member::getter("webkitRelativePath", |call| call.returns("")),
]);

/// The contents of a `Blob`, or of a `File` if it has a name.
#[derive(Clone, Debug)]
pub(crate) struct Blob {
    pub(super) bytes: Arc<[u8]>,
    pub(super) mime_type: String,
    pub(super) file: Option<FileDetails>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct FileDetails {
    pub name: String,
    last_modified: f64,
}

impl Blob {
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// `None` unless it is a file.
    pub fn name_and_date(&self) -> Option<(&str, f64)> {
        self.file.as_ref().map(|file| (file.name.as_str(), file.last_modified))
    }

    pub fn mime_type(&self) -> &str {
        &self.mime_type
    }

    pub(super) fn new(bytes: Arc<[u8]>, mime_type: &str) -> Blob {
        let is_printable = mime_type.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        Blob { bytes, mime_type: if is_printable { mime_type.to_ascii_lowercase() } else { String::new() }, file: None }
    }

    /// A file with these contents. It dates from now, unless this is a file already.
    pub(super) fn named(&self, ctx: &Ctx<'_>, name: String) -> Blob {
        let last_modified = self.file.as_ref().map_or_else(|| now(ctx), |file| file.last_modified);
        Blob { file: Some(FileDetails { name, last_modified }), ..self.clone() }
    }
}

impl<'js> IntoJs<'js> for Blob {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        let interface = if self.file.is_some() { &FILE } else { &BLOB };
        interface.create(ctx, Rc::new(self)).map(Host::into_value)
    }
}

fn now(ctx: &Ctx<'_>) -> f64 {
    let host = host(ctx);
    (host.epoch() + host.now().as_millis_f64()).floor()
}

fn this(call: &Call<'_>) -> Result<Rc<Blob>> {
    call.this_as()
}

fn details(call: &Call<'_>) -> Result<FileDetails> {
    Ok(this(call)?.file.clone().unwrap_or_default())
}

fn construct_blob<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let parts = if call.optional(0).is_some() { Arg::of(call, 0).sequence()? } else { Vec::new() };
    call.construct(Rc::new(join(&parts, &Arg::of(call, 1).dictionary("BlobPropertyBag")?)?))
}

fn construct_file<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (parts, name) = (Arg::of(call, 0).sequence()?, call.string(1)?);
    let options = Arg::of(call, 2).dictionary("FilePropertyBag")?;
    let blob = join(&parts, &options)?;
    let last_modified = match options.get("lastModified")? {
        Some(time) => to_number(&time.value)? as i64 as f64,
        None => now(call.ctx()),
    };
    call.construct(Rc::new(Blob { file: Some(FileDetails { name, last_modified }), ..blob }))
}

fn join(parts: &[Arg], options: &Dictionary) -> Result<Blob> {
    let native_endings = options.one_of("endings", "EndingType", &["transparent", "native"])? == Some("native");
    let mut bytes = Vec::new();
    for part in parts {
        let piece = match (part.payload::<Blob>(), buffer_bytes(&part.value)) {
            (Some(blob), _) => blob.bytes.to_vec(),
            (_, Some(buffer)) => buffer,
            _ if native_endings => with_line_endings(&part.string()?, "\n").into(),
            _ => part.string()?.into(),
        };
        charge_bytes(part.value.ctx(), piece.len())?;
        bytes.extend(piece);
    }
    Ok(Blob::new(bytes.into(), &options.string("type")?.unwrap_or_default()))
}

pub(super) fn with_line_endings(text: &str, ending: &str) -> String {
    text.replace("\r\n", "\n").replace(['\r', '\n'], ending)
}

fn slice<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let blob = this(call)?;
    let size = blob.bytes.len();
    let position = |index, default| -> Result<usize> {
        let Some(value) = call.optional(index) else { return Ok(default) };
        let offset = to_number(value)?.round_ties_even();
        Ok((if offset < 0.0 { size as f64 + offset } else { offset } as usize).min(size))
    };
    let bytes = blob.bytes.get(position(0, 0)?..position(1, size)?).unwrap_or_default();
    charge_bytes(call.ctx(), bytes.len())?;
    call.returns(Blob::new(bytes.into(), &call.optional_string(2)?.unwrap_or_default()))
}

fn read<'js>(call: &Call<'js>, format: Format) -> Result<Value<'js>> {
    read_later(call.ctx(), this(call)?.bytes.clone(), String::new(), format)
}

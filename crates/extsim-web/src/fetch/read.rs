//! Bytes, read as a body or a blob offers them.

use super::blob::Blob;
use super::form_data::{Field, FormData};
use super::{FAILED_TO_FETCH, multipart};
use crate::encoding::utf8_text;
use crate::promise::Pending;
use crate::{TaskSource, queue_task, url_search_params};
use data_url::mime::Mime;
use extsim_realm::{ErrorKind, original, throw};
use rquickjs::{ArrayBuffer, Ctx, Function, IntoJs, Result, TypedArray, Value};
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Copy)]
pub(super) enum Format {
    ArrayBuffer,
    Blob,
    Bytes,
    FormData,
    Json,
    Text,
}

/// A promise that settles in a later task.
pub(super) fn read_later<'js>(
    ctx: &Ctx<'js>,
    bytes: Arc<[u8]>,
    content_type: String,
    format: Format,
) -> Result<Value<'js>> {
    let (promise, pending) = Pending::new(ctx)?;
    queue_task(ctx, TaskSource::Network, Duration::ZERO, move |ctx| {
        pending.settle(ctx, read(ctx, bytes, &content_type, format))
    });
    Ok(promise)
}

pub(super) fn read<'js>(ctx: &Ctx<'js>, bytes: Arc<[u8]>, content_type: &str, format: Format) -> Result<Value<'js>> {
    match format {
        Format::ArrayBuffer => ArrayBuffer::new_copy(ctx.clone(), bytes)?.into_js(ctx),
        Format::Blob => Blob::new(bytes, content_type).into_js(ctx),
        Format::Bytes => TypedArray::<u8>::new_copy(ctx.clone(), bytes)?.into_js(ctx),
        Format::FormData => form_data(ctx, &bytes, content_type),
        Format::Json => original::<Function>(ctx, "JSON.parse")?.call((&*utf8_text(&bytes),)),
        Format::Text => utf8_text(&bytes).into_js(ctx),
    }
}

fn form_data<'js>(ctx: &Ctx<'js>, bytes: &[u8], content_type: &str) -> Result<Value<'js>> {
    let parse = |mime: Mime| match (mime.type_.as_str(), mime.subtype.as_str()) {
        ("application", "x-www-form-urlencoded") => {
            Some(url_search_params::parse(bytes).into_iter().map(|(name, text)| (name, Field::Text(text))).collect())
        }
        ("multipart", "form-data") => multipart::decode(ctx, bytes, mime.get_parameter("boundary")?),
        _ => None,
    };
    let fields = content_type.parse().ok().and_then(parse);
    FormData::create(ctx, fields.ok_or_else(|| throw(ctx, ErrorKind::Type, FAILED_TO_FETCH))?)
}

//! `TextEncoder` and `TextDecoder`.

use crate::idl::Arg;
use encoding_rs::{Decoder, DecoderResult, Encoding};
use extsim_realm::{Call, ErrorKind, Interface, Member, buffer_bytes, throw, write_buffer};
use rquickjs::{Object, Result, TypedArray, Value};
use std::cell::RefCell;
use std::rc::Rc;

pub(crate) static TEXT_ENCODER: Interface =
    Interface::new("TextEncoder").constructor(0, |call| call.construct(Rc::new(()))).members(&[
        Member::getter("encoding", |call| call.returns("utf-8")),
        Member::method("encode", 0, |call| {
            call.returns(TypedArray::<u8>::new_copy(call.ctx().clone(), call.optional_string(0)?.unwrap_or_default())?)
        }),
        Member::method("encodeInto", 2, encode_into),
    ]);

fn encode_into<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (text, target) = (call.string(0)?, call.arg(1));
    let Some(array) = target.as_object().filter(|object| object.is_typed_array::<u8>()) else {
        return Err(call.type_error("parameter 2 is not of type 'Uint8Array'."));
    };
    let fitting = &text[..text.floor_char_boundary(array.get("byteLength")?)];
    write_buffer(&target, fitting.as_bytes());
    let result = Object::new(call.ctx().clone())?;
    result.set("read", fitting.encode_utf16().count())?;
    result.set("written", fitting.len())?;
    call.returns(result)
}

pub(crate) static TEXT_DECODER: Interface = Interface::new("TextDecoder").constructor(0, construct_decoder).members(&[
    Member::getter("encoding", |call| call.returns(call.this_as::<TextDecoder>()?.encoding.name().to_lowercase())),
    Member::getter("fatal", |call| call.returns(call.this_as::<TextDecoder>()?.fatal)),
    Member::getter("ignoreBOM", |call| call.returns(call.this_as::<TextDecoder>()?.ignore_bom)),
    Member::method("decode", 0, decode),
]);

struct TextDecoder {
    encoding: &'static Encoding,
    fatal: bool,
    ignore_bom: bool,
    /// The stream that earlier calls left unfinished.
    stream: RefCell<Option<Decoder>>,
}

impl TextDecoder {
    /// `None` if the bytes are malformed and that is fatal.
    fn decode(&self, bytes: &[u8], is_last: bool) -> Option<String> {
        let mut decoder = self.stream.take().unwrap_or_else(|| {
            let start = if self.ignore_bom {
                Encoding::new_decoder_without_bom_handling
            } else {
                Encoding::new_decoder_with_bom_removal
            };
            start(self.encoding)
        });
        // With this much room, one call takes all of the input.
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
        if !self.fatal {
            let _all_taken = decoder.decode_to_string(bytes, &mut text, is_last);
        } else if decoder.decode_to_string_without_replacement(bytes, &mut text, is_last).0 != DecoderResult::InputEmpty
        {
            return None;
        }
        self.stream.replace((!is_last).then_some(decoder));
        Some(text)
    }
}

fn construct_decoder<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let label = call.optional_string(0)?.unwrap_or_else(|| "utf-8".into());
    let options = Arg::of(call, 1).dictionary("TextDecoderOptions")?;
    let (fatal, ignore_bom) = (options.flag("fatal")?, options.flag("ignoreBOM")?);
    let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        let message = call.failed(&format!("The encoding label provided ('{label}') is invalid."));
        return Err(throw(call.ctx(), ErrorKind::Range, &message));
    };
    call.construct(Rc::new(TextDecoder { encoding, fatal, ignore_bom, stream: RefCell::default() }))
}

fn decode<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let bytes = call.optional(0).map_or(Some(Vec::new()), buffer_bytes);
    let bytes = bytes.ok_or_else(|| call.type_error("parameter 1 is not of type 'ArrayBuffer'."))?;
    let is_last = !Arg::of(call, 1).dictionary("TextDecodeOptions")?.flag("stream")?;
    let text = call.this_as::<TextDecoder>()?.decode(&bytes, is_last);
    call.returns(text.ok_or_else(|| call.type_error("The encoded data was not valid."))?)
}

/// Bytes as the web reads a body or a blob: UTF-8, less its byte-order mark.
pub(crate) fn utf8_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode_with_bom_removal(bytes).0
}

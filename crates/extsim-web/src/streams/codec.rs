//! The codecs of `CompressionStream` and `DecompressionStream`.

use crate::idl::charge_bytes;
use extsim_realm::{Call, ErrorKind, closure, throw};
use flate2::write::{DeflateEncoder, GzEncoder, ZlibEncoder};
use flate2::{Compression, Decompress, FlushDecompress, GzBuilder, Status};
use rquickjs::{Ctx, Result, TypedArray, Value};
use std::cell::RefCell;
use std::io::Write;

const WINDOW_BITS: u8 = 15;
/// What gzip's header says that Chromium on Linux runs on.
const UNIX: u8 = 3;

enum Codec {
    Gzip(GzEncoder<Vec<u8>>),
    Deflate(ZlibEncoder<Vec<u8>>),
    DeflateRaw(DeflateEncoder<Vec<u8>>),
    Inflate { state: Decompress, has_ended: bool },
}

/// Takes a format and whether to compress. Gives a function that takes bytes, or nothing at the end.
pub(super) fn create<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (format, compresses, level) = (call.string(0)?, call.boolean(1), Compression::default());
    let inflate = |state| Codec::Inflate { state, has_ended: false };
    let codec = RefCell::new(match (format.as_str(), compresses) {
        ("gzip", true) => Codec::Gzip(GzBuilder::new().operating_system(UNIX).write(Vec::new(), level)),
        ("deflate", true) => Codec::Deflate(ZlibEncoder::new(Vec::new(), level)),
        ("deflate-raw", true) => Codec::DeflateRaw(DeflateEncoder::new(Vec::new(), level)),
        ("gzip", false) => inflate(Decompress::new_gzip(WINDOW_BITS)),
        ("deflate" | "deflate-raw", false) => inflate(Decompress::new(format == "deflate")),
        _ => {
            let class = if compresses { "CompressionStream" } else { "DecompressionStream" };
            let message = format!("Failed to construct '{class}': Unsupported compression format: '{format}'");
            return Err(throw(call.ctx(), ErrorKind::Type, &message));
        }
    });
    call.returns(closure(call.ctx(), "", 1, move |call| {
        let input = call.optional(0).map(|_| call.bytes(0)).transpose()?;
        let output = codec.borrow_mut().convert(call.ctx(), input.as_deref())?;
        call.returns(TypedArray::<u8>::new_copy(call.ctx().clone(), output)?)
    })?)
}

impl Codec {
    fn convert(&mut self, ctx: &Ctx<'_>, input: Option<&[u8]>) -> Result<Vec<u8>> {
        macro_rules! compress {
            ($encoder:ident) => {{
                match input {
                    Some(bytes) => $encoder.write_all(bytes)?,
                    None => $encoder.try_finish()?,
                }
                Ok(std::mem::take($encoder.get_mut()))
            }};
        }
        match (self, input) {
            (Codec::Gzip(encoder), _) => compress!(encoder),
            (Codec::Deflate(encoder), _) => compress!(encoder),
            (Codec::DeflateRaw(encoder), _) => compress!(encoder),
            (Codec::Inflate { state, has_ended }, Some(input)) => inflate(ctx, state, has_ended, input),
            (Codec::Inflate { has_ended: true, .. }, None) => Ok(Vec::new()),
            (Codec::Inflate { .. }, None) => Err(throw(ctx, ErrorKind::Type, "Compressed input was truncated.")),
        }
    }
}

/// Works a block at a time, so that the task's budget stops a small input that grows without bound.
fn inflate(ctx: &Ctx<'_>, state: &mut Decompress, has_ended: &mut bool, mut input: &[u8]) -> Result<Vec<u8>> {
    let (mut output, mut block) = (Vec::new(), vec![0; 1 << 16]);
    while !*has_ended {
        let (taken, given) = (state.total_in(), state.total_out());
        let status = state.decompress(input, &mut block, FlushDecompress::None).map_err(|error| {
            let reason = error.message().unwrap_or("invalid data");
            throw(ctx, ErrorKind::Type, &format!("The compressed data was not valid: {reason}."))
        })?;
        let made = (state.total_out() - given) as usize;
        charge_bytes(ctx, made)?;
        output.extend(&block[..made]);
        input = &input[(state.total_in() - taken) as usize..];
        *has_ended = status == Status::StreamEnd;
        if input.is_empty() && made < block.len() {
            break;
        }
    }
    if input.is_empty() {
        Ok(output)
    } else {
        Err(throw(ctx, ErrorKind::Type, "Junk found after end of compressed data."))
    }
}

//! `atob` and `btoa`.

use crate::dom_exception;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use data_url::forgiving_base64;
use encoding_rs::mem::{decode_latin1, encode_latin1_lossy, is_str_latin1};
use extsim_realm::Call;
use rquickjs::{Error, Result, Value};

pub(crate) fn btoa<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    call.returns(BASE64_STANDARD.encode(latin1_argument(call, "encoded")?))
}

pub(crate) fn atob<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let bytes = forgiving_base64::decode_to_vec(&latin1_argument(call, "decoded")?)
        .map_err(|_| invalid(call, "The string to be decoded is not correctly encoded."))?;
    call.returns(&*decode_latin1(&bytes))
}

fn latin1_argument(call: &Call<'_>, verb: &str) -> Result<Vec<u8>> {
    let text = call.string(0)?;
    if !is_str_latin1(&text) {
        return Err(invalid(
            call,
            &format!("The string to be {verb} contains characters outside of the Latin1 range."),
        ));
    }
    Ok(encode_latin1_lossy(&text).into_owned())
}

fn invalid(call: &Call<'_>, detail: &str) -> Error {
    dom_exception(call.ctx(), "InvalidCharacterError", &call.failed(detail))
}

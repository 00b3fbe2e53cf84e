//! An algorithm as a script names it, with its parameters.

use super::hash::Hash;
use super::operation_error;
use crate::{dom_exception, unsupported};
use extsim_realm::{Call, buffer_bytes, to_number, to_string};
use rquickjs::{Error, Object, Result, Value};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    AesCbc,
    AesCtr,
    AesGcm,
    Ecdh,
    Ecdsa,
    Hkdf,
    Hmac,
    Pbkdf2,
}

use Kind::*;

/// What Chromium has besides. Each of the last is a family.
const NOT_SIMULATED: [&str; 8] =
    ["AES-KW", "CHACHA20-POLY1305", "ED25519", "X25519", "RSASSA-PKCS1-V1_5", "RSA-OAEP", "RSA-PSS", "ML-"];

impl Kind {
    pub fn name(self) -> &'static str {
        ["AES-CBC", "AES-CTR", "AES-GCM", "ECDH", "ECDSA", "HKDF", "HMAC", "PBKDF2"][self as usize]
    }

    pub fn is_aes(self) -> bool {
        matches!(self, AesCbc | AesCtr | AesGcm)
    }

    pub fn is_elliptic(self) -> bool {
        matches!(self, Ecdh | Ecdsa)
    }

    pub fn is_for(self, operation: &str) -> bool {
        match operation {
            "encrypt" | "decrypt" | "wrapKey" | "unwrapKey" => self.is_aes(),
            "sign" | "verify" => matches!(self, Ecdsa | Hmac),
            "deriveKey" | "deriveBits" => matches!(self, Ecdh | Hkdf | Pbkdf2),
            "generateKey" => !matches!(self, Hkdf | Pbkdf2),
            _ => true,
        }
    }
}

pub(super) struct Algorithm<'a, 'js> {
    pub call: &'a Call<'js>,
    pub kind: Kind,
    parameters: Option<Object<'js>>,
}

fn not_supported(call: &Call<'_>, detail: &str) -> Error {
    dom_exception(call.ctx(), "NotSupportedError", &call.failed(detail))
}

/// In upper case.
fn name_of<'js>(call: &Call<'js>, value: &Value<'js>) -> Result<String> {
    let name = value.as_object().map_or(Ok(value.clone()), |object| object.get("name"))?;
    if value.is_object() && name.is_undefined() {
        return Err(call.type_error("Algorithm: name: Missing or not a string"));
    }
    Ok(to_string(&name)?.to_ascii_uppercase())
}

pub(super) fn hash<'js>(call: &Call<'js>, value: Value<'js>) -> Result<Hash> {
    let name = name_of(call, &value)?;
    Hash::ALL
        .into_iter()
        .find(|it| it.name() == name)
        .ok_or_else(|| not_supported(call, "Algorithm: Unrecognized name"))
}

impl<'a, 'js> Algorithm<'a, 'js> {
    pub fn of(call: &'a Call<'js>, index: usize, operation: &str) -> Result<Self> {
        let name = name_of(call, &call.arg(index))?;
        match [AesCbc, AesCtr, AesGcm, Ecdh, Ecdsa, Hkdf, Hmac, Pbkdf2].into_iter().find(|kind| kind.name() == name) {
            Some(kind) if kind.is_for(operation) => {
                Ok(Algorithm { call, kind, parameters: call.arg(index).into_object() })
            }
            Some(kind) => Err(not_supported(call, &format!("{}: Unsupported operation: {operation}", kind.name()))),
            None if NOT_SIMULATED.iter().any(|known| name.starts_with(known)) => {
                Err(unsupported(call.ctx(), &format!("{name} in crypto.subtle")))
            }
            None => Err(not_supported(call, "Algorithm: Unrecognized name")),
        }
    }

    pub fn get(&self, name: &str) -> Result<Option<Value<'js>>> {
        let value = self.parameters.as_ref().map(|parameters| parameters.get::<_, Value>(name)).transpose()?;
        Ok(value.filter(|value| !value.is_undefined()))
    }

    pub fn invalid(&self, name: &str, detail: &str) -> Error {
        self.call.type_error(&format!("{}: {name}: {detail}", self.kind.name()))
    }

    pub fn required(&self, name: &str) -> Result<Value<'js>> {
        self.get(name)?.ok_or_else(|| self.invalid(name, "Missing required property"))
    }

    pub fn bytes(&self, name: &str) -> Result<Vec<u8>> {
        buffer_bytes(&self.required(name)?).ok_or_else(|| self.invalid(name, "Not a BufferSource"))
    }

    pub fn required_number(&self, name: &str, max: u32) -> Result<u32> {
        let number = to_number(&self.required(name)?)?.trunc();
        (0.0..=max.into())
            .contains(&number)
            .then_some(number as u32)
            .ok_or_else(|| self.invalid(name, "Outside of numeric range"))
    }

    pub fn number(&self, name: &str, max: u32) -> Result<Option<u32>> {
        self.get(name)?.map(|_| self.required_number(name, max)).transpose()
    }

    pub fn hash(&self) -> Result<Hash> {
        hash(self.call, self.required("hash")?)
    }

    /// Throws unless the curve is P-256.
    pub fn check_curve(&self) -> Result<()> {
        match &*to_string(&self.required("namedCurve")?)? {
            "P-256" => Ok(()),
            curve @ ("P-384" | "P-521") => Err(unsupported(self.call.ctx(), &format!("{curve} in crypto.subtle"))),
            _ => Err(not_supported(self.call, "Unrecognized namedCurve")),
        }
    }

    /// The length of the secret key that `operation` is to make.
    pub fn key_bits(&self, operation: &str) -> Result<usize> {
        let ctx = self.call.ctx();
        let bits = match self.kind {
            Hmac => self.number("length", u32::MAX)?.map_or(self.hash()?.block_bits(), |bits| bits as usize),
            kind if kind.is_aes() => self.required_number("length", u16::MAX.into())? as usize,
            kind => {
                return Err(not_supported(self.call, &format!("{}: Unsupported operation: {operation}", kind.name())));
            }
        };
        crate::idl::charge_bytes(ctx, bits / 8)?;
        match (self.kind, bits) {
            (Hmac, 0) => Err(operation_error(ctx, "HMAC key length must not be zero")),
            (Hmac, _) | (_, 128 | 256) => Ok(bits),
            (_, 192) => Err(operation_error(ctx, "192-bit AES keys are not supported")),
            _ => Err(operation_error(ctx, "AES key length must be 128 or 256 bits")),
        }
    }
}

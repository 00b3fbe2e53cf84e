//! `CryptoKey`.

use super::algorithm::{Algorithm, Kind};
use super::hash::Hash;
use super::operation_error;
use crate::dom_exception;
use crate::idl::Arg;
use extsim_realm::{Call, Host, Interface, Member};
use rquickjs::{Ctx, IntoJs, Object, Result, Value};
use std::rc::Rc;

pub(crate) static CRYPTO_KEY: Interface = Interface::new("CryptoKey").members(&[
    Member::getter("type", |call| {
        call.returns(match call.this_as::<Key>()?.material {
            Material::Secret(_) => "secret",
            Material::Public(_) => "public",
            Material::Private(_) => "private",
        })
    }),
    Member::getter("extractable", |call| call.returns(call.this_as::<Key>()?.is_extractable)),
    Member::getter("algorithm", describe_algorithm),
    Member::getter("usages", |call| call.returns(call.this_as::<Key>()?.usages.0.clone())),
]);

/// In the order in which a key lists them.
const USAGES: [&str; 8] = ["encrypt", "decrypt", "sign", "verify", "deriveKey", "wrapKey", "unwrapKey", "deriveBits"];

#[derive(Clone, Debug)]
pub(super) struct Usages(pub Vec<&'static str>);

impl Usages {
    pub fn of(call: &Call<'_>, index: usize) -> Result<Usages> {
        let given = Arg::of(call, index).sequence()?.iter().map(Arg::string).collect::<Result<Vec<_>>>()?;
        if given.iter().any(|usage| !USAGES.contains(&usage.as_str())) {
            return Err(call.type_error("Invalid keyUsages argument"));
        }
        Ok(Usages(USAGES.into_iter().filter(|usage| given.iter().any(|it| it == usage)).collect()))
    }

    pub fn has(&self, usage: &str) -> bool {
        self.0.contains(&usage)
    }

    /// That usage, if it is among them, and the rest.
    pub fn split_off(self, usage: &str) -> (Usages, Usages) {
        let (chosen, rest) = self.0.into_iter().partition(|it| *it == usage);
        (Usages(chosen), Usages(rest))
    }
}

#[derive(Clone, Debug)]
pub(super) enum Material {
    Secret(Vec<u8>),
    Public(p256::PublicKey),
    Private(p256::SecretKey),
}

#[derive(Clone, Debug)]
pub(crate) struct Key {
    pub(super) kind: Kind,
    /// That of an HMAC key.
    pub(super) hash: Option<Hash>,
    pub(super) material: Material,
    pub(super) is_extractable: bool,
    pub(super) usages: Usages,
}

impl Key {
    pub(super) fn of(call: &Call<'_>, index: usize) -> Result<Rc<Key>> {
        Ok(call.instance(index, &CRYPTO_KEY)?.payload().expect("it is a CryptoKey"))
    }

    pub(super) fn new(algorithm: &Algorithm, material: Material, is_extractable: bool, usages: Usages) -> Result<Key> {
        let (ctx, kind) = (algorithm.call.ctx(), algorithm.kind);
        let hash = (kind == Kind::Hmac).then(|| algorithm.hash()).transpose()?;
        if kind.is_elliptic() {
            algorithm.check_curve()?;
        }
        let is_public = matches!(material, Material::Public(_));
        let suits = |usage: &&str| kind.is_for(usage) && (!kind.is_elliptic() || is_public == (*usage == "verify"));
        let refuse = |name, message| Err(dom_exception(ctx, name, message));
        let key = Key { kind, hash, material, is_extractable, usages };
        match key.secret().len() {
            _ if !key.usages.0.iter().all(suits) => {
                refuse("SyntaxError", "Cannot create a key using the specified key usages.")
            }
            _ if is_extractable && !kind.is_for("generateKey") => {
                refuse("SyntaxError", "KDF keys must set extractable=false")
            }
            0 if kind == Kind::Hmac => refuse("DataError", "HMAC key data must not be empty"),
            24 if kind.is_aes() => Err(operation_error(ctx, "192-bit AES keys are not supported")),
            length if kind.is_aes() && !matches!(length, 16 | 32) => {
                refuse("DataError", "AES key data must be 128 or 256 bits")
            }
            _ if key.usages.0.is_empty() && !is_public => {
                refuse("SyntaxError", "Usages cannot be empty when creating a key.")
            }
            _ => Ok(key),
        }
    }

    /// Empty for either half of a pair.
    pub(super) fn secret(&self) -> &[u8] {
        if let Material::Secret(bytes) = &self.material { bytes } else { &[] }
    }

    pub(super) fn hmac(&self, data: &[u8]) -> Vec<u8> {
        self.hash.expect("an HMAC key has a hash").hmac(self.secret(), data)
    }
}

impl<'js> IntoJs<'js> for Key {
    fn into_js(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        CRYPTO_KEY.create(ctx, Rc::new(self)).map(Host::into_value)
    }
}

fn describe_algorithm<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let named =
        |name: &str| Object::new(call.ctx().clone()).and_then(|object| object.set("name", name).map(|()| object));
    let key = call.this_as::<Key>()?;
    let algorithm = named(key.kind.name())?;
    if let Some(hash) = key.hash {
        algorithm.set("hash", named(hash.name())?)?;
    }
    if key.kind.is_elliptic() {
        algorithm.set("namedCurve", "P-256")?;
    } else if key.kind.is_for("generateKey") {
        algorithm.set("length", key.secret().len() * 8)?;
    }
    call.returns(algorithm)
}

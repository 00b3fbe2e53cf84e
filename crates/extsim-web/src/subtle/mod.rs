//! `crypto.subtle`, on RustCrypto. Keys come from the simulation's seed, so they are repeatable and not secret.

mod aes;
mod algorithm;
mod elliptic;
mod formats;
mod hash;
mod key;

pub(crate) use key::{CRYPTO_KEY, Key};

use crate::promise::Pending;
use crate::{TaskSource, dom_exception, host, queue_task, surface};
use algorithm::{Algorithm, Kind};
use extsim_realm::{Call, Interface, Kept, Member, charge};
use key::{Material, Usages};
use rquickjs::{ArrayBuffer, Ctx, Error, Object, Result, Value};
use std::rc::Rc;
use std::time::Duration;

pub(crate) static SUBTLE_CRYPTO: Interface = Interface::new("SubtleCrypto")
    .members(&[
        Member::method("decrypt", 3, |call| bytes_later(call, cipher(call, 0, 1, "decrypt", &data(call, 2)?)))
            .promise(),
        Member::method("deriveBits", 2, |call| bytes_later(call, derive_bits(call))).promise(),
        Member::method("deriveKey", 5, |call| later(call, derive_key(call))).promise(),
        Member::method("digest", 2, |call| bytes_later(call, digest(call))).promise(),
        Member::method("encrypt", 3, |call| bytes_later(call, cipher(call, 0, 1, "encrypt", &data(call, 2)?)))
            .promise(),
        Member::method("exportKey", 2, |call| later(call, formats::export(call))).promise(),
        Member::method("generateKey", 3, |call| later(call, generate_key(call))).promise(),
        Member::method("importKey", 5, |call| later(call, formats::import(call, call.arg(1), 2))).promise(),
        Member::method("sign", 3, |call| bytes_later(call, sign(call))).promise(),
        Member::method("unwrapKey", 7, |call| later(call, formats::unwrap(call))).promise(),
        Member::method("verify", 4, |call| later(call, verify(call))).promise(),
        Member::method("wrapKey", 4, |call| bytes_later(call, formats::wrap(call))).promise(),
    ])
    .finish(surface::complete);

/// The work is done at once, and its result arrives in a later task.
fn later<'js>(call: &Call<'js>, result: Result<Value<'js>>) -> Result<Value<'js>> {
    let result = Kept::new(call.ctx(), result?);
    let (promise, pending) = Pending::new(call.ctx())?;
    queue_task(call.ctx(), TaskSource::Crypto, Duration::ZERO, move |ctx| pending.settle(ctx, result.value(ctx)));
    Ok(promise)
}

fn bytes_later<'js>(call: &Call<'js>, result: Result<Vec<u8>>) -> Result<Value<'js>> {
    later(call, buffer(call, &result?))
}

fn buffer<'js>(call: &Call<'js>, bytes: &[u8]) -> Result<Value<'js>> {
    call.returns(ArrayBuffer::new_copy(call.ctx().clone(), bytes)?)
}

fn data(call: &Call<'_>, index: usize) -> Result<Vec<u8>> {
    let bytes = call.bytes(index)?;
    crate::idl::charge_bytes(call.ctx(), bytes.len()).map(|()| bytes)
}

fn operation_error(ctx: &Ctx<'_>, message: &str) -> Error {
    dom_exception(ctx, "OperationError", message)
}

fn digest(call: &Call<'_>) -> Result<Vec<u8>> {
    let data = data(call, 1)?;
    Ok(algorithm::hash(call, call.arg(0))?.digest(&data))
}

/// The algorithm and the key at these positions, which must suit each other and `usage`.
fn keyed<'a, 'js>(
    call: &'a Call<'js>,
    algorithm: usize,
    key: usize,
    usage: &str,
) -> Result<(Algorithm<'a, 'js>, Rc<Key>)> {
    let key = Key::of(call, key)?;
    let algorithm = Algorithm::of(call, algorithm, usage)?;
    let refuse = |detail| Err(dom_exception(call.ctx(), "InvalidAccessError", &call.failed(detail)));
    if !key.usages.has(usage) {
        refuse("key.usages does not permit this operation")
    } else if key.kind != algorithm.kind {
        refuse("key.algorithm does not match that of operation")
    } else {
        Ok((algorithm, key))
    }
}

fn cipher(call: &Call<'_>, algorithm: usize, key: usize, usage: &str, data: &[u8]) -> Result<Vec<u8>> {
    let (algorithm, key) = keyed(call, algorithm, key, usage)?;
    aes::apply(&algorithm, key.secret(), matches!(usage, "encrypt" | "wrapKey"), data)
}

fn sign(call: &Call<'_>) -> Result<Vec<u8>> {
    let (data, (algorithm, key)) = (data(call, 2)?, keyed(call, 0, 1, "sign")?);
    match &key.material {
        Material::Private(private) => Ok(elliptic::sign(private, &algorithm.hash()?.digest(&data))),
        _ => Ok(key.hmac(&data)),
    }
}

fn verify<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (signature, data, (algorithm, key)) = (data(call, 2)?, data(call, 3)?, keyed(call, 0, 1, "verify")?);
    call.returns(match &key.material {
        Material::Public(public) => elliptic::verify(public, &algorithm.hash()?.digest(&data), &signature),
        _ => key.hmac(&data) == signature,
    })
}

fn generate_key<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (ctx, usages, algorithm) = (call.ctx(), Usages::of(call, 2)?, Algorithm::of(call, 0, "generateKey")?);
    let key = |material, usages, extractable| Key::new(&algorithm, material, extractable, usages);
    if !algorithm.kind.is_elliptic() {
        let mut secret = vec![0; algorithm.key_bits("generateKey")?.div_ceil(8)];
        host(ctx).fill_random(&mut secret);
        return call.returns(key(Material::Secret(secret), usages, call.boolean(1))?);
    }
    let (private, pair) = (elliptic::generate(ctx), Object::new(ctx.clone())?);
    let (public_usages, private_usages) = usages.split_off("verify");
    let public = key(Material::Public(private.public_key()), public_usages, true)?;
    pair.set("privateKey", key(Material::Private(private), private_usages, call.boolean(1))?)?;
    pair.set("publicKey", public)?;
    call.returns(pair)
}

fn derive_bits(call: &Call<'_>) -> Result<Vec<u8>> {
    let bits = call.optional(2).filter(|length| !length.is_null()).map(|_| call.int32(2)).transpose()?;
    derive(call, "deriveBits", bits.map(|bits| bits as u32 as usize))
}

fn derive_key<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    let (usages, wanted) = (Usages::of(call, 4)?, Algorithm::of(call, 2, "importKey")?);
    let bits = (!matches!(wanted.kind, Kind::Hkdf | Kind::Pbkdf2)).then(|| wanted.key_bits("deriveKey")).transpose()?;
    let secret = Material::Secret(derive(call, "deriveKey", bits)?);
    call.returns(Key::new(&wanted, secret, call.boolean(3), usages)?)
}

fn derive(call: &Call<'_>, usage: &str, bits: Option<usize>) -> Result<Vec<u8>> {
    let (ctx, (algorithm, key)) = (call.ctx(), keyed(call, 0, 1, usage)?);
    if let Material::Private(private) = &key.material {
        return elliptic::derive(&algorithm, private, bits);
    }
    let (hash, salt) = (algorithm.hash()?, algorithm.bytes("salt")?);
    let Some(length) = bits.filter(|bits| bits % 8 == 0).map(|bits| bits / 8) else {
        return Err(operation_error(ctx, &format!("The length for {} must be a multiple of 8 bits", key.kind.name())));
    };
    crate::idl::charge_bytes(ctx, length)?;
    if key.kind == Kind::Hkdf {
        let derived = hash.hkdf(key.secret(), &salt, &algorithm.bytes("info")?, length);
        return derived.ok_or_else(|| operation_error(ctx, "The length provided for HKDF is too large."));
    }
    let iterations = algorithm.required_number("iterations", u32::MAX)?;
    if iterations == 0 {
        return Err(operation_error(ctx, "PBKDF2 requires iterations > 0"));
    }
    charge(ctx, u64::from(iterations) * length.div_ceil(32) as u64)?;
    Ok(hash.pbkdf2(key.secret(), &salt, iterations, length))
}

//! Keys on their way in and out: raw, JWK, SPKI and PKCS #8.

use super::algorithm::Algorithm;
use super::key::{Key, Material, Usages};
use super::{buffer, cipher, data};
use crate::dom_exception;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD as BASE64, Engine};
use extsim_realm::{Call, buffer_bytes, to_string};
use p256::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey};
use p256::{PublicKey, SecretKey};
use rquickjs::{Error, Result, Value};
use serde_json::{Value as Json, json};

/// The first byte of a point that has both its coordinates.
const UNCOMPRESSED: u8 = 4;

fn format(call: &Call<'_>) -> Result<&'static str> {
    let given = call.string(0)?;
    let known = ["raw", "jwk", "spki", "pkcs8"].into_iter().find(|format| *format == given);
    known.ok_or_else(|| call.type_error("Invalid keyFormat argument"))
}

fn data_error(call: &Call<'_>, message: &str) -> Error {
    dom_exception(call.ctx(), "DataError", message)
}

/// What a JWK's `alg` calls a secret key.
fn jwk_algorithm(key: &Key) -> String {
    match key.hash {
        Some(hash) => hash.name().replace("SHA-", "HS"),
        None => key.kind.name().replace("AES-", &format!("A{}", key.secret().len() * 8)),
    }
}

/// The arguments from `first` on are the algorithm, whether the key is extractable, and its usages.
pub(super) fn import<'js>(call: &Call<'js>, source: Value<'js>, first: usize) -> Result<Value<'js>> {
    let (format, usages, bytes) = (format(call)?, Usages::of(call, first + 2)?, buffer_bytes(&source));
    let algorithm = Algorithm::of(call, first, "importKey")?;
    let is_elliptic = algorithm.kind.is_elliptic();
    if is_elliptic {
        algorithm.check_curve()?;
    }
    let key = |material| Key::new(&algorithm, material, call.boolean(first + 1), usages.clone());
    let material = match (format, bytes) {
        ("jwk", None) if source.is_object() && algorithm.kind.is_for("generateKey") => {
            let text = call.ctx().json_stringify(source)?.map_or(Ok(String::new()), |text| to_string(&text))?;
            let jwk = serde_json::from_str(&text).unwrap_or_default();
            let key = key(jwk_material(call, &jwk, is_elliptic)?)?;
            return jwk_conflict(&jwk, &key).map_or_else(|| call.returns(key.clone()), |it| Err(data_error(call, it)));
        }
        ("jwk", Some(_)) => return Err(call.type_error("Key data must be an object for JWK import")),
        ("raw" | "spki" | "pkcs8", None) => {
            return Err(call.type_error("Key data must be a BufferSource for non-JWK formats"));
        }
        ("raw", Some(bytes)) if !is_elliptic => Some(Material::Secret(bytes)),
        ("raw", Some(bytes)) => PublicKey::from_sec1_bytes(&bytes).ok().map(Material::Public),
        ("spki", Some(bytes)) if is_elliptic => PublicKey::from_public_key_der(&bytes).ok().map(Material::Public),
        ("pkcs8", Some(bytes)) if is_elliptic => SecretKey::from_pkcs8_der(&bytes).ok().map(Material::Private),
        _ => return Err(dom_exception(call.ctx(), "NotSupportedError", "Unsupported import key format for algorithm")),
    };
    call.returns(key(material.ok_or_else(|| data_error(call, ""))?)?)
}

fn jwk_material(call: &Call<'_>, jwk: &Json, is_elliptic: bool) -> Result<Material> {
    let member = |name: &str| {
        let text = jwk[name]
            .as_str()
            .ok_or_else(|| data_error(call, &format!("The required JWK member \"{name}\" was missing")))?;
        let malformed = format!("The JWK member \"{name}\" could not be base64url decoded or contained padding");
        BASE64.decode(text).map_err(|_| data_error(call, &malformed))
    };
    let key_type = if is_elliptic { "EC" } else { "oct" };
    if jwk["kty"] != key_type {
        return Err(data_error(call, &format!("The JWK \"kty\" member was not \"{key_type}\"")));
    } else if !is_elliptic {
        return member("k").map(Material::Secret);
    }
    let public = PublicKey::from_sec1_bytes(&[vec![UNCOMPRESSED], member("x")?, member("y")?].concat());
    let material = match public.ok().filter(|_| jwk["crv"] == "P-256") {
        Some(public) if !jwk["d"].is_null() => {
            SecretKey::from_slice(&member("d")?).ok().filter(|key| key.public_key() == public).map(Material::Private)
        }
        public => public.map(Material::Public),
    };
    material.ok_or_else(|| data_error(call, "The imported EC key is invalid"))
}

fn jwk_conflict(jwk: &Json, key: &Key) -> Option<&'static str> {
    let allows_all = |allowed: &Vec<Json>| key.usages.0.iter().all(|usage| allowed.iter().any(|it| it == usage));
    if jwk["ext"] == false && key.is_extractable {
        Some("The \"ext\" member of the JWK dictionary is inconsistent what that specified by the Web Crypto call")
    } else if !jwk["key_ops"].as_array().is_none_or(allows_all) {
        Some(
            "The JWK \"key_ops\" member was inconsistent with that specified by the Web Crypto call. The JWK usage must be a superset of those requested",
        )
    } else if !key.kind.is_elliptic() && jwk["alg"].as_str().is_some_and(|name| name != jwk_algorithm(key)) {
        Some("The JWK \"alg\" member was inconsistent with that specified by the Web Crypto call")
    } else {
        None
    }
}

fn point(key: &PublicKey) -> Vec<u8> {
    p256::ecdsa::VerifyingKey::from(key).to_sec1_point(false).as_bytes().to_vec()
}

fn to_jwk(key: &Key) -> Json {
    let of_point = |public: &PublicKey| {
        let point = point(public);
        let (x, y) = point[1..].split_at(32);
        json!({ "crv": "P-256", "kty": "EC", "x": BASE64.encode(x), "y": BASE64.encode(y) })
    };
    let mut jwk = match &key.material {
        Material::Secret(secret) => json!({ "alg": jwk_algorithm(key), "k": BASE64.encode(secret), "kty": "oct" }),
        Material::Public(public) => of_point(public),
        Material::Private(private) => {
            let mut jwk = of_point(&private.public_key());
            jwk["d"] = BASE64.encode(private.to_bytes()).into();
            jwk
        }
    };
    (jwk["ext"], jwk["key_ops"]) = (true.into(), json!(key.usages.0));
    jwk.sort_all_objects();
    jwk
}

/// A JWK is given as its text.
fn exported(call: &Call<'_>) -> Result<Vec<u8>> {
    let (format, key) = (format(call)?, Key::of(call, 1)?);
    let refuse = |name, message: &str| Err(dom_exception(call.ctx(), name, message));
    match (format, &key.material) {
        _ if !key.is_extractable => refuse("InvalidAccessError", &call.failed("key is not extractable")),
        ("jwk", _) => Ok(to_jwk(&key).to_string().into_bytes()),
        ("raw", Material::Secret(secret)) => Ok(secret.clone()),
        ("raw", Material::Public(public)) => Ok(point(public)),
        ("spki", Material::Public(public)) => Ok(public.to_public_key_der().expect("the key is valid").into_vec()),
        ("pkcs8", Material::Private(private)) => {
            Ok(private.to_pkcs8_der().expect("the key is valid").as_bytes().to_vec())
        }
        (_, Material::Secret(_)) => refuse("NotSupportedError", "Unsupported export key format for algorithm"),
        _ => refuse("InvalidAccessError", "The key is not of the expected type"),
    }
}

fn as_format<'js>(call: &Call<'js>, bytes: Vec<u8>) -> Result<Value<'js>> {
    if format(call)? == "jwk" { call.ctx().json_parse(bytes) } else { buffer(call, &bytes) }
}

pub(super) fn export<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    as_format(call, exported(call)?)
}

pub(super) fn wrap(call: &Call<'_>) -> Result<Vec<u8>> {
    cipher(call, 3, 2, "wrapKey", &exported(call)?)
}

pub(super) fn unwrap<'js>(call: &Call<'js>) -> Result<Value<'js>> {
    import(call, as_format(call, cipher(call, 3, 2, "unwrapKey", &data(call, 1)?)?)?, 4)
}

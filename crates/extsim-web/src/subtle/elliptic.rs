//! ECDSA and ECDH on P-256.

use super::algorithm::{Algorithm, Kind};
use super::key::{Key, Material};
use super::operation_error;
use crate::crypto::random_bytes;
use crate::dom_exception;
use extsim_realm::Host;
use p256::ecdsa::signature::hazmat::{PrehashSigner, PrehashVerifier};
use p256::ecdsa::{Signature, SigningKey, VerifyingKey};
use p256::{PublicKey, SecretKey};
use rquickjs::{Ctx, Result};

pub(super) fn generate(ctx: &Ctx<'_>) -> SecretKey {
    let mut candidates = std::iter::repeat_with(|| SecretKey::from_slice(&random_bytes::<32>(ctx)));
    candidates.find_map(|key| key.ok()).expect("the candidates never end")
}

pub(super) fn sign(key: &SecretKey, digest: &[u8]) -> Vec<u8> {
    let signature: Signature = SigningKey::from(key).sign_prehash(digest).expect("every digest is long enough");
    signature.to_bytes().to_vec()
}

pub(super) fn verify(key: &PublicKey, digest: &[u8], signature: &[u8]) -> bool {
    Signature::from_slice(signature)
        .and_then(|signature| VerifyingKey::from(key).verify_prehash(digest, &signature))
        .is_ok()
}

pub(super) fn derive(algorithm: &Algorithm, key: &SecretKey, bits: Option<usize>) -> Result<Vec<u8>> {
    let (ctx, bits) = (algorithm.call.ctx(), bits.unwrap_or(256));
    let other = Host::of(&algorithm.required("public")?).and_then(|host| host.payload::<Key>());
    let other = other.ok_or_else(|| algorithm.invalid("public", "Must be a CryptoKey"))?;
    let (Kind::Ecdh, Material::Public(public)) = (other.kind, &other.material) else {
        return Err(dom_exception(
            ctx,
            "InvalidAccessError",
            "The public parameter for ECDH key derivation is not a public EC key",
        ));
    };
    let shared = p256::ecdh::diffie_hellman(key.to_nonzero_scalar(), public.as_affine());
    let too_long =
        || operation_error(ctx, "Length specified for ECDH key derivation is too large. Maximum allowed is 256 bits");
    let mut bytes = shared.raw_secret_bytes().get(..bits.div_ceil(8)).ok_or_else(too_long)?.to_vec();
    if let Some(last) = bytes.last_mut() {
        *last &= 0xff << (bits.next_multiple_of(8) - bits);
    }
    Ok(bytes)
}

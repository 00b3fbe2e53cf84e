//! The hash functions, and what is built on them.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Digest;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Hash {
    Sha1,
    Sha256,
    Sha384,
    Sha512,
}

/// Evaluates `$body` with `$digest` as the type of the hash function.
macro_rules! with_digest {
    ($hash:expr, $digest:ident => $body:expr) => {
        with_digest!($hash, $digest, $body, Sha1 sha1, Sha256 sha2, Sha384 sha2, Sha512 sha2)
    };
    ($hash:expr, $digest:ident, $body:expr, $($name:ident $library:ident),*) => {
        match $hash {$(
            Hash::$name => {
                type $digest = $library::$name;
                $body
            }
        )*}
    };
}

impl Hash {
    pub const ALL: [Hash; 4] = [Hash::Sha1, Hash::Sha256, Hash::Sha384, Hash::Sha512];

    pub fn name(self) -> &'static str {
        ["SHA-1", "SHA-256", "SHA-384", "SHA-512"][self as usize]
    }

    pub fn block_bits(self) -> usize {
        if matches!(self, Hash::Sha1 | Hash::Sha256) { 512 } else { 1024 }
    }

    pub fn digest(self, data: &[u8]) -> Vec<u8> {
        with_digest!(self, D => D::digest(data).to_vec())
    }

    pub fn hmac(self, key: &[u8], data: &[u8]) -> Vec<u8> {
        with_digest!(self, D => {
            Hmac::<D>::new_from_slice(key).expect("any length will do").chain_update(data).finalize().into_bytes().to_vec()
        })
    }

    pub fn pbkdf2(self, password: &[u8], salt: &[u8], iterations: u32, length: usize) -> Vec<u8> {
        let mut derived = vec![0; length];
        with_digest!(self, D => pbkdf2::pbkdf2_hmac::<D>(password, salt, iterations, &mut derived));
        derived
    }

    /// `None` if `length` is more than it can give.
    pub fn hkdf(self, secret: &[u8], salt: &[u8], info: &[u8], length: usize) -> Option<Vec<u8>> {
        let mut derived = vec![0; length];
        with_digest!(self, D => hkdf::Hkdf::<D>::new(Some(salt), secret).expand(info, &mut derived).ok()?);
        Some(derived)
    }
}

//! AES in its three modes.

use super::algorithm::{Algorithm, Kind};
use super::operation_error;
use crate::unsupported;
use aes::cipher::block_padding::Pkcs7;
use aes::cipher::consts::{U12, U16, U32};
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, BlockModeEncrypt, InnerIvInit, KeyInit};
use aes_gcm::AesGcm;
use aes_gcm::aead::{Aead, Payload};
use rquickjs::Result;

const BLOCK_BYTES: usize = 16;

pub(super) fn apply(algorithm: &Algorithm, key: &[u8], encrypts: bool, data: &[u8]) -> Result<Vec<u8>> {
    let output = match key.len() {
        16 => apply_with::<aes::Aes128>(algorithm, key, encrypts, data),
        _ => apply_with::<aes::Aes256>(algorithm, key, encrypts, data),
    };
    // Chromium does not say why data would not decrypt.
    output?.ok_or_else(|| operation_error(algorithm.call.ctx(), ""))
}

fn apply_with<C>(algorithm: &Algorithm, key: &[u8], encrypts: bool, data: &[u8]) -> Result<Option<Vec<u8>>>
where
    C: BlockCipherEncrypt<BlockSize = U16> + BlockCipherDecrypt + KeyInit,
{
    let (ctx, cipher) = (algorithm.call.ctx(), C::new_from_slice(key).expect("the key's length was checked"));
    let block = |name| {
        let wrong_length =
            |_| operation_error(ctx, &format!("The \"{name}\" has an unexpected length -- must be 16 bytes"));
        <[u8; BLOCK_BYTES]>::try_from(algorithm.bytes(name)?).map_err(wrong_length)
    };
    Ok(match algorithm.kind {
        Kind::AesCbc if encrypts => {
            Some(cbc::Encryptor::inner_iv_init(cipher, &block("iv")?.into()).encrypt_padded_vec::<Pkcs7>(data))
        }
        Kind::AesCbc => {
            cbc::Decryptor::inner_iv_init(cipher, &block("iv")?.into()).decrypt_padded_vec::<Pkcs7>(data).ok()
        }
        Kind::AesCtr => match algorithm.required_number("length", u8::MAX.into())? {
            bits @ 1..=128 => counted(&cipher, u128::from_be_bytes(block("counter")?), bits, data),
            _ => return Err(operation_error(ctx, "The \"length\" member must be >= 1 and <= 128")),
        },
        _ => {
            let iv = algorithm.bytes("iv")?;
            let extra =
                algorithm.get("additionalData")?.map_or(Ok(Vec::new()), |_| algorithm.bytes("additionalData"))?;
            let payload = Payload { msg: data, aad: &extra };
            match (algorithm.number("tagLength", u8::MAX.into())?.unwrap_or(128), iv.len()) {
                (128, 0) => None,
                (128, 12) => sealed(&AesGcm::<C, U12>::from(cipher), &iv, encrypts, payload),
                (128, 16) => sealed(&AesGcm::<C, U16>::from(cipher), &iv, encrypts, payload),
                (128, 32) => sealed(&AesGcm::<C, U32>::from(cipher), &iv, encrypts, payload),
                (tag @ (32 | 64 | 96 | 104 | 112 | 120 | 128), length) => {
                    return Err(unsupported(ctx, &format!("AES-GCM with a {length}-byte iv and a {tag}-bit tag")));
                }
                _ => {
                    return Err(operation_error(
                        ctx,
                        "The tag length is invalid: Must be 32, 64, 96, 104, 112, 120, or 128 bits",
                    ));
                }
            }
        }
    })
}

fn sealed(gcm: &impl Aead, iv: &[u8], encrypts: bool, payload: Payload) -> Option<Vec<u8>> {
    let iv = iv.try_into().ok()?;
    if encrypts { gcm.encrypt(iv, payload).ok() } else { gcm.decrypt(iv, payload).ok() }
}

/// Counter mode, in which only the last `bits` count. `None` if they would repeat.
fn counted(cipher: &impl BlockCipherEncrypt<BlockSize = U16>, first: u128, bits: u32, data: &[u8]) -> Option<Vec<u8>> {
    let (mask, mut output) = (u128::MAX >> (128 - bits), Vec::with_capacity(data.len()));
    for (index, chunk) in (0..).zip(data.chunks(BLOCK_BYTES)) {
        if index > mask {
            return None;
        }
        let mut pad = (first & !mask | first.wrapping_add(index) & mask).to_be_bytes().into();
        cipher.encrypt_block(&mut pad);
        output.extend(chunk.iter().zip(pad).map(|(byte, pad)| byte ^ pad));
    }
    Some(output)
}

//! Subresource integrity.

use data_url::forgiving_base64;
use sha2::{Digest, Sha256, Sha384, Sha512};

/// Whether `body` has one of the digests that `metadata` gives for its strongest algorithm, or it gives none.
pub(super) fn matches(metadata: &str, body: &[u8]) -> bool {
    let claims: Vec<_> = metadata.split_ascii_whitespace().filter_map(|claim| claim.split_once('-')).collect();
    let uses = |wanted: &&str| claims.iter().any(|(algorithm, _)| algorithm == wanted);
    let Some(strongest) = ["sha512", "sha384", "sha256"].into_iter().find(uses) else { return true };
    let actual = match strongest {
        "sha512" => Sha512::digest(body).to_vec(),
        "sha384" => Sha384::digest(body).to_vec(),
        _ => Sha256::digest(body).to_vec(),
    };
    claims.iter().filter(|(algorithm, _)| *algorithm == strongest).any(|(_, digest)| {
        let digest = digest.split('?').next().unwrap_or_default().replace('-', "+").replace('_', "/");
        forgiving_base64::decode_to_vec(digest.as_bytes()).is_ok_and(|digest| digest == actual)
    })
}

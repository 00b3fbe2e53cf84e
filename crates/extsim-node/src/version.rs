//! What the loader checks before it trusts the addon.

use napi_derive::napi;

#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

/// The digest that `js/build.mjs` took of this crate's source. It changes with the exports, between releases too.
#[napi(catch_unwind)]
pub fn bindings_digest() -> Option<&'static str> {
    option_env!("EXTSIM_BINDINGS_DIGEST")
}

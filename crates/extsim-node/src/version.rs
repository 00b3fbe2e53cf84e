//! What the loader checks before it trusts the addon.

use napi_derive::napi;

#[napi(catch_unwind)]
pub fn version() -> &'static str {
    env!("CARGO_PKG_VERSION")
}

//! Settings: a store of layered values with one revision, and what a plugin sees of it through its host.

mod definition;
mod layers;
pub(crate) mod port;
mod store;

pub(crate) use layers::workspace_id;
pub(crate) use store::dispatch;

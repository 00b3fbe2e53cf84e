//! A worker's `location`.

use crate::scope::Scope;
use extsim_browser::net::origin_of;
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};
use url::{Url, quirks};

pub static WORKER_LOCATION: Interface = Interface::new("WorkerLocation").members(&[
    Member::getter("href", |call| read(call, quirks::href)),
    Member::getter("protocol", |call| read(call, quirks::protocol)),
    Member::getter("host", |call| read(call, quirks::host)),
    Member::getter("hostname", |call| read(call, quirks::hostname)),
    Member::getter("port", |call| read(call, quirks::port)),
    Member::getter("pathname", |call| read(call, quirks::pathname)),
    Member::getter("search", |call| read(call, quirks::search)),
    Member::getter("hash", |call| read(call, quirks::hash)),
    Member::getter("origin", |call| call.returns(origin_of(Scope::of(call.ctx()).url()))),
    Member::method("toString", 0, |call| read(call, quirks::href)),
]);

fn read<'js>(call: &Call<'js>, part: fn(&Url) -> &str) -> Result<Value<'js>> {
    call.returns(part(Scope::of(call.ctx()).url()))
}

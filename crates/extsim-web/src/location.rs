//! `location`, which can be read. Navigating through it is not simulated.

use crate::scope::Scope;
use crate::unsupported::unsupported;
use extsim_browser::net::origin_of;
use extsim_realm::{Call, Interface, Member};
use rquickjs::{Result, Value};
use url::{Url, quirks};

/// The two interfaces have the same parts, and only a window's can be set.
macro_rules! interfaces {
    ($($part:ident),*) => {
        pub static WORKER_LOCATION: Interface = Interface::new("WorkerLocation").members(&[
            $(Member::getter(stringify!($part), |call| read(call, quirks::$part)),)*
            ORIGIN,
            TO_STRING,
        ]);

        pub static LOCATION: Interface = Interface::new("Location").members(&[
            $(Member::accessor(
                stringify!($part),
                |call| read(call, quirks::$part),
                |call| refuse(call, concat!("setting location.", stringify!($part))),
            ),)*
            ORIGIN,
            TO_STRING,
            Member::getter("ancestorOrigins", |call| refuse(call, "location.ancestorOrigins")),
            Member::method("assign", 1, |call| refuse(call, "location.assign")),
            Member::method("reload", 0, |call| refuse(call, "location.reload")),
            Member::method("replace", 1, |call| refuse(call, "location.replace")),
        ]);
    };
}

interfaces!(href, protocol, host, hostname, port, pathname, search, hash);

const ORIGIN: Member = Member::getter("origin", |call| call.returns(origin_of(Scope::of(call.ctx()).url())));
const TO_STRING: Member = Member::method("toString", 0, |call| read(call, quirks::href));

/// The `location` of a window or a document.
pub const ATTRIBUTE: Member = Member::accessor(
    "location",
    |call| crate::singleton::singleton(call.ctx(), &LOCATION),
    |call| refuse(call, "setting location"),
);

fn read<'js>(call: &Call<'js>, part: fn(&Url) -> &str) -> Result<Value<'js>> {
    call.returns(part(&Scope::of(call.ctx()).location()))
}

fn refuse<'js>(call: &Call<'js>, name: &str) -> Result<Value<'js>> {
    Err(unsupported(call.ctx(), name))
}

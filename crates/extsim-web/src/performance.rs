//! `performance`: the realm's own clock.

use crate::host::host;
use extsim_kernel::Time;
use extsim_realm::{set_state, try_state};
use rquickjs::Ctx;

/// When the realm was made.
struct Origin(Time);

pub fn start_clock(ctx: &Ctx<'_>) {
    set_state(ctx, Origin(host(ctx).now()));
}

fn origin(ctx: &Ctx<'_>) -> Time {
    try_state::<Origin>(ctx).expect("the realm is a guest").0
}

/// Milliseconds since the realm was made.
pub fn now(ctx: &Ctx<'_>) -> f64 {
    (host(ctx).now() - origin(ctx)).as_micros() as f64 / 1000.0
}

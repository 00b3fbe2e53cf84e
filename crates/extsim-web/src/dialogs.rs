//! `alert`, `confirm` and `prompt`. Each is a line of the timeline, and is dismissed at once.

use crate::host;
use extsim_kernel::Event;
use extsim_realm::{Call, Member};
use rquickjs::Result;

pub(crate) const OF_WINDOW: &[Member] = &[
    Member::method("alert", 0, |call| show(call, "alert").and_then(|()| call.undefined())),
    Member::method("confirm", 0, |call| show(call, "confirm").and_then(|()| call.returns(false))),
    Member::method("prompt", 0, |call| show(call, "prompt").and_then(|()| call.null())),
];

fn show(call: &Call<'_>, dialog: &str) -> Result<()> {
    host(call.ctx())
        .log(Event::Dialog { dialog: dialog.into(), message: call.optional_string(0)?.unwrap_or_default() });
    Ok(())
}

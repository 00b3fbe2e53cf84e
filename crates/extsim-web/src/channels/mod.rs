//! `MessageChannel` and `BroadcastChannel`.

mod broadcast;
mod port;

pub(crate) use broadcast::{BROADCAST_CHANNEL, receive_broadcast};
pub(crate) use port::{MESSAGE_CHANNEL, MESSAGE_PORT, Port, PortHandle};

use crate::event::{get_handler, set_handler};
use extsim_realm::Member;

const ON_MESSAGE_ERROR: Member = Member::accessor(
    "onmessageerror",
    |call| get_handler(call, "messageerror"),
    |call| set_handler(call, "messageerror"),
);

//! Channels between the contexts that an embedder has seeded. The embedder numbers all its channels in one series, so
//! a number names a channel at both ends.

use super::{Channels, Kind};
use crate::channel::{ChannelId, PortId, Request};
use crate::{Browser, ContextId};

const CUT: &str = "The message channel closed before a response was received.";

/// A one-time message that waits for its answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PendingMessage {
    pub number: u32,
    /// Such as `tabs.sendMessage`.
    pub function: &'static str,
    pub sender: ContextId,
    /// Those who may still answer.
    pub receivers: Vec<ContextId>,
}

impl Browser {
    /// Applies what a seeded context says about the channel with this number.
    pub fn request_on_channel(&mut self, from: ContextId, number: u32, request: Request) {
        let open = self.state::<Channels>().open.keys().copied().find(|id| id.number == number);
        self.on_channel_request(from, open.unwrap_or(PortId::Opened(number).channel(from)), request);
    }

    /// In the order that they were sent.
    pub fn pending_messages(&self) -> Vec<PendingMessage> {
        let open = self.peek::<Channels>().into_iter().flat_map(|channels| &channels.open);
        let describe = |(id, channel): (&ChannelId, &super::Channel)| {
            let Kind::OneTime { function } = channel.kind else { return None };
            let receivers = channel.receivers.clone();
            Some(PendingMessage { number: id.number, function, sender: id.opener, receivers })
        };
        let mut pending: Vec<_> = open.filter_map(describe).collect();
        pending.sort_by_key(|message| message.number);
        pending
    }

    /// Fails a pending message, as if its channel had broken.
    pub fn cut_message(&mut self, message: &PendingMessage) {
        let id = PortId::Opened(message.number).channel(message.sender);
        if let Some(channel) = self.remove_channel(id) {
            self.notify(message.sender, id, channel.kind.farewell(Some(CUT)));
        }
    }
}

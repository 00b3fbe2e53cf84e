//! Which contexts hear a `BroadcastChannel`. A message neither starts a worker nor keeps it alive.

use super::{Notice, StorageKey};
use crate::{Browser, ContextId, Owner};
use std::any::Any;
use std::rc::Rc;

/// Oldest first.
#[derive(Default)]
struct Subscribers(Vec<(ContextId, StorageKey, String)>);

impl Browser {
    pub fn subscribe(&mut self, context: ContextId, channel: String) {
        let subscriber = self.storage_key(context.owner).map(|key| (context, key, channel));
        self.state::<Subscribers>().0.extend(subscriber);
    }

    pub fn unsubscribe(&mut self, context: ContextId, channel: &str) {
        self.state::<Subscribers>().0.retain(|(id, _, name)| *id != context || name != channel);
    }

    pub(super) fn unsubscribe_all(&mut self, owner: Owner) {
        self.state::<Subscribers>().0.retain(|(context, ..)| context.owner != owner);
    }

    /// Passes a message to the other subscribers of the sender's origin, without looking inside.
    pub fn broadcast(&mut self, from: ContextId, channel: &str, message: Rc<dyn Any>) {
        let subscribers = self.state::<Subscribers>().0.clone();
        let Some((_, origin, _)) = subscribers.iter().find(|(context, ..)| *context == from) else { return };
        for (context, ..) in
            subscribers.iter().filter(|(id, key, name)| *id != from && key == origin && name == channel)
        {
            self.send_notice(*context, Notice::Broadcast(channel.into(), message.clone()));
        }
    }
}

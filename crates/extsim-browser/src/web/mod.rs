//! What the web platform keeps in the browser: state that the contexts of an origin share, and that outlives them.
//!
//! Each part is a module with plain methods on [`Browser`], which the bindings call at once or after a hop. What the
//! browser has to tell a context of its own accord is a [`Notice`]. A part keeps what would last across a restart of
//! the browser in a state of its own, apart from what would not.

mod broadcast;
pub mod caches;
pub(crate) mod clearing;
pub mod clipboard;
mod connection;
pub(crate) mod cookies;
pub mod idb;
pub mod locks;
pub mod storage;

use crate::protocol::Downstream;
use crate::{Browser, ContextId, Owner};

#[derive(Clone, Debug)]
pub enum Notice {
    /// For a document, whichever worlds it has.
    Storage(storage::Change),
    /// For a document too. The machine has gained or lost its network.
    Online(bool),
    /// A message on the `BroadcastChannel` of this name.
    Broadcast(String, std::rc::Rc<dyn std::any::Any>),
    Lock(locks::LockId, locks::Verdict),
    /// With the number of the request, the connection or the transaction that it is for.
    Database(u32, idb::Report),
}

impl Notice {
    /// What the scheduler calls this hop. Replays refer to it.
    pub fn operation(&self) -> &'static str {
        match self {
            Notice::Storage(_) => "storage event",
            Notice::Online(_) => "connection event",
            Notice::Broadcast(..) => "broadcast",
            Notice::Lock(..) => "lock",
            Notice::Database(..) => "indexedDB event",
        }
    }
}

/// Names the contexts that share their stores.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StorageKey {
    origin: String,
}

impl Browser {
    /// A content script has its page's. `None` for an opaque origin, which stores nothing.
    pub fn storage_key(&self, owner: Owner) -> Option<StorageKey> {
        let origin = match owner {
            Owner::Document(id) => self.origin_of(self.document(id)?),
            Owner::Worker(_) | Owner::Seeded(_) => self.extension.origin().trim_end_matches('/').into(),
        };
        (origin != "null").then_some(StorageKey { origin })
    }

    /// The network, for a context that makes or revokes an object URL.
    pub fn network_mut(&mut self) -> &mut crate::net::Network {
        &mut self.settings.network
    }

    pub(crate) fn send_notice(&mut self, to: ContextId, notice: Notice) {
        self.send(to, Downstream::Web(notice));
    }

    /// Lets go of what an owner held, once its last message has arrived.
    pub(crate) fn release_web_state(&mut self, owner: Owner) {
        self.unsubscribe_all(owner);
        self.release_locks(|lock| lock.context.owner == owner);
        self.settings.network.revoke_object_urls(owner);
        self.end_storage_sessions();
        self.leave_databases(owner);
    }
}
